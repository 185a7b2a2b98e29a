import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from afflict.listing import timed_lines
from afflict.reading.moments import Moment, Stretch, between, state_of
from afflict.reading.narration import Line
from afflict.reading.view import View, sheets_of
from afflict.terminal.cli import options
from afflict.terminal.output import print_json, print_lines, print_sheets


@options.subcommand("replay")
@options.log_file
@click.option("--from", "since", metavar="MOMENT", help="Start at an entry, a time or round:N.")
@click.option("--to", "until", metavar="MOMENT", help="Stop there, and show the sheets.")
@click.option("--step", is_flag=True, help="Wait for Enter after each entry.")
@options.branch
@options.player
@options.as_json
@options.full
def command(
    file: Path,
    since: str | None,
    until: str | None,
    step: bool,
    branch: str | None,
    player: bool,
    as_json: bool,
    full: bool,
) -> None:
    """Tell a log again, step by step, from its events alone.

    \b
    Examples:
      afflict replay campaign.afflict
      afflict replay campaign.afflict --from round:2 --to 20 --step
      afflict replay campaign.afflict --from 2d --to 3d --player --full
    """
    with options.reading(file, branch, player) as view:
        stretch = between(view, since, until)
        end = stretch.end
        if as_json:
            print_json(sheets_of(view.ruleset, state_of(view, end)))
            return
        for number, lines in _told(view, stretch, full=full):
            print_lines(lines)
            if step and number != stretch.numbers[-1] and not _go_on(view, number):
                end = Moment(number)
                break
        print_sheets(view.ruleset, state_of(view, end))


def _told(view: View, stretch: Stretch, *, full: bool) -> Iterator[tuple[int, Iterable[Line]]]:
    projection = view.projection
    for entry, after in view.history.walk(stretch.numbers.start, stretch.numbers.stop - 1):
        shown, places = projection.entry(entry), stretch.places(entry)
        if len(places) == len(entry.events):
            yield entry.number, view.narrate(shown, projection.glimpse(after), full=full)
        else:
            events = (projection.event(entry.events[place], entry.number) for place in places)
            heading = Line(f"{entry.number}. {shown.command} (in part)", "command", 0)
            yield entry.number, [heading, *timed_lines(filter(None, events))]


def _go_on(view: View, number: int) -> bool:
    """At the end of the input, the replay runs on."""
    while True:
        sys.stdout.flush()
        if sys.stdin.isatty():
            click.echo("[Enter: next, s: sheets, q: stop] ", nl=False, err=True)
        answer = sys.stdin.readline().strip().lower()
        if not answer.startswith("s"):
            return not answer.startswith("q")
        print_sheets(view.ruleset, view.state(number))
