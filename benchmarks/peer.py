"""`eventsourcing` on SQLite, with a msgspec mapper as its documentation advises.

It stores afflict's own compact events and folds them with afflict's own reducers, so only the
libraries differ. It keeps no hash chain. SQLite's defaults give it WAL with `synchronous=FULL`.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any
from uuid import UUID

import msgspec
from eventsourcing.application import Application
from eventsourcing.persistence import Mapper, StoredEvent

from afflict.engine.ruleset import AnyRuleset
from afflict.events.codec import entry_type, event_union
from afflict.events.entry import Entry, reduce_entry
from afflict.events.event import AnyState

CAMPAIGN_ID = UUID(int=1)


@cache
def _fact_codec(ruleset: AnyRuleset) -> tuple[Any, Callable[[bytes], Any]]:
    event_types = ruleset.event_types.values()
    fields: list[Any] = [
        ("originator_id", UUID),
        ("originator_version", int),
        ("event", event_union(event_types)),
        # The command, its author and its time are stored once, with its last event.
        ("entry", entry_type(event_types) | None),
    ]
    fact = msgspec.defstruct("Fact", fields, frozen=True, array_like=True, gc=False)
    return fact, msgspec.json.Decoder(fact).decode


class Peer:
    def __init__(self, ruleset: AnyRuleset, path: Path) -> None:
        self._ruleset = ruleset
        self._version = 0
        self._fact, decode = _fact_codec(ruleset)
        topic, encode = f"{__name__}:Fact", msgspec.json.Encoder().encode

        class FactMapper(Mapper[UUID]):
            def to_stored_event(self, domain_event: Any) -> StoredEvent:
                version = domain_event.originator_version
                return StoredEvent(domain_event.originator_id, version, topic, encode(domain_event))

            def to_domain_event(self, stored_event: StoredEvent) -> Any:
                return decode(stored_event.state)

        class Campaigns(Application[UUID]):
            def construct_mapper(self) -> Mapper[UUID]:
                return FactMapper(self.construct_transcoder())

        settings = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)}
        self._application = Campaigns(settings)

    def facts(self, entries: Iterable[Entry]) -> Iterator[Any]:
        for entry in entries:
            envelope = msgspec.structs.replace(entry, events=(), hash="")
            for event in entry.events:
                self._version += 1
                last = event is entry.events[-1]
                yield self._fact(CAMPAIGN_ID, self._version, event, envelope if last else None)

    def save(self, facts: list[Any]) -> None:
        self._application.save(*facts)

    def fold(self) -> AnyState:
        def project(_: object, facts: Iterable[Any]) -> Any:
            state = self._ruleset.new_state()
            for fact in facts:
                fact.event.reduce(state)
                if fact.entry:
                    reduce_entry(fact.entry, state)
            return state

        state: AnyState = self._application.repository.get(CAMPAIGN_ID, projector_func=project)
        return state

    def close(self) -> None:
        self._application.close()
