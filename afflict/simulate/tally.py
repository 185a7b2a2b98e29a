"""Counting how runs turn out. Counts are whole numbers, so they add up alike in any batches."""

from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

import msgspec

from afflict.engine.language import limits
from afflict.engine.language.refusals import Refused
from afflict.engine.ruleset import Sheet
from afflict.engine.sheets import flattened, sheet_of
from afflict.simulate.plan import Plan
from afflict.simulate.runs import Run


class Seen(NamedTuple):
    runs: int
    seed: int
    """The first in which it was."""


Topic = tuple[Hashable, ...]
Tally = dict[Topic, dict[Any, Seen]]
"""For each topic, the runs that gave each value. It grows with the values, not with the runs."""

TIME, REFUSED, EXPECTED, NUMBER, WORD = "time", "refused", "expected", "number", "word"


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


def play(plan: Plan, seed: int, tally: Tally) -> tuple[Run, Refused | None]:
    """One run, up to its end or its first refusal."""
    run = plan.begin(seed)
    for index in range(plan.settled, len(plan.steps)):
        step = plan.steps[index]
        try:
            if step.expects:
                _note(tally, (EXPECTED, index), run.holds(step.text), 1, seed)
            else:
                run.play(step)
        except Refused as refusal:
            _note(tally, (REFUSED,), index, 1, seed)
            return run, refusal
    return run, None


def tally_runs(plan: Plan, first_seed: int, runs: int) -> Tally:
    tally: Tally = {}
    ruleset, encode = plan.ruleset, msgspec.msgpack.Encoder().encode
    # Most sheets end as others did, and are taken apart once.
    endings: dict[tuple[str, bytes], list[Any]] = {}
    for number in range(first_seed, first_seed + runs):
        seed = number % (limits.SEED + 1)
        state = play(plan, seed, tally)[0].state
        _note(tally, (TIME,), state.time_ms, 1, seed)
        for name, who in state.characters.items():
            sheet = sheet_of(ruleset, who, state)
            endings.setdefault((name, encode(sheet)), [0, seed, sheet])[0] += 1
    for (name, _), (alike, seed, sheet) in endings.items():
        for kind, key, value in _readings(sheet):
            _note(tally, (kind, name, key), value, alike, seed)
    return tally
