"""Counting how runs turn out. Counts are whole numbers, so they add up alike in any batches."""

from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from afflict.engine.language import limits
from afflict.engine.language.refusals import Refused
from afflict.engine.ruleset import Sheet
from afflict.engine.sheets import flattened, sheet_of
from afflict.simulate.fights import play_fight
from afflict.simulate.plan import Plan
from afflict.simulate.repeats import Repeats
from afflict.simulate.runs import Run


class Seen(NamedTuple):
    runs: int
    seed: int
    """The first in which it was."""


Topic = tuple[Hashable, ...]
Tally = dict[Topic, dict[Any, Seen]]
"""For each topic, the runs that gave each value. It grows with the values, not with the runs."""

Finding = tuple[Topic, Hashable]

REFUSED, PASSED_OVER, EXPECTED = "refused", "passed over", "expected"
TIME, SHEET, IN_PLAY, NUMBER, WORD = "time", "sheet", "in play", "number", "word"
WINNER, ROUNDS, FELL, FELL_AFTERWARDS = "winner", "rounds", "fell", "fell afterwards"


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


class Stop(NamedTuple):
    """The refusal that ended a run."""

    place: int
    """In the plan's steps. The fight comes after the last."""
    refusal: Refused


def play(plan: Plan, run: Run) -> list[Finding] | Stop:
    """One run to its end, with what was seen on the way."""
    found: list[Finding] = []
    place = plan.settled
    try:
        for step in plan.steps[place:]:
            if step.expects:
                found.append(((EXPECTED, place), run.holds(step)))
            elif run.play(step) is None:
                found.append(((PASSED_OVER,), place))
            place += 1
        if plan.fight:
            winner, rounds, fallen, fallen_afterwards = play_fight(run, plan.fight)
            found += [((WINNER,), winner), ((ROUNDS,), rounds)]
            found += [((FELL,), name) for name in fallen]
            found += [((FELL_AFTERWARDS,), name) for name in fallen_afterwards]
    except Refused as refusal:
        return Stop(place, refusal)
    found.append(((TIME,), run.state.time_ms))
    return found


class End(NamedTuple):
    """All that is counted of one run."""

    findings: tuple[Finding, ...]
    sheets: tuple[tuple[str, bytes], ...]
    """By name, and packed, so that equal ones are taken apart only once."""


@lru_cache(maxsize=1)
def _repeats_of(plan_id: int) -> Repeats[End]:
    """A process keeps them from one batch of a plan to the next."""
    return Repeats()


def _end_of(plan: Plan, seed: int, repeats: Repeats[End]) -> End:
    """A run that is refused counts towards nothing but its refusal."""
    run = plan.begin(seed)
    if plan.repeats and repeats.wants_more:
        run.transcript = []
    if isinstance(found := play(plan, run), Stop):
        return End((((REFUSED,), found.place),), ())
    ruleset, state = run.ruleset, run.state
    cast = state.characters.items()
    end = End(
        tuple(found),
        tuple(
            [(name, msgspec.msgpack.encode(sheet_of(ruleset, who, state))) for name, who in cast]
        ),
    )
    if run.transcript is not None and not (run.failed_half_way or state.seal):
        repeats.add((event for _, events in run.transcript for event in events or ()), end)
    return end


def tally_runs(plan: Plan, first_seed: int, runs: int) -> Tally:
    repeats, ends = _repeats_of(plan.id), dict[End, list[int]]()
    for number in range(first_seed, first_seed + runs):
        seed = number % (limits.SEED + 1)
        end = repeats.end_of(seed) or _end_of(plan, seed, repeats)
        ends.setdefault(end, [0, seed])[0] += 1
    tally: Tally = {}
    for end, (alike, seed) in ends.items():
        for topic, value in end.findings:
            _note(tally, topic, value, alike, seed)
        for sheet in end.sheets:
            _note(tally, (SHEET,), sheet, alike, seed)
    for (name, packed), (alike, seed) in tally.pop((SHEET,), {}).items():
        _note(tally, (IN_PLAY,), name, alike, seed)
        for kind, key, value in _readings_of(packed):
            _note(tally, (kind, name, key), value, alike, seed)
    return tally
