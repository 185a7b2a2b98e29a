"""Chances by amount of damage, as power series with whole coefficients over one denominator."""

from fractions import Fraction
from itertools import accumulate, count, zip_longest
from math import gcd
from operator import mul, sub

from msgspec import Struct

from afflict.engine.chances import DIGIT_BITS, Budget


class Series(Struct, frozen=True, gc=False):
    ways: list[int]
    """For 0, 1, 2… damage."""
    total: int

    @property
    def chance(self) -> Fraction:
        return Fraction(sum(self.ways), self.total)

    def whatever_the_damage(self) -> "Series":
        return Series([sum(self.ways)], self.total)

    def mean(self) -> "Series":
        """Each amount of damage, weighed by its chance."""
        return Series([sum(map(mul, self.ways, count()))], self.total)


NEVER, CERTAIN = Series([], 1), Series([1], 1)


class Arithmetic:
    """Every result is cut off at `limit` damage, where the victim falls, and is paid for."""

    def __init__(self, budget: Budget, limit: int | None = None) -> None:
        self.budget, self.limit = budget, limit

    def _pay(self, operations: int, one: int, other: int) -> None:
        digits = (1 + one.bit_length() / DIGIT_BITS) * (1 + other.bit_length() / DIGIT_BITS)
        self.budget.spend(10_000 + operations * (150 + 4 * digits))

    def dice(self, number: int, sides: int) -> Series:
        """The sum of some dice, counted from the least that they can show."""
        self.budget.spend(number**2 * sides * (100 + number * sides.bit_length() / DIGIT_BITS))
        ways, padding = [1], [0] * sides
        for _ in range(number):
            sums = list(accumulate(ways + padding[1:]))
            ways = list(map(sub, sums, padding + sums))
        return Series(ways, sides**number)

    def either(self, one: Series, other: Series) -> Series:
        if not one.ways:
            return other
        self._pay(len(one.ways) + len(other.ways) + 2, one.total, other.total)
        common = gcd(one.total, other.total)
        ours, theirs = other.total // common, one.total // common
        pairs = zip_longest(one.ways, other.ways, fillvalue=0)
        return Series([a * ours + b * theirs for a, b in pairs], one.total * ours)

    def both(self, one: Series, other: Series) -> Series:
        """One thing and then another."""
        if one is CERTAIN and self.limit is None:
            return other
        short, long = (one, other) if len(one.ways) < len(other.ways) else (other, one)
        self._pay(len(short.ways) * len(long.ways), one.total, other.total)
        total = one.total * other.total
        if len(short.ways) == 1:
            factor = short.ways[0]
            return Series([ways * factor for ways in long.ways[: self.limit]], total)
        size = len(short.ways) + len(long.ways) - 1 if short.ways else 0
        ways = [0] * min(size, self.limit or size)
        for start, factor in enumerate(short.ways[: self.limit]):
            if factor:
                end = start + len(long.ways)
                ways[start:end] = [a + b * factor for a, b in zip(ways[start:end], long.ways)]  # noqa: B905
        return Series(ways, total)

    def repeated(self, first: Series, loop: Series) -> Series:
        """One thing and then any number of turns of a loop: `first / (1 - loop)`."""
        leaves, harms = loop.total - loop.ways[0], loop.ways[1 : self.limit]
        if not any(harms):
            return self._reduced(self.both(first, Series([loop.total], leaves)))
        assert self.limit is not None
        self.budget.spend(self.limit * leaves.bit_length() * self.limit / DIGIT_BITS * 8)
        # Each amount follows from the smaller ones. This scale makes every division exact.
        scale, common = leaves**self.limit, first.total
        self._pay(self.limit * (len(harms) + 2), scale * common, loop.total)
        self._pay(len(first.ways) * 4, scale * common, scale)
        given, ways, reach = scale * loop.total, list[int](), -len(harms) - 1
        for start, _ in zip_longest(first.ways[: self.limit], range(self.limit), fillvalue=0):
            ways.append((start * given + sum(map(mul, harms, ways[:reach:-1]))) // leaves)
        return self._reduced(Series(ways, scale * common))

    def _reduced(self, series: Series) -> Series:
        self._pay(4 + len(series.ways) // 4, series.total, series.total)
        common = gcd(series.total, *series.ways[::-1])
        return Series([ways // common for ways in series.ways], series.total // common)
