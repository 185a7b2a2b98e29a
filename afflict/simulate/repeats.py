"""Runs whose rolls all come out alike end alike, so such a run is played only once.

A roll's key and pools follow from the outcomes of the rolls before it. So the runs that have been
played form a tree, which a new seed can be led down by throwing its dice and applying no rule.
"""

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

from afflict.engine.dice import seeded_pools
from afflict.events.event import Event, Rolled

EndT = TypeVar("EndT")

_MOST_FORKS = 50_000
_RUNS_ON_TRIAL = 200
"""After so many, a script whose runs seldom repeat is no longer worth the tree."""


class _Fork(Generic[EndT]):
    __slots__ = ("after", "key", "pools", "score_of", "sides")

    def __init__(self, event: Rolled) -> None:
        dice = event.dice
        self.key, self.sides, self.pools = dice.key, dice.sides, tuple(map(len, dice.faces))
        self.score_of = event.score_of
        self.after: dict[Hashable, _Fork[EndT] | EndT] = {}


class Repeats(Generic[EndT]):
    def __init__(self) -> None:
        self._first: dict[Hashable, _Fork[EndT] | EndT] = {}
        self._forks = self._played = self._repeated = 0
        self.wants_more = True

    def end_of(self, seed: int) -> EndT | None:
        """How the run with this seed ends, if one like it has been played."""
        found = self._first.get(None)
        while isinstance(found, _Fork):
            faces = seeded_pools(seed, found.key, found.sides, found.pools)
            found = found.after.get(found.score_of(faces))
        self._repeated += found is not None
        return found

    def add(self, events: Iterable[Event], end: EndT) -> None:
        """The events must hold every roll that the run made, and none may be under a seal."""
        rolls = [each for each in events if isinstance(each, Rolled) and not all(each.dice.thrown)]
        if not any(any(each.dice.thrown) for each in rolls):
            self._grow(rolls, end)
        self._played += 1
        if self._played >= _RUNS_ON_TRIAL and 10 * self._repeated < self._played:
            self._first, self.wants_more = {}, False
        elif self._forks > _MOST_FORKS:
            self.wants_more = False

    def _grow(self, rolls: list[Rolled], end: EndT) -> None:
        after, outcome = self._first, None
        for event in rolls:
            if (fork := after.get(outcome)) is None:
                fork = after[outcome] = _Fork(event)
                self._forks += 1
            pools = tuple(map(len, event.dice.faces))
            if not isinstance(fork, _Fork) or (fork.key, fork.pools) != (event.dice.key, pools):
                return  # The ruleset told its rolls in another order than it made them.
            after, outcome = fork.after, fork.score_of(event.dice.faces)
        after.setdefault(outcome, end)
