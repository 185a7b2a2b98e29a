"""Reading a campaign, as the GM, as the players or as one seat."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import islice
from threading import RLock
from typing import Any

from afflict.engine.history.fold import copy_state
from afflict.engine.history.reader import History
from afflict.engine.history.writer import BranchWriter
from afflict.engine.language.refusals import Refused, unknown
from afflict.engine.language.words import tidy, unquoted
from afflict.events.codec import named
from afflict.events.entry import Entry
from afflict.events.event import AnyState
from afflict.events.shared import Redone, Undone
from afflict.events.store.branches import UnknownBranch
from afflict.events.wording import folded
from afflict.reading.audience import Audience
from afflict.reading.moments import At, state_at
from afflict.reading.narration import Line, narrate, recap
from afflict.reading.overview import character_lines, order_line, overview
from afflict.reading.projection import projection_for
from afflict.reading.sheets import sheets_of
from afflict.reading.times import Status, status
from afflict.reading.turn_answer import answer

_MOST_NAMES_OFFERED = 20


class View:
    """A branch up to the head that it had when the view was made, as one audience may see it.

    Nothing that it gives out is shared with the writer.
    """

    def __init__(
        self, writer: BranchWriter, lock: RLock, audience: Audience, beside: Sequence[History] = ()
    ) -> None:
        """What is concealed on the branches `beside` it is concealed on this one too."""
        self.history = writer.history
        self.ruleset = self.history.ruleset
        self.branch = self.history.branch.name
        """Its real name, which is the GM's own. `branch_shown` is for any audience."""
        self.head = writer.head
        self.audience = audience
        self.player = not audience.is_gm
        self._writer = writer
        self.lock = lock
        present = None
        if self.player and not self.ruleset.missing:
            present = self.head, writer.state
            if audience.seat is not None and folded(audience.seat) not in writer.state.seats:
                raise Refused("there is no seat of that name; the GM gives one with `seat`")
        self.projection = projection_for(audience, self.history, *beside, at=present)

    @property
    def branch_shown(self) -> str:
        return self.projection.branch(self.branch)

    def through(self, audience: Audience) -> "View":
        """The same entries, as another audience sees them."""
        with self.lock:
            return View(self._writer_at_head(), self.lock, audience)

    def on(self, branch: str) -> "View":
        """Another branch, by its name or by what this audience calls it."""
        return self.alongside(branch)[1]

    def alongside(self, branch: str) -> tuple["View", "View"]:
        """This view and one of another branch, each keeping the secrets of both."""
        try:
            other = self.history.on(self.projection.branch_named(branch))
        except UnknownBranch as error:
            raise self.projection.error(error) from None
        with self.lock:
            ours = View(self._writer_at_head(), self.lock, self.audience, [other])
            return ours, View(BranchWriter(other), self.lock, self.audience, [self.history])

    def _writer_at_head(self) -> BranchWriter:
        moved_on = self._writer.head != self.head
        return BranchWriter(self.history, self.head) if moved_on else self._writer

    def entries(self, first: int = 1, last: int | None = None) -> Iterator[Entry]:
        return map(self.projection.entry, self.history.entries(first, self._up_to(last)))

    def walk(self, first: int = 1, last: int | None = None) -> Iterator[tuple[Entry, AnyState]]:
        """Each entry with the state after it, which holds only until the next is taken."""
        for entry, state in self.history.walk(first, self._up_to(last)):
            yield self.projection.entry(entry), self.projection.glimpse(state)

    def _up_to(self, last: int | None) -> int:
        return self.head if last is None else min(last, self.head)

    def entry_number(self, number: int) -> int:
        """The number, if this view has such an entry."""
        if not 1 <= number <= self.head:
            raise Refused(f"no entry {number}; {self.branch_shown} has entries 1 to {self.head}")
        return number

    def name(self, typed: str, state: AnyState | None = None) -> str:
        """How someone's name is spelled: someone in a projected state, or who has ever played."""
        with self.lock:
            present = self.glimpse()
            cast, key = state or present, folded(unquoted(tidy(typed)))
            name = cast.names.get(key)
            if name and (state is None or name in cast.characters):
                return name
            if name:
                raise Refused(f"{name} is not in play at that moment; try an earlier one")
            if state and (name := present.names.get(key)):
                raise Refused(f"{name} is not yet in play at that moment; try a later one")
            if self.player:  # To repeat the name would set a hidden one apart.
                some = ", ".join(islice(cast.characters, _MOST_NAMES_OFFERED))
                raise Refused(f"no character of that name{some and '; try '}{some}")
            raise unknown("character", typed, cast.characters, fixed=False)

    def state(self, at: int | None = None) -> AnyState:
        """A copy of the state after an entry, by default the last."""
        number = self.head if at is None else self.entry_number(at)
        with self.lock:
            if number == self._writer.head:
                return self.projection.state(copy_state(self.ruleset, self._writer.state))
            return self.projection.state(self.history.state_at(number))

    def glimpse(self) -> AnyState:
        """The last state, at no cost for a long log. Read it under `lock`, and keep none of it."""
        return self._glimpse(self.head)

    def _glimpse(self, number: int) -> AnyState:
        live = number == self._writer.head
        return self.projection.glimpse(
            self._writer.state if live else self.history.state_at(number)
        )

    def status(self) -> Status:
        """When it is, at no cost for a large cast."""
        with self.lock:
            return status(self.glimpse())

    def order(self) -> str:
        """The turn order on one line, or nothing outside combat."""
        with self.lock:
            return order_line(self.ruleset, self.glimpse())

    def sheets(self, at: At = None) -> dict[str, Any]:
        """The clock and every character's sheet, ready for JSON."""
        return sheets_of(self.ruleset, state_at(self, at))

    def show(self, name: str | None = None, at: At = None) -> list[Line]:
        """Everyone in brief, or one character in full."""
        state = state_at(self, at)
        if name is None:
            return overview(self.ruleset, state)
        return character_lines(self.ruleset, state.characters[self.name(name, state)], state)

    def story(
        self, first: int = 1, last: int | None = None, *, full: bool = False
    ) -> Iterator[Line]:
        """A range of entries, told as they were at the table."""
        for entry, after in self.walk(first, last):
            yield from self.narrate(entry, after, full=full)

    def report(self, entry: Entry, *, full: bool = False) -> list[Line]:
        """What an entry from `submit` did, dice and all, and what fell due next."""
        with self.lock:
            view = self._holding(entry)
            after = view._glimpse(view.entry_number(entry.number))
            return list(view.narrate(view.projection.entry(entry), after, full=full))

    def brief(self, entry: Entry) -> list[Line]:
        """What an entry from `submit` changed, and who is next, in a few lines."""
        if entry.restores:
            return self.report(entry)
        with self.lock:
            view = self._holding(entry)
            after = view._glimpse(view.entry_number(entry.number))
            return list(answer(view.projection.entry(entry), self.ruleset, after))

    def _holding(self, entry: Entry) -> "View":
        if entry.branch == self.branch:
            return self
        shared = entry.number <= self.head and self.history.writer_of(entry.number).name
        return self if shared == entry.branch else self.on(entry.branch)

    def narrate(self, entry: Entry, after: AnyState, *, full: bool = False) -> Iterator[Line]:
        """An entry of this branch and the state after it, both already projected."""
        yield from narrate(entry, self.ruleset, after, full=full)
        if entry.restores and isinstance(event := entry.events[0], Undone | Redone):
            restored = self.projection.entry(self.history.entry(event.entry))
            yield from recap(restored, self.ruleset, after)


def wall_time(wall_ms: int) -> str:
    return datetime.fromtimestamp(wall_ms / 1000, UTC).isoformat(timespec="milliseconds")


def entry_record(entry: Entry) -> dict[str, Any]:
    """An entry with every field by name, ready for JSON."""
    return {
        "entry": entry.number,
        "branch": entry.branch,
        "command": entry.command,
        "author": entry.author,
        "written": wall_time(entry.wall_ms),
        "receipt": entry.receipt,
        "hash": entry.hash,
        "events": named(entry.events),
    }
