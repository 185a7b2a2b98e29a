"""Settings that hold a whole definition, such as an affliction, written as a TOML table.

The setting's value is the table on one line, so the log and a script hold it like any other.
"""

import json
import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from types import SimpleNamespace
from typing import Any, Generic, TypeVar, get_args, get_origin, get_type_hints

from msgspec import structs

from afflict.engine.language import limits
from afflict.engine.language.keys import Keys, find_marker
from afflict.engine.language.kinds import Kind
from afflict.engine.language.names import ListOf
from afflict.engine.language.refusals import LimitExceeded, Malformed, Refused, shortened, unknown
from afflict.engine.language.words import in_quotes, tidy
from afflict.events.event import AnyState, Frozen
from afflict.events.state import State
from afflict.events.wording import folded, spoken

_DEEPEST = 10
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_NO_STATE: AnyState = State(SimpleNamespace(round_length=6000))
"""Stands in for a campaign, so that a duration in rounds can be checked."""


class Definition(Frozen):
    """A table's keys are its fields: each has a kind, or is a definition, or a tuple of them.

    The kinds are read with no campaign, so they cannot be names, or depend on the settings.
    """

    def mistakes(self) -> Iterable[tuple[str, str]]:
        """Each key that does not go with the others, and what would work."""
        return ()


DefinitionT = TypeVar("DefinitionT", bound=Definition)


class Text(Kind[str]):
    """A sentence in a definition."""

    label = "TEXT"

    def parse(self, word: str, state: AnyState) -> str:
        return word


class Defined(Kind[str | None], Generic[DefinitionT]):
    """The kind of such a setting, which `none` takes away. `meaning` reads a value."""

    label = '"{TOML}"'

    def __init__(self, definition: type[DefinitionT]) -> None:
        self._definition = definition
        self.meaning = lru_cache(maxsize=1024)(self._meaning)

    def _meaning(self, value: str) -> DefinitionT:
        return _built(self._definition, as_table(value), "")

    def parse(self, word: str, state: AnyState) -> str | None:
        if word.lower() == "none":
            return None
        _check_length(word)
        if word[:1] == word[-1:] == '"':
            word = word[1:-1].replace('""', '"')
        return self.from_table(as_table(word))

    def show(self, value: str | None) -> str:
        return "none" if value is None else in_quotes(value)

    def from_table(self, table: object) -> str:
        """The value for a table of a TOML file. A refusal names the key at fault."""
        _built(self._definition, table, "")
        _check_length(self.show(value := inline(table)))
        return value


def holds_definition(keys: Keys, key: str) -> bool:
    return key in keys and isinstance(keys.kind(key), Defined)


def _check_length(word: str) -> None:
    if len(word) > limits.NOTE_LETTERS:
        raise LimitExceeded(f"a definition may have at most {limits.NOTE_LETTERS:,} letters")


def as_table(value: str) -> Any:
    import tomllib

    try:
        return tomllib.loads(f"_ = {value}")["_"]
    except (ValueError, RecursionError):
        raise Malformed(
            f"{shortened(value)} is not a TOML table on one line, "
            "such as \"{dc=12, damage='2d6 poison'}\""
        ) from None


def inline(value: object) -> str:
    """A checked table as one line of TOML, which has no double quote unless it must."""
    if isinstance(value, Mapping):
        pairs = (f"{folded(_tidied(key))}={inline(each)}" for key, each in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    if isinstance(value, int):
        return json.dumps(value)
    text = _tidied(value)
    return f"'{text}'" if "'" not in text else json.dumps(text, ensure_ascii=False)


def _tidied(value: object) -> str:
    """A plain value as it will read after a trip through a command line."""
    if isinstance(value, list | dict):
        raise Malformed("give one plain value here, not a list or a table")
    text = re.sub('["“”„‟]', "'", " ".join(spoken(value).split()))
    text = tidy(f'"{text}"')[1:-1].strip()
    if _CONTROL.search(text):
        raise Malformed(f"{shortened(text)!r} holds a control character; take it out")
    return text


def _word(value: object, kind: Kind[Any]) -> str:
    if not (text := _tidied(value)) and not isinstance(kind, Text):
        raise Malformed(f"this is empty; give {kind.label}, or leave the key out")
    return text


@cache
def _hints(definition: type[Definition]) -> dict[str, Any]:
    return get_type_hints(definition, include_extras=True)


def _built(definition: type[DefinitionT], table: object, path: str) -> DefinitionT:
    hints = _hints(definition)
    here = f"{path.removesuffix('.')}: " if path else ""
    if not isinstance(table, dict):
        raise Malformed(f"{here}this must be a table, with keys among {', '.join(hints)}")
    if path.count(".") > _DEEPEST:
        raise LimitExceeded(f"{here}this is nested too deeply")
    values: dict[str, object] = {}
    for typed, given in table.items():
        key = folded(_tidied(typed))
        if key not in hints:
            raise Malformed(f"{here}{unknown('key', typed, hints)}")
        if key in values:
            raise Malformed(f"{path}{key} is given twice")
        values[key] = _field(hints[key], given, path + key)
    for field in structs.fields(definition):
        if field.required and field.name not in values:
            kind = find_marker(hints[field.name], Kind)
            raise Malformed(f"{path}{field.name} is missing; give {kind.label if kind else 'it'}")
    built = definition(**values)
    for key, problem in built.mistakes():
        raise Malformed(f"{path}{key}: {problem}")
    return built


def _field(hint: Any, given: object, path: str) -> object:
    if kind := find_marker(hint, Kind):
        try:
            if isinstance(kind, ListOf) and isinstance(given, list):
                given = ",".join(_word(each, kind.item) for each in given) or "none"
            return kind.parse(_word(given, kind), _NO_STATE)
        except Refused as error:
            raise type(error)(f"{path}: {error}") from None
    definition = next(iter(get_args(hint)), hint)
    if get_origin(hint) is not tuple:
        return _built(definition, given, f"{path}.")
    if not isinstance(given, list):
        raise Malformed(f"{path}: this must be a list of tables; head each with [[….{path}]]")
    return tuple(_built(definition, each, f"{path}.{n}.") for n, each in enumerate(given, 1))
