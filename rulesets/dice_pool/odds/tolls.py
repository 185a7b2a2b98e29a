"""What several stacks, infections and fires do to one victim together.

Until the victim falls, no stack affects another. So each is followed alone, and the chances of
their sum are a convolution; the victim has fallen exactly when that sum reaches their hit points.
"""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from afflict.engine.chances import Budget
from afflict.rulesets.dice_pool.odds.contests import Contests
from afflict.rulesets.dice_pool.odds.decline import NEGLIGIBLE, Chances, Decline

_STEPS = 4 * 10**9


class Rolling(NamedTuple):
    """A stack that is rolled once a round. Rounds are counted from now, and from 1."""

    contests: Contests
    dice: int
    at_once: int
    """The rolls that come before any time passes. They count in round 1."""
    first_round: int
    rolls: int
    """The most that there is time for, besides those."""
    last_round: int
    """The one in which it runs out, or the forecast does."""

    def rolls_in(self, round_: int) -> int:
        return self.at_once * (round_ == 1) + (0 <= round_ - self.first_round < self.rolls)

    @property
    def last_rolled(self) -> int:
        """The round of its last roll, or 0 if it has none."""
        return self.first_round + self.rolls - 1 if self.rolls else min(self.at_once, 1)

    @property
    def most_damage(self) -> int:
        return self.dice * (self.at_once + self.rolls)

    @property
    def least_damage(self) -> int:
        """Where only the unopposed dice succeed."""
        if not (defense := self.contests.defense):
            return self.most_damage
        return sum(range(self.dice - defense, 0, -defense)[: self.at_once + self.rolls])


class Toll(NamedTuple):
    standing: float
    """The chance that it does not fell the victim."""
    mean_loss: float
    can_fall: bool
    can_stand: bool
    """Worked out in whole numbers, since floating point cannot tell a tiny chance from none."""
    going: tuple[float, ...] = ()
    """The chance that it is not over after 0, 1, 2… rounds."""


def _together(parts: Iterable[Chances], limit: int, budget: Budget) -> Chances:
    """The chances of 0, 1, 2… in all, short of the limit."""
    if limit <= 0:
        return np.zeros(0)
    total: Chances = np.ones(1)
    for part in parts:
        budget.spend(5_000 + len(total) * len(part))
        total = np.convolve(total, part)[:limit]
    return total


def _toll(chances: Chances, losses: ArrayLike, fatal: int, least: int, most: int) -> Toll:
    """From the chances of each loss short of a `fatal` one, and the bounds of all losses."""
    standing = float(chances.sum()) if most >= fatal else 1.0
    loss = float(np.dot(chances, losses)) + (1 - standing) * fatal
    return Toll(standing, loss, can_fall=most >= fatal, can_stand=least < fatal)


def wounds(hp: int, stacks: Sequence[Rolling], fire: Sequence[int]) -> Toll:
    """Poison and acid, with the `fire` damage of each round from the first."""
    budget, rounds = Budget(_STEPS), max([len(fire), *(stack.last_rolled for stack in stacks)])
    declines = [Decline(stack.contests, stack.dice, hp, budget) for stack in stacks]
    going, burnt = [1.0], 0
    for round_ in count(1):
        for stack, decline in zip(stacks, declines, strict=True):
            for _ in range(stack.rolls_in(round_)):
                decline.roll()
        burnt += sum(fire[round_ - 1 : round_])
        standing = _together((each.damage for each in declines), hp - burnt, budget)
        ended = _together((each.ended for each in declines), hp - burnt, budget)
        still = float(standing.sum() - (ended.sum() if round_ >= len(fire) else 0))
        if still < NEGLIGIBLE or round_ >= rounds:
            break
        going.append(still)
    least = sum(fire) + sum(stack.least_damage for stack in stacks)
    most = sum(fire) + sum(stack.most_damage for stack in stacks)
    toll = _toll(standing, burnt + np.arange(len(standing)), hp, least, most)
    return toll._replace(going=tuple(going[:rounds]))


def frozen(stacks: Sequence[Rolling]) -> float:
    """The mean rounds until the last freeze ends."""
    budget = Budget(_STEPS)
    declines = [Decline(stack.contests, stack.dice, 1, budget) for stack in stacks]
    mean = 1.0
    for round_ in count(1):
        thawed = 1.0
        for stack, decline in zip(stacks, declines, strict=True):
            if round_ < stack.last_round:
                for _ in range(stack.rolls_in(round_)):
                    decline.roll(harmful=False)
                thawed *= 1 - decline.going
        mean += (still := 1 - thawed)
        if still < NEGLIGIBLE:
            break
    return mean


def wasting(max_hp: int, loss: int, infections: Sequence[tuple[float, int]]) -> Toll:
    """Infections, each as the chance that a roll leaves it standing, and its number of rolls."""
    fatal, certain, parts = -(-max_hp // loss), 0, []
    for holds, rolls in infections:
        if holds == 1:
            certain += rolls
            continue
        at_least = holds ** np.arange(min(rolls, fatal, int(40 / (1 - holds))) + 1)
        parts.append(at_least - np.append(at_least[1:], 0))
    chances = _together(parts, fatal - certain, Budget(_STEPS))
    losses, most = (certain + np.arange(len(chances))) * loss, sum(n for _, n in infections) * loss
    return _toll(chances, losses, max_hp, certain * loss, most)
