"""Entries and events as JSON."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, Union

import msgspec

from afflict.events.entry import Entry, EntryOf
from afflict.events.errors import DamagedLog
from afflict.events.event import Event
from afflict.events.shared import Began

EVENTS_AT_ONCE = 1_000
UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)

_EVENTS = EntryOf.__struct_fields__.index("events")
_DEFAULTS = EntryOf.__struct_defaults__

encode = msgspec.json.Encoder().encode


def encode_entry(entry: Entry) -> bytes:
    """An entry's fields in order, without its hash and without the empty ones at the end."""
    fields = msgspec.structs.astuple(entry)
    length = len(fields) - 1
    while length > _EVENTS + 1 and fields[length - 1] == _DEFAULTS[length - _EVENTS - 2]:
        length -= 1
    return encode(fields[:length])


def in_pages(events: Iterable[Event]) -> Iterator[tuple[Event, ...]]:
    """A thousand at a time, for writing out more events than should be held at once."""
    remaining = iter(events)
    while page := tuple(islice(remaining, EVENTS_AT_ONCE)):
        yield page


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
    if value is None or isinstance(value, (int, str, bytes)) or not isinstance(value, Sequence):
        return value
    return [named(item) for item in value]
