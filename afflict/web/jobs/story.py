"""Entries as they are sent: told in lines, and for programs with their events too."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from afflict.events.codec import named
from afflict.events.entry import Entry
from afflict.events.event import About, Event, Frozen
from afflict.reading.narration import Line
from afflict.reading.projection import UNSEEN
from afflict.reading.view import View, wall_time
from afflict.web.jobs.access import Access

MOST_EVENTS = 10_000
"""In one reply. `/api/events` pages through the rest of a longer entry."""
MOST_ENTRIES = 200
_MOST_JUMPS = 60
_MOST_SILENT = 5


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


class Chapter(Frozen):
    """An entry as the page's story tells it."""

    entry: int
    command: str
    undone: bool
    lines: list[Said]


class Latest(Frozen):
    """The entry that led to a table, in a few lines."""

    entry: int
    receipt: str
    lines: list[Said]
    jumps: list[tuple[str, str]]
    jump_types: list[str]
    """The type of the event behind each jump."""


def said(lines: Iterable[Line]) -> list[Said]:
    return [Said(*line) for line in lines]


def _named(events: Sequence[Event]) -> list[dict[str, Any]]:
    records: list[dict[str, Any]] = named(events)
    for record in records:
        if isinstance(seed := record.get("seed"), int):
            record["seed_text"] = str(seed)  # JavaScript would round the number.
    return records


def _jumps(entry: Entry) -> list[tuple[str, str, str]]:
    about = (event for event in entry.events if isinstance(event, About))
    jumps = ((source, event.who, event.tag) for event in about if (source := event.jumps_from()))
    return list(islice(jumps, _MOST_JUMPS))


def _body(lines: Iterable[Line]) -> list[Said]:
    """An entry's lines without its heading."""
    told = (line for line in lines if line.style != "command")
    return [Said(text, style, max(depth - 1, 0)) for text, style, depth in told]


def _last_told(view: View, number: int) -> list[Said]:
    """An entry that tells this audience nothing leaves them with the one before it."""
    recent = range(number, max(number - _MOST_SILENT, 0), -1)
    return next(filter(None, (_body(view.brief(view.history.entry(each))) for each in recent)), [])


def latest(view: View, number: int) -> Latest:
    entry = view.history.entry(number)
    jumps = _jumps(view.projection.entry(entry))
    return Latest(
        number,
        entry.receipt,
        _last_told(view, number),
        [(source, target) for source, target, _ in jumps],
        [tag for _, _, tag in jumps],
    )


def chapters(access: Access, first: int, last: int) -> list[Chapter]:
    view = access.view
    last = min(last, view.head, first + MOST_ENTRIES - 1)
    if first > last:
        return []
    in_effect = view.history.in_effect(first, view.head)
    return [
        Chapter(
            entry.number,
            entry.command,
            in_effect.undone(entry),
            _body(line for line in view.narrate(entry, after) if line.style != "due"),
        )
        for entry, after in view.walk(first, last)
        if entry.events or entry.command != UNSEEN
    ]


def told(entry: Entry, lines: Iterable[Line], time_ms: int, *, events: bool = True) -> Told:
    """`entry` has been through its reader's projection."""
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
        [(source, target) for source, target, _ in _jumps(entry)],
        len(entry.events),
        _named(entry.events[:MOST_EVENTS]) if events else [],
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


def entries(access: Access, first: int, last: int | None, events: bool) -> list[Told]:
    return list(tell(access.view, first, last, events=events))


def events_of(access: Access, number: int, skip: int) -> list[dict[str, Any]]:
    (entry,) = access.view.entries(access.view.entry_number(number), number)
    return _named(entry.events[skip : skip + MOST_EVENTS])
