from pathlib import Path

from afflict.cli import options
from afflict.narration import Line
from afflict.terminal import print_json, print_lines
from afflict.view import entry_record, wall_time


@options.subcommand("log")
@options.log_file
@options.branch
@options.player
@options.as_json
def command(file: Path, branch: str | None, player: bool, as_json: bool) -> None:
    """List the entries, with who wrote each and when.

    \b
    Examples:
      afflict log campaign.afflict
      afflict log campaign.afflict --json
    """
    with options.reading(file, branch, player) as view:
        for entry in view.entries():
            if as_json:
                print_json(entry_record(entry))
            else:
                stamp = f"{entry.receipt} {wall_time(entry.wall_ms)[:19]} {entry.author}"
                print_lines([Line(f"{entry.number:>4} {stamp}  {entry.command}", depth=0)])
