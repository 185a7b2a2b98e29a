"""Correcting the past: change one old command on a new branch, and play the rest again."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count

from msgspec.structs import replace

from afflict.amend.conflicts import (
    AUTO,
    DROP,
    FORCE,
    KEEP,
    Conflict,
    Settlements,
    Unsettled,
)
from afflict.amend.replayer import Replayer
from afflict.amend.rewrite import Rewrite
from afflict.branching import author_of, fork
from afflict.campaign import Campaign
from afflict.diff import Difference, compare
from afflict.engine.dice import show_roll, typed_part
from afflict.engine.history.reader import History
from afflict.engine.language.refusals import Malformed, Refused, shortened
from afflict.events.entry import RECEIPT_LENGTH
from afflict.events.event import Frozen
from afflict.events.wording import counted
from afflict.reading.narration import Line
from afflict.reading.projection import Projection, projection_for

__all__ = ["Amendment", "Conflict", "UnneededRoll", "Unsettled", "amend"]

_MOST_CHANGES = 100
_SETTLED = {
    AUTO: "seeded dice",
    KEEP: "the first dice thrown",
    FORCE: "the GM allows it",
    DROP: "the command is dropped",
}
_DONE = {"replace": "Entry {} of {} is replaced", "drop": "Entry {} of {} is dropped"}
_DONE["insert"] = "A command is inserted before entry {} of {}"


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

    def lines(self, *, full: bool = False) -> Iterator[Line]:
        done = _DONE[self.action].format(self.entry, self.parent)
        by = f"{self.author}{self.reason and ': '}{self.reason}"
        yield Line(f"{done} on the new branch {self.branch} ({by}).", "summary", 0)
        yield from self.difference.lines(full=full)
        for conflict in self.settled:
            how = _SETTLED.get(conflict.settlement, conflict.settlement)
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


class _Rehearsed(Exception):
    """Takes a dry run back out of the log."""


def amend(
    campaign: Campaign,
    entry: int,
    command: str | None = None,
    *,
    name: str | None = None,
    insert: bool = False,
    drop: bool = False,
    reason: str = "",
    author: str | None = None,
    settle: Mapping[str, str] | None = None,
    dry_run: bool = False,
    player: bool = False,
) -> Amendment:
    """Replace an entry's command, `insert` one before it or `drop` it, on a new branch `name`.

    Every later command is played again with the dice that it had. Where that cannot be done,
    this raises `Unsettled` and writes nothing; call it again with `settle`, which maps each
    conflict's id to dice, `auto` or `drop`. The current branch stays the current one.
    """
    action = _action(entry, command, insert=insert, drop=drop)
    settlements = Settlements(settle or {}, campaign.ruleset.language.commands)
    with suppress(_Rehearsed), _all_or_nothing(campaign):
        parent = campaign.history
        parent.entry(entry)
        name = _free_name(parent, entry) if name is None else name
        history = fork(parent, name, entry - 1, author_of(campaign, author), reason, action)
        replayer = Replayer(parent, history, settlements)
        Rewrite(parent, replayer).play(command)
        amendment = _outcome(parent, history, replayer, settlements, dry_run=dry_run, player=player)
        if dry_run:
            raise _Rehearsed
    return amendment


def _action(entry: int, command: str | None, *, insert: bool, drop: bool) -> str:
    if drop and (insert or command is not None):
        raise Malformed("a drop takes no command, and cannot also be an insert")
    if not drop and command is None:
        raise Malformed("give the command to put there, or ask for a drop")
    if entry == 1 and (insert or drop):
        raise Refused("entry 1 names the ruleset and stays first; it can only be replaced")
    return "drop" if drop else "insert" if insert else "replace"


def _free_name(parent: History, entry: int) -> str:
    names = (f"amend-{entry}" + f"-{attempt}" * (attempt > 1) for attempt in count(1))
    return next(name for name in names if name not in parent.branches)


@contextmanager
def _all_or_nothing(campaign: Campaign) -> Iterator[None]:
    """A batch that leaves nothing behind on failure, even inside a caller's own batch."""
    with campaign.batch():
        try:
            with campaign.history.log.savepoint():
                yield
        finally:
            campaign.branches.refresh()


def _outcome(
    parent: History,
    history: History,
    replayer: Replayer,
    settlements: Settlements,
    *,
    dry_run: bool,
    player: bool,
) -> Amendment:
    projection, branch = projection_for(parent, history, player=player), history.branch
    conflicts = replayer.conflicts
    if player:
        conflicts = [_for_players(each, parent, projection) for each in conflicts]
    if still_open := [each for each in conflicts if not each.settlement]:
        raise Unsettled(still_open, [each for each in conflicts if each.settlement])
    unneeded = (
        UnneededRoll(number, show_roll(typed_part(event.dice)), event.who)
        for number, _, event in ([] if player else replayer.unneeded())
    )
    idle = (
        f"{shortened(id_)} is no conflict, so its settlement was not used."
        for id_ in settlements.unused()
    )
    head = replayer.writer.head
    return Amendment(
        branch=projection.text(branch.name),
        parent=projection.text(parent.branch.name),
        action=str(branch.amends),
        entry=branch.at + 1,
        author=projection.text(branch.author),
        reason=projection.text(branch.reason),
        dry_run=dry_run,
        head=head,
        receipt="" if dry_run else history.hash_of(head).hex()[:RECEIPT_LENGTH],
        settled=tuple(conflicts),
        unneeded=tuple(unneeded),
        remarks=(*replayer.remarks, *idle),
        difference=compare(parent, history, player=player, limit=_MOST_CHANGES),
    )


def _for_players(conflict: Conflict, parent: History, projection: Projection) -> Conflict:
    """A conflict without its dice or its cause, either of which may be a hidden character's."""
    command = projection.entry(parent.entry(conflict.entry)).command if conflict.entry else "…"
    problem = "now refused" if conflict.kind == "refused" else "a roll needs new dice"
    settlement = conflict.settlement if conflict.settlement in ("", *_SETTLED) else "new dice"
    return replace(
        conflict, command=command, problem=problem, roll=None, typed="", settlement=settlement
    )
