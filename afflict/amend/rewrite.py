"""Playing a branch again from an amended entry, so that each undo takes back the same command."""

from collections.abc import Iterator
from itertools import takewhile

from afflict.amend.replayer import Replayer
from afflict.engine.dice import TypedDice
from afflict.engine.history.reader import History
from afflict.events.entry import FORMAT, Entry
from afflict.events.shared import Redone, Undone
from afflict.events.state import Identity


class Rewrite:
    """Fills a new branch, whose record says what it amends."""

    def __init__(self, parent: History, replayer: Replayer) -> None:
        self._parent = parent
        self._replayer = replayer
        self._writer = replayer.writer
        self._history = replayer.writer.history
        self._branch = self._history.branch
        self._first = self._branch.at + 1
        self._places: dict[int, int] = {}
        """Where each command that was played again is now, by its origin."""
        self._lifted: list[Entry] = []
        """Commands taken back only because an undo had to reach past them, the newest first."""
        self._revived: dict[Identity, int] = {}
        """Commands that were undone on the parent, and that the amend lets stand."""

    def play(self, line: str | None) -> None:
        """Play the amended command, unless it is dropped, and then every later one."""
        inserts = self._branch.amends == "insert"
        old = None if inserts else self._parent.entry(self._first)
        if old and line is None:
            self._replayer.drop_amended(old)
        new = None if line is None else self._replayer.play_amended(line, old)
        self._note_place(old.number if old else 0, new)
        for entry, kind in ((old, Undone), (new, Redone)):
            if entry and entry.restores and isinstance(event := entry.events[0], kind):
                self._note_revived(event.entry)
        for entry in self._parent.entries(self._first + (not inserts), self._branch.replayed_to):
            restored = entry.events[0] if entry.restores else None
            if isinstance(restored, Undone):
                self._undo(entry, restored.entry)
            elif isinstance(restored, Redone):
                self._redo(entry, restored.entry)
            else:
                self._put_back()
                self._play_later(entry)
        self._put_back()

    def _note_revived(self, origin: int) -> None:
        self._revived |= dict.fromkeys(self._parent.entry(origin).identities, origin)

    def _play_later(self, old: Entry) -> None:
        # A command entered again after an undo has the identities of the one that was undone.
        taken = [
            each
            for each in old.identities
            if each in self._revived and self._above(self._place(self._revived[each])) is not None
        ]
        self._note_place(old.number, self._replayer.play_later(old, taken))

    def _enter_again(self, undone: Entry) -> None:
        origin = self._origin(undone)
        self._note_place(origin, self._replayer.enter_again(undone, origin))

    def _note_place(self, origin: int, entry: Entry | None) -> None:
        self._places[origin] = entry.number if entry and not entry.restores else 0

    def _place(self, origin: int) -> int:
        """A command's entry on the new branch, or 0 if it has none."""
        return self._places.get(origin, origin if origin < self._first else 0)

    def _origin(self, entry: Entry) -> int:
        return entry.number if entry.number < self._first else entry.source

    def _in_effect(self) -> Iterator[int]:
        for low, high in self._history.spans_in_effect(self._writer.head):
            yield from range(high, low - 1, -1)

    def _above(self, place: int) -> list[int] | None:
        """The commands that stand after one, the newest first. None if it does not stand."""
        if place in (0, self._writer.state.entry):
            return [] if place else None
        numbers = list(takewhile(lambda number: number >= place, self._in_effect()))
        return numbers[:-1] if numbers[-1:] == [place] else None

    def _restore(self, verb: str, old: Entry | None = None) -> None:
        author, source = (old.author, old.number) if old else (self._branch.author, 0)
        dice = TypedDice(
            self._history.ruleset.language.words_and_rolls(old.command)[1] if old else ""
        )
        parsed, format = self._writer.parse(verb), old.format if old else FORMAT
        self._writer.append(parsed, author, dice=dice, format=format, source=source)

    def _pass_over(self, old: Entry) -> None:
        self._replayer.remarks.append(
            f"Entry {old.number} ({old.command}) has nothing left to act on, so it is left out."
        )

    def _undo(self, old: Entry, origin: int) -> None:
        in_the_way = self._above(self._place(origin))
        if in_the_way is None:
            self._lifted = [each for each in self._lifted if self._origin(each) != origin]
            self._pass_over(old)
            return
        for number in in_the_way:
            self._lifted.append(self._history.entry(number))
            self._restore("undo")
            self._replayer.remarks.append(
                f"Entry {old.number} (undo) reaches past the new branch's entry {number}, "
                "so that is taken back first, and put back after."
            )
        self._restore("undo", old)

    def _next_redone(self) -> int:
        """The command that `redo` would put back now, or 0."""
        state = self._writer.state
        before_undo, holds_at = state.redo
        if not before_undo or holds_at != state.entry:
            return 0
        undone = self._history.event((before_undo + 1, 0))
        assert isinstance(undone, Undone)
        return undone.entry

    def _redo_lifted(self) -> None:
        while self._lifted and self._lifted[-1].number == self._next_redone():
            self._lifted.pop()
            self._restore("redo")

    def _redo(self, old: Entry, origin: int) -> None:
        self._redo_lifted()
        place = self._place(origin)
        lifted = any(each.number == place for each in self._lifted)
        if not place or lifted or self._above(place) is not None:
            self._pass_over(old)
        elif place == self._next_redone():
            self._restore("redo", old)
        else:
            self._put_back()
            self._enter_again(self._history.entry(place))

    def _put_back(self) -> None:
        self._redo_lifted()
        while self._lifted:
            self._enter_again(self._lifted.pop())
