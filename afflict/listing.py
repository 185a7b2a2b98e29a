"""Picking entries and events out of a log: by character, effect, kind of event and time."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, compress
from typing import NamedTuple

from msgspec.structs import replace

from afflict.engine.language.refusals import Malformed, shortened, unknown
from afflict.engine.setup import SetDice
from afflict.events.codec import EVENTS_PER_LINE
from afflict.events.entry import Entry
from afflict.events.event import Event
from afflict.events.pages import Page, Pages
from afflict.events.wording import duration, folded, listed
from afflict.reading.escaping import events_json, with_events
from afflict.reading.involvement import name_fields, names_in
from afflict.reading.moments import At, between, is_within, spans_between
from afflict.reading.narration import Line
from afflict.reading.view import View, entry_record, wall_time

_SHORTHAND_BREAK = re.compile(r"[0-9]+/?")


class Listed(NamedTuple):
    entry: Entry
    undone: bool
    matching: Sequence[Event] | None
    """The events that the filters picked, or None where they pick all."""

    def json_line(self) -> Iterator[str]:
        """In pieces, since an entry may be very long."""
        record = entry_record(replace(self.entry, events=())) | {"undone": self.undone}
        yield from with_events(record, self.entry.events)
        if self.matching is not None:
            yield from chain([',"matching":['], events_json(self.matching), ["]"])
        yield "}\n"

    def lines(self) -> Iterator[Line]:
        entry = self.entry
        stamp = f"{entry.number:>4} {entry.receipt} {wall_time(entry.wall_ms)[:19]} {entry.author}"
        text = f"{stamp}  {'(undone) ' * self.undone}{entry.command}"
        yield Line(text, "quiet" if self.undone else "event", 0)
        yield from timed_lines(self.matching or (), depth=3)


def timed_lines(events: Iterable[Event], depth: int = 1) -> Iterator[Line]:
    for event in events:
        if text := event.tell():
            yield Line(f"[{duration(event.time_ms)}] {text}", depth=depth)


class Standing:
    """Which of a view's entries, from `first` on, have been taken back."""

    def __init__(self, view: View, first: int = 1) -> None:
        self._spans = spans_between(view.history, first, view.head)

    def undone(self, entry: Entry) -> bool:
        return not (entry.restores or is_within(self._spans, entry.number))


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
        self._names = set(map(view.name, characters))
        self._effects = set(map(self._effect, effects))
        self._kinds = set(map(self._kind, kinds))
        self.stretch = between(view, since, until)

    def _effect(self, typed: str) -> str:
        """A word that some command offers a choice of, or a family of rules."""
        ruleset = self._view.ruleset
        language, blank = ruleset.language, ruleset.new_state()
        grammars = (language.grammar(verb) for verb in language.commands if verb != SetDice.verb)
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

    def entries(self, on_read: Callable[[], object] = lambda: None) -> Iterator[Listed]:
        view, numbers = self._view, self.stretch.numbers
        standing = Standing(view, numbers.start)
        filtered = self._names or self._effects or self._kinds
        for entry in view.history.entries(numbers.start, numbers.stop - 1):
            on_read()
            places, matching = self.stretch.places(entry), None
            if filtered or len(places) < len(entry.events):
                matching = self._matching(entry, places)
                if not matching:
                    continue
            yield Listed(view.projection.entry(entry), standing.undone(entry), matching)

    def _matching(self, entry: Entry, places: range) -> Sequence[Event]:
        of_effect = self._of_effect(entry) if self._effects else None

        def picked(some: range) -> Page:
            events: Iterable[Event] = entry.events[some.start : some.stop]
            if of_effect is not None:
                events = compress(events, of_effect[some.start : some.stop])
            return tuple(self._shown(events, entry.number))

        if not isinstance(entry.events, Pages):
            return picked(places)
        pages = [places[at : at + EVENTS_PER_LINE] for at in range(0, len(places), EVENTS_PER_LINE)]
        return Pages.measured(range(len(pages)), lambda number: picked(pages[number]))

    def _shown(self, events: Iterable[Event], number: int) -> Iterator[Event]:
        for event in events:
            if self._passes(event):
                shown = self._view.projection.event(event, number)
                if shown is event or (shown and self._passes(shown)):
                    yield shown

    def _passes(self, event: Event) -> bool:
        if self._kinds and event.tag not in self._kinds:
            return False
        return not self._names or any(
            self._names.intersection(names_in(event, field)) for field in name_fields(type(event))
        )

    def _of_effect(self, entry: Entry) -> bytearray:
        """Flags events that name the effect or cite its rule, or name none and follow from one."""
        flags = bytearray(len(entry.events))
        for place, event in enumerate(entry.events):
            effect = getattr(event, "effect", None) or getattr(event, "poison", None)
            if isinstance(effect, str):
                belongs = not self._effects.isdisjoint(_SHORTHAND_BREAK.split(folded(effect)))
            else:
                cause_entry, cause = event.cause or (0, 0)
                belongs = cause_entry == entry.number and 0 <= cause < place and bool(flags[cause])
            flags[place] = belongs or event.rule.partition(".")[0] in self._effects
        return flags
