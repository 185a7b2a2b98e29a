"""A log: its records, the indexes of undos and requests, and the cached snapshots."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Self

from afflict.events.chain import link
from afflict.events.codec import UNREADABLE
from afflict.events.entry import Entry
from afflict.events.errors import DamagedLog
from afflict.events.store import connections
from afflict.events.store.bodies import read_envelope
from afflict.events.store.database import Database, new_file
from afflict.events.store.file import LogFile
from afflict.events.store.marks import Mark, mark_of
from afflict.events.store.records import LINE_SIZE, Link, Records, Spot

_SNAPSHOT_SPACING = 8
"""Lasting snapshots stand this many times their own size apart, which bounds their share."""
_RECENT_SNAPSHOTS = 6
_LONG_LINE, _SPARE_BYTES, _LONGEST_SPARE = 256, 16_000, 200_000


class Log(Records):
    generation = 0
    """Rises when the file is found to have been replaced, so that old readers know to stop."""

    @classmethod
    def in_memory(cls) -> Self:
        return cls(Database(connections.blank(in_memory=True), "the campaign"))

    @classmethod
    def open(cls, path: Path, *, read_only: bool = False) -> Self:
        return cls(LogFile(path, read_only=read_only))

    @classmethod
    @contextmanager
    def draft(cls, path: Path) -> Iterator[Self]:
        """A new log that appears at `path` only if the block succeeds."""
        with new_file(path) as database, cls(database) as log:
            yield log

    @property
    def path(self) -> Path | None:
        return self._database.path

    def follow(self) -> None:
        """Turn to the file that is now at the path. Raises `LogError` if there is none."""
        self._database.follow()

    @contextmanager
    def frozen(self) -> Iterator["Log"]:
        """The log as it is now, for long work that must not hold up play."""
        if self.writing:  # Nobody else can write meanwhile.
            yield self
            return
        self.follow()
        with closing(Log(self._database.copy())) as copy:
            yield copy

    def save_as(self, path: Path) -> None:
        """Write a frozen log out as a new file."""
        self._database.save_as(path)

    def append_entry(self, line: int, previous: bytes, entry: Entry, body: bytes) -> bytes:
        request = entry.request and entry.request[0]
        return self.append(line, entry.number, previous, body, mark_of(entry), request)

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

    def last_of_each_line(self, mark: Mark) -> list[Link]:
        rows = self.query(
            "SELECT id, hash FROM records WHERE id IN (SELECT (SELECT max(id) FROM records"
            " WHERE mark = ?1 AND id > line * ?2 AND id < line * ?2 + ?2) FROM heads)",
            *(mark, LINE_SIZE),
        )
        return [Link(key // LINE_SIZE, key % LINE_SIZE, digest) for key, digest in rows]

    def find_request(self, request_id: str) -> Spot | None:
        """The record that answered a request, if both copies of the index agree."""
        found, copy = (
            self.query(f"SELECT id FROM records INDEXED BY {index} WHERE request = ?", request_id)
            for index in ("requests", "requests_copy")
        )
        if found != copy:
            raise DamagedLog(f"{self.name} is damaged: its index of requests is unsound")
        return divmod(found[0][0], LINE_SIZE) if found else None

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
        self._thin_snapshots(shape, line, number)
        self._keep_spares(line)

    def _thin_snapshots(self, shape: str, line: int, number: int) -> None:
        """The newest keep the recent past cheap. An older one stays only if it is well spaced."""
        start = line * LINE_SIZE
        older = self.query(
            "SELECT id, length(state) FROM snapshots WHERE shape = ? AND id > ? AND id < ?"
            " ORDER BY id DESC LIMIT 2 OFFSET ?",
            *(shape, start, start + number, _RECENT_SNAPSHOTS - 1),
        )
        if len(older) == 2:
            (key, size), (before, _) = older
            self.query(
                "DELETE FROM snapshots WHERE id = ?1 AND ?2 >"
                " (SELECT total(length(body)) FROM records WHERE id > ?3 AND id <= ?1)",
                *(key, size * _SNAPSHOT_SPACING, before),
            )

    def _keep_spares(self, line: int) -> None:
        """Give the first entries of a long line a second copy, which only `recover` reads.

        As the line before it grows, SQLite moves those entries to new pages at the end of the
        file. A file that is cut short would lose them, and with them all that follows.
        """
        within = f"id > {line * LINE_SIZE} AND id < {(line + 1) * LINE_SIZE}"
        if not self.query(f"SELECT 1 FROM records WHERE {within} LIMIT 1 OFFSET ?", _LONG_LINE):
            return
        self.query(f"CREATE TABLE IF NOT EXISTS {connections.SPARES}")
        if not self.query(f"SELECT 1 FROM spares WHERE {within} LIMIT 1"):
            self.query(
                "INSERT INTO spares SELECT id, body, hash FROM records WHERE id IN (SELECT id FROM"
                " (SELECT id, total(min(size, 4096)) OVER (ORDER BY id) AS room FROM"
                f" (SELECT id, length(body) AS size FROM records WHERE {within} LIMIT ?1))"
                " WHERE room < ?2) AND length(body) < ?3",
                *(_LONG_LINE, _SPARE_BYTES, _LONGEST_SPARE),
            )
