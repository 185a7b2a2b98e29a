"""`eventsourcing` on SQLite at its best: a row for each command, and a msgspec mapper.

It stores afflict's own entries and folds them with afflict's own reducers, so only the libraries
differ. It keeps no hash chain and no snapshots.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.persistence import Mapper, StoredEvent
from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteApplicationRecorder
from msgspec.structs import astuple

from afflict.engine.history.fold import fold
from afflict.engine.ruleset import AnyRuleset
from afflict.events.codec import encode
from afflict.events.entry import Entry, EntryOf
from afflict.events.event import AnyState

RECORDERS = (SQLiteApplicationRecorder, SQLiteAggregateRecorder)
"""Its default, and one that gives up its feed of notifications for speed."""

_CAMPAIGN_ID = UUID(int=1)
_FIELDS = EntryOf.__struct_fields__.index("follows")
"""The later ones belong to afflict's chains."""


class Peer:
    def __init__(
        self, ruleset: AnyRuleset, recorder: type[SQLiteAggregateRecorder], path: Path
    ) -> None:
        self._ruleset = ruleset
        decode = ruleset.entry_decoder.decode

        class EntryMapper(Mapper[UUID]):
            def to_stored_event(self, domain_event: Any) -> StoredEvent:
                body = encode(astuple(domain_event)[:_FIELDS])
                return StoredEvent(_CAMPAIGN_ID, domain_event.number, "entry", body)

            def to_domain_event(self, stored_event: StoredEvent) -> Any:
                return decode(stored_event.state)

        class Campaigns(Application[UUID]):
            def construct_mapper(self) -> Mapper[UUID]:
                return EntryMapper(self.construct_transcoder())

            def construct_recorder(self) -> Any:
                made = recorder(self.factory.datastore)  # type: ignore[attr-defined]
                made.create_table()
                return made

        settings = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)}
        self._application: Any = Campaigns(settings)

    def pragma(self, statement: str) -> object:
        with self._application.factory.datastore.get_connection(commit=True) as connection:
            cursor = connection.cursor()
            cursor.execute(f"PRAGMA {statement}")
            return next((row[0] for row in cursor.fetchall()), None)

    def save(self, entries: list[Entry]) -> None:
        self._application.events.put(entries)

    def fold(self) -> AnyState:
        state = self._ruleset.new_state()
        entries: Iterable[Entry] = self._application.events.get(_CAMPAIGN_ID)
        for entry in entries:
            fold(entry, state)
        return state

    def close(self) -> None:
        self._application.close()
