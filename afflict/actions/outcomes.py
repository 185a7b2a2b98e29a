"""What comes out of the dispatcher. Each is plain data, already fit for the asker's eyes."""

from typing import TYPE_CHECKING

from afflict.engine.dice import RollRequest
from afflict.engine.language import refusals
from afflict.events.entry import Entry
from afflict.events.errors import AfflictError, DamagedLog, LogError
from afflict.events.event import Frozen
from afflict.reading.narration import Line, as_text
from afflict.reading.view import View, entry_record

if TYPE_CHECKING:
    from afflict.amend.conflicts import Conflict


class Forbidden(refusals.Refused):
    """The asker is not allowed to do this."""


class TooFast(refusals.Refused):
    """A seat has sent more than its share of requests."""


class Misfit(refusals.BadDice):
    """Someone's own dice do not fit their roll."""


class Cancelled(refusals.Refused):
    """A command was left unfinished."""


class Reply(Frozen):
    """It is done."""

    lines: tuple[Line, ...]
    entry: Entry | None = None
    """The entry that a command made, or that `last` tells."""
    value: object = None
    """For anything else: the same answer as data, ready for JSON."""

    @property
    def text(self) -> str:
        return as_text(self.lines)

    def data(self) -> object:
        """What `--json` prints."""
        return entry_record(self.entry) if self.entry else self.value


class Pool(Frozen):
    """One side's dice in a roll."""

    owner: str | None
    """The character who rolls them, if any."""
    size: int
    seat: str | None
    """The seat that is asked for them, or None where the GM is."""
    given: str
    """What has been typed for them so far."""
    yours: bool
    """Whether this asker may give them now."""


class Roll(Frozen):
    label: str
    who: str
    sides: int
    pools: tuple[Pool, ...]
    meanings: tuple[str, ...] = ()
    """For a die that picks: what each face stands for."""
    results: tuple[int, int] | None = None
    """The least and the most that may be called out with `=`, if this asker may do that."""


class Question(Frozen):
    """Nothing is written until this is answered: a roll is needed, or an amend has a conflict."""

    id: str
    prompt: str
    command: str
    yours: bool = True
    """Whether this asker can answer. If not, the prompt says who is waited for."""
    waiting_for: tuple[str, ...] = ()
    roll: Roll | None = None
    conflicts: "tuple[Conflict, ...]" = ()
    given: tuple[str, ...] = ()
    """The command's earlier rolls, as typed."""
    sent_by: str | None = None
    """For the GM: the seat whose command it is, if any."""
    draft: str = ""
    """After `back`: what was taken back."""
    remarks: tuple[Line, ...] = ()
    """What to tell before the prompt."""

    @property
    def lines(self) -> tuple[Line, ...]:
        return (*self.remarks, Line(self.prompt, "due", 0))

    @property
    def text(self) -> str:
        return as_text(self.lines)


class Refusal(Frozen):
    """It is turned down, and nothing was written."""

    kind: str
    message: str
    roll: RollRequest | None = None
    """The roll that is needed, where the asker chose not to be asked."""
    conflicts: "tuple[Conflict, ...]" = ()

    @property
    def lines(self) -> tuple[Line, ...]:
        return (Line(self.message, "grave", 0),)

    @property
    def text(self) -> str:
        return self.message


Outcome = Reply | Question | Refusal

_KINDS: dict[type, str] = {
    refusals.Malformed: "malformed",
    refusals.StaleHead: "stale_head",
    refusals.RequestConflict: "request_conflict",
    refusals.RollNeeded: "roll_needed",
    refusals.BadDice: "bad_dice",
    refusals.LimitExceeded: "limit_exceeded",
    refusals.ExpectationFailed: "expectation_failed",
    Forbidden: "forbidden",
    TooFast: "too_fast",
    Cancelled: "cancelled",
    DamagedLog: "damaged_log",
    LogError: "log_error",
    AfflictError: "refused",
}


def as_shown(error: AfflictError, view: View, said: str = "") -> AfflictError:
    """An error without what the view's audience may not learn. `said` is what led to it."""
    if isinstance(error, Forbidden | TooFast | Misfit | Cancelled):
        return error  # These are worded from what the asker may see.
    return view.projection.error(error, said)


def conflicts_of(error: AfflictError) -> "tuple[Conflict, ...]":
    """Those of an amend that is `Unsettled`. To import that would slow every other command."""
    return getattr(error, "conflicts", ())


def refusal_of(error: AfflictError, view: View | None = None, said: str = "") -> Refusal:
    """An error as a refusal: for the audience of a view, or else as it stands."""
    if conflicts := conflicts_of(error):
        return Refusal("unsettled", str(error), conflicts=conflicts)
    if view is not None:
        error = as_shown(error, view, said)
    kind = next(_KINDS[each] for each in type(error).__mro__ if each in _KINDS)
    message = f"{error.where}: {error}" if error.where else str(error)
    return Refusal(kind, message, error.roll if isinstance(error, refusals.RollNeeded) else None)
