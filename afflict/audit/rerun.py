"""Playing a log's entries again, by the writer's own code, and writing none of them."""

from io import BytesIO

from msgspec.structs import replace

from afflict.audit.discrepancy import Comparison, check_seeded, discrepancy
from afflict.audit.provenance import Provenance
from afflict.audit.stash import Stash
from afflict.audit.storage import read_envelope
from afflict.audit.verdict import Flaw
from afflict.engine.dice import ALGORITHM
from afflict.engine.history.reader import History, Loaded
from afflict.engine.history.writer import BranchWriter
from afflict.engine.language.refusals import Refused
from afflict.events.codec import (
    LONG_ENTRY_BYTES,
    LONG_ENTRY_EVENTS,
    UNREADABLE,
    encode_entry,
    lines_of_long_entry,
    read_entry,
)
from afflict.events.entry import Entry, Outline, reduce_entry
from afflict.events.event import Rolled
from afflict.events.state import Identity

_DOES_NOT_FOLLOW = (
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    AssertionError,
    OverflowError,
)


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


class Rerun(Rehearsal):
    """One branch, from where it leaves its parent. Each step raises `Flaw` at a bad entry."""

    def __init__(self, history: History, stash: Stash, provenance: Provenance) -> None:
        super().__init__(history, history.branch.at)
        self._stash = stash
        self._provenance = provenance

    def decide(self, body: bytes) -> None:
        """Decide the next entry's command, and hold the outcome against its stored bytes."""
        long = len(body) >= LONG_ENTRY_BYTES and self._read(body)
        try:
            if long and len(long.events) > LONG_ENTRY_EVENTS:
                return self._decide_long(long, body)
            decided = self._entry_for(replace(read_envelope(body), events=()))
            if encode_entry(decided) != body:
                raise discrepancy(self._read(body), decided)
        except Flaw:
            self._game = None
            raise

    def _decide_long(self, stored: Entry, body: bytes) -> None:
        """Neither the new events nor their bytes are ever held whole."""
        game, comparison = self._live_game(), Comparison(stored.events)
        game.new_events = lambda: comparison
        decided = replace(self._entry_for(replace(stored, events=())), events=stored.events)
        game.new_events = list
        comparison.finish()
        rest, lines = BytesIO(body), lines_of_long_entry(decided)
        if not all(line == rest.read(len(line)) for line in lines) or rest.read(1):
            raise discrepancy(stored, decided)

    def _entry_for(self, stored: Outline) -> Entry:
        try:
            return self.entry_for(stored, self._provenance.identity_of(stored, self.state))
        except Refused as refusal:
            raise Flaw("holds a command that the rules refuse", f"{refusal}.") from refusal

    def _read(self, body: bytes) -> Entry:
        return read_entry(body, self.history.ruleset.entry_decoder.decode, lambda error: error)

    def fold(self, body: bytes, dice_algorithm: str) -> None:
        """Take the next entry's events as they are, but for their seeded dice."""
        stored = self.history.ruleset.entry_decoder.decode(body)
        self._live_game()
        if stored.restores:
            self._start_from(stored.restores)
        state = self.state
        try:
            for event in stored.events:
                if isinstance(event, Rolled) and dice_algorithm == ALGORITHM:
                    check_seeded(event.dice, state.seed)
                event.reduce(state)
            reduce_entry(stored, state)
        except _DOES_NOT_FOLLOW as error:
            raise Flaw("does not follow from the entries before it") from error

    def step_past(self, body: bytes, *, lay_snapshots: bool) -> None:
        self.head += 1
        if lay_snapshots:
            self._grew_by(len(body))
        spot = self.history.branch.line, self.head
        if spot in self._stash.wanted:
            self._stash.put(
                spot, Loaded(self.state, self._unsnapshotted_bytes, self._snapshot_bytes)
            )

    def check_snapshot(self, shape: object) -> None:
        """Hold the head's snapshot against the state. One that readers pass over has its sum."""
        history, ruleset = self.history, self.history.ruleset
        packed = history.log.snapshot(history.branch.line, self.head)
        if packed is None:
            raise Flaw("has a damaged snapshot")
        if shape != history.snapshot_shape:
            return
        ours = ruleset.pack_state(self.state)
        try:
            if packed == ours or ruleset.pack_state(ruleset.unpack_state(packed)) == ours:
                return
        except UNREADABLE:
            pass
        raise Flaw("has a snapshot that is not the state after it")
