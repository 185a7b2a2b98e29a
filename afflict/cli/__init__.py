"""The command line. Each module in `commands` is a subcommand, loaded only when it is used."""

import io
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from afflict.cli.options import diagnostics
from afflict.engine.refusals import ExpectationFailed
from afflict.events.errors import AfflictError
from afflict.terminal import harmless

CHECK_FAILED, REFUSED, INTERRUPTED = 1, 2, 130


class Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = Path(__file__).with_name("commands").glob("[a-z]*.py")
        return sorted(module.stem.rstrip("_") for module in modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = "import_" if cmd_name == "import" else cmd_name
        command: click.Command = import_module(f"afflict.cli.commands.{module}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except AfflictError as error:
            status = CHECK_FAILED if isinstance(error, ExpectationFailed) else REFUSED
            _fail(f"{error.where}: {error}" if error.where else str(error), status)
        except BrokenPipeError:
            # The reader has seen enough. Python would complain again as it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except OSError as error:
            _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), REFUSED)
        except KeyboardInterrupt:
            _fail("interrupted", INTERRUPTED)


def _fail(message: str, status: int) -> None:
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
      afflict run fight.encounter --log campaign.afflict
      afflict do campaign.afflict "wait 3 days"
      afflict show campaign.afflict

    Exit status: 0 done, 1 a check failed, 2 the input was refused.
    """


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    afflict(prog_name="afflict")
