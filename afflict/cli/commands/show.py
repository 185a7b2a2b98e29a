from pathlib import Path

import click

from afflict.cli import options
from afflict.terminal import print_json, print_sheets


@options.subcommand("show")
@options.log_file
@click.option("--at", type=int, metavar="ENTRY", help="As things stood after this entry.")
@options.branch
@options.player
@options.as_json
def command(file: Path, at: int | None, branch: str | None, player: bool, as_json: bool) -> None:
    """Show the character sheets.

    \b
    Examples:
      afflict show campaign.afflict
      afflict show campaign.afflict --at 12 --json
    """
    with options.reading(file, branch, player) as view:
        if as_json:
            print_json(view.sheets(at))
        else:
            print_sheets(view.ruleset, view.state(at))
