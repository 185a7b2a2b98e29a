"""Writing one branch of a log: decide, append, fold."""

import os
from collections.abc import Callable, Sequence
from time import time_ns
from typing import TypedDict, Unpack

from msgspec.structs import force_setattr

from afflict.engine.dice import TypedDice
from afflict.engine.game import Game
from afflict.engine.history.fold import unfold
from afflict.engine.history.reader import RESTORE_BYTES, History, snapshot_is_due
from afflict.engine.history.returns import Returns
from afflict.engine.language.command import Command
from afflict.engine.language.parser import Parsed
from afflict.engine.language.refusals import Refused
from afflict.engine.seals import refuse_to_undo
from afflict.engine.setup import UNDO, Redo, Undo
from afflict.engine.table import next_identity
from afflict.events.entry import FORMAT, Entry, EntryOf, link_after, reduce_entry
from afflict.events.event import AnyState, Event
from afflict.events.shared import Redone, Undone
from afflict.events.state import Identity
from afflict.events.store.bodies import body_of

_SHORT_GAP_BYTES, _LONG_GAP_BYTES = 16_000, 100_000
_RESTORING = (Undo, Redo)


class Decision(TypedDict, total=False):
    """What goes with a command. The last four are for playing an old entry again."""

    request: tuple[str, str] | None
    dice: TypedDice | None
    kept: Sequence[Identity]
    format: int
    source: int
    seed: int | None


def wall_clock_ms() -> int:
    return time_ns() // 1_000_000


class BranchWriter:
    """The head of a branch. Memory follows the log: after any failure it is loaded again.

    With `returns` it stands in a replay of stored entries, and takes the states that it goes
    back to from there.
    """

    def __init__(
        self, history: History, head: int | None = None, *, returns: Returns | None = None
    ) -> None:
        self.history = history
        self.head = history.head if head is None else head
        self.head_hash = history.hash_of(self.head)
        self._returns = returns
        self._pending: Entry | None = None
        self._link: tuple[bytes, bytes] | None = None
        self._game: Game | None = None
        self._unsnapshotted_bytes = self._snapshot_bytes = 0

    @property
    def state(self) -> AnyState:
        return self._live_game().state

    def forget(self) -> None:
        """Throw the live state away, since it is no longer the state after the head."""
        self._game = None

    def _live_game(self) -> Game:
        if self._game is None or self._game.torn:
            return self._start_from(self.head)
        return self._game

    def _start_from(self, number: int) -> Game:
        history, returns = self.history, self._returns
        if returns and number and (state := returns.take(history.spot(number))):
            self._unsnapshotted_bytes += RESTORE_BYTES
        else:
            state, self._unsnapshotted_bytes, self._snapshot_bytes, _ = history.load(number)
        self._game = Game(history.ruleset, state)
        return self._game

    def parse(self, line: str) -> Parsed:
        return self._live_game().parse(line)

    def append(self, parsed: Parsed, author: str, **options: Unpack[Decision]) -> Entry:
        """Decide a command and add its entry to the log's open transaction."""
        entry = self.next_entry(parsed, author, **options)
        try:
            self._store(entry)
        except BaseException:
            self.forget()
            raise
        return entry

    def rehearse(self, parsed: Parsed, author: str = "", **options: Unpack[Decision]) -> Entry:
        """The entry that `append` would give, or its refusal. Nothing is kept."""
        entry = self.next_entry(parsed, author, **options)
        self.forget()
        return entry

    def next_entry(
        self,
        parsed: Parsed,
        author: str,
        *,
        request: tuple[str, str] | None = None,
        dice: TypedDice | None = None,
        kept: Sequence[Identity] = (),
        format: int = FORMAT,
        source: int = 0,
        seed: int | None = None,
    ) -> Entry:
        """The next entry, folded into the state and not stored. Call `passed` or `forget` next."""
        dice = dice or TypedDice(parsed.rolls)
        number, link = self.head + 1, self._link or self._read_link()
        events, identities, restores = self._decide(parsed.command, dice, kept, format)
        if number == 1 and seed is None:
            seed = int.from_bytes(os.urandom(8))
        try:
            entry: Entry = EntryOf(
                number,
                self.history.branch.name,
                parsed.text + dice.clause(),
                author,
                wall_clock_ms(),
                events,
                identities[0] if identities else None,
                restores,
                source,
                request,
                seed,
                format,
                identities[1:],
                *link,
            )
            reduce_entry(entry, self._live_game().state)
        except BaseException:
            self.forget()
            raise
        self._pending = entry
        return entry

    def _read_link(self) -> tuple[bytes, bytes]:
        """What ties the next entry to the chain that players check."""
        self._link = link_after(self.history.entry(self.head) if self.head else None)
        return self._link

    def follow(self, entry: Entry, check: Callable[[Event, AnyState], None] | None = None) -> None:
        """Fold the next stored entry as it is. `check` sees each event once it is in the state."""
        game = self._start_from(entry.restores) if entry.restores else self._live_game()
        self.forget()
        for _, event in unfold(entry, game.state):
            if check:
                check(event, game.state)
        self._game = Game(game.ruleset, game.state)  # Its clock has not seen these timers.
        self._pending = entry

    def passed(self, body: bytes, digest: bytes, *, lay_snapshots: bool = False) -> None:
        """Stand after the entry that was just decided or followed, which is stored so."""
        entry, self._pending = self._pending, None
        assert entry is not None
        force_setattr(entry, "hash", digest.hex())
        self.head, self.head_hash, self._link = entry.number, digest, link_after(entry)
        if self._returns and self.head in self._returns.numbers:
            self._returns.keep((self.history.branch.line, self.head), self.state)
        self._unsnapshotted_bytes += len(body)
        if lay_snapshots and snapshot_is_due(self._unsnapshotted_bytes, self._snapshot_bytes):
            if not self._snapshot_bytes and self._unsnapshotted_bytes > len(body) + _LONG_GAP_BYTES:
                self.history.lay_snapshots(self.head - 1)
            self._save_snapshot()

    def keep_present_cheap(self) -> None:
        """Before a commit, save a snapshot if the next to open the log would have much to fold."""
        if self._unsnapshotted_bytes > max(_SHORT_GAP_BYTES, self._snapshot_bytes // 4):
            self._save_snapshot()

    def _save_snapshot(self) -> None:
        self._snapshot_bytes = self.history.save_snapshot(self.head, self.state)
        self._unsnapshotted_bytes = 0

    def _decide(
        self, command: Command, dice: TypedDice, kept: Sequence[Identity], format: int
    ) -> tuple[tuple[Event, ...], tuple[Identity, ...], int]:
        """The next entry's events, already folded, its identities, and what it restores."""
        if type(command) in _RESTORING:
            dice.finish()
            event, restores = self._restore(isinstance(command, Undo))
            return (event,), (), restores
        events, identities = self._live_game().decide(command, self.head + 1, dice, kept, format)
        return events, identities, 0

    def _restore(self, undo: bool) -> tuple[Event, int]:
        """Go back to an earlier entry's state, and fold the event that says so."""
        before = self.state
        restores, redo_holds_at = (before.entry - 1, before.entry) if undo else before.redo
        if not restores or redo_holds_at != before.entry:
            raise Refused(f"there is nothing to {'undo' if undo else 'redo'}")
        identities: tuple[Identity, ...] = ()
        if undo:
            undone = self.history.entry(before.entry)
            refuse_to_undo(undone)
            identities = undone.identities
        state = self._start_from(restores).state
        event: Event
        if undo:
            spares = before.spare_identities
            for identity in identities:
                if identity != next_identity(identity[0], state.occurrences, spares):
                    spares += (identity,)
            event = Undone(before.entry, self.head, spares, time_ms=state.time_ms, rule=UNDO.id)
        else:
            event = Redone(state.entry, time_ms=state.time_ms, rule=UNDO.id)
        event.reduce(state)
        return event, restores

    def _store(self, entry: Entry) -> None:
        history, body = self.history, body_of(entry)
        digest = history.log.append_entry(history.branch.line, self.head_hash, entry, body)
        self.passed(body, digest, lay_snapshots=True)
