"""The kinds of value that a word can hold. Each reads its word and writes it back.

A command, trait or setting names its kind in its annotation: `Annotated[int, Number(0, 20)]`.
"""

import re
from collections.abc import Iterable
from typing import Annotated, Generic, TypeVar

from afflict.engine.language import limits
from afflict.engine.language.refusals import LimitExceeded, Malformed, Refused, shortened, unknown
from afflict.engine.language.words import quoted, split_list, split_pair, unquoted
from afflict.events import wording
from afflict.events.event import AnyState
from afflict.events.wording import folded

T = TypeVar("T")


class Kind(Generic[T]):
    label = "VALUE"
    """What stands for it in a usage line."""
    spans_words = False

    def parse(self, word: str, state: AnyState) -> T:
        raise NotImplementedError

    def show(self, value: T) -> str:
        return wording.spoken(value)

    def choices(self, state: AnyState) -> Iterable[str]:
        """Words to offer for completion."""
        return ()

    def continues(self, word: str) -> bool:
        """Where the kind `spans_words`: whether this next word belongs to the same value."""
        return False


class Number(Kind[int]):
    _PATTERN = re.compile(r"[+-]?[0-9]+")

    def __init__(self, low: int = 0, high: int = limits.POINTS, label: str = "N") -> None:
        self.low, self.high, self.label = low, high, label

    def parse(self, word: str, state: AnyState) -> int:
        if not (word.isascii() and word.isdigit()) and not self._PATTERN.fullmatch(word):
            raise Malformed(f'"{shortened(word)}" is not a whole number')
        if len(word) < 40 and self.low <= int(word) <= self.high:
            return int(word)
        raise LimitExceeded(f"{shortened(word)} is outside the range {self.low:,} to {self.high:,}")

    def show(self, value: int) -> str:
        return str(value)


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
    def __init__(self, what: str, *options: str, label: str = "") -> None:
        self.what, self.label = what, label or "|".join(options)
        self._options = {folded(option): option for option in options}

    def parse(self, word: str, state: AnyState) -> str:
        if option := self._options.get(folded(unquoted(word))):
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


class Duration(Kind[int]):
    """Whole milliseconds."""

    label = "DURATION"
    spans_words = True
    _ROUNDS = 0
    _UNITS_MS = {
        name: size_ms
        for names, size_ms in (
            ("ms millisecond milliseconds", 1),
            ("s sec secs second seconds", wording.SECOND_MS),
            ("m min mins minute minutes", wording.MINUTE_MS),
            ("h hr hrs hour hours", wording.HOUR_MS),
            ("d day days", wording.DAY_MS),
            ("w week weeks", 7 * wording.DAY_MS),
            ("y year years", wording.YEAR_MS),
            ("round rounds", _ROUNDS),
        )
        for name in names.split()
    }
    _PART = re.compile(r"([0-9]{1,30})(?:\.([0-9]{1,9}))? ?([a-z]+) ?")

    def __init__(self, shortest_ms: int = 1) -> None:
        self.shortest_ms = shortest_ms

    def parse(self, word: str, state: AnyState) -> int:
        text, total_ms, position = unquoted(word).lower(), 0, 0
        if text.isdecimal():
            units = "s, m, h, d, w, y or rounds"
            raise Malformed(f'"{shortened(word)}" is not a duration; add a unit: {units}')
        while position < len(text) or not text:
            part = self._PART.match(text, position)
            if not part or part[3] not in self._UNITS_MS or position > limits.NAME_LETTERS:
                raise Malformed(
                    f'"{shortened(word)}" is not a duration, such as 90s, 1h30m or 3 days'
                )
            whole, decimals, unit = part.groups("")
            unit_ms = self._UNITS_MS[unit] or state.settings.round_length
            ms, fraction = divmod(int(whole + decimals) * unit_ms, 10 ** len(decimals))
            if fraction:
                raise Malformed(f"{word} is not a whole number of milliseconds")
            total_ms, position = total_ms + ms, part.end()
        if total_ms > limits.CLOCK_MS:
            raise LimitExceeded(f"{word} is longer than the limit of 10,000 years")
        if total_ms < self.shortest_ms:
            raise Refused(f"{word} is too short; the least is {self.show(self.shortest_ms)}")
        return total_ms

    def show(self, value: int) -> str:
        return wording.duration(value)

    def continues(self, word: str) -> bool:
        return word[0].isdigit() or word.lower() in self._UNITS_MS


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
        if word[0] == word[-1] == '"' and word.count('"') == 2:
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


class CharacterName(Kind[str]):
    """Someone in play, read as the spelling that they were added with."""

    label = "NAME"

    def parse(self, word: str, state: AnyState) -> str:
        if word in state.characters:
            return word
        name = state.names.get(folded(unquoted(word)))
        if name is None:
            raise unknown("character", unquoted(word), state.characters, fixed=False)
        if name not in state.characters:
            raise Refused(f'no character "{name}": they were removed; `add` brings them back')
        return name

    def show(self, value: str) -> str:
        return quoted(value)

    def choices(self, state: AnyState) -> Iterable[str]:
        return map(quoted, state.characters)


class ListOf(Kind[tuple[T, ...]]):
    """Distinct values between commas. A `spaced` list may be separated by spaces too."""

    def __init__(self, item: Kind[T], *, least: int = 0, spaced: bool = False) -> None:
        self.item, self._least, self.spans_words = item, least, spaced
        self.label = f"{item.label}…" if spaced else f"{item.label},…"

    def parse(self, word: str, state: AnyState) -> tuple[T, ...]:
        words = [] if word.lower() == "none" else split_list(word, spaced=self.spans_words)
        if len(words) > limits.CHARACTERS:
            raise LimitExceeded(f"a list may hold at most {limits.CHARACTERS:,} values")
        values: dict[T, None] = {}
        for each in words:
            value = self.item.parse(each, state)
            if value in values:
                raise Refused(f"{self.item.show(value)} is named twice")
            values[value] = None
        if len(values) < self._least:
            raise Malformed(f"name at least {self._least}")
        return tuple(values)

    def show(self, value: tuple[T, ...]) -> str:
        return (" " if self.spans_words else ",").join(map(self.item.show, value)) or "none"

    def choices(self, state: AnyState) -> Iterable[str]:
        return self.item.choices(state)

    def continues(self, word: str) -> bool:
        return True


class OrNone(Kind[T | None]):
    """A value that `none` takes away."""

    def __init__(self, kind: Kind[T]) -> None:
        self._kind, self.label, self.spans_words = kind, kind.label, kind.spans_words

    def parse(self, word: str, state: AnyState) -> T | None:
        return None if word.lower() == "none" else self._kind.parse(word, state)

    def show(self, value: T | None) -> str:
        return "none" if value is None else self._kind.show(value)

    def choices(self, state: AnyState) -> Iterable[str]:
        return self._kind.choices(state)

    def continues(self, word: str) -> bool:
        return self._kind.continues(word)


NAME = CharacterName()
YES_NO = YesNo()

Name = Annotated[str, NAME]
Targets = Annotated[tuple[str, ...], ListOf(NAME, least=1)]
Count = Annotated[int, Number()]
Positive = Annotated[int, Number(1)]
Time = Annotated[int, Duration()]
Yes = Annotated[bool, YES_NO]
Flag = Annotated[bool, YesNo(bare=True)]
