"""The kind that reads a length of time."""

import re
from typing import Annotated

from afflict.engine.language import limits
from afflict.engine.language.kinds import Kind
from afflict.engine.language.late import DiceExpression, Late, Thrown, Worded
from afflict.engine.language.refusals import (
    LimitExceeded,
    Malformed,
    Refused,
    shortened,
)
from afflict.engine.language.words import unquoted
from afflict.events import wording
from afflict.events.event import AnyState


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


Time = Annotated[int, Duration()]
