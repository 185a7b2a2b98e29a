"""A series of attacks that each may deliver a venom, weighed over every way that they can fall.

Between attacks nothing is left to chance, so each body is followed from one timer to the next.
"""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from afflict.engine.chances import Budget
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
_STEPS_A_BODY = 60_000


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


def suffering(victim: Victim, attacks: Attacks, budget: Budget) -> Suffering:
    hits, sides = attacks.chance.as_integer_ratio()
    total, none = sides**attacks.number, (0,) * len(victim.dose)
    wounded = cache(lambda body: _wounded(victim, body))
    waited = cache(lambda body, span_ms: _waited(victim, body, span_ms))
    # For each body, the ways to have come to it with each set of highest degrees.
    bodies: dict[Body, dict[Numbers, int]] = {(none, ()): {none: total}}
    time_with: defaultdict[Numbers, int] = defaultdict(int)

    def pass_time(body: Body, pasts: dict[Numbers, int], span_ms: int) -> dict[Numbers, int]:
        later, held = waited(body, span_ms)
        ways = sum(pasts.values())
        for points, held_ms in held:
            time_with[points] += ways * held_ms
        return after.setdefault(later, {})

    for left in range(attacks.number, 0, -1):
        span_ms = attacks.every_ms if left > 1 else limits.CLOCK_MS
        steps = 2_000 + total.bit_length()
        budget.spend(sum(_STEPS_A_BODY + len(pasts) * steps for pasts in bodies.values()))
        struck: dict[Body, dict[Numbers, int]] = {}
        after = {_DEAD: bodies.pop(_DEAD, {})}
        for body, pasts in bodies.items():
            if hits:
                worse, degrees = wounded(body)
                into = struck.setdefault(worse, {})
                for peak, ways in pasts.items():
                    higher = tuple(map(max, peak, degrees))
                    into[higher] = into.get(higher, 0) + ways // sides * hits
            if hits < sides:
                into = struck.setdefault(body, {})
                for peak, ways in pasts.items():
                    into[peak] = into.get(peak, 0) + ways // sides * (sides - hits)
        for body, pasts in struck.items():
            into = pass_time(body, pasts, span_ms)
            for peak, ways in pasts.items():
                into[peak] = into.get(peak, 0) + ways
        bodies = after
    peaks: list[dict[int, int]] = [defaultdict(int) for _ in none]
    times_ms: list[dict[int, int]] = [defaultdict(int) for _ in none]
    for pasts in bodies.values():
        for peak, ways in pasts.items():
            for place, degree in enumerate(peak):
                peaks[place][degree] += ways
    for points, time_ms in time_with.items():
        for place, held in enumerate(points):
            if held and time_ms:
                times_ms[place][held // victim.injury_factor] += time_ms
    return Suffering(total, peaks, times_ms, sum(bodies[_DEAD].values()))
