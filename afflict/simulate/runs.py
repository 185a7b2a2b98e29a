"""One run: a script's commands decided by the real rules, with no log."""

from typing import NamedTuple, Self

from afflict.engine.dice import TypedDice
from afflict.engine.expect import check_line
from afflict.engine.game import Game
from afflict.engine.language.parser import Parsed
from afflict.engine.language.refusals import ExpectationFailed, Refused
from afflict.engine.ruleset import AnyRuleset
from afflict.engine.setup import Begin, Redo, Undo
from afflict.events.entry import note_identities
from afflict.events.event import AnyState, Event


class Step(NamedTuple):
    line: int
    text: str
    """Tidy."""
    verb: str

    @classmethod
    def of(cls, line: int, text: str) -> Self:
        return cls(line, text, text.partition(" ")[0].lower())

    @property
    def expects(self) -> bool:
        return self.verb == "expect"


Readings = dict[Step, Parsed]
"""Each line as the first run to reach it read it, which spares the others the work.

Runs that reach a line have had the same commands accepted, so their names and settings agree.
"""

_STAND_IN = Step.of(0, "note in place of a refused command")


class Run:
    """Only one that `remembers` can undo, since that costs a copy of the state each command."""

    def __init__(
        self, ruleset: AnyRuleset, start: bytes, seed: int, readings: Readings, *, remembers: bool
    ) -> None:
        self._ruleset, self._start, self._seed, self._remembers = ruleset, start, seed, remembers
        self._readings = readings
        self.failed_half_way = self._astray = False
        self._begin()

    def _begin(self) -> None:
        self._played: list[Step] = []
        self._past: list[bytes] = []
        self._undone: list[bytes] = []
        self._load(self._start)

    def _load(self, packed: bytes) -> None:
        self._game = Game(self._ruleset, self._ruleset.unpack_state(packed))

    @property
    def state(self) -> AnyState:
        return self._game.state

    def read(self, step: Step) -> Parsed:
        if (parsed := self._readings.get(step)) is None:
            parsed = self._readings[step] = self._ruleset.language.parse(step.text, self.state)
        return parsed

    def pass_over(self) -> None:
        """Go on past a refusal, as no real run does, with something for an `undo` to take back."""
        if not self._astray:
            self._readings, self._astray = dict(self._readings), True
        self.play(_STAND_IN)

    def play(self, step: Step) -> tuple[Event, ...]:
        """Raises `Refused`, and then stands as it did before."""
        try:
            events = self._decide(step)
        except Refused:
            if self._game.torn:
                played, self.failed_half_way = self._played, True
                self._begin()
                for earlier in played:
                    self.play(earlier)
            raise
        self._played.append(step)
        return events

    def _decide(self, step: Step) -> tuple[Event, ...]:
        state, (command, _, rolls) = self._game.state, self.read(step)
        before = self._ruleset.pack_state(state) if self._remembers else b""
        if self._remembers and isinstance(command, Undo | Redo):
            TypedDice(rolls).finish()
            undo = isinstance(command, Undo)
            source, sink = (self._past, self._undone) if undo else (self._undone, self._past)
            if not source:
                raise Refused(f"there is nothing in this script to {command.verb}")
            self._load(source.pop())
            sink.append(before)
            return ()
        # The run's own seed stands in for any that the script gives, and for the table's hands.
        state.seed, state.manual_dice, number = self._seed, False, state.entry + 1
        events, identities = self._game.decide(command, number, TypedDice(rolls))
        state.entry = number
        note_identities(identities, state)
        if self._remembers and not isinstance(command, Begin):
            self._past.append(before)
            self._undone.clear()
        return events

    def holds(self, expectation: str) -> bool:
        try:
            check_line(self._ruleset, self.state, expectation, self._rehearse)
        except ExpectationFailed:
            return False
        return True

    def _rehearse(self, line: str) -> None:
        ruleset = self._ruleset
        trial = Run(ruleset, ruleset.pack_state(self.state), self._seed, {}, remembers=True)
        trial._past, trial._undone = self._past[-1:], self._undone[-1:]
        trial.play(Step.of(0, line))
