"""Writing a campaign out, for people, for spreadsheets and for other programs."""

import csv
from collections.abc import Iterator
from typing import TextIO

from msgspec import structs

from afflict.audit import jsonl
from afflict.engine.dice import show_roll
from afflict.engine.language.parser import split_rolls
from afflict.engine.language.refusals import unknown
from afflict.events.entry import Entry
from afflict.events.event import Event, Rolled
from afflict.progress import Progress, silent
from afflict.reading.escaping import harmless, json_text
from afflict.reading.view import View, wall_time

FORMATS = ("jsonl", "script", "csv", "html")

CSV_COLUMNS = (
    *("entry", "branch", "written", "author", "command", "event", "time_ms", "type", "who"),
    *("text", "dice", "thrown", "rule", "cause_entry", "cause_event", "facts", "hash"),
)

_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")
_LONGEST_REPEAT = 200


def export(
    view: View,
    format: str,
    out: TextIO,
    *,
    against: str | None = None,
    progress: Progress | None = None,
) -> None:
    """Write a view's branch. The GM's `jsonl` holds every branch.

    `against` is a branch for the `html` report to set beside it.
    """
    progress = progress or silent
    if format == "jsonl":
        out.writelines((jsonl.players_branch if view.player else jsonl.whole_log)(view, progress))
    elif format == "script":
        out.writelines(f"{harmless(line)}\n" for line in _script(view, progress))
    elif format == "csv":
        table = csv.writer(out)
        table.writerow(CSV_COLUMNS)
        for entry in _entries(view, progress):
            table.writerows(_rows(entry))
    elif format == "html":
        from afflict.report import write_report

        write_report(view, out, against=against, progress=progress)
    else:
        raise unknown("format", format, FORMATS)


def _entries(view: View, progress: Progress) -> Iterator[Entry]:
    with progress("Exporting", view.head) as advance:
        for entry in view.entries():
            yield entry
            advance(1)


def _script(view: View, progress: Progress) -> Iterator[str]:
    for entry in _entries(view, progress):
        if view.player and _is_veiled(entry):
            yield f"# {entry.command}"
        else:
            yield _with_dice(entry)
        if view.ruleset.missing and entry.seed is not None:
            # Without the plug-in its dice cannot be told from its other facts.
            yield f"seed {entry.seed}"


def _is_veiled(entry: Entry) -> bool:
    """Whether the players' projection has withheld some of a command, or of its dice."""
    rolls = (event.dice.faces[0] for event in entry.events if isinstance(event, Rolled))
    return entry.command.endswith("…") or not (entry.events and all(rolls))


def _with_dice(entry: Entry) -> str:
    rolls = [show_roll(event.dice.faces) for event in entry.events if isinstance(event, Rolled)]
    if not rolls:
        return entry.command
    return " ".join([*split_rolls(entry.command)[0], "rolls", "; ".join(rolls)])


def spreadsheet_cell(text: str) -> str:
    """Text that no spreadsheet takes for a formula."""
    if not text.isprintable():
        text = harmless(text)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _rows(entry: Entry) -> Iterator[tuple[object, ...]]:
    about = (
        entry.number,
        spreadsheet_cell(entry.branch),
        wall_time(entry.wall_ms),
        spreadsheet_cell(entry.author),
    )
    command = spreadsheet_cell(entry.command)
    for index, event in enumerate(entry.events):
        yield *about, command, index, *_event_cells(event), entry.hash
        if len(command) > _LONGEST_REPEAT:  # Typed dice on every row would be quadratic.
            command = f"{command[: _LONGEST_REPEAT - 1]}…"


def _event_cells(event: Event) -> tuple[object, ...]:
    facts, dice, thrown = structs.asdict(event), "", ""
    time_ms, rule, cause = facts.pop("time_ms"), facts.pop("rule"), facts.pop("cause")
    if isinstance(event, Rolled):
        facts["dice"] = structs.asdict(event.dice)
        dice = show_roll(event.dice.faces)
        thrown = " vs ".join("typed" if typed else "seeded" for typed in event.dice.thrown)
    texts = event.tag, facts.pop("who", ""), event.tell(), dice, thrown, rule
    return time_ms, *map(spreadsheet_cell, texts), *(cause or ("", "")), json_text(facts)
