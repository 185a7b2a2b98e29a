"""Reading a campaign, as the GM or as the players."""

from collections.abc import Iterator
from datetime import UTC, datetime
from threading import RLock
from typing import Any

from afflict.engine.ledger import Ledger
from afflict.engine.refusals import Refused
from afflict.engine.ruleset import AnyRuleset
from afflict.engine.sheets import sheet_of, timers_of
from afflict.events.codec import named
from afflict.events.entry import Entry
from afflict.events.event import AnyState
from afflict.narration import Line, narrate
from afflict.projection import projection_for


class View:
    """A branch up to the head that it had when the view was made, through one projection."""

    def __init__(self, ledger: Ledger, lock: RLock, *, player: bool) -> None:
        self.history = ledger.history
        self.ruleset = self.history.ruleset
        self.branch = self.history.branch.name
        self.head = ledger.head
        self.player = player
        self.projection = projection_for(self.history, player=player)
        self._ledger = ledger
        self._lock = lock

    def entries(self, first: int = 1, last: int | None = None) -> Iterator[Entry]:
        return map(self.projection.entry, self.history.entries(first, self._up_to(last)))

    def walk(self, first: int = 1, last: int | None = None) -> Iterator[tuple[Entry, AnyState]]:
        """Each entry with the state after it, which holds only until the next is taken."""
        for entry, state in self.history.walk(first, self._up_to(last)):
            yield self.projection.entry(entry), self.projection.state(state)

    def _up_to(self, last: int | None) -> int:
        return self.head if last is None else min(last, self.head)

    def state(self, at: int | None = None) -> AnyState:
        """The state after an entry, by default the last. It is for reading only."""
        number = self.head if at is None else at
        if not 1 <= number <= self.head:
            raise Refused(f"no entry {number}; {self.branch} has entries 1 to {self.head}")
        with self._lock:
            live = number == self._ledger.head
            return self.projection.state(
                self._ledger.state if live else self.history.state_at(number)
            )

    def sheets(self, at: int | None = None) -> dict[str, Any]:
        """The clock and every character's sheet, ready for JSON."""
        with self._lock:
            return sheets_of(self.ruleset, self.state(at))

    def story(
        self, first: int = 1, last: int | None = None, *, full: bool = False
    ) -> Iterator[Line]:
        """A range of entries, told as they were at the table."""
        for entry, after in self.walk(first, last):
            yield from narrate(entry, self.ruleset, after, full=full)

    def report(self, entry: Entry, *, full: bool = False) -> list[Line]:
        """What an entry from `submit` did, and what fell due next."""
        with self._lock:
            if entry.branch == self.branch:
                after = self.state(entry.number)
            else:
                state = self.history.on(entry.branch).state_at(entry.number)
                after = self.projection.state(state)
            return list(narrate(self.projection.entry(entry), self.ruleset, after, full=full))


def sheets_of(ruleset: AnyRuleset, state: AnyState) -> dict[str, Any]:
    combat, cast = state.combat, state.characters.values()
    return {
        "ruleset": ruleset.name,
        "time": state.time_ms,
        "round": combat and combat.round,
        "turn": combat and combat.turn,
        "order": list(combat.order) if combat else [],
        "characters": {who.name: sheet_of(ruleset, who, state) for who in cast},
        "timers": {
            who.name: [due._asdict() for due in timers_of(ruleset, who)]
            for who in cast
            if who.timers
        },
    }


def wall_time(wall_ms: int) -> str:
    return datetime.fromtimestamp(wall_ms / 1000, UTC).isoformat(timespec="milliseconds")


def entry_record(entry: Entry) -> dict[str, Any]:
    """An entry with every field by name, ready for JSON."""
    return {
        "entry": entry.number,
        "branch": entry.branch,
        "command": entry.command,
        "author": entry.author,
        "written": wall_time(entry.wall_ms),
        "receipt": entry.receipt,
        "hash": entry.hash,
        "events": named(entry.events),
    }
