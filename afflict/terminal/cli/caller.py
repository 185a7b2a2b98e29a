"""Who runs a subcommand: a shell, or the console, which asks and advises in its own way."""

import shlex
import sys
from pathlib import Path

import click

from afflict.reading.escaping import harmless
from afflict.reading.narration import Line


class Caller:
    """A shell."""

    @property
    def answers(self) -> bool:
        """Whether somebody is there to be asked."""
        return sys.stdin.isatty() and sys.stdout.isatty()

    def ask(self, question: str) -> str:
        answer: str = click.prompt(harmless(question), "", show_default=False, prompt_suffix=" ")
        return answer.strip()

    def spell(self, verb: str, file: Path, *arguments: str) -> str:
        """A subcommand as it would be typed."""
        return shlex.join(["afflict", verb, str(file), *arguments])

    def how_to_switch(self, file: Path, name: str, current: str) -> Line:
        switch = self.spell("switch", file, name)
        return Line(f"Play is still on {current}. To go on from {name}: {switch}", "due", 0)


with_caller = click.make_pass_decorator(Caller, ensure=True)
