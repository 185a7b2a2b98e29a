"""The `csv` export: a row for each event that stands."""

import csv
from collections.abc import Iterable, Iterator
from typing import TextIO

from msgspec import structs

from afflict.engine.dice import show_dice
from afflict.engine.history.entries import InEffect
from afflict.events.entry import Entry
from afflict.events.event import Dice, Event, Rolled
from afflict.reading.escaping import json_text
from afflict.reading.view import wall_time
from afflict.spreadsheets import BYTE_ORDER_MARK, spreadsheet_cell

_COLUMNS = (
    *("entry", "branch", "written", "author", "command", "event", "time_ms", "type", "who"),
    *("text", "dice", "thrown", "rule", "cause_entry", "cause_event", "facts", "hash"),
)
_LONGEST_REPEAT = 200


def write_table(entries: Iterable[Entry], in_effect: InEffect, out: TextIO) -> None:
    """Undone entries are left out, so that a sum over any column is right."""
    out.write(BYTE_ORDER_MARK)
    # A lone line feed stays one line end, even in a stream that Windows translates.
    table = csv.writer(out, lineterminator="\n")
    table.writerow(_COLUMNS)
    for entry in entries:
        if not in_effect.undone(entry):
            table.writerows(_rows(entry))


def _rows(entry: Entry) -> Iterator[tuple[object, ...]]:
    about = (
        entry.number,
        spreadsheet_cell(entry.branch),
        wall_time(entry.wall_ms),
        spreadsheet_cell(entry.author),
    )
    command, public_hash = spreadsheet_cell(entry.command), entry.public_hash
    for index, event in enumerate(entry.events):
        yield *about, command, index, *_event_cells(event), public_hash
        if len(command) > _LONGEST_REPEAT:  # Typed dice on every row would be quadratic.
            command = f"{command[: _LONGEST_REPEAT - 1]}…"


def _event_cells(event: Event) -> tuple[object, ...]:
    facts, dice, thrown = structs.asdict(event), "", ""
    time_ms, rule, cause = facts.pop("time_ms"), facts.pop("rule"), facts.pop("cause")
    if isinstance(event, Rolled):
        facts["dice"] = structs.asdict(event.dice)
        dice, thrown = show_dice(event.dice), _how_thrown(event.dice)
    texts = event.tag, facts.pop("who", ""), event.tell(), dice, thrown, rule
    return time_ms, *map(spreadsheet_cell, texts), *(cause or ("", "")), json_text(facts)


def _how_thrown(dice: Dice) -> str:
    if dice.called:
        return "called"
    return " vs ".join("typed" if typed else "seeded" for typed in dice.thrown)
