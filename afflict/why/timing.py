"""When each step happened, as the table would say it: a round, or a day and time."""

from msgspec.structs import replace

from afflict.events.event import AnyState
from afflict.reading.times import instant


class Timing:
    """Remembers the round and the calendar as entries fold. Elsewhere it goes by `last`."""

    def __init__(self, last: AnyState) -> None:
        self._last = last
        self._rounds: dict[tuple[int, int], int] = {}
        self._offsets_ms: dict[int, int] = {}

    def note(self, number: int, time_ms: int, state: AnyState) -> None:
        self._offsets_ms[number] = state.calendar_offset_ms
        if state.combat:
            self._rounds[number, time_ms] = state.combat.round

    def when(self, number: int, time_ms: int) -> str:
        if round_ := self._rounds.get((number, time_ms)):
            return f"round {round_}"
        offset_ms = self._offsets_ms.get(number, self._last.calendar_offset_ms)
        return instant(replace(self._last, calendar_offset_ms=offset_ms), time_ms)
