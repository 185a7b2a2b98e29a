from pathlib import Path

from afflict.cli import options
from afflict.terminal import print_json, print_lines, print_sheets


@options.subcommand("replay")
@options.log_file
@options.branch
@options.player
@options.as_json
@options.full
def command(file: Path, branch: str | None, player: bool, as_json: bool, full: bool) -> None:
    """Tell a log again, step by step, from its events alone.

    \b
    Examples:
      afflict replay campaign.afflict
      afflict replay campaign.afflict --player --full
    """
    with options.reading(file, branch, player) as view:
        if as_json:
            print_json(view.sheets())
        else:
            print_lines(view.story(full=full))
            print_sheets(view.ruleset, view.state())
