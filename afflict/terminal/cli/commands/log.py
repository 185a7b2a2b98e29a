import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import click

from afflict.listing import Listing
from afflict.terminal.cli import options
from afflict.terminal.output import print_lines, progress

_ENTRIES_PER_STEP = 500


@options.subcommand("log")
@options.log_file
@click.option("--character", "--who", multiple=True, metavar="NAME", help="Events that name them.")
@click.option("--effect", multiple=True, metavar="EFFECT", help="Such as poison, burning or A.")
@click.option("--kind", multiple=True, metavar="EVENT", help="Such as damaged or halved.")
@click.option("--from", "--since", "since", metavar="MOMENT", help="An entry, a time or round:N.")
@click.option("--to", "--until", "until", metavar="MOMENT", help="Up to and including this.")
@options.branch
@options.player
@options.as_json
def command(
    file: Path,
    character: tuple[str, ...],
    effect: tuple[str, ...],
    kind: tuple[str, ...],
    since: str | None,
    until: str | None,
    branch: str | None,
    player: bool,
    as_json: bool,
) -> None:
    """List the entries, with who wrote each and when. Filters also tell the events they pick.

    \b
    Examples:
      afflict log campaign.afflict --json
      afflict log campaign.afflict --character John --effect poison
      afflict log campaign.afflict --kind halved --from 2d --to 5d
    """
    with options.reading(file, branch, player) as view, ExitStack() as stack:
        listing = Listing(
            view, characters=character, effects=effect, kinds=kind, since=since, until=until
        )
        bar, listed = _Bar(stack, len(listing.stretch.numbers)), None
        for listed in listing.entries(bar.count):
            bar.make_way()
            if as_json:
                sys.stdout.writelines(listed.json_line())
            else:
                print_lines(listed.lines())
        if listed is None:
            stack.close()
            click.echo("No entry matches.", err=True)


class _Bar:
    """Progress that leaves the screen while entries are printed on it."""

    def __init__(self, stack: ExitStack, total: int) -> None:
        self._stack, self._total = stack, total
        self._shares_screen = sys.stdout.isatty()
        self._advance: Callable[[int], None] | None = None
        self._read = self._drawn = self._quiet = 0

    def count(self) -> None:
        self._read += 1
        self._quiet += 1
        if self._quiet % _ENTRIES_PER_STEP == 0:
            if self._advance is None:
                self._advance = self._stack.enter_context(progress("Reading", self._total))
                self._drawn = 0
            self._advance(self._read - self._drawn)
            self._drawn = self._read

    def make_way(self) -> None:
        if self._shares_screen:
            self._stack.close()
            self._advance, self._quiet = None, 0
