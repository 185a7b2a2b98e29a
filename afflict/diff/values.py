"""Two branches' final sheets, side by side."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from textwrap import wrap

from afflict.diff.counterparts import Counterparts
from afflict.engine.ruleset import AnyRuleset
from afflict.engine.sheets import flattened
from afflict.events.event import AnyState, Frozen
from afflict.events.wording import listed, spoken
from afflict.reading.narration import Line
from afflict.reading.sheets import in_brief, outlook, sheet_of
from afflict.reading.times import moment

ABSENT = "not in play"
_WIDEST_COLUMN = 32
_TALLEST_CELL = 8


class ValueChange(Frozen):
    who: str
    """Empty for the clock, the turn order and the settings."""
    key: str
    a: str
    b: str


def compare_sheets(
    ruleset: AnyRuleset, a: AnyState, b: AnyState, pairs: Counterparts
) -> tuple[list[ValueChange], list[tuple[str, str]]]:
    """The values that differ, and in brief everyone whose sheet does not."""
    values = list(_changed("", _table(ruleset, a), _table(ruleset, b)))
    same = []
    for ours, theirs in pairs:
        if not ours or not theirs:
            briefs = _brief(ruleset, a, ours), _brief(ruleset, b, theirs)
            values.append(ValueChange(ours or theirs, "", *briefs))
        elif found := list(_changed(theirs, _sheet(ruleset, a, ours), _sheet(ruleset, b, theirs))):
            values += found
        else:
            same.append((ours, _brief(ruleset, a, ours)))
    return values, same


def _brief(ruleset: AnyRuleset, state: AnyState, name: str) -> str:
    who = state.characters.get(name)
    return in_brief(ruleset, who, state) if who else ABSENT


def _table(ruleset: AnyRuleset, state: AnyState) -> dict[str, str]:
    settings, seats = ruleset.settings, state.seats.values()
    return {
        "clock": moment(state),
        "order": listed(state.combat.order if state.combat else ()),
        "seats": listed((f"{each.name}: {listed(each.characters)}" for each in seats), "; "),
        "reminders": listed((each.text for each in state.reminders.values()), "; "),
        "dice": "manual" if state.manual_dice else "auto",
        **{
            key: settings.show_value(key, value)
            for key, value in settings.values(state.settings).items()
        },
    }


def _sheet(ruleset: AnyRuleset, state: AnyState, name: str) -> dict[str, str]:
    who = state.characters[name]
    sheet = {key: spoken(value) for key, value in flattened(sheet_of(ruleset, who, state)).items()}
    return {"name": name} | sheet | {"next": listed(outlook(ruleset, who, state), "; ")}


def _changed(who: str, a: dict[str, str], b: dict[str, str]) -> Iterator[ValueChange]:
    for key in a | b:
        ours, theirs = a.get(key, "none"), b.get(key, "none")
        if ours != theirs:
            yield ValueChange(who, key, ours, theirs)


def columns(rows: Sequence[tuple[Line, str, str]]) -> Iterator[Line]:
    """Each line with two more cells, lined up. A long cell wraps within its column."""
    from rich.cells import cell_len

    laid_out = [
        (line, ["  " * line.depth + first, a, b])
        for line, ours, theirs in rows
        for first, a, b in zip_longest(*map(_wrapped, (line.text, ours, theirs)), fillvalue="")
    ]
    widths = [max(cell_len(cells[column]) for _, cells in laid_out) for column in range(3)]
    for line, cells in laid_out:
        padded = (
            text + " " * (width - cell_len(text)) for text, width in zip(cells, widths, strict=True)
        )
        yield Line("   ".join(padded).rstrip()[2 * line.depth :], line.style, line.depth)


def _wrapped(text: str) -> list[str]:
    if len(text) <= _WIDEST_COLUMN:
        return [text]
    return wrap(text, _WIDEST_COLUMN, max_lines=_TALLEST_CELL, placeholder=" …")
