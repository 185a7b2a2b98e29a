"""A JSON Schema for a line of a `jsonl` export, generated from a ruleset's event types."""

from collections.abc import Callable
from functools import cache
from inspect import cleandoc
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from afflict.engine.ruleset import AnyRuleset
from afflict.events.codec import event_union
from afflict.events.entry import FORMAT
from afflict.events.event import Event
from afflict.events.state import Identity
from afflict.events.store.branches import Branch, Switch
from afflict.reading.stand_ins import STAND_INS

_HASH = Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]
_STORED = Annotated[str, Meta(description="The text whose UTF-8 bytes are hashed.")]


def _struct(name: str, fields: list[Any], doc: str | None, **tagging: Any) -> Any:
    namespace = {"__doc__": cleandoc(doc)} if doc else {}
    return msgspec.defstruct(
        name, fields, namespace=namespace, kw_only=True, forbid_unknown_fields=True, **tagging
    )


def _fields(kind: type[Struct]) -> list[Any]:
    hints = get_type_hints(kind)
    return [(field, _by_name(hints[field])) for field in kind.__struct_fields__]


def _optional(name: str, hint: Any) -> tuple[str, Any, UnsetType]:
    return name, hint | UnsetType, UNSET


def _journal_fields(kind: type[Branch | Switch]) -> list[Any]:
    required = (field for field in _fields(kind) if field[0] != "request")
    return [*required, _optional("request", tuple[str, str]), ("hash", _HASH), ("stored", _STORED)]


@cache
def _by_name(hint: Any) -> Any:
    """The type as `codec.named` writes it: every struct an object, with all of its fields."""
    if isinstance(hint, type) and issubclass(hint, Struct):
        tag = hint.__struct_config__.tag if issubclass(hint, Event) else None
        return _struct(hint.__name__, _fields(hint), hint.__doc__, tag=tag)
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is tuple:
        return origin[tuple(map(_by_name, arguments))]
    if origin in (Union, type(int | None)):
        return event_union(map(_by_name, arguments))
    return hint


def _event_types(ruleset: AnyRuleset) -> tuple[type[Event], ...]:
    return (*ruleset.event_types.values(), *STAND_INS)


def event_reader(ruleset: AnyRuleset) -> Callable[[dict[str, Any]], Event]:
    """Turns an event whose facts are named back into the event. Raises `ValidationError`."""
    kinds = {kind.__struct_config__.tag: kind for kind in _event_types(ruleset)}

    def read(record: dict[str, Any]) -> Event:
        kind = kinds.get(str(record.get("type")))
        if kind is None:
            raise msgspec.ValidationError(f"{ruleset.name} has no such type of event")
        return msgspec.convert(msgspec.convert(record, _by_name(kind)), kind, from_attributes=True)

    return read


def export_schema(ruleset: AnyRuleset) -> dict[str, Any]:
    tuple_of: Any = tuple
    events = event_union(map(_by_name, _event_types(ruleset)))
    header = [
        ("format", Literal[FORMAT]),
        ("ruleset", Literal[ruleset.name]),
        ("version", int),
        ("named_events", bool),
        ("player", bool),
        _optional("seat", str | None),
    ]
    entry = [
        *(("entry", int), ("branch", str), ("command", str), ("author", str), ("written", str)),
        *(("receipt", str), ("hash", _HASH), ("events", tuple_of[events, ...])),
        *(("restores", int), ("source", int)),
        _optional("identity", Identity),
        _optional("request", tuple[str, str]),
        _optional("seed", int),
        _optional("stored", _STORED),
        _optional("unseen_pools", list[tuple[int, int]]),
        *(_optional(name, str) for name in ("seed_text", "nonce", "commitment", "checksum")),
    ]
    end = [
        *(("journal", int), ("entries", int)),
        _optional("switches", list[str]),
        _optional("sheets", dict[str, dict[str, Any]]),
    ]
    records = {
        "header": (header, "The first line."),
        "branch": (_journal_fields(Branch), Branch.__doc__),
        "switch": (_journal_fields(Switch), "Another branch became the current one."),
        "entry": (entry, "One accepted command, and the events that it caused."),
        "end": (end, "The last line: how many came before it."),
    }
    line = event_union(
        _struct(f"{tag.title()}Line", fields, doc, tag=tag, tag_field="record")
        for tag, (fields, doc) in records.items()
    )
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"A line of an afflict export, under {ruleset.name} version {ruleset.version}",
        **msgspec.json.schema(line),
    }
