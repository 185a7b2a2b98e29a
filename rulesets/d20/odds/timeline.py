"""A chain of chances followed in order of time: how long it lasts, and where it stands by then."""

from collections.abc import Callable, Hashable
from fractions import Fraction
from heapq import heappop, heappush
from itertools import chain
from typing import Self

from afflict.engine.chances import Budget, fraction_steps
from afflict.rulesets.d20.odds.chains import Chain, End, Move, Place, Totals
from afflict.rulesets.d20.odds.series import CERTAIN, NEVER, Arithmetic, Series


class Timeline:
    """With no `hp`, damage is counted only if it is wanted `by_damage`."""

    def __init__(
        self,
        first: Hashable,
        place: Callable[[Hashable], Place],
        hp: int | None,
        budget: Budget,
        *,
        by_damage: bool = False,
    ) -> None:
        self._place, self._hp, self._sums = place, hp, Arithmetic(budget, hp)
        self._by_damage = by_damage or hp is not None
        self._times_ms: list[int] = []
        self._due: dict[int, dict[Hashable, Series]] = {}
        self._ends = dict.fromkeys(End, NEVER)
        self._dead = Fraction()
        self.stops: dict[int, Fraction] = {}
        """By time, the chance that it is over then, or that the victim goes down or dies."""
        self.going = Fraction(1)
        self._arrive(first, 0, CERTAIN)

    @classmethod
    def of(cls, places: Chain, hp: int | None, budget: Budget, *, by_damage: bool = False) -> Self:
        return cls(next(iter(places)), places.__getitem__, hp, budget, by_damage=by_damage)

    def follow(self, until_ms: int, negligible: float) -> None:
        """Up to and including an instant, or until it is all but certain to have stopped."""
        while self._times_ms and self._times_ms[0] <= until_ms and float(self.going) > negligible:
            now_ms = heappop(self._times_ms)
            stopping = NEVER
            for key, before in self._due.pop(now_ms).items():
                for move in self._place(key).moves:
                    if stops := self._take(move, before, now_ms):
                        stopping = self._sums.either(stopping, stops)
            self._sums.budget.spend(3 * fraction_steps(stopping.total.bit_length()))
            chance = stopping.chance
            self.stops[now_ms] = self.stops[now_ms] + chance if now_ms in self.stops else chance
            self.going -= chance

    def _take(self, move: Move, before: Series, now_ms: int) -> Series | None:
        """Gives the chance that it stops with this move, if there is any."""
        to, chances = move
        after = self._sums.both(
            before, chances if self._by_damage else chances.whatever_the_damage()
        )
        if isinstance(to, End):
            self._ends[to] = self._sums.either(self._ends[to], after)
        elif any(after.ways):
            self._arrive(to, now_ms, after)
        stopping = sum(before.ways) * sum(chances.ways)
        if to is End.DEAD:
            self._dead += Fraction(stopping, after.total)
        elif to is End.ENDLESS or not isinstance(to, End):
            stopping -= sum(after.ways)  # What is left went past the hit points.
        return Series([stopping], after.total) if stopping else None

    def _arrive(self, key: Hashable, now_ms: int, chances: Series) -> None:
        due_ms = now_ms + self._place(key).wait_ms
        if due_ms not in self._due:
            heappush(self._times_ms, due_ms)
        then = self._due.setdefault(due_ms, {})
        then[key] = self._sums.either(then.get(key, NEVER), chances)

    def totals(self, until_ms: int, negligible: float = 0) -> Totals:
        """As things stand at an instant, where `endless` is the chance that it still goes on."""
        self.follow(until_ms, negligible)
        damage = NEVER
        for chances in chain(self._ends.values(), *map(dict.values, self._due.values())):
            damage = self._sums.either(damage, chances)
        fallen = 1 - damage.chance
        mean = damage.mean().chance + fallen * (self._hp or 0)
        mean_ms = sum((ms * chance for ms, chance in self.stops.items()), Fraction())
        going = self.going if self.going > negligible else Fraction()
        down = fallen + self._ends[End.DOWN].chance
        return Totals(damage, mean, mean_ms + going * until_ms, down, self._dead, going)
