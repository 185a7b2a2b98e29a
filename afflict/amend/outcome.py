"""What an amend did, as the GM or the players may be told."""

from collections.abc import Iterator

from msgspec.structs import replace

from afflict.amend.conflicts import AUTO, COMMAND, DICE, DROP, FORCE, KEEP, Conflict, kind_of
from afflict.branching import credit
from afflict.diff import Difference
from afflict.engine.language.refusals import shortened
from afflict.events.event import Frozen
from afflict.events.wording import counted
from afflict.reading.narration import Line
from afflict.reading.projection import UNSEEN
from afflict.reading.view import View

_SETTLED = {
    AUTO: "seeded dice",
    KEEP: "the first dice thrown",
    FORCE: "the GM allows it",
    DROP: "the command is dropped",
}
_WITHHELD = {DICE: "new dice", COMMAND: "another command"}
_DONE = {
    "replace": "Entry {} of {} is replaced",
    "drop": "Entry {} of {} is dropped",
    "insert": "A command is inserted before entry {} of {}",
}


class UnneededRoll(Frozen):
    """Dice that were typed for a roll which is no longer made."""

    entry: int
    dice: str
    who: str


class Amendment(Frozen):
    branch: str
    parent: str
    action: str
    """`replace`, `insert` or `drop`."""
    entry: int
    author: str
    reason: str
    dry_run: bool
    head: int
    receipt: str
    """That of the new branch's last entry. A dry run has none."""
    settled: tuple[Conflict, ...]
    unneeded: tuple[UnneededRoll, ...]
    remarks: tuple[str, ...]
    difference: Difference
    parent_head: int
    """The last entry that was played again. To keep just this outcome, expect it as the head."""

    def lines(self, *, full: bool = False) -> Iterator[Line]:
        done = _DONE[self.action].format(self.entry, self.parent)
        by = credit(self.author, self.reason)
        yield Line(f"{done} on the new branch {self.branch} ({by}).", "summary", 0)
        yield from self.difference.lines(full=full)
        for conflict in self.settled:
            how = shortened(conflict.kept) or _SETTLED.get(conflict.settlement, conflict.settlement)
            was = shortened(conflict.typed) or conflict.problem
            yield Line(f"Settled {conflict.place}: {was} → {how}.", "due", 0)
        if self.unneeded:
            yield Line(f"{counted(len(self.unneeded), 'typed roll')} no longer needed:", "due", 0)
        for roll in self.unneeded:
            yield Line(f"entry {roll.entry}, {roll.who}: {roll.dice}", "due")
        yield from (Line(remark, "due", 0) for remark in self.remarks)
        if self.dry_run:
            yield Line("This was a dry run: nothing was written.", "summary", 0)
        else:
            ends = f"{self.branch} ends at entry {self.head}, receipt {self.receipt}."
            yield Line(ends, "quiet", 0)


def shown_conflicts(view: View, conflicts: list[Conflict]) -> Iterator[Conflict]:
    """The players get no dice and no cause, and hear nothing of what was settled out of sight."""
    for conflict in conflicts:
        if not view.player:
            yield conflict
            continue
        entry = conflict.entry and view.projection.entry(view.history.entry(conflict.entry))
        command = entry.command if entry else UNSEEN
        in_sight = command != UNSEEN and (not conflict.roll or view.projection.roll(conflict.roll))
        if conflict.settlement and not in_sight:
            continue
        refused, answer = conflict.kind == "refused", conflict.settlement
        yield replace(
            conflict,
            command=command,
            problem="now refused" if refused else "a roll needs new dice",
            roll=None,
            typed="",
            settlement=answer and _WITHHELD.get(kind_of(answer), answer),
            choices=(DROP,) if refused else (KEEP, AUTO, DROP),
            began=0,
            kept="",
        )
