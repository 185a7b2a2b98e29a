import re
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from os import environ
from pathlib import Path

import click
from click.core import ParameterSource

from afflict.events.diagnostics import Logger, enable_diagnostics, keep_secrets
from afflict.events.errors import AfflictError
from afflict.reading.audience import Audience
from afflict.reading.escaping import harmless
from afflict.terminal.cli import options

DEFAULT_PORT = 8642
_TOKEN_VARIABLES = {"gm": "AFFLICT_GM_TOKEN", "players": "AFFLICT_PLAYER_TOKEN"}


def _fixed_tokens() -> dict[str, str]:
    tokens = {
        holder: environ[name] for holder, name in _TOKEN_VARIABLES.items() if environ.get(name)
    }
    for holder, token in tokens.items():
        if not re.fullmatch(r"[A-Za-z0-9_-]{16,200}", token):
            raise AfflictError(
                f"{_TOKEN_VARIABLES[holder]} must be 16 to 200 letters, digits, - or _"
            )
    if len(set(tokens.values())) < len(tokens):
        raise AfflictError("AFFLICT_GM_TOKEN and AFFLICT_PLAYER_TOKEN must differ")
    return tokens


def _announce(title: str, link: str) -> None:
    with suppress(OSError):  # Whoever read the first links may have closed the pipe.
        click.echo(f"{harmless(title) + ':':8} {link}")


def _log_alike(enabled: bool, as_json: bool, audience: Audience) -> None:
    """Give a worker process the diagnostics that the server has."""
    keep_secrets(not audience.is_gm)
    if enabled:
        enable_diagnostics(json=as_json)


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
@options.audience
def command(
    file: Path,
    port: int,
    host: str,
    names: tuple[str, ...],
    author: str | None,
    branch: str | None,
    audience: Audience,
) -> None:
    """Serve the page and the HTTP API, and print a link for the GM, the players and each seat.

    If FILE does not exist yet, the GM's link begins a new campaign there. A campaign's links stay
    the same until the GM replaces them on the page. With --player or --seat, only that link works.

    \b
    Examples:
      afflict serve campaign.afflict
      afflict serve campaign.afflict --host 0.0.0.0 --port 8000
    """
    if not all(map(find_spec, ("litestar", "uvicorn", "segno", "psutil"))):
        raise AfflictError('the web page needs its extra: pip install "afflict[web]"')
    from afflict.web.jobs.access import Source
    from afflict.web.server import serve

    json_flag = click.get_current_context().get_parameter_source("verbose_json")
    as_json = json_flag is ParameterSource.COMMANDLINE
    if audience.is_gm and not file.exists():
        stopping = "The GM's link begins a new campaign. Ctrl-C stops the server."
    else:
        stopping = "Ctrl-C stops the server."
    serve(
        Source(file, branch, author),
        host=host,
        port=port,
        names=names,
        audience=audience,
        links_folder=Path(click.get_app_dir("afflict")) / "links",
        fixed_tokens=_fixed_tokens(),
        announce=_announce,
        ready=partial(click.echo, stopping, err=True),
        prepare_worker=partial(_log_alike, Logger(__name__).enabled, as_json, audience),
    )
