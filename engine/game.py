"""A game in play: its state and its clock, with no log behind it."""

from typing import Any

from afflict.engine.clock import Clock
from afflict.engine.command import Command
from afflict.engine.dice import TypedDice
from afflict.engine.ruleset import AnyRuleset
from afflict.engine.table import Table
from afflict.events.event import AnyState, Event
from afflict.events.state import Identity


class Game:
    def __init__(self, ruleset: AnyRuleset, state: AnyState) -> None:
        self.ruleset = ruleset
        self.state = state
        self.clock: Clock | None = None
        self.torn = False
        """Whether a command failed half-way, so that the state must be thrown away."""

    def start_clock(self) -> Clock:
        """The clock is built when time first has to move, and kept while this state stands."""
        self.clock = Clock(self.state)
        return self.clock

    def decide(
        self, command: Command, number: int, dice: TypedDice, identity: Identity | None = None
    ) -> tuple[tuple[Event, ...], Identity | None]:
        """The events of entry `number`, already folded, and the identity that keyed its dice."""
        table: Table[Any, Any] = Table(self, number, dice, identity)
        try:
            command.decide(table)
            dice.finish()
        except BaseException:
            self.torn = bool(table.events) or table.now_ms != self.state.time_ms
            raise
        return tuple(table.events), table.identity
