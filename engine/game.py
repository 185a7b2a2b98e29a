"""A game in play: its state and its clock, with no log behind it."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from afflict.engine.amounts import play
from afflict.engine.cast import Set
from afflict.engine.dice import TypedDice
from afflict.engine.language.command import Command
from afflict.engine.language.parser import Parsed
from afflict.engine.ruleset import AnyRuleset
from afflict.engine.secrets import mark_secrets
from afflict.engine.table import AnyTable, Table
from afflict.events.entry import FORMAT
from afflict.events.event import AnyState, Event
from afflict.events.state import Identity

if TYPE_CHECKING:
    from afflict.engine.clock import Clock

_LONGEST_REMEMBERED, _MOST_REMEMBERED = 100, 5000
_CHANGE_HOW_LINES_READ = frozenset(
    {"ruleset", "rule", "add", "remove", "rename", "bench", "unbench", "seat", "unseat"}
)
_TRAITS_THAT_LINES_READ = ("group", "attack")


def _changes_how_lines_read(command: Command) -> bool:
    if isinstance(command, Set):
        return any(key.startswith(_TRAITS_THAT_LINES_READ) for key in command.traits)
    return command.verb in _CHANGE_HOW_LINES_READ


class Game:
    def __init__(self, ruleset: AnyRuleset, state: AnyState) -> None:
        self.ruleset = ruleset
        self.state = state
        self._clock: Clock | None = None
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
            short = len(line) < _LONGEST_REMEMBERED
            if parsed.repeatable and short and len(self._parsed) < _MOST_REMEMBERED:
                self._parsed[line] = parsed
        return parsed

    def table(
        self, number: int, dice: TypedDice, kept: Sequence[Identity] = (), format: int = FORMAT
    ) -> AnyTable:
        """The table for one command. The clock is kept for as long as this state stands."""
        clock = self._clock
        if clock is None or clock.waiting or clock.now != self.state.time_ms:
            from afflict.engine.clock import Clock  # Reading a log does without SimPy's import.

            clock = self._clock = Clock(self.state)
        return Table(self.ruleset, self.state, clock, self.new_events(), number, dice, kept, format)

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
        if self._parsed and _changes_how_lines_read(command):
            self._parsed.clear()
        table = self.table(number, dice, kept, format)
        table.in_secret = getattr(command, "secret", False) is True
        try:
            play(table, command)
            dice.finish()
            if table.in_secret or self.state.secrets.effects:
                mark_secrets(table, number, secret=table.in_secret)
        except BaseException:
            self.torn = bool(table.events)
            self._clock = None
            raise
        return tuple(table.events), tuple(table.identities.values())
