"""All that a dispatcher remembers between requests. None of it is in the log."""

from os import urandom
from time import time
from typing import TYPE_CHECKING

from msgspec import Struct, field

from afflict.actions.action import Conditions
from afflict.actions.asker import Asker
from afflict.actions.disputes import Amend
from afflict.actions.outcomes import TooFast
from afflict.actions.throws import Throw
from afflict.engine.language.refusals import LimitExceeded

if TYPE_CHECKING:
    from afflict.amend.conflicts import Conflict

SEAT_BURST = 60
SEAT_REQUESTS_PER_SECOND = 1
MOST_OPEN = 20
_MOST_HEARD = 30

Turn = tuple[str, int, str]
"""The campaign, the round and the turn in which a command was begun."""


def new_token() -> str:
    """Random, since a count would tell the players how many rolls they were not asked about."""
    return urandom(6).hex()


class Unfinished(Struct, kw_only=True, eq=False):
    """A request that waits for an answer."""

    asker: Asker
    sent: str
    """The line as it came."""
    conditions: Conditions
    short_forms: bool = False
    brief: bool = False
    full: bool = False
    token: str = field(default_factory=new_token)
    """Renewed for each roll, so that an answer can reach only the one that it was meant for."""


class OpenCommand(Unfinished, kw_only=True):
    alone: bool = False
    """Whether nobody but its asker can be asked for dice."""
    rolls: str = ""
    """The dice that came with the line."""
    line: str = ""
    """The command, spelled out and without dice."""
    branch: str = ""
    turn: Turn | None = None
    throws: list[Throw] = []
    """Its rolls so far. The last is the one that is asked for."""
    spare: list[Throw] = []
    """Answers to later rolls, kept while an earlier one that has changed is asked again."""
    seats: tuple[str | None, ...] = ()
    """For each pool of that roll: the seat that is asked for it, or None where the GM is."""
    draft: str = ""
    """What `back` took back."""
    to_seed: set[str | None] = set()
    played: tuple[str, int] | None = None
    """The branch and the number of its entry, once it has one."""

    def typed_dice(self) -> str:
        return "; ".join(str(throw) for throw in (*self.throws, *self.spare) if throw.typed())


class OpenAmend(Unfinished, kw_only=True):
    action: Amend
    conflicts: "tuple[Conflict, ...]" = ()


class Memory(Struct):
    """It can be pickled, so a server may keep it in one process and use it in another."""

    open: list[Unfinished] = []
    heard: dict[tuple[str, Asker, str], Unfinished] = {}
    """The latest answers, by question, asker and text, to know one that is sent twice."""
    allowances: dict[str, tuple[float, float]] = {}
    """For each seat: how many requests it had left, and when."""
    changes: int = 0
    """Rises whenever a question opens, moves on or closes."""

    def keep(self, unfinished: Unfinished) -> None:
        if unfinished not in self.open:
            if sum(each.asker == unfinished.asker for each in self.open) == MOST_OPEN:
                raise LimitExceeded(f"{MOST_OPEN} questions are open; answer or cancel one first")
            self.open.append(unfinished)
        self.changes += 1

    def close(self, unfinished: Unfinished) -> None:
        if unfinished in self.open:
            self.open.remove(unfinished)
            self.changes += 1

    def note(self, answer: tuple[str, Asker, str], unfinished: Unfinished) -> None:
        self.heard[answer] = unfinished
        if len(self.heard) > _MOST_HEARD:
            del self.heard[next(iter(self.heard))]

    def charge(self, seat: str) -> None:
        """Count one request against a seat's allowance, which fills again as time passes."""
        now = time()
        left, then = self.allowances.get(seat, (SEAT_BURST, now))
        left = min(SEAT_BURST, left + max(0, now - then) * SEAT_REQUESTS_PER_SECOND)
        if left < 1:
            raise TooFast("that is too many requests from one seat; wait a few seconds")
        self.allowances[seat] = left - 1, now
