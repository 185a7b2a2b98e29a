"""What several stacks, infections and fires do to one victim together.

Until the victim falls, no stack affects another. So each is followed alone, and the chances of
their sum are a convolution; the victim has fallen exactly when that sum reaches their hit points.
"""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from afflict.engine.chances import Budget
from afflict.rulesets.dice_pool.odds.contests import Contests
from afflict.rulesets.dice_pool.odds.decline import NEGLIGIBLE, Chances, Decline

_STEPS = 4 * 10**9


class Rolling(NamedTuple):
    """A stack that is rolled once a round. Rounds are counted from now, and from 1."""

    contests: Contests
    dice: int
    first_round: int
    rolls: int
    """The most that there is time for."""
    last_round: int
    """The one in which it runs out, or the forecast does."""


class Toll(NamedTuple):
    standing: float
    """The chance that it does not fell the victim."""
    mean_loss: float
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


def _toll(chances: Chances, certain: int, each: int, most: int) -> Toll:
    """From the chances of so many losses of `each`, on top of a `certain` one."""
    standing = float(chances.sum())
    loss = float(chances @ (certain + each * np.arange(len(chances))))
    return Toll(standing, loss + (1 - standing) * most)


def wounds(hp: int, stacks: Sequence[Rolling], fire: Sequence[int], rounds: int) -> Toll:
    """Poison and acid, with the `fire` damage of each round from the first, for so many rounds."""
    budget = Budget(_STEPS)
    declines = [Decline(stack.contests, stack.dice, hp, budget) for stack in stacks]
    going, burnt = [1.0], 0
    for round_ in count(1):
        for stack, decline in zip(stacks, declines, strict=True):
            if 0 <= round_ - stack.first_round < stack.rolls:
                decline.roll()
        burnt += sum(fire[round_ - 1 : round_])
        standing = _together((each.damage for each in declines), hp - burnt, budget)
        ended = _together((each.ended for each in declines), hp - burnt, budget)
        still = float(standing.sum() - ended.sum() * (round_ >= len(fire)))
        if still < NEGLIGIBLE or round_ >= rounds:
            break
        going.append(still)
    return _toll(standing, burnt, 1, hp)._replace(going=tuple(going))


def frozen(stacks: Sequence[Rolling]) -> float:
    """The mean rounds until the last freeze ends."""
    budget = Budget(_STEPS)
    declines = [Decline(stack.contests, stack.dice, 1, budget) for stack in stacks]
    mean = 1.0
    for round_ in count(1):
        thawed = 1.0
        for stack, decline in zip(stacks, declines, strict=True):
            if round_ < stack.last_round:
                if 0 <= round_ - stack.first_round < stack.rolls:
                    decline.roll(harmful=False)
                thawed *= 1 - decline.going
        mean += (still := 1 - thawed)
        if still < NEGLIGIBLE:
            break
    return mean


def wasting(max_hp: int, loss: int, infections: Iterable[tuple[float, int]]) -> Toll:
    """Infections, each as the chance that a roll leaves it standing, and its number of rolls."""
    fatal, certain, parts = -(-max_hp // loss), 0, []
    for holds, rolls in infections:
        if holds == 1:
            certain += rolls
            continue
        at_least = holds ** np.arange(min(rolls, fatal, int(40 / (1 - holds))) + 1)
        parts.append(at_least - np.append(at_least[1:], 0))
    return _toll(_together(parts, fatal - certain, Budget(_STEPS)), certain * loss, loss, max_hp)
