"""What `verify` found."""

import re
from collections.abc import Iterator
from typing import Literal

from afflict.engine.language.refusals import Malformed, shortened
from afflict.events.entry import RECEIPT_LENGTH
from afflict.events.event import Frozen
from afflict.events.wording import counted, listed
from afflict.reading.narration import Line

Depth = Literal["rules", "events", "chain"]
"""Commands were decided again; or events were only replayed; or only the bytes were checked."""

_RECEIPT = re.compile("[0-9a-f]{8,64}")
_MOST_LISTED = 20
_CHECKED: dict[Depth, str] = {
    "rules": "The chain holds, and every command and seeded die comes out the same again.",
    "events": "The chain holds, the events replay, and every seeded die comes out the same again.",
    "chain": "The chain holds. Nothing more could be checked.",
}


def read_receipt(typed: str | None) -> str | None:
    receipt = None if typed is None else typed.strip().lower()
    if receipt is not None and not _RECEIPT.fullmatch(receipt):
        raise Malformed(f'"{shortened(receipt)}" is not a receipt: give 8 to 64 hexadecimal digits')
    return receipt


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
        if not self.entry:
            return self.problem
        of_branch = f" of {self.branch}" if self.branch else ""
        return f"entry {self.entry}{of_branch} {self.problem}"


class Place(Frozen):
    branch: str
    entry: int
    hash: str
    """The public hash, which begins with the receipt."""


class Trusted(Frozen):
    """Something that a player cannot check."""

    matter: str
    count: int
    entries: tuple[int, ...]
    """The first entries that it concerns."""

    def __str__(self) -> str:
        if not self.entries:
            return f"{self.matter}: {self.count:,}"
        first = self.entries[:_MOST_LISTED]
        more = f" and {self.count - len(first):,} more" if self.count > len(first) else ""
        return f"{self.matter}: {'entry' if self.count == 1 else 'entries'} {listed(first)}{more}"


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
    findings: tuple[str, ...] = ()
    """For a players' export: what the check has shown."""
    on_the_gms_word: tuple[Trusted, ...] = ()

    def lines(self) -> Iterator[Line]:
        yield from self._findings() if self.sound else self._faults()
        for caveat in self.caveats:
            yield Line(caveat, "due")
        if place := self.receipt:
            yield Line(f"The receipt is that of entry {place.entry} of {place.branch}.")
        if self.sound and self.on_the_gms_word:
            yield Line("These rest on the GM's word:", "summary", 0)
            yield from (Line(f"{trusted}.") for trusted in self.on_the_gms_word)

    def _findings(self) -> Iterator[Line]:
        entries, events = counted(self.entries, "entry", "entries"), counted(self.events, "event")
        branches = counted(len(self.heads), "branch", "branches")
        counts = f"{entries} on {branches}, {events}, {counted(self.snapshots, 'snapshot')}"
        if not self.events:  # The players are not told, since that would count the hidden ones.
            counts = f"{entries} on {branches}"
        if self.findings:
            counts = f"{entries} of a players' export, {events}"
        outcome = "Checked in part" if self.caveats else "Sound"
        yield Line(f"{outcome}: {counts}.", "summary", 0)
        yield from map(Line, self.findings or [_CHECKED[self.depth]])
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
