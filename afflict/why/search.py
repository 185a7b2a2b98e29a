"""Choosing which entries to read, so that a value is accounted for at a cost that does not grow."""

from itertools import groupby, takewhile
from typing import Any, NamedTuple

from afflict.engine.history.entries import Span
from afflict.engine.history.reader import History
from afflict.events.state import Ref
from afflict.reading.moments import Countback
from afflict.why.watch import Finding, Reading, Watch

MOST_CHANGES = 12
MOST_OTHERS = 12
MOST_MISSES = 3
RECENT_ENTRIES = 400
"""So many are read one by one. Older changes are found by bisection."""
ENTRIES_AT_ONCE = 100
_ENOUGH_OLD_CHANGES = 3
_LONG_ENTRY_BYTES = 256_000
_AFTER_ANY_EVENT = 2**31


class Gap(NamedTuple):
    """A part of the value's history that is summed up, and not told."""

    first: int
    last: Ref
    before: Any
    after: Any
    searched: bool
    """Whether it is known to hold changes. Otherwise only its two ends were looked at."""


class Search:
    """Finds a character's latest changes, and sums up all between those and their `origin`."""

    def __init__(self, history: History, watch: Watch, origin: int, last: int) -> None:
        self.findings: list[Finding] = []
        self.gaps: list[Gap] = []
        self.thinned: set[Ref] = set()
        """The findings before which some that changed nothing are left out."""
        self._history = history
        self._watch = watch
        self._origin = origin
        self._last = last
        self._entries = Countback(history, last)
        self._back = 0
        """How many of the newest commands have been read or passed over."""
        self._readings: list[Reading] = []
        """The newest first."""

    def find_all(self) -> None:
        reading = self._watch.read(self._history.in_effect(self._origin, self._last).spans, None)
        self.findings = [*reading.origin, *reading.changes, *reading.others, *reading.misses]

    def find_latest(self) -> None:
        # One change more than is told shows where the summary of the rest ends.
        while self._back < RECENT_ENTRIES and self._wants(MOST_CHANGES + 1):
            self._read(RECENT_ENTRIES - self._back if self._back else ENTRIES_AT_ONCE)
        if self._entries[self._back] >= self._origin:
            self._reach_origin()
        self._keep_latest()

    def _wants(self, enough: int) -> bool:
        """A very long entry, such as a wait of years, is read only for want of any later change."""
        number, found = self._entries[self._back], sum(len(each.changes) for each in self._readings)
        if number < self._origin or found >= enough:
            return False
        return not found or self._history.sizes(number, number)[number] < _LONG_ENTRY_BYTES

    def _read(self, count: int) -> None:
        """Read so many more commands, stopping short of a very long one."""
        wanted = map(self._entries.__getitem__, range(self._back, self._back + count))
        newest, *older = takewhile(lambda number: number >= self._origin, wanted)
        sizes = self._history.sizes(older[-1], newest) if older else {}
        numbers = [newest, *takewhile(lambda number: sizes[number] < _LONG_ENTRY_BYTES, older)]
        self._readings.append(self._watch.read(_spans(numbers[::-1]), MOST_CHANGES + 1))
        self._back += len(numbers)

    def _reach_origin(self) -> None:
        entries, origin = self._entries, self._origin
        beginning = self._watch.read([(origin, origin)], MOST_CHANGES + 1)
        first_value = [*beginning.origin, *beginning.changes][-1].value
        while self._wants(_ENOUGH_OLD_CHANGES) and self._readings[-1].before != first_value:
            self._read_an_older_change()
        if entries[self._back] > origin:
            self._pass_over(origin + 1, first_value)
        if entries[self._back] >= origin:
            self._readings.append(beginning)

    def _read_an_older_change(self) -> None:
        """The value differs at the origin, so bisection finds a place where it changes."""
        entries, value = self._entries, self._readings[-1].before
        same, other = self._back, entries.count(lambda number: number > self._origin)
        while other - same > ENTRIES_AT_ONCE:
            middle = (same + other) // 2
            if self._watch.value_after(entries[middle]) == value:
                same = middle
            else:
                other = middle
        if same > self._back:
            self._pass_over(entries[same - 1], value)
            self._back = same
        self._read(max(other - same, 1))

    def _pass_over(self, first: int, before: Any) -> None:
        last = self._entries[self._back], _AFTER_ANY_EVENT
        self.gaps.append(Gap(first, last, before, self._readings[-1].before, searched=False))

    def _keep_latest(self) -> None:
        readings = self._readings[::-1]
        (origin,) = readings[0].origin
        changes = [change for each in readings for change in each.changes]
        told_from = origin.ref
        if len(changes) > MOST_CHANGES:
            left_out, *changes = changes[-MOST_CHANGES - 1 :]
            told_from = left_out.ref
            self.gaps = [gap for gap in self.gaps if gap.last > told_from]
            self.gaps.append(Gap(self._origin, told_from, origin.value, left_out.value, True))
        self.findings = [origin, *changes]
        others = [other for each in readings for other in each.others if other.ref > told_from]
        misses = [miss for each in readings for miss in each.misses if miss.ref > told_from]
        for found, most in ((others, MOST_OTHERS), (misses, MOST_MISSES)):
            self.findings += found[-most:]
            if len(found) > most:
                self.thinned.add(found[-most].ref)


def _spans(numbers: list[int]) -> list[Span]:
    runs = ([*run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return [(run[0][1], run[-1][1]) for run in runs]
