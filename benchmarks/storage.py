"""afflict against `eventsourcing` and bare SimPy: folding, appending, committing and playing."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import count
from pathlib import Path
from statistics import median

import simpy

from afflict import Campaign, Entry
from afflict.events.chain import GENESIS
from afflict.events.codec import encode_entry
from afflict.events.event import AnyState
from afflict.events.store.log import Log
from benchmarks import workloads
from benchmarks.measuring import Row, agree, interleaved, rate_text, scratch_copy, time_text, timed
from benchmarks.peer import Peer

ROUNDS = 7
COMMITS = 1500


class Contest:
    """One generated campaign, and both sides' ways of storing it."""

    def __init__(self, ruleset: str, seed: int, events: int, folder: Path) -> None:
        self._paths = (folder / f"{ruleset}-{number}.db" for number in count())
        self.lines = workloads.script(ruleset, seed, events)
        self.our_log = workloads.write_log(self.lines, next(self._paths))
        with Campaign.open(self.our_log) as campaign:
            self.ruleset = campaign.ruleset
            self.entries = list(campaign.entries())
            self.final_state = campaign.view().state()
        self.events = sum(len(entry.events) for entry in self.entries)
        self.their_log = next(self._paths)
        self.they_append(self.their_log)
        self._uncached_log = scratch_copy(self.our_log)
        with closing(sqlite3.connect(self._uncached_log)) as connection, connection:
            connection.execute("DELETE FROM snapshots")

    def _check(self, state: AnyState) -> None:
        agree("the final state", state, self.final_state)

    def we_fold(self) -> None:
        with Campaign.open(self._uncached_log, read_only=True) as campaign:
            self._check(campaign.view().state())

    def they_fold(self) -> None:
        with closing(Peer(self.ruleset, self.their_log)) as peer:
            self._check(peer.fold())

    def _our_empty_log(self) -> Log:
        path = next(self._paths)
        with Log.draft(path):
            pass
        return Log.open(path)

    def we_append(self) -> float:
        with closing(self._our_empty_log()) as log:
            seconds = timed(lambda: _commit(log, self.entries, GENESIS))
            agree("the chain", log.stored_hash(1, len(self.entries)).hex(), self.entries[-1].hash)
        return seconds

    def they_append(self, path: Path | None = None) -> float:
        with closing(Peer(self.ruleset, path or next(self._paths))) as peer:
            facts = list(peer.facts(self.entries))
            return timed(lambda: peer.save(facts))

    def we_play(self) -> float:
        path = next(self._paths)
        seconds = timed(lambda: workloads.write_log(self.lines, path))
        with Campaign.open(path) as campaign:
            self._check(campaign.view().state())
        return seconds

    def commit_times(self) -> tuple[float, float]:
        ours, theirs, previous = [], [], GENESIS
        log, peer = self._our_empty_log(), Peer(self.ruleset, next(self._paths))
        with closing(log), closing(peer):
            for entry in self.entries[:COMMITS]:
                facts = list(peer.facts([entry]))
                ours.append(timed(lambda: _commit(log, [entry], previous)))  # noqa: B023
                theirs.append(timed(lambda: peer.save(facts)))  # noqa: B023
                previous = bytes.fromhex(entry.hash)
        return median(ours), median(theirs)


def _commit(log: Log, entries: list[Entry], previous: bytes) -> None:
    with log:
        for entry in entries:
            previous = log.append(1, entry.number, previous, encode_entry(entry))


def _bare_simpy(callbacks: int) -> None:
    environment, left = simpy.Environment(), callbacks

    def tick(_: object) -> None:
        nonlocal left
        left -= 1
        if left > 0:
            environment.timeout(6000).callbacks.append(tick)

    for _ in workloads.CAST:
        tick(None)
    environment.run()


def measure(seed: int, folder: Path, events: int) -> Iterator[Row]:
    for ruleset in workloads.TABLES:
        for row in _contest(Contest(ruleset, seed, events, folder)):
            yield row._replace(measure=f"{ruleset}: {row.measure}")


def _contest(contest: Contest) -> Iterator[Row]:
    events = contest.events

    def rates(measure: str, ours: float, theirs: float, at_least: float) -> Row:
        return Row(
            measure, rate_text(events, ours), rate_text(events, theirs), theirs / ours, at_least
        )

    we_fold, they_fold, we_append, they_append, we_play, simpy_runs = interleaved(
        lambda: timed(contest.we_fold),
        lambda: timed(contest.they_fold),
        contest.we_append,
        contest.they_append,
        contest.we_play,
        lambda: timed(lambda: _bare_simpy(events)),
        rounds=ROUNDS,
    )
    yield rates("open and fold, no snapshot", we_fold, they_fold, 4)
    yield rates("append in bulk", we_append, they_append, 6)
    ours, theirs = contest.commit_times()
    yield Row("one durable commit", time_text(ours), time_text(theirs), theirs / ours, 2)
    ours, theirs = (log.stat().st_size / events for log in (contest.our_log, contest.their_log))
    yield Row("bytes per event", f"{ours:.0f}", f"{theirs:.0f}", ours / theirs, at_most=0.5)
    yield rates("whole loop, against only saving", we_play, they_append, 2)
    yield rates("whole loop, against bare SimPy", we_play, simpy_runs, 0.1)
