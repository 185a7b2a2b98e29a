"""The day and the time of day. A campaign begins on day 1 at 00:00, until `clock` says otherwise.

A moment is written `06:00`, `noon`, `dawn` or `dusk`, with `day 14 ` before it if the day matters.
"""

from afflict.events.event import AnyState
from afflict.events.wording import DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS

SETTINGS = ("dawn", "dusk")
FIXED = {"midnight": 0, "noon": 12 * HOUR_MS, "midday": 12 * HOUR_MS}


def clock(of_day_ms: int, *, seconds: bool = False) -> str:
    """`08:05`. With `seconds`, those are added where there are any."""
    hours, rest_ms = divmod(of_day_ms, HOUR_MS)
    minutes, second = divmod(rest_ms // SECOND_MS, 60)
    return f"{hours:02}:{minutes:02}" + (f":{second:02}" if seconds and second else "")


def day_and_time(state: AnyState, time_ms: int | None = None) -> tuple[int, int]:
    """The day, and the milliseconds since its midnight: now, or at a game time."""
    time_ms = state.time_ms if time_ms is None else time_ms
    days, of_day_ms = divmod(time_ms + state.calendar_offset_ms, DAY_MS)
    return days + 1, of_day_ms


def time_of_day(state: AnyState, time_ms: int | None = None) -> str:
    """`day 3 14:00`: now, or at a game time."""
    day, of_day_ms = day_and_time(state, time_ms)
    return f"day {day} {clock(of_day_ms)}"


def game_time(state: AnyState, moment: str, now_ms: int) -> int:
    """The game time of a moment on its own day, or else on the day of `now_ms`."""
    day, _, time = moment.removeprefix("day ").rpartition(" ")
    if time in SETTINGS:
        of_day_ms = int(getattr(state.settings, time))
    elif time in FIXED:
        of_day_ms = FIXED[time]
    else:
        parts = zip(time.split(":"), (HOUR_MS, MINUTE_MS, SECOND_MS), strict=False)
        of_day_ms = sum(int(count) * unit_ms for count, unit_ms in parts)
    days = int(day or day_and_time(state, now_ms)[0]) - 1
    return days * DAY_MS + of_day_ms - state.calendar_offset_ms


def next_time(state: AnyState, moment: str, now_ms: int) -> int:
    """The game time at which a moment next comes. One that names its day may be past."""
    time_ms = game_time(state, moment, now_ms)
    return time_ms if time_ms > now_ms or moment.startswith("day ") else time_ms + DAY_MS
