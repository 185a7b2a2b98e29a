"""This version against the released one, on the release's own workloads.

The release is taken from this clone's history, and each side runs in processes of its own.
"""

import json
import os
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.campaigns import Campaigns
from benchmarks.measuring import (
    AFFLICT,
    Row,
    Trial,
    agree,
    cost_row,
    interleaved,
    run_afflict,
    speed_row,
)

RELEASE = "a03678c"
EVENTS = 50_000
AT_MOST = 1.1
_HERE = Path(__file__).parent
_ROUND_BUDGET_S = 0.5

_WRITE_WORKLOAD = """
import sys
from benchmarks.workloads import script
print(*script(sys.argv[1], int(sys.argv[2]), int(sys.argv[3])), sep="\\n")
"""
_SUBCOMMANDS = {
    ("show",): 7,
    ("why", "John", "hp"): 7,
    ("forecast",): 7,
    ("log",): 3,
    ("verify",): 3,
    ("export", "--format", "jsonl"): 3,
    ("export", "--format", "csv"): 3,
    ("export", "--format", "html"): 1,
    ("do", "wait 1m"): 7,
    ("undo",): 7,
}
"""With the number of rounds for each."""
_SIMULATED = {
    "one poisoning": "ruleset dice-pool\nadd John hp=30 defense=3\nhit John poison 5\nwait 1h",
    "poison, fire and an arc": """
        ruleset dice-pool
        add Mira hp=60 defense=3 at=0,0
        add Tor hp=30 defense=2 at=1,0
        give Tor cloak flammable
        hit Mira pierce 4 poison 9
        hit Tor burning 4
        hit Tor electricity 5
        wait 1h
    """,
}
"""Many runs of the first come out alike, and few of the second, which is the release's own."""
_RUNS = 10_000


class Version(NamedTuple):
    source: Path
    folder: Path
    """Where its logs are."""

    @property
    def environment(self) -> dict[str, str]:
        return os.environ | {"PYTHONPATH": str(self.source)}

    def cpu_s(self, *arguments: object) -> float:
        return run_afflict(*arguments, folder=self.folder, environment=self.environment).cpu_s

    def output(self, *command: object) -> bytes:
        words = list(map(str, command))
        return subprocess.check_output(words, cwd=self.folder, env=self.environment)


@contextmanager
def _jobs(version: Version, scripts: list[Path]) -> Iterator[dict[str, Trial]]:
    with subprocess.Popen(
        [sys.executable, "-P", _HERE / "release_jobs.py", version.folder, *scripts],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=version.environment,
        text=True,
    ) as worker:

        def trial(name: str) -> float:
            assert worker.stdout
            print(name, file=worker.stdin, flush=True)
            return float(worker.stdout.readline())

        assert worker.stdout
        home, *names = worker.stdout.readline().strip().split("\t")
        agree("which afflict runs", Path(home).parents[1], version.source)
        yield {name: partial(trial, name) for name in names}


def _in_python(versions: list[Version], scripts: list[Path]) -> Iterator[Row]:
    with ExitStack() as stack:
        ours, theirs = (stack.enter_context(_jobs(each, scripts)) for each in versions)
        for name in ours:
            first_s = min(ours[name](), theirs[name]())
            rounds = min(max(int(_ROUND_BUDGET_S / first_s), 3), 31)
            now, then = interleaved(ours[name], theirs[name], rounds=rounds)
            yield cost_row(name, now, then, AT_MOST)


def _as_processes(versions: list[Version]) -> Iterator[Row]:
    for (verb, *rest), rounds in _SUBCOMMANDS.items():
        trials = (partial(each.cpu_s, verb, "dice-pool.afflict", *rest) for each in versions)
        now, then = interleaved(*trials, rounds=rounds)
        yield cost_row(f"`afflict {' '.join((verb, *rest))}`", now, then, AT_MOST)


def _simulating(versions: list[Version], script: Path, title: str) -> Row:
    script.write_text(_SIMULATED[title], encoding="utf-8")
    simulate = ("simulate", script, "--seed", 1, "--workers", 1, "--json", "--runs")
    ours, theirs = (json.loads(each.output(*AFFLICT, *simulate, 1000)) for each in versions)
    for name, sheet in theirs["characters"].items():
        agree(name, {key: ours["characters"][name][key] for key in sheet}, sheet)
    now, then = interleaved(*(partial(each.cpu_s, *simulate, _RUNS) for each in versions), rounds=3)
    return speed_row(f"`simulate`, {_RUNS:,} runs on one core: {title}", now, then, 2)


def measure(logs: Campaigns) -> Iterator[Row]:
    try:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=_HERE.parent)
    except (OSError, subprocess.CalledProcessError):
        click.echo(f"This part is skipped: commit {RELEASE} is not at hand.", err=True)
        return
    versions = [Version(_HERE.parent, logs.scratch / "now")]
    versions.append(release := Version(logs.scratch / "release", logs.scratch / "then"))
    with tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(release.source, filter="data")
    for each in versions:
        each.folder.mkdir()
    scripts = [logs.scratch / f"{ruleset}.encounter" for ruleset in ("dice-pool", "lur-asko")]
    for script in scripts:
        workload = (sys.executable, "-c", _WRITE_WORKLOAD, script.stem, logs.seed, EVENTS)
        script.write_bytes(release.output(*workload))
    for title in _SIMULATED:
        yield _simulating(versions, logs.scratch / "simulated.encounter", title)
    yield from _in_python(versions, scripts)
    yield from _as_processes(versions)
