"""What ties a write to the table that its sender was looking at."""

from afflict.actions.action import Conditions
from afflict.events.event import Frozen
from afflict.reading.view import View
from afflict.web.jobs.access import Access

_NO_HEAD = 0


class Write(Frozen, kw_only=True, forbid_unknown_fields=True):
    request_id: str | None = None
    """The same id again gives the first answer, and writes nothing."""
    expected_head: int | None = None
    """Refuse unless this is still the last entry."""
    expected_branch: str | None = None
    """Refuse unless this is still the current branch."""
    stamp: str | None = None
    """Refuse unless the table still has this stamp, which covers its branch and all its entries."""


def stamp_of(view: View) -> str:
    """A receipt is public and a line is only a number, so every audience may have it."""
    return f"{view.history.branch.line}.{view.history.entry(view.head).receipt}"


def is_current(access: Access, write: Write) -> bool:
    return write.stamp in (None, stamp_of(access.view))


def conditions(access: Access, write: Write) -> Conditions:
    """They are checked under the write lock, after the request's id has been looked up."""
    view, branch, head = access.view, write.expected_branch, write.expected_head
    if branch is not None and not access.audience.is_gm:
        branch = None  # Trying names would tell a seat what the GM has called the branch.
    if write.stamp is not None:
        branch = branch or view.branch
        head = view.head if head is None else head
        if not is_current(access, write):
            head = _NO_HEAD
    return Conditions(request_id=write.request_id, expected_head=head, expected_branch=branch)
