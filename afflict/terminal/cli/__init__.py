"""The command line. Each module in `commands` is a subcommand, loaded only when it is used."""

import io
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from afflict.engine.language.refusals import ExpectationFailed, unknown
from afflict.events.errors import AfflictError
from afflict.reading.escaping import harmless
from afflict.terminal.cli.options import diagnostics
from afflict.terminal.cli.statuses import CHECK_FAILED, INTERRUPTED, REFUSED
from afflict.terminal.output import discard_output, is_closed_pipe


class Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = Path(__file__).with_name("commands").glob("[a-z]*.py")
        return sorted(module.stem.rstrip("_") for module in modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = "import_" if cmd_name == "import" else cmd_name
        command: click.Command = import_module(f"afflict.terminal.cli.commands.{module}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        names = self.list_commands(ctx)
        if args[0] not in names and not ctx.resilient_parsing:
            ctx.fail(harmless(str(unknown("command", args[0], names))))
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                super().invoke(ctx)
            finally:
                _flush_output()
        except AfflictError as error:
            status = CHECK_FAILED if isinstance(error, ExpectationFailed) else REFUSED
            _fail(f"{error.where}: {error}" if error.where else str(error), status)
        except OSError as error:
            if is_closed_pipe(error):
                discard_output()  # The reader has seen enough.
                return
            cause = error.strerror or str(error)
            _fail(f"{error.filename}: {cause}" if error.filename else cause, REFUSED)
        except MemoryError:
            _fail("there is not enough memory for this", REFUSED)
        except KeyboardInterrupt:
            _fail("interrupted", INTERRUPTED)


def _flush_output() -> None:
    try:
        sys.stdout.flush()
    except OSError as error:
        discard_output()
        if not is_closed_pipe(error):
            raise


def _fail(message: str, status: int) -> None:
    with suppress(OSError):
        click.echo(f"afflict: {harmless(message)}", err=True)
    sys.exit(status)


@click.group(
    cls=Subcommands, params=diagnostics(), context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="afflict")
def afflict() -> None:
    """Simulate, log and replay the lingering effects of tabletop games.

    \b
    Examples:
      afflict demo
      afflict serve campaign.afflict
      afflict run fight.encounter --log campaign.afflict
      afflict do campaign.afflict "wait 3 days"
      afflict show campaign.afflict

    Exit status: 0 done, 1 a check failed, 2 the input was refused, 3 `verify` could check only
    a part.
    """


def main() -> None:
    # Being told to stop unwinds like an error, so that logs are closed and whole.
    for stop in signal.Signals:
        if stop.name in ("SIGTERM", "SIGHUP") and signal.getsignal(stop) == signal.SIG_DFL:
            signal.signal(stop, lambda number, _: sys.exit(128 + number))
    sys.stdout = sys.stdout or Path(os.devnull).open("w")  # noqa: SIM115 - for the whole process
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # On Windows, click would otherwise take a `*` or a `~` in a command for a pattern of files.
    afflict(prog_name="afflict", windows_expand_args=False)
