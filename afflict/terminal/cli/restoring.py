"""`undo` and `redo` as subcommands: short for `do FILE undo`, with the same options."""

from typing import Any

import click

from afflict.terminal.cli.commands.do import command as do


def restoring(verb: str, text: str) -> click.Command:
    def run(**arguments: Any) -> None:
        assert do.callback
        do.callback(line=verb, **arguments)

    params = [param for param in do.params if param.name != "line"]
    examples = f"\b\nExamples:\n  afflict {verb} campaign.afflict"
    return click.Command(verb, callback=run, params=params, help=f"{text}\n\n{examples}")
