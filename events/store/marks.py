"""The `mark` column, which lets readers find rare entries without a scan."""

from enum import IntEnum

from afflict.events.entry import Entry
from afflict.events.event import Event
from afflict.events.seals import Sealed
from afflict.events.shared import Added, TraitSet


class Mark(IntEnum):
    RESTORES = 1
    HIDES = 2
    """Only on entries of format 1. Nothing reads it now, but `verify` still checks it."""
    SEALS = 3


def hidden_by(event: Event) -> str | None:
    """The character that an event hides from the players, if it does."""
    if isinstance(event, Added) and event.traits.get("hidden"):
        return event.who
    if isinstance(event, TraitSet) and event.key == "hidden" and event.value:
        return event.who
    return None


def mark_of(entry: Entry) -> Mark | None:
    if entry.restores:
        return Mark.RESTORES
    if entry.command.startswith(("add ", "set ")) and any(map(hidden_by, entry.events)):
        return Mark.HIDES
    if entry.command.startswith("seal") and entry.events and isinstance(entry.events[0], Sealed):
        return Mark.SEALS
    return None
