"""Correcting the past: change one old command on a new branch, and play the rest again."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count

from afflict.amend.conflicts import Conflict, Settlements, Unsettled
from afflict.amend.outcome import Amendment, UnneededRoll, shown_conflicts
from afflict.amend.replayer import Replayer
from afflict.amend.rewrite import Rewrite
from afflict.branching import author_of, fork
from afflict.campaign import Campaign
from afflict.campaign.requests import request_of
from afflict.diff import compare
from afflict.engine.dice import show_roll, typed_part
from afflict.engine.history.reader import History
from afflict.engine.language.refusals import Malformed, Refused, shortened
from afflict.engine.seals import refuse_to_amend
from afflict.events.store.branches import Branch
from afflict.reading.view import View

__all__ = ["Amendment", "Conflict", "UnneededRoll", "Unsettled", "amend"]

_MOST_CHANGES = 100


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
    request_id: str | int | None = None,
    expected_branch: str | None = None,
    expected_head: int | None = None,
    player: bool = False,
    seat: str | None = None,
) -> Amendment:
    """Replace an entry's command, `insert` one before it or `drop` it, on a new branch `name`.

    Every later command is played again with the dice that it had. Where that cannot be done,
    this raises `Unsettled` and writes nothing. Call it again with `settle`, which maps each
    conflict's id to dice, `keep`, `auto`, `force`, `drop` or another command. The current branch
    stays the current one.
    """
    action = _action(entry, command, insert=insert, drop=drop)
    settlements = Settlements(settle or {}, campaign.ruleset.language.commands)
    asked = f"amend {entry} {action} {command!r} {name!r} {settlements}"
    request = None if dry_run else request_of(request_id, asked)
    with suppress(_Rehearsed), _all_or_nothing(campaign):
        view = campaign.view(player=player, seat=seat)
        earlier = campaign.answered(request)
        if isinstance(earlier, Branch):
            # The first answer is found by playing it once more, and is told of the first branch.
            parent, last, name = view.history.on(str(earlier.parent)), earlier.replayed_to, None
            view, request = view.on(parent.branch.name), None
        else:
            campaign.require(branch=expected_branch, head=expected_head)
            parent, last = view.history, view.head
        view.entry_number(entry)
        name = _free_name(parent, entry) if name is None else name
        by = author_of(campaign, author)
        history = fork(parent, name, entry - 1, by, reason, request, action, last)
        replayer = Replayer(parent, history, settlements)
        Rewrite(parent, replayer).play(command)
        _require_settled(view, replayer)
        made = earlier if isinstance(earlier, Branch) else history.branch
        amendment = _outcome(view, made, replayer, settlements, dry_run=dry_run)
        if dry_run or earlier:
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


@contextmanager
def _all_or_nothing(campaign: Campaign) -> Iterator[None]:
    """A batch after which the campaign no longer lists a branch that was taken back."""
    with campaign.lock:
        try:
            with campaign.batch():
                yield
        finally:
            campaign.branches.refresh()


def _free_name(parent: History, entry: int) -> str:
    names = (f"amend-{entry}-{n}" if n > 1 else f"amend-{entry}" for n in count(1))
    return next(name for name in names if name not in parent.branches)


def _require_settled(view: View, replayer: Replayer) -> None:
    conflicts = list(shown_conflicts(view, replayer.conflicts))
    if still_open := [each for each in conflicts if not each.settlement]:
        raise Unsettled(still_open, [each for each in conflicts if each.settlement])
    last = replayer.writer.history.branch.replayed_to
    refuse_to_amend(view.history.state_at(last), replayer.writer.state)


def _outcome(
    view: View, branch: Branch, replayer: Replayer, settlements: Settlements, *, dry_run: bool
) -> Amendment:
    old, new = view.alongside(branch.name)
    # A request that is sent again is answered as things stood then.
    old.head, new.head = branch.replayed_to, replayer.writer.head
    unneeded = (
        UnneededRoll(number, show_roll(typed_part(event.dice)), event.who)
        for number, _, event in replayer.unneeded()
    )
    idle = (
        f"{shortened(id_)} is no conflict, so its settlement was not used."
        for id_ in settlements.unused()
    )
    return Amendment(
        branch=new.branch_shown,
        parent=old.branch_shown,
        action=str(branch.amends),
        entry=branch.at + 1,
        author=branch.author,
        reason="" if view.player else branch.reason,
        dry_run=dry_run,
        head=new.head,
        receipt="" if dry_run else new.history.entry(new.head).receipt,
        settled=tuple(shown_conflicts(old, replayer.conflicts)),
        unneeded=() if view.player else tuple(unneeded),
        remarks=() if view.player else (*replayer.remarks, *idle),
        difference=compare(old, new, limit=_MOST_CHANGES),
        parent_head=branch.replayed_to,
    )
