from pathlib import Path

import click

from afflict.branching import branch as make_branch
from afflict.branching import projected
from afflict.reading.narration import Line
from afflict.terminal.cli import options
from afflict.terminal.cli.caller import Caller, with_caller
from afflict.terminal.output import print_json, print_lines


@options.subcommand("branch")
@options.log_file
@click.argument("name", metavar="NEW")
@click.option("--at", type=int, metavar="ENTRY", help="The last entry to share. [default: the end]")
@click.option("--reason", default="", metavar="TEXT", help="Why, for the record.")
@options.author
@options.branch
@options.as_json
@options.player
@with_caller
def command(
    caller: Caller,
    file: Path,
    name: str,
    at: int | None,
    reason: str,
    author: str | None,
    branch: str | None,
    as_json: bool,
    player: bool,
) -> None:
    """Start a branch after any entry. It copies nothing, and `switch` goes to it.

    \b
    Examples:
      afflict branch campaign.afflict what-if --at 12
      afflict do campaign.afflict "cure John poison" --branch what-if
    """
    campaign = options.open_campaign(file, branch, player, read_only=False)
    with campaign, options.projected_errors(campaign, player):
        made = make_branch(campaign, name, at, reason=reason, author=author)
        text = campaign.view(player=player).projection.text
        node, current = projected(made, text), text(campaign.branches.current)
    if as_json:
        print_json(node)
    else:
        print_lines(
            [Line(f"{node}.", "summary", 0), caller.how_to_switch(file, node.name, current)]
        )
