"""Counting how runs turn out. Counts are whole numbers, so they add up alike in any batches."""

from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from afflict.engine.language import limits
from afflict.engine.ruleset import Sheet
from afflict.engine.sheets import flattened
from afflict.simulate.endings import REFUSED, SHEET, Findings, Stop, Topic
from afflict.simulate.plan import Plan
from afflict.simulate.repeats import Repeats


class Seen(NamedTuple):
    runs: int
    seed: int
    """The first in which it was."""


Tally = dict[Topic, dict[Any, Seen]]
"""For each topic, the runs that gave each value. It grows with the values, not with the runs."""

IN_PLAY, NUMBER, WORD = "in play", "number", "word"


def _note(tally: Tally, topic: Topic, value: Hashable, runs: int, seed: int) -> None:
    values = tally.setdefault(topic, {})
    before = values.get(value)
    values[value] = Seen(before.runs + runs, before.seed) if before else Seen(runs, seed)


def add(tally: Tally, later: Tally) -> None:
    for topic, values in later.items():
        for value, (runs, seed) in values.items():
            _note(tally, topic, value, runs, seed)


def _readings(sheet: Sheet) -> Iterator[tuple[str, str, int | str]]:
    """A list of dice counts as their sum, and a list of words as its length and as each word."""
    for key, value in flattened(sheet).items():
        if isinstance(value, int):
            yield NUMBER, key, value
        elif value is None or isinstance(value, str):
            yield WORD, key, value or "none"
        elif isinstance(value, list) and all(isinstance(each, int) for each in value):
            yield NUMBER, key, sum(value)
        elif isinstance(value, list) and all(isinstance(each, str) for each in value):
            yield NUMBER, key, len(value)
            yield from ((WORD, key, word) for word in dict.fromkeys(value))


@lru_cache(maxsize=1024)
def _readings_of(packed: bytes) -> list[tuple[str, str, int | str]]:
    return list(_readings(msgspec.msgpack.decode(packed)))


@lru_cache(maxsize=1)
def _repeats_of(plan_id: int) -> Repeats:
    """A worker keeps them from one batch of a plan to the next."""
    return Repeats()


def tally_runs(plan: Plan, first_seed: int, runs: int) -> Tally:
    """A run that is refused counts towards nothing but its refusal."""
    repeats, alike = _repeats_of(plan.id), dict[Findings, list[int]]()
    for number in range(first_seed, first_seed + runs):
        seed = number % (limits.SEED + 1)
        found = repeats.play(plan, seed)
        if isinstance(found, Stop):
            found = (((REFUSED,), found.place),)
        alike.setdefault(found, [0, seed])[0] += 1
    tally: Tally = {}
    for findings, (count, seed) in alike.items():
        for topic, value in findings:
            _note(tally, topic, value, count, seed)
    for (name, packed), (count, seed) in tally.pop((SHEET,), {}).items():
        _note(tally, (IN_PLAY,), name, count, seed)
        for kind, key, value in _readings_of(packed):
            _note(tally, (kind, name, key), value, count, seed)
    return tally
