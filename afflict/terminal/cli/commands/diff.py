from pathlib import Path

import click

from afflict.diff import MOST_CHANGES, compare
from afflict.engine.language.refusals import Malformed
from afflict.terminal.cli import options
from afflict.terminal.output import print_json, print_lines


@options.subcommand("diff")
@options.log_file
@click.argument("a", required=False)
@click.argument("b", required=False)
@click.option("--full", is_flag=True, help="List every entry and event that differs.")
@options.branch
@options.as_json
@options.player
def command(
    file: Path,
    a: str | None,
    b: str | None,
    full: bool,
    branch: str | None,
    as_json: bool,
    player: bool,
) -> None:
    """Show where two branches part, the events that differ, and the final sheets.

    With one name, it compares the current branch with that one. With none, or the current
    one's, it compares the current branch with the one that it was made from.

    \b
    Examples:
      afflict diff campaign.afflict main fair
      afflict diff campaign.afflict fair --player
    """
    with options.reading(file, branch, player) as view:
        here = view.history
        first, second = (here.on(a), here.on(b)) if a and b else (here, here.on(a or view.branch))
        if not b and first.branch == second.branch:
            if here.branch.parent is None:
                raise Malformed(f"name a branch to compare with {view.branch}")
            first = here.on(here.branch.parent)
        difference = compare(first, second, player=player, limit=None if full else MOST_CHANGES)
    if as_json:
        print_json(difference)
    else:
        print_lines(difference.lines(full=full))
