"""A stack's whole course, in exact arithmetic. It keeps as many dice as last succeeded."""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from operator import mul
from typing import NamedTuple

from afflict.engine.chances import DIGIT_BITS, fraction_steps
from afflict.rulesets.dice_pool.odds.contests import Contests


def _pairs(contests: Contests, dice: int) -> int:
    """How many ways there are for one roll to change a stack of up to this size."""
    return sum(min(size, contests.defense) + 1 for size in range(1, dice + 1))


def _total(contests: Contests, stacks: list[int], gain: Callable[[int], int]) -> Fraction:
    """The mean sum of `gain(successes)` over a stack's rolls, added up for so many of each size.

    A stack never grows, so each size's mean follows from the smaller ones'. They share one
    denominator, since reducing fractions as it goes would cost more than all the rest.
    """
    most = max((size for size, ways in enumerate(stacks) if ways), default=0)
    roll_bits = (most + contests.defense) * contests.die_bits
    bits = most * (most / 2 + contests.defense) * contests.die_bits
    contests.budget.spend(_pairs(contests, most) * (200 + 2 * bits * roll_bits / DIGIT_BITS**2))
    contests.budget.spend(fraction_steps(bits))
    means, total, denominator = [0], 0, 1
    for size in range(1, most + 1):
        counts, first = contests.counts(size), contests.fewest(size)
        gained = sum(counts[score] * gain(score) for score in range(first, size + 1))
        mean = gained * denominator + sum(map(mul, counts[first:], means[first:]))
        shrinks = contests.throws(size) - counts[size]
        means[first:] = [*(smaller * shrinks for smaller in means[first:]), mean]
        total = total * shrinks + stacks[size] * mean
        denominator *= shrinks
    return Fraction(total, denominator)


def damage(contests: Contests, stacks: list[int]) -> Fraction:
    """What stacks do until they are beaten, with no limit of hit points and some defense."""
    return _total(contests, stacks, lambda score: score)


def rolls(contests: Contests, stacks: list[int]) -> Fraction:
    """How often they are rolled."""
    return _total(contests, stacks, lambda score: 1)


class Course(NamedTuple):
    survived: list[Fraction]
    """The chance that it ends after 0, 1, 2… damage, short of the hit points."""
    mean_rounds: Fraction


def course(contests: Contests, dice: int, hp: int, wounds: dict[int, int], throws: int) -> Course:
    """A hit and its stack, up to the victim's fall. `wounds` counts the damage done before it.

    The ways to have taken t damage and hold k dice are counted out of `sides ** (t × (defense + 1)
    + dice − k)`, which makes every step a product of whole numbers.
    """
    sides, defense = contests.sides, contests.defense
    bits = (hp * (defense + 1) + dice) * contests.die_bits + throws.bit_length()
    roll_digits = (dice + defense) * contests.die_bits / DIGIT_BITS
    step = 300 + bits / 4 / DIGIT_BITS * (2 + roll_digits)
    contests.budget.spend(hp * (_pairs(contests, min(dice, hp)) * step + fraction_steps(bits)))
    per_damage = sides ** (defense + 1)
    ahead: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for taken, ways in wounds.items():
        if taken < hp:
            ahead[taken][dice] = ways * per_damage**taken
    first_rolls = Fraction(sum(ways for taken, ways in wounds.items() if taken < hp), throws)
    survived, rolled, denominator = [], 0, throws * sides**dice
    for taken in range(hp):
        scores: defaultdict[int, int] = defaultdict(int)
        for size, ways in ahead.pop(taken, {}).items():
            rolled += ways * sides**size
            counts = contests.counts(size)
            for score in range(contests.fewest(size), min(size + 1, hp - taken)):
                scores[score] += ways * counts[score]
        survived.append(Fraction(scores.pop(0, 0), denominator * sides**defense))
        for score, ways in scores.items():
            later = ahead[taken + score]
            later[score] = later.get(score, 0) + ways * sides ** (defense * (score - 1))
        rolled *= per_damage
        denominator *= per_damage
    return Course(survived, Fraction(rolled, denominator) - first_rolls)


def still_stacked(contests: Contests, stacks: list[int], throws: int, times: int) -> list[Fraction]:
    """The chance that a stack stands after 0, 1, 2… rolls. `stacks` counts its first sizes."""
    most = len(stacks) - 1
    per_roll = contests.throws(most)
    bits = times * per_roll.bit_length() + throws.bit_length()
    step = 300 + bits / 2 * per_roll.bit_length() / DIGIT_BITS**2
    contests.budget.spend(times * _pairs(contests, most) * step)
    contests.budget.spend(times * fraction_steps(bits))
    chances = [Fraction(sum(stacks[1:]), throws)]
    for _ in range(times):
        before, stacks = stacks, [0] * (most + 1)
        for size in range(1, most + 1):
            ways, counts = before[size] * contests.sides ** (most - size), contests.counts(size)
            for score in range(contests.fewest(size), size + 1):
                stacks[score] += ways * counts[score]
        throws *= per_roll
        chances.append(Fraction(sum(stacks[1:]), throws))
    return chances


def still_infected(
    contests: Contests, stacks: list[int], throws: int, times: int
) -> list[Fraction]:
    """The same for an infection, which keeps all its dice until a roll has no success."""
    beatable = range(1, min(len(stacks) - 1, contests.defense) + 1)
    per_roll = contests.throws(len(beatable))
    bits = times * per_roll.bit_length() + throws.bit_length()
    contests.budget.spend(times * fraction_steps(bits))
    holds = [
        per_roll - contests.counts(size)[0] * per_roll // contests.throws(size) for size in beatable
    ]
    holds.append(per_roll)
    ways = [*(stacks[size] for size in beatable), sum(stacks[len(beatable) + 1 :])]
    chances = []
    for _ in range(times + 1):
        chances.append(Fraction(sum(ways), throws))
        ways, throws = list(map(mul, ways, holds)), throws * per_roll
    return chances
