"""The chance of each time at which a chain of chances stops."""

from collections import defaultdict
from collections.abc import Hashable
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from afflict.engine.chances import Budget, fraction_steps
from afflict.engine.language.limits import CLOCK_MS
from afflict.rulesets.d20.odds.chains import Chain
from afflict.rulesets.d20.odds.timeline import Timeline

_STEPS_A_MOVE = 500


class Durations(NamedTuple):
    stops: dict[int, Fraction]
    """By time, the chance that it is over then, or that the victim goes down or dies."""
    going: Fraction
    """The chance that it lasts longer than any of them."""


def durations(chain: Chain, hp: int | None, negligible: float, budget: Budget) -> Durations:
    """Followed until the chance that it goes on is negligible."""
    if hp is None:
        return _whatever_the_damage(chain, negligible, budget)
    timeline = Timeline.of(chain, hp, budget)
    timeline.follow(CLOCK_MS, negligible)
    return Durations(timeline.stops, timeline.going)


def _whatever_the_damage(chain: Chain, negligible: float, budget: Budget) -> Durations:
    """With no hit points to follow, a chance is a whole number, which is several times quicker."""
    numbers: dict[Hashable, int] = {key: number for number, key in enumerate(chain)}
    places = list(chain.values())
    scales = [lcm(*(chances.total for _, chances in place.moves)) for place in places]
    moves = [
        [(numbers.get(to), sum(each.ways) * scale // each.total) for to, each in place.moves]
        for place, scale in zip(places, scales, strict=True)
    ]
    due: defaultdict[int, defaultdict[int, int]] = defaultdict(lambda: defaultdict(int))
    due[places[0].wait_ms][0] = going = total = 1
    stops: dict[int, Fraction] = {}
    while due and going / total > negligible and (now_ms := min(due)) <= CLOCK_MS:
        leaving, stopping = due.pop(now_ms), 0
        scale = lcm(*(scales[number] for number in leaving))
        going, total = going * scale, total * scale
        count = sum(map(len, due.values())) + sum(len(moves[number]) for number in leaving)
        bits = total.bit_length()
        budget.spend(count * (_STEPS_A_MOVE + bits) + fraction_steps(bits))
        for waiting in due.values():
            for number in waiting:
                waiting[number] *= scale
        for number, ways in leaving.items():
            share = ways * (scale // scales[number])
            for to, weight in moves[number]:
                if to is None:
                    stopping += share * weight
                else:
                    due[now_ms + places[to].wait_ms][to] += share * weight
        going -= stopping
        chance = Fraction(stopping, total)
        stops[now_ms] = stops[now_ms] + chance if now_ms in stops else chance
    return Durations(stops, Fraction(going, total))
