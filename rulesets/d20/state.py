"""A d20 campaign's settings, and a creature with all that it suffers."""

import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import Annotated

from msgspec import Struct, field

from afflict.engine.language.definitions import Defined, inline
from afflict.engine.language.keys import Rows
from afflict.engine.language.kinds import Amount, Kind, Label, Number
from afflict.engine.language.names import ListOf
from afflict.engine.language.refusals import Malformed, unknown
from afflict.engine.language.words import quoted, unquoted
from afflict.engine.ruleset import BaseSettings
from afflict.engine.table import Table as AnyTable
from afflict.events.event import AnyState, Frozen
from afflict.events.state import Ref, State
from afflict.events.wording import folded
from afflict.rulesets.d20.course import Progress, conditions_held
from afflict.rulesets.d20.kinds import (
    ABILITIES,
    ABILITY,
    AFFLICTION_KIND,
    COMMON_CONDITIONS,
    DAMAGE_TYPE,
    DAMAGE_TYPES,
)
from afflict.rulesets.d20.model import DEADLY_EXHAUSTION, Affliction
from afflict.rulesets.hit_points import Mortal

DEFINITION = Defined(Affliction)
FIT = " (fit)"
"""Follows an affliction's name to make the name of its fit."""
WAITING, INCUBATING, ACTIVE = "waiting", "incubating", "active"

HELPLESS = ("unconscious", "paralyzed", "petrified", "stunned", "incapacitated")
"""The conditions in which someone cannot act."""


class NewName(Label):
    def parse(self, word: str, state: AnyState) -> str:
        name = super().parse(word, state)
        if name.endswith(FIT) or "/" in name:
            raise Malformed(f"an affliction's name cannot hold a / or end in{FIT}")
        return name


NEW_NAME = NewName("NAME", caseless=True)


@cache
def _built_in() -> dict[str, str | None]:
    tables = tomllib.loads(files(__package__).joinpath("afflictions.toml").read_text("utf-8"))
    return {name: inline(table) for name, table in tables["affliction"].items()}


class Settings(BaseSettings, kw_only=True):
    affliction: Annotated[dict[str, str | None], DEFINITION, Rows(NEW_NAME)] = field(
        default_factory=lambda: dict(_built_in())
    )
    """This defines an affliction. A rule file gives each as a table."""


def defined(settings: Settings, name: str) -> Affliction:
    return DEFINITION.meaning(settings.affliction[name])


def affliction_names(settings: Settings) -> list[str]:
    return [name for name, definition in settings.affliction.items() if definition]


class _Word(Kind[str]):
    """One of the words that the afflictions in force make meaningful."""

    what: str

    def words(self, settings: Settings) -> Iterable[str]:
        raise NotImplementedError

    def parse(self, word: str, state: AnyState) -> str:
        if (name := folded(unquoted(word))) in self.words(state.settings):
            return name
        raise unknown(self.what, word, dict.fromkeys(self.words(state.settings)))

    def show(self, value: str) -> str:
        return quoted(value)

    def choices(self, state: AnyState) -> Iterable[str]:
        return map(quoted, dict.fromkeys(self.words(state.settings)))


class AfflictionName(_Word):
    what, label = "affliction", "AFFLICTION"

    def words(self, settings: Settings) -> list[str]:
        return affliction_names(settings)


class _Immunity(_Word):
    what, label = "type of damage or condition", "TYPE"

    def words(self, settings: Settings) -> Iterator[str]:
        yield from (*DAMAGE_TYPES, *COMMON_CONDITIONS)
        for name in affliction_names(settings):
            yield from defined(settings, name).named_conditions()


class Dose(Frozen, array_like=True):
    """One exposure, with all that its first save needs."""

    definition: str
    key: str
    """What its dice are keyed on."""
    dc: int | None
    advantage: bool = False
    disadvantage: bool = False
    saves: bool = True


def read_affliction(name: str, definition: str) -> Affliction:
    affliction = DEFINITION.meaning(definition)
    return affliction.fit if affliction.fit and name.endswith(FIT) else affliction


class Case(Struct):
    """One affliction on one creature. It follows the definition under which it was caught."""

    name: str
    definition: str
    key: str = ""
    dc: int | None = None
    phase: str = WAITING
    dose: Dose | None = None
    """An exposure whose save is still to come."""
    stage: int = 1
    successes: int = 0
    failed_badly: bool = False
    woken: bool = False
    wounds: int = 0
    """Hit points that cannot be healed while it lasts."""
    held: int = 0
    """Levels of exhaustion that it keeps in place."""
    counts: dict[str, int] = {}
    """How often each thing has happened since the exposure, for the keys of rolls."""
    rounds: dict[str, int] = {}
    """The value of `State.rounds` when each last did."""
    cause: Ref | None = None

    @property
    def affliction(self) -> Affliction:
        return read_affliction(self.name, self.definition)

    @property
    def progress(self) -> Progress:
        return Progress(self.stage, self.successes)

    def conditions(self, immune: tuple[str, ...]) -> tuple[str, ...]:
        if self.phase != ACTIVE:
            return ()
        affliction = self.affliction
        named = list(affliction.conditions)
        if self.failed_badly and affliction.bad_failure:
            named += affliction.bad_failure.conditions
        if affliction.stage:
            named += affliction.stage[self.stage - 1].conditions
        held = conditions_held(named, immune)
        return tuple(each for each in held if each != "unconscious" or not self.woken)


class Creature(Mortal, kw_only=True):
    save: Annotated[dict[str, int], Number(-100, 100), Rows(ABILITY)] = field(
        default_factory=lambda: dict.fromkeys(ABILITIES, 0)
    )
    """They add this to a save of that ability."""
    exhaustion: Annotated[int, Amount(0, DEADLY_EXHAUSTION)] = 0
    """Each level takes 2 from every save, and the sixth is death."""
    resist: Annotated[tuple[str, ...], ListOf(DAMAGE_TYPE)] = ()
    """They take half of these types of damage."""
    vulnerable: Annotated[tuple[str, ...], ListOf(DAMAGE_TYPE)] = ()
    """They take twice as much of these types of damage."""
    immune: Annotated[tuple[str, ...], ListOf(_Immunity())] = ()
    """These types of damage, and these conditions, do nothing to them."""
    advantage: Annotated[tuple[str, ...], ListOf(AFFLICTION_KIND)] = ()
    """They save with advantage against these kinds of affliction."""
    dead: bool = False
    conditions: tuple[str, ...] = ()
    cases: dict[str, Case] = {}
    """Each is kept under its name, and the oldest comes first."""
    ever_had: dict[str, None] = {}
    """Tells the cure of something that has passed from a typo."""

    def active_cases(self) -> list[Case]:
        return [case for case in self.cases.values() if case.phase == ACTIVE]

    def has(self, case: Case) -> bool:
        return self.cases.get(case.name) is case

    def obstacle(self) -> str | None:
        """Why they cannot act, if they cannot."""
        if self.down:
            return "is dead" if self.dead else "is down"
        return next((f"is {each}" for each in HELPLESS if each in self.conditions), None)


World = State[Creature, Settings]
Table = AnyTable[Creature, Settings]
