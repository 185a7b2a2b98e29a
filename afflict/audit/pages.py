"""Reading a log's rows straight from the pages of its file, where SQLite would give up.

Every page is tried as a leaf of a table, so nothing depends on the schema, the indexes or the
tree above the leaves. What comes out is only a candidate: the chain tells which rows are real.
The layout is that of https://www.sqlite.org/fileformat2.html.
"""

from collections.abc import Iterator
from contextlib import suppress
from struct import error as StructError
from struct import unpack_from
from typing import BinaryIO, NamedTuple

_PAGE_SIZES = [512 << doubling for doubling in range(7)]
_USUAL_PAGE_SIZE = 4096
_TABLE_LEAF = 13
_LEAF_HEADER = 8
_WAL_HEADER, _FRAME_HEADER = 32, 24
_HASH_SIZE = 32


class StoredRecord(NamedTuple):
    id: int
    body: bytes
    hash: bytes


class StoredHead(NamedTuple):
    line: int
    number: int


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """A number, and where the next one starts."""
    value = 0
    for end in range(at, at + 8):
        value = value << 7 | data[end] & 0x7F
        if data[end] < 0x80:
            return value, end + 1
    return value << 8 | data[at + 8], at + 9


def _blob_size(serial_type: int) -> int:
    return (serial_type - 12) // 2


class Pages:
    def __init__(self, file: BinaryIO, journal: BinaryIO | None) -> None:
        self._file = file
        self._journal = journal
        size = int.from_bytes(file.read(18)[16:])
        self._size = size if size in _PAGE_SIZES else _USUAL_PAGE_SIZE
        self._in_journal = self._committed_frames(journal) if journal else {}
        self.count = max([-(-file.seek(0, 2) // self._size), *self._in_journal])

    def _committed_frames(self, journal: BinaryIO) -> dict[int, int]:
        """Where the write-ahead log has a newer copy of each page."""
        salt, most = journal.read(_WAL_HEADER)[16:24], self._file.seek(0, 2) + journal.seek(0, 2)
        committed: dict[int, int] = {}
        pending: dict[int, int] = {}
        for start in range(_WAL_HEADER, journal.tell(), _FRAME_HEADER + self._size):
            journal.seek(start)
            frame = journal.read(_FRAME_HEADER)
            if (
                frame[8:16] == salt
                and 0 < (number := int.from_bytes(frame[:4])) * self._size <= most
            ):
                pending[number] = start + _FRAME_HEADER
                if any(frame[4:8]):
                    committed |= pending
                    pending.clear()
        return committed

    def _page(self, number: int) -> bytes:
        if self._journal and number in self._in_journal:
            self._journal.seek(self._in_journal[number])
            return self._journal.read(self._size)
        self._file.seek((number - 1) * self._size)
        return self._file.read(self._size)

    def rows(self, number: int) -> Iterator[StoredRecord | StoredHead]:
        """The cells of a page that look like rows of `records` or `heads`."""
        page = self._page(number)
        cells = int.from_bytes(page[3:5])
        for index, at in enumerate(range(_LEAF_HEADER, len(page) - 1, 2)):
            cell = int.from_bytes(page[at : at + 2])
            if at < cell < len(page):
                with suppress(IndexError, StructError):
                    if row := self._row(page, cell, listed=index < cells):
                        yield row
            elif index >= cells or page[0] != _TABLE_LEAF:
                return

    def _row(self, page: bytes, cell: int, *, listed: bool) -> StoredRecord | StoredHead | None:
        size, at = _varint(page, cell)
        key, start = _varint(page, at)
        header_size = page[start]
        if page[start + 1] or key >> 63:  # The first column is the key, which is stored as NULL.
            return None
        first, at = _varint(page, start + 2)
        if header_size == 3 and first <= 9 and listed and page[0] == _TABLE_LEAF:
            return StoredHead(key, 1 if first == 9 else int.from_bytes(page[at : at + first][:4]))
        body_end = header_size + _blob_size(first)
        if _blob_size(page[at]) != _HASH_SIZE or not header_size < body_end <= size - _HASH_SIZE:
            return None
        payload = self._payload(page, start, size)
        return StoredRecord(key, payload[header_size:body_end], payload[body_end:][:_HASH_SIZE])

    def _payload(self, page: bytes, start: int, size: int) -> bytes:
        """A cell's contents, with whatever spills onto a chain of overflow pages."""
        most, least = self._size - 35, (self._size - 12) * 32 // 255 - 23
        if size <= most:
            return page[start : start + size]
        local = least + (size - least) % (self._size - 4)
        local = local if local <= most else least
        payload = bytearray(page[start : start + local])
        (following,), seen = unpack_from(">I", page, start + local), set()
        while len(payload) < size and 0 < following <= self.count and following not in seen:
            seen.add(following)
            overflow = self._page(following)
            following = int.from_bytes(overflow[:4])
            payload += overflow[4:]
        return bytes(payload[:size])
