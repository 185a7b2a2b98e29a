from pathlib import Path

import click

from afflict.terminal.cli import options
from afflict.terminal.output import print_json, print_lines
from afflict.why import why


@options.subcommand("why")
@options.log_file
@click.argument("name")
@click.argument("key")
@click.option("--at", metavar="MOMENT", help="An entry (12), a game time (3d) or round:4.")
@click.option("--all", "everything", is_flag=True, help="Tell every step, back to the beginning.")
@options.branch
@options.player
@options.as_json
def command(
    file: Path,
    name: str,
    key: str,
    at: str | None,
    everything: bool,
    branch: str | None,
    player: bool,
    as_json: bool,
) -> None:
    """Tell how a value on a sheet came to be: the commands, the dice and the rules.

    \b
    Examples:
      afflict why campaign.afflict John hp
      afflict why campaign.afflict Kesh points.C --at 3d
      afflict why campaign.afflict John poison --all --player
    """
    with options.reading(file, branch, player) as view:
        explanation = why(view, name, key, at=at, everything=everything)
        if as_json:
            print_json(explanation)
        else:
            print_lines(explanation.lines())
