"""What is coming in Lur-Asko. No die is rolled, so the real rules are simply run on a copy."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from afflict.engine.language import limits
from afflict.engine.prospects import (
    Milestone,
    Prospect,
    Remedy,
    Turn,
    scratch_table,
    time_span,
    turns,
)
from afflict.engine.ruleset import AnyRuleset
from afflict.events.event import Event
from afflict.events.wording import MINUTE_MS, duration, listed
from afflict.rulesets.lur_asko.degrees import (
    DegreeChanged,
    StatusesChanged,
    statuses_for,
)
from afflict.rulesets.lur_asko.life import BREATHLESS, BreathReturned, BreathStopped, Died
from afflict.rulesets.lur_asko.pools import Halved, PoolChanged, Treat
from afflict.rulesets.lur_asko.settings import TYPES
from afflict.rulesets.lur_asko.state import Creature, Table, World

FIGHT_MS = 10 * MINUTE_MS
"""How long a combat is taken to go on. It matters only to which turn a degree changes on."""

_NO_CAUSE = (0, 0)


class _Future(NamedTuple):
    who: Creature
    events: list[Event]
    start_ms: int

    def when(self, kind: type[Event]) -> int | None:
        times = (event.time_ms for event in self.events if isinstance(event, kind))
        return next((time_ms - self.start_ms for time_ms in times), None)

    def clears(self, type_: str) -> int | None:
        pools = (event for event in self.events if isinstance(event, PoolChanged))
        times = (pool.time_ms for pool in pools if pool.poison == type_ and not pool.after)
        return next((time_ms - self.start_ms for time_ms in times), None)

    def figures(self, types: Sequence[str]) -> dict[str, float | None]:
        return {
            "dies_after_ms": self.when(Died),
            "breathes_after_ms": self.when(BreathReturned),
            **{f"{type_}_clears_after_ms": self.clears(type_) for type_ in types},
        }


class _Patient:
    """One character alone in a world of their own, since nobody's poison touches another."""

    def __init__(self, ruleset: AnyRuleset, state: World, name: str, turn: Turn | None) -> None:
        self.who, self.settings = state.characters[name], state.settings
        self.ruleset, self._turn, self.span = ruleset, turn, partial(time_span, state)
        alone = ruleset.new_state()
        alone.settings, alone.time_ms, alone.serial = state.settings, state.time_ms, state.serial
        alone.characters[name] = self.who
        alone.indexes = {group: {name: None} for group in self.who.indexes}
        self._packed = ruleset.pack_state(alone)

    def future(self, over_ms: int | None = None, treatment: Treat | None = None) -> _Future:
        table: Table = scratch_table(self.ruleset, self.ruleset.unpack_state(self._packed))
        who, start_ms = table[self.who.name], table.now_ms
        end_ms = limits.CLOCK_MS if over_ms is None else start_ms + over_ms
        if treatment:
            treatment.decide(table)
        if self._turn:
            self._fight(table, who, self._turn, min(start_ms + FIGHT_MS, end_ms))
            if table.now_ms < end_ms:
                who.fighting = False
                self.ruleset.left_order(table, who, _NO_CAUSE)
        table.advance(end_ms)
        return _Future(who, table.events, start_ms)

    def _fight(self, table: Table, who: Creature, turn: Turn, end_ms: int) -> None:
        """Take each turn that follows a timer. The clock stands still from its start to its end."""
        round_ms, turn_ms = table.settings.round_length, turn.next_round_ms
        if turn.ahead >= 0 and turn.this_round_ms <= end_ms:
            table.advance(turn.this_round_ms)
            self.ruleset.turn_ended(table, who, _NO_CAUSE)
        while turn_ms <= end_ms:
            table.advance(turn_ms)
            self.ruleset.turn_ended(table, who, _NO_CAUSE)
            due_ms = min((timer.due_ms for timer in who.timers.values()), default=end_ms + 1)
            turn_ms += round_ms * max(-((turn_ms - due_ms) // round_ms), 1)
        table.advance(end_ms)

    def treated(self, type_: str, points: int) -> _Future:
        return self.future(treatment=Treat(self.who.name, {type_: points}))


def _amounts(patient: _Patient, type_: str, untreated: _Future) -> list[int]:
    """The least treatments that make a difference."""
    who, points = patient.who, patient.who.points[type_]
    rows = [int(row[2:]) for row in patient.settings.statuses if row[0] == type_]
    degrees = rows or [1, max(who.live_degree(type_), 1)]
    amounts = {points + 1 - degree * who.injury_factor for degree in degrees}
    a_half_life_sooner = points + 1 - 2 ** (points.bit_length() - 1)
    amounts |= {a_half_life_sooner, points}
    if untreated.who.dead:
        saves = bisect_left(
            range(points + 1), True, key=lambda n: not patient.treated(type_, n).who.dead
        )
        amounts.add(saves)
    return sorted(amount for amount in amounts if 0 < amount <= points)


def _remedies(patient: _Patient, type_: str, untreated: _Future) -> Iterator[Remedy]:
    who, settings = patient.who, patient.settings
    for amount in _amounts(patient, type_, untreated):
        future = patient.treated(type_, amount)
        degree = (who.points[type_] - amount) // who.injury_factor
        statuses = statuses_for(dict.fromkeys(TYPES, 0) | {type_: degree}, settings)
        results = [f"degree {degree}{f' ({listed(statuses)})' if statuses else ''}"]
        if untreated.who.dead:
            results.append("still dies" if future.who.dead else "lives")
        breath_ms = future.when(BreathReturned)
        if breath_ms and breath_ms != untreated.when(BreathReturned):
            results.append(f"breathes in {patient.span(breath_ms)}")
        if (clear_ms := future.clears(type_)) is not None:
            results.append(f"clear in {patient.span(clear_ms)}" if clear_ms else "clear at once")
        command = patient.ruleset.language.write(Treat(who.name, {type_: amount}))
        figures = {"points": amount, "degree": degree, **future.figures([type_])}
        yield Remedy(command, "; ".join(results), figures)


def _timeline(future: _Future) -> Iterator[Milestone]:
    for event in future.events:
        after_ms = event.time_ms - future.start_ms
        if isinstance(event, Halved) and not event.after:
            yield Milestone(after_ms, f"{event.who}'s Type {event.poison} clears.")
        elif event.notable or isinstance(event, DegreeChanged | StatusesChanged):
            yield Milestone(after_ms, event.tell(), isinstance(event, Died | BreathStopped))


def _prospect(patient: _Patient, over_ms: int | None) -> Prospect:
    who, untreated = patient.who, patient.future()
    future = untreated if over_ms is None else patient.future(over_ms)
    types = [] if who.dead else [type_ for type_ in TYPES if who.points[type_]]
    summary, notes = [], []
    if (dies_ms := untreated.when(Died)) is not None:
        summary.append(f"Breath runs out in {patient.span(dies_ms)}, unless treated.")
    elif types:
        clears = (
            f"Type {type_} in {patient.span(untreated.clears(type_) or 0)}" for type_ in types
        )
        summary.append(f"Clears: {listed(clears)}.")
    if over_ms is not None and future.events:
        then = listed(patient.ruleset.brief(future.who, patient.settings))
        summary.append(f"After {duration(over_ms)}: {then}.")
    breathless = BREATHLESS in who.indexes or untreated.when(BreathStopped) is not None
    if breathless and who.breath is None:
        notes.append("No breath= is given, so the GM rules on how long they last without air.")
    if who.fighting and types:
        notes.append(f"Turns are taken to go on for {duration(FIGHT_MS)}; then combat ends.")
    remedies = (remedy for type_ in types for remedy in _remedies(patient, type_, untreated))
    timeline = tuple(_timeline(future))
    return Prospect(untreated.figures(types), (*summary,), timeline, (*remedies,), (*notes,))


def forecast(
    ruleset: AnyRuleset, state: World, names: Sequence[str], over_ms: int | None
) -> Iterator[Prospect]:
    order = turns(state)
    for name in names:
        yield _prospect(_Patient(ruleset, state, name, order.get(name)), over_ms)
