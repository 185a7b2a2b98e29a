"""Playing a script of commands, a line at a time."""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import BinaryIO

from afflict.campaign import Campaign, FilePath
from afflict.engine.language import limits
from afflict.engine.language.refusals import ExpectationFailed, Malformed, Refused
from afflict.engine.language.words import tidy
from afflict.events.entry import Entry
from afflict.events.errors import AfflictError
from afflict.house_rules import with_rule_files
from afflict.reading.audience import GM, Audience


def read_lines(file: BinaryIO) -> Iterator[str]:
    """A script's lines, with the house rules of any file that it names.

    Bytes that are not UTF-8 pass through, to be refused with their line.
    """
    text = io.TextIOWrapper(file, encoding="utf-8-sig", errors="surrogateescape")
    lines = iter(partial(text.readline, limits.LINE_BYTES + 2), "")
    folder = Path(str(getattr(file, "name", ""))).parent
    return with_rule_files((line.removesuffix("\n") for line in lines), folder)


def play_script(
    script: str | Iterable[str],
    log: FilePath | None = None,
    *,
    name: str = "script",
    author: str | None = None,
    on_entry: Callable[[Campaign, Entry], object] | None = None,
    audience: Audience = GM,
) -> Campaign:
    """Play a script's text or lines into a new campaign: in memory, or in the new file `log`.

    If a line fails, the error's `where` names it, and no file is left. The error tells only what
    the `audience` may know.
    """
    lines = io.StringIO(script, newline=None) if isinstance(script, str) else script
    campaign, number, line = None, 1, ""
    with ExitStack() as transaction:
        try:
            for line in lines:
                entry = None
                if campaign:
                    entry = campaign.execute(line)
                elif tidy(line):
                    campaign = transaction.enter_context(
                        Campaign.create(line, author=author).batch()
                        if log is None
                        else Campaign.draft(line, log, author=author)
                    )
                    entry = campaign.history.entry(1)
                if campaign and entry and on_entry:
                    on_entry(campaign, entry)
                number += 1  # Counted here, since reading a line may fail too.
        except (Refused, ExpectationFailed) as error:
            shown: AfflictError = error
            if campaign and not audience.is_gm:
                reason = campaign.view_for(audience).projection.error(error, line)
                kind = Refused if isinstance(error, Refused) else ExpectationFailed
                shown = error if reason is error else kind(str(reason))
            shown.where = f"{name}, line {number}"
            raise shown from None
    if campaign is None:
        raise Malformed(f"{name} has no commands; it should begin with `ruleset NAME`")
    return campaign if log is None else Campaign.open(log, author=author)
