"""Entries as they are sent: told in lines, and for programs with their events too."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from afflict.events.codec import named
from afflict.events.entry import Entry
from afflict.events.event import About, Frozen
from afflict.reading.narration import Line
from afflict.reading.view import View, wall_time
from afflict.web.desk import Desk

MOST_EVENTS = 10_000
"""In one reply. `/api/events` pages through the rest of a longer entry."""
MOST_ENTRIES = 200
_MOST_JUMPS = 60


class Said(Frozen):
    """A line of plain text, with the style and indent that it has in the terminal."""

    text: str
    style: str
    depth: int


class Told(Frozen):
    entry: int
    branch: str
    command: str
    author: str
    written: str
    receipt: str
    time_ms: int
    restores: int
    """For `undo` and `redo`: the entry whose state it returns to."""
    lines: list[Said]
    jumps: list[tuple[str, str]]
    """Each arc or spreading fire: from whom, to whom."""
    event_count: int
    events: list[dict[str, Any]]


def said(lines: Iterable[Line]) -> list[Said]:
    return [Said(*line) for line in lines]


def plain(lines: Iterable[Line]) -> str:
    return "\n".join("  " * line.depth + line.text for line in lines)


def told(entry: Entry, lines: Iterable[Line], time_ms: int, *, events: bool = True) -> Told:
    """`entry` has been through its reader's projection."""
    about = (event for event in entry.events if isinstance(event, About))
    jumps = ((source, event.who) for event in about if (source := event.jumps_from()))
    return Told(
        entry.number,
        entry.branch,
        entry.command,
        entry.author,
        wall_time(entry.wall_ms),
        entry.receipt,
        time_ms,
        entry.restores,
        said(lines),
        list(islice(jumps, _MOST_JUMPS)),
        len(entry.events),
        named(entry.events[:MOST_EVENTS]) if events else [],
    )


def tell(view: View, first: int, last: int | None, *, events: bool) -> Iterator[Told]:
    """A page of entries from `first`. It may stop short of `last`, and is never empty early."""
    sent = 0
    page_end = first + MOST_ENTRIES - 1
    for entry, after in view.walk(first, page_end if last is None else min(last, page_end)):
        yield told(entry, view.narrate(entry, after), after.time_ms, events=events)
        sent += len(entry.events) * events
        if sent > MOST_EVENTS:
            return


def entries(desk: Desk, first: int, last: int | None, events: bool) -> list[Told]:
    return list(tell(desk.view, first, last, events=events))


def events_of(desk: Desk, number: int, skip: int) -> list[dict[str, Any]]:
    (entry,) = desk.view.entries(desk.view.entry_number(number), number)
    page: list[dict[str, Any]] = named(entry.events[skip : skip + MOST_EVENTS])
    return page
