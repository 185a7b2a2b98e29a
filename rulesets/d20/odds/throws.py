"""The chances of each kind of roll, for one victim: a save, damage, and a length of time."""

from collections import Counter
from collections.abc import Collection

from afflict.engine.language.late import DiceExpression
from afflict.rulesets.d20.course import (
    D20,
    Grade,
    damage_taken,
    fails_unrolled,
    graded,
    save_modifier,
)
from afflict.rulesets.d20.kinds import Harm, Span
from afflict.rulesets.d20.model import Affliction
from afflict.rulesets.d20.odds.series import CERTAIN, Arithmetic, Series
from afflict.rulesets.d20.state import Creature, Dose, World

Saves = dict[tuple[Grade, bool], Series]
"""By grade, and by whether it is a bad failure."""

_STEPS_AN_AMOUNT = 5_000


class Throws:
    """Each answer is kept, since a chain asks for the same few again and again."""

    def __init__(self, state: World, who: Creature, sums: Arithmetic) -> None:
        self._state, self._who, self._sums = state, who, sums
        self._thrown: dict[tuple[int, int], Series] = {}
        self._saves: dict[object, Saves] = {}
        self._damage: dict[tuple[Harm, bool], Series] = {}
        self._lengths: dict[Span, list[tuple[int, Series]]] = {}

    def save(
        self, affliction: Affliction, dose: Dose, exhaustion: int, conditions: Collection[str] = ()
    ) -> Saves:
        if dose.dc is None or not dose.saves or fails_unrolled(affliction.save, conditions):
            return {(Grade.FAILURE, False): CERTAIN}
        if (key := (id(affliction), dose, exhaustion)) not in self._saves:
            modifier = save_modifier(self._who.save[affliction.save], exhaustion)
            advantage = dose.advantage or affliction.kind in self._who.advantage
            worse, ways = affliction.bad_failure, dict[tuple[Grade, bool], int]()
            for face, count in enumerate(_faces(advantage, dose.disadvantage), 1):
                badly = worse is not None and dose.dc - face - modifier >= worse.by
                outcome = graded(affliction, face, face + modifier, dose.dc), badly
                ways[outcome] = ways.get(outcome, 0) + count
            total = sum(ways.values())
            self._saves[key] = {each: Series([count], total) for each, count in ways.items()}
        return self._saves[key]

    def _dice(self, dice: DiceExpression) -> Series:
        if (key := (dice.count, dice.sides)) not in self._thrown:
            self._thrown[key] = self._sums.dice(*key)
        return self._thrown[key]

    def damage(self, harm: Harm, *, saved: bool) -> Series:
        who, dice = self._who, harm.dice
        if harm.type in who.immune:
            return CERTAIN
        if (harm, saved) not in self._damage:
            resists, vulnerable = harm.type in who.resist, harm.type in who.vulnerable
            self._sums.budget.spend(dice.most * _STEPS_AN_AMOUNT)
            rolled = self._dice(dice)
            amounts = [
                damage_taken(amount, saved=saved, resists=resists, vulnerable=vulnerable)
                for amount in range(dice.least, dice.most + 1)
            ]
            ways = [0] * (amounts[-1] + 1)
            for amount, count in zip(amounts, rolled.ways, strict=True):
                ways[amount] += count
            self._damage[harm, saved] = Series(ways, rolled.total)
        return self._damage[harm, saved]

    def lengths(self, span: Span) -> list[tuple[int, Series]]:
        """Each number of milliseconds, with its chance."""
        if span not in self._lengths:
            dice, unit_ms = span.measured(self._state)
            rolled = self._dice(dice)
            ways = Counter[int]()
            for units, count in enumerate(rolled.ways, dice.least):
                ways[max(units, 1) * unit_ms] += count
            self._lengths[span] = [(ms, Series([n], rolled.total)) for ms, n in ways.items()]
        return self._lengths[span]


def _faces(advantage: bool, disadvantage: bool) -> Collection[int]:
    """The ways for each face, from 1 up, to be the one that counts."""
    if advantage == disadvantage:
        return [1] * D20
    return range(1, 2 * D20, 2) if advantage else range(2 * D20 - 1, 0, -2)
