"""Named presets: after `rule preset.hit.viper="pierce 4 poison 13"`, `hit Mira viper`.

A preset is a setting that holds the words of a command after its first. The log keeps the name,
so a command that is decided again takes the preset as it then stands.
"""

from collections.abc import Container, Iterable, Iterator, Mapping
from copy import deepcopy
from typing import Annotated, Any

from msgspec.structs import replace

from afflict.engine.language import limits
from afflict.engine.language.command import Command
from afflict.engine.language.grammar import Grammar, Grammars
from afflict.engine.language.keys import Rows
from afflict.engine.language.kinds import Kind, Label, OrNone
from afflict.engine.language.refusals import (
    LimitExceeded,
    Malformed,
    Refused,
    closest,
    only_beginning,
    shortened,
    unknown,
)
from afflict.engine.language.words import in_quotes, quoted, split_words, unquoted
from afflict.events.event import AnyState
from afflict.events.state import Value, assign
from afflict.events.wording import folded

PREFIX = "preset."


class _Row(Kind[str]):
    label = "COMMAND.NAME"
    _NAME = Label("NAME", caseless=True)

    def parse(self, word: str, state: AnyState) -> str:
        verb, dot, name = word.partition(".")
        if not dot:
            raise Malformed(f"name a command and then the preset, as in {PREFIX}add.wolf")
        return f"{verb.lower()}.{self._NAME.parse(name, state)}"

    def choices(self, state: AnyState) -> Iterator[str]:
        return (row for row, words in state.settings.preset.items() if words)


class Words(Kind[str]):
    """Part of a command, in quotes. A quote inside them is doubled."""

    label = '"WORDS"'
    spans_words = True

    def parse(self, word: str, state: AnyState) -> str:
        if len(word) > limits.NOTE_LETTERS:
            raise LimitExceeded(f"a preset may have at most {limits.NOTE_LETTERS:,} letters")
        if word[:1] == word[-1:] == '"':
            word = unquoted(word)
        if not word.strip():
            raise Malformed("a preset cannot be empty; `none` takes one away")
        return word.strip()

    def show(self, value: str) -> str:
        return in_quotes(value)

    def continues(self, word: str) -> bool:
        return True

    def is_closed(self, word: str) -> bool:
        return word[:1] == word[-1:] == '"'


Presets = Annotated[dict[str, str | None], OrNone(Words()), Rows(_Row())]


def presets_for(verb: str, state: AnyState) -> dict[str, str]:
    rows = ((row.partition("."), words) for row, words in state.settings.preset.items())
    return {name: words for (of, _, name), words in rows if of == verb and words}


def preset_verbs(language: Grammars) -> list[str]:
    """The commands that begin with a name, and go on with something that is no name."""
    return [
        verb
        for verb, grammar in ((verb, language.grammar(verb)) for verb in language.commands)
        if verb != "ruleset"
        and grammar.required
        and not grammar.positional[0].kind.spans_words
        and (grammar.positional[1:] or grammar.options or grammar.pairs)
        and not grammar.free_text
        and not any(isinstance(slot.kind, Label) for slot in grammar.positional[1:2])
    ]


def check_presets(
    language: Grammars, settings: Mapping[str, Value], state: AnyState, *, any_name: bool = False
) -> None:
    """Refuse any preset among new settings that its command could not read.

    With `any_name`, a preset may be called by a word that the command already reads.
    """
    presets = {key: words for key, words in settings.items() if key.startswith(PREFIX)}
    if presets and len(presets) < len(settings):
        # A preset may use what the same line defines.
        state = replace(state, settings=deepcopy(state.settings))
        for key in settings.keys() - presets.keys():
            assign(state.settings, key, settings[key])
    for key, words in presets.items():
        try:
            _check(language, key.removeprefix(PREFIX), words, state, any_name)
        except Refused as error:
            raise type(error)(f"{shortened(key)}: {error}") from None


def _check(language: Grammars, row: str, words: Value, state: AnyState, any_name: bool) -> None:
    verb, _, name = row.partition(".")
    if verb not in (verbs := preset_verbs(language)):
        raise unknown("command with presets", verb, verbs)
    grammar = language.grammar(verb)
    if words is None:
        if not state.settings.preset.get(row):
            raise unknown("preset", name, presets_for(verb, state), fixed=False)
    elif not any_name and has_meaning(grammar, name, state):
        raise Malformed(f"`{verb}` already reads the word {name}; give the preset another name")
    else:
        grammar.read(split_words(str(words)), state, filled=1)


def has_meaning(grammar: Grammar, word: str, state: AnyState) -> bool:
    if word in grammar.options or (grammar.pairs and word in grammar.pairs):
        return True
    try:
        kind = grammar.positional[1].kind
        value = kind.parse(word, state)
    except (IndexError, Refused):
        return False
    # A preset may take a word that only stands for another, as `fire` does for `burning`.
    return not isinstance(value, str) or folded(value) == folded(word)


def bare_places(grammar: Grammar, words: list[str], names: Container[str] = ()) -> list[int]:
    """Where the words stand that are no options, or are `names`. The first is the subject."""
    places: list[int] = []
    for place, word in enumerate(words):
        filled = grammar.required if places else 0
        option = grammar.option_in(word, words[place + 1 : place + 2], filled)
        if option is None or word.lower() in names:
            places.append(place)
    return places


def read_with_presets(
    grammar: Grammar, words: list[str], state: AnyState, *, short: bool
) -> tuple[Command, str]:
    """A command that may name a preset, and its standard spelling."""
    verb = grammar.command.verb
    presets = presets_for(verb, state) if state.settings.preset and not grammar.free_text else {}
    places = bare_places(grammar, words, presets) if presets else []
    name = folded(unquoted(words[places[1]])) if places[1:] else ""
    if short and name and not places[2:]:
        name = whole_name(grammar, name, presets, state)
    if name in presets:
        subject, rest = words[places[0]], without(words, places[:2])
        values, spelled = fill_in(grammar, subject, split_words(presets[name]), rest, state, short)
        return grammar.command_of(values), " ".join([verb, spelled[0], quoted(name), *spelled[1:]])
    try:
        values = grammar.read(words, state, short=short)
    except Malformed:
        guess = closest(name, presets) if name else None
        if guess and not has_meaning(grammar, name, state):
            raise unknown("preset", name, [guess]) from None
        raise
    return grammar.command_of(values), grammar.show(grammar.command(**values))


def whole_name(grammar: Grammar, word: str, names: Iterable[str], state: AnyState) -> str:
    """A command's last word in full, where it may begin one of these names."""
    own = grammar.positional[1:2] if grammar.required <= 2 else []
    offered = (choice for slot in own for choice in slot.kind.choices(state))
    choices = [*names, *(each for each in offered if has_meaning(grammar, each, state))]
    if word in choices or has_meaning(grammar, word, state):
        return word
    return only_beginning("name", word, choices) or word


def without(words: list[str], places: list[int]) -> list[str]:
    return [word for place, word in enumerate(words) if place not in places]


def fill_in(
    grammar: Grammar, subject: str, stored: list[str], rest: list[str], state: AnyState, short: bool
) -> tuple[dict[str, Any], list[str]]:
    """The fields that stored words give, under the `rest`; and the typed words, spelled out."""
    field, kind, _ = grammar.positional[0]
    values = grammar.read([kind.spell_out(subject, state) if short else subject, *stored], state)
    filled = sum(slot.field in values for slot in grammar.positional)
    given = grammar.read(rest, state, filled, short=short)
    spelled = [kind.spelling(values[field]), *_spelled(grammar, given)]
    if grammar.pairs:
        given[grammar.pairs_field] = values[grammar.pairs_field] | given[grammar.pairs_field]
    return values | given, spelled


def _spelled(grammar: Grammar, given: dict[str, Any]) -> Iterator[str]:
    """Every word that was given, even one that says the default: it overrides the preset."""
    for field, kind, _ in grammar.positional:
        if field in given:
            yield kind.spelling(given[field])
    if grammar.pairs:
        yield from (grammar.pairs.show_pair(*pair) for pair in given[grammar.pairs_field].items())
    for key, (field, kind, _) in grammar.options.items():
        if field in given:
            yield f"{key}={kind.spelling(given[field])}"
