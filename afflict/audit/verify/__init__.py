"""`verify`: whether a log is whole, and is what play would have written."""

import re
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from afflict.audit.verdict import Fault, Verdict
from afflict.audit.verify.examination import Examination
from afflict.campaign import Campaign, FilePath
from afflict.engine.language.refusals import Malformed, shortened
from afflict.events.errors import DamagedLog, LogError
from afflict.events.store.log import Log
from afflict.progress import Progress, silent
from afflict.reading.projection import projection_for

_RECEIPT = re.compile("[0-9a-f]{8,64}")


def verify(
    campaign: Campaign | FilePath,
    *,
    head: str | None = None,
    branch: str | None = None,
    player: bool = False,
    progress: Progress | None = None,
) -> Verdict:
    """Check every branch of a campaign, or of a file that may be too damaged to open as one.

    `head` is a receipt or a hash that some entry must have: on `branch`, if that is given.
    """
    receipt = None if head is None else head.strip().lower()
    if receipt is not None and not _RECEIPT.fullmatch(receipt):
        raise Malformed(f'"{shortened(receipt)}" is not a receipt: give 8 to 64 hexadecimal digits')

    def examine(log: Log) -> Verdict:
        log.query("SAVEPOINT audit")  # One view of the file, while others go on writing.
        examination = Examination(log, progress or silent, receipt)
        try:
            verdict = examination.run(branch)
            return _for_players(verdict, _censor(examination, verdict)) if player else verdict
        except LogError as error:
            if player:
                raise type(error)(_without_branch_names(examination)(str(error))) from None
            raise
        finally:
            log.query("RELEASE audit")

    try:
        if isinstance(campaign, Campaign):
            with campaign.lock:
                return examine(campaign.history.log)
        with closing(Log.open(Path(campaign), read_only=True)) as log:
            return examine(log)
    except DamagedLog as error:
        return Verdict(False, (Fault(str(error)),))


def _censor(examination: Examination, verdict: Verdict) -> Callable[[str], str]:
    branches, main = examination.branches, examination.main
    if main and verdict.sound and verdict.depth != "chain":
        return projection_for(main.on(branches.current), player=True).text
    return _without_branch_names(examination)


def _without_branch_names(examination: Examination) -> Callable[[str], str]:
    """Where who is hidden cannot be told, no branch but the first is named."""
    others = "|".join(re.escape(each.name) for each in examination.branches if each.parent)
    return partial(re.compile(rf"(?<!\w)(?:{others or '(?!)'})(?!\w)").sub, "a branch")


def _for_players(verdict: Verdict, censor: Callable[[str], str]) -> Verdict:
    faults = (
        Fault(censor(fault.problem), fault.branch and censor(fault.branch), fault.entry)
        for fault in verdict.faults
    )
    return replace(
        verdict,
        faults=tuple(faults),
        caveats=tuple(map(censor, verdict.caveats)),
        heads=tuple(replace(head, branch=censor(head.branch)) for head in verdict.heads),
        receipt=verdict.receipt and replace(verdict.receipt, branch=censor(verdict.receipt.branch)),
    )
