"""Entries as lines that a GM can read aloud."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal, NamedTuple

from afflict.engine.ruleset import AnyRuleset
from afflict.engine.sheets import timers_of
from afflict.events.entry import Entry
from afflict.events.event import About, AnyState, Event
from afflict.events.shared import Waited
from afflict.events.state import Character
from afflict.events.wording import counted, duration

Style = Literal["command", "event", "grave", "summary", "due", "quiet"]

MOST_LINES = 40
MOST_LINES_IN_A_WAIT = 12
_MOST_NOTABLE = 6
_MOST_OUTLOOKS = 8
_MOST_DUE = 4


class Line(NamedTuple):
    """Plain text, never markup. Each front end escapes it, and colours it by its style."""

    text: str
    style: Style = "event"
    depth: int = 1


def narrate(
    entry: Entry, ruleset: AnyRuleset, after: AnyState | None = None, *, full: bool = False
) -> Iterator[Line]:
    """What happened. Given the state `after` it, also what falls due next.

    A flood of events becomes a summary for each character, unless `full`.
    """
    yield Line(f"{entry.number}. {entry.command}", "command", 0)
    waited = any(isinstance(event, Waited) for event in entry.events)
    told: Iterable[tuple[Event, str]] = ((e, text) for e in entry.events if (text := e.tell()))
    flood = False
    if not full:
        most = MOST_LINES_IN_A_WAIT if waited else MOST_LINES
        told = list(islice(told, most + 1))
        flood = len(told) > most
    if flood:
        yield from _in_short(entry)
    else:
        for event, text in told:
            timed = waited and not isinstance(event, Waited)
            yield Line(f"[{duration(event.time_ms)}] {text}" if timed else text, _style(event))
    by_character = _by_character(entry.events)
    if waited or flood:
        for name, events in by_character.items():
            yield from _summary(name, events, retell=flood)
    if after is not None:
        present = (after.characters[name] for name in by_character if name in after.characters)
        dues = ((who.name, due) for who in present if (due := outlook(ruleset, who, after)))
        for name, due in islice(dues, _MOST_OUTLOOKS):
            yield Line(f"Next for {name}: {'; '.join(due)}.", "due")


def outlook(ruleset: AnyRuleset, who: Character, state: AnyState) -> list[str]:
    """The first few things that fall due for someone."""
    due = ruleset.pending(who, state.settings)
    for due_ms, what in timers_of(ruleset, who)[:_MOST_DUE]:
        due.append(f"{what} in {duration(due_ms - state.time_ms)}")
    more = len(due) - _MOST_DUE + max(len(who.timers) - _MOST_DUE, 0)
    return due[:_MOST_DUE] + [f"and {more} more"] * (more > 0)


def moment(state: AnyState) -> str:
    """The clock, with the round and whose turn it is."""
    clock, combat = duration(state.time_ms), state.combat
    return f"{clock}, round {combat.round}, {combat.turn}'s turn" if combat else clock


def _style(event: Event) -> Style:
    return "grave" if event.notable else "event"


def _in_short(entry: Entry) -> Iterator[Line]:
    yield Line(f"{counted(len(entry.events), 'event')}; a full replay tells each.", "quiet")
    general = (event for event in reversed(entry.events) if not isinstance(event, About))
    if last := next(filter(None, (event.tell() for event in general)), None):
        yield Line(last)


def _by_character(events: Iterable[Event]) -> dict[str, list[Event]]:
    by_character: dict[str, list[Event]] = {}
    for event in events:
        if isinstance(event, About):
            by_character.setdefault(event.who, []).append(event)
    return by_character


def _summary(name: str, events: list[Event], *, retell: bool) -> Iterator[Line]:
    moved: dict[str, tuple[object, object]] = {}
    for event in events:
        if shift := event.shift():
            what, before, after = shift
            moved[what] = moved.get(what, (before,))[0], after
    changes = [f"{what} {was} → {now}" for what, (was, now) in moved.items() if was != now]
    notable = [event for event in events if event.notable] if retell else []
    if changes or notable:
        yield Line(f"{name}: {', '.join(changes) or 'no change'}.", "summary")
    if len(notable) > _MOST_NOTABLE:
        yield Line(f"{len(notable) - _MOST_NOTABLE} earlier events, then:", "quiet", 2)
    for event in notable[-_MOST_NOTABLE:]:
        yield Line(f"[{duration(event.time_ms)}] {event.tell()}", "grave", 2)
