"""The one fold: how a stored entry changes a state."""

from collections.abc import Iterator
from functools import cache
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import fields, force_setattr, replace

from afflict.engine.ruleset import AnyRuleset
from afflict.events.entry import Entry, reduce_entry
from afflict.events.errors import DamagedLog
from afflict.events.event import AnyState, Event

Part = TypeVar("Part", bound=Struct)
Steps = Iterator[tuple[int, Event]]

_DOES_NOT_FOLLOW = (
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    AssertionError,
    OverflowError,
)


class DoesNotFollow(DamagedLog):
    """An entry has the right hash, and its events make no sense where it stands."""

    def __init__(self, number: int) -> None:
        super().__init__(f"the log was edited: entry {number} does not follow from those before it")


def fold(entry: Entry, state: AnyState) -> None:
    """Bring the state that an entry starts from to the state after it."""
    try:
        for event in entry.events:
            event.reduce(state)
        reduce_entry(entry, state)
    except _DOES_NOT_FOLLOW as error:
        raise DoesNotFollow(entry.number) from error


def unfold(entry: Entry, state: AnyState) -> Steps:
    """Fold an entry by steps, giving each event and its index once it is in the state."""
    try:
        for index, event in enumerate(entry.events):
            event.reduce(state)
            yield index, event
        reduce_entry(entry, state)
    except _DOES_NOT_FOLLOW as error:
        raise DoesNotFollow(entry.number) from error


def copy_state(ruleset: AnyRuleset, state: AnyState) -> AnyState:
    """A copy that shares nothing changeable with the original.

    The tables of names and counts grow with the log. They hold only plain values, so they are
    copied directly, which is many times faster than packing them.
    """
    copy = ruleset.unpack_state(ruleset.pack_state(_without_tables(state)))
    _copy_tables(state, copy)
    return copy


def _without_tables(whole: Part) -> Part:
    tables, parts = _layout(type(whole))
    emptied: dict[str, object] = {name: {} for name in tables}
    return replace(
        whole, **emptied, **{name: _without_tables(getattr(whole, name)) for name in parts}
    )


def _copy_tables(original: Struct, copy: Struct) -> None:
    tables, parts = _layout(type(original))
    for name in tables:
        force_setattr(copy, name, getattr(original, name).copy())
    for name in parts:
        _copy_tables(getattr(original, name), getattr(copy, name))


@cache
def _layout(kind: type[Struct]) -> tuple[list[str], list[str]]:
    """The fields that are tables of plain values, and those that are structs themselves."""
    types = {field.name: field.type for field in fields(kind)}
    tables = [name for name, type_ in types.items() if type_ in (dict[str, str], dict[str, int])]
    parts = [name for name, type_ in types.items() if type(type_) is type(Struct)]
    return tables, parts
