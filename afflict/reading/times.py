"""Times as a table says them: rounds and turns in combat, and the time of day outside it."""

from collections.abc import Callable
from copy import copy
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from afflict.events.daytime import clock, day_and_time, time_of_day
from afflict.events.event import AnyState
from afflict.events.wording import HOUR_MS, MINUTE_MS, SECOND_MS, duration

Stamp = Callable[[int], str]

_MOST_ROUNDS = 100


class Status(NamedTuple):
    """When it is, for a status line."""

    time_ms: int
    day: int
    clock: str
    round: int | None
    turn: str | None
    text: str


def status(state: AnyState) -> Status:
    (day, of_day_ms), combat = day_and_time(state), state.combat
    round_, turn = (combat.round, combat.turn) if combat else (None, None)
    return Status(state.time_ms, day, clock(of_day_ms), round_, turn, moment(state))


def moment(state: AnyState) -> str:
    """The day and the time, with the round and whose turn it is."""
    now, combat = time_of_day(state), state.combat
    return f"{now}, round {combat.round}, {combat.turn}'s turn" if combat else now


def instant(state: AnyState, time_ms: int) -> str:
    """`day 3 14:00`, with the seconds if there are any."""
    day, of_day_ms = day_and_time(state, time_ms)
    return f"day {day} {clock(of_day_ms, seconds=True)}"


def round_at(state: AnyState, time_ms: int) -> int:
    """The round of the present combat in which a time falls."""
    assert state.combat is not None
    rounds: int = (time_ms - state.combat.round_start_ms) // state.settings.round_length
    return state.combat.round + rounds


def stamp(after: AnyState, time_ms: int) -> str:
    """`[round 4] ` or `[day 3 14:00] `, to put before an event of the entry that led to a state."""
    when = f"round {round_at(after, time_ms)}" if after.combat else instant(after, time_ms)
    return f"[{when}] "


def stamps_after(state: AnyState) -> Stamp:
    """`stamp` for a state that may go on changing."""
    return partial(stamp, replace(state, combat=copy(state.combat), settings=copy(state.settings)))


def from_now(state: AnyState, due_ms: int) -> str:
    """`next round`, `in 3 rounds`, `in 40s` or `in 2h30m`."""
    if state.combat and (rounds := round_at(state, due_ms) - state.combat.round) <= _MOST_ROUNDS:
        return {0: "this round", 1: "next round"}.get(rounds, f"in {rounds} rounds")
    left_ms = due_ms - state.time_ms
    unit_ms = MINUTE_MS if state.combat or left_ms > HOUR_MS else SECOND_MS
    return f"in {duration(-(-left_ms // unit_ms) * unit_ms)}"
