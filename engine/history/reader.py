"""Reading one branch of a log: its entries, and the state after any of them."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, count
from operator import itemgetter
from typing import NamedTuple

from msgspec.structs import force_setattr

from afflict.engine.language.refusals import Refused
from afflict.engine.ruleset import AnyRuleset
from afflict.events.chain import GENESIS
from afflict.events.codec import LONG_ENTRY_BYTES, UNREADABLE, read_beginning, read_entry
from afflict.events.entry import Entry, reduce_entry
from afflict.events.errors import DamagedLog, LogError
from afflict.events.event import AnyState, Event
from afflict.events.shared import Began
from afflict.events.state import Ref
from afflict.events.store.branches import MAIN, Branch, Branches
from afflict.events.store.log import Log, Mark, Record, Spot

STATE_VERSION = 2
"""Raise it when `State` or a shared reducer changes, so that older snapshots are passed over."""
_RESTORE_BYTES = 2_000
"""Following an undo back takes about as long as folding this much of the log."""


class Loaded(NamedTuple):
    state: AnyState
    folded_bytes: int
    """How much of the log had to be folded, and how large a snapshot that started from."""
    snapshot_bytes: int


def ruleset_of(log: Log, branches: Branches, find: Callable[[Began], AnyRuleset]) -> AnyRuleset:
    ((body, _),) = log.records(branches[MAIN].line, 1, 1, GENESIS)
    return find(read_beginning(body))


class History:
    def __init__(self, log: Log, branches: Branches, ruleset: AnyRuleset, branch: str) -> None:
        self.log = log
        self.branches = branches
        self.ruleset = ruleset
        self.branch = branches[branch]
        self.snapshot_shape = f"{STATE_VERSION}/{ruleset.version}"
        self._past = branches.lineage(branch)

    def on(self, branch: str) -> "History":
        return History(self.log, self.branches, self.ruleset, branch)

    @property
    def head(self) -> int:
        return self.log.head(self.branch.line) or self.branch.at

    def _stretches(self, first: int, last: int) -> Iterator[tuple[Branch, int, int]]:
        """Which branch wrote each part of a range of entries."""
        past = self._past
        for index in range(bisect_left(past, first, key=itemgetter(1)), len(past) + 1):
            branch, end = past[index] if index < len(past) else (self.branch, last)
            low, high = max(first, branch.at + 1), min(last, end)
            if low > high:
                return
            yield branch, low, high

    def writer_of(self, number: int) -> Branch:
        return next(self._stretches(number, number))[0]

    def hash_of(self, number: int) -> bytes:
        return self.log.stored_hash(self.writer_of(number).line, number) if number else GENESIS

    def records(self, first: int, last: int) -> Iterator[Record]:
        return chain.from_iterable(
            self.log.records(branch.line, low, high, self.hash_of(low - 1))
            for branch, low, high in self._stretches(first, last)
        )

    def sizes(self, first: int, last: int) -> dict[int, int]:
        """Stored lengths by entry, for judging how much to read."""
        stretches = self._stretches(first, last)
        return dict(chain(*(self.log.sizes(each.line, low, high) for each, low, high in stretches)))

    def _unreadable(self, number: int, error: Exception) -> LogError:
        return LogError(
            f"{self.log.name}: entry {number} cannot be read by this version of afflict ({error})"
        )

    def entries(self, first: int = 1, last: int | None = None) -> Iterator[Entry]:
        """Every entry in a range, undone ones too."""
        first, last = max(first, 1), self.head if last is None else min(last, self.head)
        return map(self.read, count(first), self.records(first, last))

    def read(self, number: int, record: Record) -> Entry:
        unreadable = partial(self._unreadable, number)
        entry = read_entry(record[0], self.ruleset.entry_decoder.decode, unreadable)
        force_setattr(entry, "hash", record[1].hex())
        return entry

    def entry(self, number: int) -> Entry:
        for entry in self.entries(number, number):
            return entry
        raise Refused(f"no entry {number}; {self.branch.name} has entries 1 to {self.head}")

    def event(self, ref: Ref) -> Event:
        return self.entry(ref[0]).events[ref[1]]

    def _latest(self, find: Callable[[int, int], Spot], number: int) -> int:
        """Lines rise along a lineage, so one look passes over all that have nothing to find."""
        past, branch = self._past, self.branch
        if (place := bisect_left(past, number, key=itemgetter(1))) < len(past):
            branch = past[place][0]
        while (found := find(branch.line, number))[0] != branch.line:
            place = bisect_right(past, found[0], hi=place, key=lambda each: each[0].line) - 1
            if place < 0:
                return 0
            branch, number = past[place]
        return found[1]

    def _last_restore(self, number: int) -> int:
        return self._latest(lambda *at: self.log.last_marked(Mark.RESTORES, *at), number)

    def _restored_by(self, number: int) -> int:
        restores = self.entry(number).restores
        if not 0 < restores < number:
            raise DamagedLog(f"{self.log.name} is damaged: entry {number} is no undo or redo")
        return restores

    def spans_in_effect(self, number: int) -> Iterator[tuple[int, int]]:
        """The ranges of commands that stand after an entry, newest first. Undone ones do not."""
        while restore := self._last_restore(number):
            if restore < number:
                yield restore + 1, number
            number = self._restored_by(restore)
        yield 1, number

    def state_at(self, number: int) -> AnyState:
        """The state after an entry, as a new value."""
        return self.load(number).state

    def load(self, number: int) -> Loaded:
        """Fold from the nearest snapshot, following each undo back to what it restores."""
        spans: list[tuple[int, int, bool]] = []
        while True:
            restore = self._last_restore(number)
            start, state, snapshot_bytes = self._snapshot_between(restore, number)
            if start or not restore:
                spans.append((start + 1, number, False))
                break
            spans.append((restore, number, True))
            number = self._restored_by(restore)
        state = state or self.ruleset.new_state()
        folded_bytes = sum(self._fold(state, *span) for span in reversed(spans))
        return Loaded(state, folded_bytes + (len(spans) - 1) * _RESTORE_BYTES, snapshot_bytes)

    def _snapshot_between(self, first: int, last: int) -> tuple[int, AnyState | None, int]:
        log, shape = self.log, self.snapshot_shape
        while number := self._latest(lambda *at: log.last_snapshot(shape, *at), last):
            if number < first:
                break
            if packed := log.snapshot(self.writer_of(number).line, number):
                try:
                    return number, self.ruleset.unpack_state(packed), len(packed)
                except UNREADABLE:
                    pass  # It is only a cache. `verify` reports it.
            last = number - 1
        return 0, None, 0

    def _fold(self, state: AnyState, first: int, last: int, opens_with_restore: bool) -> int:
        decode, size, number = self.ruleset.entry_decoder.decode, 0, first
        try:
            for number, (body, digest) in enumerate(self.records(first, last), first):
                length = len(body)
                size += length
                short = length < LONG_ENTRY_BYTES
                entry = decode(body) if short else self.read(number, (body, digest))
                if entry.restores and not (opens_with_restore and number == first):
                    raise DamagedLog(f"{self.log.name} is damaged: entry {number} lost its index")
                for event in entry.events:
                    event.reduce(state)
                reduce_entry(entry, state)
        except UNREADABLE as error:
            raise self._unreadable(number, error) from error
        except (LookupError, ValueError, AttributeError, AssertionError) as error:
            raise DamagedLog(
                f"{self.log.name} was edited: entry {number} does not follow from those before it"
            ) from error
        return size

    def walk(self, first: int = 1, last: int | None = None) -> Iterator[tuple[Entry, AnyState]]:
        """Each entry with the state after it. That state goes on changing: copy it to keep it."""
        state = self.state_at(min(max(first - 1, 0), self.head))
        for entry in self.entries(first, last):
            if entry.restores:
                state = self.state_at(entry.restores)
            for event in entry.events:
                event.reduce(state)
            reduce_entry(entry, state)
            yield entry, state
