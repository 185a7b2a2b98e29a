"""The kinds of value that a word can hold. Each reads its word and writes it back.

A command, trait or setting names its kind in its annotation: `Annotated[int, Number(0, 20)]`.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Generic, TypeVar

from afflict.engine.language import limits
from afflict.engine.language.late import DiceExpression, Late, Several, Thrown
from afflict.engine.language.refusals import (
    LimitExceeded,
    Malformed,
    Refused,
    only_beginning,
    shortened,
    unknown,
)
from afflict.engine.language.words import quoted, split_list, split_pair, unquoted
from afflict.events import wording
from afflict.events.event import AnyState
from afflict.events.wording import folded

T = TypeVar("T")


class Kind(Generic[T]):
    label = "VALUE"
    """What stands for it in a usage line."""
    spans_words = False
    takes_pairs = False
    """Whether a word such as `John=17` is one of its own, and no option."""
    names_characters = False
    """Whether its values are, or hold, the names of characters."""
    unsigned = False
    """Whether it is a number that cannot be negative, so that a sign in `set` means a change."""

    def parse(self, word: str, state: AnyState) -> T:
        raise NotImplementedError

    def read(self, word: str, state: AnyState) -> T | Late:
        """As `parse`, for a word of a command, whose value may be worked out later."""
        return self.parse(word, state)

    def read_item(self, word: str, state: AnyState) -> T | Several:
        """As `parse`, for a word of a list, where it may stand for several values."""
        return self.parse(word, state)

    def spell_out(self, word: str, state: AnyState) -> str:
        """A word in full, where it is the beginning of just one choice."""
        try:
            self.read(word, state)
        except Refused:
            return self._whole(word, state)
        return word

    def _whole(self, word: str, state: AnyState) -> str:
        choices = map(unquoted, self.choices(state))
        whole = only_beginning(self.label.lower(), unquoted(word), choices)
        return quoted(whole) if whole else word

    def show(self, value: T) -> str:
        return wording.spoken(value)

    def spelling(self, value: T | Late) -> str:
        return value.text if isinstance(value, Late) else self.show(value)

    def choices(self, state: AnyState) -> Iterable[str]:
        """Words to offer for completion."""
        return ()

    def continues(self, word: str) -> bool:
        """Where the kind `spans_words`: whether this next word belongs to the same value."""
        return False

    def is_closed(self, word: str) -> bool:
        """Where the kind `spans_words`: whether a value that begins with this word ends with it."""
        return False


class Number(Kind[int]):
    _PATTERN = re.compile(r"[+-]?[0-9]+")

    def __init__(self, low: int = 0, high: int = limits.POINTS, label: str = "N") -> None:
        self.low, self.high, self.label = low, high, label
        self.unsigned = low >= 0

    def parse(self, word: str, state: AnyState) -> int:
        if not (word.isascii() and word.isdigit()) and not self._PATTERN.fullmatch(word):
            raise Malformed(f'"{shortened(word)}" is not a whole number')
        if len(word) < 40 and self.low <= int(word) <= self.high:
            return int(word)
        raise LimitExceeded(f"{shortened(word)} is outside the range {self.low:,} to {self.high:,}")

    def show(self, value: int) -> str:
        return str(value)


class Amount(Number):
    """A number that a command may give as dice, such as `2d8+2`. The engine rolls them."""

    def read(self, word: str, state: AnyState) -> int | Late:
        if word.isdigit() or not (dice := DiceExpression.read(word)):
            return self.parse(word, state)
        if dice.most > self.high:
            raise LimitExceeded(f"{dice} could come to more than the limit of {self.high:,}")
        return Thrown(str(dice), dice, least=self.low)


class DiceKind(Kind[DiceExpression]):
    """Dice or a plain number, which the rule itself rolls, perhaps again and again."""

    label = "DICE"

    def parse(self, word: str, state: AnyState) -> DiceExpression:
        if word.isdigit():
            return DiceExpression(0, 0, Number().parse(word, state))
        if dice := DiceExpression.read(word):
            return dice
        raise Malformed(f'"{shortened(word)}" is not dice or a number, such as 2d6+1 or 5')


class Percent(Number):
    spans_words = True

    def __init__(self) -> None:
        super().__init__(0, 10_000, "N%")

    def parse(self, word: str, state: AnyState) -> int:
        if not word.endswith("%"):
            raise Malformed(f'"{shortened(word)}" is not a percentage, such as 50%')
        return super().parse(word[:-1].rstrip(), state)

    def show(self, value: int) -> str:
        return f"{value}%"

    def continues(self, word: str) -> bool:
        return word == "%"


class Choice(Kind[str]):
    """One of some words. `aliases` are other words that are read as one of them."""

    def __init__(
        self, what: str, *options: str, label: str = "", aliases: Mapping[str, str] | None = None
    ) -> None:
        self.what, self.label = what, label or "|".join(options)
        self._options = {folded(option): option for option in options}
        self._readings = {**(aliases or {}), **self._options}

    def parse(self, word: str, state: AnyState) -> str:
        if option := self._readings.get(folded(unquoted(word))):
            return option
        raise unknown(self.what, word, self._options.values())

    def choices(self, state: AnyState) -> Iterable[str]:
        return self._options.values()


class YesNo(Kind[bool]):
    """As an option, its bare key means yes. A `bare` one is also written that way."""

    label = "yes|no"

    def __init__(self, *, bare: bool = False) -> None:
        self.bare = bare

    def parse(self, word: str, state: AnyState) -> bool:
        if word.lower() not in ("yes", "no"):
            raise Malformed(f'"{shortened(word)}" is neither yes nor no')
        return word.lower() == "yes"

    def choices(self, state: AnyState) -> Iterable[str]:
        return ("yes", "no")


class Label(Kind[str]):
    """A name that the user makes up. A `caseless` one is kept in its folded form."""

    def __init__(self, label: str, *, caseless: bool = False) -> None:
        self.label, self._caseless = label, caseless

    def parse(self, word: str, state: AnyState) -> str:
        text = folded(unquoted(word)) if self._caseless else unquoted(word)
        if len(text) > limits.NAME_LETTERS:
            raise LimitExceeded(f"a name may have at most {limits.NAME_LETTERS} letters")
        if not text:
            raise Malformed("a name cannot be empty")
        if word[0] == word[-1] == '"' and len(split_list(word)) == 1:
            return text
        if "," in word:
            raise Malformed(f'"{text}" is a list, and one name is needed; quote it if it is a name')
        if '"' in word:
            raise Malformed(f"the quotes in {shortened(word)} must go around the whole name")
        if split_pair(word):
            raise Malformed(f'a value is missing before "{text}"; quote it if it is a name')
        return text

    def show(self, value: str) -> str:
        return quoted(value)


class KnownLabel(Label):
    """A made-up name that is already in use, so that it may be cut to its beginning."""

    def spell_out(self, word: str, state: AnyState) -> str:
        return self._whole(word, state)


class OrNone(Kind[T | None]):
    """A value that `none` takes away."""

    def __init__(self, kind: Kind[T]) -> None:
        self._kind, self.label, self.spans_words = kind, kind.label, kind.spans_words
        self.unsigned, self.names_characters = kind.unsigned, kind.names_characters

    def parse(self, word: str, state: AnyState) -> T | None:
        return None if word.lower() == "none" else self._kind.parse(word, state)

    def read(self, word: str, state: AnyState) -> T | Late | None:
        return None if word.lower() == "none" else self._kind.read(word, state)

    def spell_out(self, word: str, state: AnyState) -> str:
        return word if word.lower() == "none" else self._kind.spell_out(word, state)

    def show(self, value: T | None) -> str:
        return "none" if value is None else self._kind.show(value)

    def choices(self, state: AnyState) -> Iterable[str]:
        return self._kind.choices(state)

    def continues(self, word: str) -> bool:
        return self._kind.continues(word)

    def is_closed(self, word: str) -> bool:
        return word.lower() == "none" or self._kind.is_closed(word)


YES_NO = YesNo()
DICE = DiceKind()
Count = Annotated[int, Amount()]
Positive = Annotated[int, Number(1)]
Yes = Annotated[bool, YES_NO]
Flag = Annotated[bool, YesNo(bare=True)]
