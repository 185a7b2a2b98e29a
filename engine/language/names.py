"""The kinds that read characters' names, groups and lists."""

import re
from collections.abc import Iterable
from typing import Annotated, TypeVar

from afflict.engine.language import limits
from afflict.engine.language.kinds import Kind, Number
from afflict.engine.language.late import Late, Several, Worded, known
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


NAME = CharacterName()
EACH = CharacterName(several=True)

Name = Annotated[str, NAME]
Targets = Annotated[tuple[str, ...], ListOf(NAME, least=1)]
Each = Annotated[str, EACH]
