"""A command that is about to be played on an amended branch, with its identities and old rolls."""

from collections.abc import Container, Iterable
from typing import NamedTuple

from afflict.amend.identities import FreeIdentities, successors, try_out
from afflict.amend.old_rolls import OldRoll, OldRolls, Orphans, rolls_of, root_key, swap_root
from afflict.engine.history.reader import History
from afflict.engine.history.writer import BranchWriter
from afflict.engine.language.parser import Parsed
from afflict.events.entry import FORMAT, Entry
from afflict.events.event import Rolled
from afflict.events.state import Identity


class Step(NamedTuple):
    line: str
    origin: int
    """Its entry's number on the amended branch, or 0 if it is inserted."""
    author: str
    old: Entry | None = None
    """The entry that it plays again or replaces."""
    own: dict[str, OldRoll] = {}
    """That entry's rolls, by their keys on the amended branch."""
    kept: tuple[Identity, ...] = ()
    format: int = FORMAT
    is_new: bool = False
    """Whether the GM has just written the line, so that the dice on it win."""
    trial: dict[str, str] | None = None
    """Once it has been tried out: who rolls for each key that it asks for."""

    def orphans(self) -> Orphans | None:
        if self.old is None or self.trial is None:
            return None
        return Orphans(self.own, self.trial, (*self.old.identities, *self.kept))


class Steps:
    """Makes steps, and keeps each old roll with the identity that now stands for its command."""

    def __init__(self, parent: History, writer: BranchWriter, rolls: OldRolls) -> None:
        self._writer = writer
        self._rolls = rolls
        self.gained: set[Identity] = set()
        """The identities that stand for no command of the parent's."""
        self._free = FreeIdentities(parent, writer.history.branch)

    def later(self, old: Entry, taken: Container[Identity] = ()) -> Step:
        """One of the parent's commands. It gives up the identities that are `taken`."""
        kept = tuple(
            self._free.unused(each[0], self._writer.state) if each in taken else each
            for each in old.identities
        )
        for was, now in zip(old.identities, kept, strict=True):
            self._rolls.pass_on(was, now)
        own = {roll.event.dice.key: roll for roll in rolls_of(old)}
        return Step(old.command, old.number, old.author, old, own, kept, old.format)

    def again(self, undone: Entry, origin: int) -> Step:
        """One of the new branch's own commands, which `redo` can no longer put back."""
        own = {self._rolls.old_key(roll.event.dice.key): roll for roll in rolls_of(undone)}
        author, kept = undone.author, undone.identities
        return Step(undone.command, origin, author, undone, own, kept, undone.format)

    def tried_out(self, step: Step, parsed: Parsed, seen: Iterable[Identity] = ()) -> Step:
        """The step with an identity of each kind that it is found, or was `seen`, to need."""
        writer, state = self._writer, self._writer.state
        events, found = try_out(
            writer.history.ruleset, state, parsed.command, writer.head + 1, step.format
        )
        had = {each[0]: each for each in step.kept}
        now = {kind: had.get(kind) or self._free.fresh(kind, state) for kind, _ in (*found, *seen)}
        lost = [each for each in step.kept if each[0] not in now]
        gained = [each for each in now.values() if each[0] not in had]
        for old, new in successors(lost, gained):
            self._rolls.pass_on(old, new)
            gained.remove(new)
        self.gained.update(gained)
        roots = {root_key(each): root_key(now[each[0]]) for each in found}
        trial = {
            self._rolls.old_key(swap_root(event.dice.key, roots)): event.who
            for event in events
            if isinstance(event, Rolled)
        }
        return step._replace(kept=tuple(now.values()), trial=trial)
