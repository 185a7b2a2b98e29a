"""Entries to stored bytes and back."""

from collections.abc import Iterable
from typing import Any, Union

import msgspec

from afflict.events.entry import Entry, EntryOf
from afflict.events.errors import DamagedLog
from afflict.events.event import Event
from afflict.events.shared import Began

encode = msgspec.json.Encoder().encode


def encode_entry(entry: Entry) -> bytes:
    """An entry's fields in order, without its hash and without the empty ones at the end."""
    fields = msgspec.structs.astuple(entry)
    length = len(fields) - 1
    while not fields[length - 1]:
        length -= 1
    return encode(fields[:length])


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
    except (msgspec.DecodeError, IndexError) as error:
        raise DamagedLog(f"entry 1 does not begin a campaign: {error}") from error


def named(value: Any) -> Any:
    """An event with its fields by name, for JSON that people and programs read."""
    if isinstance(value, msgspec.Struct):
        fields = {name: named(getattr(value, name)) for name in value.__struct_fields__}
        return {"type": value.tag, **fields} if isinstance(value, Event) else fields
    if isinstance(value, tuple):
        return [named(item) for item in value]
    return value
