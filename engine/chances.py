"""What a ruleset's odds are made of: the question, exact figures, and a bound on the work."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from math import gcd
from typing import Any, NamedTuple, Self

from afflict.engine.language.kinds import Kind
from afflict.engine.language.names import NAME
from afflict.engine.language.refusals import LimitExceeded, Malformed, Refused, shortened
from afflict.engine.language.words import unquoted
from afflict.events.event import AnyState, Frozen
from afflict.events.wording import HOUR_MS, MINUTE_MS, duration, folded

MOST_ROWS = 2_000
MOST_STEPS = 15 * 10**9
"""A step is one operation on one digit of a big number: about a nanosecond."""
MOST_STEPS_AS_IT_GOES = 3 * 10**9
"""For work whose size cannot be told beforehand, which is refused only once this much is done."""
DIGIT_BITS = 30
VERSUS = ("vs", "vs.", "v")
_PRINTABLE = 10**600
"""`str` may refuse a longer integer, and Decimal does not."""


class TooLarge(LimitExceeded):
    """An exact answer would take too long."""


class NobodyNamed(Refused):
    """A question is about someone who is not in play."""


class Budget:
    """Work is counted before it is done, and never timed, so a refusal is quick and repeatable."""

    def __init__(self, steps: int = MOST_STEPS, whole: "Budget | None" = None) -> None:
        self._left: float = steps
        self._whole = whole

    def part(self, steps: int) -> "Budget":
        """A budget for one piece of the work, whose steps count against this one too."""
        return Budget(steps, self)

    def spend(self, steps: float) -> None:
        if steps > self._left:
            raise TooLarge(
                "that is too large to work out exactly; ask about fewer dice, hit points or "
                "days, or let `afflict simulate` estimate it"
            )
        self._left -= steps
        if self._whole:
            self._whole.spend(steps)


def fraction_steps(bits: float) -> float:
    """Reducing a fraction and writing it out both grow with the square of its length."""
    return 5_000 + 8 * (bits / DIGIT_BITS) ** 2


def exact_text(top: int, bottom: int) -> str:
    """A fraction in lowest terms."""
    common = gcd(top, bottom)
    top, bottom = top // common, bottom // common
    if bottom < _PRINTABLE > top:
        return f"{top}" if bottom == 1 else f"{top}/{bottom}"
    return f"{Decimal(top)}" if bottom == 1 else f"{Decimal(top)}/{Decimal(bottom)}"


def percent(chance: float) -> str:
    """Never rounded to 0% or 100%, which would say that it is certain."""
    if chance in (0, 1):
        return f"{chance:.0%}"
    return "<0.01%" if chance < 0.0001 else ">99.99%" if chance > 0.9999 else f"{chance:.2%}"


def sure_percent(chance: Fraction) -> str:
    """A float may round to 0 or 1 where its fraction does not."""
    return percent(float(chance) if chance in (0, 1) else min(max(float(chance), 1e-9), 1 - 1e-9))


def rough_duration(ms: float) -> str:
    """A mean time, to a tenth of a second, or to the minute once it is over an hour."""
    step_ms = MINUTE_MS if ms >= HOUR_MS else 100
    return duration(round(ms / step_ms) * step_ms)


class Exact(Frozen):
    exact: str | None
    """A fraction in lowest terms, such as `7/12`. None for what is known only in floating point."""

    @property
    def fraction(self) -> Fraction | None:
        if self.exact is None:
            return None
        top, _, bottom = self.exact.partition("/")
        return Fraction(int(Decimal(top)), int(Decimal(bottom or 1)))


class Figure(Exact):
    """A mean or a chance. One that is infinite has neither a value nor a fraction."""

    value: float | None
    label: str
    is_chance: bool = False
    is_time: bool = False
    """Whether the value is in milliseconds."""

    @classmethod
    def mean(cls, label: str, value: Fraction | None, *, is_time: bool = False) -> Self:
        if value is None:
            return cls(None, None, label, is_time=is_time)
        if value.numerator.bit_length() - value.denominator.bit_length() > 1000:
            raise TooLarge(f"the {label} has over 300 digits; give a limit, such as hp=N")
        return cls(exact_text(*value.as_integer_ratio()), float(value), label, is_time=is_time)

    @classmethod
    def chance(cls, label: str, value: Fraction) -> Self:
        return cls(exact_text(*value.as_integer_ratio()), float(value), label, is_chance=True)


class Outcome(Exact):
    value: int
    chance: float
    or_more: bool = False
    """Whether it stands for a long tail: this value and all above it."""


class Distribution(Frozen):
    label: str
    outcomes: tuple[Outcome, ...]
    is_time: bool = False
    """Whether the values are in milliseconds."""

    @classmethod
    def exactly(cls, label: str, chances: Iterable[tuple[int, Fraction]]) -> Self:
        ratios = ((value, *chance.as_integer_ratio()) for value, chance in chances if chance)
        return cls(label, tuple(Outcome(exact_text(n, d), value, n / d) for value, n, d in ratios))

    @classmethod
    def counted(cls, label: str, ways: Iterable[tuple[int, int]], total: int) -> Self:
        """From the number of ways, out of a total, in which each value comes up."""
        outcomes = [Outcome(exact_text(n, total), value, n / total) for value, n in ways if n]
        return cls(label, tuple(outcomes))

    @classmethod
    def roughly(cls, label: str, chances: Sequence[float]) -> Self:
        """From the chances of 0, 1, 2… in floating point, with the last 0.01% as one outcome."""
        outcomes, left = [], 1.0
        for value, chance in enumerate(chances):
            if 1e-9 < left - chance < 1e-4:
                outcomes.append(Outcome(None, value, left, or_more=True))
                break
            if chance > 1e-15:
                outcomes.append(Outcome(None, value, chance))
            left -= chance
        return cls(label, tuple(outcomes))


class Case(Frozen):
    """The odds for one choice of numbers."""

    given: dict[str, int]
    figures: dict[str, Figure]
    never_ends: bool = False
    """Whether there is any chance that the effect goes on for ever, unless someone steps in."""
    distributions: dict[str, Distribution] = {}
    notes: tuple[str, ...] = ()


class Question(NamedTuple):
    words: list[str]
    options: dict[str, Any]
    state: AnyState
    """A campaign's cast and house rules, with any given in the question."""


class Oddsmaker(NamedTuple):
    """How a ruleset answers questions. The module that `Ruleset.odds` names has an `ODDSMAKER`."""

    options: Mapping[str, Kind[Any]]
    answer: Callable[[Question], list[Case]]
    """One case, or a row for each choice from the ranges in the question."""
    subjects: Callable[[AnyState], Iterable[str]]
    """The words that its questions begin with. They decide which ruleset is asked."""
    other_subjects: re.Pattern[str] | None = None
    """First words that are too many to list."""

    def knows(self, word: str, state: AnyState) -> bool:
        if self.other_subjects and self.other_subjects.fullmatch(word):
            return True
        return folded(unquoted(word)) in self.subjects(state)


class Span:
    """`13`, or `3-20` with both ends included."""

    _PATTERN = re.compile(r"([+-]?[0-9]{1,40})(?:(?:-|–|\.\.)([+-]?[0-9]{1,40}))?")

    def __init__(self, low: int, high: int) -> None:
        self._low, self._high = low, high

    @classmethod
    def fits(cls, word: str) -> bool:
        return cls._PATTERN.fullmatch(word) is not None

    def read(self, word: str) -> range:
        match = self._PATTERN.fullmatch(word)
        if not match:
            raise Malformed(f'"{shortened(word)}" is not a number or a range, such as 3-20')
        first, last = int(match[1]), int(match[2] or match[1])
        if min(first, last) < self._low or max(first, last) > self._high:
            raise LimitExceeded(f"{word} is outside the range {self._low:,} to {self._high:,}")
        if first > last:
            raise Malformed(f"the range {word} runs backwards; write {last}-{first}")
        return range(first, last + 1)


def character_named(word: str, state: AnyState) -> Any:
    """The character whom a question is about, or None if it gives numbers."""
    if Span.fits(word) or not state.characters:
        return None
    try:
        who = state.characters[NAME.parse(word, state)]
    except Refused as error:
        raise NobodyNamed(str(error)) from None
    if who.appearance is not None:
        raise Refused(f"{who.name}'s numbers are the GM's secret")
    return who


def check_rows(count: int) -> None:
    if count > MOST_ROWS:
        raise LimitExceeded(f"a table may have at most {MOST_ROWS:,} rows; narrow the ranges")
