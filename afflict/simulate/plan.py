"""A script read once, for many runs. Any typo in it is refused here."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from afflict.campaign import ruleset_named_by
from afflict.engine.language.refusals import Malformed, Refused
from afflict.engine.language.words import tidy
from afflict.engine.ruleset import AnyRuleset
from afflict.events.event import AnyState
from afflict.events.shared import Seeded
from afflict.forecast import future_state
from afflict.reading.view import View
from afflict.rulesets import find_ruleset
from afflict.simulate.pilot import Pilot
from afflict.simulate.runs import Readings, Run, Step

_UNDOES = re.compile(r"(?:expect refused .*)?(?:undo|redo)\b", re.IGNORECASE)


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
    """The script's own."""
    effort: int
    """Roughly how many events' worth of work one run is."""

    @property
    def ruleset(self) -> AnyRuleset:
        return find_ruleset(self.ruleset_name)

    def begin(self, seed: int) -> Run:
        return Run(self.ruleset, self.start, seed, self.readings, remembers=self.undoes)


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


def _state_in(view: View, at: int | None) -> AnyState:
    """The players' version has only those in sight, but their real dice keys.

    Rolls whose keys were blanked alike would all fall the same way.
    """
    seen = view.state(at)
    if view.player:
        real = view.history.state_at(view.head if at is None else view.entry_number(at))
        cast = {name: real.characters[name] for name in seen.characters}
        seen = replace(seen, characters=cast, occurrences=real.occurrences)
    return future_state(view.ruleset, seen)


def read_plan(script: Iterable[str], name: str, view: View | None, at: int | None) -> Plan:
    lines = _tidy_lines(script, name)
    if view is not None and lines:
        with view.lock:
            ruleset, state = view.ruleset, _state_in(view, at)
    elif view is not None:
        raise Malformed('say what happens next, as in --then "wait 1h"')
    elif lines:
        with _at_line(name, lines[0].line):
            ruleset = ruleset_named_by(lines[0].text)
        state = ruleset.new_state()
    else:
        raise Malformed(f"{name} has no commands; it should begin with `ruleset NAME`")
    return _rehearse(lines, name, ruleset, ruleset.pack_state(state))


def _rehearse(steps: list[Step], name: str, ruleset: AnyRuleset, start: bytes) -> Plan:
    """Play it once, to find its typos, how much of it no die touches, and the work in the rest."""
    undoes, readings = any(_UNDOES.match(step.text) for step in steps), Readings()
    pilot = Pilot(lambda seed: Run(ruleset, start, seed, readings, remembers=undoes))
    settled, seed, events = 0, None, 0
    for index, step in enumerate(steps):
        with _at_line(name, step.line):
            happened = pilot.take(step)
        if happened is None:
            del steps[index + 1 :]
            break
        seed = next((event.seed for event in happened if isinstance(event, Seeded)), seed)
        if pilot.rolled or undoes or step.expects or settled < index:
            events += len(happened) + 10
        else:
            settled += 1
    opening = Run(ruleset, start, 0, readings, remembers=False)
    for step in steps[:settled]:
        opening.play(step)
    effort = events + 10 * (len(pilot.run.state.characters) + 1)
    unsettled = {step: readings[step] for step in steps[settled:] if step in readings}
    opened = ruleset.pack_state(opening.state)
    return Plan(ruleset.name, tuple(steps), unsettled, settled, opened, undoes, seed, effort)
