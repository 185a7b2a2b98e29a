"""Help for the language, worked out from a ruleset's commands, traits and settings."""

from collections.abc import Iterable, Iterator

from afflict.engine import expect
from afflict.engine.language.keys import Keys
from afflict.engine.language.parser import HIT
from afflict.engine.ruleset import AnyRuleset
from afflict.engine.sheets import flattened, sheet_of
from afflict.reading.narration import Line

_EXPECT = "Check a sheet, the clock, or that a command would be refused. It changes nothing."
_ROLLS = "A command may end in `rolls 6,5,2 vs 5,5; 4`, to give the dice thrown at the table."


def verbs(ruleset: AnyRuleset) -> list[str]:
    hit = [HIT] if ruleset.attack in ruleset.language.commands else []
    return sorted({*ruleset.language.commands, *hit, "expect"})


def description(ruleset: AnyRuleset, verb: str) -> str:
    if verb == "expect":
        return _EXPECT
    return " ".join((ruleset.language.grammar(verb).command.__doc__ or "").split())


def summary(ruleset: AnyRuleset, verb: str) -> str:
    """The first sentence of what a command does."""
    return description(ruleset, verb).partition(". ")[0].removesuffix(".")


def examples(ruleset: AnyRuleset, verb: str) -> list[str]:
    """The ruleset's own examples of a shared command, or else the command's."""
    own = [line for line in ruleset.examples if line.partition(" ")[0] == verb]
    if verb == "expect":
        return [*own, "expect time=90s", "expect refused end"]
    if verb == "ruleset":
        return [f"ruleset {ruleset.name}", f"ruleset {ruleset.name} round_length=10s"]
    return own or list(ruleset.language.grammar(verb).command.examples)


def help_for(ruleset: AnyRuleset, verb: str | None = None) -> list[Line]:
    """The list of commands, or all about one. Raises `Malformed` if there is no such command."""
    return list(_about(ruleset, verb.lower()) if verb else _overview(ruleset))


def _overview(ruleset: AnyRuleset) -> Iterator[Line]:
    yield Line(f"The commands of {ruleset.name}:", "summary", 0)
    yield from columns((verb, summary(ruleset, verb)) for verb in verbs(ruleset))
    yield Line(_ROLLS, "quiet", 0)
    yield Line("Ask for help with a command to see its usage and examples.", "quiet", 0)


def _about(ruleset: AnyRuleset, verb: str) -> Iterator[Line]:
    grammar = None if verb == "expect" else ruleset.language.grammar(verb)
    yield Line(grammar.usage if grammar else expect.USAGE, "command", 0)
    yield Line(description(ruleset, verb))
    if grammar is None:
        blank = sheet_of(ruleset, ruleset.character_type(), ruleset.new_state())
        yield Line("Sheet keys:", "summary", 0)
        keys = flattened({key: {"…": None} if row == {} else row for key, row in blank.items()})
        yield Line(", ".join(keys))
    elif grammar.pairs:
        required = ruleset.required_traits if verb == "add" else ()
        yield from _keys(grammar.pairs, required)
    if lines := examples(ruleset, verb):
        yield Line("Examples:", "summary", 0)
        yield from map(Line, lines)


def _keys(keys: Keys, required: tuple[str, ...]) -> Iterator[Line]:
    yield Line(f"{keys.what.capitalize()}s:", "summary", 0)
    yield from columns(key_notes(keys, required))


def key_notes(keys: Keys, required: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """How each key is written, and what it means."""
    for field, usage in keys.usages():
        note = keys.note(field)
        yield usage, f"Required. {note}" if field in required else note


def columns(pairs: Iterable[tuple[str, str]]) -> Iterator[Line]:
    rows = list(pairs)
    width = max(len(left) for left, _ in rows)
    return (Line(f"{left:{width}}  {right}".rstrip()) for left, right in rows)
