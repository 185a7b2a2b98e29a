"""One run of a simulation, written out as a script that `afflict run` plays."""

from collections.abc import Iterable, Iterator

from afflict.engine.dice import show_dice
from afflict.engine.language.parser import split_rolls
from afflict.engine.language.refusals import Refused
from afflict.engine.setup import Begin, Seed, SetDice
from afflict.events.event import Event, Rolled
from afflict.events.shared import DiceModeSet, Seeded
from afflict.reading.view import View
from afflict.simulate.endings import play
from afflict.simulate.plan import Plan
from afflict.simulate.runs import Played, Step


def _with_dice(command: str, events: Iterable[Event]) -> str:
    """Every die typed, so that it falls the same under any seed, and after any `amend`."""
    rolls = [show_dice(event.dice) for event in events if isinstance(event, Rolled)]
    return f"{' '.join(split_rolls(command)[0])} rolls {'; '.join(rolls)}" if rolls else command


def _rewritten(step: Step, seed: int) -> str:
    if step.expects:
        return f"# {step.text}"  # It would stop the script in a run where it does not hold.
    if step.verb == SetDice.verb:
        return "dice auto"
    return f"seed {seed}" if step.verb == Seed.verb else step.text


def _steps(plan: Plan, seed: int) -> Iterator[Played]:
    """Every step that the run comes to, those of the fight and one that is refused included."""
    run = plan.begin(seed)
    transcript = run.transcript = list[Played]()
    play(plan, run)
    yield from (Played(step, ()) for step in plan.steps[: plan.settled])
    yield from transcript


def _lines(plan: Plan, seed: int, *, typed: bool) -> Iterator[str]:
    for step, events in _steps(plan, seed):
        line = _rewritten(step, seed)
        if events is None:
            yield f"note passed over: {line}"
        else:
            yield _with_dice(line, events) if typed else line
        if step.verb == Begin.verb and plan.seed is None:
            yield f"seed {seed}"


def from_script(plan: Plan, seed: int) -> Iterator[str]:
    return _lines(plan, seed, typed=False)


def from_log(plan: Plan, seed: int, view: View, at: int | None) -> Iterator[str]:
    if view.player:
        raise Refused("a run's script tells the whole log, so it is not for the players")
    last = view.head if at is None else view.entry_number(at)
    for span in view.history.in_effect(1, last).spans:
        for entry in view.entries(*span):
            if not any(isinstance(event, Seeded | DiceModeSet) for event in entry.events):
                yield _with_dice(entry.command, entry.events)
            if entry.number == 1:
                yield f"seed {seed}"
    yield f"# The simulation goes on from entry {last}."
    yield from _lines(plan, seed, typed=True)
