"""How cost grows: with the length of a log, of a wait, of the cast and of the list of branches."""

import sys
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

from afflict import Campaign, play_script
from afflict.amend import amend
from afflict.branching import branch, tree
from benchmarks import workloads
from benchmarks.measuring import (
    AFFLICT,
    Job,
    Row,
    agree,
    interleaved,
    run_process,
    scratch_copy,
    time_text,
    timed,
)

MEMORY_BUDGET_MB = 200
ROUNDS = 9

_serial = count()


def _everyday_commands(log: Path) -> dict[str, Callable[[], list[object]]]:
    """Each leaves the log ready for the next round."""
    with Campaign.open(log) as campaign:
        recent = campaign.submit("hit John slash 9").number
        half_time = f"{campaign.view().state().time_ms // 2}ms"
    return {
        "do": lambda: ["do", log, "wait 1m"],
        "undo": lambda: ["do", log, "undo"],
        "show": lambda: ["show", log],
        "show --at an entry": lambda: ["show", log, "--at", recent // 2],
        "show --at a time": lambda: ["show", log, "--at", half_time],
        "branch": lambda: ["branch", log, f"b{next(_serial)}", "--at", recent // 2],
        "why": lambda: ["why", log, "John", "hp"],
        "amend": lambda: ["amend", log, recent, "hit John slash 8", "--as", f"a{next(_serial)}"],
    }


def long_logs(small: Path, large: Path) -> Iterator[Row]:
    on_small, on_large = (_everyday_commands(scratch_copy(log)) for log in (small, large))
    for name in on_small:
        peaks: list[float] = []

        def trial(arguments: Callable[[], list[object]], peaks: list[float] = peaks) -> float:
            seconds, megabytes = run_process(AFFLICT, *arguments())
            peaks.append(megabytes)
            return seconds

        slow, quick = interleaved(
            partial(trial, on_large[name]), partial(trial, on_small[name]), rounds=ROUNDS
        )
        ours = f"{time_text(slow)}, {max(peaks):.0f} MB"
        fits = max(peaks) < MEMORY_BUDGET_MB
        yield Row(
            f"`{name}`, large against small", ours, time_text(quick), slow / quick, None, 2, fits
        )


def start_up(small: Path) -> Iterator[Row]:
    log = scratch_copy(small)
    ours, bare = interleaved(
        lambda: run_process(AFFLICT, "do", log, "wait 1m").seconds,
        lambda: run_process(sys.executable, "-c", "import simpy, msgspec").seconds,
        rounds=3 * ROUNDS,
    )
    measure = "`afflict do` against importing simpy and msgspec"
    yield Row(measure, time_text(ours), time_text(bare), ours / bare, at_most=3)


def streaming(log: Path, what: str) -> Iterator[Row]:
    exports = (("export", "--format", form) for form in ("jsonl", "script", "csv", "html"))
    for verb, *options in (("log",), ("log", "--json"), ("verify",), *exports):
        seconds, megabytes = run_process(AFFLICT, verb, log, *options)
        yield Row(
            f"`{' '.join((verb, *options))}` of {what}, under {MEMORY_BUDGET_MB} MB",
            f"{time_text(seconds)}, {megabytes:.0f} MB",
            within_budget=megabytes < MEMORY_BUDGET_MB,
        )


def long_wait() -> Iterator[Row]:
    def trial(duration: str) -> float:
        with play_script("ruleset lur-asko\nadd Kesh injury_factor=10\ndose Kesh C100") as campaign:
            seconds = timed(lambda: campaign.submit(f"wait {duration}"))
            agree("the poison left", campaign.sheets()["characters"]["Kesh"]["points"]["C"], 0)
        return seconds

    century, week = interleaved(partial(trial, "100y"), partial(trial, "8d"), rounds=301)
    yield Row(
        "`wait 100y` against `wait 8d`",
        time_text(century),
        time_text(week),
        century / week,
        None,
        1.2,
    )


def _peak_bytes(job: Job) -> int:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def _tenfold(what: str, large: Job, small: Job) -> Iterator[Row]:
    slow, quick = interleaved(partial(timed, large), partial(timed, small), rounds=5)
    yield Row(f"10× the {what}: time", time_text(slow), time_text(quick), slow / quick, None, 12)
    more, less = _peak_bytes(large), _peak_bytes(small)
    sizes = f"{more / 1e6:.1f} MB", f"{less / 1e6:.1f} MB"
    yield Row(f"10× the {what}: memory", *sizes, more / less, None, 12)


def _crowd(size: int) -> list[str]:
    """Everyone stands apart, burns, and has poison running."""
    lines = ["ruleset dice-pool", "seed 1"]
    for number in range(size):
        name = f"Guard{number}"
        lines += [
            f"add {name} hp=500 defense=2 at={number % 100 * 3},{number // 100 * 3}",
            f"give {name} cloak flammable",
            f"hit {name} burning 4 poison 4",
        ]
    return [*lines, "wait 12s"]


def _play(lines: list[str]) -> None:
    play_script(lines).close()


def _branch_out(lines: list[str], branches: int) -> None:
    with play_script(lines) as campaign:
        for number in range(branches):
            branch(campaign, f"b{number}", 1 + number % len(lines))
        list(tree(campaign).lines())


def _amend_again_and_again(lines: list[str], times: int) -> None:
    """Each new branch is made from the one before."""
    with play_script(lines) as campaign:
        for number in range(times):
            entry = campaign.submit("hit John slash 3")
            amend(campaign, entry.number, "hit John slash 4", name=f"b{number}")


def growth(seed: int) -> Iterator[Row]:
    yield from _tenfold("characters", partial(_play, _crowd(5000)), partial(_play, _crowd(500)))
    long, short = (workloads.script("dice-pool", seed, events) for events in (200_000, 20_000))
    yield from _tenfold("events", partial(_play, long), partial(_play, short))
    stem = short[:100]
    yield from _tenfold(
        "branches", partial(_branch_out, stem, 2000), partial(_branch_out, stem, 200)
    )
    nest = partial(_amend_again_and_again, stem)
    yield from _tenfold("nested amends", partial(nest, 2000), partial(nest, 200))


def bystanders() -> Iterator[Row]:
    def skirmish(campaign: Campaign) -> float:
        lines = ("give Ann hat flammable", "hit Ann burning 4 electricity 4", "wait 12s")
        return timed(lambda: [campaign.submit(line) for line in lines])

    pair = [f"add {name} hp=1000000 defense=2 at=-9,{y}" for y, name in enumerate(("Ann", "Bob"))]
    scripts = (
        [
            *("ruleset dice-pool", "seed 1", *pair),
            *(f"add Guard{n} hp=9 defense=9 at={n % 100 * 3},{n // 100 * 3}" for n in range(size)),
            *(f"hit Guard{n} disease 3" for n in range(size)),
        ]
        for size in (9_000, 9)
    )
    many, few = interleaved(
        *(partial(skirmish, play_script(lines)) for lines in scripts), rounds=201
    )
    measure = "fire and arcs among 9,000 bystanders against 9"
    yield Row(measure, time_text(many), time_text(few), many / few, None, 1.2)
