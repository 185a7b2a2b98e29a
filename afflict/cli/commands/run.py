from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

import click

from afflict.campaign import Campaign
from afflict.cli import options
from afflict.events.entry import Entry
from afflict.narration import Line
from afflict.script import play_script, read_lines
from afflict.terminal import print_json, print_lines, print_sheets


def play(
    lines: Iterable[str],
    name: str,
    log: Path | None,
    author: str | None,
    *,
    as_json: bool,
    full: bool,
    player: bool = False,
) -> None:
    def tell(campaign: Campaign, entry: Entry) -> None:
        print_lines(campaign.view().report(entry, full=full))

    # Who is hidden is known only at the end, and a closed pipe must not cost the log.
    tell_later = player or log is not None
    on_entry = None if as_json or tell_later else tell
    with play_script(lines, log, name=name, author=author, on_entry=on_entry) as campaign:
        view = campaign.view(player=player)
        if as_json:
            print_json(view.sheets())
            return
        if tell_later:
            print_lines(view.story(full=full))
        print_sheets(view.ruleset, view.state())
        if log:
            print_lines([Line(f"Logged to {log}, up to entry {view.head}.", "quiet", 0)])


@options.subcommand("run")
@click.argument("script", type=click.File("rb"))
@click.option("--log", type=options.FILE_PATH, metavar="FILE", help="Keep it in a new log file.")
@options.author
@options.as_json
@options.full
@options.player
def command(
    script: BinaryIO, log: Path | None, author: str | None, as_json: bool, full: bool, player: bool
) -> None:
    """Play a script, and tell what happened. SCRIPT may be - for standard input.

    \b
    Examples:
      afflict run fight.encounter
      afflict run fight.encounter --log campaign.afflict
      afflict run - --json < fight.encounter
    """
    name = getattr(script, "name", "script")
    play(read_lines(script), name, log, author, as_json=as_json, full=full, player=player)
