"""What could come next on a line, worked out from the grammar and from what the view may see."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from msgspec import structs

from afflict.engine.dice import AUTO_REST
from afflict.engine.language.grammar import Grammar
from afflict.engine.language.kinds import YES_NO, Kind, YesNo
from afflict.engine.language.names import NAME, ListOf
from afflict.engine.language.own_attacks import attacks_of
from afflict.engine.language.presets import preset_verbs, presets_for
from afflict.engine.language.refusals import Refused
from afflict.engine.language.words import (
    quoted,
    split_list,
    split_pair,
    split_words,
    tidy,
    unquoted,
)
from afflict.engine.ruleset import AnyRuleset
from afflict.engine.sheets import flattened, read_key
from afflict.events.event import AnyState
from afflict.events.state import look_up
from afflict.events.wording import duration, folded, spoken
from afflict.help import summary, verbs
from afflict.reading.sheets import sheet_of
from afflict.reading.view import View

MOST_COMPLETIONS = 200

Offers = Iterator[tuple[str, str]]
"""Words that could stand at the cursor, each with its hint."""

_STRAIGHT_QUOTES = str.maketrans("“”„‟‘’", '""""\'\'')
_PIECE = re.compile(r'(?:"[^"]*"?|[^\s,="])++')


class Completion(NamedTuple):
    text: str
    """What replaces the line from `start` on."""
    start: int
    hint: str


class _Cursor(NamedTuple):
    words: list[str]
    """The whole words before it."""
    key: str | None
    """The key, where it stands in the value of `key=value`."""
    listed: list[str]
    """The earlier values of the list that it stands in."""


def complete(view: View, line: str) -> list[Completion]:
    """The ways to finish the word at the end of `line`, which is the text up to the cursor."""
    line = line.translate(_STRAIGHT_QUOTES)
    ends = [piece for piece in _PIECE.finditer(line) if piece.end() == len(line)]
    start = ends[0].start() if ends else len(line)
    typed = folded(unquoted(line[start:]))
    try:
        # A stand-in for the unfinished word shows how the parser would group it.
        *words, last = split_words(tidy(line[:start] + "?")) or [""]
        if not last.endswith("?"):
            return []  # It is in a comment.
        key, value = split_pair(last) or (None, last)
        offers = _offers(view.ruleset, view.state(), _Cursor(words, key, split_list(value)[:-1]))
        fitting = (Completion(text, start, hint) for text, hint in offers if _fits(text, typed))
        return list({each.text: each for each in islice(fitting, MOST_COMPLETIONS)}.values())
    except Refused:
        return []


def _fits(text: str, typed: str) -> bool:
    """Whether the word, or a later word of a quoted name, begins with what was typed."""
    return f" {typed}" in f" {folded(unquoted(text))}"


def _offers(ruleset: AnyRuleset, state: AnyState, cursor: _Cursor) -> Offers:
    if not cursor.words:
        if cursor.key is None and not cursor.listed:
            useful = (verb for verb in verbs(ruleset) if verb != "ruleset")
            yield from ((verb, summary(ruleset, verb)) for verb in useful)
        return
    verb, *words = cursor.words
    cursor = cursor._replace(words=words)
    if verb.lower() == "expect":
        yield from _expectation(ruleset, state, cursor)
    elif not (grammar := ruleset.language.grammar(verb.lower())).free_text:
        yield from _arguments(ruleset, grammar, state, cursor)
    elif len(words) < len(grammar.positional) - 1:
        yield from _values(grammar.positional[len(words)].kind, state, cursor)


def _arguments(ruleset: AnyRuleset, grammar: Grammar, state: AnyState, cursor: _Cursor) -> Offers:
    if "rolls" in map(str.lower, cursor.words):
        yield "auto", "from the seed"
        yield AUTO_REST, "this and every later roll from the seed"
    elif cursor.key is not None:
        if slot := grammar.options.get(folded(cursor.key)):
            yield from _values(slot.kind, state, cursor)
        elif grammar.pairs:
            key = grammar.pairs.parse_key(cursor.key, state)
            yield from _values(grammar.pairs.kind(key), state, cursor)
            if key == "group":
                yield from ((quoted(name), "group") for name in state.group_names())
            if grammar.pairs is ruleset.settings and not cursor.listed:
                yield grammar.pairs.show_value(key, look_up(state.settings, key)), "now"
    else:
        presets = presets_for(grammar.command.verb, state)
        if grammar.command.verb == ruleset.attack:
            presets = _own_attacks(state, cursor.words) | presets
        filled, spanning = _positions_filled(grammar, cursor.words, presets)
        if sum(not split_pair(word) for word in cursor.words) == 1 and not cursor.listed:
            yield from ((quoted(name), words) for name, words in presets.items())
        if isinstance(spanning, ListOf):
            yield from _values(
                spanning, state, cursor._replace(listed=cursor.words + cursor.listed)
            )
        elif spanning and (ends := _second_words(spanning, cursor.words[-1], state)):
            yield from ends
            return
        elif filled < len(grammar.positional):
            yield from _values(grammar.positional[filled].kind, state, cursor)
        if filled >= grammar.required and not cursor.listed:
            yield from _keys(ruleset, grammar, state, cursor.words)


def _second_words(kind: Kind[Any], first: str, state: AnyState) -> list[tuple[str, str]]:
    """The ends of the choices that begin with this word, such as `until dawn`."""
    choices = (choice.partition(" ") for choice in kind.choices(state))
    return [(end, "") for start, _, end in choices if end and start == first.lower()]


def _own_attacks(state: AnyState, words: list[str]) -> dict[str, str]:
    """Those of whoever is named with `by=`, or else whose turn it is."""
    named = [pair[1] for pair in map(split_pair, words) if pair and folded(pair[0]) == "by"]
    name = NAME.parse(named[0], state) if named else state.combat and state.combat.turn
    return attacks_of(state.characters[name]) if name in state.characters else {}


def _positions_filled(
    grammar: Grammar, words: list[str], presets: dict[str, str]
) -> tuple[int, Kind[Any] | None]:
    """How many positions the words take, and the kind of the last if it may span more words."""
    if len(words) > 1 and folded(unquoted(words[1])) in presets:
        return len(grammar.positional), None
    filled, spanning = 0, None
    for word in words:
        if split_pair(word) or (filled >= grammar.required and word.lower() in grammar.options):
            spanning = None
        elif filled < len(grammar.positional) and not (spanning and spanning.continues(word)):
            kind = grammar.positional[filled].kind
            filled, spanning = filled + 1, kind if kind.spans_words else None
    return filled, spanning


def _keys(ruleset: AnyRuleset, grammar: Grammar, state: AnyState, words: list[str]) -> Offers:
    given = {folded((split_pair(word) or (word,))[0]) for word in words}
    if keys := grammar.pairs:
        rows = [f"preset.{verb}." for verb in preset_verbs(ruleset.language)]
        tables = {field for field, usage in keys.usages() if usage.startswith(f"{field}.")}
        names = (f"{key}." if key in tables else key for key in keys.choices(state))
        for key in (*names, *(rows if keys is ruleset.settings else ())):
            if folded(key) not in given:
                text = quoted(key) if key.endswith(".") else f"{quoted(key)}="
                yield text, keys.note(key) or keys.kind(key).label
    for key, (_, kind, _) in grammar.options.items():
        if key not in given:
            yield (key, "") if isinstance(kind, YesNo) and kind.bare else (f"{key}=", kind.label)
    if any(" rolls " in example for example in grammar.command.examples):
        yield "rolls", "the dice thrown at the table"


def _values(kind: Kind[Any], state: AnyState, cursor: _Cursor) -> Offers:
    item = kind.item if isinstance(kind, ListOf) else kind
    if not kind.names_characters:
        state = _with_those_named(state, cursor.words)
    listed = {folded(unquoted(word)) for word in cursor.listed}
    for choice in kind.choices(state):
        if folded(unquoted(choice)) not in listed:
            yield choice, "" if "|" in item.label else item.label.lower()


def _with_those_named(state: AnyState, words: Iterable[str]) -> AnyState:
    """The state with only those named on the line, so that the items offered are theirs."""
    values = ((split_pair(word) or ("", word))[1] for word in words)
    names = (state.names.get(folded(unquoted(each))) for v in values for each in split_list(v))
    cast = {name: state.characters[name] for name in names if name and name in state.characters}
    return structs.replace(state, characters=cast, indexes={})


def _expectation(ruleset: AnyRuleset, state: AnyState, cursor: _Cursor) -> Offers:
    first, *rest = cursor.words or [""]
    if first.lower() == "refused":
        has_message = bool(rest) and rest[0].startswith('"')
        words = rest[1:] if has_message else rest
        yield from _offers(ruleset, state, cursor._replace(words=words))
    elif first and not split_pair(first):
        sheet = sheet_of(ruleset, state.characters[NAME.parse(first, state)], state)
        if cursor.key is None:
            yield from ((f"{quoted(k)}=", spoken(v)) for k, v in flattened(sheet).items())
        else:
            yield from _sheet_values(ruleset, state, *read_key(ruleset, sheet, cursor.key))
    elif cursor.key is None:
        if not first:
            yield from _values(NAME, state, cursor)
            yield "refused", "that a command is turned down"
        yield "time=", duration(state.time_ms)
        yield from ((f"{key}=", "") for key in ("round", "turn", "day", "clock"))
    elif folded(cursor.key) == "turn":
        yield from _values(NAME, state, cursor)


def _sheet_values(ruleset: AnyRuleset, state: AnyState, key: str, value: object) -> Offers:
    if isinstance(value, bool):
        yield from ((word, "") for word in YES_NO.choices(state))
    elif key in ruleset.traits:
        yield from ((word, "") for word in ruleset.traits.kind(key).choices(state))
    elif isinstance(value, list):
        yield from ((quoted(str(each)), "now") for each in value)
        yield "none", ""
