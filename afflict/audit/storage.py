"""Checking a log's bytes: the file, the journal, the chain, and the columns that index it."""

from collections.abc import Iterator
from typing import Any

import msgspec

from afflict.audit.progress import Advance
from afflict.audit.verdict import Fault, Flaw, Place
from afflict.engine.history.reader import History
from afflict.engine.history.writer import mark_of
from afflict.engine.ruleset import AnyRuleset
from afflict.events.chain import link
from afflict.events.codec import read_entry
from afflict.events.entry import EntryOf
from afflict.events.errors import DamagedLog
from afflict.events.shared import Began
from afflict.events.store.branches import JOURNAL_LINE, MAIN, Branch, Branches
from afflict.events.store.log import LINE_SIZE, SHORT_BODY, Log, Spot
from afflict.events.wording import YEAR_MS, folded
from afflict.rulesets.stand_in import StandIn

Envelope = EntryOf[msgspec.Raw]
"""An entry whose events are left unread."""
read_envelope = msgspec.json.Decoder(Envelope).decode

_ROWS_AT_ONCE = 32
_LAST_WALL_MS = 8000 * YEAR_MS


def reader_of_bytes(began: Began) -> AnyRuleset:
    """Reads a log's entries whatever shapes its ruleset's own events have."""
    return StandIn(began.ruleset, "its events were not read by their ruleset")


def _not_an_entry(error: Exception) -> Flaw:
    return Flaw("is not an entry of this ruleset", str(error))


def journal_problem(branches: Branches) -> str | None:
    """What is wrong with the first record of the journal that does not follow from the others."""
    names: set[str] = set()
    last_line = JOURNAL_LINE
    for number, record in enumerate(branches.journal, 1):
        if not isinstance(record, Branch):
            fits = folded(record.name) in names
        elif not names:
            fits = (record.name, record.parent, record.at, record.amends) == (MAIN, None, 0, None)
        else:
            fits = folded(record.name) not in names and folded(record.parent or "") in names
        if isinstance(record, Branch):
            fits &= last_line < record.line < 2**31 and 0 <= record.at < 2**31
            names.add(folded(record.name))
            last_line = record.line
        if not fits or not 0 <= record.wall_ms < _LAST_WALL_MS:
            return f"record {number} of the list of branches does not follow from those before it"
    return None


def file_faults(log: Log, branches: Branches | None) -> Iterator[Fault]:
    """Damage that SQLite can see and, given a whole journal, rows that it does not account for."""
    ((integrity,),) = log.query("PRAGMA integrity_check(1)")
    if integrity != "ok":
        yield Fault(f"SQLite finds the file damaged ({integrity.splitlines()[-1]})")
    if branches is None:
        return
    starts = {JOURNAL_LINE: 0} | {branch.line: branch.at for branch in branches}
    lines = log.query(f"SELECT id >> 32, min(id & {LINE_SIZE - 1}) FROM records GROUP BY 1")
    if any(first <= starts.get(line, first) for line, first in lines):
        yield Fault("the file holds records that belong to no branch")
    if any(line not in starts for (line,) in log.query("SELECT line FROM heads")):
        yield Fault("the file notes the end of a branch that is not in its list of branches")
    if log.query("SELECT 1 FROM snapshots WHERE id NOT IN (SELECT id FROM records) LIMIT 1"):
        yield Fault("the file holds a snapshot of an entry that is gone")


class ChainCheck:
    """Goes along each branch's own entries, parents first, up to the first bad one."""

    def __init__(self, receipt: str | None) -> None:
        self.sound_to: dict[int, int] = {}
        """By line, the last entry that holds. A branch that rests on a bad one is left out."""
        self.returned_to: set[Spot] = set()
        """The line and number of each entry that an undo, a redo or a branch starts from."""
        self.faults: list[Fault] = []
        self.heads: list[Place] = []
        self.with_receipt: list[Place] = []
        self.entries = self.events = 0
        self._receipt = receipt

    def has_sound_past(self, history: History) -> bool:
        at = history.branch.at
        return not at or self.sound_to.get(history.writer_of(at).line, 0) >= at

    def check(self, history: History, advance: Advance) -> None:
        branch = history.branch
        number = branch.at
        if not self.has_sound_past(history):
            if not self.faults:
                self._blame(branch, number, Flaw("is missing, though the branch starts from it"))
            return
        try:
            previous = self._start(history)
            last, noted = _ends(history.log, branch)
            for row in _rows(history.log, branch.line, number + 1, last):
                previous = self._check_row(history, number + 1, previous, row)
                number += 1
                advance(1)
            if number < max(last, noted, 1):
                raise Flaw("is missing")
            if number > noted:
                number = noted
                raise Flaw("lies past the end that the file notes for the branch")
        except DamagedLog as error:
            self._blame(branch, number + 1, Flaw("cannot be read", f"{error}."))
        except Flaw as flaw:
            self._blame(branch, number + 1, flaw)
        else:
            self.heads.append(Place(branch.name, number, previous.hex()))
        self.sound_to[branch.line] = number

    def _blame(self, branch: Branch, number: int, flaw: Flaw) -> None:
        self.faults.append(Fault(flaw.problem, branch.name, number, flaw.detail))

    def _start(self, history: History) -> bytes:
        branch = history.branch
        previous = history.hash_of(branch.at)
        if branch.at:
            if branch.at_hash != previous.hex():
                raise Flaw(f"follows an entry {branch.at} other than the one it was branched from")
            self.returned_to.add((history.writer_of(branch.at).line, branch.at))
        return previous

    def _check_row(
        self, history: History, number: int, previous: bytes, row: tuple[Any, ...]
    ) -> bytes:
        key, short, *columns = row
        body = history.log.long_body(key) if short is None else short
        branch, digest = history.branch, link(previous, body)
        if key % LINE_SIZE != number:
            raise Flaw("is missing")
        if digest != columns[0]:
            raise Flaw("does not match its hash")
        entry = read_entry(body, history.ruleset.entry_decoder.decode, _not_an_entry)
        events = sum(1 for _ in entry.events)  # A long entry is read only as it is used.
        if (entry.number, entry.branch) != (number, branch.name):
            raise Flaw("is out of place", f"It says it is entry {entry.number} of {entry.branch}.")
        if not (0 <= entry.wall_ms < _LAST_WALL_MS and 0 <= entry.restores < number):
            raise Flaw("holds a date or an entry number that cannot be")
        if columns[1:] != [mark_of(entry), entry.request and entry.request[0]]:
            raise Flaw("is not indexed as it should be, so readers may miss it")
        if entry.restores:
            self.returned_to.add((history.writer_of(entry.restores).line, entry.restores))
        if self._receipt and digest.hex().startswith(self._receipt):
            self.with_receipt.append(Place(branch.name, number, digest.hex()))
        self.entries += 1
        self.events += events
        return digest


def _ends(log: Log, branch: Branch) -> tuple[int, int]:
    """A branch's last entry as it is found, and as it is noted. Damage to either is not raised."""
    start = branch.line * LINE_SIZE
    noted = log.query("SELECT CAST(number AS INTEGER) FROM heads WHERE line = ?", branch.line)
    end = min(max(noted[0][0] or 0, branch.at), LINE_SIZE - 1) if noted else branch.at
    try:
        ((found,),) = log.query(
            "SELECT max(id) FROM records WHERE id > ? AND id < ?", start, start + LINE_SIZE
        )
    except DamagedLog:
        return end, end
    return found % LINE_SIZE if found else branch.at, end


def _rows(log: Log, line: int, first: int, last: int) -> Iterator[Any]:
    """Rows up to the first gap. Those before a damaged page of the file still come."""

    def between(low: int, high: int) -> list[Any]:
        return log.query(
            f"SELECT id, {SHORT_BODY}, hash, mark, request FROM records WHERE id BETWEEN ? AND ?",
            *(line * LINE_SIZE + low, line * LINE_SIZE + high),
        )

    for low in range(first, last + 1, _ROWS_AT_ONCE):
        high = min(low + _ROWS_AT_ONCE - 1, last)
        try:
            rows = between(low, high)
        except DamagedLog:
            for number in range(low, high + 1):
                yield from between(number, number)
            raise
        yield from rows
        if len(rows) <= high - low:
            return
