"""Help in writing a command: completion, and a form worked out from a verb's grammar."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from afflict.actions.offers import offers
from afflict.actions.permissions import allowed_commands
from afflict.engine.language.grammar import Grammar, Slot
from afflict.engine.language.keys import Keys
from afflict.engine.language.kinds import Kind, YesNo
from afflict.engine.language.names import CharacterName, ListOf
from afflict.engine.language.presets import presets_for
from afflict.engine.ruleset import AnyRuleset
from afflict.events.event import AnyState, Frozen
from afflict.help import examples, summary
from afflict.web.jobs.access import Access

_MOST_CHOICES = 60
_COMMON_KEYS = ("attack", "group", "count")


class Offer(Frozen):
    text: str
    """What replaces the line from the code point `start` on."""
    start: int
    hint: str


class Verb(Frozen):
    verb: str
    summary: str
    slots: int
    """How many fields its form has."""
    takes_subject: bool
    """Whether a character comes first."""


class Field(Frozen, kw_only=True):
    name: str
    key: str | None
    """What goes before `=`, unless its place in the line says what it is."""
    hint: str
    note: str = ""
    required: bool
    common: bool
    """Whether it is worth showing at once, though it may be left out."""
    switch: bool | None
    """For a yes-or-no option: its default."""
    names: bool
    """Whether it takes characters."""
    several: bool
    """Whether it takes a list."""
    spaces: bool
    """Whether a value may hold spaces without quotes."""
    rows: str | None = None
    """For a table, such as someone's attacks: what names a row of it."""
    bare_row: bool = False
    """Whether the table's name alone stands for one of its rows."""
    example: tuple[str, str] | None = None
    """For a table: a row's name and its value."""
    choices: list[str]


class Form(Frozen):
    verb: str
    summary: str
    fields: list[Field]
    presets: dict[str, str]
    """The words that each name stands for. The players' view has none."""
    examples: list[str]


def completions(access: Access, line: str) -> list[Offer]:
    return [Offer(*each) for each in offers(access.view, line, access.asker())[:_MOST_CHOICES]]


def _takes_names(kind: Kind[Any]) -> bool:
    return isinstance(getattr(kind, "item", kind), CharacterName)


def _verb(access: Access, grammar: Grammar) -> Verb:
    verb, positional = grammar.command.verb, grammar.positional
    slots = len(positional) + len(grammar.options) + (grammar.pairs is not None)
    takes_subject = bool(positional) and _takes_names(positional[0].kind)
    return Verb(verb, summary(access.view.ruleset, verb), slots, takes_subject)


def verbs(access: Access) -> list[Verb]:
    ruleset = access.view.ruleset
    allowed = allowed_commands(access.asker(), ruleset)
    playable = (each for each in allowed if each in ruleset.language.commands)
    later = (each for each in playable if each not in ("ruleset", "seed"))
    return [_verb(access, ruleset.language.grammar(verb)) for verb in later]


def _field(slot: Slot, key: str | None, state: AnyState, **particulars: Any) -> Field:
    kind = slot.kind
    usual: dict[str, Any] = {
        "name": slot.field.replace("_", " ").strip(),
        "key": key,
        "hint": kind.label,
        "required": slot.default is ...,
        "common": key in _COMMON_KEYS,
        "switch": bool(slot.default) if key is not None and isinstance(kind, YesNo) else None,
        "names": _takes_names(kind),
        "several": isinstance(kind, ListOf) or getattr(kind, "several", False),
        "spaces": kind.spans_words,
        "choices": list(islice(kind.choices(state), _MOST_CHOICES)),
    }
    return Field(**usual | particulars)


def _example_row(key: str, lines: list[str]) -> tuple[str, str] | None:
    found = re.search(rf' {re.escape(key)}\.(\w+)=("[^"]*"|\S+)', " ".join(lines))
    return (found[1], found[2].strip('"')) if found else None


def _key_fields(ruleset: AnyRuleset, verb: str, keys: Keys, state: AnyState) -> Iterator[Field]:
    """A key has no default here, since `set` leaves alone whatever is not given."""
    required = ruleset.required_traits if verb == "add" else ()
    in_first_example = re.findall(r" (\w+)[.=]", "".join(examples(ruleset, verb)[:1]))
    for key, _ in keys.usages():
        slot = Slot(key, keys.kind(key), ... if key in required else None)
        rows = keys.rows(key)
        yield _field(
            slot,
            key,
            state,
            note=keys.note(key),
            switch=None,
            rows=rows and rows.kind.label.lower(),
            bare_row=bool(rows and rows.bare),
            example=_example_row(key, examples(ruleset, "add")),
            common=key in (*_COMMON_KEYS, *in_first_example),
        )


def form(access: Access, verb: str) -> Form:
    ruleset, state = access.view.ruleset, access.view.state()
    grammar = ruleset.language.grammar(verb)
    fields = [_field(slot, None, state) for slot in grammar.positional]
    if grammar.free_text:
        fields[-1] = _field(grammar.positional[-1], None, state, spaces=True)
    if grammar.pairs:
        fields += _key_fields(ruleset, verb, grammar.pairs, state)
    fields += [_field(slot, key, state) for key, slot in grammar.options.items()]
    return Form(
        verb, summary(ruleset, verb), fields, presets_for(verb, state), examples(ruleset, verb)
    )
