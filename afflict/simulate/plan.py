"""A script read once, for many runs. Any typo in it is refused here."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import NamedTuple
from uuid import uuid4

from afflict.campaign import ruleset_named_by
from afflict.engine.language.refusals import Malformed, Refused
from afflict.engine.language.words import tidy
from afflict.engine.prospects import future_state, use_the_books_tables
from afflict.engine.ruleset import AnyRuleset
from afflict.events.combat import Left
from afflict.events.event import AnyState
from afflict.events.shared import Removed, Seeded
from afflict.events.wording import folded
from afflict.reading.sheets import require_numbers
from afflict.reading.view import View
from afflict.rulesets import find_ruleset
from afflict.simulate.fights import Fight, Sides, check_fight, play_fight, sides_of
from afflict.simulate.runs import Played, Readings, Run, Step
from afflict.simulate.trial import TrialRun

_UNDOES = re.compile(r"(?:expect refused .*)?(?:undo|redo)\b", re.IGNORECASE)
_REHEARSES = re.compile(r"expect refused\b", re.IGNORECASE)


class Plan(NamedTuple):
    """All that a worker needs."""

    ruleset_name: str
    steps: tuple[Step, ...]
    readings: Readings
    settled: int
    """How many steps come before the first roll, and so are already part of `start`."""
    start: bytes
    undoes: bool
    seed: int | None
    """The seed that the script sets, if it sets one."""
    effort: int
    """Roughly how many events' worth of work one run is."""
    fight: Fight | None
    """What follows the steps."""
    sides: Sides
    repeatable: int
    """So many places, from the first, follow from the state and their own rolls alone."""
    id: int
    notes: tuple[str, ...] = ()

    @property
    def ruleset(self) -> AnyRuleset:
        return find_ruleset(self.ruleset_name)

    def begin(self, seed: int, state: bytes | None = None) -> Run:
        return Run(self.ruleset, state or self.start, seed, self.readings, remembers=self.undoes)


@contextmanager
def _at_line(name: str, number: int) -> Iterator[None]:
    try:
        yield
    except Refused as error:
        error.where = f"{name}, line {number}"
        raise


def _tidy_lines(lines: Iterable[str], name: str) -> list[Step]:
    tidied, unread = [], iter(lines)
    for number in count(1):
        with _at_line(name, number):  # Reading a line may fail too.
            if (line := next(unread, None)) is None:
                break
            if text := tidy(line):
                tidied.append(Step.of(number, text))
    return tidied


def _leave_out_the_secret(state: AnyState, steps: list[Step], fight: Fight | None) -> list[str]:
    """Those whose numbers the players lack cannot be played, so nothing may depend on them."""
    secret = [who for who in state.characters.values() if who.appearance is not None]
    for who in secret:
        name = re.compile(rf"(?<!\w){re.escape(who.name)}(?!\w)", re.IGNORECASE)
        fights = fight and (who.fighting if state.combat else not who.benched)
        if fights or any(name.search(step.text) for step in steps):
            require_numbers(who)
        if who.fighting:
            Left(who.name).reduce(state)
        Removed(who.name).reduce(state)
    return [f"{who.name}, whose numbers are secret, is left out." for who in secret]


def _starting_state(view: View, seen: AnyState, steps: list[Step]) -> AnyState:
    """Each run copies it, so it keeps only so much of the past as the steps can meet."""
    state = future_state(view.ruleset, seen)
    if any(step.verb in ("add", "rename") for step in steps):
        state.names = seen.names
    # A new hit must not be given the dice of an earlier one whose stack is still rolling. The
    # players have no count of earlier hits, so theirs are keyed on other names.
    for who in state.characters.values() if view.player else ():
        who.dice_as = f"{folded(who.name)}*"
    words = {word for who in state.characters.values() for word in who.dice_name.split()}
    counts = seen.occurrences.items()
    state.occurrences = {kind: n for kind, n in counts if not words.isdisjoint(kind.split())}
    return state


def read_plan(
    script: Iterable[str], name: str, view: View | None, at: int | None, fight: Fight | None
) -> Plan:
    lines, notes = _tidy_lines(script, name), []
    if view is not None and (lines or fight):
        notes = _leave_out_the_secret(seen := view.state(at), lines, fight)
        ruleset, state = view.ruleset, _starting_state(view, seen, lines)
        notes += use_the_books_tables(ruleset, state) if view.player else []
    elif view is not None:
        raise Malformed('say what happens next, as in --then "wait 1h"')
    elif lines:
        with _at_line(name, lines[0].line):
            ruleset = ruleset_named_by(lines[0].text)
        state = ruleset.new_state()
    else:
        raise Malformed(f"{name} has no commands; it should begin with `ruleset NAME`")
    plan = _rehearse(lines, name, ruleset, ruleset.pack_state(state), fight)
    return plan._replace(notes=tuple(notes))


def _rehearse(
    steps: list[Step], name: str, ruleset: AnyRuleset, start: bytes, fight: Fight | None
) -> Plan:
    """Play it once, to find its typos, how much of it no die touches, and the work in the rest."""
    undoes, readings = any(_UNDOES.match(step.text) for step in steps), Readings()
    trial = TrialRun(lambda seed: Run(ruleset, start, seed, readings, remembers=undoes))
    settled, seed, events = 0, None, 0
    for index, step in enumerate(steps):
        with _at_line(name, step.line):
            happened = trial.take(step)
        if happened is None:
            del steps[index + 1 :]
            break
        seed = next((event.seed for event in happened if isinstance(event, Seeded)), seed)
        if trial.rolled or undoes or step.expects or settled < index or not happened:
            events += len(happened) + 10
        else:
            settled += 1
    opening = Run(ruleset, start, 0, readings, remembers=False)
    set_up = dict.fromkeys(steps[:settled])
    for step in set_up:
        opening.play(step)
    effort = events + 10 * (len(trial.run.state.characters) + 1)
    sides = sides_of(trial.run.state) if fight else {}
    if fight:
        check_fight(fight, trial.run.state)
        effort += _effort_of(fight, trial.run)
    unsettled = {key: each for key, each in readings.items() if key not in set_up}
    rehearsals = (place for place, step in enumerate(steps) if _REHEARSES.match(step.text))
    repeatable = 0 if fight or undoes else next(rehearsals, len(steps) + 1)
    opened = ruleset.pack_state(opening.state)
    return Plan(
        ruleset.name,
        tuple(steps),
        unsettled,
        settled,
        opened,
        undoes,
        seed,
        effort,
        fight,
        sides,
        repeatable,
        uuid4().int,
    )


def _effort_of(fight: Fight, run: Run) -> int:
    transcript = run.transcript = list[Played]()
    with suppress(Refused):  # The real runs report it.
        play_fight(run, fight)
    return sum(len(events or ()) + 10 for _, events in transcript)
