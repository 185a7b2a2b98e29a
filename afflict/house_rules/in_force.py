"""The rules in force: every setting beside the book's, the presets, and the rulings."""

from collections.abc import Iterator
from typing import Any

from afflict.engine.language.definitions import Defined, as_table
from afflict.engine.language.names import ListOf
from afflict.engine.language.presets import PREFIX
from afflict.engine.language.words import unquoted
from afflict.engine.rule import Source
from afflict.engine.ruleset import AnyRuleset
from afflict.events.event import AnyState, Frozen
from afflict.events.state import Value
from afflict.reading.moments import state_at
from afflict.reading.narration import Line
from afflict.reading.view import View

_WIDEST = 34


class Setting(Frozen):
    key: str
    value: str
    """It is written as the `rule` command would take it."""
    book: str | None
    """None where the book has no such row."""
    changed: bool
    note: str


class RuleInForce(Frozen):
    id: str
    text: str
    source: Source
    changed: tuple[str, ...]
    """The settings that it reads, and that differ from the book."""


class RulesInForce(Frozen):
    ruleset: str
    settings: tuple[Setting, ...]
    presets: dict[str, dict[str, str]]
    """By command, then by name."""
    rules: tuple[RuleInForce, ...]

    def lines(self, *, book_too: bool = False) -> Iterator[Line]:
        changed = any(setting.changed for setting in self.settings)
        verdict = "* differs from the book" if changed else "all as in the book"
        yield Line(f"The settings of {self.ruleset} ({verdict}):", "summary", 0)
        yield from self._setting_lines()
        if self.presets:
            yield Line("Presets:", "summary", 0)
        for verb, presets in self.presets.items():
            yield from (Line(f"{verb} NAME {name} = {words}") for name, words in presets.items())
        yield from self._rule_lines("Rulings, where the book is silent:", Source.RULING)
        if book_too:
            yield from self._rule_lines("From the book:", Source.BOOK)

    def _setting_lines(self) -> Iterator[Line]:
        pairs = [f"{setting.key}={setting.value}" for setting in self.settings]
        width, noted = min(max(map(len, pairs)), _WIDEST), ""
        for pair, setting in zip(pairs, self.settings, strict=True):
            if setting.changed:
                book = f"the book has {setting.book}" if setting.book else "not in the book"
                yield Line(f"* {pair:{width}}  {book}", "due", 0)
            else:
                note = "" if setting.note == noted else setting.note
                yield Line(f"{pair:{width}}  {note}".rstrip())
                noted = setting.note

    def _rule_lines(self, title: str, source: Source) -> Iterator[Line]:
        rules = [rule for rule in self.rules if rule.source is source]
        if rules:
            yield Line(title, "summary", 0)
        for rule in rules:
            if rule.changed:
                changed = ", ".join(rule.changed)
                yield Line(f"* {rule.id}: {rule.text} (Changed: {changed}.)", "due", 0)
            else:
                yield Line(f"{rule.id}: {rule.text}")


def rules_in_force(view: View, at: int | str | None = None) -> RulesInForce:
    return rules_of(view.ruleset, state_at(view, at))


def rules_of(ruleset: AnyRuleset, state: AnyState) -> RulesInForce:
    keys, book = ruleset.settings, _values(ruleset, ruleset.new_state())
    settings, presets = [], dict[str, dict[str, str]]()
    for key, value in _values(ruleset, state).items():
        if key.startswith(PREFIX):
            _, verb, name = key.split(".", 2)
            presets.setdefault(verb, {})[name] = str(value)
        else:
            was = keys.show_value(key, book[key]) if key in book else None
            now = keys.show_value(key, value)
            settings.append(Setting(keys.show_key(key), now, was, now != was, keys.note(key)))
    changed = [setting.key for setting in settings if setting.changed]
    rules = tuple(
        RuleInForce(rule.id, rule.text, rule.source, _among(changed, rule.settings))
        for rule in ruleset.rules.values()
    )
    return RulesInForce(ruleset.name, tuple(settings), presets, rules)


def changed_settings(ruleset: AnyRuleset, state: AnyState) -> dict[str, str]:
    """The settings that differ from the book, as the language writes them."""
    if state.settings == ruleset.settings_type():
        return {}
    return {each.key: each.value for each in rules_of(ruleset, state).settings if each.changed}


def _among(changed: list[str], read: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(key for key in changed if f"{key}.".startswith(tuple(f"{r}." for r in read)))


def _values(ruleset: AnyRuleset, state: AnyState) -> dict[str, Value]:
    values = ruleset.settings.values(state.settings).items()
    return {key: value for key, value in values if value or not key.startswith(PREFIX)}


def rules_as_toml(ruleset: AnyRuleset, state: AnyState) -> str:
    """Every setting, as a file that `load_rules` reads back."""
    import tomli_w

    document: dict[str, Any] = {"ruleset": ruleset.name}
    for key, value in _values(ruleset, state).items():
        *tables, name = key.split(".", 2 if key.startswith(PREFIX) else 1)
        table = document
        for each in tables:
            table = table.setdefault(each, {})
        table[name] = value if key.startswith(PREFIX) else _toml_value(ruleset, key, value)
    return tomli_w.dumps(document)


def _toml_value(ruleset: AnyRuleset, key: str, value: Value) -> object:
    kind, shown = ruleset.settings.kind(key), ruleset.settings.show_value(key, value)
    if isinstance(kind, Defined) and isinstance(value, str):
        return as_table(value)
    if isinstance(kind, ListOf) and isinstance(value, tuple):
        return [unquoted(kind.item.show(item)) for item in value]
    return value if isinstance(value, bool) or shown == str(value) else shown
