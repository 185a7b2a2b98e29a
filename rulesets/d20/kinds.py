"""The words of d20: abilities, damage, lengths of time, and the moments at which things repeat."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

from afflict.engine.language.durations import Duration
from afflict.engine.language.kinds import DICE, Choice, Kind, Label
from afflict.engine.language.late import DiceExpression, Thrown, known
from afflict.engine.language.refusals import Malformed, Refused, closest, shortened
from afflict.engine.language.times import MOMENT
from afflict.engine.language.words import unquoted
from afflict.events.event import AnyState

ABILITIES = {
    "str": "Strength",
    "dex": "Dexterity",
    "con": "Constitution",
    "int": "Intelligence",
    "wis": "Wisdom",
    "cha": "Charisma",
}
DAMAGE_TYPES = (
    *("acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic", "piercing"),
    *("poison", "psychic", "radiant", "slashing", "thunder"),
)
COMMON_CONDITIONS = (
    *("blinded", "charmed", "deafened", "exhaustion", "frightened", "grappled", "incapacitated"),
    *("invisible", "paralyzed", "petrified", "poisoned", "prone", "restrained", "stunned"),
    "unconscious",
)

TURNS = ("turn start", "turn end")

ABILITY = Choice(
    "ability",
    *ABILITIES,
    label="ABILITY",
    aliases={name.lower(): short for short, name in ABILITIES.items()},
)
DAMAGE_TYPE = Choice("type of damage", *DAMAGE_TYPES, label="TYPE")
AFFLICTION_KIND = Choice(
    "kind of affliction",
    *("poison", "contagion", "curse", "hazard"),
    label="KIND",
    aliases={"disease": "contagion"},
)

_DURATION = Duration()


class ConditionName(Label):
    """Any word, unless it is so like a common condition that it must be a typo."""

    def parse(self, word: str, state: AnyState) -> str:
        name = super().parse(word, state)
        for guess in get_close_matches(name, COMMON_CONDITIONS, n=1, cutoff=0.82):
            if guess != name:
                raise Malformed(f'no condition "{name}"; did you mean {guess}?')
        return name


CONDITION = ConditionName("CONDITION", caseless=True)


class Harm(NamedTuple):
    dice: DiceExpression
    type: str | None

    def __str__(self) -> str:
        return f"{self.dice} {self.type or 'damage'}"


class HarmKind(Kind[Harm]):
    label = "DICE TYPE"

    def parse(self, word: str, state: AnyState) -> Harm:
        dice, _, type_ = word.removesuffix(" damage").rpartition(" ")
        if not dice:
            raise Malformed(f'"{shortened(word)}" needs dice and a type, as in "2d6 poison"')
        dice = dice.replace(" + ", "+").replace(" - ", "-")
        return Harm(DICE.parse(dice, state), DAMAGE_TYPE.parse(type_, state))


class Span(NamedTuple):
    """A length of time as it was written, since it may be dice, or rounds of any length."""

    text: str

    def measured(self, state: AnyState) -> tuple[DiceExpression, int]:
        """How many units it lasts, and the milliseconds in one."""
        length = _DURATION.read(self.text, state)
        if isinstance(length, Thrown):
            return length.dice, length.unit
        return DiceExpression(0, 0, 1), known(length)

    def __str__(self) -> str:
        return self.text


class SpanKind(Kind[Span]):
    label = "DURATION"
    spans_words = True

    def parse(self, word: str, state: AnyState) -> Span:
        return Span(_DURATION.spelling(_DURATION.read(word, state)))

    def show(self, value: Span) -> str:
        return value.text

    def choices(self, state: AnyState) -> Iterable[str]:
        return "1m", "1h"

    def continues(self, word: str) -> bool:
        return _DURATION.continues(word)


class When(NamedTuple):
    moment: str
    """One of a kind's own words, or `interval`, or a time of day."""
    every: Span | None = None
    daily: bool = False
    """Whether `moment` is a time of day."""


class WhenKind(Kind[When]):
    """One of some words, or a time of day, or a length of time."""

    def __init__(self, *words: str) -> None:
        self._words = words
        self.label = ", ".join([*words, "a time such as dawn or 21:00, or a duration such as 8h"])

    def parse(self, word: str, state: AnyState) -> When:
        text = unquoted(word).lower()
        if text in self._words:
            return When(text)
        try:
            if not text.startswith("day"):
                return When(MOMENT.parse(text, state), daily=True)
        except Refused:
            if text[0].isdigit() and ":" not in text:
                return When("interval", SpanKind().parse(text, state))
        guess = closest(text, [*self._words, *MOMENT.choices(state)])
        advice = f"did you mean {guess}?" if guess else f"give {self.label}"
        raise Malformed(f'no moment "{shortened(word)}"; {advice}')
