"""Named presets: after `rule preset.hit.viper="pierce 4 poison 13"`, `hit Mira viper`.

A preset is a setting that holds the words of a command after its first. The log keeps the name,
so a command that is decided again takes the preset as it then stands.
"""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, Any

from afflict.engine.language import limits
from afflict.engine.language.command import Command
from afflict.engine.language.grammar import Grammar
from afflict.engine.language.keys import Rows
from afflict.engine.language.kinds import Kind, Label, OrNone
from afflict.engine.language.refusals import (
    LimitExceeded,
    Malformed,
    Refused,
    closest,
    shortened,
    unknown,
)
from afflict.engine.language.words import quoted, split_pair, split_words, unquoted
from afflict.events.event import AnyState
from afflict.events.state import Value
from afflict.events.wording import folded

if TYPE_CHECKING:
    from afflict.engine.language.parser import Language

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


class _Words(Kind[str]):
    """Part of a command, in quotes. A quote inside them is doubled."""

    label = '"WORDS"'
    spans_words = True

    def parse(self, word: str, state: AnyState) -> str:
        if len(word) > limits.NOTE_LETTERS:
            raise LimitExceeded(f"a preset may have at most {limits.NOTE_LETTERS:,} letters")
        if word[:1] == word[-1:] == '"':
            word = word[1:-1].replace('""', '"')
        if not word.strip():
            raise Malformed("a preset cannot be empty; `none` takes one away")
        return word.strip()

    def show(self, value: str) -> str:
        return f'''"{value.replace('"', '""')}"'''

    def continues(self, word: str) -> bool:
        return True


Presets = Annotated[dict[str, str | None], OrNone(_Words()), Rows(_Row())]


def presets_for(verb: str, state: AnyState) -> dict[str, str]:
    rows = ((row.partition("."), words) for row, words in state.settings.preset.items())
    return {name: words for (of, _, name), words in rows if of == verb and words}


def preset_verbs(language: "Language") -> list[str]:
    """The commands that begin with a name, and go on with something that is no name."""
    return [
        verb
        for verb, grammar in ((verb, language.grammar(verb)) for verb in language.commands)
        if verb != "ruleset"
        and grammar.required
        and not grammar.positional[0].kind.spans_words
        and (grammar.positional[1:] or grammar.options or grammar.pairs)
        and not any(isinstance(slot.kind, Label) for slot in grammar.positional[1:2])
    ]


def check_presets(language: "Language", settings: Mapping[str, Value], state: AnyState) -> None:
    """Refuse any preset among new settings that its command could not read."""
    for key, words in settings.items():
        if key.startswith(PREFIX):
            try:
                _check(language, key.removeprefix(PREFIX), words, state)
            except Refused as error:
                raise type(error)(f"{shortened(key)}: {error}") from None


def _check(language: "Language", row: str, words: Value, state: AnyState) -> None:
    verb, _, name = row.partition(".")
    if verb not in (verbs := preset_verbs(language)):
        raise unknown("command with presets", verb, verbs)
    grammar = language.grammar(verb)
    if words is None:
        if not state.settings.preset.get(row):
            raise unknown("preset", name, presets_for(verb, state), fixed=False)
    elif has_meaning(grammar, name, state):
        raise Malformed(f"`{verb}` already reads the word {name}; give the preset another name")
    else:
        grammar.read(split_words(str(words)), state, filled=1)


def has_meaning(grammar: Grammar, word: str, state: AnyState) -> bool:
    if word in grammar.options or (grammar.pairs and word in grammar.pairs):
        return True
    try:
        grammar.positional[1].kind.parse(word, state)
    except (IndexError, Refused):
        return False
    return True


def parse_with_presets(grammar: Grammar, words: list[str], state: AnyState) -> tuple[Command, str]:
    """A command that may name a preset, and its standard spelling."""
    verb = grammar.command.verb
    places = [place for place, word in enumerate(words) if not split_pair(word)][:2]
    name = folded(unquoted(words[places[1]])) if places[1:] else ""
    if preset := state.settings.preset.get(f"{verb}.{name}"):
        rest = [word for place, word in enumerate(words) if place not in places]
        return _expand(grammar, words[places[0]], name, split_words(preset), rest, state)
    try:
        command = grammar.parse(words, state)
    except Malformed:
        guess = closest(name, presets_for(verb, state)) if name else None
        if guess and not has_meaning(grammar, name, state):
            raise unknown("preset", name, [guess]) from None
        raise
    return command, grammar.show(command)


def _expand(
    grammar: Grammar, first: str, name: str, preset: list[str], rest: list[str], state: AnyState
) -> tuple[Command, str]:
    values = grammar.read([first, *preset], state)
    given = grammar.read(rest, state, sum(slot.field in values for slot in grammar.positional))
    subject = grammar.positional[0]
    spelled = [subject.kind.show(values[subject.field]), quoted(name), *_spelled(grammar, given)]
    if grammar.pairs:
        given[grammar.pairs_field] = values[grammar.pairs_field] | given[grammar.pairs_field]
    return grammar.command(**values | given), " ".join([grammar.command.verb, *spelled])


def _spelled(grammar: Grammar, given: dict[str, Any]) -> Iterator[str]:
    """Every word that was given, even one that says the default: it overrides the preset."""
    yield from (kind.show(given[field]) for field, kind, _ in grammar.positional if field in given)
    if grammar.pairs:
        yield from (grammar.pairs.show_pair(*pair) for pair in given[grammar.pairs_field].items())
    for key, (field, kind, _) in grammar.options.items():
        if field in given:
            yield f"{key}={kind.show(given[field])}"
