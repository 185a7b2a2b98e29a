"""A Lur-Asko character."""

from typing import Annotated

from msgspec import Struct, field

from afflict.engine.language import limits
from afflict.engine.language.durations import Duration
from afflict.engine.language.keys import Rows
from afflict.engine.language.kinds import Choice, Count, Number, OrNone, Positive, Yes
from afflict.engine.table import Table as AnyTable
from afflict.events.state import Ref, State
from afflict.rulesets.items import Carrier, Item
from afflict.rulesets.lur_asko.settings import SPECIES, TYPE, TYPES, Settings

EDIBILITY = ("yes", "difficult", "no")

Modifier = Annotated[int, Number(-limits.POINTS)]
_PerType = Annotated[dict[str, int], Number(0, 1000 * limits.POINTS), Rows(TYPE)]
_Degrees = dict[str, int]
_Whole = int


class Weapon(Item):
    kind: str
    blunt: bool
    competent: bool
    coating: dict[str, int] = {}
    count: int | None = None
    """For ammunition that came in a number: how many plain ones are left."""
    quiver: str | None = None
    """For one that was taken out of such a number to be coated: the name of the rest."""


class Resistance(Struct, frozen=True, array_like=True):
    name: str
    percent: int
    types: tuple[str, ...]


_Resistances = dict[int, Resistance]


def _none_of_each() -> dict[str, int]:
    return dict.fromkeys(TYPES, 0)


class Creature(Carrier[Weapon], kw_only=True):
    """The book calls one trait INT, so no annotation here can say `int`."""

    injury_factor: Positive = 1
    """This many points of a type make one degree."""
    species: Annotated[str | None, OrNone(SPECIES)] = None
    """It decides their resistance, and whose venom is their own."""
    organic: Yes = True
    """The non-organic are immune."""
    venomous: Yes = False
    """The venomous resist their own species' venom."""
    edible: Annotated[str | None, OrNone(Choice("edibility", *EDIBILITY))] = None
    """This says how fit an animal's carcass is to eat."""
    breath: Annotated[_Whole | None, OrNone(Duration())] = None
    """They survive being breathless for this long. Without it, the GM rules."""
    int: Annotated[_Whole | None, OrNone(Number())] = None
    """Their INT is the base of the target number for coating."""
    proficient: Yes = False
    """The proficient can mix types when coating, and are safe from mishaps."""
    coat_bonus: Modifier = 0
    """This is added to the target number for coating."""
    coat_amount: Annotated[_Whole | None, OrNone(Number(1))] = None
    """They can put this many points on a weapon, whatever the setting says."""
    coins: Count = 0
    """They buy poison with these."""
    damage: Annotated[_Whole, Number(0, 10**15)] = 0
    """This adds up the `damage=` of the hits on them. No rule reads it."""
    containers: _PerType = field(default_factory=_none_of_each)
    """They carry this many containers of a type."""
    points: _PerType = field(default_factory=_none_of_each)
    """Their pool of a type holds this many points."""
    degree: _Degrees = field(default_factory=_none_of_each)
    """The degrees in effect. In combat they lag behind the points."""
    lag_causes: dict[str, Ref | None] = {}
    """For each type, the change of points that its degree is waiting to follow."""
    items: dict[str, Weapon] = {}
    fates: dict[str, str] = {}
    seeming: dict[str, tuple[_Whole, _Whole]] = {}
    """For a pool that holds a secret dose, the points and the degree that the players see."""
    seeming_since: dict[str, _Whole] = {}
    statuses: tuple[str, ...] = ()
    breathless_since_ms: _Whole = 0
    dead: bool = False
    revivable: bool = True
    edible_in_life: str | None = None
    resistances: _Resistances = {}
    resistances_given: _Whole = 0

    def live_degree(self, type_: str) -> _Whole:
        return self.points[type_] // self.injury_factor

    def obstacle(self) -> str | None:
        """Why they cannot act, if they cannot."""
        if self.dead:
            return "is dead"
        return "is paralyzed" if "paralyzed" in self.statuses else None


World = State[Creature, Settings]
Table = AnyTable[Creature, Settings]
