"""The SimPy clock, on which every timer, hit, tick and arc is an event.

Timers are state, so the environment can be built from the state at any time. What is due at one
instant happens by priority: first whatever follows from what has just happened, then the timers, in
the order in which they were set.
"""

from collections.abc import Callable
from operator import attrgetter
from typing import Any, Protocol

import simpy

from afflict.events.event import AnyState
from afflict.events.state import Character, Reminder, Timer

_COMMAND, _TIMER = 0, 1


class Listener(Protocol):
    """The table of the command that is moving the clock."""

    alarmed: bool

    def fire(self, who: Any, key: str, timer: Timer) -> None: ...
    def tell_reminder(self, reminder: Reminder) -> None: ...


class _Happening(simpy.Event):
    """Like SimPy's own `Timeout`, which cannot be given a priority."""

    def __init__(
        self,
        clock: "Clock",
        callbacks: list[Callable[[Any], None]],
        about: Any,
        priority: Any,
        delay_ms: int,
    ) -> None:
        self.env = clock
        self.callbacks = callbacks
        self.about = about
        self._ok = True
        clock.schedule(self, priority, delay_ms)


class Clock(simpy.Environment):
    now: int = property(attrgetter("_now"))  # type: ignore[assignment]
    """SimPy's own, read without a call into Python, since every event is stamped with it."""

    def __init__(self, state: AnyState) -> None:
        super().__init__(state.time_ms)
        self.waiting = 0
        """How many actions are scheduled for this very instant."""
        self._state = state
        self._priority = _COMMAND
        self._has_timers = False
        self._listener: Listener

    def happen(self, action: Callable[..., object], arguments: tuple[Any, ...]) -> None:
        """Schedule an action now, ahead of all but its cause's earlier consequences."""
        self.waiting += 1
        priority = self._priority - 1
        _Happening(self, [self._act], (action, arguments, priority), priority, 0)

    def _act(self, event: _Happening) -> None:
        action, arguments, self._priority = event.about
        self.waiting -= 1
        action(*arguments)
        self._priority = _COMMAND

    def settle(self) -> None:
        """Let all that is scheduled for this instant happen, and no timer."""
        while self.waiting:
            self.step()

    def set_timer(self, timer: Timer, owner: Character | None, key: str) -> None:
        """A timer of a character, or with no owner, that of a reminder."""
        if self._has_timers:
            _Happening(self, [self._ring], (timer, owner, key), _TIMER, timer.due_ms - self.now)

    def _ring(self, event: _Happening) -> None:
        # SimPy cannot cancel, so timers that were cancelled or set again ring unheard.
        timer, owner, key = event.about
        if owner is None:
            reminder = self._state.reminders.get(key)
            if reminder and reminder.timer is timer:
                self._listener.tell_reminder(reminder)
        elif owner.timers.get(key) is timer and owner is self._state.characters.get(owner.name):
            self._listener.fire(owner, key, timer)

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
            self.set_timer(*timer)

    def advance(self, until_ms: int, listener: Listener, stop_on_alarm: bool) -> None:
        """Run up to and including an instant, or to the end of one that raises an alarm."""
        if not self._has_timers:
            self._load_timers()
        self._listener, queue = listener, self._queue
        # SimPy's `run(until=…)` would leave out what is due at that very instant.
        while queue and queue[0][0] <= until_ms:
            self.step()
            if stop_on_alarm and listener.alarmed:
                until_ms = self.now
        self.move_to(until_ms)

    def move_to(self, time_ms: int) -> None:
        """Stand at an instant, ahead of its timers. None may be due before it."""
        if time_ms > self.now:
            self._now = time_ms
