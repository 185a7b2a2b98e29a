"""The live stream. Each listener has its own place in the log, so a slow one misses nothing."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from afflict.campaign import Campaign
from afflict.diff.alignment import last_shared
from afflict.events.codec import encode
from afflict.events.errors import LogError
from afflict.web.desk import Desk
from afflict.web.problems import Rejection
from afflict.web.story import tell
from afflict.web.workers import Lane, Workers

POLL_S = 0.025
"""How often the file is checked for other processes' writes, while anyone listens."""
_KEEP_ALIVE_S = 15
_KEEP_ALIVE = b": still here\n\n"
_SHARED_PAGES = 16


class Place(NamedTuple):
    """The last entry that a listener has, and the line of the branch that they had it on."""

    line: int
    entry: int


class Tip(NamedTuple):
    place: Place
    elsewhere: object
    """Changes with any other branch, which only the GM is told of."""


class Page(NamedTuple):
    messages: bytes
    reached: Place


def _message(event: str, data: object, place: Place | None = None) -> bytes:
    # JSON has no raw line breaks, so nothing that a user typed can start a field of its own.
    identity = b"id: %d.%d\n" % (place.entry, place.line) if place else b""
    return b"event: %b\n%bdata: %b\n\n" % (event.encode(), identity, encode(data))


def next_page(desk: Desk, place: Place) -> Page:
    """What follows a place: more entries, or word that play has moved to another branch."""
    view = desk.view
    line = view.history.branch.line
    if place.line != line or place.entry > view.head:
        left = next((each for each in view.history.branches if each.line == place.line), None)
        old = left and view.history.on(left.name)
        if old and place.entry < old.head and not desk.player:
            return next_page(desk.on(old.branch.name), place)
        place = Place(line, min(last_shared(view.history, old), place.entry) if old else 0)
        news = {"branch": view.projection.text(view.branch), "shared": place.entry}
        return Page(_message("branch", news, place), place)
    entries = list(tell(view, place.entry + 1, None, events=True))
    messages = (_message("entry", each, Place(line, each.entry)) for each in entries)
    return Page(b"".join(messages), Place(line, place.entry + len(entries)))


class Feed:
    def __init__(self, campaign: Campaign, workers: Workers) -> None:
        self._campaign, self._workers = campaign, workers
        self._tip = self._read_tip()
        self._moved = asyncio.Event()
        self._pages: dict[tuple[Place, bool], asyncio.Task[Page]] = {}
        self._listeners = 0
        self._closed = False

    def _read_tip(self) -> Tip:
        history = self._campaign.history
        place = Place(history.branch.line, history.head)
        return Tip(place, (len(history.branches.journal), history.log.outside_writes()))

    def look(self) -> Place:
        """Check the file, wake the listeners if it has changed, and give its last place."""
        with suppress(LogError):  # A worker meets the same fault, and reports it to its caller.
            if (tip := self._read_tip()) != self._tip:
                self._tip = tip
                self._wake()
        return self._tip.place

    def _wake(self) -> None:
        self._pages.clear()
        self._moved.set()
        self._moved = asyncio.Event()

    async def watch(self) -> None:
        quiet_s = 0.0
        while not self._closed:
            await asyncio.sleep(POLL_S)
            quiet_s += POLL_S
            if self._listeners:
                self.look()
            if quiet_s > _KEEP_ALIVE_S:
                quiet_s = 0
                self._wake()

    def close(self) -> None:
        self._closed = True
        self._wake()

    async def _wakings(self) -> AsyncIterator[Tip]:
        self._listeners += 1
        try:
            while not self._closed:
                moved = self._moved
                yield self._tip
                await moved.wait()
        finally:
            self._listeners -= 1

    def _page(self, place: Place, player: bool) -> asyncio.Future[Page]:
        """Listeners at one place share one reading of what follows it."""
        key = place, player
        if key not in self._pages:
            if len(self._pages) >= _SHARED_PAGES:
                del self._pages[next(iter(self._pages))]
            job = partial(next_page, place=place)
            reading = self._workers.run(Lane.TELL, job, player=player)
            self._pages[key] = asyncio.create_task(reading)
        return asyncio.shield(self._pages[key])

    async def entries(self, place: Place, *, player: bool) -> AsyncIterator[bytes]:
        """Every entry after a place, and then each new one."""
        yield _message("ready", {"head": self.look().entry}, place)
        async for _ in self._wakings():
            if place == self._tip.place:
                yield _KEEP_ALIVE
            while place != self._tip.place and not self._closed:
                try:
                    messages, place = await self._page(place, player)
                except Rejection as rejection:
                    self._pages.clear()
                    yield _message("problem", rejection.problem)
                    return
                yield messages
                self.look()  # The worker may have read further than the last look did.

    async def changes(self, *, player: bool) -> AsyncIterator[bytes]:
        """A word now, and whenever there is something new to draw."""
        self.look()
        known = None
        async for tip in self._wakings():
            seen = tip.place if player else tip
            yield _KEEP_ALIVE if seen == known else _message("change", {"head": tip.place.entry})
            known = seen
