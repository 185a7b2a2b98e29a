"""A character's gauges over game time, as an audience may see them."""

from bisect import bisect_right
from collections.abc import Collection
from operator import itemgetter

from afflict.engine.history.fold import unfold
from afflict.engine.ruleset import Gauge
from afflict.events.daytime import clock
from afflict.events.entry import Entry
from afflict.events.event import About, AnyState
from afflict.events.shared import RuleChanged
from afflict.events.state import Character
from afflict.events.wording import DAY_MS
from afflict.reading.sheets import gauges_of
from afflict.reading.view import View

MOST_POINTS = 1200
"""For each gauge. A longer curve is thinned evenly, and keeps its highs and lows."""


class Calendar:
    """What each instant was called at the table: a round in combat, and else a time of day."""

    def __init__(self) -> None:
        self._changes = [(0, 0, 0)]
        """From each time on: the offset of the clock, and the round or 0."""

    def follow(self, state: AnyState) -> None:
        now = state.calendar_offset_ms, state.combat.round if state.combat else 0
        if now != self._changes[-1][1:]:
            # The instant at which a combat ends still belongs to its last round.
            ends = self._changes[-1][2] and not state.combat
            from_ms = state.time_ms + 1 if ends else state.time_ms
            self._changes.append((max(from_ms, self._changes[-1][0]), *now))

    def label(self, time_ms: int) -> str:
        place = bisect_right(self._changes, time_ms, key=itemgetter(0))
        _, offset_ms, round_ = self._changes[place - 1]
        days, of_day_ms = divmod(time_ms + offset_ms, DAY_MS)
        time = f"round {round_}" if round_ else clock(of_day_ms, seconds=True)
        return f"day {days + 1}\n{time}"


Point = tuple[int, int]
"""A time in milliseconds, and the value from then on."""


class Curve:
    def __init__(self, gauge: Gauge, time_ms: int, calendar: Calendar | None = None) -> None:
        self.gauge, self.calendar = gauge, calendar or Calendar()
        self.points = [(time_ms, gauge.value)]
        # Each run of `_stride` changes keeps its lowest, highest and last point.
        self._changes, self._stride, self._run = 0, 1, 1

    def follow(self, gauge: Gauge, time_ms: int) -> None:
        self.gauge, points = gauge, self.points
        if gauge.value == points[-1][1]:
            return
        if self._changes % self._stride == 0:
            if len(points) > MOST_POINTS - 3:
                runs = (points[start : start + 4] for start in range(1, len(points), 4))
                points[1:] = [point for run in runs for point in _extremes(run)]
                self._stride *= 2
            self._run = len(points)
        elif len(points) - self._run > 2:
            points[self._run :] = _extremes(points[self._run :])
        self._changes += 1
        points.append((time_ms, gauge.value))


def _extremes(points: list[Point]) -> list[Point]:
    values = [value for _, value in points]
    places = {values.index(min(values)), values.index(max(values))}
    return [points[place] for place in sorted(places)]


Curves = dict[str, Curve]


def _serials(view: View, names: Collection[str], last: int) -> dict[int, str]:
    """Who bears each name at the last entry, or else now. A serial outlasts a change of name."""
    found: dict[str, int] = {}
    for number in dict.fromkeys((view.head, last)):
        cast = view.state(number).characters
        found |= {name: cast[name].serial for name in names if name in cast}
    return {serial: name for name, serial in found.items()}


def _first_added(view: View, serials: Collection[int]) -> int:
    """No entry before this one bears on them. For someone who has left play, it is not known."""
    state = view.history.state_at(view.head)
    names = {who.serial: who.name for who in state.characters.values()}
    tenures = (state.secrets.tenures.get(names.get(serial, "")) for serial in serials)
    return min((each[0].first if each else 1 for each in tenures), default=1)


def follow_gauges(
    view: View, names: Collection[str], first: int = 1, last: int | None = None
) -> tuple[dict[str, Curves], int]:
    """Each one's curves by sheet key, over the entries in effect, and the time at their end.

    A name that nobody bears any longer stands for the last who did.
    """
    history, last = view.history, view.head if last is None else view.entry_number(last)
    followed = _serials(view, names, last)
    departed = set(names) - set(followed.values())
    if not departed:
        first = max(first, _first_added(view, followed))
    spans = history.in_effect(first, last).spans
    state = history.state_at(spans[0][0] - 1 if spans else last)
    found, calendar = dict[str, Curves](), Calendar()

    def look_at(who: Character | None, entry: Entry | None) -> None:
        if who is None or not (who.serial in followed or who.name in departed):
            return
        if (seen := view.projection.character(who, state, entry)) is None:
            return
        if who.serial not in followed:
            followed[who.serial], found[who.name] = who.name, {}
        curves = found.setdefault(followed[who.serial], {})
        for gauge in gauges_of(view.ruleset, seen, state):
            if gauge.key in curves:
                curves[gauge.key].follow(gauge, state.time_ms)
            else:
                curves[gauge.key] = Curve(gauge, state.time_ms, calendar)

    calendar.follow(state)
    for who in state.characters.values():
        look_at(who, None)
    for entry in (entry for span in spans for entry in history.entries(*span)):
        for _, event in unfold(entry, state):
            if isinstance(event, About):
                look_at(state.characters.get(event.who), entry)
                continue
            calendar.follow(state)
            for who in state.characters.values() if isinstance(event, RuleChanged) else ():
                look_at(who, entry)
    return found, state.time_ms
