import sys
from pathlib import Path

import click

from afflict.actions.reading import Replay, retold
from afflict.reading.audience import Audience
from afflict.reading.moments import Moment, between, state_of
from afflict.reading.overview import overview
from afflict.reading.sheets import sheets_of
from afflict.reading.view import View
from afflict.terminal.cli import options
from afflict.terminal.cli.dispatching import with_grammar_of
from afflict.terminal.output import print_json, print_lines

_step = click.option("--step", is_flag=True, help="Wait for Enter after each entry.")


@with_grammar_of(Replay, _step, options.branch, options.as_json, options.full, options.audience)
def command(
    file: Path,
    since: str | None,
    until: str | None,
    step: bool,
    branch: str | None,
    as_json: bool,
    full: bool,
    audience: Audience,
) -> None:
    """It prints as it reads, so that a log of any length takes little memory."""
    with options.reading(file, branch, audience) as view:
        stretch = between(view, since, until)
        end = stretch.end
        if as_json:
            print_json(sheets_of(view.ruleset, state_of(view, end)))
            return
        for number, lines in retold(view, stretch, full=full):
            print_lines(lines)
            if step and number != stretch.numbers[-1] and not _go_on(view, number):
                end = Moment(number)
                break
        print_lines(overview(view.ruleset, state_of(view, end)))


def _go_on(view: View, number: int) -> bool:
    """At the end of the input, the replay runs on."""
    while True:
        sys.stdout.flush()
        if sys.stdin.isatty():
            click.echo("[Enter: next, s: sheets, q: stop] ", nl=False, err=True)
        answer = sys.stdin.readline().strip().lower()
        if not answer.startswith("s"):
            return not answer.startswith("q")
        print_lines(view.show(at=number))
