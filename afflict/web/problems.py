"""Refusals as HTTP bodies."""

from afflict.actions import Refusal, refusal_of
from afflict.amend.conflicts import Conflict, Unsettled
from afflict.engine.dice import RollRequest
from afflict.events.errors import AfflictError
from afflict.events.event import Frozen
from afflict.events.store.branches import UnknownBranch

_STATUSES = {
    "malformed": 400,
    "forbidden": 403,
    "stale_head": 409,
    "request_conflict": 409,
    "unsettled": 409,
    "too_fast": 429,
    "damaged_log": 500,
    "log_error": 503,
}
_REFUSED = 422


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
    settled: tuple[Conflict, ...] = ()
    """Beside `conflicts`: those that the request did settle."""


class Rejection(Exception):
    """A request that ends in a `Problem`. It can cross from a worker to the server."""

    def __init__(self, status: int, problem: Problem) -> None:
        super().__init__(status, problem)
        self.status, self.problem = status, problem


class OtherCampaign(Rejection):
    """The file holds another campaign than the one whose links the caller was checked against."""


class OnlyReads(Rejection):
    """A line that only asks something, which the writer leaves to another process."""


def rejection(status: int, error: str, message: str) -> Rejection:
    return Rejection(status, Problem(error, message))


def internal_fault() -> Rejection:
    return rejection(500, "internal", "afflict has a bug; the server's terminal shows where")


def rejection_of(refusal: Refusal) -> Rejection:
    roll = NeededRoll.of(refusal.roll) if refusal.roll else None
    problem = Problem(refusal.kind, refusal.message, roll, refusal.conflicts)
    return Rejection(_STATUSES.get(refusal.kind, _REFUSED), problem)


def rejection_for(error: AfflictError) -> Rejection:
    """For an error that its reader may see as it is."""
    if isinstance(error, UnknownBranch):
        return rejection(404, "not_found", str(error))
    if isinstance(error, Unsettled):
        return Rejection(
            409, Problem("unsettled", str(error), None, error.conflicts, error.settled)
        )
    return rejection_of(refusal_of(error))
