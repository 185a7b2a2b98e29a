"""The append-only store: numbered lines of hash-chained records, and cached snapshots.

Line 0 is the journal of branches. Every other line holds the entries written on one branch.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from enum import IntEnum
from itertools import chain
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from afflict.events.chain import link, sound_prefix
from afflict.events.codec import UNREADABLE
from afflict.events.errors import DamagedLog, LogError
from afflict.events.store import database
from afflict.events.store.bodies import read_envelope

LINE_SIZE = 1 << 32
_PAGE_BYTES = 200_000

SHORT_BODY = f"iif(length(body) > {_PAGE_BYTES}, NULL, ifnull(CAST(body AS BLOB), x''))"
"""SQL for a record's bytes, or NULL where `Log.long_body` is the way to read them."""

Record = tuple[bytes, bytes]
"""A record's stored bytes and its hash."""
Spot = tuple[int, int]
"""A record's line and number."""


class Mark(IntEnum):
    """Rare entries that readers must find without a scan."""

    RESTORES = 1
    HIDES = 2


class Log:
    """Used as a context manager, it is one transaction; nested uses join the outer one."""

    def __init__(self, connection: sqlite3.Connection, name: str) -> None:
        self.name = name
        self.rollbacks = 0
        """Rises whenever appended records are abandoned, so that memory can follow the file."""
        self._connection = connection
        self._depth = 0
        self._appended = False
        self._unwritten: list[tuple[int, bytearray, bytearray, int, str]] = []
        self._unwritten_bytes = 0
        self._moved_heads: dict[int, int] = {}

    @classmethod
    def in_memory(cls) -> Self:
        return cls(database.in_memory(), "the campaign")

    @classmethod
    def open(cls, path: Path, *, read_only: bool = False) -> Self:
        return cls(database.open_file(path, read_only=read_only), str(path))

    @classmethod
    @contextmanager
    def draft(cls, path: Path) -> Iterator[Self]:
        """A new log that appears at `path` only if the block succeeds."""
        with database.new_file(path) as connection, cls(connection, str(path)) as log:
            yield log

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        if not self._depth:
            self._appended = False
            self.query("BEGIN IMMEDIATE")
        self._depth += 1
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._depth -= 1
        if self._depth:
            return
        if kind is not None:
            self.abandon()
            return
        try:
            self.query("COMMIT")
        except BaseException:
            self.abandon()
            raise

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """A part of the open transaction that is taken back alone if it fails."""
        self.query("SAVEPOINT part")
        try:
            yield
        except BaseException:
            self._forget_unwritten()
            self.rollbacks += 1
            if self._connection.in_transaction:  # A full disk may have ended it.
                self.query("ROLLBACK TO part")
            raise
        finally:
            if self._connection.in_transaction:
                self.query("RELEASE part")

    @property
    def writing(self) -> bool:
        return self._depth > 0

    def abandon(self) -> None:
        """Give up the transaction, however far its beginning or its end had come."""
        self.rollbacks += self._appended
        self._depth, self._appended = 0, False
        self._forget_unwritten()
        with suppress(sqlite3.ProgrammingError):  # It is closed, as the caller is being told.
            self._connection.rollback()

    def query(self, sql: str, *parameters: object) -> list[Any]:
        try:
            self._flush()
            return self._connection.execute(sql, parameters).fetchall()
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise database.explain(self.name, error) from error

    def _flush(self) -> None:
        if not self._unwritten:
            return
        if not self._connection.in_transaction:  # SQLite gives one up by itself on a full disk.
            raise LogError(f"{self.name} could not be written, so this batch was taken back")
        write = self._connection.executemany
        write("INSERT INTO records VALUES (?, ?, ?, nullif(?, 0), nullif(?, ''))", self._unwritten)
        write("REPLACE INTO heads VALUES (?, ?)", self._moved_heads.items())
        self._forget_unwritten()

    def _forget_unwritten(self) -> None:
        self._unwritten.clear()
        self._moved_heads.clear()
        self._unwritten_bytes = 0

    def outside_writes(self) -> int:
        """A number that changes whenever another connection commits."""
        return int(self.query("PRAGMA data_version")[0][0])

    def append(
        self,
        line: int,
        number: int,
        previous: bytes,
        body: bytes,
        mark: Mark | None = None,
        request: str | None = None,
    ) -> bytes:
        """Add a record to the open transaction, and give its hash."""
        digest = link(previous, body)
        self._appended = True
        # sqlite3 binds these types directly, and hunts for an adapter for bytes and None.
        key = line * LINE_SIZE + number
        self._unwritten.append((key, bytearray(body), bytearray(digest), mark or 0, request or ""))
        self._moved_heads[line] = number
        self._unwritten_bytes += len(body)
        if self._unwritten_bytes > _PAGE_BYTES:
            self.query("SELECT 1")  # Any query writes them out first.
        return digest

    def head(self, line: int) -> int:
        """The last number on a line, or 0. It is stored twice, so damage cannot hide a tail."""
        start = line * LINE_SIZE
        ((noted, found),) = self.query(
            "SELECT (SELECT number FROM heads WHERE line = ?),"
            " (SELECT max(id) - ? FROM records WHERE id > ? AND id < ?)",
            *(line, start, start, start + LINE_SIZE),
        )
        if noted != found:
            raise DamagedLog(
                f"{self.name} is damaged or cut off: it should end at entry {noted or 0}, "
                f"and ends at {found or 0}"
            )
        return int(found or 0)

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
        sql = f"SELECT {SHORT_BODY}, hash FROM records WHERE id BETWEEN ? AND ?"
        page: list[Record] = []
        size = 0
        try:
            self._flush()
            with closing(self._connection.execute(sql, (first_id, last_id))) as rows:
                for row in rows:
                    if row[0] is None:
                        if not page and self.query("SELECT 1 FROM records WHERE id = ?", first_id):
                            page.append((self.long_body(first_id), row[1]))
                        break
                    page.append(row)
                    size += len(row[0])
                    if size > _PAGE_BYTES:
                        break
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise database.explain(self.name, error) from error
        return page

    def long_body(self, key: int) -> bytes:
        """A query would hold it twice: once in SQLite, and once here."""
        try:
            with self._connection.blobopen("records", "body", key, readonly=True) as blob:
                return blob.read()
        except OverflowError:  # Python 3.11.2 takes only 32 bits of the key here.
            return bytes(
                self.query("SELECT CAST(body AS BLOB) FROM records WHERE id = ?", key)[0][0]
            )
        except sqlite3.Error as error:
            raise database.explain(self.name, error) from error

    def _damaged(self, line: int, number: int, fault: str) -> DamagedLog:
        record = f"entry {number}" if line else f"record {number} of the list of branches"
        return DamagedLog(f"{self.name} is damaged or was edited: {record} {fault}")

    def last_restore(self, line: int, last: int) -> Spot:
        """The last undo or redo up to `last`, on this line or else an earlier one."""
        return self._last("records WHERE mark = ?", Mark.RESTORES, line, last)

    def restores(self, line: int, last: int, most: int, start: bytes) -> list[tuple[int, int]]:
        """A line's last undos and redos, newest first, each with the entry that it returns to.

        `start` is the hash that comes before the line's first record.
        """
        rows = self.query(
            "SELECT id - ?1, CAST(body AS BLOB), hash, ifnull(("
            " SELECT CAST(hash AS BLOB) FROM records WHERE id = restore.id - 1), ?2)"
            " FROM records AS restore WHERE mark = ?3 AND id > ?1 AND id <= ?1 + ?4"
            " ORDER BY id DESC LIMIT ?5",
            *(line * LINE_SIZE, start, Mark.RESTORES, last, most),
        )
        found = []
        for number, body, digest, previous in rows:
            if link(previous, body or b"") != digest:
                raise self._damaged(line, number, "does not match its hash")
            try:
                restored = read_envelope(body).restores
            except UNREADABLE:
                restored = 0
            if not 0 < restored < number <= last:
                raise self._damaged(line, number, "is no undo or redo")
            found.append((number, restored))
        return found

    def marked(self, mark: Mark) -> list[Spot]:
        return self._indexed("mark", mark)

    def find_request(self, request_id: str) -> Spot | None:
        return next(iter(self._indexed("request", request_id)), None)

    def _indexed(self, column: str, value: object) -> list[Spot]:
        """The line and number of each record with this value, if both copies of the index agree."""
        found, copy = (
            self.query(f"SELECT id FROM records INDEXED BY {index} WHERE {column} = ?", value)
            for index in (f"{column}s", f"{column}s_copy")
        )
        if found != copy:
            raise DamagedLog(f"{self.name} is damaged: its index of {column}s is unsound")
        return [divmod(row[0], LINE_SIZE) for row in found]

    def last_snapshot(self, shape: str, line: int, last: int) -> Spot:
        return self._last("snapshots WHERE shape = ?", shape, line, last)

    def _last(self, source: str, wanted: object, line: int, last: int) -> Spot:
        end = line * LINE_SIZE + last
        sql = f"SELECT id FROM {source} AND id <= ? ORDER BY id DESC LIMIT 1"
        rows = self.query(sql, wanted, end)
        return divmod(int(rows[0][0]), LINE_SIZE) if rows and rows[0][0] <= end else (0, 0)

    def snapshot_shapes(self, line: int) -> dict[int, object]:
        sql = "SELECT id - ?1, shape FROM snapshots WHERE id > ?1 AND id < ?1 + ?2"
        return dict(self.query(sql, line * LINE_SIZE, LINE_SIZE))

    def count_snapshots(self) -> int:
        return int(self.query("SELECT count(*) FROM snapshots")[0][0])

    def snapshot(self, line: int, number: int) -> bytes | None:
        """The cached state after an entry, unless it is damaged or belongs to another entry."""
        rows = self.query(
            "SELECT CAST(state AS BLOB), checksum FROM snapshots WHERE id = ?",
            line * LINE_SIZE + number,
        )
        for state, checksum in rows:
            if state and link(self.stored_hash(line, number), state) == checksum:
                return bytes(state)
        return None

    def save_snapshot(self, shape: str, line: int, number: int, state: bytes) -> None:
        checksum = link(self.stored_hash(line, number), state)
        self.query(
            "REPLACE INTO snapshots VALUES (?, ?, ?, ?)",
            *(line * LINE_SIZE + number, shape, checksum, state),
        )
