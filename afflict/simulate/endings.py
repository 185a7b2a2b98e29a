"""Playing a run to its end, and what is counted of it."""

from collections.abc import Hashable
from typing import NamedTuple

import msgspec

from afflict.engine.language.refusals import Refused
from afflict.engine.sheets import sheet_of
from afflict.simulate.fights import play_fight
from afflict.simulate.plan import Plan
from afflict.simulate.runs import Run

Topic = tuple[Hashable, ...]
Findings = tuple[tuple[Topic, Hashable], ...]
"""What was seen in one run, as a value for each topic."""

REFUSED, PASSED_OVER, EXPECTED, TIME, SHEET = "refused", "passed over", "expected", "time", "sheet"
WINNER, ROUNDS, FELL, FELL_AFTERWARDS = "winner", "rounds", "fell", "fell afterwards"


class Stop(NamedTuple):
    """The refusal that ended a run."""

    place: int
    """In the plan's steps. The fight comes after the last."""
    refusal: Refused


def take_step(plan: Plan, run: Run, place: int) -> Findings:
    """The place after the last step is that of the fight, if any, and of reading the sheets."""
    if place < len(plan.steps):
        step = plan.steps[place]
        if step.expects:
            return (((EXPECTED, place), run.holds(step)),)
        return (((PASSED_OVER,), place),) if run.play(step) is None else ()
    found: list[tuple[Topic, Hashable]] = []
    if plan.fight:
        winner, rounds, fallen, fallen_afterwards = play_fight(run, plan.fight)
        found += [((WINNER,), winner), ((ROUNDS,), rounds)]
        found += [((FELL,), name) for name in fallen]
        found += [((FELL_AFTERWARDS,), name) for name in fallen_afterwards]
    for name, who in run.state.characters.items():
        # Sheets are packed, so that equal ones are taken apart only once.
        packed = msgspec.msgpack.encode(sheet_of(run.ruleset, who, run.state))
        found.append(((SHEET,), (name, packed)))
    return (*found, ((TIME,), run.state.time_ms))


def play(plan: Plan, run: Run, first: int | None = None) -> Findings | Stop:
    """To its end, from a place or else from where every run begins."""
    found: Findings = ()
    for place in range(plan.settled if first is None else first, len(plan.steps) + 1):
        try:
            found += take_step(plan, run, place)
        except Refused as refusal:
            return Stop(place, refusal)
    return found
