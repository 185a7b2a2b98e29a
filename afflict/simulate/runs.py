"""One run: a script's commands decided by the real rules, with no log."""

from typing import NamedTuple

from afflict.engine.command import Command
from afflict.engine.dice import TypedDice
from afflict.engine.expect import check_line
from afflict.engine.game import Game
from afflict.engine.refusals import ExpectationFailed, Refused
from afflict.engine.ruleset import AnyRuleset
from afflict.engine.setup import Redo, Undo
from afflict.events.entry import EntryOf, reduce_entry
from afflict.events.event import AnyState, Event


class Step(NamedTuple):
    line: int
    text: str
    command: Command | None
    """None for an `expect` line."""
    rolls: str = ""


class Run:
    """Only one that `remembers` can undo, since that costs a copy of the state each command."""

    def __init__(self, ruleset: AnyRuleset, start: bytes, seed: int, *, remembers: bool) -> None:
        self._ruleset, self._start, self._seed, self._remembers = ruleset, start, seed, remembers
        self.failed_half_way = False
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
        state, command = self._game.state, step.command
        assert command is not None
        before = self._ruleset.pack_state(state) if self._remembers else b""
        if self._remembers and isinstance(command, Undo | Redo):
            undo = isinstance(command, Undo)
            source, sink = (self._past, self._undone) if undo else (self._undone, self._past)
            if not source:
                raise Refused(f"there is nothing in this script to {command.verb}")
            self._load(source.pop())
            sink.append(before)
            return ()
        # The run's own seed stands in for any that the script gives, and for the table's hands.
        state.seed, state.manual_dice, number = self._seed, False, state.entry + 1
        events, identity = self._game.decide(command, number, TypedDice(step.rolls))
        reduce_entry(EntryOf(number, "", "", "", 0, events, identity), state)
        if self._remembers:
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
        command, text, rolls = ruleset.language.parse(line, self.state)
        trial = Run(ruleset, ruleset.pack_state(self.state), self._seed, remembers=True)
        trial._past, trial._undone = self._past[-1:], self._undone[-1:]
        trial.play(Step(0, text, command, rolls))
