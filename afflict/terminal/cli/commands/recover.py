from pathlib import Path

import click

from afflict.audit.recover import recover
from afflict.reading.audience import Audience
from afflict.terminal.cli import options
from afflict.terminal.output import print_json, print_lines, progress


@options.subcommand("recover")
@options.log_file
@click.argument("new", type=options.FILE_PATH)
@options.audience
@options.as_json
def command(file: Path, new: Path, audience: Audience, as_json: bool) -> None:
    """Copy the sound part of a damaged log to the new file NEW, and say what was lost.

    FILE is left as it is. NEW is the GM's whole log, even with --player.

    \b
    Examples:
      afflict recover campaign.afflict rescued.afflict
    """
    options.require_gm(audience, "recover a log")
    recovery = recover(file, new, progress=progress)
    if not audience.is_gm:
        recovery = recovery.for_players()
    if as_json:
        print_json(recovery)
    else:
        print_lines(recovery.lines())
