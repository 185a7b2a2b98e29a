import logging
from importlib.util import find_spec
from os import environ
from pathlib import Path

import click

from afflict.events.errors import AfflictError
from afflict.terminal.cli import options

TOKEN_VARIABLE = "AFFLICT_DISCORD_TOKEN"


@options.subcommand("discord")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def command(folder: Path) -> None:
    """Run a Discord bot, which keeps a log for each channel in FOLDER.

    The bot's token comes from AFFLICT_DISCORD_TOKEN. In a channel, /begin starts a game.

    \b
    Examples:
      afflict discord games
    """
    if not find_spec("discord"):
        raise AfflictError('the Discord bot needs its extra: pip install "afflict[discord]"')
    if not (token := environ.get(TOKEN_VARIABLE, "").strip()):
        raise AfflictError(f"set {TOKEN_VARIABLE} to the bot's token")
    import discord

    from afflict.chat.bot import Bot

    folder.mkdir(parents=True, exist_ok=True)
    click.echo("Connecting to Discord. Ctrl-C stops the bot.", err=True)
    try:
        Bot(folder).run(token, log_level=logging.ERROR)
    except discord.LoginFailure:
        raise AfflictError(f"Discord refused the token in {TOKEN_VARIABLE}") from None
    except discord.DiscordException as error:
        raise AfflictError(f"Discord ended the connection: {error}") from None
