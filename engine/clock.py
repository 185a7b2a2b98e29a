"""SimPy runs the timers. They are state, so the environment can be rebuilt from it at any time."""

from afflict.events.event import AnyState
from afflict.events.state import Character, Timer

Due = tuple[Character, str, Timer]


class Clock:
    def __init__(self, state: AnyState) -> None:
        import simpy

        self._state = state
        self._environment = simpy.Environment(state.time_ms)
        self._rung: list[simpy.Event] = []
        self._ring = self._rung.append
        timers = [
            (character, key, timer)
            for character in state.characters.values()
            for key, timer in character.timers.items()
        ]
        # SimPy breaks ties by the order of scheduling.
        for due in sorted(timers, key=lambda due: due[2].serial):
            self.schedule(due)

    def schedule(self, due: Due) -> None:
        environment = self._environment
        environment.timeout(due[2].due_ms - environment.now, due).callbacks.append(self._ring)

    def next_due(self, until_ms: int) -> Due | None:
        """Run on to the next timer, if it is due up to and including an instant."""
        environment, characters = self._environment, self._state.characters
        # `run(until=…)` would leave out what is due at that very instant.
        while environment.peek() <= until_ms:
            environment.step()
            due: Due = self._rung.pop().value  # type: ignore[assignment]
            character, key, timer = due
            # SimPy cannot cancel, so timers that were cancelled or set again ring unheard.
            if character.timers.get(key) is timer and characters.get(character.name) is character:
                return due
        return None
