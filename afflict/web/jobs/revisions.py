"""Branching, switching, amending and comparing, for the GM."""

from afflict import branching
from afflict.amend import Amendment, amend
from afflict.branching import Node, Tree
from afflict.diff import Difference, diff
from afflict.web.jobs.access import Access
from afflict.web.jobs.answers import Answered, answered
from afflict.web.jobs.stamps import Write, conditions

_MOST_CHANGES = 200


class NewBranch(Write, kw_only=True):
    name: str
    at: int | None = None
    reason: str = ""
    author: str | None = None


class SwitchTo(Write, kw_only=True):
    name: str
    author: str | None = None


class Correction(Write, kw_only=True):
    entry: int
    command: str | None = None
    name: str | None = None
    insert: bool = False
    drop: bool = False
    reason: str = ""
    author: str | None = None
    settle: dict[str, str] = {}
    """For each conflict's id: dice, `auto`, `keep`, `force`, `drop` or another command."""
    dry_run: bool = False


def tree(access: Access) -> Tree:
    return branching.tree(access.campaign)


def branch(access: Access, new: NewBranch) -> Node:
    return branching.branch(
        access.campaign,
        new.name,
        new.at,
        reason=new.reason,
        author=new.author,
        **conditions(access, new),
    )


def switch(access: Access, to: SwitchTo) -> Node:
    return branching.switch(access.campaign, to.name, author=to.author, **conditions(access, to))


def correct(access: Access, correction: Correction) -> Answered[Amendment]:
    amendment = amend(
        access.campaign,
        correction.entry,
        correction.command,
        name=correction.name,
        insert=correction.insert,
        drop=correction.drop,
        reason=correction.reason,
        author=correction.author,
        settle=correction.settle,
        dry_run=correction.dry_run,
        **conditions(access, correction),
    )
    return answered(amendment)


def compare(access: Access, a: str, b: str) -> Answered[Difference]:
    return answered(diff(access.campaign, a, b, limit=_MOST_CHANGES))
