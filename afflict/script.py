"""Playing a script of commands, a line at a time."""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from typing import BinaryIO

from afflict.campaign import Campaign, FilePath
from afflict.engine import limits
from afflict.engine.refusals import Malformed
from afflict.engine.words import tidy
from afflict.events.entry import Entry
from afflict.events.errors import AfflictError


def read_lines(file: BinaryIO) -> Iterator[str]:
    """A script's lines. Bytes that are not UTF-8 pass through, to be refused with their line."""
    text = io.TextIOWrapper(file, encoding="utf-8-sig", errors="surrogateescape")
    while line := text.readline(limits.LINE_BYTES + 2):
        yield line.removesuffix("\n")


def play_script(
    script: str | Iterable[str],
    log: FilePath | None = None,
    *,
    name: str = "script",
    author: str | None = None,
    on_entry: Callable[[Campaign, Entry], object] | None = None,
) -> Campaign:
    """Play a script's text or lines into a new campaign: in memory, or in the new file `log`.

    If a line fails, the error's `where` names it, and no file is left.
    """
    lines = io.StringIO(script, newline=None) if isinstance(script, str) else script
    campaign = None
    with ExitStack() as transaction:
        for number, line in enumerate(lines, 1):
            try:
                if campaign:
                    entry = campaign.execute(line)
                elif tidy(line):
                    campaign = transaction.enter_context(
                        Campaign.create(line, author=author).batch()
                        if log is None
                        else Campaign.draft(line, log, author=author)
                    )
                    entry = campaign.history.entry(1)
                else:
                    continue
            except AfflictError as error:
                error.where = f"{name}, line {number}"
                raise
            if entry and on_entry:
                on_entry(campaign, entry)
    if campaign is None:
        raise Malformed(f"{name} has no commands; it should begin with `ruleset NAME`")
    return campaign if log is None else Campaign.open(log, author=author)
