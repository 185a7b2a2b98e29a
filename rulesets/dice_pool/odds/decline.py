"""A stack followed roll by roll, in floating point: every outcome is weighed, none is sampled."""

import numpy as np
from numpy.typing import NDArray

from afflict.engine.chances import Budget
from afflict.rulesets.dice_pool.odds.contests import Contests

Chances = NDArray[np.float64]

NEGLIGIBLE = 1e-13


class Decline:
    """The chance of each size of stack with each amount of damage so far, short of a limit."""

    def __init__(self, contests: Contests, dice: int, limit: int, budget: Budget) -> None:
        self._limit, self._budget = limit, budget
        budget.spend(dice**2 * 100)
        self._scores = np.zeros((dice + 1, dice + 1))
        self._scores[0, 0] = 1
        for size in range(1, dice + 1):
            throws = contests.throws(size)
            self._scores[: size + 1, size] = [count / throws for count in contests.counts(size)]
        self._chances = np.zeros((dice + 1, 1))
        self._chances[dice, 0] = 1

    def after_damage(self, chances: list[float]) -> None:
        """Start from these chances of 0, 1, 2… damage. Call it before the first roll."""
        self._chances = self._chances * np.array(chances[: self._limit])

    def roll(self, *, harmful: bool = True) -> None:
        sizes, width = self._chances.shape
        self._budget.spend(30_000 + sizes * (1_000 + width * (10 + sizes / 4)))
        scored = self._scores[:sizes, :sizes] @ self._chances
        if not harmful:
            self._chances = scored
            return
        wider = min(width + sizes - 1, self._limit)
        chances = np.zeros((sizes, wider))
        for score in range(min(sizes, wider)):
            chances[score, score : score + width] = scored[score, : wider - score]
        # What is left beyond these is far below what a float can add to a chance.
        rows, columns = np.nonzero(chances > NEGLIGIBLE**2)
        self._chances = chances[: rows.max(initial=0) + 1, : columns.max(initial=0) + 1]

    @property
    def damage(self) -> Chances:
        """The chances of 0, 1, 2… damage so far. They fall short of 1 by that of the limit."""
        damage: Chances = self._chances.sum(axis=0)
        return damage

    @property
    def ended(self) -> Chances:
        """The part of those in which the stack has been beaten."""
        ended: Chances = self._chances[0]
        return ended

    @property
    def going(self) -> float:
        """The chance that the stack stands, and the limit is not reached."""
        return float(self._chances[1:].sum())
