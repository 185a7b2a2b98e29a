"""Counting the ways a contest can fall, for every size of attack against one defense at once.

Both sides lay out their dice a face at a time, from the highest down, with the winner of ties
going first. An attack die succeeds if it takes its rank before a defense die does. So all that
matters of the past is how many dice each side has laid, and only while some rank is still open.

A count is a polynomial whose exponent is the number of successes, packed into one integer: adding
two is one addition, and scoring a success is a shift.
"""

from collections.abc import Sequence
from math import comb, log2
from operator import add, mul

from afflict.engine.chances import DIGIT_BITS, Budget
from afflict.rulesets.dice_pool.settings import Settings

_Grid = Sequence[Sequence[int]]


def _lay(ways: Sequence[int]) -> list[int]:
    """Let any number of further dice show this face: the binomial transform, by Pascal's rule."""
    laid = []
    while ways:
        laid.append(ways[0])
        ways = list(map(add, ways, ways[1:]))
    return laid


def _completions(pool: int, faces: int, ranks: int) -> list[int]:
    """For each number of dice laid: the ways to pick them, and to give the rest lower faces."""
    return [comb(pool, laid) * faces ** (pool - laid) for laid in range(min(ranks, pool + 1))]


class Contests:
    def __init__(self, most_dice: int, defense: int, settings: Settings, budget: Budget) -> None:
        self.defense, self.sides, self.budget = defense, settings.die_sides, budget
        self.die_bits = log2(self.sides)
        self._ranks = ranks = min(most_dice, defense)
        self._width = (self.sides ** (most_dice + defense)).bit_length()
        self._digits = ranks * self._width / DIGIT_BITS
        self._counts: dict[int, list[int]] = {}
        budget.spend(self.sides * ranks**2 * (ranks + defense / 3) * (50 + self._digits / 2))
        self._gains = self._sweep(settings.ties == "attacker")

    def _sweep(self, ties_hit: bool) -> list[list[int]]:
        """What the attacker scores, by the faces left to them and the dice that they have laid.

        The grid holds only the throws with a rank still open. One leaves it at the attacker's step
        by taking every open rank, so that step scores what was at stake before it, less what
        still is after. One that leaves at the defender's step scores no more.
        """
        ranks, width = self._ranks, self._width
        grid: _Grid = [[int(i == j == 0) for i in range(ranks)] for j in range(ranks)]
        # Shifting by its open ranks makes a count stand still while the attacker lays dice.
        shifts = [[(ranks - max(i, j)) * width for i in range(ranks)] for j in range(ranks)]
        gains = [[0] * ranks for _ in range(self.sides + 1)]
        for face in range(self.sides, 0, -1):
            if not (ties_hit and face == self.sides):
                grid = list(zip(*map(_lay, zip(*grid, strict=True)), strict=True))
            rest = _completions(self.defense, face if ties_hit else face - 1, ranks)
            before, grid = grid, []
            for ways, row, shift in zip(rest, before, shifts, strict=True):
                hoped = list(map(int.__lshift__, row, shift))
                still_hoped = _lay(hoped)
                laid = list(map(int.__rshift__, still_hoped, shift))
                grid.append(laid)
                for i in range(ranks):
                    gains[face][i] += ways * (hoped[i] - row[i])
                    gains[face - 1][i] -= ways * (still_hoped[i] - laid[i])
        return gains

    def throws(self, dice: int) -> int:
        """How many ways both pools can fall."""
        throws: int = self.sides ** (dice + self.defense)
        return throws

    def counts(self, dice: int) -> list[int]:
        """How many of those give 0, 1, 2… successes."""
        if dice not in self._counts:
            ranks, width, mask = self._ranks, self._width, (1 << self._width) - 1
            weight_digits = 2 + dice * self.die_bits / DIGIT_BITS
            self.budget.spend(self.sides * ranks * (500 + self._digits * weight_digits))
            packed = self.throws(dice)
            for faces, gains in enumerate(self._gains):
                packed += sum(map(mul, gains, _completions(dice, faces, ranks)))
            paired = min(dice, ranks)
            scored = [packed >> wins * width & mask for wins in range(paired + 1)]
            self._counts[dice] = [0] * (dice - paired) + scored
        return self._counts[dice]

    def fewest(self, dice: int) -> int:
        """The fewest successes that there can be: the unopposed dice."""
        return max(dice - self.defense, 0)
