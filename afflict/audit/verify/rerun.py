"""Playing a log's entries again, by the writer's own code, and writing none of them."""

from msgspec.structs import replace

from afflict.audit.discrepancy import Comparison, check_seeded, discrepancy
from afflict.audit.export.jsonl import beginning_of
from afflict.audit.provenance import Provenance
from afflict.audit.verdict import Flaw
from afflict.engine.dice import ALGORITHM
from afflict.engine.history.fold import DoesNotFollow
from afflict.engine.history.reader import History
from afflict.engine.history.returns import Returns
from afflict.engine.history.writer import BranchWriter
from afflict.engine.language.refusals import Refused
from afflict.events.codec import UNREADABLE
from afflict.events.entry import FORMAT, Entry, Outline, link_after
from afflict.events.store.bodies import (
    LONG_ENTRY_BYTES,
    LONG_ENTRY_EVENTS,
    is_stored_as,
    read_entry,
    read_envelope,
)
from afflict.house_rules import keep_definitions


class Rerun(BranchWriter):
    """One branch, from where it leaves its parent. Each step raises `Flaw` at a bad entry."""

    def __init__(self, history: History, returns: Returns, provenance: Provenance) -> None:
        at = history.branch.at
        super().__init__(history, at, returns=returns)
        self._provenance = provenance
        self._last_checked = history.read(at, next(history.records(at, at))) if at else None

    def decide_again(self, body: bytes) -> Entry:
        """Decide the next entry's command, and hold the outcome against its stored bytes."""
        long = len(body) >= LONG_ENTRY_BYTES and self._read(body)
        try:
            if long and len(long.events) > LONG_ENTRY_EVENTS:
                decided = self._decide_long(long)
            else:
                decided = self._entry_for(read_envelope(body))
            if not is_stored_as(decided, body):
                raise discrepancy(self._read(body), decided)
        except Flaw:
            self.forget()
            raise
        return decided

    def _decide_long(self, stored: Entry) -> Entry:
        """Neither the new events nor their bytes are ever held whole."""
        game, comparison = self._live_game(), Comparison(stored.events)
        game.new_events = lambda: comparison
        decided = self._entry_for(stored)
        game.new_events = list
        comparison.finish()
        return replace(decided, events=stored.events)

    def _entry_for(self, stored: Outline) -> Entry:
        """The entry that play would write for this command, at the time that it gives."""
        if not 1 <= stored.format <= FORMAT:
            raise Flaw("claims a format that afflict does not write")
        try:
            if stored.number == 1:
                keep_definitions(self.history.ruleset, beginning_of(self.history), self.state)
            kept = self._provenance.identities_of(stored, self.state)
            decided = self.next_entry(
                self.parse(stored.command),
                stored.author,
                request=stored.request,
                kept=kept,
                format=stored.format,
                source=stored.source,
                seed=stored.seed if stored.number == 1 else None,
            )
        except Refused as refusal:
            raise Flaw("holds a command that the rules refuse", f"{refusal}.") from refusal
        return replace(
            decided,
            command=stored.command,
            wall_ms=stored.wall_ms,
            follows=stored.follows,
            salt=stored.salt,
        )

    def check_link(self, stored: Entry, digest: bytes) -> None:
        """Once a branch has begun the chain that players check, it must carry it on."""
        previous = self._last_checked
        self._last_checked = replace(stored, hash=digest.hex())
        if stored.format > 1 or stored.follows or (previous and previous.follows):
            follows, salt = link_after(previous)
            if (follows, len(salt)) != (stored.follows, len(stored.salt)):
                raise Flaw("does not follow the receipt of the entry before it")

    def _read(self, body: bytes) -> Entry:
        return read_entry(body, self.history.ruleset.entry_decoder.decode, lambda error: error)

    def take_as_it_is(self, body: bytes, dice_algorithm: str) -> None:
        """Fold the next entry's events, and check only their seeded dice."""
        try:
            self.follow(self._read(body), check_seeded if dice_algorithm == ALGORITHM else None)
        except DoesNotFollow as error:
            raise Flaw("does not follow from the entries before it") from error

    def check_snapshot(self, shape: object) -> None:
        """Hold the head's snapshot against the state. One of an older shape has only its sum."""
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
