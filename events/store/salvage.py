"""What can be found in a damaged file, and which of it carries a chain on."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

from afflict.events.chain import link
from afflict.events.store.connections import scratch
from afflict.events.store.database import Database
from afflict.events.store.file_pages import FilePages, StoredRecord
from afflict.events.store.records import LINE_SIZE, Record


class Salvage(ExitStack):
    """Candidate records, kept in a scratch database. One place may have several, or none."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.noted_ends: dict[int, int] = {}
        """By line, the last number that the file says it had."""
        self.mended: set[tuple[int, int]] = set()
        self._found = Database(scratch(), "a scratch file")
        self.callback(self._found.close)
        self._found.query("BEGIN")
        self._found.query("CREATE TABLE found (id INTEGER, body BLOB, hash BLOB)")
        self._pages = FilePages(
            self.enter_context(path.open("rb")),
            write_ahead=self._side_file(path, "wal"),
            rollback=self._side_file(path, "journal"),
        )
        self.page_count = self._pages.count

    def _side_file(self, path: Path, ending: str) -> BinaryIO | None:
        side = Path(f"{path.resolve()}-{ending}")
        return self.enter_context(side.open("rb")) if side.is_file() else None

    def search(self) -> Iterator[None]:
        """Look through the file, pausing after each page."""
        for number in range(2, self.page_count + 1):
            for row in self._pages.rows(number):
                if isinstance(row, StoredRecord):
                    self._found.query("INSERT INTO found VALUES (?, ?, ?)", *row)
                else:
                    self.noted_ends[row.line] = max(row.number, self.noted_ends.get(row.line, 0))
            yield
        self._found.query("CREATE INDEX places ON found (id)")

    def lines(self) -> list[int]:
        return [line for (line,) in self._found.query("SELECT DISTINCT id >> 32 FROM found")]

    def numbers(self, line: int, after: int = 0) -> list[int]:
        """The places further along a line where something was found, whether it holds or not."""
        sql = "SELECT DISTINCT id - ?1 FROM found WHERE id > ?1 + ?2 AND id < ?1 + ?3 ORDER BY id"
        return [row[0] for row in self._found.query(sql, line * LINE_SIZE, after, LINE_SIZE)]

    def candidates(self, line: int, number: int) -> list[Record]:
        sql = "SELECT body, hash FROM found WHERE id = ?"
        return self._found.query(sql, line * LINE_SIZE + number)

    def record(self, line: int, number: int, previous: bytes) -> bytes | None:
        """The body that follows a hash, as its own hash proves, or else the next record's."""
        candidates = self.candidates(line, number)
        for body, digest in candidates:
            if link(previous, body) == digest:
                return body
        for body, _ in candidates:
            actual = link(previous, body)
            if any(link(actual, after) == its for after, its in self.candidates(line, number + 1)):
                self.mended.add((line, number))
                return body
        return None
