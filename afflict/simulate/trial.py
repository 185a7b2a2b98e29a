"""A trial run, which tells a typo from a refusal that depends on the dice."""

from collections.abc import Callable, Sequence

from afflict.engine.language.refusals import Malformed, Refused
from afflict.events.event import Event, Rolled
from afflict.events.seals import Sealed
from afflict.simulate.runs import Run, Step

_MOST_SEEDS = 200
_MOST_EVENTS = 200_000
"""Spent on other seeds, so that a typo late in a long script is still reported promptly."""


class TrialRun:
    """Goes on past a refusal, since other seeds may get further and meet a typo there."""

    def __init__(self, begin: Callable[[int], Run]) -> None:
        self._begin, self._steps, self._events = begin, list[Step](), 0
        self.run, self.rolled = begin(0), False

    def take(self, step: Step) -> Sequence[Event] | None:
        """What happened, or None if no run gets further. Raises `Refused` for a typo."""
        self._steps.append(step)
        try:
            happened = self._try(step)
        except Refused:
            # A name looks like a typo if the command that brought it in was passed over.
            if not (self.rolled and (other := self._run_that_gets_through())):
                raise
            self.run, happened = other, ()
        self.rolled = self.rolled or any(
            isinstance(event, Rolled | Sealed) for event in happened or ()
        )
        self._events += len(happened or ()) + 1
        return happened

    def _try(self, step: Step) -> Sequence[Event] | None:
        if step.expects:
            self.run.holds(step)
            return ()
        self.run.read(step)
        try:
            return self.run.play(step) or ()
        except Malformed:
            raise
        except Refused:
            self.rolled = self.rolled or self.run.failed_half_way
        if not self.rolled:
            return None
        self.run.go_past_refusal()
        return ()

    def _run_that_gets_through(self) -> Run | None:
        """A real run that gets through every step so far."""
        for seed in range(1, min(_MOST_SEEDS, _MOST_EVENTS // (self._events + 1)) + 1):
            run = self._begin(seed)
            try:
                for step in self._steps:
                    if step.expects:
                        run.holds(step)
                    else:
                        run.play(step)
            except Refused:
                continue
            return run
        return None
