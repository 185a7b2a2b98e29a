"""Text and JSON in which no character that a user typed can act on a terminal."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from afflict.events.codec import in_pages, named
from afflict.events.event import Event

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_NO_EVENTS = '"events":[]'


def harmless(text: str) -> str:
    """Text with its control characters spelled out."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def json_text(value: object) -> str:
    """JSON on one line, with every control character escaped."""
    text = msgspec.json.encode(value).decode()
    if text.isascii() and "\x7f" not in text:
        return text
    return _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def with_events(record: dict[str, Any], events: Sequence[Event]) -> Iterator[str]:
    """A record's JSON in pieces, with its empty `events` filled in, and without its last brace."""
    outline = json_text(record)
    gap = outline.index(_NO_EVENTS) + len(_NO_EVENTS) - 1
    yield outline[:gap]
    yield from events_json(events)
    yield outline[gap:-1]


def events_json(events: Iterable[Event]) -> Iterator[str]:
    """The inside of a JSON list, in pieces: a long wait's events take much room once named."""
    comma = ""
    for page in in_pages(events):
        yield comma + json_text(named(page))[1:-1]
        comma = ","
