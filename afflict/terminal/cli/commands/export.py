import sys
from pathlib import Path

import click

from afflict.audit.export import FORMATS, export, format_of
from afflict.events.store.drafts import draft_of
from afflict.reading.audience import Audience
from afflict.terminal.cli import options
from afflict.terminal.output import progress


@options.subcommand("export")
@options.log_file
@click.option(
    "--format",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="[default: by the ending of -o, or else jsonl]",
)
@click.option("-o", "--output", type=options.FILE_PATH, metavar="NEW", help="Write this new file.")
@click.option("--against", metavar="BRANCH", help="For html: a branch to set beside this one.")
@options.branch
@options.audience
def command(
    file: Path,
    format: str | None,
    output: Path | None,
    against: str | None,
    branch: str | None,
    audience: Audience,
) -> None:
    """Write a log out, to standard output or to a new file.

    \b
      jsonl   everything, on every branch; `afflict import` restores it
      script  one branch's commands with every die typed in, to play again
      csv     one branch's events, a row each, without those that were undone
      html    a report to send to the group
      roster  the characters, as a spreadsheet that `afflict load` reads

    With --player or --seat, jsonl is the record that `afflict verify` checks for a player.

    \b
    Examples:
      afflict export campaign.afflict --format jsonl -o backup.jsonl
      afflict export campaign.afflict --format script | afflict run -
      afflict export campaign.afflict --player -o events.csv
      afflict export campaign.afflict --format html --against main -o dispute.html
    """
    format = format or format_of(output)
    if against and format != "html":
        raise click.UsageError("--against goes with --format html")
    with options.reading(file, branch, audience) as view:
        if output is None or str(output) == "-":
            bar = None if sys.stdout.isatty() else progress  # It would draw over the lines.
            export(view, format, sys.stdout, against=against, progress=bar)
            return
        with draft_of(output) as draft, draft.open("x", encoding="utf-8", newline="") as out:
            export(view, format, out, against=against, progress=progress)
