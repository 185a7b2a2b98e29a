"""Reading a campaign, as the GM or as the players."""

from collections.abc import Iterator
from copy import copy
from datetime import UTC, datetime
from itertools import islice
from threading import RLock
from typing import Any

from afflict.engine.history.reader import History
from afflict.engine.history.writer import BranchWriter
from afflict.engine.language.refusals import Refused, unknown
from afflict.engine.language.words import tidy, unquoted
from afflict.engine.ruleset import AnyRuleset
from afflict.engine.sheets import sheet_of, timers_of
from afflict.events.codec import named
from afflict.events.entry import Entry
from afflict.events.event import AnyState
from afflict.events.shared import Redone, Undone
from afflict.events.wording import folded
from afflict.reading.audience import Audience
from afflict.reading.moments import At, state_at
from afflict.reading.narration import Line, narrate, recap
from afflict.reading.projection import Projection, projection_for

_MOST_NAMES_OFFERED = 20


class View:
    """A branch up to the head that it had when the view was made, through one projection."""

    def __init__(
        self,
        writer: BranchWriter,
        lock: RLock,
        audience: Audience,
        projection: Projection | None = None,
    ) -> None:
        self.history = writer.history
        self.ruleset = self.history.ruleset
        self.branch = self.history.branch.name
        self.head = writer.head
        self.audience = audience
        self.player = player = not audience.is_gm
        self.projection = projection or projection_for(self.history, player=player)
        self._writer = writer
        self.lock = lock
        """Hold it while reading the present state, if other threads may write."""

    def alongside(self, branch: str) -> tuple["View", "View"]:
        """This view and one of another branch, each keeping the secrets of both."""
        other, player = self.history.on(branch), self.player
        projection = projection_for(self.history, other, player=player)
        ours = copy(self)
        ours.projection = projection
        return ours, View(BranchWriter(other), self.lock, self.audience, projection)

    def entries(self, first: int = 1, last: int | None = None) -> Iterator[Entry]:
        return map(self.projection.entry, self.history.entries(first, self._up_to(last)))

    def walk(self, first: int = 1, last: int | None = None) -> Iterator[tuple[Entry, AnyState]]:
        """Each entry with the state after it, which holds only until the next is taken."""
        for entry, state in self.history.walk(first, self._up_to(last)):
            yield self.projection.entry(entry), self.projection.glimpse(state)

    def _up_to(self, last: int | None) -> int:
        return self.head if last is None else min(last, self.head)

    def entry_number(self, number: int) -> int:
        """The number, if this view has such an entry."""
        if not 1 <= number <= self.head:
            branch = self.projection.text(self.branch)
            raise Refused(f"no entry {number}; {branch} has entries 1 to {self.head}")
        return number

    def name(self, typed: str, state: AnyState | None = None) -> str:
        """How someone's name is spelled: someone in a projected state, or who has ever played."""
        with self.lock:
            cast = state or self.state()
            key = folded(unquoted(tidy(typed)))
            name = cast.names.get(key)
            if name and (state is None or name in cast.characters):
                return name
            if name:
                raise Refused(f"{name} is not in play at that moment; try an earlier one")
            if state and (name := self.state().names.get(key)):
                raise Refused(f"{name} is not yet in play at that moment; try a later one")
            if self.player:  # To repeat the name would set a hidden one apart.
                some = ", ".join(islice(cast.characters, _MOST_NAMES_OFFERED))
                raise Refused(f"no character of that name{some and '; try '}{some}")
            raise unknown("character", typed, cast.characters, fixed=False)

    def state(self, at: int | None = None) -> AnyState:
        """The state after an entry, by default the last. It is for reading only."""
        number = self.head if at is None else self.entry_number(at)
        with self.lock:
            return self.projection.state(self._unprojected(number))

    def _unprojected(self, number: int) -> AnyState:
        live = number == self._writer.head
        return self._writer.state if live else self.history.state_at(number)

    def sheets(self, at: At = None) -> dict[str, Any]:
        """The clock and every character's sheet, ready for JSON."""
        with self.lock:
            return sheets_of(self.ruleset, state_at(self, at))

    def story(
        self, first: int = 1, last: int | None = None, *, full: bool = False
    ) -> Iterator[Line]:
        """A range of entries, told as they were at the table."""
        for entry, after in self.walk(first, last):
            yield from self.narrate(entry, after, full=full)

    def report(self, entry: Entry, *, full: bool = False) -> list[Line]:
        """What an entry from `submit` did, and what fell due next."""
        with self.lock:
            if entry.branch == self.branch:
                history, state = self.history, self._unprojected(self.entry_number(entry.number))
            else:
                history = self.history.on(entry.branch)
                state = history.state_at(entry.number)
            after = self.projection.glimpse(state)
            return list(self.narrate(self.projection.entry(entry), after, history, full=full))

    def narrate(
        self, entry: Entry, after: AnyState, history: History | None = None, *, full: bool = False
    ) -> Iterator[Line]:
        """An entry and a state that are already projected. `history` is for another branch's."""
        yield from narrate(entry, self.ruleset, after, full=full)
        if entry.restores and isinstance(event := entry.events[0], Undone | Redone):
            restored = self.projection.entry((history or self.history).entry(event.entry))
            yield from recap(restored, self.ruleset, after)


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
