"""Entries to stored bytes and back. A long entry's events are read a page at a time."""

from collections.abc import Callable, Iterator, Sequence
from io import BytesIO
from itertools import pairwise

import msgspec

from afflict.events.codec import EVENTS_AT_ONCE, UNREADABLE, encode, encode_entry, in_pages
from afflict.events.entry import Entry, EntryOf
from afflict.events.event import Event
from afflict.events.store.pages import Page, Pages

LONG_ENTRY_EVENTS = 50_000
"""An entry with more is stored in lines, which JSON ignores, so that it can be read in pages."""
LONG_ENTRY_BYTES = 1_000_000
"""A body that is shorter is read whole, with no look at its lines."""

_EVENTS = EntryOf.__struct_fields__.index("events")

Envelope = EntryOf[msgspec.Raw]
"""An entry whose events are left unread."""
read_envelope = msgspec.json.Decoder(Envelope).decode


def body_of(entry: Entry) -> bytes:
    if len(entry.events) > LONG_ENTRY_EVENTS:
        return b"".join(_lines_of_long_entry(entry))
    return encode_entry(entry)


def _lines_of_long_entry(entry: Entry) -> Iterator[bytes]:
    outline = encode_entry(msgspec.structs.replace(entry, events=()))
    gap = len(encode(msgspec.structs.astuple(entry)[:_EVENTS])) + len("[")
    before = outline[:gap]
    for page in in_pages(entry.events):
        yield b"%b\n%b" % (before, encode(page)[1:-1])
        before = b","
    yield b"\n" + outline[gap:]


def read_entry(
    body: bytes, decode: Callable[[bytes], Entry], unreadable: Callable[[Exception], Exception]
) -> Entry:
    """A long entry's events are left in `body`, so `unreadable` may be raised as they are used."""

    def read(stored: bytes) -> Entry:
        try:
            return decode(stored)
        except UNREADABLE as error:
            raise unreadable(error) from error

    if len(body) < LONG_ENTRY_BYTES or len(lines := _inner_lines(body)) < 2:
        return read(body)

    def page(number: int) -> Page:
        events = tuple(read(b'[0,"","","",0,[%b]]' % body[lines[number]]).events)
        if len(events) != EVENTS_AT_ONCE and number != len(lines) - 1:
            raise unreadable(msgspec.DecodeError(f"a line holds {len(events):,} events"))
        return events

    sizes = [EVENTS_AT_ONCE] * (len(lines) - 1) + [len(page(len(lines) - 1))]
    outline = read(body[: lines[0].start] + body[lines[-1].stop :])
    return msgspec.structs.replace(outline, events=Pages(sizes, page))


def _inner_lines(body: bytes) -> list[slice]:
    """Where each line but the first and the last lies, without its comma."""
    breaks, place = [], -1
    while (place := body.find(b"\n", place + 1)) >= 0:
        breaks.append(place)
    return [slice(start + 1, end - (end != breaks[-1])) for start, end in pairwise(breaks)]


def is_stored_as(entry: Entry, body: bytes) -> bool:
    """Whether these are the entry's stored bytes. A long entry's are never made whole."""
    if len(entry.events) <= LONG_ENTRY_EVENTS:
        return encode_entry(entry) == body
    rest = BytesIO(body)
    same = all(line == rest.read(len(line)) for line in _lines_of_long_entry(entry))
    return same and not rest.read(1)


def changed(
    events: Sequence[Event], change: Callable[[int, Event], Event | None]
) -> Sequence[Event]:
    """The events as `change` leaves them, given each with its index. None leaves one out.

    A long entry's are changed again whenever they are read, so `change` must keep no state.
    """

    def part(start: int, stop: int) -> Page:
        results = map(change, range(start, stop), events[start:stop])
        return tuple(event for event in results if event is not None)

    if not isinstance(events, Pages):
        return part(0, len(events))
    return _in_parts(len(events), part)


def picked(events: Sequence[Event], places: Sequence[int]) -> Sequence[Event]:
    """The events at these indexes."""

    def part(start: int, stop: int) -> Page:
        return tuple(map(events.__getitem__, places[start:stop]))

    if not isinstance(events, Pages):
        return part(0, len(places))
    return _in_parts(len(places), part)


def _in_parts(length: int, part: Callable[[int, int], Page]) -> Pages:
    starts = range(0, length, EVENTS_AT_ONCE)
    return Pages.measured(
        range(len(starts)), lambda number: part(starts[number], starts[number] + EVENTS_AT_ONCE)
    )
