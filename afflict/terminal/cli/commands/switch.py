from pathlib import Path

import click

from afflict.branching import projected, switch
from afflict.campaign import Campaign
from afflict.reading.narration import Line
from afflict.terminal.cli import options
from afflict.terminal.output import print_json, print_lines, print_sheets


@options.subcommand("switch")
@options.log_file
@click.argument("name", metavar="BRANCH")
@options.author
@options.as_json
@options.player
def command(file: Path, name: str, author: str | None, as_json: bool, player: bool) -> None:
    """Go on from another branch. The switch is recorded, and every writer follows it.

    \b
    Examples:
      afflict switch campaign.afflict fair
      afflict switch campaign.afflict main
    """
    with Campaign.open(file) as campaign, options.projected_errors(campaign, player):
        node = switch(campaign, name, author=author)
        view = campaign.view(player=player)
        node = projected(node, view.projection.text)
        if as_json:
            print_json(node)
        else:
            print_lines([Line(f"Now on {node}.", "summary", 0)])
            print_sheets(view.ruleset, view.state())
