"""Values that the log keeps as they were typed, so that `amend` works them out afresh."""

import re
from typing import Any, Self

from afflict.engine.language import limits
from afflict.engine.language.refusals import LimitExceeded, Malformed, shortened
from afflict.events.event import Frozen

_DICE = re.compile(r"([0-9]{0,9})d([0-9]{1,9})([+-][0-9]{1,9})?", re.IGNORECASE)


class DiceExpression(Frozen, array_like=True):
    """So many dice and a bonus, as in `2d8+2`. With no dice, it is a plain number."""

    count: int
    sides: int
    bonus: int = 0

    @classmethod
    def read(cls, word: str) -> Self | None:
        """None for a word that does not look like dice."""
        if not (match := _DICE.fullmatch(word)):
            return None
        dice = cls(int(match[1] or 1), int(match[2]), int(match[3] or 0))
        if not dice.count or dice.sides < 2:
            raise Malformed(f'"{shortened(word)}" needs at least one die, of at least two sides')
        if dice.count > limits.POOL_DICE or dice.sides > limits.DIE_SIDES:
            raise LimitExceeded(
                f"a roll may have at most {limits.POOL_DICE:,} dice, "
                f"of at most {limits.DIE_SIDES:,} sides"
            )
        return dice

    @property
    def least(self) -> int:
        return self.count + self.bonus

    @property
    def most(self) -> int:
        return self.count * self.sides + self.bonus

    def __str__(self) -> str:
        if not self.count:
            return str(self.bonus)
        return f"{self.count}d{self.sides}" + (f"{self.bonus:+}" if self.bonus else "")


class Late(Frozen):
    text: str
    """How the log spells it."""


class Worded(Late):
    """A value that is known at once, but only for now: `3 rounds`, or a list with a group in it."""

    value: Any


class Several(Late):
    """A group or a list where a command takes one character. It is played for each in turn."""

    members: tuple[Any, ...]


class Thrown(Late):
    """Dice in place of a number. The result counts so many `unit`s, and is at least `least`."""

    dice: DiceExpression
    unit: int = 1
    least: int = 0


class Change(Late):
    """A signed value in `set`."""

    sign: int
    amount: int | Thrown


def known(value: Any) -> Any:
    """A value without its wording."""
    return value.value if isinstance(value, Worded) else value
