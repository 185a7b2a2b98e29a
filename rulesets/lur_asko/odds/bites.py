"""A series of attacks that each may deliver a venom, weighed over every way that they can fall.

Between attacks nothing is left to chance, so each body is followed from one timer to the next.
"""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import accumulate, pairwise
from operator import itemgetter
from typing import NamedTuple

from afflict.engine.chances import DIGIT_BITS, Budget
from afflict.engine.language import limits

Numbers = tuple[int, ...]
"""One for each type in the venom."""

Timers = list[tuple[int, int]]
"""When each is due, and the place of its type. Those due together stand in the order set."""

Body = tuple[Numbers, tuple[tuple[int, int], ...]]
"""The points, and the timers counted from now."""

_BREATH = -1
"""In place of a type, for the timer of breath."""
_DEAD: Body = ((), ())
_STEPS_A_BODY, _STEPS_A_MOVE, _STEPS_A_TIMER = 20_000, 1_000, 3_000


class Victim(NamedTuple):
    dose: Numbers
    """The points that one wound delivers, past armor and resistances."""
    half_lives_ms: Numbers
    injury_factor: int
    most_points: int
    breath_ms: int | None
    breathless_at: tuple[frozenset[int], ...]
    """For each type, the degrees at which it stops the breath."""


class Attacks(NamedTuple):
    number: int
    chance: Fraction
    every_ms: int


class Suffering(NamedTuple):
    """Counted in ways, out of `total`."""

    total: int
    peaks: list[dict[int, int]]
    """For each type, the ways for each degree to be its highest."""
    times_ms: list[dict[int, int]]
    """For each type and degree, the time spent alive with points at it, summed over the ways."""
    dead: int


def _set(timers: Timers, due_ms: int, place: int) -> None:
    timers.append((due_ms, place))
    timers.sort(key=itemgetter(0))


def _follow_breath(victim: Victim, points: list[int], timers: Timers, now_ms: int) -> None:
    if victim.breath_ms is None:
        return
    pools = zip(points, victim.breathless_at, strict=True)
    if not any(held // victim.injury_factor in degrees for held, degrees in pools):
        timers[:] = [timer for timer in timers if timer[1] != _BREATH]
    elif all(place != _BREATH for _, place in timers):
        _set(timers, now_ms + victim.breath_ms, _BREATH)


def _wounded(victim: Victim, body: Body) -> tuple[Body, Numbers]:
    """The body after a wound, and its degrees."""
    points, timers = list(body[0]), list(body[1])
    for place, dose in enumerate(victim.dose):
        if dose:
            points[place] = min(points[place] + dose, victim.most_points)
            timers = [timer for timer in timers if timer[1] != place]
            _set(timers, victim.half_lives_ms[place], place)
            _follow_breath(victim, points, timers, 0)
    return (tuple(points), tuple(timers)), tuple(held // victim.injury_factor for held in points)


def _waited(victim: Victim, body: Body, span_ms: int) -> tuple[Body, list[tuple[Numbers, int]]]:
    """The body after some time, and how long it held each set of points on the way."""
    points, timers, now_ms, held = list(body[0]), list(body[1]), 0, []
    while timers and timers[0][0] <= span_ms:
        due_ms, place = timers.pop(0)
        held.append((tuple(points), due_ms - now_ms))
        now_ms = due_ms
        if place == _BREATH:
            return _DEAD, held
        points[place] //= 2
        if points[place]:
            _set(timers, now_ms + victim.half_lives_ms[place], place)
        _follow_breath(victim, points, timers, now_ms)
    held.append((left := tuple(points), span_ms - now_ms))
    return (left, tuple([(due_ms - span_ms, place) for due_ms, place in timers])), held


class _Peaks:
    """The ways for each type's highest degree so far to be at most 0, 1, 2…, in one integer.

    Two such counts are added with one addition, and a wound clears the degrees below its own.
    """

    def __init__(self, highest: list[int], total: int) -> None:
        self._width = total.bit_length()
        self._starts = list(accumulate((top + 1 for top in highest), initial=0))
        self.bits = self._starts[-1] * self._width
        self.untouched = ((1 << self.bits) - 1) // ((1 << self._width) - 1)
        self.shift = self.bits - self._width
        """Leaves the count of all the ways."""

    def mask(self, degrees: Numbers) -> int:
        spans = zip(self._starts, self._starts[1:], degrees, strict=False)
        width = self._width
        return sum((1 << end * width) - (1 << (start + low) * width) for start, end, low in spans)

    def by_degree(self, packed: int) -> Iterator[dict[int, int]]:
        slot = (1 << self._width) - 1
        for start, end in pairwise(self._starts):
            at_most = [0, *(packed >> place * self._width & slot for place in range(start, end))]
            yield {
                n: more - less for n, (less, more) in enumerate(pairwise(at_most)) if more > less
            }


class _Bodies:
    """Each body by number, with what becomes of it, worked out once."""

    def __init__(self, victim: Victim, peaks: _Peaks, budget: Budget) -> None:
        self._victim, self._peaks, self._budget = victim, peaks, budget
        self._numbers: dict[Body, int] = {}
        self._bodies: list[Body] = []
        self.wounded, self.waited = cache(self._wounded), cache(self._waited)

    def number(self, body: Body) -> int:
        if (number := self._numbers.setdefault(body, len(self._bodies))) == len(self._bodies):
            self._budget.spend(_STEPS_A_BODY + self._peaks.bits)
            self._bodies.append(body)
        return number

    def _wounded(self, number: int) -> tuple[int, int]:
        body, degrees = _wounded(self._victim, self._bodies[number])
        return self.number(body), self._peaks.mask(degrees)

    def _waited(self, number: int, span_ms: int) -> tuple[int, list[tuple[Numbers, int]]]:
        body, held = _waited(self._victim, self._bodies[number], span_ms)
        self._budget.spend(len(held) * _STEPS_A_TIMER)
        return self.number(body), held


def suffering(victim: Victim, attacks: Attacks, budget: Budget) -> Suffering:
    hits, sides = attacks.chance.as_integer_ratio()
    total, factor = sides**attacks.number, victim.injury_factor
    highest = [min(dose * attacks.number, victim.most_points) // factor for dose in victim.dose]
    budget.spend((sum(highest) + len(highest)) ** 2 * total.bit_length() / DIGIT_BITS)
    peaks = _Peaks(highest, total)
    bodies = _Bodies(victim, peaks, budget)
    the_dead, shift, misses = bodies.number(_DEAD), peaks.shift, sides - hits
    living, dead = {bodies.number(((0,) * len(highest), ())): peaks.untouched}, 0
    waits: dict[int, defaultdict[int, int]] = defaultdict(lambda: defaultdict(int))
    steps_a_move = _STEPS_A_MOVE + peaks.bits // 2 + (total.bit_length() // DIGIT_BITS) ** 2
    for left in range(attacks.number - 1, -1, -1):
        budget.spend(len(living) * steps_a_move)
        struck: defaultdict[int, int] = defaultdict(int)
        for body, ways in living.items():
            if hits:
                worse, mask = bodies.wounded(body)
                struck[worse] += (ways & mask) * hits
            if misses:
                struck[body] += ways * misses
        span_ms, living = attacks.every_ms if left else limits.CLOCK_MS, defaultdict(int)
        scale, waiting = sides**left, waits[span_ms]
        for body, ways in struck.items():
            waiting[body] += (ways >> shift) * scale
            living[bodies.waited(body, span_ms)[0]] += ways
        dead = dead * sides + living.pop(the_dead, 0)
    time_with: defaultdict[Numbers, int] = defaultdict(int)
    for span_ms, waiting in waits.items():
        for body, ways in waiting.items():
            for points, held_ms in bodies.waited(body, span_ms)[1]:
                time_with[points] += ways * held_ms
    times_ms: list[dict[int, int]] = [defaultdict(int) for _ in highest]
    for points, time_ms in time_with.items():
        for place, held in enumerate(points):
            if held:
                times_ms[place][held // factor] += time_ms
    highs = list(peaks.by_degree(dead + sum(living.values())))
    return Suffering(total, highs, times_ms, dead >> shift)
