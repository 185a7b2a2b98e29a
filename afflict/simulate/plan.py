"""A script read once, for many runs. Any typo in it is refused here."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from afflict.campaign import ruleset_named_by
from afflict.engine.expect import is_expectation
from afflict.engine.refusals import Malformed, Refused
from afflict.engine.ruleset import AnyRuleset
from afflict.engine.setup import Seed
from afflict.engine.words import tidy
from afflict.events.event import AnyState, Rolled
from afflict.forecast import future_state
from afflict.rulesets import find_ruleset
from afflict.simulate.runs import Run, Step
from afflict.view import View

_UNDOES = re.compile(r"(?:expect refused .*)?(?:undo|redo)\b", re.IGNORECASE)


class Plan(NamedTuple):
    """All that a worker needs."""

    ruleset_name: str
    steps: tuple[Step, ...]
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
        return Run(self.ruleset, self.start, seed, remembers=self.undoes)


@contextmanager
def _at_line(name: str, number: int) -> Iterator[None]:
    try:
        yield
    except Refused as error:
        error.where = f"{name}, line {number}"
        raise


def _tidy_lines(lines: Iterable[str], name: str) -> list[tuple[int, str]]:
    tidied, unread = [], iter(lines)
    for number in count(1):
        with _at_line(name, number):  # Reading a line may fail too.
            if (line := next(unread, None)) is None:
                break
            if text := tidy(line):
                tidied.append((number, text))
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
        with _at_line(name, lines[0][0]):
            ruleset = ruleset_named_by(lines[0][1])
        state = ruleset.new_state()
    else:
        raise Malformed(f"{name} has no commands; it should begin with `ruleset NAME`")
    return _rehearse(lines, name, ruleset, ruleset.pack_state(state))


def _rehearse(lines: list[tuple[int, str]], name: str, ruleset: AnyRuleset, start: bytes) -> Plan:
    """Play it once, on past any refusal, since a line is read in the light of those before it."""
    undoes = any(_UNDOES.match(text) for _, text in lines)
    pilot, steps = Run(ruleset, start, 0, remembers=undoes), list[Step]()
    settled, seed, events, rolled = 0, None, 0, False
    for number, text in lines:
        with _at_line(name, number):
            if is_expectation(text):
                pilot.holds(text)
                steps.append(Step(number, text, None))
                continue
            command, _, rolls = ruleset.language.parse(text, pilot.state)
            steps.append(Step(number, text, command, rolls))
            try:
                happened = pilot.play(steps[-1])
            except Malformed:
                raise
            except Refused:
                if rolled := rolled or pilot.failed_half_way:
                    continue
                break  # No die had a say, so no run gets further.
        seed = command.seed if isinstance(command, Seed) else seed
        rolled = rolled or any(isinstance(event, Rolled) for event in happened)
        if rolled or undoes or settled < len(steps) - 1:
            events += len(happened) + 10
        else:
            settled += 1
    opening = Run(ruleset, start, 0, remembers=False)
    for step in steps[:settled]:
        opening.play(step)
    effort = events + 10 * (len(pilot.state.characters) + 1)
    start = ruleset.pack_state(opening.state)
    return Plan(ruleset.name, tuple(steps), settled, start, undoes, seed, effort)
