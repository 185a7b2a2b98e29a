"""Plays any affliction from its definition.

Damage may set off a fit, a fit deals damage, and falling stops the clocks that deal more. Since
each of these calls the others, they are in one module.
"""

from msgspec.structs import replace

from afflict.engine.rule import Rule, TimerKind, timer
from afflict.events.state import Ref
from afflict.rulesets.d20 import body, cases, course
from afflict.rulesets.d20.kinds import TURNS, Harm, When
from afflict.rulesets.d20.model import DEADLY_EXHAUSTION, Effect
from afflict.rulesets.d20.rolls import Save, roll_save, roll_total
from afflict.rulesets.d20.rulings import (
    AFFLICTION,
    AGAIN,
    DEATH,
    DOWN,
    EXHAUSTION,
    IMMUNE,
)
from afflict.rulesets.d20.state import (
    ACTIVE,
    FIT,
    INCUBATING,
    WAITING,
    Case,
    Creature,
    Dose,
    Table,
    read_affliction,
)
from afflict.rulesets.d20.timing import Origin, start_for, start_when, tick
from afflict.rulesets.hit_points import HitPoints


def expose(table: Table, who: Creature, name: str, dose: Dose, by: str | None) -> None:
    cause = table.emit(cases.Exposed(who.name, name, by), AFFLICTION)
    if who.dead or immunity_lapses.key(name) in who.timers:
        remark = f"{'dead' if who.dead else 'still immune'}, so {name} does nothing"
        remarked = cases.Remarked(who.name, name, ("afflictions",), remark)
        table.emit(remarked, DEATH if who.dead else AFFLICTION, cause)
    elif delay := read_affliction(name, dose.definition).delay:
        waits = cases.DoseWaits(who.name, name, dose, first=name not in who.cases)
        cause = table.emit(waits, AFFLICTION, cause)
        start_when(table, who, delay_ends, name, delay, f"{dose.key}/delay", cause)
    else:
        _first_save(table, who, name, dose, Origin(dose.key, cause, by=by))


@timer(AFFLICTION, "{} strikes")
def delay_ends(table: Table, who: Creature, name: str, cause: Ref) -> None:
    case = who.cases[name]
    dose, cause = case.dose, table.emit(cases.DoseWaits(who.name, name, None), AFFLICTION, cause)
    if dose and not who.dead:
        _first_save(table, who, name, dose, Origin(dose.key, cause))
    if case.phase == WAITING and who.has(case):
        end(table, who, case, "is spent", AFFLICTION, cause)


def _first_save(table: Table, who: Creature, name: str, dose: Dose, origin: Origin) -> None:
    affliction = read_affliction(name, dose.definition)
    save = roll_save(table, who, name, dose, origin.cause)
    origin = origin._replace(cause=save.event)
    if save.grade.passed:
        if affliction.half and affliction.damage:
            harm(table, who, affliction.damage, origin, saved=True)
    elif affliction.onset or course.lingers(affliction, who.immune):
        _catch(table, who, name, dose, save, origin)
    else:
        _suffer(table, who, affliction, origin)
        if affliction.conditions:
            table.spare(who, "immune to its conditions", ("conditions",), IMMUNE, save.event)


def _catch(table: Table, who: Creature, name: str, dose: Dose, save: Save, origin: Origin) -> None:
    affliction, old = read_affliction(name, dose.definition), who.cases.get(name)
    if old and old.phase == INCUBATING:
        remarked = cases.Remarked(who.name, name, ("afflictions",), f"already carrying {name}")
        table.emit(remarked, AGAIN, origin.cause)
        return
    stage = course.first_stage(affliction, save.grade)
    badly = bool(affliction.bad_failure and save.missed_by >= affliction.bad_failure.by)
    again = False
    if old and old.phase == ACTIVE:
        again, stage = True, min(old.stage + stage, len(affliction.stage) or 1)
        badly = badly or (old.failed_badly and not old.woken)
    onset = None if again else affliction.onset
    caught = cases.Caught(
        who.name, name, dose.definition, dose.key, dose.dc, stage, badly, again, bool(onset)
    )
    cause = table.emit(caught, AGAIN if again else AFFLICTION, origin.cause)
    for kind in _COURSE_TIMERS:
        table.cancel(kind, who, cause, name)
    if onset:
        start_for(table, who, onset_ends, name, onset, "onset", dose.key, cause)
    else:
        _take_hold(table, who, origin._replace(cause=cause, case=who.cases[name]), again=again)


@timer(AFFLICTION, "{} shows")
def onset_ends(table: Table, who: Creature, name: str, cause: Ref) -> None:
    case, cause = who.cases[name], table.emit(cases.Showed(who.name, name), AFFLICTION, cause)
    _take_hold(table, who, Origin(case.key, cause, case), again=False)


def _take_hold(table: Table, who: Creature, origin: Origin, *, again: bool) -> None:
    case = origin.case
    assert case is not None
    affliction = case.affliction
    if affliction.lasts:
        start_for(
            table, who, runs_out, case.name, affliction.lasts, "duration", case.key, origin.cause
        )
    step = course.taking_hold(affliction, case.stage)
    if again:
        step = step._replace(effects=(Effect(damage=affliction.damage), *step.effects[1:]))
    _follow(table, who, case, step, origin)
    if who.has(case) and not course.lingers(affliction, who.immune):
        end(table, who, case, "is spent", AFFLICTION, origin.cause)


def _follow(table: Table, who: Creature, case: Case, step: course.Step, origin: Origin) -> None:
    affliction, cause = case.affliction, origin.cause
    if step.progress and step.progress.successes != case.successes and affliction.repeat:
        needed = affliction.repeat.successes or 0
        rallied = cases.Rallied(who.name, case.name, step.progress.successes, needed)
        table.emit(rallied, AFFLICTION, cause)
    if step.progress and step.new_stage:
        staged = cases.Staged(who.name, case.name, step.progress.stage)
        cause = table.emit(staged, AFFLICTION, cause)
        _time_stage(table, who, case, origin.key, cause)
    for number, effect in enumerate(step.effects):
        if who.has(case):
            _suffer(table, who, effect, origin._replace(key=f"{origin.key}/{number}", cause=cause))
    if who.has(case) and step.progress:
        body.update_conditions(table, who, cause)
        _schedule(table, who, case, cause)


def _time_stage(table: Table, who: Creature, case: Case, key: str, cause: Ref | None) -> None:
    if lasts := case.affliction.stage[case.stage - 1].lasts:
        start_for(table, who, stage_ends, case.name, lasts, "stage", key, cause)
    else:
        table.cancel(stage_ends, who, cause, case.name)


@timer(AFFLICTION, "the stage of {} ends")
def stage_ends(table: Table, who: Creature, name: str, cause: Ref) -> None:
    case = who.cases[name]
    repeat = case.affliction.repeat
    if not repeat or repeat.when.moment != "stage end":
        step = course.after_stage(case.affliction, case.progress)
        _follow(table, who, case, step, tick(table, who, case, "stage", cause))
        if not step.progress:
            end(table, who, case, "has run its course", AFFLICTION, cause)
    elif not who.down:
        _repeat_save(table, who, case, cause)


@timer(AFFLICTION, "{} runs out")
def runs_out(table: Table, who: Creature, name: str, cause: Ref) -> None:
    end(table, who, who.cases[name], "runs out", AFFLICTION, cause)


@timer(AFFLICTION, "{} takes its toll")
def toll_due(table: Table, who: Creature, name: str, cause: Ref) -> None:
    _take_toll(table, who, who.cases[name], cause)


def _take_toll(table: Table, who: Creature, case: Case, cause: Ref | None) -> None:
    toll, origin = case.affliction.toll, tick(table, who, case, "toll", cause)
    assert toll is not None
    _suffer(table, who, replace(toll, damage=None) if who.down else toll, origin)
    if who.has(case):
        _schedule(table, who, case, origin.cause)


@timer(AFFLICTION, "a save against {}")
def save_due(table: Table, who: Creature, name: str, cause: Ref) -> None:
    _repeat_save(table, who, who.cases[name], cause)


@timer(AFFLICTION, "immunity to {} lapses")
def immunity_lapses(table: Table, who: Creature, name: str, cause: Ref) -> None:
    remarked = cases.Remarked(who.name, name, ("afflictions",), f"no longer immune to {name}")
    table.emit(remarked, AFFLICTION, cause)


_COURSE_TIMERS = (onset_ends, runs_out, stage_ends, toll_due, save_due)


def _repeat_save(
    table: Table, who: Creature, case: Case, cause: Ref | None, *, provokes: bool = True
) -> None:
    affliction, origin = case.affliction, tick(table, who, case, "repeat", cause)
    assert affliction.repeat is not None
    dose = Dose(case.definition, origin.key, affliction.repeat.dc or case.dc)
    grade, _, cause = roll_save(table, who, case.name, dose, origin.cause)
    step = course.after_save(affliction, case.progress, grade)
    _follow(table, who, case, step, origin._replace(cause=cause, provokes=provokes))
    if not step.progress and who.has(case):
        end(table, who, case, "is beaten", AFFLICTION, cause)
    if grade.passed and affliction.immunity and not who.has(case):
        span = affliction.immunity
        start_for(table, who, immunity_lapses, case.name, span, "immunity", origin.key, cause)


def reach_moment(table: Table, who: Creature, moment: str) -> None:
    """Let all happen that waits for the start or the end of a turn, or for a rest."""

    def is_due(case: Case, what: str, when: When) -> bool:
        repeated = moment in TURNS and case.rounds.get(what) == table.state.rounds
        return when.moment == moment and who.has(case) and not repeated

    for case in who.active_cases():
        toll, repeat = case.affliction.toll, case.affliction.repeat
        if toll and is_due(case, "toll", toll.when) and takes_toll(who, toll):
            _take_toll(table, who, case, case.cause)
        if repeat and is_due(case, "repeat", repeat.when) and not who.down:
            _repeat_save(table, who, case, case.cause)


def takes_toll(who: Creature, toll: Effect) -> bool:
    hurts = toll.damage and not who.down and toll.damage.type not in who.immune
    return not who.dead and bool(hurts or toll.exhaustion)


def reschedule(table: Table, who: Creature, cause: Ref | None) -> None:
    """Start or stop the clocks of someone who fell, got up, or entered or left the order."""
    for case in who.active_cases():
        _schedule(table, who, case, cause)


def _schedule(table: Table, who: Creature, case: Case, cause: Ref | None) -> None:
    toll, repeat = case.affliction.toll, case.affliction.repeat
    if toll:
        _keep_timer(table, who, case, toll_due, toll.when, cause, runs=takes_toll(who, toll))
    if repeat and repeat.when.moment != "stage end":
        _keep_timer(table, who, case, save_due, repeat.when, cause, runs=not who.down)
    elif repeat and not who.down and stage_ends.key(case.name) not in who.timers:
        origin = tick(table, who, case, "stage", cause)
        _time_stage(table, who, case, origin.key, origin.cause)


def _keep_timer(
    table: Table,
    who: Creature,
    case: Case,
    kind: TimerKind,
    when: When,
    cause: Ref | None,
    *,
    runs: bool,
) -> None:
    by_the_clock = when.every or when.daily or (when.moment in TURNS and not who.fighting)
    if not runs or not by_the_clock:
        table.cancel(kind, who, cause, case.name)
    elif kind.key(case.name) not in who.timers:
        key = case.key
        if when.every and when.every.measured(table.state)[0].count:
            key, cause, *_ = tick(table, who, case, kind.name, cause)
        start_when(table, who, kind, case.name, when, key, cause)


def end(table: Table, who: Creature, case: Case, how: str, rule: Rule, cause: Ref | None) -> None:
    ended = table.emit(cases.Ended(who.name, case.name, how), rule, cause)
    for kind in _COURSE_TIMERS:
        table.cancel(kind, who, ended, case.name)
    if case.dose and rule is AFFLICTION:
        # Only a cure reaches a second dose that has yet to strike.
        table.emit(cases.DoseWaits(who.name, case.name, case.dose), rule, ended)
    else:
        table.cancel(delay_ends, who, ended, case.name)
    if fit := who.cases.get(case.name + FIT):
        end(table, who, fit, "ends with it", AFFLICTION, ended)
    body.update_conditions(table, who, ended)
    if case.held and case.affliction.binds_exhaustion:
        tire(table, who, -case.held, Origin("", ended))


def _suffer(table: Table, who: Creature, effect: Effect, origin: Origin) -> None:
    if effect.damage:
        harm(table, who, effect.damage, origin)
    if effect.exhaustion and not who.dead:
        tire(table, who, effect.exhaustion, origin, body.held_exhaustion(who, resting=False))


HIT_POINTS = HitPoints(body.Damaged, DOWN, reschedule)


def harm(table: Table, who: Creature, damage: Harm, origin: Origin, *, saved: bool = False) -> None:
    if who.dead or damage.type in who.immune:
        reason, rule = ("dead", DEATH) if who.dead else (f"immune to {damage.type}", IMMUNE)
        table.spare(who, f"{reason}, so no damage", ("hp",), rule, origin.cause)
        return
    purpose, key = f"{damage.type or ''} damage".lstrip(), f"{origin.key}/damage"
    amount, cause = roll_total(table, who, damage.dice, purpose, key, origin.cause, origin.by)
    amount, cause = body.adjusted(table, who, amount, damage.type, cause, saved=saved)
    if not amount:
        table.spare(who, "no damage", ("hp",), body.DAMAGE, cause)
        return
    lost, case = min(amount, who.hp), origin.case
    damaged = HIT_POINTS.hurt(table, who, amount, origin.rule, cause)
    if case and case.affliction.unhealable:
        held = cases.Held(who.name, case.name, case.wounds + lost, case.held)
        table.emit(held, body.HOLDS, cause)
    sleeps = [each for each in body.sleeps_ended_by(who, "damage") if each is not case]
    body.wake(table, who, sleeps, damaged)
    for other in who.active_cases() if origin.provokes else ():
        if other is not case:
            _react(table, who, other, damage)


def _react(table: Table, who: Creature, case: Case, damage: Harm) -> None:
    affliction = case.affliction
    fit, repeat = affliction.fit, affliction.repeat
    if fit and damage.type not in affliction.fit_ignores and who.has(case) and not who.down:
        key, cause, *_ = tick(table, who, case, "fit", case.cause)
        dose = Dose(case.definition, key, fit.dc)
        _first_save(table, who, case.name + FIT, dose, Origin(key, cause, provokes=False))
    if repeat and repeat.when.moment == "damage" and who.has(case) and not who.down:
        _repeat_save(table, who, case, case.cause, provokes=False)


def tire(table: Table, who: Creature, change: int, origin: Origin, held: int = 0) -> None:
    """Add or take off levels of exhaustion, leaving at least those that are `held`."""
    before, cause, case = who.exhaustion, origin.cause, origin.case
    after = before
    if change < 0 or "exhaustion" not in who.immune:
        after = course.exhaustion_after(before, change, held)
    if after != before:
        cause = table.emit(body.Exhausted(who.name, before, after), origin.rule, cause)
    if after > before and case and who.has(case) and case.affliction.holds_exhaustion:
        holds = cases.Held(who.name, case.name, case.wounds, case.held + after - before)
        table.emit(holds, body.HOLDS, origin.cause)
    follow_exhaustion(table, who, cause)


def follow_exhaustion(table: Table, who: Creature, cause: Ref | None) -> None:
    body.release_holds(table, who, cause)
    if who.exhaustion == DEADLY_EXHAUSTION and not who.dead:
        die(table, who, EXHAUSTION, cause)
    for case in who.active_cases():
        if case.affliction.ends_with_exhaustion and not who.exhaustion and who.has(case):
            end(table, who, case, "has passed", AFFLICTION, cause)


def die(table: Table, who: Creature, rule: Rule, cause: Ref | None) -> None:
    reschedule(table, who, table.emit(body.Died(who.name), rule, cause))
    table.alarm()
