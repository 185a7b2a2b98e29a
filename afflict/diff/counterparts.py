"""Who is who on two branches, whatever each calls them."""

import re
from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from msgspec.structs import replace

from afflict.engine.language.words import quoted
from afflict.events.event import AnyState, Event, character_fields
from afflict.events.identity import Renamed
from afflict.events.secrets import Tenure
from afflict.events.shared import Added

Counterparts = list[tuple[str, str]]
"""Each character's name on one branch and on the other. It is empty where they are not in play."""


def counterparts(shared: int, *ends: tuple[AnyState, AnyState]) -> Counterparts:
    """They part after entry `shared`. `ends` give their last states, whole and as seen."""
    ours, theirs = (_by_identity(shared, *end) for end in ends)
    return [(ours.get(key, ""), theirs.get(key, "")) for key in ours | theirs]


def _by_identity(shared: int, state: AnyState, seen: AnyState) -> dict[Hashable, str]:
    """Serials tell only those who were added before the parting. The rest go by their dice."""
    cast: dict[Hashable, str] = {}
    namesakes = Counter[str]()
    for who in sorted(
        map(state.characters.__getitem__, seen.characters), key=lambda who: who.serial
    ):
        if state.secrets.tenures[who.name][0].first <= shared:
            cast[who.serial] = who.name
        else:
            namesakes[who.dice_name] += 1
            cast[who.dice_name, namesakes[who.dice_name]] = who.name
    return cast


class Names(NamedTuple):
    """What to call some characters in one entry, only so that two entries compare as equal."""

    instead: dict[str, str]

    def event(self, event: Event) -> Event:
        if not self.instead or isinstance(event, Added | Renamed):
            return event
        fields = character_fields(type(event))
        return replace(event, **{each: self._swapped(getattr(event, each)) for each in fields})

    def _swapped(self, value: object) -> object:
        if isinstance(value, tuple):
            return tuple(map(self._swapped, value))
        return self.instead.get(value, value) if isinstance(value, str) else value

    def command(self, words: str) -> str:
        if not self.instead:
            return words
        written = {quoted(old): quoted(new) for old, new in self.instead.items()}
        return re.sub(r'"[^"]*"|[^ ,=:]+', lambda word: written.get(word[0], word[0]), words)


class Spelling(NamedTuple):
    """The names that stood on one branch for someone who ends with another on the second."""

    tenures: list[tuple[Tenure, str]]

    @classmethod
    def of_both(cls, pairs: Counterparts, *ends: AnyState) -> list["Spelling"]:
        return [
            cls(
                [
                    (tenure, pair[1])
                    for pair in pairs
                    if all(pair)
                    for tenure in state.secrets.tenures[pair[side]]
                    if tenure.name != pair[1]
                ]
            )
            for side, state in enumerate(ends)
        ]

    def at(self, number: int) -> Names:
        return Names(
            {
                tenure.name: name
                for tenure, name in self.tenures
                if tenure.first <= number <= (tenure.last or number)
            }
        )
