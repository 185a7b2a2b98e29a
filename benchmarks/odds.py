"""Exact odds against icepool's fastest idiom, with every cache cold and the fractions compared."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache, partial
from typing import Any

import icepool

from afflict.odds import odds
from benchmarks.campaigns import Campaigns
from benchmarks.measuring import Row, agree, cpu_timed, interleaved, speed_row

CONTESTS = ((5, 3), (13, 8), (20, 10), (40, 20))
AT_LEAST = 10
HOUR_MS, DAY_MS = 3_600_000, 86_400_000

Found = dict[str, Any]
"""Distributions, as chances by value, and figures, under the keys that `odds` gives them."""


def _ours(question: str, keys: Iterable[str]) -> Found:
    """The whole public call: reading the question, every figure, and writing out the fractions."""
    answer = odds(question)
    found = {key: answer.figures[key].exact for key in keys if key not in answer.distributions}
    drawn = ((key, answer.distributions[key].outcomes) for key in keys if key not in found)
    return found | {key: {each.value: each.exact for each in outcomes} for key, outcomes in drawn}


def _contest(attack: int, defense: int) -> Any:
    """Keeping only the dice that are paired, before pairing them, is what makes it fastest."""
    paired, d6 = min(attack, defense), icepool.Die(range(1, 7))
    ours, theirs = d6.pool(attack).highest(paired), d6.pool(defense).highest(paired)
    return ours.sort_pair(">", theirs).size() + (attack - paired)


def _chain(dice: int, defense: int, hp: int) -> Any:
    contest = cache(lambda size: _contest(size, defense))

    @cache
    def damage(size: int, left: int) -> Any:
        return contest(size).map(
            lambda score: min(score, left) if score == 0 or score >= left else rest(score, left)
        )

    def rest(score: int, left: int) -> Any:
        return damage(score, left - score) + score

    return damage(dice, hp)


def _saves(bonus: int, dc: int) -> Any:
    return icepool.d(20) + bonus >= dc


def _half_on_a_save(dice: int, dc: int, bonus: int, hp: int) -> Found:
    full = dice @ icepool.d(6)
    damage = _saves(bonus, dc).if_else(full // 2, full).clip(max_outcome=hp)
    return {"damage": damage, "mean_damage": damage.mean(), "down_chance": damage.probability(hp)}


def _durations(states: Any, step: Callable[..., Any], first_ms: int, every_ms: int) -> Found:
    """The chance of each duration, until less than 0.01% is left. A state that has ended is ()."""
    found, ended, time_ms = {}, states.probability(()), first_ms
    if ended:
        found[0] = ended
    step = cache(step)
    while 1 - ended > 1e-4:
        states = states.map(lambda state: step(*state) if state else (), star=False)
        found[time_ms], ended = states.probability(()) - ended, states.probability(())
        time_ms += every_ms
    found[time_ms - every_ms] += 1 - ended
    return {"duration_ms": {ms: str(chance) for ms, chance in found.items() if chance}}


def _until_beaten(first: int, dc: int, successes: int, every_ms: int, bonus: int, hp: int) -> Found:
    """Recursion over the hit points left is far quicker than icepool's absorbing chains."""
    saves, d6 = _saves(bonus, dc), icepool.d(6)

    @cache
    def damage(needed: int, left: int) -> Any:
        if not needed:
            return icepool.Die([0])
        return saves.if_else(damage(needed - 1, left), hurt(d6, needed, left))

    def hurt(die: Any, needed: int, left: int) -> Any:
        return die.map(lambda roll: left if roll >= left else damage(needed, left - roll) + roll)

    passes = saves.probability(True)

    @cache
    def rolls(needed: int, left: int) -> Fraction:
        if not needed or left <= 0:
            return Fraction()
        failed = sum((rolls(needed, left - roll) for roll in range(1, 7)), Fraction()) / 6
        return Fraction(1 + passes * rolls(needed - 1, left) + (1 - passes) * failed)

    def state(needed: int, left: int) -> tuple[int, ...]:
        return (needed, left) if needed and left > 0 else ()

    def save(needed: int, left: int) -> Any:
        failed = d6.map(lambda roll: state(needed, left - roll))
        return saves.if_else(state(needed - 1, left), failed)

    opening = first @ d6
    caught = opening.map(lambda roll: state(successes, hp - roll))
    mean = sum(ways * rolls(successes, hp - roll) for roll, ways in opening.items())
    return _durations(caught, save, every_ms, every_ms) | {
        "damage": saves.if_else(0, hurt(opening, successes, hp)),
        "mean_duration_ms": mean / opening.denominator() * every_ms,
    }


def _sewer_plague(bonus: int) -> Found:
    def dawn(level: int) -> Any:
        return (
            level
            if level in (0, 6)
            else _saves(bonus - 2 * level, 11).if_else(level - 1, level + 1)
        )

    end = icepool.Die([1]).map(dawn, repeat="inf")
    dawns = icepool.Die([1]).mean_time_to_absorb(dawn)

    def day(onset: int, level: int) -> Any:
        if onset > 1:
            return onset - 1, level
        return dawn(level).map(lambda after: (1, after) if 0 < after < 6 else ())

    caught = icepool.d(4).map(lambda days: (days, 1))
    return _durations(caught, day, DAY_MS + 6 * HOUR_MS, DAY_MS) | {
        "death_chance": _saves(bonus, 11).probability(False) * end.probability(6),
        "mean_duration_ms": (icepool.d(4).mean() + dawns - 1) * DAY_MS + 6 * HOUR_MS,
    }


def _bites(dose: int, hits: int) -> Found:
    """A bite each 10 s that lands 3 times in 5, on an injury factor of 10."""

    def attack(state: tuple[int, int, int], lands: bool) -> tuple[int, int, int]:
        points, age, peak = state
        if lands:
            points, age = min(points + dose, 100), 0
        return points, age, max(peak, points // 10)

    def wait(points: int, age: int, peak: int) -> tuple[int, int, int]:
        return (points // 2, 0, peak) if age == 5 or not points else (points, age + 1, peak)

    states, times = icepool.Die([(0, 0, 0)]), defaultdict[int, Fraction](Fraction)
    for left in range(hits, 0, -1):
        states = icepool.map(attack, states, icepool.coin(3, 5), star=False)
        spent = defaultdict[int, int](int)
        for (points, age, _), ways in states.items():
            spent[points // 10] += ways * (10_000 if left > 1 else 60_000 - age * 10_000)
            while left == 1 and (points := points // 2):
                spent[points // 10] += ways * 60_000
        for degree, time_ms in spent.items():
            times[degree] += Fraction(time_ms, states.denominator())
        states = states.map(wait, star=True)
    found = {f"A_degree_{degree}_ms": time_ms for degree, time_ms in times.items() if degree}
    return found | {"A_peak_degree": states.marginals[2]}


def _forget() -> None:
    """icepool keeps its work in shared evaluators, cached functions and a table of binomials."""
    for name, module in sys.modules.items():
        if name.startswith("icepool"):
            for key, value in vars(module).items():
                if key == "comb_row_cache":
                    value.clear()
                elif isinstance(value, icepool.MultisetEvaluator):
                    vars(value).pop("_cache", None)
                elif hasattr(type(value), "cache_clear"):
                    value.cache_clear()


def _theirs(build: Callable[[], Found]) -> Found:
    def written(found: Any) -> Any:
        if not isinstance(found, icepool.Die):
            return found if isinstance(found, dict) else str(found)
        total = found.denominator()
        return {value: str(Fraction(ways, total)) for value, ways in found.items() if ways}

    return {key: written(each) for key, each in build().items()}


def _cpu_seconds(job: Callable[[], Found]) -> float:
    _forget()
    return cpu_timed(job)


def _row(question: str, build: Callable[[], Found], rounds: int = 15) -> Row:
    expected = _theirs(build)
    agree(question, _ours(question, expected), expected)
    jobs = partial(_ours, question, expected), partial(_theirs, build)
    ours, theirs = interleaved(*(partial(_cpu_seconds, job) for job in jobs), rounds=rounds)
    return speed_row(f"`{question}`", ours, theirs, AT_LEAST)


def _damage(build: Callable[..., Any], *arguments: int) -> Callable[[], Found]:
    return lambda: {"damage": build(*arguments)}


def measure(_: Campaigns) -> list[Row]:
    return [
        *(
            _row(f"pierce {a} vs {d}", _damage(_contest, a, d), 3 if a > 20 else 15)
            for a, d in CONTESTS
        ),
        _row("poison 13 vs 3 hp=30", _damage(_chain, 13, 3, 30)),
        _row("wyvern-poison vs 2 hp=30", partial(_half_on_a_save, 7, 14, 2, 30)),
        _row("purple-worm-poison vs 5 hp=50", partial(_half_on_a_save, 10, 21, 5, 50)),
        _row("burnt-othur-fumes vs 2 hp=30", partial(_until_beaten, 3, 13, 3, 6000, 2, 30)),
        _row("pale-tincture vs 2 hp=60", partial(_until_beaten, 1, 16, 7, DAY_MS, 2, 60), 5),
        _row("sewer-plague vs 2", partial(_sewer_plague, 2)),
        _row("A15 vs 10 hits=6 chance=60% every=10s", partial(_bites, 15, 6)),
        _row("A7 vs 10 hits=30 chance=60% every=10s", partial(_bites, 7, 30), 5),
    ]
