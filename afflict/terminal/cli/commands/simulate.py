import sys
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Any

import click

from afflict.odds.chart import check_chart, save_chart
from afflict.reading.audience import Audience
from afflict.reading.narration import Line
from afflict.script import read_lines
from afflict.simulate import (
    DEFAULT_RUNS,
    POLICIES,
    Fight,
    Options,
    Source,
    script_of_run,
    simulate,
    sweep,
)
from afflict.simulate.exports import panels, write_csv
from afflict.terminal.cli import options
from afflict.terminal.output import print_json, print_lines, progress


@options.subcommand("simulate")
@click.argument("script", required=False)
@click.option("--runs", type=int, default=DEFAULT_RUNS, show_default=True, help="How many runs.")
@click.option("--seed", type=int, help="The first run's seed. [default: the script's, or 1]")
@click.option("--sweep", "values", metavar="NAME=VALUES", help="Fill in {NAME}, or vary a setting.")
@click.option("--log", type=options.FILE_PATH, help="Go on from this log, which is left as it is.")
@click.option("--at", type=int, metavar="ENTRY", help="Go on from this entry, not the last.")
@click.option("--then", metavar="COMMAND", multiple=True, help="One more line. Repeatable.")
@click.option("--fight", "fights", is_flag=True, help="Then play a whole fight between the groups.")
@click.option(
    "--policy", type=click.Choice(list(POLICIES)), help="Whom each attacks. [default: random]"
)
@click.option("--rounds", type=int, help="Stop the fight after so many. [default: 100]")
@click.option("--afterwards", metavar="DURATION", help="Then wait this long. [default: 30d]")
@click.option("--replay", type=int, metavar="SEED", help="Only print that run, for `afflict run`.")
@click.option("--workers", type=int, help="How many processes. [default: one for each core]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@options.branch
@options.audience
@options.as_json
@click.option("--csv", "as_csv", is_flag=True, help="Print only CSV.")
@click.option("--chart", type=options.FILE_PATH, help="Draw it in a new .png, .svg or .pdf file.")
def command(
    script: str | None,
    runs: int,
    seed: int | None,
    values: str | None,
    log: Path | None,
    at: int | None,
    then: tuple[str, ...],
    fights: bool,
    replay: int | None,
    workers: int | None,
    scheduler: str | None,
    branch: str | None,
    audience: Audience,
    as_json: bool,
    as_csv: bool,
    chart: Path | None,
    **terms: Any,
) -> None:
    """Play a script over many seeds, and tell how it tends to end.

    SCRIPT may be - for standard input, or a .afflict log to go on from.

    \b
    Examples:
      afflict simulate fight.encounter --runs 100000
      afflict simulate cast.encounter --fight --policy weakest
      afflict simulate venom.encounter --sweep dice=3-20 --chart venom.png
      afflict simulate campaign.afflict --at 12 --then end --then "wait 3 days"
      afflict simulate fight.encounter --replay 4711 | afflict run -
      afflict simulate fight.encounter --runs 10000000 --scheduler tcp://127.0.0.1:8786
    """
    if script and not log and script.endswith(".afflict"):
        log, script = Path(script), None
    if not (script or log):
        raise click.UsageError("give a script, or a log to go on from")
    if not log and (at is not None or branch or not audience.is_gm):
        raise click.UsageError("--at, --branch, --player and --seat are for going on from a log")
    if as_json + as_csv + (replay is not None) > 1 or (chart and replay is not None):
        raise click.UsageError("choose one of --json, --csv and --replay; --replay draws no chart")
    if chart:
        check_chart(chart)
    given = {key: value for key, value in terms.items() if value is not None}
    fight = Fight(**given) if fights or given else None
    with ExitStack() as files:
        lines: Iterable[str] = then
        if script:
            file = (
                sys.stdin.buffer if script == "-" else files.enter_context(Path(script).open("rb"))
            )
            lines = chain(read_lines(file), then)
        view = files.enter_context(options.reading(log, branch, audience)) if log else None
        source = Source(view=view, at=at, name=script or "--then", fight=fight)
        if replay is not None:
            replayed = script_of_run(lines, replay, values, **source)
            print_lines(Line(line, depth=0) for line in replayed)
            return
        how = Options(**source, seed=seed, workers=workers, scheduler=scheduler, progress=progress)
        found = sweep(lines, values, runs, **how) if values else simulate(lines, runs, **how)
    if as_json:
        print_json(found)
    elif as_csv:
        write_csv(found, sys.stdout)
    else:
        print_lines(found.lines())
    if chart:
        save_chart(chart, f"{log or script}, {runs:,} runs".removeprefix("-, "), panels(found))
