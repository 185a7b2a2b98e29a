"""Writing a campaign out, for people, for spreadsheets and for other programs."""

from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from afflict.audit.export.jsonl import whole_log
from afflict.audit.export.players import players_record
from afflict.audit.export.script import script_lines
from afflict.audit.export.table import write_table
from afflict.engine.language.refusals import unknown
from afflict.events.entry import Entry
from afflict.progress import Progress, silent
from afflict.reading.escaping import harmless
from afflict.reading.view import View
from afflict.roster import write_roster

FORMATS = ("jsonl", "script", "csv", "html", "roster")
_BY_ENDING = {".encounter": "script", ".csv": "csv", ".html": "html", ".htm": "html"}


def format_of(path: Path | None) -> str:
    """The format that a file's ending stands for, or else `jsonl`."""
    return _BY_ENDING.get(path.suffix.lower() if path else "", "jsonl")


def export(
    view: View,
    format: str,
    out: TextIO,
    *,
    against: str | None = None,
    progress: Progress | None = None,
) -> None:
    """Write a view's branch to a stream that was opened with `newline=""`.

    The GM's `jsonl` holds every branch. `against` is a branch for `html` to set beside this one.
    """
    progress = progress or silent
    if format == "jsonl":
        out.writelines((players_record if view.player else whole_log)(view, progress))
    elif format == "script":
        lines = script_lines(view, _entries(view, progress))
        out.writelines(f"{harmless(line)}\n" for line in lines)
    elif format == "csv":
        write_table(_entries(view, progress), view.history.in_effect(1, view.head), out)
    elif format == "roster":
        write_roster(view, out)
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
