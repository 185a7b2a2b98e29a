"""What is coming under the d20 rules, weighed over every way that the saves and damage can fall."""

from collections.abc import Iterator, Sequence

from afflict.engine.chances import Budget, TooLarge, rough_duration, sure_percent
from afflict.engine.language import limits
from afflict.engine.prospects import (
    MOST_ROUNDS_COUNTED,
    Prospect,
    Turn,
    time_span,
    timers_within,
    turns,
)
from afflict.engine.ruleset import AnyRuleset
from afflict.events.wording import HOUR_MS
from afflict.rulesets.d20 import interpreter
from afflict.rulesets.d20.kinds import TURNS
from afflict.rulesets.d20.odds.chains import Totals
from afflict.rulesets.d20.odds.moments import Due, Model, Timer
from afflict.rulesets.d20.odds.timeline import Timeline
from afflict.rulesets.d20.state import ACTIVE, Case, Creature, World

_STEPS_FOR_ONE, _STEPS_FOR_ALL = 10**9, 5 * 10**9
_NEGLIGIBLE = 1e-12
_TIMERS = {
    interpreter.delay_ends: Due.DELAY,
    interpreter.onset_ends: Due.ONSET,
    interpreter.runs_out: Due.RUNS_OUT,
    interpreter.stage_ends: Due.STAGE,
    interpreter.toll_due: Due.TOLL,
    interpreter.save_due: Due.SAVE,
}


def _timers(state: World, who: Creature, turn: Turn | None) -> Iterator[Timer]:
    """Those on the clock in the order set, and then what waits for a turn."""
    cases = list(enumerate(who.cases.values()))
    meanings = {kind.key(case.name): (due, n) for n, case in cases for kind, due in _TIMERS.items()}
    for key, timer in sorted(who.timers.items(), key=lambda each: each[1].serial):
        if key in meanings:
            yield Timer(timer.due_ms - state.time_ms, *meanings[key])
    if turn is None:
        return
    for moment, least_ahead in zip(TURNS, (1, 0), strict=True):
        for place, case in cases:
            toll, repeat = case.affliction.toll, case.affliction.repeat
            for due, what, part in ((Due.TOLL, "toll", toll), (Due.SAVE, "repeat", repeat)):
                if part and part.when.moment == moment and case.phase == ACTIVE:
                    to_come = turn.ahead >= least_ahead and case.rounds.get(what) != state.rounds
                    due_ms = turn.this_round_ms if to_come else turn.next_round_ms
                    yield Timer(due_ms - state.time_ms, due, place)


def _summary(state: World, who: Creature, found: Totals, *, open_ended: bool) -> Iterator[str]:
    if found.mean_damage:
        down = f"chance of going down: {sure_percent(found.down)}, from {who.hp} hp"
        yield f"Expect {float(found.mean_damage):.1f} damage; {down}."
    if found.dead:
        yield f"Chance of dying of exhaustion: {sure_percent(found.dead)}."
    if found.endless:
        lasting = "does not end by itself" if open_ended else "still goes on by then"
        yield f"Chance that it {lasting}: {sure_percent(found.endless)}."
    elif found.mean_ms:
        rounds = found.mean_ms / state.settings.round_length
        length = rough_duration(float(found.mean_ms))
        if state.combat and rounds <= MOST_ROUNDS_COUNTED:
            length = f"{float(rounds):.1f} rounds"
        elif found.mean_ms < HOUR_MS:
            length = time_span(state, round(found.mean_ms))
        yield f"Expect it to go on for {length}."


def _notes(cases: list[Case]) -> Iterator[str]:
    for case in cases:
        affliction = case.affliction
        moments = {each.when.moment for each in (affliction.toll, affliction.repeat) if each}
        if "rest" in moments:
            yield f"Nobody is taken to rest, and {case.name} moves only at a long rest."
        if (affliction.fit or "damage" in moments) and cases[1:]:
            yield f"What other damage sets off in {case.name} is left out."
        if case.dose and case.phase == ACTIVE:
            yield f"A further dose of {case.name} is counted as a new one."


def _prospect(
    state: World, who: Creature, turn: Turn | None, over_ms: int | None, budget: Budget
) -> Prospect:
    cases = list(who.cases.values())
    figures: dict[str, float | None] = {
        "mean_damage": 0.0,
        "down_chance": float(who.down),
        "death_chance": float(who.dead),
        "lasting_chance": float(bool(cases)),
        "mean_duration_ms": None if cases else 0.0,
    }
    if not cases or who.dead:
        return Prospect(figures)
    if who.down:
        return Prospect(figures, ("Down: saves and damage wait until they get up.",))
    model = Model(state, who, cases, budget)
    try:
        timeline = Timeline(model.present(_timers(state, who, turn)), model.place, who.hp, budget)
        found = timeline.totals(limits.CLOCK_MS if over_ms is None else over_ms, _NEGLIGIBLE)
    except TooLarge:
        too_large = "This is too large to work out; look less far ahead, or use `afflict simulate`."
        return Prospect(dict.fromkeys(figures), notes=(too_large,))
    mean_ms = None if over_ms is None and found.endless else found.mean_ms
    values = found.mean_damage, found.down, found.dead, found.endless, mean_ms
    rounded = (value if value is None else round(float(value), 10) for value in values)
    summary = tuple(_summary(state, who, found, open_ended=over_ms is None))
    return Prospect(dict(zip(figures, rounded, strict=True)), summary, notes=tuple(_notes(cases)))


def forecast(
    ruleset: AnyRuleset, state: World, names: Sequence[str], over_ms: int | None
) -> Iterator[Prospect]:
    order, budget = turns(state), Budget(_STEPS_FOR_ALL)
    for name in names:
        who = state.characters[name]
        found = _prospect(state, who, order.get(name), over_ms, budget.part(_STEPS_FOR_ONE))
        summary = (*found.summary, *ruleset.pending(who, state))
        timeline = timers_within(ruleset, state, who, over_ms)
        yield Prospect(found.figures, summary, timeline, (), found.notes)
