from msgspec.structs import replace

from afflict.engine.history.writer import BranchWriter
from afflict.events.entry import Entry, Outline
from afflict.events.state import Identity


class Rehearsal(BranchWriter):
    """Decides as the writer does, and stores nothing."""

    def _store(self, entry: Entry) -> None:
        pass

    def entry_for(self, envelope: Outline, identity: Identity | None) -> Entry:
        """The entry that play would write next for this command, as of the time that it gives."""
        decided = self.append(
            self.parse(envelope.command),
            envelope.author,
            request=envelope.request,
            kept=[identity] if identity else [],
            format=envelope.format,
            source=envelope.source,
            seed=envelope.seed if envelope.number == 1 else None,
        )
        return replace(decided, command=envelope.command, wall_ms=envelope.wall_ms)
