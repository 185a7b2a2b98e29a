"""The state of a branch after any of its entries."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from afflict.engine.history.entries import BranchEntries, Span
from afflict.engine.history.fold import copy_state, fold, unfold
from afflict.engine.history.returns import Returns
from afflict.engine.ruleset import AnyRuleset
from afflict.events.chain import GENESIS
from afflict.events.codec import UNREADABLE, read_beginning
from afflict.events.entry import Entry
from afflict.events.errors import DamagedLog
from afflict.events.event import AnyState, Event
from afflict.events.shared import Began
from afflict.events.store.bodies import LONG_ENTRY_BYTES
from afflict.events.store.branches import MAIN, Branches
from afflict.events.store.log import Log

STATE_VERSION = 4
"""Raise it when `State` or a shared reducer changes, so that older snapshots are passed over."""
RESTORE_BYTES = 3_000
"""Following an undo back takes about as long as folding this much of the log."""
_SNAPSHOT_AFTER_BYTES = 48_000
_CHECKPOINTS = 6
_CHECKPOINT_LAG = 12
"""A checkpoint stands so far behind the state that was asked for, to serve those just before it."""
_WORTH_A_CHECKPOINT = 8


class Loaded(NamedTuple):
    """The state after entry `number`, and how far that is from a snapshot."""

    state: AnyState
    folded_bytes: int = 0
    snapshot_bytes: int = 0
    number: int = 0


def snapshot_is_due(folded_bytes: int, snapshot_bytes: int) -> bool:
    """In a long run of entries. Those of a large state stand further apart, and so cost little."""
    return folded_bytes > max(_SNAPSHOT_AFTER_BYTES, snapshot_bytes // 2)


def ruleset_of(log: Log, branches: Branches, find: Callable[[Began], AnyRuleset]) -> AnyRuleset:
    ((body, _),) = log.records(branches[MAIN].line, 1, 1, GENESIS)
    return find(read_beginning(body))


class History(BranchEntries):
    """States are folded from the nearest checkpoint in memory, or snapshot in the file."""

    def __init__(self, log: Log, branches: Branches, ruleset: AnyRuleset, branch: str) -> None:
        super().__init__(log, branches, ruleset, branch)
        self.snapshot_shape = f"{STATE_VERSION}/{ruleset.version}"
        # Each is known by its entry's hash, so none can be mistaken for another branch's or file's.
        self._checkpoints: deque[tuple[bytes, Loaded]] = deque(maxlen=_CHECKPOINTS)

    def on(self, branch: str) -> "History":
        other = History(self.log, self.branches, self.ruleset, branch)
        other.generation, other._checkpoints = self.generation, self._checkpoints
        return other

    def state_at(self, number: int, events: int | None = None) -> AnyState:
        """The state after an entry, or after only so many of its events, as a new value."""
        if events is None:
            return self.load(number).state
        entry = self.entry(number)
        state = self.load(entry.restores or number - 1).state
        deque(islice(unfold(entry, state), events), maxlen=0)
        return state

    def load(self, number: int) -> Loaded:
        """Only the entries in effect are folded, so an undo costs no second state."""
        start, runs = self._nearest_saved(number), []
        for low, high in self._runs(number):
            if start.number > high:
                start = self._nearest_saved(high)
            if start.number >= low or low == 1:
                runs.append((start.number + 1, high, False))
                break
            runs.append((low, high, True))
        loaded, pause = start, number - _CHECKPOINT_LAG
        for low, high, restoring in reversed(runs):
            if low <= pause <= high and pause - start.number >= _WORTH_A_CHECKPOINT:
                loaded = self._fold_run(loaded, low, pause, restoring=restoring)
                self._keep(loaded)
                low, restoring = pause + 1, False
            loaded = self._fold_run(loaded, low, high, restoring=restoring)
        return loaded

    def _keep(self, loaded: Loaded) -> None:
        self._checkpoints.append((self.hash_of(loaded.number), self._copy(loaded)))

    def _copy(self, loaded: Loaded) -> Loaded:
        return loaded._replace(state=copy_state(self.ruleset, loaded.state))

    def _nearest_saved(self, last: int) -> Loaded:
        find = partial(self.log.last_snapshot, self.snapshot_shape)
        number = self._latest(find, last)
        for digest, kept in sorted(self._checkpoints.copy(), key=lambda each: -each[1].number):
            if number <= kept.number <= last and digest == self.hash_of(kept.number):
                return self._copy(kept)
        while number:
            if packed := self.log.snapshot(*self.spot(number)):
                try:
                    state = self.ruleset.unpack_state(packed)
                except UNREADABLE:
                    pass  # It is only a cache. `verify` reports it.
                else:
                    loaded = Loaded(state, 0, len(packed), number)
                    if last - number < _CHECKPOINT_LAG + _WORTH_A_CHECKPOINT:
                        self._keep(loaded)  # `load` will keep none, and a copy beats unpacking.
                    return loaded
            number = self._latest(find, number - 1)
        return Loaded(self.ruleset.new_state())

    def _fold_run(self, start: Loaded, first: int, last: int, *, restoring: bool) -> Loaded:
        """With `restoring`, the first entry is the undo or redo that returns to `start`."""
        decode, state, number = self.ruleset.entry_decoder.decode, start.state, first
        size = start.folded_bytes + (RESTORE_BYTES if restoring else 0)
        try:
            for number, record in enumerate(self.records(first, last), first):
                length = len(record[0])
                size += length
                # Most of a fold is spent here, so a short entry is decoded without ceremony.
                entry = (
                    decode(record[0]) if length < LONG_ENTRY_BYTES else self.read(number, record)
                )
                if entry.restores and not (restoring and number == first):
                    raise DamagedLog(f"{self.log.name} is damaged: entry {number} lost its index")
                fold(entry, state)
        except UNREADABLE as error:
            raise self._unreadable(number, error) from error
        return Loaded(state, size, start.snapshot_bytes, last)

    def save_snapshot(self, number: int, state: AnyState) -> int:
        """Cache the state after an entry, in the open transaction, and give its size."""
        packed = self.ruleset.pack_state(state)
        self.log.save_snapshot(self.snapshot_shape, *self.spot(number), packed)
        return len(packed)

    def lay_snapshots(self, last: int) -> None:
        """For a log that has none that this release can use."""
        sizes, behind, size = self.sizes(1, last), 0, 0
        for entry, state in self.walk(1, last):
            behind += sizes[entry.number]
            if snapshot_is_due(behind, size):
                behind, size = 0, self.save_snapshot(entry.number, state)

    def walk(self, first: int = 1, last: int | None = None) -> Iterator[tuple[Entry, AnyState]]:
        """Each entry with the state after it. That state goes on changing: copy it to keep it."""
        first, last = max(first, 1), self._up_to(last)
        if first > last:
            return
        with Returns.of_range(self, first, last) as returns:
            state = self.state_at(first - 1)
            for entry in self.entries(first, last):
                if entry.number - 1 in returns.numbers:
                    returns.keep(self.spot(entry.number - 1), state)
                if restored := entry.restores:
                    state = returns.take(self.spot(restored)) or self.state_at(restored)
                fold(entry, state)
                yield entry, state

    def unfold(self, spans: Iterable[Span], state: AnyState) -> Iterator[tuple[int, int, Event]]:
        """Fold commands onto the state before them, giving each event and its address."""
        for span in spans:
            for entry in self.entries(*span):
                for index, event in unfold(entry, state):
                    yield entry.number, index, event
