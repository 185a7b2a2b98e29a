"""The subcommands that read a whole log, as whole processes: their CPU time and peak memory."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from typing import NamedTuple

from benchmarks.campaigns import SIZES, Campaigns
from benchmarks.cases import EVERYONE, GM, GOAL, LINEAR, OPTIONS
from benchmarks.games import GAMES
from benchmarks.measuring import Row, Usage, cost_row, run_afflict

_, MEDIUM, LARGE = SIZES
GROWTH = LARGE // MEDIUM
AT_ONCE = 2


class Work(NamedTuple):
    line: str
    audiences: tuple[str, ...] = EVERYONE


WORKS = {
    "log": Work("log {log}"),
    "replay": Work("replay {log}"),
    "verify": Work("verify {log}"),
    "export --format jsonl": Work("export {log} --format jsonl"),
    "export --format script": Work("export {log} --format script"),
    "export --format csv": Work("export {log} --format csv"),
    "export --format html": Work("export {log} --format html"),
    "backup": Work("backup {log} {new}", (GM,)),
    "recover": Work("recover {log} {new}", (GM,)),
    "import": Work("import {export} {new}", (GM,)),
}


class Run(NamedTuple):
    entries: int
    audience: str = GM
    undos: bool = True


def _usages(logs: Campaigns, ruleset: str, work: Work, runs: list[Run]) -> dict[Run, Usage]:
    def usage(run: Run) -> Usage:
        log = logs.log(ruleset, run.entries, undos=run.undos)
        blanks = {"log": log, "new": logs.new_path(), "export": logs.new_path()}
        if "{export}" in work.line:
            run_afflict("export", log, "--format", "jsonl", "-o", blanks["export"])
        words = (word.format_map(blanks) for word in work.line.split())
        return run_afflict(*words, *OPTIONS[run.audience])

    for run in runs:
        logs.log(ruleset, run.entries, undos=run.undos)
    with ThreadPoolExecutor(AT_ONCE) as pool:
        return dict(zip(runs, pool.map(usage, runs), strict=True))


def _rows(logs: Campaigns, ruleset: str, name: str, work: Work) -> Iterator[Row]:
    large, tidy, medium = Run(LARGE), Run(LARGE, undos=False), Run(MEDIUM)
    others = [Run(LARGE, audience) for audience in work.audiences if audience != GM]
    found = _usages(logs, ruleset, work, [*others, large, tidy, medium])
    seconds, name = found[large].cpu_s, f"`{name}` ({ruleset})"
    yield cost_row(f"{name}: {GROWTH}× the entries", seconds, found[medium].cpu_s, LINEAR)
    more, less = found[large].megabytes, found[medium].megabytes
    sizes = f"{more:.0f} MB", f"{less:.0f} MB"
    yield Row(f"{name}: memory for {GROWTH}× the entries", *sizes, more / less, at_most=GOAL)
    yield cost_row(f"{name}: with undos against without", seconds, found[tidy].cpu_s, 1.2)
    for run in others:
        yield cost_row(f"{name}: {run.audience} against GM", found[run].cpu_s, seconds, GOAL)


def measure(logs: Campaigns) -> Iterator[Row]:
    """To keep the run short the works take the rulesets in turn, from one that the seed picks."""
    first = logs.seed % len(GAMES)
    rulesets = cycle([*GAMES][first:] + [*GAMES][:first])
    for (name, work), ruleset in zip(WORKS.items(), rulesets, strict=False):
        yield from _rows(logs, ruleset, name, work)
