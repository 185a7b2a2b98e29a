"""The kinds that read a time of day."""

import re
from collections.abc import Iterable

from afflict.engine.language.durations import Duration
from afflict.engine.language.kinds import Kind
from afflict.engine.language.late import Late
from afflict.engine.language.refusals import Malformed, shortened
from afflict.engine.language.words import unquoted
from afflict.events import daytime
from afflict.events.event import AnyState
from afflict.events.wording import DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS

_CLOCK = re.compile(r"([0-9]{1,2})(?::([0-5][0-9])(?::([0-5][0-9]))?)? ?(am|pm)?")
_ON_A_DAY = re.compile(r"day ?([0-9]{1,7})(?:[, ](?:at )?(.+))?")
_WORDS = {"day", "at", "am", "pm", *daytime.FIXED, *daytime.SETTINGS}


class ClockTime(Kind[int]):
    """Milliseconds after midnight: `06:00`, `6pm` or `noon`."""

    label = "HH:MM"

    def parse(self, word: str, state: AnyState) -> int:
        text = unquoted(word).lower()
        if text in daytime.FIXED:
            return daytime.FIXED[text]
        if (match := _CLOCK.fullmatch(text)) and (match[2] or match[4]):
            hour, minute, second = (int(part or 0) for part in match.groups()[:3])
            within_hour_ms = minute * MINUTE_MS + second * SECOND_MS
            if match[4] and 1 <= hour <= 12:
                return (hour % 12 + (12 if match[4] == "pm" else 0)) * HOUR_MS + within_hour_ms
            if not match[4] and hour < 24:
                return hour * HOUR_MS + within_hour_ms
        raise Malformed(f'"{shortened(word)}" is not a time of day, such as 06:00, 6pm or noon')

    def show(self, value: int) -> str:
        return daytime.clock(value % DAY_MS, seconds=True)


CLOCK_TIME = ClockTime()


class Moment(Kind[str]):
    """A time of day, perhaps on a given day, in the spelling that `daytime` reads."""

    label = "TIME"
    spans_words = True

    def parse(self, word: str, state: AnyState) -> str:
        text, day = unquoted(word).lower(), ""
        if match := _ON_A_DAY.fullmatch(text):
            if not int(match[1]):
                raise Malformed("days are counted from day 1")
            day, text = f"day {int(match[1])} ", match[2] or "midnight"
        if text not in daytime.SETTINGS:
            text = CLOCK_TIME.show(CLOCK_TIME.parse(text, state))
        return day + text

    def choices(self, state: AnyState) -> Iterable[str]:
        return "dawn", "noon", "dusk", "midnight"

    def continues(self, word: str) -> bool:
        return word[0].isdigit() or word.lower() in _WORDS


MOMENT = Moment()
UNTIL = "until "


class DurationOrUntil(Kind[int | str]):
    """Milliseconds, or `until` and a moment."""

    label = "DURATION|until TIME"
    spans_words = True
    _DURATION = Duration(0)

    def read(self, word: str, state: AnyState) -> int | str | Late:
        first, _, rest = word.partition(" ")
        if first.lower() in ("until", "till"):
            if not rest:
                raise Malformed("say until when, as in until dawn, until 06:00 or until day 3 noon")
            return UNTIL + MOMENT.parse(rest, state)
        return self._DURATION.read(word, state)

    def show(self, value: int | str) -> str:
        return value if isinstance(value, str) else self._DURATION.show(value)

    def choices(self, state: AnyState) -> Iterable[str]:
        return (UNTIL + moment for moment in MOMENT.choices(state))

    def spell_out(self, word: str, state: AnyState) -> str:
        return word

    def continues(self, word: str) -> bool:
        return self._DURATION.continues(word) or MOMENT.continues(word)
