"""The events that differ between two branches. Events are compared by what they tell."""

from collections import deque
from collections.abc import Iterable, Iterator, MutableSequence
from dataclasses import dataclass
from sys import intern

from msgspec import structs

from afflict.diff.alignment import Pair, Reading
from afflict.events.entry import Entry
from afflict.events.event import Event, Frozen
from afflict.events.shared import Waited
from afflict.reading.narration import is_wait
from afflict.reading.projection import UNSEEN
from afflict.reading.times import stamp

_FARTHEST_MOVE = 2000
"""How many changed entries away an event is still known again."""
_LONG_QUEUE = 64
"""Like events wait in a list until there are this many: a deque is quick to pop, but large."""


class Side(Frozen):
    entry: int
    command: str
    events: tuple[str, ...]
    """What it tells that the other branch does not."""
    undone: bool = False

    @property
    def heading(self) -> str:
        return f"(undone) {self.command}" if self.undone else self.command


class Change(Frozen):
    """An entry that differs, or that only one of the branches has."""

    a: Side | None
    b: Side | None


@dataclass(slots=True)
class _Told:
    """It holds no event, since a long entry's are read a page at a time."""

    place: int
    time_ms: int
    gist: str
    """What it tells, were the clock at zero."""
    matched: bool = False


class _Telling:
    """One side of a pair, with the events that are yet to be found on the other side."""

    def __init__(self, entry: Entry, start_ms: int, reading: Reading) -> None:
        self.entry, self._view = entry, reading.view
        self._undone = reading.standing.undone(entry)
        names = reading.spelling.at(entry.number)
        self.words = reading.words(entry)
        self.passes_time = _end_ms(entry, start_ms) > start_ms
        self._told = [
            _Told(place, event.time_ms, intern(gist))
            for place, event in enumerate(entry.events)
            if (gist := _gist(names.event(event), entry))
        ]

    def unmatched(self) -> list[_Told]:
        return [told for told in self._told if not told.matched]

    def side(self) -> Side:
        view, unmatched, after = self._view, self.unmatched(), None
        if unmatched and is_wait(self.entry):
            after = view.projection.glimpse(view.history.state_at(self.entry.number))
        events = (
            stamp(after, event.time_ms) + event.tell()
            if after and not isinstance(event, Waited)
            else event.tell()
            for event in (self.entry.events[told.place] for told in unmatched)
        )
        return Side(self.entry.number, self.entry.command, tuple(events), self._undone)


def _telling(entry: Entry | None, start_ms: int, reading: Reading) -> _Telling | None:
    """An entry that the reader cannot see is as good as none."""
    shown = entry and reading.view.projection.entry(entry)
    return _Telling(shown, start_ms, reading) if shown and shown.command != UNSEEN else None


def _gist(event: Event, entry: Entry) -> str:
    # An undo or a redo tells an entry's number, which may have shifted.
    return event.tag if entry.restores else structs.replace(event, time_ms=0).tell()


def _end_ms(entry: Entry | None, start_ms: int) -> int:
    return entry.events[-1].time_ms if entry and entry.events else start_ms


_Key = tuple[int, str, int]
"""A side, a gist and a time."""


class _Unmatched:
    """Events of both sides that wait to be met by their like from the other."""

    def __init__(self) -> None:
        self._waiting: dict[_Key, MutableSequence[_Told]] = {}

    def meet(self, side: int, telling: _Telling, since_ms: int = 0) -> None:
        for told in telling.unmatched():
            time_ms = told.time_ms - since_ms
            if (theirs := (1 - side, told.gist, time_ms)) in self._waiting:
                told.matched = self._pop(theirs).matched = True
            else:
                self._push((side, told.gist, time_ms), told)

    def forget(self, side: int, telling: _Telling) -> None:
        for told in telling.unmatched():
            self._pop((side, told.gist, told.time_ms))

    def _push(self, key: _Key, told: _Told) -> None:
        queue = self._waiting.setdefault(key, [])
        queue.append(told)
        if len(queue) == _LONG_QUEUE:
            self._waiting[key] = deque(queue)

    def _pop(self, key: _Key) -> _Told:
        queue = self._waiting[key]
        told = queue[0]
        del queue[0]
        if not queue:
            del self._waiting[key]
        return told


_Tellings = tuple[_Telling | None, _Telling | None]


def changes_in(pairs: Iterable[Pair], start_ms: int, *readings: Reading) -> Iterator[Change]:
    """What differs. An event that only moved with the clock, or to another entry, does not."""
    moved, held = _Unmatched(), deque[_Tellings]()

    def release() -> Iterator[Change]:
        a, b = tellings = held.popleft()
        for side, telling in _passing_time(tellings):
            moved.forget(side, telling)
        if _differ(a, b):
            yield Change(a.side() if a else None, b.side() if b else None)

    for tellings in _unlike(pairs, start_ms, *readings):
        for side, telling in _passing_time(tellings):
            moved.meet(side, telling)
        held.append(tellings)
        if len(held) > _FARTHEST_MOVE:
            yield from release()
    while held:
        yield from release()


def _passing_time(tellings: _Tellings) -> list[tuple[int, _Telling]]:
    """Only what the clock or the turn order brings about can move from one entry to another."""
    return [(side, each) for side, each in enumerate(tellings) if each and each.passes_time]


def _differ(a: _Telling | None, b: _Telling | None) -> bool:
    if not a or not b:
        return bool(a or b)
    return a.words != b.words or bool(a.unmatched() or b.unmatched())


def _unlike(
    pairs: Iterable[Pair], start_ms: int, first: Reading, second: Reading
) -> Iterator[_Tellings]:
    a_ms = b_ms = start_ms
    for a, b in pairs:
        if not (a and b and _same_facts(a, b)):
            ours, theirs = _telling(a, a_ms, first), _telling(b, b_ms, second)
            if ours and theirs:
                for a_since, b_since in ((0, 0), (a_ms, b_ms)):  # By the clock, or by the entry.
                    within = _Unmatched()
                    within.meet(0, ours, a_since)
                    within.meet(1, theirs, b_since)
            if _differ(ours, theirs):
                yield ours, theirs
        a_ms, b_ms = _end_ms(a, a_ms), _end_ms(b, b_ms)


def _same_facts(a: Entry, b: Entry) -> bool:
    """Whether they are equal but for `cause`, an event's last field. It spares telling them."""
    return (a.command, len(a.events)) == (b.command, len(b.events)) and all(
        structs.astuple(ours)[:-1] == structs.astuple(theirs)[:-1]
        for ours, theirs in zip(a.events, b.events, strict=True)
    )
