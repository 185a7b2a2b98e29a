"""A step that starts from the same state, and whose rolls come out alike, is played only once.

A roll's key and pools follow from the scores of the rolls before it. So what has been played from
one state forms a tree, which a new seed is led down by throwing its dice and applying no rule.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from afflict.engine.dice import seeded_pools
from afflict.engine.language.refusals import Refused
from afflict.events.event import Event, Rolled
from afflict.simulate.endings import Findings, Stop, play, take_step
from afflict.simulate.plan import Plan
from afflict.simulate.runs import Played, Run

_MOST_BYTES = 80_000_000
_BYTES_A_FORK = 800
_TRIALS = {150: 30, 3_000: 2}
"""After a step has been played so often, it must have been repeated once in so many plays."""


class _Start(NamedTuple):
    """A state in which a step has been reached."""

    state: bytes
    tree: "_Branches"


class _Leaf(NamedTuple):
    findings: Findings
    following: _Start


class _Fork:
    __slots__ = ("branches", "key", "pools", "score_of", "sides")

    def __init__(self, event: Rolled) -> None:
        dice = event.dice
        self.key, self.sides, self.pools = dice.key, dice.sides, tuple(map(len, dice.faces))
        self.score_of = event.score_of
        self.branches: _Branches = {}


_Branches = dict[Hashable, _Fork | _Leaf]
"""By the score of the roll before, which is None at the root."""


class Repeats:
    def __init__(self) -> None:
        self._first: _Branches = {}
        self._starts: dict[tuple[int, bytes], _Start] = {}
        self._played, self._reached = Counter[int](), 0
        self._bytes = 0
        self._last_place = float("inf")
        """Past this step, runs differ too much for it to be worth looking."""

    def play(self, plan: Plan, seed: int) -> Findings | Stop:
        start, findings, run = _Start(plan.start, self._first), Findings(), None
        self._reached += 1
        last_place = min(self._last_place, plan.repeatable - 1)
        for place in range(plan.settled, len(plan.steps) + 1):
            found = start.tree.get(None) if place <= last_place else None
            while isinstance(found, _Fork):
                faces = seeded_pools(seed, found.key, found.sides, found.pools)
                found = found.branches.get(found.score_of(faces))
            if found:
                run = None
            else:
                run = run or plan.begin(seed, start.state)
                if place > last_place or self._bytes > _MOST_BYTES:
                    rest = play(plan, run, place)
                    return rest if isinstance(rest, Stop) else findings + rest
                try:
                    found = self._learn(plan, run, place, start)
                except Refused as refusal:
                    return Stop(place, refusal)
            findings, start = findings + found.findings, found.following
        return findings

    def _learn(self, plan: Plan, run: Run, place: int, start: _Start) -> _Leaf:
        transcript = run.transcript = list[Played]()
        findings = take_step(plan, run, place)
        run.transcript, run.state.seed = None, 0
        state = run.ruleset.pack_state(run.state) if place < len(plan.steps) else b""
        leaf = _Leaf(findings, self._starts.setdefault((place, state), _Start(state, {})))
        if not (run.failed_half_way or run.state.seal):
            self._grow(
                start.tree, (each for _, events in transcript for each in events or ()), leaf
            )
        self._bytes += _BYTES_A_FORK + len(state)
        self._played[place] = played = self._played[place] + 1
        if played in _TRIALS and (self._reached - played) * _TRIALS[played] < played:
            self._last_place = place - 1
        return leaf

    def _grow(self, branches: _Branches, events: Iterable[Event], leaf: _Leaf) -> None:
        score = None
        for event in events:
            if not isinstance(event, Rolled) or all(event.dice.thrown):
                continue
            if any(event.dice.thrown):
                return
            if (fork := branches.get(score)) is None:
                fork = branches[score] = _Fork(event)
                self._bytes += _BYTES_A_FORK
            pools = tuple(map(len, event.dice.faces))
            if not isinstance(fork, _Fork) or (fork.key, fork.pools) != (event.dice.key, pools):
                return  # The ruleset told its rolls in another order than it made them.
            branches, score = fork.branches, fork.score_of(event.dice.faces)
        branches.setdefault(score, leaf)
