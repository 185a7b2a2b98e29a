"""What `verify` found."""

from collections.abc import Iterator
from typing import Literal

from afflict.events.entry import RECEIPT_LENGTH
from afflict.events.event import Frozen
from afflict.events.wording import counted
from afflict.reading.narration import Line

Depth = Literal["rules", "events", "chain"]
"""Commands were decided again; or events were only replayed; or only the bytes were checked."""

_MOST_LISTED = 20
_CHECKED: dict[Depth, str] = {
    "rules": "The chain holds, and every command and seeded die comes out the same again.",
    "events": "The chain holds, the events replay, and every seeded die comes out the same again.",
    "chain": "The chain holds. Nothing more could be checked.",
}


class Flaw(Exception):
    """Raised at a bad entry. `problem` gives nothing away; `detail` is for the GM alone."""

    def __init__(self, problem: str, detail: str = "") -> None:
        super().__init__(problem)
        self.problem, self.detail = problem, detail


class Fault(Frozen):
    problem: str
    branch: str | None = None
    entry: int | None = None
    """None for a fault in the file as a whole."""
    detail: str = ""

    def __str__(self) -> str:
        where = f"entry {self.entry} of {self.branch} " if self.entry else ""
        return f"{where}{self.problem}"


class Place(Frozen):
    branch: str
    entry: int
    hash: str


class Verdict(Frozen):
    sound: bool
    faults: tuple[Fault, ...]
    """The first bad entry of each branch, earliest first, and then whatever else is wrong."""
    depth: Depth = "chain"
    caveats: tuple[str, ...] = ()
    """What could not be checked, and why."""
    entries: int = 0
    events: int = 0
    snapshots: int = 0
    heads: tuple[Place, ...] = ()
    """The last entry of each branch whose chain holds."""
    receipt: Place | None = None
    """The entry that has the receipt that was asked about."""
    complete: bool = False
    """Whether every check could be made."""

    def lines(self) -> Iterator[Line]:
        yield from self._findings() if self.sound else self._faults()
        for caveat in self.caveats:
            yield Line(caveat, "due")
        if place := self.receipt:
            yield Line(f"The receipt is that of entry {place.entry} of {place.branch}.")

    def _findings(self) -> Iterator[Line]:
        counts = (
            f"{counted(self.entries, 'entry', 'entries')} on "
            f"{counted(len(self.heads), 'branch', 'branches')}, {counted(self.events, 'event')}, "
            f"{counted(self.snapshots, 'snapshot')}"
        )
        outcome = "Checked in part" if self.caveats else "Sound"
        yield Line(f"{outcome}: {counts}.", "summary", 0)
        yield Line(_CHECKED[self.depth])
        for head in self.heads[:_MOST_LISTED]:
            receipt = head.hash[:RECEIPT_LENGTH]
            yield Line(f"{head.branch} ends at entry {head.entry}, receipt {receipt}.", "quiet")

    def _faults(self) -> Iterator[Line]:
        for index, fault in enumerate(self.faults[:_MOST_LISTED]):
            yield Line(f"{'Also' if index else 'Failed'}: {fault}.", "grave", 0)
            if fault.detail:
                yield Line(fault.detail)
        if more := len(self.faults[_MOST_LISTED:]):
            yield Line(f"And {counted(more, 'more fault')}.", "grave", 0)
