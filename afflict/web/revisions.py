"""Branching, switching, amending and comparing, for the GM."""

from msgspec.structs import asdict

from afflict import branching
from afflict.amend import Amendment, amend
from afflict.branching import Node, Tree
from afflict.diff import Difference, diff
from afflict.events.event import Frozen
from afflict.web.answers import Answered, answered
from afflict.web.desk import Desk

_MOST_CHANGES = 200


class NewBranch(Frozen, forbid_unknown_fields=True):
    name: str
    at: int | None = None
    reason: str = ""
    author: str | None = None


class SwitchTo(Frozen, forbid_unknown_fields=True):
    name: str
    author: str | None = None


class Correction(Frozen, forbid_unknown_fields=True):
    entry: int
    command: str | None = None
    name: str | None = None
    insert: bool = False
    drop: bool = False
    reason: str = ""
    author: str | None = None
    settle: dict[str, str] = {}
    """For each conflict's id: dice, `auto` or `drop`."""
    dry_run: bool = False


def tree(desk: Desk) -> Tree:
    return branching.tree(desk.campaign)


def branch(desk: Desk, new: NewBranch) -> Node:
    return branching.branch(desk.campaign, new.name, new.at, reason=new.reason, author=new.author)


def switch(desk: Desk, to: SwitchTo) -> Node:
    desk.check_branch(to.name)
    return branching.switch(desk.campaign, to.name, author=to.author)


def correct(desk: Desk, correction: Correction) -> Answered[Amendment]:
    return answered(amend(desk.campaign, **asdict(correction)))


def compare(desk: Desk, a: str, b: str) -> Answered[Difference]:
    desk.check_branch(a)
    desk.check_branch(b)
    return answered(diff(desk.campaign, a, b, limit=_MOST_CHANGES))
