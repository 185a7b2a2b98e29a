"""Reading a log that may be damaged or edited, with nothing taken on trust."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from afflict.events.errors import DamagedLog
from afflict.events.store.branches import JOURNAL_LINE, Branch, Branches
from afflict.events.store.log import Log
from afflict.events.store.records import LINE_SIZE, SHORT_BODY

_ROWS_AT_ONCE = 32


class Row(NamedTuple):
    number: int
    body: bytes
    hash: object
    mark: object
    request: object


def file_problems(log: Log, branches: Branches | None) -> Iterator[str]:
    """Damage that SQLite can see and, given a whole journal, rows that it does not account for."""
    ((integrity,),) = log.query("PRAGMA integrity_check(1)")
    if integrity != "ok":
        yield f"SQLite finds the file damaged ({integrity.splitlines()[-1]})"
    if branches is None:
        return
    starts = {JOURNAL_LINE: 0} | {branch.line: branch.at for branch in branches}
    lines = log.query(f"SELECT id >> 32, min(id & {LINE_SIZE - 1}) FROM records GROUP BY 1")
    if any(first <= starts.get(line, first) for line, first in lines):
        yield "the file holds records that belong to no branch"
    if any(line not in starts for (line,) in log.query("SELECT line FROM heads")):
        yield "the file notes the end of a branch that is not in its list of branches"
    if log.query("SELECT 1 FROM snapshots WHERE id NOT IN (SELECT id FROM records) LIMIT 1"):
        yield "the file holds a snapshot of an entry that is gone"
    columns = log.query("SELECT mark, request FROM records WHERE id < ?", LINE_SIZE)
    if columns != [(None, each.request and each.request[0]) for each in branches.journal]:
        yield "the list of branches is not indexed as it should be"


def ends(log: Log, branch: Branch) -> tuple[int, int]:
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


def rows(log: Log, line: int, first: int, last: int) -> Iterator[Row]:
    """Rows up to the first gap. Those before a damaged page of the file still come."""
    for key, short, *columns in _rows(log, line, first, last):
        yield Row(key % LINE_SIZE, log.long_body(key) if short is None else short, *columns)


def _rows(log: Log, line: int, first: int, last: int) -> Iterator[Any]:
    def between(low: int, high: int) -> list[Any]:
        return log.query(
            f"SELECT id, {SHORT_BODY}, hash, mark, request FROM records WHERE id BETWEEN ? AND ?",
            *(line * LINE_SIZE + low, line * LINE_SIZE + high),
        )

    for low in range(first, last + 1, _ROWS_AT_ONCE):
        high = min(low + _ROWS_AT_ONCE - 1, last)
        try:
            found = between(low, high)
        except DamagedLog:
            for number in range(low, high + 1):
                yield from between(number, number)
            raise
        yield from found
        if len(found) <= high - low:
            return
