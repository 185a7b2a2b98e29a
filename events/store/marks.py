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


def _hides(event: Event) -> bool:
    if isinstance(event, Added):
        return bool(event.traits.get("hidden"))
    return isinstance(event, TraitSet) and event.key == "hidden" and bool(event.value)


def mark_of(entry: Entry) -> Mark | None:
    if entry.restores:
        return Mark.RESTORES
    if entry.format == 1 and entry.command.startswith(("add ", "set ")):
        return Mark.HIDES if any(map(_hides, entry.events)) else None
    if entry.command.startswith("seal") and entry.events and isinstance(entry.events[0], Sealed):
        return Mark.SEALS
    return None
