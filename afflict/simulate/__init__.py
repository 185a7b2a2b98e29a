"""Playing a script over many seeds, on the same rules code as real play."""

import io
from collections.abc import Iterable, Iterator
from typing import TypedDict, Unpack

from afflict.engine.language import limits
from afflict.engine.language.refusals import LimitExceeded, Refused
from afflict.progress import Progress, silent
from afflict.reading.view import View
from afflict.simulate.fights import POLICIES, Fight
from afflict.simulate.plan import Plan, read_plan
from afflict.simulate.reruns import from_log, from_script
from afflict.simulate.results import Simulation, conclude
from afflict.simulate.sweeps import Sweep, read_sweep, with_value
from afflict.simulate.workers import MOST_WORKERS, cluster_pool, local_pool, tally_all, workers_for

__all__ = [
    "POLICIES",
    "Fight",
    "Simulation",
    "Sweep",
    "fight_in_hand",
    "script_of_run",
    "simulate",
    "sweep",
]

DEFAULT_RUNS = 10_000
MOST_RUNS = 10**9
_EFFORT_AT_THE_TABLE = 600_000
_FEWEST_RUNS_AT_THE_TABLE, _MOST_RUNS_AT_THE_TABLE = 10, 2_000

Script = str | Iterable[str]


class Source(TypedDict, total=False):
    view: View | None
    """A campaign to go on from. The script is then what happens next, with no `ruleset` line."""
    at: int | None
    """Its entry to go on from, by default the last."""
    name: str
    """What errors call the script."""
    fight: Fight | None
    """Play a whole fight once the script has ended."""


class Options(Source, total=False):
    seed: int | None
    """The first run's; each later run takes the next. By default the script's own, or 1."""
    workers: int | None
    """By default every core, unless the job is too small to be worth it."""
    scheduler: str | None
    """The address of a Dask scheduler, to use its workers instead."""
    progress: Progress


def _lines(script: Script) -> Iterable[str]:
    return io.StringIO(script, newline=None) if isinstance(script, str) else script


def _plan(lines: Iterable[str], source: Source) -> Plan:
    name, view = source.get("name", "script"), source.get("view")
    return read_plan(lines, name, view, source.get("at"), source.get("fight"))


def _check_range(what: str, value: int | None, low: int, high: int) -> None:
    if value is not None and not low <= value <= high:
        raise LimitExceeded(f"{what} must be from {low} to {high:,}, and not {value:,}")


def _play_all(plans: list[Plan], runs: int, options: Options) -> list[Simulation]:
    seed, workers = options.get("seed"), options.get("workers")
    _check_range("the runs", runs, 1, MOST_RUNS)
    _check_range("the seed", seed, 0, limits.SEED)
    _check_range("the workers", workers, 1, MOST_WORKERS)
    if address := options.get("scheduler"):
        if workers:
            raise Refused("a scheduler has its own workers, so give one or the other")
        started = cluster_pool(address)
    else:
        started = local_pool(workers or workers_for(runs * sum(plan.effort for plan in plans)))
    progress, simulations = options.get("progress", silent), []
    with started as pool, progress("Simulating", runs * len(plans)) as advance:
        for plan in plans:
            first = next(each for each in (seed, plan.seed, 1) if each is not None)
            tally = tally_all(plan, first, runs, pool, advance)
            simulations.append(conclude(plan, tally, first, runs))
    return simulations


def simulate(script: Script, runs: int = DEFAULT_RUNS, **options: Unpack[Options]) -> Simulation:
    """How a script's text or lines end, over many seeds. A typo raises `Refused` at once."""
    return _play_all([_plan(_lines(script), options)], runs, options)[0]


def fight_in_hand(view: View, *, policy: str = "random", rounds: int = 100) -> Simulation:
    """Who wins from here, in as many runs as one process can play in about a second."""
    plan = _plan((), Source(view=view, fight=Fight(policy, rounds)))
    runs = min(_EFFORT_AT_THE_TABLE // plan.effort, _MOST_RUNS_AT_THE_TABLE)
    if runs < _FEWEST_RUNS_AT_THE_TABLE:
        raise LimitExceeded(
            "this fight is too long to play out here; use `afflict simulate --fight`"
        )
    return _play_all([plan], runs, Options(workers=1))[0]


def sweep(
    script: Script, values: str, runs: int = DEFAULT_RUNS, **options: Unpack[Options]
) -> Sweep:
    """Simulate for each of `dice=3-20`, in place of `{dice}`, or for each value of a setting."""
    lines, (parameter, choices) = list(_lines(script)), read_sweep(values)
    plans = [_plan(with_value(lines, parameter, choice), options) for choice in choices]
    return Sweep(parameter, dict(zip(choices, _play_all(plans, runs, options), strict=True)))


def script_of_run(
    script: Script, seed: int, values: str | None = None, **source: Unpack[Source]
) -> Iterator[str]:
    """The lines that replay the run with this seed. For a sweep, give one value: `dice=13`."""
    _check_range("the seed", seed, 0, limits.SEED)
    lines = _lines(script)
    if values is not None:
        parameter, choices = read_sweep(values)
        if len(choices) > 1:
            raise Refused(f"one run has one value; name it, as in {parameter}={choices[0]}")
        lines = with_value(list(lines), parameter, choices[0])
    plan = _plan(lines, source)
    if view := source.get("view"):
        return from_log(plan, seed, view, source.get("at"))
    return from_script(plan, seed)
