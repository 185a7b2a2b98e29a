"""The one fold: how a stored entry changes a state."""

from collections.abc import Iterator
from functools import cache
from typing import get_args, get_origin

from msgspec.structs import fields, replace

from afflict.engine.ruleset import AnyRuleset
from afflict.events.entry import Entry, reduce_entry
from afflict.events.errors import DamagedLog
from afflict.events.event import AnyState, Event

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
    tables = {name: getattr(state, name).copy() for name in _plain_tables(type(state))}
    rest = replace(state, **{name: {} for name in tables})
    return replace(ruleset.unpack_state(ruleset.pack_state(rest)), **tables)


@cache
def _plain_tables(state_type: type[AnyState]) -> list[str]:
    return [
        field.name
        for field in fields(state_type)
        if get_origin(field.type) is dict and get_args(field.type)[1] in (str, int, bool, None)
    ]
