"""What an affliction is made of. Each field is a key of `afflictions.toml`."""

from collections.abc import Iterator
from typing import Annotated

from afflict.engine.language.definitions import Definition, Text
from afflict.engine.language.kinds import Choice, Number, Positive, Yes
from afflict.engine.language.names import ListOf
from afflict.rulesets.d20.kinds import (
    ABILITY,
    AFFLICTION_KIND,
    CONDITION,
    DAMAGE_TYPE,
    TURNS,
    Harm,
    HarmKind,
    Span,
    SpanKind,
    When,
    WhenKind,
)

DEADLY_EXHAUSTION = 6

Difficulty = Annotated[int, Number(1, 100)]
Damage = Annotated[Harm | None, HarmKind()]
Length = Annotated[Span | None, SpanKind()]
Levels = Annotated[int, Number(-DEADLY_EXHAUSTION, DEADLY_EXHAUSTION)]
Conditions = Annotated[tuple[str, ...], ListOf(CONDITION)]


class Effect(Definition):
    """What happens at one moment."""

    damage: Damage = None
    exhaustion: Levels = 0


class Stage(Effect):
    """Its effect comes each time that it is reached, and its conditions hold while it lasts."""

    conditions: Conditions = ()
    lasts: Length = None


class Toll(Effect, kw_only=True):
    """An effect that comes again and again, with no save."""

    when: Annotated[When, WhenKind(*TURNS, "rest")]

    def mistakes(self) -> Iterator[tuple[str, str]]:
        if not self.damage and not self.exhaustion:
            yield "damage", "this toll does nothing; give damage or exhaustion"


class Outcome(Effect):
    """What a repeated save leads to."""

    stages: Annotated[int | None, Number(-100, 100)] = None
    """How far it moves them. By default one stage: back on a success, and on for a failure."""


class Repeat(Definition):
    """A save that is made again and again."""

    when: Annotated[When, WhenKind(*TURNS, "rest", "damage", "stage end")]
    dc: Difficulty | None = None
    """By default, the DC of the exposure."""
    success: Outcome = Outcome()
    failure: Outcome = Outcome()
    successes: Positive | None = None
    """How many successes end the affliction."""


class BadFailure(Definition):
    """Further conditions for someone who fails the first save by so much."""

    by: Positive
    conditions: Conditions


class Affliction(Effect):
    """Its own damage, exhaustion and conditions come when it takes hold, after any onset."""

    about: Annotated[str, Text()] = ""
    kind: Annotated[str, AFFLICTION_KIND] = "hazard"
    save: Annotated[str, ABILITY] = "con"
    dc: Difficulty | None = None
    """Without one, it is caught with no save."""
    half: Yes = False
    critical: Positive | None = None
    """A save this far over or under its DC moves twice as many stages."""
    naturals: Yes = False
    """Whether a 20 on the die makes a save one grade better, and a 1 one grade worse."""
    delay: Annotated[When | None, WhenKind()] = None
    """Nothing is rolled until then."""
    onset: Length = None
    lasts: Length = None
    """Counted from when it takes hold."""
    conditions: Conditions = ()
    bad_failure: BadFailure | None = None
    woken_by: Annotated[tuple[str, ...], ListOf(Choice("way to wake", "damage", "wake"))] = ()
    stage: tuple[Stage, ...] = ()
    toll: Toll | None = None
    repeat: Repeat | None = None
    fit: "Affliction | None" = None
    """What they are exposed to whenever they take damage."""
    fit_ignores: Annotated[tuple[str, ...], ListOf(DAMAGE_TYPE)] = ()
    unhealable: Yes = False
    spoils_rest: Yes = False
    holds_exhaustion: Annotated[
        str | None, Choice("hold on exhaustion", "against rest", "until it ends")
    ] = None
    ends_with_exhaustion: Yes = False
    immunity: Length = None
    """For someone who beats it by their saves."""

    @property
    def binds_exhaustion(self) -> bool:
        """Whether the exhaustion that it causes stays until it ends, and then goes with it."""
        return self.holds_exhaustion == "until it ends"

    def named_conditions(self) -> Iterator[str]:
        for part in (self, *self.stage, self.bad_failure):
            yield from part.conditions if part else ()
        yield from self.fit.named_conditions() if self.fit else ()

    def effects(self) -> Iterator[Effect]:
        yield self
        yield from self.stage
        if self.toll:
            yield self.toll
        if self.repeat:
            yield from (self.repeat.success, self.repeat.failure)

    def mistakes(self) -> Iterator[tuple[str, str]]:
        repeat = self.repeat
        if self.dc is None:
            if repeat and repeat.dc is None:
                yield "repeat.dc", "this save has no DC; give one here or above, as in dc = 13"
            if self.half or self.bad_failure:
                yield "dc", "half and bad_failure need a first save; give it one, as in dc = 13"
        if self.half and not self.damage:
            yield "half", 'there is no damage to halve; give some, as in damage = "3d6 poison"'
        if self.fit and (self.fit.fit or self.fit.delay):
            yield "fit", "a fit comes at once, and has no fit of its own; take out delay and fit"
        if self.fit_ignores and not self.fit:
            yield "fit_ignores", "there is no fit; give a table called fit, or take this out"
        if self.ends_with_exhaustion and not any(each.exhaustion > 0 for each in self.effects()):
            yield "ends_with_exhaustion", "it causes no exhaustion; add exhaustion = 1"
        if repeat and repeat.when.moment == "stage end":
            if not self.stage or not all(stage.lasts for stage in self.stage):
                yield (
                    "stage",
                    'a save at each stage\'s end needs stages, each with lasts = "1 round"',
                )
        elif repeat and not self.stage and (repeat.success.stages or repeat.failure.stages):
            yield "stage", "there are no stages to move between; give a list of them"
