"""A dice-pool character, and the shape of an effect."""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, NamedTuple

from msgspec import Struct, field

from afflict.engine.language import limits
from afflict.engine.language.keys import Rows
from afflict.engine.language.kinds import Kind, Number, OrNone
from afflict.engine.language.refusals import Malformed, shortened, unknown
from afflict.engine.rule import Rule
from afflict.engine.table import Table as AnyTable
from afflict.events.event import AnyState
from afflict.events.state import Ref, State
from afflict.events.wording import folded
from afflict.rulesets.dice_pool.settings import ACTION_KIND, ACTION_KINDS, Metres, Settings
from afflict.rulesets.hit_points import Mortal
from afflict.rulesets.items import Carrier, Item

Position = tuple[int, ...]
"""X, Y and Z in millimetres."""


class Place(Kind[Position]):
    label = "X,Y[,Z]"
    _AXIS = Metres(signed=True)

    def parse(self, word: str, state: AnyState) -> Position:
        if word.count(",") not in (1, 2):
            raise Malformed(f'"{shortened(word)}" is not a position, such as 1.5,0 in metres')
        return (*(self._AXIS.parse(axis, state) for axis in word.split(",")), 0)[:3]

    def show(self, value: Position) -> str:
        return ",".join(map(self._AXIS.show, value if value[2:] != (0,) else value[:2]))


class EffectName(Kind[str]):
    label = "TYPE"
    ALIASES = {
        **dict.fromkeys(("frost", "cold"), "freezing"),
        **{"fire": "burning", "lightning": "electricity"},
        **{"piercing": "pierce", "slashing": "slash", "bludgeoning": "blunt"},
    }

    def parse(self, word: str, state: AnyState) -> str:
        name = self.ALIASES.get(folded(word), folded(word))
        if name not in effects_of(state.settings):
            raise unknown("type of attack", word, self.choices(state))
        return name

    def choices(self, state: AnyState) -> Iterable[str]:
        return effects_of(state.settings)


PLACE = Place()
EFFECT_NAME = EffectName()


class Gear(Item):
    flammable: bool
    acidproof: bool
    magical: bool
    burning: bool = False
    fire_ticks: int = 0


class Stack(Struct, array_like=True):
    """Dice of an effect that go on being rolled. An infection is one too."""

    effect: str
    dice: int
    key: str
    """The key of the roll that inflicted it. Its own rolls add their count to that."""
    rolls: int
    round: int
    """The value of `State.rounds` when it was inflicted or last rolled."""
    cause: Ref | None


class Fighter(Mortal, Carrier[Gear], kw_only=True):
    defense: Annotated[
        dict[str, int | None], OrNone(Number(0, limits.POOL_DICE)), Rows(EFFECT_NAME, "default")
    ] = {}
    """They roll these dice against one type of attack, or with no type, against the rest."""
    at: Annotated[Position | None, OrNone(PLACE)] = None
    """They stand here, in metres."""
    actions: Annotated[dict[str, int], Number(0, 1000), Rows(ACTION_KIND)] = field(
        default_factory=lambda: dict.fromkeys(ACTION_KINDS, 1)
    )
    """They have this many actions of a kind, before any freezing."""
    items: dict[str, Gear] = {}
    fates: dict[str, str] = {}
    stacks: dict[int, Stack] = {}
    """By number, oldest first."""
    stack_counts: dict[str, int] = {}
    """For each effect that they suffer, how many stacks it has."""
    stacks_inflicted: int = 0
    destroyed: list[str] = []

    def stacks_of(self, effect: str) -> dict[int, Stack]:
        return {number: stack for number, stack in self.stacks.items() if stack.effect == effect}

    def actions_left(self, settings: Settings) -> dict[str, int]:
        """Each stack of freezing takes actions away, using up one kind before the next."""
        if "freezing" not in self.stack_counts:
            return self.actions
        left, frozen = dict(self.actions), self.stack_counts["freezing"] * settings.freeze_cost
        for kind in settings.lost_actions:
            lost = min(left[kind], frozen)
            left[kind] -= lost
            frozen -= lost
        return left

    def obstacle(self, action: str, settings: Settings) -> str | None:
        """Why they cannot take this kind of action, if they cannot."""
        if self.down:
            return "is down"
        if self.actions_left(settings)[action]:
            return None
        return f"has no {action.replace('_', '-')} action"


World = State[Fighter, Settings]
Table = AnyTable[Fighter, Settings]


class Wound(NamedTuple):
    """A hit that did damage."""

    victim: Fighter
    effect: str
    damage: int
    key: str
    cause: Ref
    skill: int | None
    on: tuple[str, ...] | None


class Lingering(NamedTuple):
    """How an effect's stacks behave."""

    rule: Rule
    harm: Callable[[Table, Fighter, int, Rule, Ref], object] | None
    """What a roll's successes do to the victim."""
    interval_ms: Callable[[Settings], int] | None = None
    """With an interval, it rolls by the clock even in combat, and keeps all its dice."""


class Effect(NamedTuple):
    """A type of attack."""

    follow: Callable[[Table, Wound], None] | None = None
    """What comes after the damage."""
    lingering: Lingering | None = None
    sheet_key: str = "hp"
    item_lost: Callable[[Table, Fighter, Gear, Ref], None] | None = None


def effects_of(settings: Settings) -> Mapping[str, Effect]:
    """Every type of attack. `effects.py` lists them, and the settings bring that list along."""
    return settings.effects
