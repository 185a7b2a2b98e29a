"""Reading the log for `/api/stream`, from wherever a listener has got to."""

from typing import NamedTuple

from afflict.diff.alignment import last_shared
from afflict.web.jobs.access import Access
from afflict.web.jobs.news import message
from afflict.web.jobs.story import tell


class Place(NamedTuple):
    """The last entry that a listener has, and the line of the branch that they had it on."""

    line: int
    entry: int
    hash: bytes = b""
    """That entry's, once it is known. It shows when the file was replaced by another copy."""

    @property
    def event_id(self) -> bytes:
        return b"id: %d.%d\n" % (self.entry, self.line)


class Page(NamedTuple):
    messages: bytes
    reached: Place
    is_last: bool = False


def last_place(access: Access) -> Place:
    view = access.view
    return Place(view.history.branch.line, view.head, view.history.hash_of(view.head))


def change_mark(access: Access) -> tuple[int, object]:
    """The head, and what differs whenever the audience has something new to draw."""
    if access.audience.is_gm:
        tip = access.campaign.tip
        return tip.head, (tip.branch, tip.hash, tip.journal)
    return access.view.head, last_place(access)


def next_page(access: Access, place: Place) -> Page:
    """What follows a place: more entries, or word that play has moved to another branch."""
    view = access.view
    history, line = view.history, view.history.branch.line
    left = next((each for each in history.branches if each.line == place.line), None)
    old = history.on(left.name) if left else None
    if old and place.hash and (place.entry > old.head or old.hash_of(place.entry) != place.hash):
        old = None
    if old is None or place.line != line or place.entry > view.head:
        if old and place.entry < old.head and access.audience.is_gm:
            return next_page(access.on(old.branch.name), place)._replace(is_last=False)
        place = Place(line, min(last_shared(history, old), place.entry) if old else 0)
        news = {"branch": view.branch_shown, "shared": place.entry}
        return Page(message("branch", news, place.event_id), place)
    entries = list(tell(view, place.entry + 1, None, events=True))
    messages = (message("entry", each, Place(line, each.entry).event_id) for each in entries)
    last = place.entry + len(entries)
    reached = Place(line, last, history.hash_of(last) if last else b"")
    return Page(b"".join(messages), reached, is_last=last == view.head)
