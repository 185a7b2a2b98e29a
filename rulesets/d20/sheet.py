"""A creature's sheet, as values, gauges and phrases, and how it is worked out."""

from collections.abc import Iterator

from afflict.engine.cast import Set
from afflict.engine.language.command import Command
from afflict.engine.language.late import DiceExpression
from afflict.engine.ruleset import Condition, Gauge, Sheet
from afflict.rulesets import hit_points
from afflict.rulesets.d20.body import sleeps_ended_by
from afflict.rulesets.d20.exposure import Cure
from afflict.rulesets.d20.health import Heal, Revive, Wake
from afflict.rulesets.d20.interpreter import takes_toll
from afflict.rulesets.d20.kinds import TURNS
from afflict.rulesets.d20.model import DEADLY_EXHAUSTION
from afflict.rulesets.d20.state import ACTIVE, FIT, HELPLESS, Case, Creature

_MOMENTS = {
    "turn start": "at the start of their turn",
    "turn end": "at the end of their turn",
    "rest": "at the end of a long rest",
    "damage": "when they take damage",
}


def afflictions(who: Creature) -> list[str]:
    return [name for name in who.cases if not name.endswith(FIT)]


def values(who: Creature) -> Sheet:
    return {
        "hp": who.hp,
        "max_hp": who.max_hp,
        "down": who.down,
        "dead": who.dead,
        "exhaustion": who.exhaustion,
        "afflictions": afflictions(who),
        "conditions": list(who.conditions),
        "save": dict(who.save),
        "resist": list(who.resist),
        "vulnerable": list(who.vulnerable),
        "immune": list(who.immune),
        "advantage": list(who.advantage),
    }


def gauges(who: Creature) -> list[Gauge]:
    most = DEADLY_EXHAUSTION if who.exhaustion else None
    exhaustion = Gauge("exhaustion", "exhaustion", who.exhaustion, most=most, fuller="worse")
    return [hit_points.gauge(who), exhaustion]


def conditions(who: Creature) -> Iterator[Condition]:
    yield hit_points.conditions(who)[0]
    if who.dead:
        yield Condition("dead", "dead", Revive(who.name), grave=True)
    elif who.down:
        yield Condition("down", "down", Heal((who.name,), DiceExpression(0, 0, 1)), grave=True)
    if who.exhaustion:
        one_less = Set(who.name, {"exhaustion": who.exhaustion - 1})
        yield Condition(f"exhaustion {who.exhaustion}", "exhaustion", one_less)
    for name in afflictions(who):
        yield Condition(_described(who.cases[name]), "afflictions", Cure(who.name, name))
    for name in who.conditions:
        yield Condition(name, "conditions", _remedy(who, name), grave=name in HELPLESS)


def _described(case: Case) -> str:
    affliction, notes = case.affliction, []
    if case.phase != ACTIVE:
        return f"{case.name} ({case.phase})"
    if affliction.stage:
        notes.append(f"stage {case.stage} of {len(affliction.stage)}")
    if case.successes and affliction.repeat:
        notes.append(f"{case.successes} of {affliction.repeat.successes} saves")
    if case.wounds:
        notes.append(f"{case.wounds} hp unhealable")
    return f"{case.name} ({', '.join(notes)})" if notes else case.name


def _remedy(who: Creature, condition: str) -> Command | None:
    """None only on the players' copy of someone whose affliction is secret."""
    if condition == "unconscious" and sleeps_ended_by(who, "wake"):
        return Wake(who.name)
    causes = (case for case in who.cases.values() if condition in case.conditions(who.immune))
    return next((Cure(who.name, case.name) for case in causes), None)


def pending(who: Creature) -> Iterator[str]:
    """What is coming, and has no timer."""
    for case in () if who.dead else who.active_cases():
        toll, repeat = case.affliction.toll, case.affliction.repeat
        if toll and takes_toll(who, toll):
            if when := _untimed(who, toll.when.moment):
                yield f"{toll.damage or 'exhaustion'} from {case.name} {when}"
        elif toll and who.down:
            yield f"{case.name} goes on once they get up"
        if repeat and who.down:
            yield f"a save against {case.name} once they get up"
        elif repeat and (when := _untimed(who, repeat.when.moment)):
            yield f"a save against {case.name} {when}"


def _untimed(who: Creature, moment: str) -> str | None:
    return None if moment in TURNS and not who.fighting else _MOMENTS.get(moment)
