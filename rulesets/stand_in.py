"""What reads a log whose ruleset cannot be had: every entry, and no state."""

from functools import cached_property
from typing import Any, NoReturn

import msgspec

from afflict.engine.ruleset import BaseSettings, EntryDecoder, Ruleset
from afflict.events.codec import event_union
from afflict.events.entry import Entry, EntryOf
from afflict.events.errors import LogError
from afflict.events.event import Event
from afflict.events.state import Character, Ref


class MissingRuleset(LogError):
    """Only the log's own ruleset can do this, and it is not installed."""


class Foreign(Event):
    """An event of the missing ruleset, with its facts as they are stored."""

    stored_tag: str
    facts: tuple[Any, ...]

    @property
    def tag(self) -> str:
        return self.stored_tag


class _Decoder:
    def __init__(self, shared: dict[str, type[Event]]) -> None:
        self._shared = shared
        self._any_shared = event_union(shared.values())
        self._outline = msgspec.json.Decoder(EntryOf[list[Any]])

    def decode(self, body: bytes) -> Entry:
        entry: Any = self._outline.decode(body)
        decoded: Entry = msgspec.structs.replace(entry, events=(*map(self._event, entry.events),))
        return decoded

    def _event(self, stored: list[Any]) -> Event:
        envelope = msgspec.convert(stored[:1] + stored[-3:], tuple[str, int, str, Ref | None])
        tag, time_ms, rule, cause = envelope
        if tag not in self._shared:
            return Foreign(tag, tuple(stored[1:-3]), time_ms=time_ms, rule=rule, cause=cause)
        event: Event = msgspec.convert(stored, self._any_shared)
        return event


class StandIn(Ruleset[Character, BaseSettings]):
    character_type = Character
    settings_type = BaseSettings

    def __init__(self, name: str, missing: str) -> None:
        self.name, self.missing = name, missing

    @cached_property
    def entry_decoder(self) -> EntryDecoder:
        return _Decoder(self.event_types)

    def new_state(self) -> NoReturn:
        raise MissingRuleset(self.missing)

    def unpack_state(self, packed: bytes) -> NoReturn:
        raise MissingRuleset(self.missing)
