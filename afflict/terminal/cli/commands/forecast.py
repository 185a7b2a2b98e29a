from pathlib import Path

import click

from afflict.forecast import forecast
from afflict.terminal.cli import options
from afflict.terminal.output import print_json, print_lines


@options.subcommand("forecast")
@options.log_file
@click.argument("name", required=False)
@click.option("--over", metavar="DURATION", help="Look this far ahead. [default: to the end]")
@click.option("--at", metavar="MOMENT", help="Start from an entry (12), a time (3d) or round:4.")
@options.branch
@options.player
@options.as_json
def command(
    file: Path,
    name: str | None,
    over: str | None,
    at: str | None,
    branch: str | None,
    player: bool,
    as_json: bool,
) -> None:
    """Tell what is coming if nobody acts. It changes nothing, and gives away no roll.

    \b
    Examples:
      afflict forecast campaign.afflict
      afflict forecast campaign.afflict John --over "3 days"
      afflict forecast campaign.afflict --at round:4 --json
    """
    with options.reading(file, branch, player) as view:
        coming = forecast(view, name, at=at, over=over)
    if as_json:
        print_json(coming)
    else:
        print_lines(coming.lines())
