from pathlib import Path

import click

from afflict.reading.audience import Audience
from afflict.terminal.cli import options
from afflict.terminal.cli.dispatching import asker_for


@options.subcommand("play")
@options.log_file
@options.author
@options.branch
@options.audience
def command(file: Path, author: str | None, branch: str | None, audience: Audience) -> None:
    """Run a game at the console. If FILE is new, it asks for the ruleset.

    \b
    Examples:
      afflict play campaign.afflict
      afflict play campaign.afflict --branch what-if --author Ann
    """
    from afflict.terminal.console import play

    group = click.get_current_context().find_root().command
    assert isinstance(group, click.Group)
    play(file, asker_for(audience, author), branch=branch, subcommands=group)
