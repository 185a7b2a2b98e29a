"""Two branches' final sheets, side by side."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from textwrap import wrap

from afflict.engine.ruleset import AnyRuleset
from afflict.engine.sheets import flattened, sheet_of
from afflict.events.event import AnyState, Frozen
from afflict.events.wording import listed, spoken
from afflict.reading.narration import Line, moment, outlook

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
    ruleset: AnyRuleset, a: AnyState, b: AnyState
) -> tuple[list[ValueChange], list[tuple[str, str]]]:
    """The values that differ, and in brief everyone whose sheet does not."""
    values = list(_changed("", _table(ruleset, a), _table(ruleset, b)))
    same = []
    for name in a.characters | b.characters:
        if name not in a.characters or name not in b.characters:
            briefs = (_brief(ruleset, state, name) for state in (a, b))
            values.append(ValueChange(name, "", *briefs))
        elif found := list(_changed(name, _sheet(ruleset, a, name), _sheet(ruleset, b, name))):
            values += found
        else:
            same.append((name, _brief(ruleset, a, name)))
    return values, same


def _brief(ruleset: AnyRuleset, state: AnyState, name: str) -> str:
    who = state.characters.get(name)
    return listed(ruleset.brief(who, state.settings)) if who else ABSENT


def _table(ruleset: AnyRuleset, state: AnyState) -> dict[str, str]:
    settings = ruleset.settings
    return {
        "clock": moment(state),
        "order": listed(state.combat.order if state.combat else ()),
        "dice": "manual" if state.manual_dice else "auto",
        **{
            key: settings.show_value(key, value)
            for key, value in settings.values(state.settings).items()
        },
    }


def _sheet(ruleset: AnyRuleset, state: AnyState, name: str) -> dict[str, str]:
    who = state.characters[name]
    sheet = {key: spoken(value) for key, value in flattened(sheet_of(ruleset, who, state)).items()}
    return sheet | {"next": listed(outlook(ruleset, who, state), "; ")}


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
