"""Processes that do the reading and writing, so that no request holds up the event loop.

Threads would not do: decoding or encoding one huge entry keeps the interpreter's lock for seconds.
"""

import asyncio
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from enum import Enum, auto
from threading import Thread
from typing import TypeVar

from afflict.web.desk import Desk, Source
from afflict.web.problems import rejection

T = TypeVar("T")


class Lane(Enum):
    """A job waits only behind others of its own lane."""

    WRITE = auto()
    GLANCE = auto()
    """What the table waits for: cards and completion."""
    TELL = auto()
    """Entries, one of which may hold a million events."""
    STUDY = auto()
    """What may read a whole log or do long sums: charts, `why`, comparisons, odds."""
    EXPORT = auto()


_PROCESSES = {Lane.WRITE: 1, Lane.GLANCE: 2, Lane.TELL: 2, Lane.STUDY: 2, Lane.EXPORT: 1}


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker started in here inherits the hold, so Ctrl-C cannot catch it in mid-import."""
    if sys.platform == "win32":
        yield
        return
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})


def _begin_work() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which ends us.
    Thread(target=_end_with_server, daemon=True).start()


def _end_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)


def _new_pool(lane: Lane) -> ProcessPoolExecutor:
    """Its processes start only when there is work for them."""
    return ProcessPoolExecutor(_PROCESSES[lane], multiprocessing.get_context("spawn"), _begin_work)


class Workers:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._pools = {lane: _new_pool(lane) for lane in Lane}
        self._stopped = False

    async def run(
        self, lane: Lane, job: Callable[[Desk], T], *, player: bool, branch: str | None = None
    ) -> T:
        desk = Desk(self.source, player=player, writes=lane is Lane.WRITE)
        if branch is not None:
            desk = desk.on(branch)
        pool = self._pools[lane]
        try:
            if not self._stopped:
                with _interrupts_held():
                    running = pool.submit(desk.do, job)
                return await asyncio.wrap_future(running)
        except BrokenProcessPool:
            if self._pools[lane] is pool and not self._stopped:
                self._pools[lane] = _new_pool(lane)
        raise rejection(
            503, "interrupted", "the work was cut off; a command is in the log whole or not at all"
        )

    def stop(self) -> None:
        """End every worker, busy or not. SQLite takes back a write that was under way."""
        self._stopped = True
        for worker in multiprocessing.active_children():
            worker.terminate()
        for pool in self._pools.values():
            pool.shutdown()
