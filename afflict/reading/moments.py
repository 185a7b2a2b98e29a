"""Time travel: the state at an entry, a game time or a round. Undone entries do not count."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, Protocol

from afflict.engine.history.entries import InEffect, Span
from afflict.engine.history.reader import History
from afflict.engine.language.kinds import Duration
from afflict.engine.language.refusals import Malformed, Refused, shortened
from afflict.events.combat import RoundStarted, TurnEnded
from afflict.events.entry import Entry
from afflict.events.event import AnyState, Event
from afflict.events.wording import duration
from afflict.reading.projection import Projection

At = int | str | None
"""An entry (`12`), a game time (`3d`), a round (`round:4`), or None for the present."""

_ENTRY = re.compile(r"-?[0-9]{1,18}")
_ROUND = re.compile(r"round[: ] ?([0-9]{1,18})")
_ROUNDS_WORTH_READING = 20


class Reader(Protocol):
    """What finding a moment needs of a `View`, which is built on this module."""

    history: History
    head: int

    @property
    def projection(self) -> Projection: ...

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
    state = view.history.state_at(moment.entry, moment.events)
    if moment.time_ms is not None:
        state.time_ms = moment.time_ms
    return view.projection.state(state)


def locate(view: Reader, at: At) -> Moment:
    time_ms = _game_time(view, at)
    if time_ms is None:
        return _entry_or_round(view, at)
    if time_ms > (now_ms := _clock_after(view.history, view.head)):
        raise Refused(
            f"{duration(time_ms)} is still to come: the clock reads {duration(now_ms)}; "
            "`forecast` looks ahead"
        )
    return _end_of_instant(view, time_ms)


def between(view: Reader, since: At, until: At) -> Stretch:
    """From the first event of an entry, instant or round's entry, up to a moment or the present."""
    since_ms, until_ms = _game_time(view, since), _game_time(view, until)
    end = _entry_or_round(view, until) if until_ms is None else _end_of_instant(view, until_ms)
    if since is None or since_ms == 0:
        start = Moment(1, 0)
    elif since_ms is None:
        start = Moment(_entry_or_round(view, since).entry, 0)
    else:
        start = _end_of_instant(view, since_ms - 1)
        start = Moment(start.entry + 1, 0) if start.events is None else start
    backwards = (
        since_ms > until_ms if since_ms and until_ms is not None else start.entry > end.entry
    )
    if backwards and until is not None:
        raise Refused(f"{since} comes after {until}; give the earlier moment first")
    return Stretch(start, end)


def _game_time(view: Reader, at: At) -> int | None:
    text = str(at).strip().lower()
    if at is None or _ENTRY.fullmatch(text) or _ROUND.fullmatch(text):
        return None
    # Only a count of rounds depends on the state.
    state = view.state() if "round" in text else view.history.ruleset.new_state()
    try:
        return Duration(0).parse(text, state)
    except Malformed:
        raise Malformed(
            f'"{shortened(str(at))}" is not an entry, a game time or a round, '
            "such as 12, 3d or round:4"
        ) from None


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


def _clock_after(history: History, number: int) -> int:
    events = history.entry(number).events
    return events[-1].time_ms if events else history.state_at(number).time_ms


def _end_of_instant(view: Reader, time_ms: int) -> Moment:
    history = view.history
    if time_ms >= _clock_after(history, view.head):
        return Moment(view.head)
    number = _first_entry(history, view.head, lambda n: _clock_after(history, n) > time_ms)
    happened = bisect_right(history.entry(number).events, time_ms, key=lambda event: event.time_ms)
    return Moment(number, happened, time_ms)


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


def spans_between(history: History, first: int, last: int) -> list[Span]:
    return history.in_effect(first, last).spans


def is_within(spans: list[Span], number: int) -> bool:
    return number in InEffect(spans)


def unfold(
    history: History, spans: Iterable[Span], state: AnyState
) -> Iterator[tuple[int, int, Event]]:
    return history.unfold(spans, state)
