"""Lining up the entries of two branches, so that one which only shifted meets its own self."""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from afflict.diff.counterparts import Spelling
from afflict.engine.history.entries import InEffect
from afflict.engine.history.reader import History
from afflict.events.entry import Entry
from afflict.reading.view import View

Pair = tuple[Entry | None, Entry | None]

_WINDOW = 128
_WIDEST_WINDOW = 8192


class Reading(NamedTuple):
    """How one branch's entries are read."""

    view: View
    standing: InEffect
    spelling: Spelling

    def words(self, entry: Entry) -> str:
        """A command without its dice, and with the names that both branches are compared by."""
        words = self.view.ruleset.language.words_and_rolls(entry.command)[0]
        return self.spelling.at(entry.number).command(words)


def last_shared(a: History, b: History) -> int:
    """The last entry that two branches have in common, or 0."""
    numbers = range(1, min(a.head, b.head) + 1)
    return bisect_left(numbers, True, key=lambda number: a.hash_of(number) != b.hash_of(number))


def _keyer(own: Reading, other: Reading) -> Callable[[Entry], Hashable]:
    """What an entry is known by: where it was played again from, or else what it says."""
    branch, theirs = own.view.history.branch, other.view.history.branch
    amends_other = branch.amends and branch.parent == theirs.name
    replayed_to = theirs.replayed_to if theirs.parent == branch.name else 0

    def key(entry: Entry) -> Hashable:
        if amends_other and entry.source:
            return entry.source
        if entry.number <= replayed_to:
            return entry.number
        return frozenset(entry.identities) or own.words(entry)

    return key


class _Queue:
    """A branch's entries with their keys, read only as far ahead as is needed."""

    def __init__(self, own: Reading, other: Reading, first: int) -> None:
        self._entries = own.view.history.entries(first, own.view.head)
        self._key = _keyer(own, other)
        self._waiting: deque[tuple[Hashable, Entry]] = deque()

    def peek(self, count: int) -> list[Hashable]:
        waiting = self._waiting
        while len(waiting) < count and (entry := next(self._entries, None)):
            waiting.append((self._key(entry), entry))
        return [key for _, (key, _) in zip(range(count), waiting, strict=False)]

    def take(self, count: int) -> list[Entry]:
        return [self._waiting.popleft()[1] for _ in range(count)]


def aligned(a: Reading, b: Reading, first: int) -> Iterator[Pair]:
    """Every entry of both from `first` on, in order, each beside its counterpart or None."""
    left, right = _Queue(a, b, first), _Queue(b, a, first)
    while (keys := (left.peek(1), right.peek(1))) != ([], []):
        if keys[0] == keys[1]:
            yield left.take(1)[0], right.take(1)[0]
        else:
            yield from _past_mismatch(left, right)


def _past_mismatch(left: _Queue, right: _Queue) -> Iterator[Pair]:
    """Match within a window, which keeps the whole job linear, and trust its first half."""
    size = _WINDOW
    while True:
        ours, theirs = left.peek(size), right.peek(size)
        if not ours or not theirs or size >= _WIDEST_WINDOW or not set(ours).isdisjoint(theirs):
            break
        size *= 2
    for tag, a_low, a_high, b_low, b_high in SequenceMatcher(
        None, ours, theirs, autojunk=size > _WINDOW
    ).get_opcodes():
        if max(a_low, b_low) > size // 2:
            return
        for a, b in zip_longest(left.take(a_high - a_low), right.take(b_high - b_low)):
            if tag == "equal" or not a or not b or _verb(a) == _verb(b):
                yield a, b
            else:
                yield from ((a, None), (None, b))


def _verb(entry: Entry) -> str:
    return entry.command.partition(" ")[0]
