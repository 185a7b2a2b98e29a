"""`verify`: whether a log is whole, and is what play would have written."""

import re
from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path

from msgspec.structs import replace

from afflict.audit.lines import is_export
from afflict.audit.verdict import Fault, Verdict, read_receipt
from afflict.audit.verify.examination import Examination
from afflict.campaign import Campaign, FilePath
from afflict.engine.language.refusals import Malformed
from afflict.events.errors import DamagedLog, LogError
from afflict.events.store.branches import Branch
from afflict.events.store.log import Log
from afflict.progress import Progress, silent
from afflict.reading.projection import branch_label


def verify(
    campaign: Campaign | FilePath,
    *,
    head: str | None = None,
    kept: FilePath | None = None,
    branch: str | None = None,
    player: bool = False,
    seat: str | None = None,
    progress: Progress | None = None,
) -> Verdict:
    """Check a campaign, a file that may be too damaged to open as one, or a players' export.

    `head` is a receipt or a hash that some entry must have: on `branch`, if that is given.
    `kept` is an earlier players' export, which a later one must agree with.
    """
    receipt, progress = read_receipt(head), progress or silent
    if not isinstance(campaign, Campaign) and is_export(Path(campaign)):
        from afflict.audit.players_check import check_export

        if branch:
            raise Malformed("a players' export holds one branch, so none can be chosen")
        earlier = None if kept is None else Path(kept)
        return check_export(Path(campaign), head=receipt, kept=earlier, progress=progress)
    if kept is not None:
        raise Malformed("a kept export can only be held against a later players' export")

    try:
        with ExitStack() as stack:
            examination = Examination(_frozen(campaign, stack), progress, receipt)
            if player or seat is not None:
                return _run_for_players(examination, branch)
            return examination.run(branch)
    except DamagedLog as error:
        return Verdict(False, (Fault(str(error)),))


def _frozen(campaign: Campaign | FilePath, stack: ExitStack) -> Log:
    """The log as it is now, so that play can go on while it is checked."""
    if isinstance(campaign, Campaign):
        with campaign.lock:
            return stack.enter_context(campaign.history.log.frozen())
    file = stack.enter_context(closing(Log.open(Path(campaign), read_only=True)))
    return stack.enter_context(file.frozen())


def _run_for_players(examination: Examination, branch: str | None) -> Verdict:
    """The names of branches are the GM's, and so is what a bad entry holds."""
    branches = examination.branches
    try:
        verdict = examination.run(branch)
    except LogError as error:
        raise type(error)(_relabelled(str(error), branches)) from None
    labels = {each.name: branch_label(each) for each in branches}
    faults = (
        Fault(_relabelled(fault.problem, branches), labels.get(fault.branch or ""), fault.entry)
        for fault in verdict.faults
    )
    found = verdict.receipt
    return replace(
        verdict,
        faults=tuple(faults),
        caveats=tuple(_relabelled(caveat, branches) for caveat in verdict.caveats),
        events=0,
        snapshots=0,
        heads=tuple(replace(head, branch=labels[head.branch]) for head in verdict.heads),
        receipt=found and replace(found, branch=labels[found.branch]),
    )


def _relabelled(message: str, branches: Iterable[Branch]) -> str:
    labels = {each.name: branch_label(each) for each in branches}
    names = "|".join(map(re.escape, sorted(labels, key=len, reverse=True)))
    if not names:
        return message
    return re.sub(rf"(?<![\w-])(?:{names})(?![\w-])", lambda name: labels[name[0]], message)
