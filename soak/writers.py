"""Several processes write to one log at once, each while another of its threads copies the file."""

import json
import time
from itertools import groupby, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import NamedTuple

import click

from afflict import Campaign, play_script
from afflict.audit.verify import verify
from soak.process import Process, preload

_LOG = "shared.afflict"
_SENT_TWICE_EVERY = 10


class Queueing(NamedTuple):
    entries: int
    seconds: float
    longest_wait_ms: int
    """The longest time between two entries of one writer."""
    changes_of_writer: int


def _requests(writer: int, count: int) -> list[list[str]]:
    """Each takes 1 hit point. Some are also sent by the next writer, under the same id."""
    ids = []
    for number in range(count):
        ids.append(f"{writer}/{number}")
        if writer and number % _SENT_TWICE_EVERY == 0:
            ids.append(f"{writer - 1}/{number}")
    options = ["--json", "--author", f"writer {writer}"]
    return [["do", _LOG, "damage Troll 1", "--id", id_, *options] for id_ in ids]


def _keep_copying() -> None:
    """Each time that the file is closed, the process loses every lock that SQLite has on it."""

    def copy() -> None:
        while True:
            Path(_LOG).read_bytes()
            time.sleep(0.01)

    Thread(target=copy, daemon=True).start()


def race(folder: Path, writers: int, each: int) -> Queueing:
    preload("do")
    play_script("ruleset dice-pool\nadd Troll hp=1000000", folder / _LOG).close()
    requests = [_requests(writer, each) for writer in range(writers)]
    began = time.monotonic()
    outcomes = [
        process.wait() for process in [Process(folder, sent, _keep_copying) for sent in requests]
    ]
    seconds = time.monotonic() - began
    with Campaign.open(folder / _LOG, read_only=True) as campaign:
        entries = list(campaign.entries(3))
        assert len(entries) == writers * each, "commands were lost or doubled"
        hp = campaign.sheets()["characters"]["Troll"]["hp"]
        assert hp == 1_000_000 - writers * each, "a command was decided on an old state"
        assert verify(campaign).sound
    logged = {entry.request[0]: entry.hash for entry in entries if entry.request}
    for sent, outcome in zip(requests, outcomes, strict=True):
        assert outcome.status == 0, outcome.err
        answers = [json.loads(answer)["hash"] for answer in outcome.out.splitlines()]
        assert answers == [logged[request[4]] for request in sent], "an answer is not in the log"
    by_writer = sorted((entry.author, entry.wall_ms) for entry in entries)
    waits = (later[1] - early[1] for early, later in pairwise(by_writer) if early[0] == later[0])
    changes = sum(1 for _ in groupby(entry.author for entry in entries)) - 1
    return Queueing(len(entries), round(seconds, 1), max(waits), changes)


@click.command(help=__doc__)
@click.option("--writers", default=8, show_default=True)
@click.option("--each", default=500, show_default=True, help="Commands from each writer.")
def main(writers: int, each: int) -> None:
    with TemporaryDirectory() as folder:
        print(race(Path(folder), writers, each))


if __name__ == "__main__":
    main()
