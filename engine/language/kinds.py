"""The kinds of value that a word can hold. Each reads its word and writes it back.

A command, trait or setting names its kind in its annotation: `Annotated[int, Number(0, 20)]`.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Generic, TypeVar

from afflict.engine.language import limits
from afflict.engine.language.late import DiceExpression, Late, Several, Thrown, Worded, known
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


class Duration(Kind[int]):
    """Whole milliseconds. In a command, rounds stay rounds, and the count may be dice."""

    label = "DURATION"
    spans_words = unsigned = True
    _ROUNDS = 0
    _UNITS_MS = {
        name: size_ms
        for names, size_ms in (
            ("ms millisecond milliseconds", 1),
            ("s sec secs second seconds", wording.SECOND_MS),
            ("m min mins minute minutes", wording.MINUTE_MS),
            ("h hr hrs hour hours", wording.HOUR_MS),
            ("d day days", wording.DAY_MS),
            ("w wk wks week weeks", 7 * wording.DAY_MS),
            ("mo month months", 30 * wording.DAY_MS),
            ("y yr yrs year years", wording.YEAR_MS),
            ("round rounds", _ROUNDS),
        )
        for name in names.split()
    }
    _PART = re.compile(r"([0-9]{1,30})(?:\.([0-9]{1,9}))? ?([a-z]+)(?:[, ] ?(?:and )?(?=.))?")
    _DICE = re.compile(r"([0-9]*d[0-9]+(?:[+-][0-9]+)?) ([a-z]+)")
    _LIKE_DICE = re.compile(r"(?<![a-z])d[0-9]+(?:$|[ ,+-]|[dwy]|[a-z]{3})")

    def __init__(self, shortest_ms: int = 1) -> None:
        self.shortest_ms = shortest_ms

    def parse(self, word: str, state: AnyState) -> int:
        return self._total_ms(word, state)[0]

    def read(self, word: str, state: AnyState) -> int | Late:
        match = self._DICE.fullmatch(unquoted(word).lower())
        if match and match[2] in self._UNITS_MS and (dice := DiceExpression.read(match[1])):
            unit_ms = self.parse(f"1 {match[2]}", state)
            self._check(word, max(dice.most * unit_ms, self.shortest_ms))
            return Thrown(f"{dice} {match[2]}", dice, unit_ms, min(self.shortest_ms, 1))
        total_ms, has_rounds = self._total_ms(word, state)
        return Worded(unquoted(word).lower(), total_ms) if has_rounds else total_ms

    def _total_ms(self, word: str, state: AnyState) -> tuple[int, bool]:
        """The length, and whether any of it was given in rounds."""
        text, total_ms, position, has_rounds = unquoted(word).lower(), 0, 0, False
        if text.isdecimal():
            units = "s, m, h, d, w, y or rounds"
            raise Malformed(f'"{shortened(word)}" is not a duration; add a unit: {units}')
        if self._LIKE_DICE.search(text):
            raise Malformed(
                f'"{shortened(word)}" looks like dice, which a command takes only with a space '
                "and one unit, as in 1d4 hours; for a day and four hours, write 1d4h"
            )
        while position < len(text) or not text:
            part = self._PART.match(text, position)
            if not part or part[3] not in self._UNITS_MS or position > limits.NAME_LETTERS:
                raise Malformed(
                    f'"{shortened(word)}" is not a duration, such as 90s, 1h30m or 3 days'
                )
            whole, decimals, unit = part.groups("")
            has_rounds |= self._UNITS_MS[unit] == self._ROUNDS
            unit_ms = self._UNITS_MS[unit] or state.settings.round_length
            ms, fraction = divmod(int(whole + decimals) * unit_ms, 10 ** len(decimals))
            if fraction:
                raise Malformed(f"{word} is not a whole number of milliseconds")
            total_ms, position = total_ms + ms, part.end()
        self._check(word, total_ms)
        return total_ms, has_rounds

    def _check(self, word: str, total_ms: int) -> None:
        if total_ms > limits.CLOCK_MS:
            raise LimitExceeded(f"{word} is longer than the limit of 10,000 years")
        if total_ms < self.shortest_ms:
            raise Refused(f"{word} is too short; the least is {self.show(self.shortest_ms)}")

    def show(self, value: int) -> str:
        return wording.duration(value)

    def continues(self, word: str) -> bool:
        first = word.partition(",")[0].lower()
        return word[0].isdigit() or first in self._UNITS_MS or first == "and"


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


class CharacterName(Kind[str]):
    """Someone in play, read as the spelling that they now have.

    With `several`, a group or a list may stand here, and the command is played for each.
    """

    label = "NAME"
    names_characters = True
    _CUT_WITH_NUMBER = re.compile(r"([^0-9#]{1,200})([0-9]+)")
    _NUMBERED = re.compile(r" ?#(?=[0-9]+$)")

    def __init__(self, *, several: bool = False) -> None:
        self._several = several

    def parse(self, word: str, state: AnyState) -> str:
        if word in state.characters and '"' not in word:
            return word
        typed = unquoted(word)
        for key in map(folded, (typed, self._NUMBERED.sub("", typed))):
            if (name := state.names.get(key)) in state.characters:
                return str(name)
        raise self._missing(typed, state)

    def _missing(self, typed: str, state: AnyState) -> Refused:
        if members := state.group(typed):
            some = wording.joined(each.name for each in members)
            return Refused(f"{typed} is a group, and one character is needed here: {some}")
        if (name := state.renamed.get(folded(typed))) in state.characters:
            return Refused(f'no character "{typed}": they are now called {name}')
        unspaced = self._NUMBERED.sub("", typed)
        if name := state.names.get(folded(typed)) or state.names.get(folded(unspaced)):
            return Refused(f'no character "{name}": they were removed; `add` brings them back')
        if unspaced != typed:  # It is no typo for the name without the number.
            return Refused(f'no character "{shortened(typed)}" or "{shortened(unspaced)}"')
        return unknown("character", typed, [*state.characters, *state.group_names()], fixed=False)

    def read(self, word: str, state: AnyState) -> str | Late:
        if not self._several or (word in state.characters and '"' not in word):
            return self.parse(word, state)
        if len(split_list(word)) > 1:
            names = ListOf(NAME, least=1).read(word, state)
            return Several(ListOf(NAME).spelling(names), known(names))
        return self.read_item(word, state)

    def read_item(self, word: str, state: AnyState) -> str | Several:
        """A character, or else a group. A character wins where both have the name."""
        typed = unquoted(word)
        if state.names.get(folded(typed)) in state.characters or not (group := state.group(typed)):
            return self.parse(word, state)
        spelled = next(name for name in group[0].group if folded(name) == folded(typed))
        return Several(quoted(spelled), tuple(member.name for member in group))

    def spell_out(self, word: str, state: AnyState) -> str:
        words = split_list(word)
        return ",".join(self._whole_name(each, state) for each in words) if words else word

    def _whole_name(self, word: str, state: AnyState) -> str:
        key = folded(unquoted(word))
        # The whole name of someone who has left is no short form of someone else's.
        if key in state.names or state.group(key):
            return word
        whole = only_beginning("name", key, [*state.characters, *state.group_names()])
        if not whole and (cut := self._CUT_WITH_NUMBER.fullmatch(key)):
            # One of a batch keeps its number, so `s3` is `Skeleton3`.
            numbered = re.compile(rf"{re.escape(cut[1])}[^0-9]*{cut[2]}")
            batch = [name for name in state.characters if numbered.fullmatch(folded(name))]
            whole = only_beginning("name", cut[1], batch)
        return quoted(whole) if whole else word

    def show(self, value: str) -> str:
        return quoted(value)

    def choices(self, state: AnyState) -> Iterable[str]:
        return map(quoted, [*state.characters, *(state.group_names() if self._several else ())])


class ListOf(Kind[tuple[T, ...]]):
    """Distinct values between commas. A `spaced` list may be separated by spaces too.

    In a list of names, a group stands for those of its members who are not benched.
    """

    def __init__(self, item: Kind[T], *, least: int = 0, spaced: bool = False) -> None:
        self.item, self._least, self.spans_words = item, least, spaced
        self.label = f"{item.label}…" if spaced else f"{item.label},…"
        self.takes_pairs, self.names_characters = item.takes_pairs, item.names_characters
        self._separator = " " if spaced else ","

    def parse(self, word: str, state: AnyState) -> tuple[T, ...]:
        values: tuple[T, ...] = known(self.read(word, state))
        return values

    def read(self, word: str, state: AnyState) -> tuple[T, ...] | Late:
        words = [] if word.lower() == "none" else split_list(word, spaced=self.spans_words)
        if len(words) > limits.CHARACTERS:
            raise LimitExceeded(f"a list may hold at most {limits.CHARACTERS:,} values")
        items: dict[T | Several, None] = {}
        for each in words:
            item = self.item.read_item(each, state)
            if item in items:
                raise Refused(f"{self.item.spelling(item)} is named twice")
            items[item] = None
        values = tuple({value: None for item in items for value in _at_hand(item, state)})
        if len(values) < self._least:
            raise Malformed(f"name at least {self._least}")
        if not any(isinstance(item, Several) for item in items):
            return values
        return Worded(self._separator.join(map(self.item.spelling, items)), values)

    def spell_out(self, word: str, state: AnyState) -> str:
        if word.lower() == "none":
            return word
        words = split_list(word, spaced=self.spans_words)
        return self._separator.join(self.item.spell_out(each, state) for each in words)

    def show(self, value: tuple[T, ...]) -> str:
        return self._separator.join(map(self.item.show, value)) or "none"

    def choices(self, state: AnyState) -> Iterable[str]:
        return (EACH if self.item is NAME else self.item).choices(state)

    def continues(self, word: str) -> bool:
        return True


def _at_hand(item: T | Several, state: AnyState) -> list[T]:
    if not isinstance(item, Several):
        return [item]
    members = [each for each in item.members if not state.characters[name_of(each)].benched]
    if not members:
        raise Refused(f"all of {item.text} are benched; `unbench` brings them back")
    return members


Entrant = str | tuple[str, int]
"""A name, perhaps with an initiative number."""


def name_of(entrant: Entrant) -> str:
    return entrant if isinstance(entrant, str) else entrant[0]


class EntrantKind(Kind[Entrant]):
    """`John`, `John=17`, or a group in either form."""

    label = "NAME[=N]"
    takes_pairs = names_characters = True
    _INITIATIVE = Number(-limits.POINTS)

    def read(self, word: str, state: AnyState) -> Entrant | Several:
        if not (pair := split_pair(word)):
            return NAME.read_item(word, state)
        who, number = NAME.read_item(quoted(pair[0]), state), self._INITIATIVE.parse(pair[1], state)
        if isinstance(who, str):
            return who, number
        return Several(f"{who.text}={number}", tuple((name, number) for name in who.members))

    read_item = read

    def spell_out(self, word: str, state: AnyState) -> str:
        pair = split_pair(word)
        if pair is None:
            return NAME.spell_out(word, state)
        return f"{NAME.spell_out(quoted(pair[0]), state)}={pair[1]}"

    def show(self, value: Entrant) -> str:
        return quoted(value) if isinstance(value, str) else f"{quoted(value[0])}={value[1]}"

    def choices(self, state: AnyState) -> Iterable[str]:
        return EACH.choices(state)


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


NAME = CharacterName()
EACH = CharacterName(several=True)
YES_NO = YesNo()
DICE = DiceKind()

Name = Annotated[str, NAME]
Targets = Annotated[tuple[str, ...], ListOf(NAME, least=1)]
Each = Annotated[str, EACH]
Count = Annotated[int, Amount()]
Positive = Annotated[int, Number(1)]
Time = Annotated[int, Duration()]
Yes = Annotated[bool, YES_NO]
Flag = Annotated[bool, YesNo(bare=True)]
