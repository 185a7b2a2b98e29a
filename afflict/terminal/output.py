"""Writing to a terminal or a pipe. Users' text is never taken for markup or for escapes."""

import errno
import os
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from afflict.reading.escaping import harmless, json_text
from afflict.reading.narration import Line

if TYPE_CHECKING:
    from rich.console import Console

STYLES = {
    "command": "bold cyan",
    "event": "",
    "grave": "bold red",
    "summary": "bold",
    "due": "yellow",
    "quiet": "dim",
}


@cache
def console() -> "Console":
    from rich.console import Console

    return Console(markup=False, highlight=False, emoji=False)


def is_closed_pipe(error: OSError) -> bool:
    """Windows reports a write to a closed pipe as an invalid argument, and names no file."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return on_windows or isinstance(error, BrokenPipeError)


def discard_output() -> None:
    """Once standard output has failed, or Python would complain again as it flushes at exit."""
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdout.fileno())


@contextmanager
def progress(description: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Gives `advance(n)`, which moves a bar on standard error if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda steps: None
        return
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        Progress,
        TaskProgressColumn,
        TextColumn,
        TimeRemainingColumn,
    )

    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,  # Or an export would follow the bar to standard error.
    ) as bar:
        yield partial(bar.advance, bar.add_task(harmless(description), total=total))


def wrapped(text: str, depth: int, width: int) -> str:
    """An indented line, broken between words. Others may hold a command to copy, and stay whole."""
    indent = "  " * depth
    if not depth or len(indent + text) <= width:
        return indent + text
    return textwrap.fill(
        text,
        width,
        initial_indent=indent,
        subsequent_indent=f"{indent}  ",
        break_long_words=False,
        break_on_hyphens=False,
    )


def print_lines(lines: Iterable[Line]) -> None:
    """If the pipe has closed, the rest are dropped and the caller goes on to its own verdict."""
    # Rich is slow to import and to print, and a pipe has no use for its colours.
    if sys.stdout.isatty():
        for text, style, depth in lines:
            shown = wrapped(harmless(text), depth, console().width)
            console().print(shown, style=STYLES[style], soft_wrap=True)
        return
    try:
        sys.stdout.writelines(f"{'  ' * depth}{harmless(text)}\n" for text, _, depth in lines)
    except OSError as error:
        if not is_closed_pipe(error):
            raise
        discard_output()


def complain(problem: str) -> None:
    sys.stdout.flush()
    click.secho(harmless(problem), fg="red", err=True)


def print_json(value: object) -> None:
    sys.stdout.write(json_text(value) + "\n")
