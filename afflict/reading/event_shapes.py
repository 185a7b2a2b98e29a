"""The fields of each kind of event, sorted by what they may give away."""

from collections.abc import Iterable
from functools import cache
from types import NoneType
from typing import Any, NamedTuple, get_args

from msgspec import structs

from afflict.engine.secrecy import is_shared
from afflict.events.event import About, Dice, Event, character_fields
from afflict.events.shared import Added, AmountRolled, Began, RuleChanged, Spared


class Shape(NamedTuple):
    about: bool
    others: tuple[str, ...]
    """The fields that name characters, apart from `who`."""
    texts: tuple[str, ...]
    dice: tuple[str, ...]
    numberless: bool
    only_tells: bool
    """Whether it changes no state."""
    special: bool
    """Whether all or part of it may be withheld even when it concerns nobody concealed."""
    plain: bool
    """Whether it is not special, and has no field that may hold a dice key."""


class Shapes(dict[type[Event], Shape]):
    """Unless a ruleset says where its events name characters, any of their text may be a name."""

    def __init__(self, *, names_declared: bool) -> None:
        self._names_declared = names_declared

    def __missing__(self, kind: type[Event]) -> Shape:
        named = character_fields(kind)
        known = (*Event.__struct_fields__, *named)
        facts = [field for field in structs.fields(kind) if field.name not in known]
        texts = tuple(field.name for field in facts if _may_hold(field.type, str))
        if not self._names_declared and not is_shared(kind):
            named += texts
        others = tuple(field for field in named if field != "who")
        dice = tuple(field.name for field in facts if _may_hold(field.type, Dice))
        special = (
            bool(kind.gm_only or kind.gm_fields)
            or kind.for_seat is not Event.for_seat
            or issubclass(kind, (Added, AmountRolled, Began, RuleChanged, Spared))
        )
        shape = self[kind] = Shape(
            issubclass(kind, About),
            others,
            texts,
            dice,
            numberless=kind.numberless or not facts,
            only_tells=kind.reduce is Event.reduce,
            special=special,
            plain=not (texts or dice or special),
        )
        return shape


SHAPES = {declared: Shapes(names_declared=declared) for declared in (False, True)}


def emptied(event: Event, fields: Iterable[str]) -> dict[str, Any]:
    """The changes that leave nothing in these fields."""
    return {
        field: None if _is_optional(type(event), field) else type(getattr(event, field))()
        for field in fields
    }


@cache
def _is_optional(kind: type[Event], field: str) -> bool:
    hints = {each.name: each.type for each in structs.fields(kind)}
    return _may_hold(hints[field], NoneType)


def _may_hold(hint: object, kind: type) -> bool:
    return hint is kind or any(_may_hold(part, kind) for part in get_args(hint))
