"""The branches of a log, and the journal that records their making and switching."""

from collections.abc import Iterator
from itertools import islice

import msgspec

from afflict.events.chain import GENESIS
from afflict.events.codec import UNREADABLE, encode
from afflict.events.errors import DamagedLog, LogError
from afflict.events.event import Frozen
from afflict.events.store.log import Log
from afflict.events.store.records import Link
from afflict.events.wording import folded, listed

MAIN = "main"
JOURNAL_LINE = 0
_MOST_LISTED = 20
_LINEAGES_KEPT = 8
"""Each amend nests a branch deeper, so a new lineage builds on a recent one."""


class Branch(Frozen, tag="branch", forbid_unknown_fields=True):
    """A line of play. It shares its parent's entries up to `at`, and copies none."""

    name: str
    line: int
    parent: str | None
    at: int
    at_hash: str
    author: str
    wall_ms: int
    reason: str = ""
    amends: str | None = None
    """For a branch made by `amend`: `replace`, `insert` or `drop`, done at entry `at + 1`."""
    replayed_to: int = 0
    """For a branch made by `amend`: the parent's last entry at the time."""
    request: tuple[str, str] | None = None
    """The caller's request id, and a digest of what it asked for."""


class Switch(Frozen, tag="switch", forbid_unknown_fields=True):
    name: str
    at: int
    """The branch's last entry at the time."""
    author: str
    wall_ms: int
    request: tuple[str, str] | None = None


class UnknownBranch(LogError):
    """Its message lists the branches, whose names are the GM's own."""


Lineage = tuple[tuple[Branch, int], ...]

decode_journal_record = msgspec.json.Decoder(Branch | Switch).decode


def journal_fields(record: Branch | Switch) -> dict[str, object]:
    """A record as it is stored. Without a request, it has just the fields of format 1."""
    fields: dict[str, object] = msgspec.to_builtins(record)
    if record.request is None:
        del fields["request"]
    return fields


class Branches:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._forget()

    def _forget(self) -> None:
        self.journal: list[Branch | Switch] = []
        self.current = MAIN
        self._by_name: dict[str, Branch] = {}
        self._by_line: dict[int, Branch] = {}
        self._depths: dict[str | None, int] = {}
        self._recent_lineages: dict[Branch, Lineage] = {}
        self._last_hash = GENESIS

    @property
    def end(self) -> Link:
        """The last record of the journal that was read."""
        return Link(JOURNAL_LINE, len(self.journal), self._last_hash)

    def refresh(self) -> None:
        if self.journal and not self._log.holds(self.end):  # It was taken back.
            self._forget()
        first, last = len(self.journal) + 1, self._log.head(JOURNAL_LINE)
        for body, digest in self._log.records(JOURNAL_LINE, first, last, self._last_hash):
            try:
                self._take(decode_journal_record(body), digest)
            except UNREADABLE as error:
                raise DamagedLog(f"{self._log.name} has an unreadable branch: {error}") from error

    def _take(self, record: Branch | Switch, digest: bytes) -> None:
        self.journal.append(record)
        self._last_hash = digest
        if isinstance(record, Branch):
            self._by_name[folded(record.name)] = self._by_line[record.line] = record
            self._depths[record.name] = self._depths.get(record.parent, -1) + 1
        else:
            self.current = record.name

    def record(self, record: Branch | Switch) -> None:
        """Append to the journal, inside a transaction in which it was refreshed."""
        self.append(record, encode(journal_fields(record)))

    def append(self, record: Branch | Switch, body: bytes) -> None:
        """As `record`, for one whose stored bytes are already settled."""
        line, number, previous = self.end
        request = record.request and record.request[0]
        self._take(record, self._log.append(line, number + 1, previous, body, None, request))

    def __iter__(self) -> Iterator[Branch]:
        return iter(self._by_name.values())

    def __len__(self) -> int:
        return len(self._by_name)

    def __contains__(self, name: str) -> bool:
        return folded(name) in self._by_name

    def __getitem__(self, name: str) -> Branch:
        if name not in self:
            if not self._by_name:
                raise DamagedLog(f"{self._log.name} is damaged: it has no branches")
            names = listed(each.name for each in islice(self, _MOST_LISTED))
            more = ", …" if len(self) > _MOST_LISTED else ""
            raise UnknownBranch(f'no branch "{name[:200]}"; there is {names}{more}')
        return self._by_name[folded(name)]

    def on_line(self, line: int) -> Branch:
        if line not in self._by_line:
            raise DamagedLog(f"{self._log.name} is damaged: it has entries of no branch")
        return self._by_line[line]

    def next_line(self) -> int:
        """A recovered log may have lost branches, so this is not their count."""
        return next(reversed(self._by_line)) + 1

    def depth(self, branch: Branch) -> int:
        """How many branches lie between it and `main`, counting itself."""
        return self._depths[branch.name]

    def lineage(self, name: str) -> Lineage:
        """The branches that wrote this one's past, oldest first, each with its last entry."""
        wanted, known = self[name], self._recent_lineages
        past, branch, last = [], wanted, wanted.at
        while branch.parent is not None and last and not (branch in known and last == branch.at):
            branch = self[branch.parent]
            if branch.at < last:
                past.append((branch, last))
                last = branch.at
        known[wanted] = lineage = (known.get(branch, ()) if last else ()) + tuple(reversed(past))
        if len(known) > _LINEAGES_KEPT:
            del known[next(iter(known))]
        return lineage
