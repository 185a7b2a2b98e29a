"""Numbered lines of hash-chained records, and the transactions that append to them.

Line 0 is the journal of branches. Every other line holds the entries written on one branch.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain
from threading import get_ident
from types import TracebackType
from typing import Any, NamedTuple, Self

from afflict.events.chain import link, sound_prefix
from afflict.events.errors import DamagedLog, LogError
from afflict.events.store.database import Database

LINE_SIZE = 1 << 32
_PAGE_BYTES = 200_000

SHORT_BODY = f"iif(length(body) > {_PAGE_BYTES}, NULL, ifnull(CAST(body AS BLOB), x''))"
"""SQL for a record's bytes, or NULL where `long_body` is the way to read them."""

Record = tuple[bytes, bytes]
"""A record's stored bytes and its hash."""
Spot = tuple[int, int]
"""A record's line and number."""


class Link(NamedTuple):
    """Where a record is, and its hash, which vouches for all that came before it."""

    line: int
    number: int
    hash: bytes


class Records:
    """Used as a context manager, it is one transaction; nested uses join the outer one."""

    def __init__(self, database: Database) -> None:
        self.name = database.name
        self._database = database
        self._depth = 0
        self._writing_thread = 0
        self._unwritten: list[tuple[int, bytearray, bytearray, int, str]] = []
        self._unwritten_bytes = 0
        self._moved_heads: dict[int, int] = {}

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        if not self._depth:
            try:
                self._database.begin()
            except BaseException:
                self.abandon()
                raise
            self._writing_thread = get_ident()
        self._depth += 1
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if self._depth > 1:
            self._depth -= 1
            return
        try:
            if kind is None:
                self._flush()
                self._database.commit()
        finally:
            self.abandon()

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """A part of the open transaction that is taken back alone if it fails."""
        self.query("SAVEPOINT part")
        try:
            yield
        except BaseException:
            self._forget_unwritten()
            if self._in_transaction():
                self.query("ROLLBACK TO part")
            raise
        finally:
            if self._in_transaction():
                self.query("RELEASE part")

    def _in_transaction(self) -> bool:
        """SQLite gives a transaction up by itself on a full disk."""
        return self._database.run(lambda connection: connection.in_transaction)

    @property
    def writing(self) -> bool:
        return self._depth > 0

    def abandon(self) -> None:
        """Give up what is not committed, however far its beginning or its end had come."""
        self._depth = 0
        self._forget_unwritten()
        self._database.rollback()

    def query(self, sql: str, *parameters: object) -> list[Any]:
        self._flush()
        return self._database.query(sql, *parameters)

    def _flush(self) -> None:
        if self._unwritten and self._writing_thread == get_ident():
            self._database.run(self._write)

    def _write(self, connection: sqlite3.Connection) -> None:
        if not connection.in_transaction:
            raise LogError(f"{self.name} could not be written, so this batch was taken back")
        write = connection.executemany
        write("INSERT INTO records VALUES (?, ?, ?, nullif(?, 0), nullif(?, ''))", self._unwritten)
        write("REPLACE INTO heads VALUES (?, ?)", self._moved_heads.items())
        self._forget_unwritten()

    def _forget_unwritten(self) -> None:
        self._unwritten.clear()
        self._moved_heads.clear()
        self._unwritten_bytes = 0

    def append(
        self,
        line: int,
        number: int,
        previous: bytes,
        body: bytes,
        mark: int | None = None,
        request: str | None = None,
    ) -> bytes:
        """Add a record to the open transaction, and give its hash."""
        digest = link(previous, body)
        # sqlite3 binds these types directly, and hunts for an adapter for bytes and None.
        key = line * LINE_SIZE + number
        self._unwritten.append((key, bytearray(body), bytearray(digest), mark or 0, request or ""))
        self._moved_heads[line] = number
        self._unwritten_bytes += len(body)
        if self._unwritten_bytes > _PAGE_BYTES:
            self._flush()
        return digest

    def head(self, line: int) -> int:
        """The last number on a line, or 0."""
        return self.end(line).number

    def end(self, line: int) -> Link:
        """A line's last record. Its number is stored twice, so damage cannot hide a tail."""
        ((noted, found, digest),) = self.query(
            "SELECT (SELECT number FROM heads WHERE line = ?1), max(id) - ?2, hash"
            " FROM records WHERE id > ?2 AND id < ?2 + ?3",
            *(line, line * LINE_SIZE, LINE_SIZE),
        )
        if noted != found:
            raise DamagedLog(
                f"{self.name} is damaged or cut off: it should end at entry {noted or 0}, "
                f"and ends at {found or 0}"
            )
        return Link(line, found or 0, digest or b"")

    def holds(self, record: Link) -> bool:
        sql = "SELECT 1 FROM records WHERE id = ? AND hash = ?"
        return bool(self.query(sql, record.line * LINE_SIZE + record.number, record.hash))

    def stored_hash(self, line: int, number: int) -> bytes:
        rows = self.query("SELECT hash FROM records WHERE id = ?", line * LINE_SIZE + number)
        if not rows or not isinstance(rows[0][0], bytes):
            raise self._damaged(line, number, "is missing")
        return rows[0][0]

    def sizes(self, line: int, first: int, last: int) -> list[tuple[int, int]]:
        """Each record's number and length. It reads no body, and so checks none."""
        start = line * LINE_SIZE
        sql = "SELECT id - ?, ifnull(length(body), 0) FROM records WHERE id BETWEEN ? AND ?"
        return self.query(sql, start, start + first, start + last)

    def records(self, line: int, first: int, last: int, previous: bytes) -> Iterator[Record]:
        """Records `first` to `last`, each checked against the chain.

        They are read a page at a time, so a slow reader holds no lock and little memory.
        """
        return chain.from_iterable(self._pages(line, first, last, previous))

    def _pages(self, line: int, first: int, last: int, previous: bytes) -> Iterator[list[Record]]:
        start = line * LINE_SIZE
        while first <= last:
            page = self._page(start + first, start + last)[: last - first + 1]
            sound = sound_prefix(previous, page)
            yield page[:sound]
            first += sound
            if not page or sound < len(page):
                raise self._damaged(
                    line, first, "does not match its hash" if page else "is missing"
                )
            previous = page[-1][1]

    def _page(self, first_id: int, last_id: int) -> list[Record]:
        self._flush()
        if page := self._database.run(partial(_short_records, first_id, last_id)):
            return page
        rows = self.query("SELECT hash FROM records WHERE id = ?", first_id)
        return [(self.long_body(first_id), digest) for (digest,) in rows]

    def long_body(self, key: int) -> bytes:
        """A query would hold it twice: once in SQLite, and once here."""

        def read(connection: sqlite3.Connection) -> bytes:
            with connection.blobopen("records", "body", key, readonly=True) as blob:
                return blob.read()

        try:
            return self._database.run(read)
        except OverflowError:  # Python 3.11.2 takes only 32 bits of the key here.
            sql = "SELECT CAST(body AS BLOB) FROM records WHERE id = ?"
            return bytes(self.query(sql, key)[0][0])

    def _damaged(self, line: int, number: int, fault: str) -> DamagedLog:
        record = f"entry {number}" if line else f"record {number} of the list of branches"
        return DamagedLog(f"{self.name} is damaged or was edited: {record} {fault}")


def _short_records(first_id: int, last_id: int, connection: sqlite3.Connection) -> list[Record]:
    """A page of records, which stops before a long one."""
    sql = f"SELECT {SHORT_BODY}, hash FROM records WHERE id BETWEEN ? AND ?"
    page: list[Record] = []
    size = 0
    with closing(connection.execute(sql, (first_id, last_id))) as rows:
        for row in rows:
            if row[0] is None or size > _PAGE_BYTES:
                break
            page.append(row)
            size += len(row[0])
    return page
