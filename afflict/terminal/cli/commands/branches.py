from pathlib import Path

from afflict.branching import tree
from afflict.terminal.cli import options
from afflict.terminal.output import print_json, print_lines


@options.subcommand("branches")
@options.log_file
@options.branch
@options.as_json
@options.player
def command(file: Path, branch: str | None, as_json: bool, player: bool) -> None:
    """List the branches as a tree, with the latest switches. A star marks the current one.

    \b
    Examples:
      afflict branches campaign.afflict
      afflict branches campaign.afflict --json
    """
    with options.open_campaign(file, branch, player, read_only=True) as campaign:
        branches = tree(campaign, player=player)
    if as_json:
        print_json(branches)
    else:
        print_lines(branches.lines())
