"""Reading a log's rows straight from the pages of its file, where SQLite would give up.

Every page is tried as a leaf of a table, so nothing depends on the schema, the indexes or the
tree above the leaves. What comes out is only a candidate: the chain tells which rows are real.
The layout is that of https://www.sqlite.org/fileformat2.html.
"""

from collections.abc import Iterator
from contextlib import suppress
from struct import Struct, unpack_from
from struct import error as StructError
from typing import BinaryIO, NamedTuple

_PAGE_SIZES = [512 << doubling for doubling in range(7)]
_USUAL_PAGE_SIZE = 4096
_TABLE_LEAF = 13
_LEAF_HEADER = 8
_WAL_HEADER, _FRAME_HEADER = 32, 24
_JOURNAL_HEADER = Struct(">8sIIII")
_JOURNAL_MAGIC = bytes.fromhex("d9d505f920a163d7")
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


class FilePages:
    """The file's pages as of its last commit, for which a crash may have left a side file."""

    def __init__(
        self, file: BinaryIO, *, write_ahead: BinaryIO | None, rollback: BinaryIO | None
    ) -> None:
        self._file = file
        size = int.from_bytes(file.read(18)[16:])
        self._size = size if size in _PAGE_SIZES else _USUAL_PAGE_SIZE
        self._elsewhere: dict[int, tuple[BinaryIO, int]] = {}
        self.count = -(-file.seek(0, 2) // self._size)
        if write_ahead:
            self._take_committed_pages(write_ahead)
        if rollback:
            self._take_earlier_pages(rollback)

    def _take_committed_pages(self, side: BinaryIO) -> None:
        """Format 1's write-ahead log has newer copies of pages."""
        salt, most = side.read(_WAL_HEADER)[16:24], self._file.seek(0, 2) + side.seek(0, 2)
        pending: dict[int, tuple[BinaryIO, int]] = {}
        for start in range(_WAL_HEADER, side.tell(), _FRAME_HEADER + self._size):
            side.seek(start)
            frame = side.read(_FRAME_HEADER)
            number = int.from_bytes(frame[:4])
            if frame[8:16] == salt and 0 < number * self._size <= most:
                pending[number] = side, start + _FRAME_HEADER
                if any(frame[4:8]):
                    self._elsewhere |= pending
                    pending.clear()
        self.count = max([self.count, *self._elsewhere])

    def _take_earlier_pages(self, side: BinaryIO) -> None:
        """A rollback journal has pages as they were before a commit that never finished."""
        end, start = side.seek(0, 2), 0
        while start + _JOURNAL_HEADER.size <= end:
            side.seek(start)
            magic, pages, _, count, sector = _JOURNAL_HEADER.unpack(side.read(_JOURNAL_HEADER.size))
            if magic != _JOURNAL_MAGIC or not sector:
                return
            self.count = min(self.count, count)
            # Each page lies between its number and a checksum, of four bytes each.
            places = range(start + sector, end, 4 + self._size + 4)[:pages]
            for place in places:
                side.seek(place)
                self._elsewhere[int.from_bytes(side.read(4))] = side, place + 4
            start = -(-(places.start + len(places) * places.step) // sector) * sector

    def _page(self, number: int) -> bytes:
        file, start = self._elsewhere.get(number, (self._file, (number - 1) * self._size))
        file.seek(start)
        return file.read(self._size)

    def rows(self, number: int) -> Iterator[StoredRecord | StoredHead]:
        """The cells of a page that look like rows of `records`, `spares` or `heads`."""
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
