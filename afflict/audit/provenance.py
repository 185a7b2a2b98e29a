"""What an entry's dice may be keyed on, so that nobody can fish for better ones."""

from afflict.amend.identities import FreeIdentities, try_out
from afflict.audit.verdict import Flaw
from afflict.engine.history.reader import History
from afflict.engine.language import limits
from afflict.events.entry import Outline
from afflict.events.event import AnyState
from afflict.events.state import Identity
from afflict.events.wording import folded


class Provenance:
    """Takes a branch's own entries in order. Only `amend` carries an identity or a format over.

    `parent` is None for `main`, and where the entries that were amended are damaged or lost.
    """

    def __init__(self, history: History, parent: History | None) -> None:
        self._ruleset = history.ruleset
        self._branch = branch = history.branch
        self._parent = parent
        self._free = FreeIdentities(parent or history, branch)
        self._amending = branch.amends is not None
        """Until the first command that `amend` cannot have written."""
        self._amended_source = {"insert": 0, "replace": branch.at + 1}.get(branch.amends or "")
        self._changed: dict[int, Outline] = {}
        """By source, the commands that have other words or identities than they had."""
        self._last_source = self._highest_source = branch.at
        self._newest_format = 1
        self._undone = self._amended_to_restore = False

    def identities_of(self, stored: Outline, state: AnyState) -> tuple[Identity, ...]:
        """The identities that it may carry over. For any other, it takes the next in turn."""
        if stored.number == 1:
            self._check_seed(stored.seed)
        self._check_format(stored)
        if not self._amending:
            if stored.source:
                raise Flaw("claims to be played again from another branch, and was not")
            return ()
        if self._parent is None:
            return stored.identities
        if stored.restores:
            self._undone = True
            self._amended_to_restore |= stored.number == self._branch.at + 1
            return ()
        first_time = stored.source > self._highest_source
        if (stored.number, stored.source) == (self._branch.at + 1, self._amended_source):
            first_time = True
        elif earlier := self._entered_before(stored):
            return tuple(each for each in stored.identities if each in earlier.identities)
        elif stored.source:
            self._check_order(self._parent, stored)
        else:
            self._amending = False
            return ()
        self._highest_source = max(self._highest_source, stored.source)
        if stored.source and not stored.identity:
            return ()
        source = self._parent.entry(stored.source) if stored.source else None
        same_command = source is not None and self._same_command(source, stored)
        if not (same_command or first_time):
            return ()
        had = source.identities if source else ()
        due = self._carried(self._parent, had, stored, state, same_command=same_command)
        if due != had or not same_command:
            self._changed[stored.source] = stored
        return due

    def _entered_before(self, stored: Outline) -> Outline | None:
        """An undo may reach past a command, which is then put back as it was on this branch."""
        earlier = self._changed.get(stored.source)
        return earlier if earlier and self._undone and self._same_command(earlier, stored) else None

    def _check_seed(self, seed: int | None) -> None:
        if seed is None or not 0 <= seed <= limits.SEED:
            raise Flaw("has no seed that afflict could have drawn")
        if self._parent and seed != self._parent.entry(1).seed:
            raise Flaw("has another seed than the branch that it amends")

    def _check_format(self, stored: Outline) -> None:
        """An older format keys dice otherwise, so going back to one would be a second throw."""
        self._newest_format = max(self._newest_format, stored.format)
        if stored.format == self._newest_format:
            return
        played_again = self._amending and 0 < stored.source <= self._branch.replayed_to
        if not played_again or (
            self._parent and self._parent.entry(stored.source).format != stored.format
        ):
            raise Flaw("claims an older format than an entry before it")

    def _check_order(self, parent: History, stored: Outline) -> None:
        """Without an undo, `amend` plays each command once, in its order."""
        last = self._branch.replayed_to
        in_order = stored.source > self._last_source or (
            self._undone or next(parent.spans_in_effect(last)) != (1, last)
        )
        self._last_source = stored.source
        if not in_order or not 0 < stored.source <= last:
            raise Flaw(f"claims to play entry {stored.source} again, out of its order")

    def _same_command(self, *entries: Outline) -> bool:
        # They are folded, since a name that was added again may be spelled otherwise.
        words_and_rolls = self._ruleset.language.words_and_rolls
        return len({folded(words_and_rolls(each.command)[0]) for each in entries}) == 1

    def _carried(
        self,
        parent: History,
        identities: tuple[Identity, ...],
        stored: Outline,
        state: AnyState,
        *,
        same_command: bool,
    ) -> tuple[Identity, ...]:
        """Of each kind that the entry has: its source's identity, or else a free one."""
        had = dict(identities)
        kinds = [kind for kind, _ in stored.identities]
        if stored.format == 1 and kinds and not (same_command and kinds == [*had]):
            # In that format a command takes any identity that it is handed, of whatever kind.
            command = self._ruleset.language.parse(stored.command, state).command
            _, found = try_out(self._ruleset, state, command, stored.number, stored.format)
            kinds = [kind for kind, _ in found]
        return tuple(
            self._kept(parent, (kind, had[kind]), stored, state)
            if kind in had
            else self._free.fresh(kind, state)
            for kind in kinds
        )

    def _kept(self, parent: History, had: Identity, stored: Outline, state: AnyState) -> Identity:
        """An amend that lets an undone command stand leaves two with one identity."""
        kind, occurrence = had
        if (
            had not in stored.identities
            and occurrence <= state.occurrences.get(kind, 0)
            and (self._amended_to_restore or parent.entry(self._branch.at + 1).restores)
        ):
            return self._free.unused(kind, state)
        return had
