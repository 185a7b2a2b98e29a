"""The streams for programs. Each listener has its own place, so a slow one misses nothing."""

import asyncio
from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import Any, TypeVar

from afflict.web.caller import Caller
from afflict.web.jobs.access import Access
from afflict.web.jobs.news import message
from afflict.web.jobs.stream import Place, change_mark, next_page
from afflict.web.problems import Rejection
from afflict.web.watch import KEEP_ALIVE, Watcher
from afflict.web.workers import Lane

T = TypeVar("T")

_MOST_SHARED = 16


class Feed:
    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self._version = watcher.version
        self._readings: dict[object, asyncio.Task[Any]] = {}

    async def _shared(self, caller: Caller, about: object, job: Callable[[Access], T]) -> T:
        """Listeners who ask the same of the same file share one reading."""
        if self._version != self._watcher.version:
            self._version = self._watcher.version
            self._readings.clear()
        key = caller.audience, about
        if key not in self._readings:
            if len(self._readings) >= _MOST_SHARED:
                del self._readings[next(iter(self._readings))]
            self._readings[key] = asyncio.create_task(caller.run(Lane.ENTRIES, job))
        try:
            result: T = await asyncio.shield(self._readings[key])
        except Rejection:
            self._readings.pop(key, None)
            raise
        caller.check_link()
        return result

    async def entries(self, caller: Caller, place: Place, head: int) -> AsyncIterator[bytes]:
        """Every entry after a place, and then each new one."""
        yield message("ready", {"head": head}, place.event_id)
        try:
            async for _ in self._watcher.signal.wakings():
                while not self._watcher.signal.closed:
                    job = partial(next_page, place=place)
                    messages, place, is_last = await self._shared(caller, place, job)
                    yield messages or KEEP_ALIVE
                    if is_last:
                        break
        except Rejection as rejection:
            yield message("problem", rejection.problem)

    async def changes(self, caller: Caller) -> AsyncIterator[bytes]:
        """A word now, and whenever there is something new to draw."""
        known = None
        self._watcher.look()
        try:
            async for _ in self._watcher.signal.wakings():
                head, mark = await self._shared(caller, "mark", change_mark)
                yield KEEP_ALIVE if mark == known else message("change", {"head": head})
                known = mark
        except Rejection as rejection:
            yield message("problem", rejection.problem)
