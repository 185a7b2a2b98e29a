"""The console, for running a game at the table. It holds no rule: it asks, submits and prints."""

import sys
from contextlib import closing
from pathlib import Path

from afflict.engine.language.refusals import ExpectationFailed
from afflict.events.errors import LogError
from afflict.events.wording import counted
from afflict.terminal.console.desk import Desk
from afflict.terminal.console.keyboard import Keyboard, Piped
from afflict.terminal.console.session import Console, begin


def play(
    file: Path,
    keyboard: Keyboard | None = None,
    *,
    branch: str | None = None,
    author: str | None = None,
    player: bool = False,
) -> None:
    keyboard = keyboard or _standard_input()
    if not file.exists():
        if branch:
            raise LogError(f"{file} does not exist, so it has no branch to choose")
        if not begin(file, keyboard, author):
            raise LogError(f"no ruleset was named, so {file} was not made")
    with closing(Desk(file, branch, author, player)) as desk:
        console = Console(desk, keyboard)
        console.run()
    if console.failed_checks and not keyboard.is_person:
        raise ExpectationFailed(f"{counted(console.failed_checks, 'check')} failed")


def _standard_input() -> Keyboard:
    if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        from afflict.terminal.console.prompting import Prompting

        return Prompting()
    return Piped()
