"""What can be found in a damaged file, and which of it carries a chain on."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

from afflict.audit.mending import with_a_bit_flipped
from afflict.audit.pages import Pages, StoredRecord
from afflict.audit.progress import Progress
from afflict.events.chain import link
from afflict.events.store.log import LINE_SIZE, Record

Mender = Callable[[bytes], Iterator[bytes]]

_MOST_DAMAGED_HASH_BYTES = 8


class Salvage:
    """Candidate records, kept in a scratch database. One place may have several, or none."""

    def __init__(self, path: Path, progress: Progress) -> None:
        self.noted_ends: dict[int, int] = {}
        """By line, the last number that the file says it had."""
        self.mended: set[tuple[int, int]] = set()
        self._found = sqlite3.connect("")
        self._found.execute("CREATE TABLE found (id INTEGER, body BLOB, hash BLOB)")
        journal = Path(f"{path.resolve()}-wal")
        with ExitStack() as stack:
            pages = Pages(
                stack.enter_context(path.open("rb")),
                stack.enter_context(journal.open("rb")) if journal.is_file() else None,
            )
            advance = stack.enter_context(progress("Searching the file", pages.count))
            for number in range(2, pages.count + 1):
                for row in pages.rows(number):
                    if isinstance(row, StoredRecord):
                        self._found.execute("INSERT INTO found VALUES (?, ?, ?)", row)
                    else:
                        self.noted_ends[row.line] = max(
                            row.number, self.noted_ends.get(row.line, 0)
                        )
                advance(1)
        self._found.execute("CREATE INDEX places ON found (id)")

    def close(self) -> None:
        self._found.close()

    def lines(self) -> list[int]:
        return [line for (line,) in self._found.execute("SELECT DISTINCT id >> 32 FROM found")]

    def after(self, line: int, number: int) -> Iterator[tuple[int, bytes]]:
        """The numbers and bodies found further along a line, whether they hold or not."""
        start = line * LINE_SIZE
        return self._found.execute(
            "SELECT id - ?, body FROM found WHERE id > ? AND id < ? GROUP BY id ORDER BY id",
            (start, start + number, start + LINE_SIZE),
        )

    def candidates(self, line: int, number: int) -> list[Record]:
        query = "SELECT body, hash FROM found WHERE id = ?"
        return self._found.execute(query, (line * LINE_SIZE + number,)).fetchall()

    def record(self, line: int, number: int, previous: bytes, *menders: Mender) -> bytes | None:
        """The body that follows a hash. The chain itself proves any repair that is made."""
        candidates = self.candidates(line, number)
        for body, digest in candidates:
            if link(previous, body) == digest:
                return body
        for body, digest in candidates:
            guesses = (guess for mend in (*menders, with_a_bit_flipped) for guess in mend(body))
            if self._only_hash_damaged(link(previous, body), digest, line, number):
                mended: bytes | None = body
            else:
                mended = next((each for each in guesses if link(previous, each) == digest), None)
            if mended:
                self.mended.add((line, number))
                return mended
        return None

    def _only_hash_damaged(self, actual: bytes, stored: bytes, line: int, number: int) -> bool:
        alike = sum(ours == theirs for ours, theirs in zip(actual, stored, strict=False))
        return alike >= len(actual) - _MOST_DAMAGED_HASH_BYTES or any(
            link(actual, body) == digest for body, digest in self.candidates(line, number + 1)
        )
