"""The subcommands that deal with the present and the recent past, on lived-in campaigns.

Each opens its log afresh, but within this process: starting Python would hide any growth.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from shlex import quote, split
from typing import NamedTuple

from click.testing import CliRunner

from afflict.terminal.cli import afflict
from benchmarks.campaigns import SIZES, Campaigns, blanks_for
from benchmarks.cases import (
    EVERYONE,
    GM,
    GOAL,
    OPTIONS,
    PLAYERS,
    Case,
    Figures,
    audience_rows,
    growth_rows,
)
from benchmarks.games import GAMES
from benchmarks.measuring import Row, cpu_timed, interleaved

ROUNDS = 9


class Work(NamedTuple):
    line: str
    audiences: tuple[str, ...] = EVERYONE
    before: str = ""
    after: str = ""
    """The GM's untimed commands, which leave the table as they found it."""
    recent: bool = True
    """Whether the goal for the present and the recent past applies."""


_NO_SEAT = (GM, PLAYERS)

# Those that write come last, so that the others find the last blow still recent.
WORKS = {
    "show": Work("show {log}"),
    "show NAME": Work("show {log} John"),
    "show --at a recent entry": Work("show {log} --at {earlier}"),
    "show --at a recent time": Work("show {log} --at {earlier_time}"),
    "show --at a time of day": Work("show {log} --at '{time_of_day}'"),
    "show --at a round": Work("show {log} --at round:2"),
    "show --at the middle entry": Work("show {log} --at {middle}", recent=False),
    "why": Work("why {log} John {key}"),
    "why, of a value set long ago": Work("why {log} John {settled_key}", recent=False),
    "forecast": Work("forecast {log}"),
    "odds --log": Work("odds {odds} --log {log}"),
    "simulate --log": Work("simulate --log {log} --then next --runs 20 --workers 1"),
    "rules": Work("rules {log}"),
    "log --from": Work("log {log} --from {earlier}"),
    "log --character --from": Work("log {log} --character John --from {earlier}"),
    "replay --from": Work("replay {log} --from {earlier}"),
    "export --format roster": Work("export {log} --format roster"),
    "branches": Work("branches {log}"),
    "diff": Work("diff {log} {current} {retcon}"),
    "play": Work("play {log}"),
    "amend": Work("amend {log} {blow} '{corrected_blow}'", _NO_SEAT),
    "branch": Work("branch {log} new{fresh}", _NO_SEAT),
    "switch": Work("switch {log} {retcon}", _NO_SEAT, after="switch {log} {current}"),
    "do": Work("do {log} 'hit Guard'", after="undo {log}"),
    "undo": Work("undo {log}", _NO_SEAT, before="do {log} 'hit Guard'"),
    "redo": Work("redo {log}", _NO_SEAT, before="undo {log}"),
    "load": Work("load {log} {script}", _NO_SEAT, after="undo {log}"),
}


def _run(line: str, *options: str) -> None:
    result = CliRunner().invoke(afflict, [*split(line), *options], input="show\n")
    if result.exit_code:
        raise SystemExit(f"`afflict {line}` failed: {result.output}") from result.exception


def _trial(work: Work, blanks: dict[str, object], audience: str) -> float:
    if work.before:
        _run(work.before.format_map(blanks))
    seconds = cpu_timed(partial(_run, work.line.format_map(blanks), *OPTIONS[audience]))
    if work.after:
        _run(work.after.format_map(blanks))
    return seconds


def _blanks(log: Path) -> dict[str, object]:
    script = log.with_suffix(".encounter")
    script.write_text("say Dawn breaks.\n", encoding="utf-8")
    return blanks_for(log) | {"log": quote(str(log)), "script": quote(str(script))}


def measure(logs: Campaigns) -> Iterator[Row]:
    figures: dict[str, Figures] = defaultdict(dict)
    for ruleset in GAMES:
        blanks = {size: _blanks(logs.copy(logs.log(ruleset, size))) for size in SIZES}
        for name, work in WORKS.items():
            cases = [Case(ruleset, *each) for each in product(SIZES, work.audiences)]
            trials = (partial(_trial, work, blanks[case.entries], case.audience) for case in cases)
            figures[name].update(zip(cases, interleaved(*trials, rounds=ROUNDS), strict=True))
    for name, seconds in figures.items():
        yield from growth_rows(f"`{name}`", seconds, GOAL if WORKS[name].recent else None)
        yield from audience_rows(f"`{name}`", seconds)
