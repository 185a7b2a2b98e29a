"""The arithmetic of saves, stages and damage. Play and the exact odds both follow it."""

from collections.abc import Collection
from enum import IntEnum
from typing import NamedTuple

from afflict.rulesets.d20.model import DEADLY_EXHAUSTION, Affliction, Effect

D20 = 20
_MOTIONLESS = frozenset({"paralyzed", "unconscious"})


class Grade(IntEnum):
    CRITICAL_FAILURE = 0
    FAILURE = 1
    SUCCESS = 2
    CRITICAL_SUCCESS = 3

    @property
    def passed(self) -> bool:
        return self >= Grade.SUCCESS

    @property
    def steps(self) -> int:
        return 1 if self in (Grade.FAILURE, Grade.SUCCESS) else 2


class Progress(NamedTuple):
    """How far an affliction has got. One with no stages stays at stage 1."""

    stage: int = 1
    successes: int = 0


class Step(NamedTuple):
    progress: Progress | None
    """None when the affliction ends, which it does after the effects."""
    effects: tuple[Effect, ...] = ()
    new_stage: bool = False
    """Whether a stage begins, or begins again, and with it that stage's duration."""


def save_modifier(bonus: int, exhaustion: int) -> int:
    return bonus - 2 * exhaustion


def fails_unrolled(ability: str, conditions: Collection[str]) -> bool:
    return ability in ("str", "dex") and not _MOTIONLESS.isdisjoint(conditions)


def graded(affliction: Affliction, face: int, total: int, dc: int) -> Grade:
    """`face` is the die that counts, and `total` is that with the modifier."""
    grade = Grade.SUCCESS if total >= dc else Grade.FAILURE
    if affliction.critical and abs(total - dc) >= affliction.critical:
        grade = Grade.CRITICAL_SUCCESS if grade.passed else Grade.CRITICAL_FAILURE
    if affliction.naturals and face == D20:
        return Grade(min(grade + 1, Grade.CRITICAL_SUCCESS))
    if affliction.naturals and face == 1:
        return Grade(max(grade - 1, Grade.CRITICAL_FAILURE))
    return grade


def first_stage(affliction: Affliction, grade: Grade) -> int:
    """Where a failed first save puts someone."""
    return min(grade.steps, len(affliction.stage) or 1)


def taking_hold(affliction: Affliction, stage: int) -> Step:
    """After a failed first save, and after any onset."""
    effects = (affliction, *affliction.stage[stage - 1 : stage])
    return Step(Progress(stage), effects, new_stage=bool(affliction.stage))


def after_save(affliction: Affliction, progress: Progress, grade: Grade) -> Step:
    """After a repeated save."""
    repeat = affliction.repeat
    assert repeat is not None
    outcome = repeat.success if grade.passed else repeat.failure
    successes = progress.successes
    if grade.passed and repeat.successes:
        successes += 1
        if successes >= repeat.successes:
            return Step(None, (outcome,))
    if not affliction.stage:
        return Step(Progress(1, successes), (outcome,))
    move = outcome.stages
    if move is None:
        move = -1 if grade.passed else 1
    stage = min(progress.stage + move * grade.steps, len(affliction.stage))
    if stage < 1:
        return Step(None, (outcome,))
    if not move and repeat.when.moment != "stage end":
        return Step(Progress(stage, successes), (outcome,))
    return Step(Progress(stage, successes), (outcome, affliction.stage[stage - 1]), new_stage=True)


def after_stage(affliction: Affliction, progress: Progress) -> Step:
    """When a stage runs out and no save is due, the next one follows. The last one ends it."""
    if progress.stage == len(affliction.stage):
        return Step(None)
    following = affliction.stage[progress.stage]
    return Step(progress._replace(stage=progress.stage + 1), (following,), new_stage=True)


def exhaustion_after(level: int, change: int, held: int = 0) -> int:
    """`held` levels cannot be taken off."""
    return min(max(level + change, min(held, level)), DEADLY_EXHAUSTION)


def damage_taken(rolled: int, *, saved: bool, resists: bool, vulnerable: bool) -> int:
    amount = max(rolled, 0)
    if saved:
        amount //= 2
    if resists:
        amount //= 2
    return amount * 2 if vulnerable else amount


def conditions_held(named: Collection[str], immune: Collection[str]) -> tuple[str, ...]:
    """Conditions that ride on `poisoned` do not take hold of someone immune to it."""
    if "poisoned" in named and "poisoned" in immune:
        return ()
    return tuple(each for each in named if each not in immune)


def lingers(affliction: Affliction, immune: Collection[str] = ()) -> bool:
    """Whether anything is left of it, for someone with these immunities, once it takes hold."""
    repeat, worse = affliction.repeat, affliction.bad_failure
    named = (*affliction.conditions, *(worse.conditions if worse else ()))
    later = [affliction.toll, *((repeat.success, repeat.failure) if repeat else ())]
    return any(
        (
            conditions_held(named, immune),
            any(each and (each.damage or each.exhaustion) for each in later),
            affliction.stage,
            affliction.fit,
            affliction.unhealable,
            affliction.spoils_rest,
            affliction.holds_exhaustion,
            affliction.ends_with_exhaustion,
            not named and (affliction.lasts or repeat),
        )
    )
