"""The entries of one branch, wherever they are stored, and which of them are in effect."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, count, takewhile
from operator import itemgetter

from msgspec.structs import force_setattr

from afflict.engine.language.refusals import Refused
from afflict.engine.ruleset import AnyRuleset
from afflict.events.chain import GENESIS
from afflict.events.entry import Entry
from afflict.events.errors import DamagedLog, LogError
from afflict.events.event import Event
from afflict.events.state import Ref
from afflict.events.store.bodies import read_entry
from afflict.events.store.branches import Branch, Branches
from afflict.events.store.log import Log
from afflict.events.store.records import Record, Spot

Span = tuple[int, int]
"""The first and last of a run of entries."""

_MOST_READ_AHEAD = 64


class InEffect:
    """The commands of a range that stand at its end. Undos and redos are not among them."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self.spans = sorted(spans)

    def __contains__(self, number: int) -> bool:
        place = bisect_right(self.spans, number, key=itemgetter(0))
        return place > 0 and number <= self.spans[place - 1][1]

    def undone(self, entry: Entry) -> bool:
        return not entry.restores and entry.number not in self


class BranchEntries:
    """A branch shares its past, so its entries are stored with those who wrote them."""

    def __init__(self, log: Log, branches: Branches, ruleset: AnyRuleset, branch: str) -> None:
        self.log = log
        self.branches = branches
        self.ruleset = ruleset
        self.branch = branches[branch]
        self.generation = log.generation
        self._known_head = 0
        self._past = branches.lineage(branch)

    @property
    def head(self) -> int:
        return self.log.head(self.branch.line) or self.branch.at

    def _stretches(self, first: int, last: int) -> Iterator[tuple[Branch, int, int]]:
        """Which branch wrote each part of a range of entries."""
        if self.generation != self.log.generation:
            raise LogError(f"{self.log.name} was replaced by another file while it was being read")
        past = self._past
        for index in range(bisect_left(past, first, key=itemgetter(1)), len(past) + 1):
            branch, end = past[index] if index < len(past) else (self.branch, last)
            low, high = max(first, branch.at + 1), min(last, end)
            if low > high:
                return
            yield branch, low, high

    def writer_of(self, number: int) -> Branch:
        return next(self._stretches(number, number))[0]

    def spot(self, number: int) -> Spot:
        return (self.writer_of(number) if number else self.branch).line, number

    def hash_of(self, number: int) -> bytes:
        return self.log.stored_hash(*self.spot(number)) if number else GENESIS

    def records(self, first: int, last: int) -> Iterator[Record]:
        return chain.from_iterable(
            self.log.records(branch.line, low, high, self.hash_of(low - 1))
            for branch, low, high in self._stretches(first, last)
        )

    def sizes(self, first: int, last: int) -> dict[int, int]:
        """Stored lengths by entry, for judging how much to read."""
        stretches = self._stretches(first, last)
        return dict(chain(*(self.log.sizes(each.line, low, high) for each, low, high in stretches)))

    def entries(self, first: int = 1, last: int | None = None) -> Iterator[Entry]:
        """Every entry in a range, undone ones too."""
        first = max(first, 1)
        return map(self.read, count(first), self.records(first, self._up_to(last)))

    def _up_to(self, last: int | None) -> int:
        """A branch only grows, so the file is asked only about entries past the last one known."""
        if last is None or last > self._known_head:
            self._known_head = self.head
        return self._known_head if last is None else min(last, self._known_head)

    def read(self, number: int, record: Record) -> Entry:
        unreadable = partial(self._unreadable, number)
        entry = read_entry(record[0], self.ruleset.entry_decoder.decode, unreadable)
        force_setattr(entry, "hash", record[1].hex())
        return entry

    def _unreadable(self, number: int, error: Exception) -> LogError:
        return LogError(
            f"{self.log.name}: entry {number} cannot be read by this version of afflict ({error})"
        )

    def entry(self, number: int) -> Entry:
        for entry in self.entries(number, number):
            return entry
        raise Refused(f"no entry {number}; {self.branch.name} has entries 1 to {self.head}")

    def event(self, ref: Ref) -> Event:
        return self.entry(ref[0]).events[ref[1]]

    def _latest(self, find: Callable[[int, int], Spot], number: int) -> int:
        """The last entry up to `number` that `find` finds on the line that wrote it, or 0.

        Lines rise along a lineage, so one look passes over all that have nothing to find.
        """
        past, branch = self._past, self.branch
        if (place := bisect_left(past, number, key=itemgetter(1))) < len(past):
            branch = past[place][0]
        while (found := find(branch.line, number))[0] != branch.line:
            place = bisect_right(past, found[0], hi=place, key=lambda each: each[0].line) - 1
            if place < 0:
                return 0
            branch, number = past[place]
        return found[1]

    def restores(self, last: int) -> Iterator[tuple[int, int]]:
        """Each undo and redo up to an entry, newest first, with the entry that it returns to."""
        at_once = 2
        while last := self._latest(self.log.last_restore, last):
            branch = self.writer_of(last)
            found = self.log.restores(branch.line, last, at_once, self.hash_of(branch.at))
            if not found:
                raise DamagedLog(f"{self.log.name} is damaged: entry {last} is no undo or redo")
            yield from found
            last, at_once = found[-1][0] - 1, min(at_once * 4, _MOST_READ_AHEAD)

    def _runs(self, last: int) -> Iterator[Span]:
        """The entries that the state after `last` is folded from, newest first.

        Each run but the oldest begins with an undo or a redo, and follows the entry that it names.
        """
        for number, restored in self.restores(last):
            if number <= last:
                yield number, last
                last = restored
        yield 1, last

    def spans_in_effect(self, last: int) -> Iterator[Span]:
        """The ranges of commands that stand after an entry, newest first. Undone ones do not."""
        for low, high in self._runs(last):
            if low == 1:
                yield low, high
            elif low < high:
                yield low + 1, high

    def in_effect(self, first: int = 1, last: int | None = None) -> InEffect:
        newest_first = self.spans_in_effect(self.head if last is None else last)
        spans = takewhile(lambda span: span[1] >= first, newest_first)
        return InEffect((max(low, first), high) for low, high in spans)

    def backwards(self, last: int) -> Iterator[Entry]:
        """The commands that stand after an entry, newest first."""
        at_once = 1
        for low, high in self.spans_in_effect(last):
            while high >= low:
                yield from reversed(list(self.entries(max(high - at_once + 1, low), high)))
                high, at_once = high - at_once, min(at_once * 2, _MOST_READ_AHEAD)
