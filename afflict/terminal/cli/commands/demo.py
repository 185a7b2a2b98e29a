import shlex
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

import click

from afflict.reading.narration import Line
from afflict.terminal.cli import options
from afflict.terminal.cli.commands.run import play
from afflict.terminal.output import print_lines

EXAMPLES = {
    file.name.removesuffix(".encounter"): file
    for file in sorted(files("afflict.replays").iterdir(), key=lambda file: file.name)
    if file.name.endswith(".encounter")
}


@options.subcommand("demo")
@click.argument("example", type=click.Choice(list(EXAMPLES)), default="john")
@click.option("--log", type=options.FILE_PATH, metavar="FILE", help="Keep it in a new log file.")
@click.option("--source", is_flag=True, help="Print the example's script, and play nothing.")
@options.as_json
def command(example: str, log: Path | None, source: bool, as_json: bool) -> None:
    """Play one of the example encounters.

    \b
    Examples:
      afflict demo
      afflict demo long-road --log road.afflict
      afflict demo lightning --source > mine.encounter
    """
    script = EXAMPLES[example].read_text(encoding="utf-8")
    if source:
        click.echo(script, nl=False)
    else:
        play(script.splitlines(), example, log, None, as_json=as_json, full=False)
        if not as_json:
            print_lines(_onwards(example, log))


def _onwards(example: str, log: Path | None) -> Iterator[Line]:
    yield Line("", depth=0)
    yield Line("To see this game on the page, and play on from there:", "summary", 0)
    if log is None:
        yield Line(f"afflict demo {example} --log demo.afflict")
    yield Line(shlex.join(["afflict", "serve", str(log or "demo.afflict")]))
    yield Line("To begin a campaign of your own:", "summary", 0)
    yield Line("afflict serve campaign.afflict")
