"""The base of all that can be asked besides a ruleset's commands, and its grammar."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self, TypedDict, get_args, get_origin, get_type_hints

from msgspec import Struct

from afflict.actions.asker import Asker
from afflict.actions.outcomes import Forbidden, Reply
from afflict.campaign import Campaign
from afflict.engine.language.names import NAME
from afflict.engine.language.refusals import Malformed, shortened, unknown
from afflict.engine.language.words import quoted, unquoted
from afflict.events.event import Frozen
from afflict.reading.view import View

_WORD = re.compile(r"""'[^']*'(?!\S)|(?:"[^"]*"|\S)++""")


class Word(NamedTuple):
    """Marks a field that is given by its place in the line."""

    label: str
    runs_on: bool = False
    """Whether it takes every word up to the next option, so that it needs no quotes."""


class Option(NamedTuple):
    """Marks a field that is given as `--name VALUE`. One without a label takes no value."""

    names: str
    label: str
    help: str


class Parameter(NamedTuple):
    field: str
    mark: Word | Option
    kind: type
    repeats: bool
    required: bool


class Conditions(TypedDict, total=False):
    """What ties a write to its request, and to what the asker was looking at."""

    request_id: str | None
    expected_head: int | None
    expected_branch: str | None


def as_a_line(verb: str, argument: str) -> str:
    return f"{verb} {quoted(argument)}"


class Context(Struct):
    """What an action is carried out on, and for whom."""

    campaign: Campaign
    view: View
    asker: Asker
    conditions: Conditions
    folder: Path | None = None
    full: bool = False
    spell: Callable[[str, str], str] = as_a_line
    """How this front end's user would type a verb and its argument."""
    short_forms: bool = False

    def whole_name(self, typed: str) -> str:
        """A name that may have been cut short."""
        if not self.short_forms:
            return typed
        return unquoted(NAME.spell_out(quoted(typed), self.view.state()))

    def path(self, name: str) -> Path:
        """The file that a line names."""
        if self.folder is None:
            raise Forbidden("only the console and the command line can name a file")
        return self.folder / (Path.home() / name[2:] if name.startswith("~/") else name)


class Action(Frozen):
    """Its verb is the class's name, its fields are its grammar, and its docstring is its help."""

    verb: ClassVar[str]
    examples: ClassVar[tuple[str, ...]] = ()
    writes: ClassVar[bool] = False
    needs_files: ClassVar[bool] = False
    reads_branches: ClassVar[bool] = False
    public: ClassVar[bool] = False
    """Whether the players may ask it too."""

    def __init_subclass__(cls) -> None:
        cls.verb = cls.__name__.lower()

    def run(self, context: Context) -> Reply:
        raise NotImplementedError

    def played(self) -> str:
        """What it plays on the whole state, if anything. Its errors may then name the hidden."""
        return ""

    @classmethod
    def summary(cls) -> str:
        return " ".join((cls.__doc__ or "").split()).partition(". ")[0].removesuffix(".")

    @classmethod
    def usage(cls) -> str:
        words = (each for each in parameters(cls) if isinstance(each.mark, Word))
        labels = (each.mark.label if each.required else f"[{each.mark.label}]" for each in words)
        return " ".join([cls.verb, *labels])

    @classmethod
    def of(cls, values: dict[str, Any]) -> Self:
        for each in parameters(cls):
            if each.required and each.field not in values:
                raise Malformed(f"{each.mark.label} is missing; see `help {cls.verb}`")
        return cls(**values)


@cache
def parameters(struct: type[Frozen]) -> tuple[Parameter, ...]:
    hints = get_type_hints(struct, include_extras=True)
    required = len(struct.__struct_fields__) - len(struct.__struct_defaults__)
    found = []
    for place, field in enumerate(struct.__struct_fields__):
        if hasattr(hints[field], "__metadata__"):
            hint, mark = get_args(hints[field])
            item = (*get_args(hint), hint)[0]
            found.append(Parameter(field, mark, item, get_origin(hint) is tuple, place < required))
    return tuple(found)


def options_of(*structs: type[Frozen]) -> dict[str, Parameter]:
    every = (each for struct in structs for each in parameters(struct))
    options = ((each, each.mark) for each in every if isinstance(each.mark, Option))
    return {name: each for each, mark in options for name in mark.names.split()}


def read_arguments(text: str, *structs: type[Frozen]) -> dict[str, Any]:
    """The fields that the words after a verb give. An apostrophe in a name opens no quote."""
    options = options_of(*structs)
    places = (each for each in parameters(structs[0]) if isinstance(each.mark, Word))
    values: dict[str, Any] = {}
    words = _WORD.findall(text)[::-1]
    while words:
        word = words.pop()
        if word.startswith("--") or word in options:
            name, _, value = word.partition("=")
            if name not in options:
                raise unknown("option", name, options)
            _put(values, options[name], _unquoted(value or _value_for(name, options[name], words)))
        elif (place := next(places, None)) is None:
            raise Malformed(f'"{shortened(word)}" does not belong here; quote a name with spaces')
        else:
            runs_on = isinstance(place.mark, Word) and place.mark.runs_on
            more = list(_up_to_an_option(words)) if runs_on else []
            _put(values, place, " ".join([word, *more]) if more else _unquoted(word))
    return values


def _up_to_an_option(words: list[str]) -> Iterator[str]:
    while words and not words[-1].startswith("--"):
        yield words.pop()


def _value_for(name: str, option: Parameter, words: list[str]) -> str:
    if option.kind is bool:
        return ""
    if not words or words[-1].startswith("--"):
        raise Malformed(f"{name} needs {option.mark.label} after it")
    return words.pop()


def _put(values: dict[str, Any], parameter: Parameter, text: str) -> None:
    value: object = text
    if parameter.kind is bool:
        value = True
    elif parameter.kind is int:
        if not re.fullmatch(r"[0-9]{1,18}", text):
            raise Malformed(f'"{shortened(text)}" is not the number of an entry')
        value = int(text)
    field = parameter.field
    values[field] = (*values.get(field, ()), value) if parameter.repeats else value


def _unquoted(word: str) -> str:
    is_quoted = len(word) > 1 and word[0] == word[-1] and word[0] in "'\""
    return word[1:-1].replace('""', '"') if is_quoted else word
