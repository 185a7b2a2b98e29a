"""The console, for running a game at the table. It holds no rule: it reads lines and draws."""

import sys
from contextlib import closing
from pathlib import Path

import click

from afflict.actions import Asker
from afflict.engine.language.refusals import ExpectationFailed
from afflict.events.errors import LogError
from afflict.events.wording import counted
from afflict.terminal.console.keyboard import Keyboard, Piped
from afflict.terminal.console.session import Console, begin
from afflict.terminal.console.sitting import Sitting
from afflict.terminal.console.subcommands import Subcommands


def play(
    file: Path,
    asker: Asker,
    keyboard: Keyboard | None = None,
    *,
    branch: str | None = None,
    subcommands: click.Group | None = None,
) -> None:
    keyboard = keyboard or _standard_input()
    if not file.exists():
        if branch or not asker.has_gm_powers:
            raise LogError(f"{file} does not exist, so it has no branch or seat to choose")
        if not begin(file, keyboard, asker.author):
            raise LogError(f"no ruleset was named, so {file} was not made")
    with closing(Sitting(file, branch, asker)) as sitting:
        console = Console(
            sitting, keyboard, Subcommands(subcommands, sitting) if subcommands else None
        )
        console.run()
    if console.failed_checks and not keyboard.is_person:
        raise ExpectationFailed(f"{counted(console.failed_checks, 'check')} failed")


def _standard_input() -> Keyboard:
    if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        from afflict.terminal.console.prompting import Prompting

        return Prompting()
    return Piped()
