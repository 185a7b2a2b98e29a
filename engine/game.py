"""A game in play: its state and its clock, with no log behind it."""

from collections.abc import Callable, Sequence
from typing import Any

from afflict.engine.clock import Clock
from afflict.engine.dice import TypedDice
from afflict.engine.language.command import Command
from afflict.engine.language.parser import Parsed
from afflict.engine.ruleset import AnyRuleset
from afflict.engine.table import Table
from afflict.events.entry import FORMAT
from afflict.events.event import AnyState, Event
from afflict.events.state import Identity

_LONGEST_REMEMBERED, _MOST_REMEMBERED = 100, 5000
_CHANGE_HOW_LINES_READ = frozenset({"ruleset", "rule", "add", "remove"})


class Game:
    def __init__(self, ruleset: AnyRuleset, state: AnyState) -> None:
        self.ruleset = ruleset
        self.state = state
        self.clock: Clock | None = None
        self.new_events: Callable[[], list[Event]] = list
        """Makes the place for one command's events."""
        self._parsed: dict[str, Parsed] = {}
        self.torn = False
        """Whether a command failed half-way, so that the state must be thrown away."""

    def parse(self, line: str) -> Parsed:
        """A table says the same things again and again, so short lines are read only once."""
        parsed = self._parsed.get(line)
        if parsed is None:
            parsed = self.ruleset.language.parse(line, self.state)
            if len(line) < _LONGEST_REMEMBERED and len(self._parsed) < _MOST_REMEMBERED:
                self._parsed[line] = parsed
        return parsed

    def start_clock(self) -> Clock:
        """The clock is built when time first has to move, and kept while this state stands."""
        self.clock = Clock(self.state)
        return self.clock

    def decide(
        self,
        command: Command,
        number: int,
        dice: TypedDice,
        kept: Sequence[Identity] = (),
        format: int = FORMAT,
    ) -> tuple[tuple[Event, ...], tuple[Identity, ...]]:
        """The events of entry `number`, already folded, and the identities that keyed its dice.

        A command that is played again brings the identities that it had, and its format.
        """
        if command.verb in _CHANGE_HOW_LINES_READ:
            self._parsed.clear()
        table: Table[Any, Any] = Table(self, number, dice, kept, format)
        try:
            command.decide(table)
            dice.finish()
        except BaseException:
            self.torn = bool(table.events) or table.now_ms != self.state.time_ms
            raise
        return tuple(table.events), tuple(table.identities.values())
