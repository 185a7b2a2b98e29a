"""One run of a simulation, written out as a script that `afflict run` plays."""

from collections.abc import Iterable, Iterator

from afflict.engine.dice import show_roll
from afflict.engine.language.parser import split_rolls
from afflict.engine.language.refusals import Refused
from afflict.engine.setup import Begin, Seed, SetDice
from afflict.events.event import Event, Rolled
from afflict.events.shared import DiceModeSet, Seeded
from afflict.reading.view import View
from afflict.simulate.plan import Plan


def _with_dice(command: str, events: Iterable[Event]) -> str:
    """Every die typed, so that it falls the same under any seed, and after any `amend`."""
    rolls = [show_roll(event.dice.faces) for event in events if isinstance(event, Rolled)]
    return f"{' '.join(split_rolls(command)[0])} rolls {'; '.join(rolls)}" if rolls else command


def from_script(plan: Plan, seed: int) -> Iterator[str]:
    for step in plan.steps:
        if step.expects:
            yield f"# {step.text}"  # It would stop the script in a run where it does not hold.
        elif step.verb == SetDice.verb:
            yield "dice auto"
        elif step.verb == Seed.verb:
            yield f"seed {seed}"
        else:
            yield step.text
        if step.verb == Begin.verb and plan.seed is None:
            yield f"seed {seed}"


def from_log(plan: Plan, seed: int, view: View, at: int | None) -> Iterator[str]:
    if view.player:
        raise Refused("a run's script tells the whole log, so it is not for the players")
    last = view.head if at is None else view.entry_number(at)
    for span in sorted(view.history.spans_in_effect(last)):
        for entry in view.entries(*span):
            if not any(isinstance(event, Seeded | DiceModeSet) for event in entry.events):
                yield _with_dice(entry.command, entry.events)
            if entry.number == 1:
                yield f"seed {seed}"
    yield f"# The simulation goes on from entry {last}."
    run = plan.begin(seed)
    for index, (step, line) in enumerate(zip(plan.steps, from_script(plan, seed), strict=False)):
        try:
            played = not step.expects and index >= plan.settled
            yield _with_dice(line, run.play(step) if played else ())
        except Refused:
            yield line
            return
