from pathlib import Path

import click

from afflict.audit.backup import backup
from afflict.reading.audience import Audience
from afflict.terminal.cli import options
from afflict.terminal.output import print_json, print_lines


@options.subcommand("backup")
@options.log_file
@click.argument("new", type=options.FILE_PATH)
@options.audience
@options.as_json
def command(file: Path, new: Path, audience: Audience, as_json: bool) -> None:
    """Copy a whole log to the new file NEW, also while others write.

    NEW has every branch and every secret, even with --player.

    \b
    Examples:
      afflict backup campaign.afflict before-the-dragon.afflict
    """
    options.require_gm(audience, "back up the log")
    made = backup(file, new)
    if as_json:
        print_json(made)
    else:
        print_lines(made.lines())
