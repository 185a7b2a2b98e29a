"""Entries to stored bytes and back. A long entry's events are read a page at a time."""

from collections.abc import Callable, Sequence
from io import BytesIO

import msgspec

from afflict.events.codec import (
    EVENTS_PER_LINE,
    LONG_ENTRY_BYTES,
    LONG_ENTRY_EVENTS,
    encode_entry,
    lines_of_long_entry,
    read_entry,
)
from afflict.events.entry import Entry, EntryOf
from afflict.events.event import Event
from afflict.events.pages import Page, Pages

__all__ = ["LONG_ENTRY_BYTES", "LONG_ENTRY_EVENTS", "encode_entry", "read_entry"]

Envelope = EntryOf[msgspec.Raw]
"""An entry whose events are left unread."""
read_envelope = msgspec.json.Decoder(Envelope).decode


def is_stored_as(entry: Entry, body: bytes) -> bool:
    """Whether these are the entry's stored bytes. A long entry's are never made whole."""
    if len(entry.events) <= LONG_ENTRY_EVENTS:
        return encode_entry(entry) == body
    rest = BytesIO(body)
    same = all(line == rest.read(len(line)) for line in lines_of_long_entry(entry))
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
    starts = range(0, length, EVENTS_PER_LINE)
    return Pages.measured(
        range(len(starts)), lambda number: part(starts[number], starts[number] + EVENTS_PER_LINE)
    )
