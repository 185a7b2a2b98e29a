"""Timing things against each other, and the rows that report it."""

import gc
import subprocess
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import median
from time import perf_counter, process_time
from typing import NamedTuple

AFFLICT = (sys.executable, "-m", "afflict")

Job = Callable[[], object]
Trial = Callable[[], float]
"""Does its own setting up, and gives the seconds that the work itself took."""


class Row(NamedTuple):
    measure: str
    ours: str
    against: str
    ratio: float
    at_least: float | None = None
    at_most: float | None = None

    @property
    def goal(self) -> str:
        if self.at_least is not None:
            return f"≥ {self.at_least:g}×"
        return "" if self.at_most is None else f"≤ {self.at_most:g}×"

    @property
    def met(self) -> bool:
        return (self.at_least or 0) <= self.ratio <= (self.at_most or self.ratio)


def cost_row(measure: str, ours_s: float, against_s: float, at_most: float | None) -> Row:
    """How many times as long ours takes."""
    return Row(measure, time_text(ours_s), time_text(against_s), ours_s / against_s, None, at_most)


def speed_row(measure: str, ours_s: float, against_s: float, at_least: float | None) -> Row:
    """How many times as fast ours is."""
    return Row(measure, time_text(ours_s), time_text(against_s), against_s / ours_s, at_least)


def timed(job: Job) -> float:
    start = perf_counter()
    job()
    return perf_counter() - start


def cpu_timed(job: Job) -> float:
    start = process_time()
    job()
    return process_time() - start


def interleaved(*trials: Trial, rounds: int) -> list[float]:
    """Each trial's median. They take turns, so that a slow moment falls on all alike."""
    gc.collect()
    gc.freeze()  # The benchmark's own data should not be charged to either side.
    times = [[trial() for trial in trials] for _ in range(rounds)]
    gc.unfreeze()
    return [median(column) for column in zip(*times, strict=True)]


def agree(what: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise SystemExit(f"The two sides disagree on {what}, so the timing means nothing.")


def time_text(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


class Usage(NamedTuple):
    cpu_s: float
    megabytes: float


# A child's peak memory starts from its parent's, so a small process stands between.
_LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


def run_afflict(
    *arguments: object, folder: Path | None = None, environment: Mapping[str, str] | None = None
) -> Usage:
    """A subcommand as a whole process, with its output thrown away."""
    command = [sys.executable, "-S", "-c", _LAUNCHER, *AFFLICT, *map(str, arguments)]
    cpu_s, peak = subprocess.check_output(command, cwd=folder, env=environment).split()
    return Usage(float(cpu_s), int(peak) / (1024**2 if sys.platform == "darwin" else 1024))
