from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

import click

from afflict.campaign import Campaign
from afflict.events.entry import Entry
from afflict.events.event import Rolled
from afflict.events.shared import Seeded
from afflict.reading.audience import GM, Audience
from afflict.reading.narration import Line
from afflict.script import play_script, read_lines
from afflict.terminal.cli import options
from afflict.terminal.output import print_json, print_lines


def play(
    lines: Iterable[str],
    name: str,
    log: Path | None,
    author: str | None,
    *,
    as_json: bool,
    full: bool,
    audience: Audience = GM,
) -> None:
    def tell(campaign: Campaign, entry: Entry) -> None:
        print_lines(campaign.view().report(entry, full=full))

    # Who is hidden is known only at the end, and a log's story is told once it is safe on disk.
    tell_later = not audience.is_gm or log is not None
    on_entry = None if as_json or tell_later else tell
    with play_script(
        lines, log, name=name, author=author, on_entry=on_entry, audience=audience
    ) as campaign:
        view = campaign.view_for(audience)
        if as_json:
            print_json(view.sheets())
            return
        if tell_later:
            print_lines(view.story(full=full))
        print_lines(view.show())
        if audience.is_gm and _rolled_by_chance(view.entries()):
            advice = f"For the same dice again, make the second line: seed {view.state().seed}"
            print_lines([Line(advice, "quiet", 0)])
        if log:
            print_lines([Line(f"Logged to {log}, up to entry {view.head}.", "quiet", 0)])


def _rolled_by_chance(entries: Iterable[Entry]) -> bool:
    """Whether any die came from a seed that the script did not choose."""
    for event in (event for entry in entries for event in entry.events):
        if isinstance(event, Seeded):
            return False
        if isinstance(event, Rolled):
            pools = zip(event.dice.faces, event.dice.thrown, strict=True)
            if any(faces and not typed for faces, typed in pools):
                return True
    return False


@options.subcommand("run")
@click.argument("script", type=click.File("rb"))
@click.option("--log", type=options.FILE_PATH, metavar="FILE", help="Keep it in a new log file.")
@options.author
@options.as_json
@options.full
@options.audience
def command(
    script: BinaryIO,
    log: Path | None,
    author: str | None,
    as_json: bool,
    full: bool,
    audience: Audience,
) -> None:
    """Play a script, and tell what happened. SCRIPT may be - for standard input.

    \b
    Examples:
      afflict run fight.encounter
      afflict run fight.encounter --log campaign.afflict
      afflict run - --json < fight.encounter
    """
    name = getattr(script, "name", "script")
    play(read_lines(script), name, log, author, as_json=as_json, full=full, audience=audience)
