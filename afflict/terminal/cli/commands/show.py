from pathlib import Path

import click

from afflict.reading.moments import state_at
from afflict.terminal.cli import options
from afflict.terminal.output import print_json, print_sheets


@options.subcommand("show")
@options.log_file
@click.option("--at", metavar="MOMENT", help="An entry (12), a game time (3d) or round:4.")
@options.branch
@options.player
@options.as_json
def command(file: Path, at: str | None, branch: str | None, player: bool, as_json: bool) -> None:
    """Show the character sheets, as they stand or as they stood.

    \b
    Examples:
      afflict show campaign.afflict
      afflict show campaign.afflict --at 12 --json
      afflict show campaign.afflict --at 3d
      afflict show campaign.afflict --at round:4 --player
    """
    with options.reading(file, branch, player) as view:
        if as_json:
            print_json(view.sheets(at))
        else:
            print_sheets(view.ruleset, state_at(view, at))
