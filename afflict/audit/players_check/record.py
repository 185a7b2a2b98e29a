"""A players' export, read a line at a time, and held against its chain of receipts."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from afflict.audit.export.jsonl import Record
from afflict.audit.export.players import checksum
from afflict.audit.lines import BadExport, read_lines
from afflict.audit.verdict import Flaw
from afflict.events.chain import GENESIS
from afflict.events.codec import UNREADABLE
from afflict.events.entry import FORMAT, RECEIPT_LENGTH, commitment_to, pledged, public_link
from afflict.events.event import Frozen
from afflict.events.state import Ref


class Header(Frozen, tag="header", tag_field="record"):
    format: int
    ruleset: str
    version: int
    player: bool
    seat: str | None = None


class Line(Frozen, tag="entry", tag_field="record"):
    """An entry as the players were shown it."""

    entry: int
    branch: str
    command: str
    author: str
    receipt: str
    hash: str
    events: list[Record]
    restores: int
    source: int
    checksum: str
    nonce: str = ""
    commitment: str = ""
    unseen_pools: frozenset[Ref] = frozenset()

    @property
    def predates_the_chain(self) -> bool:
        return not (self.nonce or self.commitment)


class End(Frozen, tag="end", tag_field="record"):
    entries: int
    switches: list[str]
    sheets: dict[str, Record]


class PlayersRecord:
    """Each pass over `entries` raises `Flaw` at the first line that was changed, cut or moved."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.last_read = 0
        """The number of the entry that is being read, or was last."""
        self.end = End(0, [], {})
        self.header = self._read_header()

    def _records(self) -> Iterator[Any]:
        with self._path.open("rb") as file:
            yield from map(msgspec.json.decode, filter(None, read_lines(file)))

    def _read_header(self) -> Header:
        try:
            header = msgspec.convert(next(self._records(), None), Header)
        except (*UNREADABLE, UnicodeError, msgspec.ValidationError) as error:
            raise BadExport(f"{self._path} is neither a log nor a jsonl export") from error
        if not header.player:
            raise BadExport(f"{self._path} is the GM's export; `afflict import` checks one")
        if header.format != FORMAT:
            raise BadExport(
                f"{self._path} has format {header.format}, and this afflict checks format "
                f"{FORMAT}; ask the GM for a new export, or upgrade"
            )
        return header

    def entries(self) -> Iterator[Line]:
        records, previous = self._records(), None
        next(records)
        self.last_read = 1
        try:
            for record in records:
                line: Line | End = msgspec.convert(record, Line | End)
                if isinstance(line, End):
                    self.end = line
                    break
                self._check(line, record, previous)
                yield (previous := line)
                self.last_read += 1
            surplus = next(records, None)
        except (*UNREADABLE, ValueError) as error:
            raise Flaw("is not a line that afflict writes", f"{error}.") from error
        if not 0 < self.end.entries == self.last_read - 1 or surplus:
            raise Flaw("is missing, or the export does not end where it says")

    def _check(self, line: Line, record: Record, previous: Line | None) -> None:
        if line.entry != self.last_read:
            raise Flaw("is missing or out of place")
        if line.checksum != checksum(record, line.events):
            raise Flaw("was edited after it was exported")
        if line.predates_the_chain:
            holds = previous is None or previous.predates_the_chain
        else:
            before = bytes.fromhex(previous.hash) if previous else GENESIS
            holds = public_link(before, _commitment(line)).hex() == line.hash
        if not holds or line.receipt != line.hash[:RECEIPT_LENGTH]:
            raise Flaw("does not match its receipt")


def _commitment(line: Line) -> bytes:
    if not line.nonce:
        return bytes.fromhex(line.commitment)
    first = line.events[0] if line.events else {}
    mix = first.get("mix", "") if first.get("type") == "sealed" else ""
    return commitment_to(line.nonce, line.author, pledged(line.command, mix))
