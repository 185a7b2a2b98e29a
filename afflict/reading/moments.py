"""Time travel: the state at an entry, a time or a round. Undone entries do not count."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, Protocol

from afflict.engine.history.entries import Span
from afflict.engine.history.reader import History
from afflict.engine.language.durations import Duration
from afflict.engine.language.refusals import Malformed, Refused, shortened
from afflict.engine.language.times import MOMENT
from afflict.events import daytime
from afflict.events.combat import RoundStarted, TurnEnded
from afflict.events.entry import Entry
from afflict.events.event import AnyState
from afflict.events.wording import DAY_MS, duration
from afflict.reading.projection import Projection

At = int | str | None
"""An entry (`12`), a game time (`3d`), `day 4 08:00`, a round (`round:4`), or None for now."""

_ENTRY = re.compile(r"-?[0-9]{1,18}")
_ROUND = re.compile(r"round[: ] ?([0-9]{1,18})")
_ROUNDS_WORTH_READING = 20


class Reader(Protocol):
    """What finding a moment needs of a `View`, which is built on this module."""

    history: History
    head: int
    projection: Projection

    def state(self, at: int | None = None) -> AnyState: ...

    def entry_number(self, number: int) -> int: ...


class Moment(NamedTuple):
    entry: int
    events: int | None = None
    """How many of the entry's events have happened, if not all."""
    time_ms: int | None = None
    """The clock, where it stands between two events."""


class Stretch(NamedTuple):
    """What happens from one moment to another."""

    start: Moment
    end: Moment

    @property
    def numbers(self) -> range:
        return range(self.start.entry, self.end.entry + (self.end.events != 0))

    def places(self, entry: Entry) -> range:
        """Which of an entry's events are inside it."""
        first = self.start.events if entry.number == self.start.entry else None
        last = self.end.events if entry.number == self.end.entry else None
        return range(len(entry.events))[first:last]


def state_at(view: Reader, at: At) -> AnyState:
    """The state at a moment, as the view's reader may see it."""
    return state_of(view, locate(view, at))


def state_of(view: Reader, moment: Moment) -> AnyState:
    if moment.events is None:
        return view.state(moment.entry)
    return seen_state(view, moment, true_state(view.history, moment))


def seen_state(view: Reader, moment: Moment, state: AnyState) -> AnyState:
    """A moment's true state as the view's reader may see it."""
    within = None if moment.events is None else view.history.entry(moment.entry)
    return view.projection.state(state, within)


def true_state(history: History, moment: Moment) -> AnyState:
    """The state at a moment, with nothing withheld."""
    state = history.state_at(moment.entry, moment.events)
    if moment.time_ms is not None:
        state.time_ms = moment.time_ms
    return state


def locate(view: Reader, at: At) -> Moment:
    instant = _instant(view, at)
    if instant is None:
        return _entry_or_round(view, at)
    if instant.ms > instant.now_ms:
        state = view.history.state_at(view.head)
        now = daytime.time_of_day(state) if instant.by_calendar else duration(state.time_ms)
        raise Refused(f"{at} is still to come: the clock reads {now}; `forecast` looks ahead")
    return _end_of_instant(view, instant)


def between(view: Reader, since: At, until: At) -> Stretch:
    """From the first event of an entry, instant or round's entry, up to a moment or the present."""
    first, last = _instant(view, since), _instant(view, until)
    end = _end_of_instant(view, last) if last else _entry_or_round(view, until)
    if since is None or (first and not first.ms):
        start = Moment(1, 0)
    elif first is None:
        start = Moment(_entry_or_round(view, since).entry, 0)
    else:
        start = _end_of_instant(view, first._replace(ms=first.ms - 1))
        start = Moment(start.entry + 1, 0) if start.events is None else start
    backwards = start.entry > end.entry
    if first and last and first.by_calendar == last.by_calendar:
        backwards = first.ms > last.ms
    if backwards and until is not None:
        raise Refused(f"{since} comes after {until}; give the earlier moment first")
    return Stretch(start, end)


class _Instant(NamedTuple):
    ms: int
    by_calendar: bool
    """Whether it counts from midnight on day 1, as `clock` has set that, or else is game time."""
    now_ms: int
    """The present, counted in the same way."""
    offset_ms: int = 0
    """How far that count is ahead of game time at present."""


def clock_after(history: History, number: int) -> int:
    """The game time after an entry, which its last event tells with no state being folded."""
    events = history.entry(number).events if number else ()
    return events[-1].time_ms if events else history.state_at(number).time_ms


def _instant(view: Reader, at: At) -> _Instant | None:
    text = " ".join(str(at).lower().split())
    if at is None or _ENTRY.fullmatch(text) or _ROUND.fullmatch(text):
        return None
    state = view.history.state_at(view.head)
    with suppress(Malformed):
        return _Instant(Duration(0).parse(text, state), False, state.time_ms)
    try:
        moment = MOMENT.parse(text.replace("day:", "day "), state)
    except Malformed:
        raise Malformed(
            f'"{shortened(str(at))}" is not an entry, a game time or a round, such as 12, 3d or '
            'round:4, nor a day and time, such as "day 4 08:00"'
        ) from None
    time_ms = daytime.game_time(state, moment, state.time_ms)
    if time_ms > state.time_ms and not moment.startswith("day "):
        time_ms -= DAY_MS  # With no day, it is the last time that the clock read so.
    offset_ms = state.calendar_offset_ms
    return _Instant(time_ms + offset_ms, True, state.time_ms + offset_ms, offset_ms)


def _entry_or_round(view: Reader, at: At) -> Moment:
    if match := _ROUND.fullmatch(str(at).strip().lower()):
        return _start_of_round(view, int(match[1]))
    return Moment(view.head if at is None else view.entry_number(int(at)))


class Countback:
    """Counts back through the commands in effect, reading only as many undos as it passes."""

    def __init__(self, history: History, last: int) -> None:
        self._unread = history.spans_in_effect(last)
        self._spans: list[Span] = []
        self._passed = [0]

    def __getitem__(self, back: int) -> int:
        """The entry with so many commands after it, or 0 if there are not that many."""
        while back >= self._passed[-1]:
            if not (span := next(self._unread, None)):
                return 0
            self._spans.append(span)
            self._passed.append(self._passed[-1] + span[1] - span[0] + 1)
        place = bisect_right(self._passed, back) - 1
        return self._spans[place][1] - (back - self._passed[place])

    def count(self, reached: Callable[[int], bool]) -> int:
        """How many of the newest have `reached` something that each later one has too."""

        def short_of_it(back: int) -> bool:
            return not self[back] or not reached(self[back])

        # Stepping back in growing strides keeps the search for something recent short.
        low, high = 0, 1
        while not short_of_it(high - 1):
            low, high = high, high * 4
        return bisect_left(range(high), True, lo=low, hi=high - 1, key=short_of_it)


def _first_entry(history: History, last: int, reached: Callable[[int], bool]) -> int:
    """The first entry in effect to have `reached` something that all later ones have too."""
    entries = Countback(history, last)
    return entries[max(entries.count(reached) - 1, 0)]


def _end_of_instant(view: Reader, instant: _Instant) -> Moment:
    history = view.history
    if instant.ms >= instant.now_ms:
        return Moment(view.head)
    # The clock is seldom set, so the first search takes it to be as it is now, and folds nothing.
    time_ms = instant.ms - instant.offset_ms
    number = _first_entry(history, view.head, lambda n: clock_after(history, n) > time_ms)
    if instant.by_calendar and _offset_before(history, number) != instant.offset_ms:
        number = _first_entry(
            history, view.head, lambda n: _calendar_after(history, n) > instant.ms
        )
        time_ms = instant.ms - _offset_before(history, number)
    if number == 1:
        raise Refused("that is before the campaign began")
    events = history.entry(number).events
    if instant.by_calendar and time_ms >= events[-1].time_ms:  # A `clock` command jumped over it.
        return Moment(number - 1)
    return Moment(number, bisect_right(events, time_ms, key=lambda event: event.time_ms), time_ms)


def _offset_before(history: History, number: int) -> int:
    return history.state_at(number - 1).calendar_offset_ms


def _calendar_after(history: History, number: int) -> int:
    state = history.state_at(number)
    return state.time_ms + state.calendar_offset_ms


def _start_of_round(view: Reader, wanted: int) -> Moment:
    history, longest = view.history, 0
    for entry in history.backwards(view.head):
        rounds = [event.round for event in entry.events if isinstance(event, RoundStarted)]
        if wanted in rounds:
            return _first_turn(entry, wanted)
        if wanted and rounds and rounds[0] - wanted > _ROUNDS_WORTH_READING:
            return _first_turn(_rounds_back(history, entry, rounds[-1] - wanted), wanted)
        longest = max([longest, *rounds])
    hint = f"the longest combat reached round {longest}" if longest else "there has been no combat"
    raise Refused(f"no round {wanted}; {hint if wanted else 'the first is round:1'}")


def _rounds_back(history: History, entry: Entry, count: int) -> Entry:
    total = history.state_at(entry.number).rounds - count
    number = _first_entry(history, entry.number, lambda n: history.state_at(n).rounds >= total)
    return history.entry(number)


def _first_turn(entry: Entry, wanted: int) -> Moment:
    """Everything that a round's first turn starts with has happened, and nobody has acted."""
    begun = False
    for index, event in enumerate(entry.events):
        if begun and isinstance(event, TurnEnded):
            return Moment(entry.number, index)
        begun = begun or (isinstance(event, RoundStarted) and event.round == wanted)
    return Moment(entry.number)
