"""Timing two things against each other, and the rows that report it."""

import gc
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

AFFLICT = str(Path(sys.executable).with_name("afflict"))

Job = Callable[[], object]
Trial = Callable[[], float]
"""Does its own setting up, and gives the seconds that the work itself took."""


class Row(NamedTuple):
    measure: str
    ours: str
    against: str = ""
    ratio: float | None = None
    at_least: float | None = None
    at_most: float | None = None
    within_budget: bool = True

    @property
    def target(self) -> str:
        if self.at_least is not None:
            return f"≥ {self.at_least:g}×"
        return "" if self.at_most is None else f"≤ {self.at_most:g}×"

    @property
    def met(self) -> bool:
        if self.ratio is None:
            return self.within_budget
        low, high = self.at_least or 0, self.at_most or float("inf")
        return self.within_budget and low <= self.ratio <= high


def timed(job: Job) -> float:
    start = perf_counter()
    job()
    return perf_counter() - start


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


def rate_text(count: int, seconds: float) -> str:
    return f"{count / seconds / 1000:,.0f}k/s"


def scratch_copy(log: Path) -> Path:
    return Path(shutil.copyfile(log, log.with_name(f"copy-of-{log.name}")))


class Usage(NamedTuple):
    seconds: float
    megabytes: float


# A child's peak memory starts from its parent's, so a small process stands between.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def run_process(*arguments: object) -> Usage:
    command = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, arguments)]
    seconds, peak = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.split()
    return Usage(float(seconds), int(peak) / (1024**2 if sys.platform == "darwin" else 1024))
