"""Making branches, switching between them, and listing them as a tree."""

from collections.abc import Iterator

from msgspec.structs import replace

from afflict.campaign import Campaign
from afflict.campaign.requests import Request, request_of
from afflict.engine.history.reader import History
from afflict.engine.history.writer import wall_clock_ms
from afflict.engine.language import limits
from afflict.engine.language.refusals import LimitExceeded, Malformed, Refused, shortened
from afflict.engine.language.words import check_label, tidy
from afflict.events.event import Frozen
from afflict.events.store.branches import MAIN, Branch, Switch
from afflict.reading.narration import Line
from afflict.reading.view import View, wall_time

_DEEPEST_INDENT = 12
_MOST_SWITCHES = 5
_AMENDED = {"replace": "replaces entry", "insert": "inserts before entry", "drop": "drops entry"}


class Node(Frozen):
    """A branch, as it stands in the tree."""

    name: str
    parent: str | None
    depth: int
    at: int
    """The last entry that it shares with its parent."""
    head: int
    receipt: str
    current: bool
    amends: str | None
    reason: str
    author: str
    wall_ms: int

    def __str__(self) -> str:
        text = f"{self.name}: at entry {self.head}, receipt {self.receipt}"
        if self.parent is None:
            return text
        origin = f"leaves {self.parent} after entry {self.at}"
        if self.amends:
            origin = f"{_AMENDED.get(self.amends, self.amends)} {self.at + 1} of {self.parent}"
        return f"{text}; {origin} ({credit(self.author, self.reason)})"


class Tree(Frozen):
    current: str
    branches: tuple[Node, ...]
    """Each is followed by those made from it, oldest first."""
    switches: tuple[Switch, ...]

    def lines(self) -> Iterator[Line]:
        for node in self.branches:
            indent = "  " * min(node.depth - 1, _DEEPEST_INDENT) + "└ " if node.depth else ""
            mark = "*" if node.current else " "
            yield Line(f"{mark} {indent}{node}", "summary" if node.current else "event", 0)
        for each in self.switches[-_MOST_SWITCHES:]:
            when = wall_time(each.wall_ms)[:19]
            yield Line(f"{when} {each.author} switched to {each.name}.", "quiet", 0)


def credit(author: str, reason: str) -> str:
    return f"{author}: {reason}" if reason else author


def author_of(campaign: Campaign, author: str | None) -> str:
    return check_label(author, "an author") if author else campaign.author


def fork(
    parent: History,
    name: str,
    at: int,
    author: str,
    reason: str,
    request: Request | None,
    amends: str | None = None,
    replayed_to: int = 0,
) -> History:
    """Record a new branch, in the log's open transaction."""
    branches, name = parent.branches, check_label(name, "a branch's name").strip()
    if not name or name.startswith("-") or not name.isprintable():
        raise Malformed(f'"{shortened(name)}" cannot name a branch; try a word such as what-if')
    if name in branches:
        raise Refused(f'there is already a branch "{branches[name].name}"; choose another name')
    if len(reason) > limits.NOTE_LETTERS:
        raise LimitExceeded(f"a reason may have at most {limits.NOTE_LETTERS:,} letters")
    reason = " ".join(reason.split())
    tidy(reason)  # It refuses what is not text.
    record = Branch(
        name=name,
        line=branches.next_line(),
        parent=parent.branch.name,
        at=at,
        at_hash=parent.hash_of(at).hex(),
        author=author,
        wall_ms=wall_clock_ms(),
        reason=reason,
        amends=amends,
        replayed_to=replayed_to,
        request=request,
    )
    branches.record(record)
    return parent.on(name)


def branch(
    campaign: Campaign,
    name: str,
    at: int | None = None,
    *,
    reason: str = "",
    author: str | None = None,
    request_id: str | int | None = None,
    expected_branch: str | None = None,
    expected_head: int | None = None,
    player: bool = False,
    seat: str | None = None,
) -> Node:
    """Start a branch after an entry, by default the last, without switching to it."""
    with campaign.batch():
        request = request_of(request_id, f"branch {name!r} {at}")
        if not campaign.answered(request):
            campaign.require(branch=expected_branch, head=expected_head)
            parent = campaign.history
            shared = parent.entry(parent.head if at is None else at).number
            fork(parent, name, shared, author_of(campaign, author), reason, request)
        return _node(campaign.view(player=player, seat=seat), campaign.branches[name.strip()])


def switch(
    campaign: Campaign,
    name: str,
    *,
    author: str | None = None,
    request_id: str | int | None = None,
    expected_branch: str | None = None,
    expected_head: int | None = None,
    player: bool = False,
    seat: str | None = None,
) -> Node:
    """Make a branch the current one, on record. A campaign opened on a named branch stays there."""
    with campaign.batch():
        request = request_of(request_id, f"switch {name!r}")
        history = campaign.history.on(name)
        if not campaign.answered(request):
            campaign.require(branch=expected_branch, head=expected_head)
            # A request is recorded even if it changes nothing, or a late retry would switch back.
            if request or history.branch.name != campaign.branches.current:
                by = author_of(campaign, author)
                record = Switch(history.branch.name, history.head, by, wall_clock_ms(), request)
                campaign.branches.record(record)
        return _node(campaign.view(player=player, seat=seat), history.branch)


def tree(campaign: Campaign, *, player: bool = False, seat: str | None = None) -> Tree:
    with campaign.lock:
        view, branches = campaign.view(player=player, seat=seat), campaign.branches
        label = view.projection.branch
        children: dict[str | None, list[Branch]] = {}
        for each in branches:
            children.setdefault(each.parent, []).append(each)
        nodes, waiting = [], [branches[MAIN]]
        while waiting:
            each = waiting.pop()
            nodes.append(_node(view, each))
            waiting += reversed(children.pop(each.name, []))
        switches = (
            replace(each, name=label(each.name), request=None)
            for each in branches.journal
            if isinstance(each, Switch)
        )
        return Tree(label(branches.current), tuple(nodes), tuple(switches))


def _node(view: View, branch: Branch) -> Node:
    """Names and reasons are the GM's, so the players get labels in their place."""
    history, label = view.history.on(branch.name), view.projection.branch
    head = history.head
    return Node(
        name=label(branch.name),
        parent=branch.parent and label(branch.parent),
        depth=history.branches.depth(branch),
        at=branch.at,
        head=head,
        receipt=history.entry(head).receipt,
        current=branch.name == history.branches.current,
        amends=branch.amends,
        reason="" if view.player else branch.reason,
        author=branch.author,
        wall_ms=branch.wall_ms,
    )
