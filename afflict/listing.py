"""Picking entries and events out of a log: by character, effect, kind of event and time."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from afflict.engine.history.reader import History
from afflict.engine.language.refusals import Malformed, shortened, unknown
from afflict.engine.language.words import tidy, unquoted
from afflict.engine.secrets import UNSEEN_CAUSE
from afflict.events.entry import Entry
from afflict.events.event import Event, character_fields, names_in
from afflict.events.identity import Renamed
from afflict.events.secrets import Tenure
from afflict.events.shared import Added, Removed
from afflict.events.store.bodies import changed
from afflict.events.wording import folded, listed
from afflict.reading.escaping import events_json, with_events
from afflict.reading.moments import At, between
from afflict.reading.narration import Line
from afflict.reading.times import Stamp, stamps_after
from afflict.reading.view import View, entry_record, wall_time

_SHORTHAND_BREAK = re.compile(r"[0-9]+/?")
_ENGINE = "afflict.engine."
_EFFECT_FIELDS = ("effect", "poison", "affliction")


class Listed(NamedTuple):
    entry: Entry
    undone: bool
    matching: Sequence[Event] | None
    """The events that the filters picked, or None where they pick all."""
    stamp: Stamp | None = None
    """It tells the times of those events."""

    def json_line(self) -> Iterator[str]:
        """In pieces, since an entry may be very long."""
        record = entry_record(replace(self.entry, events=())) | {"undone": self.undone}
        yield from with_events(record, self.entry.events)
        if self.matching is not None:
            yield from chain([',"matching":['], events_json(self.matching), ["]"])
        yield "}\n"

    def lines(self) -> Iterator[Line]:
        entry = self.entry
        start = f"{entry.number:>4} {entry.receipt} {wall_time(entry.wall_ms)[:19]} {entry.author}"
        text = f"{start}  (undone) {entry.command}" if self.undone else f"{start}  {entry.command}"
        yield Line(text, "quiet" if self.undone else "event", 0)
        if self.matching and self.stamp:
            yield from timed_lines(self.matching, self.stamp, depth=3)


def timed_lines(events: Iterable[Event], stamp: Stamp, depth: int = 1) -> Iterator[Line]:
    for event in events:
        if text := event.tell():
            yield Line(stamp(event.time_ms) + text, depth=depth)


class Listing:
    """The entries with an event that passes every filter. Several values of one filter widen it."""

    def __init__(
        self,
        view: View,
        *,
        characters: Iterable[str] = (),
        effects: Iterable[str] = (),
        kinds: Iterable[str] = (),
        since: At = None,
        until: At = None,
    ) -> None:
        self._view = view
        self.stretch = between(view, since, until)
        self._tenures = [each for typed in characters for each in self._tenures_of(typed)]
        self._effects = set(map(self._effect, effects))
        self._kinds = set(map(self._kind, kinds))

    def _tenures_of(self, typed: str) -> list[Tenure]:
        """The names of one character: the last in sight to have this one, by the range's end."""
        view, present = self._view, self._view.state()
        key = folded(unquoted(tidy(typed)))
        name = present.names.get(key) or present.renamed.get(key) or view.name(typed)
        for last in dict.fromkeys((self.stretch.end.entry, view.head)):
            for tenures in _bearers(view.history, name, last):
                shown = view.projection.entry(view.history.entry(tenures[0].first)).events
                if any(isinstance(each, Added) and each.who == tenures[0].name for each in shown):
                    return tenures
        return [Tenure(name, 1)]

    def _effect(self, typed: str) -> str:
        """A word that one of the ruleset's commands offers a choice of, or a family of rules."""
        ruleset = self._view.ruleset
        language, blank = ruleset.language, ruleset.new_state()
        blank.settings = self._view.state().settings
        own = (
            each for each in language.commands.values() if not each.__module__.startswith(_ENGINE)
        )
        grammars = (language.grammar(command.verb) for command in own)
        slots = (slot for grammar in grammars for slot in grammar.positional)
        choices = [word for slot in slots for word in slot.kind.choices(blank)]
        families = [rule.partition(".")[0] for rule in ruleset.rules]
        if folded(typed) not in map(folded, choices + families):
            offered = listed(dict.fromkeys(choices or families))
            raise Malformed(f'no effect "{shortened(typed)}"; try {offered}')
        return folded(typed)

    def _kind(self, typed: str) -> str:
        kind, kinds = (
            folded(typed).replace("-", "_").replace(" ", "_"),
            self._view.ruleset.event_types,
        )
        if kind not in kinds:
            raise unknown("kind of event", typed, sorted(kinds))
        return kind

    def entries(
        self, on_read: Callable[[], object] = lambda: None, *, events: bool = True
    ) -> Iterator[Listed]:
        """Without `events` it is quicker, and gives all that `Listed.lines` needs."""
        view, first, last = self._view, self.stretch.numbers.start, self.stretch.numbers.stop - 1
        if self._tenures:
            first = max(first, min(each.first for each in self._tenures))
            last = min(last, max(each.last or last for each in self._tenures))
        standing = view.history.in_effect(first, view.head)
        filtered = self._tenures or self._effects or self._kinds
        shown = view.projection.entry if events else view.projection.heading
        history = view.history
        # Only picked events need a state, for their times, so a plain list folds nothing.
        unfolded = ((entry, None) for entry in history.entries(first, last))
        for entry, after in history.walk(first, last) if filtered else unfolded:
            on_read()
            places = self.stretch.places(entry)
            if not filtered and len(places) == len(entry.events):
                yield Listed(shown(entry), standing.undone(entry), None)
            elif matching := self._matching(entry, places):
                stamp = stamps_after(after or history.state_at(entry.number))
                yield Listed(shown(entry), standing.undone(entry), matching, stamp)

    def _matching(self, entry: Entry, places: range) -> Sequence[Event]:
        """The filters see only what the reader does, so a match gives nothing away."""
        number, shown = entry.number, self._view.projection.events(entry)
        names = {
            each.name for each in self._tenures if each.first <= number <= (each.last or number)
        }
        of_effect = self._of_effect(entry, shown) if self._effects else None

        def picked(index: int, _: Event) -> Event | None:
            if index not in places or (of_effect and not of_effect[index]):
                return None
            event = shown[index]
            if event is None or (self._kinds and event.tag not in self._kinds):
                return None
            named = (
                name for field in character_fields(type(event)) for name in names_in(event, field)
            )
            return None if self._tenures and names.isdisjoint(named) else event

        return changed(entry.events, picked)

    def _of_effect(self, entry: Entry, shown: Sequence[Event | None]) -> bytearray:
        """Flags events that name the effect or cite its rule, or name none and follow from one."""
        flags = bytearray(len(entry.events))
        for place, (stored, event) in enumerate(zip(entry.events, shown, strict=True)):
            if event is None or event.rule == UNSEEN_CAUSE.id:
                continue
            if effect := _effect_named(event):
                words = (folded(effect), *_SHORTHAND_BREAK.split(folded(effect)))
                belongs = not self._effects.isdisjoint(words)
            else:
                cause_entry, cause = stored.cause or (0, 0)
                belongs = cause_entry == entry.number and 0 <= cause < place and bool(flags[cause])
            flags[place] = belongs or event.rule.partition(".")[0] in self._effects
        return flags


def _effect_named(event: Event) -> str:
    values = (getattr(event, field, None) for field in _EFFECT_FIELDS)
    return next((value for value in values if isinstance(value, str)), "")


def _bearers(history: History, name: str, last: int) -> Iterator[list[Tenure]]:
    """For each character who has had a name by an entry, all their names. The latest come first."""
    cast = history.state_at(last).secrets.tenures
    if name in cast:
        yield cast[name]
    # By the name that each has in the entry being read: when they left play, and as whom.
    departures = {each: (last + 1, each) for each in cast}
    for entry in history.backwards(last):
        for event in reversed(entry.events):
            if isinstance(event, Removed):
                departures[event.who] = entry.number, event.who
            elif isinstance(event, Renamed):
                departures[event.who] = departures[event.to]
            else:
                continue
            if event.who == name:
                number, as_whom = departures[name]
                *earlier, final = history.state_at(number - 1).secrets.tenures[as_whom]
                yield [*earlier, replace(final, last=number)]
