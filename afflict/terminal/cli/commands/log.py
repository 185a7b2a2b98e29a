import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from afflict.actions.reading import Log
from afflict.reading.audience import Audience
from afflict.terminal.cli import options
from afflict.terminal.cli.dispatching import with_grammar_of
from afflict.terminal.output import print_lines, progress

_ENTRIES_PER_STEP = 500


@with_grammar_of(Log, options.branch, options.as_json, options.audience)
def command(
    file: Path, branch: str | None, as_json: bool, audience: Audience, **fields: Any
) -> None:
    """It prints as it reads, so that a log of any length takes little memory."""
    with options.reading(file, branch, audience) as view, ExitStack() as stack:
        log = Log(**fields)
        listing = log.listing(view, log.since)
        bar, listed = _Bar(stack, len(listing.stretch.numbers)), None
        for listed in listing.entries(bar.count, events=as_json):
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
