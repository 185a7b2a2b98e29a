"""An entry: one accepted command, and the events that it caused."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Generic, TypeVar

from afflict.events.event import AnyState, Event, Frozen
from afflict.events.state import Identity

RECEIPT_LENGTH = 12

EventT = TypeVar("EventT", covariant=True)


class EntryOf(Frozen, Generic[EventT], array_like=True, gc=False):
    number: int
    branch: str
    """The branch that it was written on. Branches made later share it."""
    command: str
    author: str
    wall_ms: int
    """When it was written, in milliseconds since 1970 UTC."""
    if TYPE_CHECKING:
        events: Sequence[EventT]
        """A tuple, or `Pages` for a very long entry that was read from a log."""
    else:
        events: tuple[EventT, ...]
    identity: Identity | None = None
    restores: int = 0
    """For `undo` and `redo`: the entry whose state this one starts from."""
    source: int = 0
    """For an entry that `amend` played again: its number on the amended branch."""
    request: tuple[str, str] | None = None
    """The caller's request id, and a digest of the command as it was sent."""
    seed: int | None = None
    """On the first entry: the seed that stands unless a `seed` command follows."""
    hash: str = ""
    """Its link in the chain. Stored beside the entry, and filled in on reading."""

    @property
    def receipt(self) -> str:
        return self.hash[:RECEIPT_LENGTH]


Entry = EntryOf[Event]
Outline = EntryOf[object]
"""An entry whose events are not looked at."""


def reduce_entry(entry: Entry, state: AnyState) -> None:
    """Record what the entry says beyond its events, once those are folded."""
    if entry.restores:
        return
    state.entry = entry.number
    if entry.identity:
        kind, occurrence = entry.identity
        if occurrence > state.occurrences.get(kind, 0):
            state.occurrences[kind] = occurrence
        if state.spare_identities:
            state.spare_identities = tuple(
                spare for spare in state.spare_identities if spare != entry.identity
            )
    elif entry.seed is not None:
        state.seed = entry.seed
