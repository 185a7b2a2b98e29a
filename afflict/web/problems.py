"""Refusals as HTTP bodies."""

from afflict.amend.conflicts import Conflict, Unsettled
from afflict.engine.dice import RollRequest
from afflict.engine.language import refusals
from afflict.events.errors import AfflictError, DamagedLog, LogError
from afflict.events.event import Frozen


class NeededRoll(Frozen):
    prompt: str
    who: str
    label: str
    sides: int
    pools: tuple[int, ...]
    """How many dice: one pool, or the attack's and the defense's."""

    @classmethod
    def of(cls, roll: RollRequest) -> "NeededRoll":
        return cls(str(roll), roll.who, roll.label, roll.sides, roll.pools)


class Problem(Frozen, omit_defaults=True):
    """Why a request was turned down. Nothing was written."""

    error: str
    message: str
    roll: NeededRoll | None = None
    conflicts: tuple[Conflict, ...] = ()


class Rejection(Exception):
    """A request that ends in a `Problem`. It can cross from a worker to the server."""

    def __init__(self, status: int, problem: Problem) -> None:
        super().__init__(status, problem)
        self.status, self.problem = status, problem


def rejection(status: int, error: str, message: str) -> Rejection:
    return Rejection(status, Problem(error, message))


_KINDS: dict[type, tuple[int, str]] = {
    refusals.Malformed: (400, "malformed"),
    refusals.StaleHead: (409, "stale_head"),
    refusals.RequestConflict: (409, "request_conflict"),
    Unsettled: (409, "unsettled"),
    refusals.RollNeeded: (422, "roll_needed"),
    refusals.BadDice: (422, "bad_dice"),
    refusals.LimitExceeded: (422, "limit_exceeded"),
    refusals.ExpectationFailed: (422, "expectation_failed"),
    DamagedLog: (500, "damaged_log"),
    LogError: (503, "log_error"),
    AfflictError: (422, "refused"),
}


def rejection_for(error: AfflictError) -> Rejection:
    status, kind = next(_KINDS[each] for each in type(error).__mro__ if each in _KINDS)
    roll = NeededRoll.of(error.roll) if isinstance(error, refusals.RollNeeded) else None
    conflicts = error.conflicts if isinstance(error, Unsettled) else ()
    return Rejection(status, Problem(kind, str(error), roll, conflicts))
