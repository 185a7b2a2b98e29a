"""What has happened since someone last heard, from a bookmark that can be kept across restarts."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from afflict.campaign import Campaign
from afflict.events.entry import Entry
from afflict.events.event import Frozen
from afflict.events.store.branches import Switch
from afflict.reading.audience import Audience
from afflict.reading.narration import Line
from afflict.reading.projection import UNSEEN
from afflict.reading.view import View

_MOST_AT_ONCE = 50


class Bookmark(Frozen):
    """The last entry that was heard. It is the GM's, since it holds a branch's real name."""

    branch: str
    entry: int
    receipt: str
    journal: int
    """How many records of branches and switches have been heard."""


class Item(Frozen):
    lines: tuple[Line, ...]
    """Empty where the audience sees nothing of it."""
    entry: Entry | None
    """The entry as the audience sees it, or None where play has moved."""
    bookmark: Bookmark
    """Keep this once the lines are delivered."""


def bookmark_now(campaign: Campaign) -> Bookmark:
    with campaign.lock:
        view = campaign.view()
        return _bookmark(view, view.head, len(campaign.branches.journal))


def news(campaign: Campaign, audience: Audience, since: Bookmark) -> list[Item]:
    """The next items after a bookmark, oldest first. Ask again until there are none."""
    with campaign.lock:
        view = campaign.view_for(audience)
        if not _is_in(view, since):
            replaced = Line("The campaign's file was replaced by another copy.", "due", 0)
            return [Item((replaced,), None, bookmark_now(campaign))]
        return list(islice(_items(view, since), _MOST_AT_ONCE))


def _bookmark(view: View, number: int, journal: int) -> Bookmark:
    return Bookmark(view.branch, number, view.history.entry(number).receipt, journal)


def _is_in(view: View, bookmark: Bookmark) -> bool:
    branches = view.history.branches
    if bookmark.branch not in branches or bookmark.journal > len(branches.journal):
        return False
    history = view.history.on(bookmark.branch)
    return (
        history.head >= bookmark.entry and history.entry(bookmark.entry).receipt == bookmark.receipt
    )


def _items(view: View, since: Bookmark) -> Iterator[Item]:
    """The entries of one branch, up to the next switch, and then that switch."""
    records = enumerate(view.history.branches.journal[since.journal :], since.journal + 1)
    switches = ((place, each) for place, each in records if isinstance(each, Switch))
    place, switch = next(switches, (0, None))
    there = _on(view, since.branch)
    for entry in there.history.entries(since.entry + 1, there.head):
        if switch and entry.wall_ms > switch.wall_ms:
            break  # It was written after play had left this branch.
        shown = there.projection.entry(entry)
        lines = () if shown.command == UNSEEN else tuple(there.brief(entry))
        yield Item(lines, shown, replace(since, entry=entry.number, receipt=entry.receipt))
    if switch:
        there = _on(view, switch.name)
        moved = Line(f"Play has moved to {there.branch_shown}, at entry {switch.at}.", "due", 0)
        yield Item((moved,), None, _bookmark(there, switch.at, place))


def _on(view: View, branch: str) -> View:
    return view if branch == view.branch else view.on(branch)
