"""Arguments and options that subcommands share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

import click

from afflict.campaign import Campaign
from afflict.engine.language.refusals import Refused
from afflict.events.diagnostics import enable_diagnostics, keep_secrets
from afflict.reading.audience import Audience
from afflict.reading.escaping import harmless
from afflict.reading.view import View
from afflict.terminal.opening import errors_for, open_campaign

FILE_PATH = click.Path(path_type=Path, readable=False)

log_file = click.argument("file", type=FILE_PATH)
as_json = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")
branch = click.option("--branch", metavar="NAME", help="Use this branch, not the current one.")
full = click.option("--full", is_flag=True, help="Tell every event of a long skip.")
author = click.option(
    "--author", metavar="NAME", envvar="AFFLICT_AUTHOR", help="Who to record. [default: your login]"
)


def audience(function: Callable[..., None]) -> Callable[..., None]:
    """Add `--player` and `--seat`, which reach the subcommand as one argument, `audience`."""

    @wraps(function)
    def with_audience(*arguments: Any, player: bool, seat: str | None, **others: Any) -> None:
        chosen = Audience.of(player=player, seat=seat)
        keep_secrets(not chosen.is_gm)
        function(*arguments, audience=chosen, **others)

    seat = click.option("--seat", metavar="NAME", help="Act and read as the player in this seat.")
    player = click.option("--player", is_flag=True, help="Show only what the players may see.")
    return player(seat(with_audience))


def require_gm(audience: Audience, deed: str) -> None:
    """Refuse a seat. With `--player` it is still the GM who acts, while the players watch."""
    if audience.seat is not None:
        raise Refused(f"only the GM may {deed}")


def _enable(context: click.Context, option: click.Parameter, wanted: bool) -> None:
    if wanted:
        enable_diagnostics(json=option.name == "verbose_json")


def _diagnostics(*names: str, text: str) -> click.Option:
    return click.Option(names, is_flag=True, expose_value=False, callback=_enable, help=text)


def diagnostics() -> list[click.Parameter]:
    return [
        _diagnostics("-v", "--verbose", text="Write diagnostics to standard error."),
        _diagnostics("--verbose-json", text="The same, as JSON."),
    ]


def subcommand(name: str) -> Callable[[Callable[..., None]], click.Command]:
    def build(function: Callable[..., None]) -> click.Command:
        command = click.command(name)(function)
        command.params += diagnostics()
        return command

    return build


@contextmanager
def reading(file: Path, branch: str | None, audience: Audience) -> Iterator[View]:
    """A view of a log, which is left as it is."""
    campaign = open_campaign(file, branch, audience, read_only=True)
    with campaign, errors_for(campaign, audience):
        yield campaign.view_for(audience)
        warn_of_missing_rules(campaign)


def warn_of_missing_rules(campaign: Campaign) -> None:
    if campaign.ruleset.missing:
        click.echo(f"afflict: {harmless(campaign.ruleset.missing)}", err=True)
