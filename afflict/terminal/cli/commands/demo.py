import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from afflict.reading.narration import Line
from afflict.script import play_script
from afflict.terminal.cli import options
from afflict.terminal.cli.commands import serve
from afflict.terminal.cli.commands.run import play
from afflict.terminal.output import print_lines

EXAMPLES = {
    file.name.removesuffix(".encounter"): file
    for file in sorted(files("afflict.replays").iterdir(), key=lambda file: file.name)
    if file.name.endswith(".encounter")
}


@options.subcommand("demo")
@click.argument("example", type=click.Choice(list(EXAMPLES)), default="john", metavar="[EXAMPLE]")
@click.option("--log", type=options.FILE_PATH, metavar="FILE", help="Keep it in a new log file.")
@click.option("--serve", "on_the_page", is_flag=True, help="Play on from there in your browser.")
@click.option("--source", is_flag=True, help="Print the example's script, and play nothing.")
@options.as_json
def command(example: str, log: Path | None, on_the_page: bool, source: bool, as_json: bool) -> None:
    """Play one of the example encounters.

    With --serve and no --log, the game is thrown away when you stop the server.

    \b
    Examples:
      afflict demo
      afflict demo ambush --serve
      afflict demo week --log road.afflict
      afflict demo lightning --source > mine.encounter
    """
    if on_the_page and (source or as_json):
        raise click.UsageError("--serve goes without --source and --json")
    script = EXAMPLES[example].read_text(encoding="utf-8")
    if source:
        click.echo(script, nl=False)
    elif on_the_page:
        with TemporaryDirectory(prefix="afflict-demo-") as folder:
            _serve(script, log or Path(folder) / f"{example}.afflict")
    else:
        play(script.splitlines(), example, log, None, as_json=as_json, full=False)
        if not as_json:
            print_lines(_onwards(log))


command.epilog = f"EXAMPLE is one of {', '.join(EXAMPLES)}."


def _serve(script: str, log: Path) -> None:
    play_script(script, log).close()
    click.echo("Open the GM's link in your browser.", err=True)
    click.get_current_context().invoke(serve.command, file=log)


def _onwards(log: Path | None) -> Iterator[Line]:
    yield Line("", depth=0)
    if log is None:
        yield Line("To try running a fight in your browser:", "summary", 0)
        yield _to_type("demo", "ambush", "--serve")
    else:
        yield Line("To play on from here in your browser:", "summary", 0)
        yield _to_type("serve", str(log))
    yield Line("To begin a campaign of your own:", "summary", 0)
    yield _to_type("serve", "campaign.afflict")


def _to_type(*arguments: str) -> Line:
    """A command that works in this shell, also where afflict was started by its path."""
    started_by_path = Path(sys.argv[0]).stem == "afflict" and not shutil.which("afflict")
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return Line(join([sys.argv[0] if started_by_path else "afflict", *arguments]))
