"""A ruleset's language: lines to commands, and commands to lines."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, cast

from msgspec import defstruct
from msgspec.structs import replace

from afflict.engine.language.command import Command
from afflict.engine.language.grammar import Grammar, Grammars
from afflict.engine.language.keys import Keys
from afflict.engine.language.kinds import Yes
from afflict.engine.language.nicknames import with_known_names_quoted, with_new_name_quoted
from afflict.engine.language.own_attacks import OwnAttacks, with_actor
from afflict.engine.language.presets import presets_for, read_with_presets
from afflict.engine.language.refusals import Malformed, only_beginning, shortened
from afflict.engine.language.words import split_words, straightened, tidy
from afflict.events.event import AnyState

HIT = "hit"
_SHORTEST = {"h": HIT, "n": "next up"}
_QUOTED_OR_ROLLS = re.compile(r'"[^"]*"|(?<![^ ])(?<![,=] )rolls(?![^ =])', re.IGNORECASE)
_FIRST_WORD = re.compile(r'((?:["“][^"”]*["”]|[^ ])+) *')


class Parsed(NamedTuple):
    command: Command
    text: str
    """The command in its standard spelling, without its dice."""
    rolls: str
    """What followed `rolls`."""
    repeatable: bool = True
    """Whether the line reads the same until the cast or the settings change."""


class Language(Grammars):
    """`attacks` are the verbs that an own attack may use. `hit` always means the first."""

    def __init__(
        self, commands: Iterable[type[Command]], keys: Mapping[str, Keys], attacks: Sequence[str]
    ) -> None:
        super().__init__(commands, keys)
        self._attack = attacks[0]
        for verb in {self._attack, HIT, "dose", "expose"} & self.commands.keys():
            self.commands[verb] = _with_secret_option(self.commands[verb])
        self.harming_verbs = {*attacks, HIT, "dose", "expose"}
        self.own_attacks = OwnAttacks(self, attacks)

    def grammar(self, verb: str) -> Grammar:
        if verb == HIT and HIT not in self.commands and self._attack in self.commands:
            verb = self._attack
        return super().grammar(verb)

    def parse(self, line: str, state: AnyState, *, short: bool = False) -> Parsed:
        """With `short`, names, attacks and types may be cut to their beginnings."""
        verb, _, rest = tidy(line).partition(" ")
        if not verb:
            raise Malformed("there is no command on this line")
        verb = verb.lower()
        grammar = self.grammar(verb)
        if grammar.free_text:
            words, rolls = _words_and_text(rest, len(grammar.positional) - 1), ""
        else:
            words, rolls = split_rolls(self._with_nicknames(verb, rest, state))
        attacks = grammar.command.verb == self._attack
        if attacks and (own := self.own_attacks.read(verb, words, state, short=short)):
            return Parsed(*own, rolls, repeatable=False)
        if attacks and short:
            words = with_actor(grammar, words, state)
        command, text = read_with_presets(grammar, words, state, short=short)
        if grammar.pairs is self._keys["settings"] and "round" in text:
            command = _in_its_own_rounds(grammar, command, words, state)
        # An attack that could be someone's own may mean another thing on another turn.
        return Parsed(command, text, rolls, not attacks or grammar.required > 2)

    def _with_nicknames(self, verb: str, text: str, state: AnyState) -> str:
        if ' "' not in text:
            return text
        if verb == "add":
            traits = (field for field, _ in self._keys["traits"].usages())
            return with_new_name_quoted(text, {"rolls", *traits, *presets_for(verb, state)})
        return with_known_names_quoted(text, state)

    def whole_verb(self, line: str, other_verbs: Iterable[str] = ()) -> str:
        """A line whose first word may be a short form, with that word in full."""
        word, _, rest = line.strip().partition(" ")
        typed = tidy(word).lower()
        if not typed:
            return line
        if typed == "n" and (rest[:1].isdigit() or rest.lower().split()[:1] == ["up"]):
            return f"next {rest}"
        verbs = [*self.commands, HIT, "expect", *other_verbs]
        verb = _SHORTEST.get(typed) or only_beginning("command", typed, verbs) or word
        return f"{verb} {rest}".rstrip()

    def spell_out(self, line: str, state: AnyState, other_verbs: Iterable[str] = ()) -> str:
        """A line with short forms, in full. After one of `other_verbs`, the rest stays as it is."""
        line = tidy(self.whole_verb(line, other_verbs))
        if line.partition(" ")[0].lower() not in (*self.commands, HIT):
            return line
        parsed = self.parse(line, state, short=True)
        return f"{parsed.text} rolls {parsed.rolls}" if parsed.rolls else parsed.text

    def words_and_rolls(self, command: str) -> tuple[str, str]:
        """A stored command without its dice, and the dice."""
        if " rolls " not in command or self.grammar(command.partition(" ")[0]).free_text:
            return command, ""
        words, rolls = split_rolls(command)
        return " ".join(words), rolls

    def write(self, command: Command) -> str:
        """A typed command as a line. Reading that back is what checks its values."""
        if not issubclass(self.commands.get(command.verb, Command), type(command)):
            raise Malformed(f"{type(command).__name__} is not a command of this ruleset")
        try:
            return self.grammar(command.verb).show(command)
        except (AttributeError, TypeError, ValueError) as error:
            problem = f"{shortened(repr(command))} holds a value of the wrong type"
            raise Malformed(problem) from error


def _with_secret_option(command: type[Command]) -> type[Command]:
    """The engine keeps an effect secret by itself, so a plug-in need not declare the option."""
    if "secret" in command.__struct_fields__:
        return command
    fields: list[Any] = [("secret", Yes, False)]
    namespace = {"verb": command.verb, "__doc__": command.__doc__}
    extended = defstruct(
        command.__name__, fields, bases=(command,), module=command.__module__, namespace=namespace
    )
    return cast(type[Command], extended)


def _words_and_text(text: str, count: int) -> list[str]:
    """So many words, and then the rest as one."""
    words: list[str] = []
    while len(words) < count and (first := _FIRST_WORD.match(text)):
        words.append(straightened(first[1]))
        text = text[first.end() :]
    return [*words, text] if text else words


def _in_its_own_rounds(
    grammar: Grammar, command: Command, words: list[str], state: AnyState
) -> Command:
    """A line that sets the length of a round counts its other rounds in that length."""
    given: dict[str, Any] = getattr(command, grammar.pairs_field)
    if not isinstance(length_ms := given.get("round_length"), int):
        return command
    settings = replace(state.settings, round_length=length_ms)
    values = grammar.read(words, replace(state, settings=settings))
    values[grammar.pairs_field]["round_length"] = length_ms
    return grammar.command_of(values)


def split_rolls(text: str) -> tuple[list[str], str]:
    """The words of a tidy line before `rolls`, and the dice after it."""
    if "rolls" in text.lower():
        for match in _QUOTED_OR_ROLLS.finditer(text):
            if match[0][0] != '"':
                if not (rolls := text[match.end() :].strip()):
                    raise Malformed("`rolls` needs dice after it, as in rolls 6,5,2 vs 5,5")
                return split_words(text[: match.start()]), rolls.replace(" ,", ",")
    return split_words(text), ""
