"""Entries to stored bytes and back."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice, pairwise
from typing import Any, Union

import msgspec

from afflict.events.entry import Entry, EntryOf
from afflict.events.errors import DamagedLog
from afflict.events.event import Event
from afflict.events.pages import Page, Pages
from afflict.events.shared import Began

LONG_ENTRY_EVENTS = 50_000
"""An entry with more is stored in lines, which JSON ignores, so that it can be read in pages."""
EVENTS_PER_LINE = 1_000
LONG_ENTRY_BYTES = 1_000_000
"""A body that is shorter is read whole, with no look at its lines."""

UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)

_EVENTS = EntryOf.__struct_fields__.index("events")
_DEFAULTS = EntryOf.__struct_defaults__

encode = msgspec.json.Encoder().encode


def encode_entry(entry: Entry) -> bytes:
    """An entry's fields in order, without its hash and without the empty ones at the end."""
    if len(entry.events) > LONG_ENTRY_EVENTS:
        return b"".join(lines_of_long_entry(entry))
    fields = msgspec.structs.astuple(entry)
    length = len(fields) - 1
    while length > _EVENTS + 1 and fields[length - 1] == _DEFAULTS[length - _EVENTS - 2]:
        length -= 1
    return encode(fields[:length])


def in_pages(events: Iterable[Event]) -> Iterator[Page]:
    remaining = iter(events)
    while page := tuple(islice(remaining, EVENTS_PER_LINE)):
        yield page


def lines_of_long_entry(entry: Entry) -> Iterator[bytes]:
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
        if len(events) != EVENTS_PER_LINE and number != len(lines) - 1:
            raise unreadable(msgspec.DecodeError(f"a line holds {len(events):,} events"))
        return events

    sizes = [EVENTS_PER_LINE] * (len(lines) - 1) + [len(page(len(lines) - 1))]
    outline = read(body[: lines[0].start] + body[lines[-1].stop :])
    return msgspec.structs.replace(outline, events=Pages(sizes, page))


def _inner_lines(body: bytes) -> list[slice]:
    """Where each line but the first and the last lies, without its comma."""
    breaks, place = [], -1
    while (place := body.find(b"\n", place + 1)) >= 0:
        breaks.append(place)
    return [slice(start + 1, end - (end != breaks[-1])) for start, end in pairwise(breaks)]


def event_union(event_types: Iterable[type[Event]]) -> Any:
    return Union[tuple(event_types)]  # noqa: UP007 - the members are known only now


def entry_type(event_types: Iterable[type[Event]]) -> Any:
    """The type of an entry that holds any of these events."""
    generic: Any = EntryOf
    return generic[event_union(event_types)]


def entry_decoder(event_types: Iterable[type[Event]]) -> msgspec.json.Decoder[Entry]:
    return msgspec.json.Decoder(entry_type(event_types))


def read_beginning(body: bytes) -> Began:
    """The first event of a log, which names the ruleset that is needed to read the rest."""
    try:
        entry = msgspec.json.decode(body, type=EntryOf[msgspec.Raw])
        return msgspec.json.decode(entry.events[0], type=Began)
    except (*UNREADABLE, IndexError) as error:
        raise DamagedLog(f"entry 1 does not begin a campaign: {error}") from error


def named(value: Any) -> Any:
    """An event with its fields by name, for JSON that people and programs read."""
    if isinstance(value, msgspec.Struct):
        fields = {name: named(getattr(value, name)) for name in value.__struct_fields__}
        return {"type": value.tag, **fields} if isinstance(value, Event) else fields
    if isinstance(value, tuple) or type(value) is Pages:
        return [named(item) for item in value]
    return value
