"""Watching one key of one sheet while entries fold, so that no ruleset has to declare changes."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from msgspec.structs import astuple

from afflict.engine.history.entries import Span
from afflict.engine.history.fold import unfold
from afflict.events.entry import Entry
from afflict.events.event import About, AnyState, Event
from afflict.events.shared import Added, AmountRolled, Began, RuleChanged, Spared
from afflict.events.state import Character, Ref, Value
from afflict.events.wording import folded
from afflict.reading.moments import Moment
from afflict.reading.sheets import sheet_of
from afflict.reading.view import View
from afflict.why.explanation import Role
from afflict.why.timing import Timing

Settings = dict[str, Value]


class Finding(NamedTuple):
    ref: Ref
    role: Role
    value: Any = None
    before: Any = None
    keys: frozenset[str] = frozenset()
    """For what changed nothing: the watched keys that it bears on."""
    missed: Spared | None = None
    """For an event that befell someone else: why it did not reach this character."""


class Reading(NamedTuple):
    """What a run of entries did to the key. Each list keeps only its newest findings."""

    before: Any
    changes: deque[Finding]
    others: deque[Finding]
    misses: deque[Finding]
    origin: list[Finding]
    """The character's entering play, if that is in the run."""


class Watch:
    """The character is known by `serial`, which follows a new name and is no namesake's."""

    def __init__(
        self, view: View, serial: int, key: str, inputs: Sequence[str], end: Moment, timing: Timing
    ) -> None:
        self.settings: dict[Ref, Settings | None] = {}
        """The settings in force from each of these events on, or None where reading stopped."""
        self.key = key
        self._timing = timing
        self._view = view
        self._serial = serial
        self._keys = frozenset(folded(each) for each in (key, *inputs))
        self._end = (end.entry + 1, 0) if end.events is None else (end.entry, end.events)
        self._shown: tuple[int, Sequence[Event | None]] = (0, ())

    def value_after(self, number: int) -> Any:
        state = self._view.history.state_at(number)
        return self._seen_value(self._find(state), state)

    def read(self, spans: list[Span], most: int | None) -> Reading:
        state = self._view.history.state_at(spans[0][0] - 1)
        who = self._find(state)
        before = self._seen_value(who, state)
        changes, others, misses = (deque[Finding](maxlen=most) for _ in range(3))
        origin: list[Finding] = []
        self._note_settings((spans[0][0], 0), state)
        for finding in self._findings(spans, state, who, before):
            if finding.role != "change":
                (misses if finding.missed else others).append(finding)
            elif who is None and not origin:
                origin.append(finding)
            else:
                changes.append(finding)
        self.settings.setdefault((spans[-1][1] + 1, 0), None)
        return Reading(before, changes, others, misses, origin)

    def _find(self, state: AnyState) -> Character | None:
        return next((who for who in state.characters.values() if who.serial == self._serial), None)

    def _note_settings(self, ref: Ref, state: AnyState) -> None:
        self.settings[ref] = self._view.ruleset.settings.values(state.settings)

    def _findings(
        self, spans: list[Span], state: AnyState, who: Character | None, seen: Any
    ) -> Iterator[Finding]:
        true = self._value(who, state)
        for entry in (each for span in spans for each in self._view.history.entries(*span)):
            for index, event in unfold(entry, state):
                ref = entry.number, index
                if ref >= self._end:
                    return
                if isinstance(event, Began | RuleChanged):
                    self._note_settings(ref, state)
                if who is None:
                    if isinstance(event, Added) and state.serial == self._serial:
                        who = state.characters[event.who]
                        true, seen = self._value(who, state), self._seen_value(who, state, entry)
                        self._timing.note(entry.number, event.time_ms, state)
                        yield Finding(ref, "change", seen)
                    continue
                before = seen
                if not isinstance(event, About) or who.name in astuple(event):
                    self._timing.note(entry.number, event.time_ms, state)
                    was, true = true, self._value(who, state)
                    # What the players see moves with the true value, unless an effect is secret.
                    if true != was or who.name in state.secrets.effects:
                        seen = self._seen_value(who, state, entry) if self._view.player else true
                if seen != before:
                    yield Finding(ref, "change", seen, before)
                elif finding := self._without_change(entry, index, event, who, state):
                    yield finding

    def _shown_at(self, entry: Entry, index: int) -> Event | None:
        if self._shown[0] != entry.number:
            self._shown = entry.number, self._view.projection.events(entry)
        return self._shown[1][index]

    def _without_change(
        self, entry: Entry, index: int, event: Event, who: Character, state: AnyState
    ) -> Finding | None:
        ref = entry.number, index
        if isinstance(event, About) and event.who == who.name:
            shown = self._shown_at(entry, index) if self._bearing(event) else None
            if shown and (keys := self._bearing(shown)):
                moves_an_input = folded(self.key) not in keys and shown.shift()
                leads_to_it = moves_an_input or isinstance(shown, AmountRolled)
                return Finding(ref, "cause" if leads_to_it else "spared", keys=keys)
            return None
        missed = self._view.ruleset.passed_by(event, who, state)
        if not missed or not self._bearing(missed):
            return None
        # A miss tells where its source stood, so that source must be in plain sight.
        shown = self._shown_at(entry, index)
        if shown is None or (type(shown), shown.rule) != (type(event), event.rule):
            return None
        name = isinstance(event, About) and (event.jumps_from() or event.who)
        source = state.characters.get(name or "")
        seen = source and self._view.projection.character(source, state, entry)
        if source and (seen is None or seen.appearance is not None):
            return None
        self._timing.note(entry.number, event.time_ms, state)
        return Finding(ref, "spared", missed=missed)

    def _bearing(self, event: Event) -> frozenset[str]:
        return self._keys.intersection(map(folded, event.sheet_keys()))

    def _seen_value(
        self, who: Character | None, state: AnyState, within: Entry | None = None
    ) -> Any:
        return self._value(who and self._view.projection.character(who, state, within), state)

    def _value(self, who: Character | None, state: AnyState) -> Any:
        if who is None:
            return None
        sheet = sheet_of(self._view.ruleset, who, state)
        field, _, row = self.key.partition(".")
        if self.key in sheet or not isinstance(sheet.get(field), dict):
            return sheet.get(self.key)
        return next((v for k, v in sheet[field].items() if folded(k) == folded(row)), None)
