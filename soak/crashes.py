"""Kill writers at random instants. What was acknowledged is there, and nothing is half there."""

import json
import shutil
import signal
import time
from collections import Counter
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import click

from afflict import Campaign, play_script
from afflict.audit.verify import verify
from soak.process import Outcome, Process, afflict, preload

_ROUND = ("hit John,Mira poison 6", "wait 12s", "heal John 40", "note " + "la " * 2000)
_SCRIPT = "\n".join(
    ["ruleset dice-pool", "seed 1", "add John hp=900 defense=3", "add Mira hp=900 defense=2"]
    + [*_ROUND] * 12
)
_LOG = "log.afflict"

# Each job's arguments, and whether it works on a log that is already there.
JOBS = {
    "do": ([], True),
    "run": (["run", "../script.encounter", "--log", _LOG, "--json"], False),
    "amend": (["amend", _LOG, "5", "hit John poison 9", "--as", "fixed"], True),
    "import": (["import", "../export.jsonl", _LOG], False),
}


def _contents(path: Path) -> dict[str, list[object]] | None:
    """Every branch's commands and events, once the log has passed `verify`."""
    if not path.exists():
        return None
    with Campaign.open(path, read_only=True) as campaign:
        verdict = verify(campaign)
        assert verdict.sound, verdict
        histories = (campaign.history.on(branch.name) for branch in campaign.branches)
        return {
            history.branch.name: [(entry.command, entry.events) for entry in history.entries()]
            for history in histories
        }


def _requests(first: int = 0) -> Iterator[list[str]]:
    for number in count(first):
        yield ["do", _LOG, _ROUND[number % len(_ROUND)], "--id", f"r{number}", "--json"]


class Crashes:
    def __init__(self, folder: Path, seed: int, how: str = "SIGKILL") -> None:
        preload(*JOBS)
        self.tally: Counter[str] = Counter()
        self._random, self._how = Random(seed), signal.Signals[how]
        self._original, self._scene = folder / "original.afflict", folder / "scene"
        (folder / "script.encounter").write_text(_SCRIPT)
        play_script(_SCRIPT, self._original).close()
        exported = afflict(folder, "export", self._original.name, "--format", "jsonl")
        (folder / "export.jsonl").write_text(exported.out)

    def _set_scene(self, with_log: bool) -> Path:
        shutil.rmtree(self._scene, ignore_errors=True)
        self._scene.mkdir()
        if with_log:
            shutil.copy(self._original, self._scene / _LOG)
        return self._scene / _LOG

    def kill(self, job: str, times: int) -> None:
        if job == "do":
            for _ in range(times):
                self._kill_do()
        else:
            self._kill_whole_job(job, times)

    def _kill_do(self) -> None:
        log = self._set_scene(with_log=True)
        outcome = Process(self._scene, _requests()).stop(self._random.uniform(0.01, 0.2), self._how)
        answers = [json.loads(line) for line in outcome.out.split("\n")[:-1]]
        assert _contents(log)
        with Campaign.open(log, read_only=True) as campaign:
            logged = [entry.hash for entry in campaign.entries() if entry.request]
        assert logged[: len(answers)] == [answer["hash"] for answer in answers], "an entry is lost"
        assert len(logged) - len(answers) in (0, 1)
        self.tally["do: acknowledged entries checked"] += len(answers)
        self._count(
            "do", "logged, unanswered" if len(logged) > len(answers) else "nothing", outcome
        )

        # The caller never heard, and sends it again.
        again = afflict(self._scene, *next(_requests(len(answers))))
        assert again.status == 0, again.err
        with Campaign.open(log, read_only=True) as campaign:
            assert sum(bool(entry.request) for entry in campaign.entries()) == len(answers) + 1
        assert afflict(self._scene, "do", _LOG, "note onwards").status == 0
        assert [each.name for each in self._scene.iterdir()] == [_LOG], "side files are left"

    def _kill_whole_job(self, job: str, times: int) -> None:
        arguments, with_log = JOBS[job]
        log = self._set_scene(with_log)
        before, began = _contents(log), time.monotonic()
        whole = afflict(self._scene, *arguments)
        assert whole.status == 0, whole.err
        takes_s, after = time.monotonic() - began, _contents(log)
        assert before != after
        while times:
            self._set_scene(with_log)
            outcome = Process(self._scene, [arguments]).stop(
                self._random.uniform(0.2, 1) * takes_s, self._how
            )
            found = _contents(log)
            if outcome.status == 0:
                assert found == after, f"{job} finished, and its work is not there"
                takes_s *= 0.85
                continue
            assert found == after or (found == before and not outcome.out), f"{job} is half done"
            self._count(job, "all" if found == after else "nothing", outcome)
            if found == before:
                takes_s *= 1.03  # Keep the range across the commit, however busy the machine is.
                assert afflict(self._scene, *arguments).status == 0, f"{job} cannot be run again"
            times -= 1

    def _count(self, job: str, result: str, outcome: Outcome) -> None:
        assert outcome.status in (-self._how, 128 + self._how), outcome
        self.tally[f"{job}: kills that left {result}"] += 1


@click.command(help=__doc__)
@click.option("--kills", default=1000, show_default=True, help="Shared evenly among the jobs.")
@click.option("--seed", default=0, show_default=True)
def main(kills: int, seed: int) -> None:
    with TemporaryDirectory() as folder:
        crashes = Crashes(Path(folder), seed)
        for job in JOBS:
            crashes.kill(job, kills // len(JOBS))
    for what, number in sorted(crashes.tally.items()):
        print(f"{number:6} {what}")


if __name__ == "__main__":
    main()
