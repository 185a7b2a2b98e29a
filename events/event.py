"""The envelope that every event shares."""

from collections.abc import Hashable
from functools import cache
from typing import Any, ClassVar, dataclass_transform

from msgspec import Struct, structs

from afflict.events.state import Ref, State

AnyState = State[Any, Any]

Shift = tuple[str, object, object]
"""What moved, from what, to what."""

_CONVENTIONAL_FIELDS = frozenset({"who", "by", "source", "target", "picked", "order", "names"})


@dataclass_transform(frozen_default=True)
class Frozen(Struct, frozen=True):
    """A struct whose subclasses are all immutable, as type checkers are told too."""


class Event(Frozen, kw_only=True, array_like=True, forbid_unknown_fields=True, gc=False):
    """Something that happened. A subclass has an explicit `tag`, its facts, and their reducer.

    It is stored as `[tag, *facts, time_ms, rule, cause]`. `Table.emit` fills in the last three.
    """

    touches: ClassVar[tuple[str, ...]] = ()
    """The sheet keys that it helps to explain. `{field}` stands for that field's value."""
    notable: ClassVar[bool] = False
    """Whether the summary of a long skip still tells it."""
    alarming: ClassVar[bool] = True
    """Whether a notable event is bad news, and is shown so."""
    characters: ClassVar[tuple[str, ...]] = ()
    """Its fields that hold characters' names, besides those with a conventional name."""
    gm_only: ClassVar[bool] = False
    """Whether only the GM sees it."""
    gm_fields: ClassVar[tuple[str, ...]] = ()
    """Its fields that only the GM sees. The players get them empty."""
    numberless: ClassVar[bool] = False
    """Whether it holds none of `who`'s numbers, and so is shown of a secret character."""
    noticed: ClassVar[bool] = False
    """Whether its victim would notice it, so that it is shown when its cause is secret."""
    cause_fields: ClassVar[tuple[str, ...]] = ()
    """Its fields that tell of its cause. They are emptied when that is secret, or `by` is."""
    minor: ClassVar[bool] = False
    """Whether the brief answer to a turn leaves it out."""

    time_ms: int = 0
    rule: str = ""
    cause: Ref | None = None
    """The event that led to this one, or None where the command itself did."""

    def reduce(self, state: AnyState) -> None:
        """Record what the event says. A reducer rolls no dice and applies no rule."""

    def tell(self) -> str:
        """A line to read aloud. Bookkeeping says nothing."""
        return ""

    def tell_briefly(self) -> str:
        """What the short answer to a turn says of it."""
        return "" if self.minor else self.tell()

    def tell_without_numbers(self) -> str:
        """What the players are told in its place when it is about a secret character."""
        return ""

    def for_seat(self) -> str | None:
        """The one seat that sees it, if it is not for all the players."""
        return None

    def shift(self) -> Shift | None:
        """The value that it moved, for the summary of a skip."""
        return None

    @property
    def tag(self) -> str:
        return str(self.__struct_config__.tag)

    def sheet_keys(self) -> list[str]:
        return [key.format_map(structs.asdict(self)) for key in self.touches]


@cache
def character_fields(kind: type[Event]) -> tuple[str, ...]:
    """The fields in which a kind of event names characters."""
    fields = kind.__struct_fields__
    return tuple(each for each in fields if names_a_character(each) or each in kind.characters)


def names_a_character(field: str) -> bool:
    return field in _CONVENTIONAL_FIELDS or field.endswith("_by")


def names_in(event: Event, field: str) -> list[str]:
    value = getattr(event, field)
    if isinstance(value, str):
        return [value]
    values = value if isinstance(value, tuple | list | dict) else ()
    return [each for each in values if isinstance(each, str)]


class About(Event):
    """An event that belongs to one character."""

    who: str

    def jumps_from(self) -> str | None:
        """Who it came across from, as a fire or an arc does, for the map."""
        return None


class Called(Frozen, forbid_unknown_fields=True, gc=False):
    """A result that the table called out in place of the faces."""

    result: int
    pools: tuple[int, ...]
    """How many dice each pool had."""


class Dice(Frozen, array_like=True, forbid_unknown_fields=True, gc=False):
    """One roll as thrown: a single pool, or an attack pool and a defense pool."""

    key: str
    """What the roll is for. With the seed, it decides every seeded face."""
    sides: int
    faces: tuple[tuple[int, ...], ...]
    typed: tuple[bool, ...] | Called
    """For each pool: thrown at the table, or else drawn from the seed.

    With a called result no faces were given, so every pool is empty but that of a lone die.
    """

    @property
    def called(self) -> Called | None:
        return self.typed if isinstance(self.typed, Called) else None

    @property
    def thrown(self) -> tuple[bool, ...]:
        """For each pool, whether it came from the table, as faces or as a called result."""
        return (True,) * len(self.faces) if isinstance(self.typed, Called) else self.typed


class Rolled(About):
    """An event that records a roll. Every roll is in exactly one."""

    tells_unseen_dice: ClassVar[bool] = False
    """Whether `tell` copes with an empty first pool, which is all that shows of a hidden `by`."""

    dice: Dice
    by: str | None
    """Whose the first pool is, when it is not `who`'s own."""

    def score_of(self, faces: tuple[tuple[int, ...], ...]) -> Hashable:
        """All that the rules would make of these faces. `simulate` plays equal scores once."""
        return faces
