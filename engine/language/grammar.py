"""One command's grammar, worked out from its fields: reading it, writing it, and its usage."""

from collections.abc import Iterable, Mapping
from itertools import starmap
from typing import Any, NamedTuple, get_type_hints

from afflict.engine.language.command import Command, Pairs, Positional, RestOfLine
from afflict.engine.language.keys import Keys, find_marker
from afflict.engine.language.kinds import Kind, YesNo
from afflict.engine.language.late import Change, known
from afflict.engine.language.refusals import Malformed, Refused, closest, shortened, unknown
from afflict.engine.language.words import split_pair
from afflict.events.event import AnyState
from afflict.events.wording import folded


class Slot(NamedTuple):
    field: str
    kind: Kind[Any]
    default: object


class Grammar:
    def __init__(self, command: type[Command], keys: Mapping[str, Keys]) -> None:
        self.command = command
        self.positional: list[Slot] = []
        self.options: dict[str, Slot] = {}
        self.pairs: Keys | None = None
        self.free_text = False
        self.pairs_field = ""
        self._signs_are_changes = False
        hints = get_type_hints(command, include_extras=True)
        fields, defaults = command.__struct_fields__, command.__struct_defaults__
        default_of = dict(zip(fields[::-1], defaults[::-1], strict=False))
        for field in fields:
            if pairs := find_marker(hints[field], Pairs):
                self.pairs, self.pairs_field = keys[pairs.of], field
                self._signs_are_changes = pairs.changes
                continue
            kind = find_marker(hints[field], Kind)
            if kind is None:
                raise TypeError(f"{command.__name__}.{field} is not annotated with a kind")
            self.free_text |= find_marker(hints[field], RestOfLine) is not None
            slot = Slot(field, kind, default_of.get(field, ...))
            if field not in default_of or find_marker(hints[field], Positional) is not None:
                self.positional.append(slot)
            else:
                self.options[field.rstrip("_")] = slot
        self.required = sum(slot.default is ... for slot in self.positional)

    @property
    def usage(self) -> str:
        parts = [self.command.verb]
        for slot in self.positional:
            parts.append(slot.kind.label if slot.default is ... else f"[{slot.kind.label}]")
        if self.pairs:
            parts.append("KEY=VALUE…")
        for key, slot in self.options.items():
            parts.append(f"[{key}]" if _is_bare(slot.kind) else f"[{key}={slot.kind.label}]")
        return " ".join(parts)

    def read(
        self, words: list[str], state: AnyState, filled: int = 0, *, short: bool = False
    ) -> dict[str, Any]:
        """The fields that the words after the verb give, some of them `Late`.

        `filled` positions are taken already. With `short`, a word may be cut to its beginning.
        """
        values: dict[str, Any] = {self.pairs_field: {}} if self.pairs else {}
        index = 0
        while index < len(words):
            word = words[index]
            index += 1
            pair = self.option_in(word, words[index : index + 1], filled)
            if pair is not None:
                into, key, kind = self._keyed(pair[0], values, state)
                word = pair[1]
            elif filled < len(self.positional):
                into, (key, kind, _) = values, self.positional[filled]
                filled += 1
            else:
                raise self._unexpected(word)
            if kind.spans_words and not kind.is_closed(word):
                first = index
                while index < len(words) and _continues(kind, words[index]):
                    index += 1
                word = " ".join([word, *words[first:index]])
            try:
                into[key] = self._value(kind, kind.spell_out(word, state) if short else word, state)
            except Refused as error:
                raise type(error)(f"{shortened(pair[0])}: {error}") if pair else error from None
        if filled < self.required:
            missing = self.positional[filled].kind.label
            raise Malformed(f"{missing} is missing; write {self.usage}")
        return values

    def option_in(self, word: str, following: list[str], filled: int) -> tuple[str, str] | None:
        """The key and the value that a word gives, or None if it fills the next position."""
        if self.free_text:
            return None
        if "=" in word and (pair := split_pair(word)):
            own = any(slot.kind.takes_pairs for slot in self.positional[filled : filled + 1])
            return None if own and folded(pair[0]) not in self.options else pair
        return (
            (word, "yes") if filled >= self.required and self._is_switch(word, following) else None
        )

    def _value(self, kind: Kind[Any], word: str, state: AnyState) -> object:
        if self._signs_are_changes and kind.unsigned and word.startswith(("+", "-")):
            sign, size = word[0], word[1:].strip()
            if size[:1].isalnum() and (amount := kind.read(size, state)) is not None:
                return Change(sign + kind.spelling(amount), int(f"{sign}1"), known(amount))
        return kind.read(word, state)

    def command_of(self, values: dict[str, Any]) -> Command:
        """The command with these fields. Only dice, changes and groups are still to be settled."""
        fields = {field: known(value) for field, value in values.items()}
        if self.pairs:
            pairs = values[self.pairs_field]
            fields[self.pairs_field] = {key: known(value) for key, value in pairs.items()}
        return self.command(**fields)

    def _is_switch(self, word: str, following: list[str]) -> bool:
        """A yes-or-no key alone means yes, unless a number follows it, as in `force 2`."""
        key = word.lower()
        if following and following[0].isdigit():
            return False
        if key in self.options:
            return isinstance(self.options[key].kind, YesNo)
        return bool(self.pairs and key in self.pairs and isinstance(self.pairs.kind(key), YesNo))

    def _keyed(
        self, typed: str, values: dict[str, Any], state: AnyState
    ) -> tuple[dict[str, Any], str, Kind[Any]]:
        """Where a key's value goes, under what name, and its kind."""
        if slot := self.options.get(folded(typed)):
            into, key, kind = values, slot.field, slot.kind
        elif self.pairs:
            key = self.pairs.parse_key(typed, state)
            into, kind = values[self.pairs_field], self.pairs.kind(key)
        elif self.options:
            raise unknown(f"{self.command.verb} option", typed, self.options)
        else:
            raise self._unexpected(f"{typed}=")
        if key in into:
            raise Malformed(f"{typed} is given twice")
        return into, key, kind

    def _unexpected(self, word: str) -> Malformed:
        problem = f'"{shortened(word)}" does not belong here'
        if guess := closest(word, [*self.options, *(["rolls"] if word[0] in "rR" else [])]):
            return Malformed(f"{problem}; did you mean {guess}? Write {self.usage}")
        hint = ", with quotes around a name with spaces" if "NAME" in self.usage else ""
        return Malformed(f"{problem}; write {self.usage}{hint}")

    def show(self, command: Command) -> str:
        parts = [command.verb]
        for field, kind, default in self.positional:
            value = getattr(command, field)
            if value != default:
                parts.append(kind.spelling(value))
        if self.pairs:
            parts += starmap(self.pairs.show_pair, getattr(command, self.pairs_field).items())
        for key, (field, kind, default) in self.options.items():
            value = getattr(command, field, default)
            if value != default:
                parts.append(key if value and _is_bare(kind) else f"{key}={kind.spelling(value)}")
        return " ".join(parts)


class Grammars:
    """The grammar of each command of a ruleset, worked out when it is first wanted."""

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


def _is_bare(kind: Kind[Any]) -> bool:
    return isinstance(kind, YesNo) and kind.bare


def _continues(kind: Kind[Any], word: str) -> bool:
    return kind.continues(word) and (kind.takes_pairs or split_pair(word) is None)
