"""Reading character sheets by key, and what falls due for someone."""

from typing import Any, NamedTuple

from afflict.engine.refusals import closest, unknown
from afflict.engine.ruleset import AnyRuleset, Sheet
from afflict.events.event import AnyState
from afflict.events.state import Character
from afflict.events.wording import folded


class Due(NamedTuple):
    due_ms: int
    what: str


def sheet_of(ruleset: AnyRuleset, character: Character, state: AnyState) -> Sheet:
    return ruleset.sheet(character, state.settings) | {"hidden": character.hidden}


def flattened(sheet: Sheet) -> dict[str, Any]:
    """A sheet by its dotted keys."""
    flat: dict[str, Any] = {}
    for key, value in sheet.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{row}": cell for row, cell in value.items()}
        else:
            flat[key] = value
    return flat


def read_key(sheet: Sheet, typed: str) -> tuple[str, Any]:
    """A key as the sheet spells it, and its value. A row that a table lacks is None."""
    flat = flattened(sheet)
    by_folded = {folded(key): key for key in flat}
    if key := by_folded.get(folded(typed)) or by_folded.get(folded(f"{typed}.default")):
        return key, flat[key]
    field, _, row = folded(typed).partition(".")
    rows = sheet.get(field)
    if isinstance(rows, dict) and len(row) > 1 and not closest(row, rows):
        return f"{field}.{row}", None
    raise unknown("sheet key", typed, flat)


def timers_of(ruleset: AnyRuleset, character: Character) -> list[Due]:
    """Someone's timers, in the order in which they will fire."""
    timers = sorted(character.timers.items(), key=lambda item: (item[1].due_ms, item[1].serial))
    return [Due(timer.due_ms, ruleset.describe_timer(character, key)) for key, timer in timers]
