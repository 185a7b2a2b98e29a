"""afflict against `eventsourcing`: folding, appending in bulk, bytes, and one durable commit.

The peer has neither undos nor branches, so these campaigns have none. Each figure for the peer is
that of whichever of its recorders does better.
"""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from afflict import Campaign, Entry
from afflict.events.chain import GENESIS
from afflict.events.store.bodies import body_of
from afflict.events.store.log import Log
from benchmarks.campaigns import Campaigns
from benchmarks.games import GAMES
from benchmarks.measuring import Job, Row, Trial, agree, interleaved, speed_row, timed
from benchmarks.peer import RECORDERS, Peer

ENTRIES = 20_000
ROUNDS = 5
COMMITS = 500
_OUR_JOURNAL = ("journal_mode = DELETE", "synchronous = EXTRA", "fullfsync = ON")

OpenPeer = Callable[[Path], Peer]


class Contest:
    """One campaign, and both sides' ways of storing it."""

    def __init__(self, logs: Campaigns, ruleset: str) -> None:
        self._new_path = logs.new_path
        self._our_log = logs.log(ruleset, ENTRIES, undos=False, branches=False)
        with Campaign.open(self._our_log, read_only=True) as campaign:
            self._entries = list(campaign.entries())
            self._final_state = campaign.view().state()
            self._peers = [partial(Peer, campaign.ruleset, each) for each in RECORDERS]
        self._their_logs = [self._new_path() for _ in self._peers]
        for open_peer, path in zip(self._peers, self._their_logs, strict=True):
            with closing(open_peer(path)) as peer:
                peer.save(self._entries)
        self._without_snapshots = logs.copy(self._our_log)
        with closing(sqlite3.connect(self._without_snapshots)) as connection, connection:
            connection.execute("DELETE FROM snapshots")

    def folding(self) -> Row:
        def we_fold() -> None:
            with Campaign.open(self._without_snapshots, read_only=True) as campaign:
                agree("the final state", campaign.view().state(), self._final_state)

        def they_fold(open_peer: OpenPeer, path: Path) -> None:
            with closing(open_peer(path)) as peer:
                agree("the final state", peer.fold(), self._final_state)

        pairs = zip(self._peers, self._their_logs, strict=True)
        jobs: list[Job] = [we_fold, *(partial(they_fold, *pair) for pair in pairs)]
        ours, *theirs = interleaved(*(partial(timed, job) for job in jobs), rounds=ROUNDS)
        return speed_row("open and fold, with our chain checked", ours, min(theirs), 2)

    def appending(self) -> Row:
        def we_append() -> float:
            with closing(self._empty_log()) as log:
                seconds = timed(lambda: _commit(log, self._entries, GENESIS))
                agree("the chain", log.end(1).hash.hex(), self._entries[-1].hash)
            return seconds

        def they_append(open_peer: OpenPeer) -> float:
            with closing(open_peer(self._new_path())) as peer:
                return timed(lambda: peer.save(self._entries))

        others = (partial(they_append, each) for each in self._peers)
        ours, *theirs = interleaved(we_append, *others, rounds=ROUNDS)
        return speed_row("append in bulk", ours, min(theirs), 3)

    def size(self) -> Row:
        events = sum(len(entry.events) for entry in self._entries)
        ours, *theirs = (log.stat().st_size / events for log in (self._our_log, *self._their_logs))
        measure = f"bytes an event, at {events / len(self._entries):.1f} events a command"
        return Row(measure, f"{ours:.0f}", f"{min(theirs):.0f}", ours / min(theirs))

    def committing(self, mode: str, *pragmas: str) -> Row:
        with ExitStack() as stack:
            log = stack.enter_context(closing(self._empty_log()))
            peers = [stack.enter_context(closing(each(self._new_path()))) for each in self._peers]
            for peer in peers:
                for pragma in pragmas:
                    peer.pragma(pragma)
            trials = (self._our_commits(log), *map(self._their_commits, peers))
            ours, *theirs = interleaved(*trials, rounds=COMMITS)
            agree("the journal mode", {peer.pragma("journal_mode") for peer in peers}, {mode})
        whose = "our journal mode" if pragmas else "its default, WAL"
        return speed_row(f"one durable commit, the peer in {whose}", ours, min(theirs), None)

    def _our_commits(self, log: Log) -> Trial:
        hashes = [GENESIS, *(bytes.fromhex(entry.hash) for entry in self._entries[:COMMITS])]
        pairs = zip(self._entries, hashes, strict=False)
        jobs = (partial(_commit, log, [entry], previous) for entry, previous in pairs)
        return lambda: timed(next(jobs))

    def _their_commits(self, peer: Peer) -> Trial:
        jobs = (partial(peer.save, [entry]) for entry in self._entries)
        return lambda: timed(next(jobs))

    def _empty_log(self) -> Log:
        path = self._new_path()
        with Log.draft(path):
            pass
        return Log.open(path)


def _commit(log: Log, entries: list[Entry], previous: bytes) -> None:
    with log:
        for entry in entries:
            previous = log.append_entry(1, previous, entry, body_of(entry))


def measure(logs: Campaigns) -> Iterator[Row]:
    for ruleset in GAMES:
        contest = Contest(logs, ruleset)
        rows = [contest.folding(), contest.appending(), contest.size()]
        rows += [contest.committing("delete", *_OUR_JOURNAL), contest.committing("wal")]
        yield from (row._replace(measure=f"{ruleset}: {row.measure}") for row in rows)
