"""Reading character sheets by key, and what falls due for someone."""

from heapq import nsmallest
from typing import Any, NamedTuple

from afflict.engine.language.own_attacks import attacks_of
from afflict.engine.language.refusals import closest, unknown
from afflict.engine.ruleset import AnyRuleset, Sheet
from afflict.events.event import AnyState
from afflict.events.state import Character
from afflict.events.wording import folded


class Due(NamedTuple):
    due_ms: int
    what: str


def sheet_of(ruleset: AnyRuleset, character: Character, state: AnyState) -> Sheet:
    """The ruleset's own keys, and after them those that every character has."""
    sheet = ruleset.sheet(character, state.settings)
    shared = {
        "hidden": character.hidden,
        "secret": character.secret,
        "benched": character.benched,
        "group": list(character.group) if "group" in ruleset.traits.shared else [],
        "marks": [mark.label for mark in character.marks.values()],
        "attack": attacks_of(character),
    }
    return sheet | {key: value for key, value in shared.items() if key not in sheet}


def flattened(sheet: Sheet) -> dict[str, Any]:
    """A sheet by its dotted keys."""
    flat: dict[str, Any] = {}
    for key, value in sheet.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{row}": cell for row, cell in value.items()}
        else:
            flat[key] = value
    return flat


def read_key(ruleset: AnyRuleset, sheet: Sheet, typed: str) -> tuple[str, Any]:
    """A key as the sheet spells it, and its value. A row that an open table lacks is None."""
    flat = flattened(sheet)
    by_folded = {folded(key): key for key in flat}
    if key := by_folded.get(folded(typed)) or by_folded.get(folded(f"{typed}.default")):
        return key, flat[key]
    field, _, row = folded(typed).partition(".")
    if (
        field in (*ruleset.open_tables, "attack")
        and len(row) > 1
        and not closest(row, sheet[field])
    ):
        return f"{field}.{row}", None
    raise unknown("sheet key", typed, flat)


def timers_of(ruleset: AnyRuleset, character: Character, most: int | None = None) -> list[Due]:
    """Someone's timers, or the first few, in the order in which they will fire."""
    timers = [(timer.due_ms, timer.serial, key) for key, timer in character.timers.items()]
    first = nsmallest(most or len(timers), timers)
    return [Due(due_ms, ruleset.describe_timer(character, key)) for due_ms, _, key in first]
