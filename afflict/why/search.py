"""Looking back through a log for the events that bear on one key of one sheet."""

from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import astuple

from afflict.engine.history.reader import History
from afflict.engine.sheets import sheet_of
from afflict.events.event import About, AnyState, Event
from afflict.events.shared import Added, Began, RuleChanged, Spared
from afflict.events.state import Ref, Value
from afflict.events.wording import folded
from afflict.reading.moments import Moment, Span, unfold
from afflict.reading.view import View

LOOK_BACK_BYTES = 16_000
"""How much of the log is read first: some 350 events. It grows until a change is found."""
MOST_CHANGES = 12
MOST_SPARED = 6
MOST_MISSES = 3
_LONG_AGAINST_BUDGET = 16
_SIZES_AT_ONCE = 128

Settings = dict[str, Value]


class Finding(NamedTuple):
    ref: Ref
    changed: bool
    value: Any = None
    missed: Spared | None = None
    """For an event that befell someone else: why it did not reach this character."""


class Search:
    """Changes are found by watching the sheet as events fold, so no ruleset has to declare them."""

    def __init__(
        self, view: View, name: str, key: str, inputs: tuple[str, ...], *, everything: bool
    ) -> None:
        self.findings: list[Finding] = []
        self.gaps: set[Ref] = set()
        """The findings before which others were left out."""
        self.settings: dict[Ref, Settings] = {}
        """The settings in force from each of these events on."""
        self.first_entry = 1
        self.value_then: Any = None
        self._view, self._name, self._everything = view, name, everything
        self._key = key
        self._keys = {folded(each) for each in (key, *inputs)}

    def run(self, moment: Moment) -> None:
        for spans in _stretches_back(self._view.history, moment.entry):
            if self._read(spans, moment):
                self.first_entry = 1
                break
            if not self._everything and any(finding.changed for finding in self.findings):
                break

    def _value(self, state: AnyState, number: int) -> Any:
        who = state.characters.get(self._name)
        if not (who := who and self._view.projection.character(who, number)):
            return None
        sheet = sheet_of(self._view.ruleset, who, state)
        field, _, row = self._key.partition(".")
        if self._key in sheet or not isinstance(sheet.get(field), dict):
            return sheet.get(self._key)
        return next((v for k, v in sheet[field].items() if folded(k) == folded(row)), None)

    def _read(self, spans: list[Span], moment: Moment) -> bool:
        """Take the findings of a stretch. Tells whether the character's life begins in it."""
        view, name, first = self._view, self._name, spans[0][0]
        ruleset, state = view.ruleset, view.history.state_at(first - 1)
        value = self._value(state, first)
        self.first_entry, self.value_then = first, value
        self.settings[first, 0] = ruleset.settings.values(state.settings)
        changes, spared, misses = map(self._latest, (MOST_CHANGES, MOST_SPARED, MOST_MISSES))
        origin = []
        end = (moment.entry + 1, 0) if moment.events is None else (moment.entry, moment.events)
        for number, index, event in unfold(view.history, spans, state):
            ref, own = (number, index), isinstance(event, About) and event.who == name
            if ref >= end:
                break
            if isinstance(event, Began | RuleChanged):
                self.settings[ref] = ruleset.settings.values(state.settings)
            if name not in state.characters:
                continue
            if own or not isinstance(event, About) or name in astuple(event):
                before, value = value, self._value(state, number)
                if own and isinstance(event, Added):
                    origin = [Finding(ref, True, value)]
                    for each in (changes, spared, misses):
                        each.clear()
                    continue
                if value != before:
                    changes.append(Finding(ref, True, value))
                    continue
            if own:
                if self._bears_on_key(event):
                    spared.append(Finding(ref, False))
            elif missed := self._miss(event, number, state):
                misses.append(Finding(ref, False, None, missed))
        self.findings += origin
        told_from = changes[1].ref if len(changes) == changes.maxlen else (0, 0)
        for each in (changes, spared, misses):
            if len(each) == each.maxlen and each.popleft() and each[0].ref >= told_from:
                self.gaps.add(each[0].ref)
            self.findings += (finding for finding in each if finding.ref >= told_from)
        return bool(origin)

    def _miss(self, event: Event, number: int, state: AnyState) -> Spared | None:
        missed = self._view.ruleset.passed_by(event, state.characters[self._name], state)
        if missed is None or not self._bears_on_key(missed):
            return None
        # A miss tells where its source stood, so that source must be in sight.
        return missed if type(self._view.projection.event(event, number)) is type(event) else None

    def _latest(self, most: int) -> deque[Finding]:
        """Room for one more than is kept, to know whether any was left out."""
        return deque(maxlen=None if self._everything else most + 1)

    def _bears_on_key(self, event: Event) -> bool:
        return not self._keys.isdisjoint(map(folded, event.sheet_keys()))


def _stretches_back(history: History, last: int) -> Iterator[list[Span]]:
    """The entries in effect, newest first, in stretches that each hold twice as much."""
    budget, size = LOOK_BACK_BYTES, 0
    spans: list[Span] = []
    for number, length in _sizes_back(history, last):
        # A long wait is put off, since what came after it may be answer enough.
        if spans and (size >= budget or length > _LONG_AGAINST_BUDGET * budget):
            yield spans[::-1]
            spans, size, budget = [], 0, budget * 2
        joins = spans and spans[-1][0] == number + 1
        spans.append((number, spans.pop()[1] if joins else number))
        size += length
    yield spans[::-1]


def _sizes_back(history: History, last: int) -> Iterator[tuple[int, int]]:
    for low, high in history.spans_in_effect(last):
        for end in range(high, low - 1, -_SIZES_AT_ONCE):
            numbers = range(end, max(end - _SIZES_AT_ONCE, low - 1), -1)
            sizes = history.sizes(numbers[-1], end)
            yield from ((number, sizes.get(number, 0)) for number in numbers)
