"""Making branches, switching between them, and listing them as a tree."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from afflict.campaign import Campaign
from afflict.engine.history.reader import History
from afflict.engine.history.writer import wall_clock_ms
from afflict.engine.language import limits
from afflict.engine.language.refusals import LimitExceeded, Malformed, Refused, shortened
from afflict.engine.language.words import check_label, tidy
from afflict.events.entry import RECEIPT_LENGTH
from afflict.events.event import Frozen
from afflict.events.store.branches import MAIN, Branch, Switch
from afflict.reading.narration import Line
from afflict.reading.view import wall_time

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
        return f"{text}; {origin} ({self.author}{self.reason and ': '}{self.reason})"


class Tree(Frozen):
    current: str
    branches: tuple[Node, ...]
    """Each is followed by those made from it, oldest first."""
    switches: tuple[Switch, ...]

    def lines(self) -> Iterator[Line]:
        for node in self.branches:
            indent = "  " * min(node.depth - 1, _DEEPEST_INDENT) + "└ " * (node.depth > 0)
            mark = "*" if node.current else " "
            yield Line(f"{mark} {indent}{node}", "summary" if node.current else "event", 0)
        for each in self.switches[-_MOST_SWITCHES:]:
            when = wall_time(each.wall_ms)[:19]
            yield Line(f"{when} {each.author} switched to {each.name}.", "quiet", 0)


def author_of(campaign: Campaign, author: str | None) -> str:
    return check_label(author, "an author") if author else campaign.author


def fork(
    parent: History, name: str, at: int, author: str, reason: str, amends: str | None = None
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
        replayed_to=parent.head if amends else 0,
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
) -> Node:
    """Start a branch after an entry, by default the last, without switching to it."""
    with campaign.batch():
        parent = campaign.history
        shared = parent.entry(parent.head if at is None else at).number
        made = fork(parent, name, shared, author_of(campaign, author), reason)
        return _node(made, made.branch)


def switch(campaign: Campaign, name: str, *, author: str | None = None) -> Node:
    """Make a branch the current one, on record. A campaign opened on a named branch stays there."""
    with campaign.batch():
        history = campaign.history.on(name)
        name = history.branch.name
        if name != campaign.branches.current:
            record = Switch(name, history.head, author_of(campaign, author), wall_clock_ms())
            campaign.branches.record(record)
        return _node(history, history.branch)


def tree(campaign: Campaign, *, player: bool = False) -> Tree:
    with campaign.lock:
        view, branches = campaign.view(player=player), campaign.branches
        text = view.projection.text
        children: dict[str | None, list[Branch]] = {}
        for each in branches:
            children.setdefault(each.parent, []).append(each)
        nodes, waiting = [], [branches[MAIN]]
        while waiting:
            each = waiting.pop()
            nodes.append(projected(_node(view.history, each), text))
            waiting += reversed(children.pop(each.name, []))
        switches = (
            replace(each, name=text(each.name), author=text(each.author))
            for each in branches.journal
            if isinstance(each, Switch)
        )
        return Tree(text(branches.current), tuple(nodes), tuple(switches))


def projected(node: Node, text: Callable[[str], str]) -> Node:
    """A branch with all that people wrote about it put through a projection."""
    name, reason, author = map(text, (node.name, node.reason, node.author))
    parent = node.parent and text(node.parent)
    return replace(node, name=name, parent=parent, reason=reason, author=author)


def _node(history: History, branch: Branch) -> Node:
    log, branches = history.log, history.branches
    head = log.head(branch.line)
    digest = log.stored_hash(branch.line, head).hex() if head else branch.at_hash
    return Node(
        name=branch.name,
        parent=branch.parent,
        depth=branches.depth(branch),
        at=branch.at,
        head=head or branch.at,
        receipt=digest[:RECEIPT_LENGTH],
        current=branch.name == branches.current,
        amends=branch.amends,
        reason=branch.reason,
        author=branch.author,
        wall_ms=branch.wall_ms,
    )
