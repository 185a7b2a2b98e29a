"""One run: a script's commands decided by the real rules, with no log."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from afflict.engine.dice import TypedDice
from afflict.engine.expect import check_line
from afflict.engine.game import Game
from afflict.engine.language.parser import Parsed
from afflict.engine.language.refusals import CannotAct, ExpectationFailed, Refused
from afflict.engine.ruleset import AnyRuleset
from afflict.engine.setup import Begin, Redo, Undo
from afflict.events.entry import note_identities
from afflict.events.event import AnyState, Event


class Step(NamedTuple):
    line: int
    text: str
    """The line without its comment and its spare spaces."""
    verb: str

    @classmethod
    def of(cls, line: int, text: str) -> Self:
        return cls(line, text, text.partition(" ")[0].lower())

    @property
    def expects(self) -> bool:
        return self.verb == "expect"


Readings = dict[Step | tuple[Step, str], Parsed]
"""Each line as the first run to reach it read it, which spares the others the work.

Runs that reach a line have had the same commands accepted, but for actions passed over, so their
names and settings agree. An own attack depends on whose turn it is, so that is in its key.
"""

_STAND_IN = Step.of(0, "note passed over")
"""Played in place of a refused command, so that an `undo` has something to take back."""


class Played(NamedTuple):
    step: Step
    events: Sequence[Event] | None
    """None if it was passed over."""


class Run:
    """Only one that `remembers` can undo, since that costs a copy of the state each command."""

    def __init__(
        self, ruleset: AnyRuleset, start: bytes, seed: int, readings: Readings, *, remembers: bool
    ) -> None:
        self.ruleset, self._start, self.seed, self._remembers = ruleset, start, seed, remembers
        self._readings = readings
        self.failed_half_way = self._astray = False
        self.transcript: list[Played] | None = None
        """Set it to a list to have each step noted there."""
        self._begin()

    def _begin(self) -> None:
        self._accepted: list[Step] = []
        self._past: list[bytes] = []
        self._undone: list[bytes] = []
        self._load(self._start)

    def _load(self, packed: bytes) -> None:
        self.state: AnyState = self.ruleset.unpack_state(packed)
        self._game = Game(self.ruleset, self.state)

    def read(self, step: Step) -> Parsed:
        combat = self.state.combat
        on_this_turn = step, combat.turn if combat else ""
        parsed = self._readings.get(step) or self._readings.get(on_this_turn)
        if parsed is None:
            parsed = self.ruleset.language.parse(step.text, self.state)
            self._readings[step if parsed.repeatable else on_this_turn] = parsed
        return parsed

    def go_past_refusal(self) -> None:
        """No real run does this, so from here on this one reads its lines for itself."""
        if not self._astray:
            self._readings, self._astray = dict(self._readings), True
        self._submit(_STAND_IN)

    def play(self, step: Step) -> Sequence[Event] | None:
        """What happened, or None for the action of someone who cannot act, which is passed over.

        Any other refusal is raised.
        """
        events: Sequence[Event] | None = ()
        try:
            events = self._submit(step)
        except CannotAct:
            events = None
            if self._remembers:
                self._submit(_STAND_IN)
        finally:
            if self.transcript is not None:
                self.transcript.append(Played(step, events))
        return events

    def _submit(self, step: Step) -> Sequence[Event]:
        """After a refusal, the run stands as it did before."""
        try:
            events = self._decide_remembering(step) if self._remembers else self._decide(step)
        except Refused:
            if self._game.torn:
                accepted, self.failed_half_way = self._accepted, True
                self._begin()
                for earlier in accepted:
                    self._submit(earlier)
            raise
        self._accepted.append(step)
        return events

    def _decide(self, step: Step) -> Sequence[Event]:
        state, parsed = self.state, self._readings.get(step) or self.read(step)
        # The run's own seed stands in for any that the script gives, and for the table's hands.
        state.seed, state.manual_dice, number = self.seed, False, state.entry + 1
        events, identities = self._game.decide(parsed.command, number, TypedDice(parsed.rolls))
        state.entry = number
        if state.secrets.unnumbered:
            state.secrets.number(number)
        if identities:
            note_identities(identities, state)
        return events

    def _decide_remembering(self, step: Step) -> Sequence[Event]:
        parsed, before = self.read(step), self.ruleset.pack_state(self.state)
        if isinstance(parsed.command, Undo | Redo):
            TypedDice(parsed.rolls).finish()
            undo = isinstance(parsed.command, Undo)
            source, sink = (self._past, self._undone) if undo else (self._undone, self._past)
            if not source:
                raise Refused(f"there is nothing in this script to {parsed.command.verb}")
            self._load(source.pop())
            sink.append(before)
            return ()
        events = self._decide(step)
        if not isinstance(parsed.command, Begin):
            self._past.append(before)
            self._undone.clear()
        return events

    def holds(self, step: Step) -> bool:
        if self.transcript is not None:
            self.transcript.append(Played(step, ()))
        try:
            check_line(self.ruleset, self.state, step.text, self._rehearse)
        except ExpectationFailed:
            return False
        return True

    def _rehearse(self, line: str) -> None:
        ruleset = self.ruleset
        trial = Run(ruleset, ruleset.pack_state(self.state), self.seed, {}, remembers=True)
        trial._past, trial._undone = self._past[-1:], self._undone[-1:]
        trial._submit(Step.of(0, line))
