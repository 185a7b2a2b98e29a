import re
import secrets
from importlib.util import find_spec
from os import environ
from pathlib import Path

import click

from afflict.events.errors import AfflictError
from afflict.terminal.cli import options

DEFAULT_PORT = 8642


def _token(variable: str) -> str:
    token = environ.get(variable) or secrets.token_urlsafe(24)
    if not re.fullmatch(r"[A-Za-z0-9_-]{16,200}", token):
        raise AfflictError(f"{variable} must be 16 to 200 letters, digits, - or _")
    return token


@options.subcommand("serve")
@options.log_file
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    show_default=True,
    metavar="N",
    help="0 picks a free one.",
)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    metavar="ADDRESS",
    help="0.0.0.0 lets phones on your network in.",
)
@click.option(
    "--allow-host",
    "names",
    multiple=True,
    metavar="NAME",
    help="Another name that this machine goes by, such as a proxy's.",
)
@options.author
@options.branch
@options.player
def command(
    file: Path,
    port: int,
    host: str,
    names: tuple[str, ...],
    author: str | None,
    branch: str | None,
    player: bool,
) -> None:
    """Serve the web page and the HTTP API, and print the GM's link and the players' link.

    The tokens in the links are new each time, unless AFFLICT_GM_TOKEN and AFFLICT_PLAYER_TOKEN
    give them. With --player, there is only the players' link.

    \b
    Examples:
      afflict serve campaign.afflict
      afflict serve campaign.afflict --host 0.0.0.0 --port 8000
    """
    if not (find_spec("litestar") and find_spec("uvicorn")):
        raise AfflictError('the web page needs its extra: pip install "afflict[web]"')
    from afflict.web.desk import Source
    from afflict.web.guard import Tokens
    from afflict.web.server import serve

    tokens = Tokens(None if player else _token("AFFLICT_GM_TOKEN"), _token("AFFLICT_PLAYER_TOKEN"))
    if tokens.gm == tokens.players:
        raise AfflictError("AFFLICT_GM_TOKEN and AFFLICT_PLAYER_TOKEN must differ")

    def announce(url: str) -> None:
        if tokens.gm:
            click.echo(f"GM:      {url}?token={tokens.gm}")
        click.echo(f"Players: {url}?token={tokens.players}")
        click.echo("Ctrl-C stops the server.", err=True)

    source = Source(file, branch, author)
    serve(source, host=host, port=port, tokens=tokens, names=names, announce=announce)
