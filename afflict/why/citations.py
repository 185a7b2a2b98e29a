"""Citing each rule once, as it stood when it was applied."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import astuple

from afflict.engine.rule import Rule, Source
from afflict.engine.secrets import UNSEEN_CAUSE, UNSEEN_NUMBERS
from afflict.events.event import Event
from afflict.events.state import Ref
from afflict.reading.view import View
from afflict.why.explanation import Citation
from afflict.why.watch import Settings


class Citations:
    """`known` are the settings in force from each of some events on, or None where unknown."""

    def __init__(self, view: View, known: dict[Ref, Settings | None]) -> None:
        self.cited: dict[Citation, int] = {}
        self._view = view
        self._ruleset = ruleset = view.ruleset
        self._defaults = ruleset.settings.values(ruleset.settings_type())
        self._known = known
        self._known_from = sorted(known)
        self._settings_after = lru_cache(maxsize=4)(self._load_settings)

    def of_event(self, event: Event, rule_ids: Iterable[str], ref: Ref) -> tuple[int, ...]:
        rules = filter(None, map(self._ruleset.rules.get, rule_ids))
        return tuple(
            self.cite(rule, self._settings_at(ref) if rule.settings else self._defaults, event)
            for rule in rules
            if rule.source != Source.TABLE and rule not in (UNSEEN_CAUSE, UNSEEN_NUMBERS)
        )

    def _settings_at(self, ref: Ref) -> Settings:
        place = bisect_right(self._known_from, ref)
        known = self._known[self._known_from[place - 1]] if place else None
        return known or self._settings_after(ref[0])

    def _load_settings(self, number: int) -> Settings:
        return self._ruleset.settings.values(self._view.history.state_at(number).settings)

    def cite(self, rule: Rule, settings: Settings, event: Event | None = None) -> int:
        """The rule's place among those cited, marked as a house rule if a setting made it one."""
        show, defaults = self._ruleset.settings.show_value, self._defaults
        withheld = self._ruleset.secrecy.gm_settings if self._view.player else ()
        keys = _keys_read(rule, defaults | settings, event) if settings != defaults else []
        changed = tuple(
            f"{key}={show(key, settings.get(key))} (by default {show(key, defaults.get(key))})"
            for key in keys
            if settings.get(key) != defaults.get(key) and key.partition(".")[0] not in withheld
        )
        citation = Citation(
            rule.id, rule.text, str(Source.HOUSE if changed else rule.source), changed
        )
        return self.cited.setdefault(citation, len(self.cited) + 1)


def _keys_read(rule: Rule, settings: Settings, event: Event | None) -> list[str]:
    """Where an event names a row of a table, as Type A does of `half_life`, just that row."""
    facts = [fact for fact in astuple(event) if isinstance(fact, str)] if event else []
    keys = []
    for setting in rule.settings:
        rows = [key for key in settings if key == setting or key.startswith(f"{setting}.")]
        keys += [key for key in rows if key.partition(".")[2] in facts] or rows
    return keys
