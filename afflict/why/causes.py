"""Following findings back through their causes to the commands, and citing the rules on the way."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import astuple, replace

from afflict.engine.dice import show_roll
from afflict.engine.rule import Rule, Source
from afflict.events.entry import Entry
from afflict.events.errors import DamagedLog
from afflict.events.event import Dice, Event, Rolled
from afflict.events.shared import Forced
from afflict.events.state import Ref
from afflict.reading.view import View
from afflict.why.explanation import Citation, Role, Step
from afflict.why.search import Finding, Search, Settings

MOST_ENTRIES_FOLLOWED = 200
"""Along the chains of causes. A chain goes on for as long as an infection does."""
_ENDS_OF_A_CHAIN = 5
_LONGEST_COMMAND = 200
_MOST_FACES = 40


class _Link(NamedTuple):
    ref: Ref
    rules: tuple[str, ...]
    """Its own rule, then those of the silent events, such as timers, that led to it."""


class Story:
    def __init__(self, view: View, search: Search, *, everything: bool) -> None:
        self.citations: dict[Citation, int] = {}
        self.gaps: set[Ref] = set()
        self._view, self._everything = view, everything
        self._defaults = view.ruleset.settings.values(view.ruleset.settings_type())
        self._entry = lru_cache(maxsize=64)(view.history.entry)
        self._settings_after = lru_cache(maxsize=4)(self._load_settings)
        self._search = search
        self._settings_from = sorted(search.settings)
        self._links: dict[Ref, _Link] = {}
        self._followed: set[Ref] = set()

    def steps(self) -> Iterator[Step]:
        found = {finding.ref: finding for finding in self._search.findings}
        for ref in sorted(found, key=lambda ref: (found[ref].missed is not None, ref)):
            self._follow(ref, brief=found[ref].missed is not None)
            if ref not in self._links:
                self._links[ref] = _Link(ref, (self._event(ref).rule,))
        self._mark_gaps()
        after_gap = False
        for number, refs in groupby(sorted(self._links), key=lambda ref: ref[0]):
            entry = self._entry(number)
            command = self._command(entry)
            forced = ((number, n) for n, e in enumerate(entry.events) if isinstance(e, Forced))
            for ref in sorted({*refs, *forced}):
                link = self._links.get(ref) or _Link(ref, (self._event(ref).rule,))
                after_gap |= ref in self.gaps
                for step in self._tell(link, found.get(ref), command):
                    yield replace(step, after_gap=True) if after_gap else step
                    after_gap = False

    def _mark_gaps(self) -> None:
        """Before a whole scene: not between a roll and its damage."""
        for ref in self._search.gaps:
            time_ms = self._event(ref).time_ms
            same_entry = (each for each in self._links if each[0] == ref[0])
            self.gaps.add(min(e for e in same_entry if self._event(e).time_ms == time_ms))
        searched = [ref for ref in self._links if ref[0] >= self._search.first_entry]
        if len(searched) < len(self._links):
            self.gaps.add(min(searched))

    def _event(self, ref: Ref) -> Event:
        events = self._entry(ref[0]).events
        if not 0 <= ref[1] < len(events):
            raise DamagedLog(f"the log was edited: entry {ref[0]} lacks an event cited as a cause")
        return events[ref[1]]

    def _follow(self, start: Ref, *, brief: bool) -> None:
        """A `brief` chain is someone else's story, and keeps only its two ends."""
        chain: list[_Link] = []
        entries, ref, event = set[int](), start, self._event(start)
        while ref not in self._followed:
            self._followed.add(ref)
            entries.add(ref[0])
            event = self._event(ref)
            if not chain or event.tell():
                chain.append(_Link(ref, (event.rule,)))
                if len(chain) > 4 * _ENDS_OF_A_CHAIN and not self._everything:
                    del chain[_ENDS_OF_A_CHAIN]  # The middle is never told.
            elif event.rule not in chain[-1].rules:
                chain[-1] = _Link(chain[-1].ref, (*chain[-1].rules, event.rule))
            if event.cause is None:
                break
            if len(entries) >= MOST_ENTRIES_FOLLOWED and not self._everything:
                self.gaps.add(chain[-1].ref)
                break
            ref = event.cause
        if brief and not self._everything:
            del chain[1 : -1 if event.cause is None else None]
        elif len(chain) > 2 * _ENDS_OF_A_CHAIN + 2 and not self._everything:
            self.gaps.add(chain[_ENDS_OF_A_CHAIN - 1].ref)
            del chain[_ENDS_OF_A_CHAIN:-_ENDS_OF_A_CHAIN]
        self._links |= {link.ref: link for link in chain}

    def _command(self, entry: Entry) -> str:
        command = self._view.projection.entry(entry).command
        return command if len(command) <= _LONGEST_COMMAND else f"{command[:_LONGEST_COMMAND]}…"

    def _tell(self, link: _Link, finding: Finding | None, command: str) -> Iterator[Step]:
        number, recorded = link.ref[0], self._event(link.ref)
        told: list[tuple[Event, tuple[str, ...], Role]]
        if finding is None:
            told = [(recorded, link.rules, "cause")]
        elif missed := finding.missed:
            told = [(recorded, link.rules, "cause"), (missed, (missed.rule,), "spared")]
        else:
            told = [(recorded, link.rules, "change" if finding.changed else "spared")]
        for fact, rule_ids, role in told:
            if event := self._view.projection.event(fact, number):
                rules = filter(None, map(self._view.ruleset.rules.get, rule_ids))
                places = (
                    self.cite(rule, self._settings(rule, link.ref), event)
                    for rule in rules
                    if rule.source != Source.TABLE
                )
                yield Step(
                    number,
                    command,
                    recorded.time_ms,
                    role,
                    event.tell() or f"{event.tag.replace('_', ' ').capitalize()}.",
                    _faces(event.dice) if isinstance(event, Rolled) else "",
                    finding and finding.value,
                    tuple(places),
                    False,
                    None if self._view.player else link.ref,
                )

    def _settings(self, rule: Rule, ref: Ref) -> Settings:
        if not rule.settings:
            return self._defaults
        if place := bisect_right(self._settings_from, ref):
            return self._search.settings[self._settings_from[place - 1]]
        return self._settings_after(ref[0])

    def _load_settings(self, number: int) -> Settings:
        return self._view.ruleset.settings.values(self._view.history.state_at(number).settings)

    def cite(self, rule: Rule, settings: Settings, event: Event | None = None) -> int:
        """The rule's place among those cited, marked as a house rule if a setting made it one."""
        show, text = self._view.ruleset.settings.show_value, self._view.projection.text
        keys = (
            _keys_read(rule, self._defaults | settings, event) if settings != self._defaults else ()
        )
        changed = tuple(
            text(f"{key}={show(key, settings.get(key))} (by default {show(key, default)})")
            for key in keys
            if settings.get(key) != (default := self._defaults.get(key))
        )
        source = Source.HOUSE if changed else rule.source
        citation = Citation(rule.id, rule.text, str(source), changed)
        return self.citations.setdefault(citation, len(self.citations) + 1)


def _keys_read(rule: Rule, settings: Settings, event: Event | None) -> list[str]:
    """Where an event names a row of a table, as Type A does of `half_life`, just that row."""
    facts = [fact for fact in astuple(event) if isinstance(fact, str)] if event else []
    keys = []
    for setting in rule.settings:
        rows = [key for key in settings if key == setting or key.startswith(f"{setting}.")]
        keys += [key for key in rows if key.partition(".")[2] in facts] or rows
    return keys


def _faces(dice: Dice) -> str:
    pools = []
    for faces, typed in zip(dice.faces, dice.thrown, strict=True):
        how = f"{'…' * (len(faces) > _MOST_FACES)} ({'typed' if typed else 'seeded'})"
        pools.append(show_roll((faces[:_MOST_FACES],)) + how if faces else "none shown")
    return " vs ".join(pools)
