"""Exact odds against icepool's fastest idiom, with every cache cold and the fractions compared.

Run it with `python -m benchmarks.odds`.
"""

import sys
from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from time import process_time
from typing import Any

import icepool

from afflict.odds import odds
from benchmarks.measuring import Row, agree, interleaved, time_text

CONTESTS = ((5, 3), (13, 8), (20, 10), (40, 20))
AT_LEAST = 10

Chances = dict[int, Fraction]


def _ours(question: str) -> Chances:
    """The whole public call: reading the question, every figure, and writing out the fractions."""
    outcomes = odds(question).distributions["damage"].outcomes
    return {each.value: each.fraction or Fraction() for each in outcomes}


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


def _theirs(build: Callable[[], Any]) -> Chances:
    die = build()
    return {value: Fraction(ways, die.denominator()) for value, ways in die.items() if ways}


def _cpu_seconds(job: Callable[[], Chances]) -> float:
    _forget()
    start = process_time()
    job()
    return process_time() - start


def _row(name: str, question: str, build: Callable[[], Any], rounds: int) -> Row:
    jobs = partial(_ours, question), partial(_theirs, build)
    agree(name, *(job() for job in jobs))
    ours, theirs = interleaved(*(partial(_cpu_seconds, job) for job in jobs), rounds=rounds)
    against = f"icepool {time_text(theirs)}"
    return Row(f"Exact odds, {name}", time_text(ours), against, theirs / ours, AT_LEAST)


def measure() -> list[Row]:
    rows = [
        _row(f"{a} v {d}", f"pierce {a} vs {d}", partial(_contest, a, d), 3 if a > 20 else 15)
        for a, d in CONTESTS
    ]
    chain = partial(_chain, 13, 3, 30)
    return [*rows, _row("poison 13 v 3, 30 hit points", "poison 13 vs 3 hp=30", chain, 15)]


if __name__ == "__main__":
    for row in measure():
        print(f"{row.measure}: {row.ours}, {row.against}, {row.ratio:.0f}×")
