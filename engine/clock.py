"""The SimPy clock, on which every timer, hit, tick and arc is an event.

Timers are state, so the environment can be built from the state at any time. What is due at one
instant happens by priority: first whatever follows from what has just happened, then the timers, in
the order in which they were set.
"""

from collections.abc import Callable
from typing import Any

import simpy
from simpy.events import EventPriority

from afflict.events.event import AnyState
from afflict.events.state import Character, Reminder, Timer

_COMMAND, _TIMER = 0, 1


class _Happening(simpy.Event):
    """Like SimPy's own `Timeout`, which cannot be given a priority."""

    def __init__(
        self,
        env: simpy.Environment,
        callback: Callable[[Any], None],
        value: object,
        priority: int,
        delay_ms: int = 0,
    ) -> None:
        self.env, self.callbacks, self._value, self._ok = env, [callback], value, True
        env.schedule(self, EventPriority(priority), delay_ms)


def _nothing(event: simpy.Event) -> None:
    pass


class Clock:
    def __init__(self, state: AnyState) -> None:
        self.environment = simpy.Environment(state.time_ms)
        self.waiting = 0
        """How many actions are scheduled for this very instant."""
        self._state = state
        self._priority = _COMMAND
        self._has_timers = False
        self._on_timer: Callable[[Character, str, Timer], None]
        self._on_reminder: Callable[[Reminder], None]

    def happen(self, action: Callable[..., object], arguments: tuple[Any, ...]) -> None:
        """Schedule an action now, ahead of all but its cause's earlier consequences."""
        self.waiting += 1
        priority = self._priority - 1
        _Happening(self.environment, self._act, (action, arguments, priority), priority)

    def _act(self, event: simpy.Event) -> None:
        action, arguments, self._priority = event._value
        self.waiting -= 1
        action(*arguments)
        self._priority = _COMMAND

    def settle(self) -> None:
        """Let all that is scheduled for this instant happen, and no timer."""
        while self.waiting:
            self.environment.step()

    def schedule(self, timer: Timer, owner: Character | None, key: str) -> None:
        """A timer of a character, or with no owner, that of a reminder."""
        if self._has_timers:
            delay_ms = timer.due_ms - int(self.environment.now)
            _Happening(self.environment, self._ring, (timer, owner, key), _TIMER, delay_ms)

    def _ring(self, event: simpy.Event) -> None:
        # SimPy cannot cancel, so timers that were cancelled or set again ring unheard.
        ringing: tuple[Timer, Character | None, str] = event._value
        timer, owner, key = ringing
        if owner is None:
            reminder = self._state.reminders.get(key)
            if reminder and reminder.timer is timer:
                self._on_reminder(reminder)
        elif owner.timers.get(key) is timer and owner is self._state.characters.get(owner.name):
            self._on_timer(owner, key, timer)

    def _load_timers(self) -> None:
        """Most commands take no time, so this waits until time first has to move."""
        self._has_timers, state = True, self._state
        timers: list[tuple[Timer, Character | None, str]] = [
            (timer, character, key)
            for character in state.characters.values()
            for key, timer in character.timers.items()
        ]
        timers += [(reminder.timer, None, key) for key, reminder in state.reminders.items()]
        for timer in sorted(timers, key=lambda each: each[0].serial):
            self.schedule(*timer)

    def run(
        self,
        until_ms: int,
        on_timer: Callable[[Character, str, Timer], None],
        on_reminder: Callable[[Reminder], None],
        halted: Callable[[], bool] | None,
    ) -> None:
        """Run up to and including an instant, or to the end of the one at which it is `halted`."""
        if not self._has_timers:
            self._load_timers()
        self._on_timer, self._on_reminder, environment = on_timer, on_reminder, self.environment
        # SimPy's `run(until=…)` would leave out what is due at that very instant.
        while environment.peek() <= until_ms:
            environment.step()
            if halted and halted():
                until_ms = int(environment.now)
        self.move_to(until_ms)

    def move_to(self, time_ms: int) -> None:
        """Stand at an instant, ahead of its timers. None may be due before it."""
        if (delay_ms := time_ms - int(self.environment.now)) > 0:
            _Happening(self.environment, _nothing, None, _COMMAND, delay_ms)
            self.environment.step()
