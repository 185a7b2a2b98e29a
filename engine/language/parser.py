"""A ruleset's language: lines to commands, and commands to lines."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from afflict.engine.language.command import Command
from afflict.engine.language.grammar import Grammar
from afflict.engine.language.keys import Keys
from afflict.engine.language.presets import parse_with_presets
from afflict.engine.language.refusals import Malformed, shortened, unknown
from afflict.engine.language.words import split_words, tidy
from afflict.events.event import AnyState


class Parsed(NamedTuple):
    command: Command
    text: str
    """The command in its standard spelling, without its dice."""
    rolls: str
    """What followed `rolls`."""


class Language:
    def __init__(self, commands: Iterable[type[Command]], keys: Mapping[str, Keys]) -> None:
        self.commands = {command.verb: command for command in commands}
        self._keys = keys
        self._grammars: dict[str, Grammar] = {}

    def grammar(self, verb: str) -> Grammar:
        if verb not in self._grammars:
            if verb == "expect":
                raise Malformed("`expect` is a check, and makes no entry")
            if verb not in self.commands:
                raise unknown("command", verb, sorted([*self.commands, "expect"]))
            self._grammars[verb] = Grammar(self.commands[verb], self._keys)
        return self._grammars[verb]

    def parse(self, line: str, state: AnyState) -> Parsed:
        verb, _, rest = tidy(line).partition(" ")
        if not verb:
            raise Malformed("there is no command on this line")
        grammar = self.grammar(verb.lower())
        words, rolls = ([rest] if rest else [], "") if grammar.free_text else split_rolls(rest)
        if state.settings.preset:
            return Parsed(*parse_with_presets(grammar, words, state), rolls)
        command = grammar.parse(words, state)
        return Parsed(command, grammar.show(command), rolls)

    def words_and_rolls(self, command: str) -> tuple[str, str]:
        """A stored command without its dice, and the dice."""
        if " rolls " not in command or self.grammar(command.partition(" ")[0]).free_text:
            return command, ""
        words, rolls = split_rolls(command)
        return " ".join(words), rolls

    def write(self, command: Command) -> str:
        """A typed command as a line. Reading that back is what checks its values."""
        if self.commands.get(command.verb) is not type(command):
            raise Malformed(f"{type(command).__name__} is not a command of this ruleset")
        try:
            return self.grammar(command.verb).show(command)
        except (AttributeError, TypeError, ValueError) as error:
            problem = f"{shortened(repr(command))} holds a value of the wrong type"
            raise Malformed(problem) from error


def split_rolls(text: str) -> tuple[list[str], str]:
    """The words of a tidy line before `rolls`, and the dice after it."""
    words = split_words(text)
    if "rolls" in text.lower():
        for index, word in enumerate(words):
            if word.lower() == "rolls":
                if index + 1 == len(words):
                    raise Malformed("`rolls` needs dice after it, as in rolls 6,5,2 vs 5,5")
                return words[:index], " ".join(words[index + 1 :])
    return words, ""
