"""Noticing that the log's file has changed, without waiting for any lock on it."""

import asyncio
import os
from collections.abc import AsyncIterator
from pathlib import Path

POLL_S = 0.025
"""How often the file is checked for other programs' writes."""
KEEP_ALIVE_S = 5
KEEP_ALIVE = b": still here\n\n"
_HEADER_BYTES = 100


def signature(path: Path) -> object:
    """Times can be too coarse to tell two commits apart, but SQLite counts them in its header."""
    try:
        with path.open("rb", buffering=0) as file:
            status = os.fstat(file.fileno())
            return status.st_ino, status.st_size, status.st_mtime_ns, file.read(_HEADER_BYTES)
    except OSError:
        return None


class Signal:
    """Wakes everyone who waits for it, and then can be waited for again."""

    def __init__(self) -> None:
        self._event = asyncio.Event()
        self.closed = False

    def wake(self) -> None:
        self._event.set()
        self._event = asyncio.Event()

    def close(self) -> None:
        self.closed = True
        self.wake()

    async def wakings(self) -> AsyncIterator[None]:
        """Once now, and again after each waking. Wakings that come meanwhile count as one."""
        while not self.closed:
            event = self._event
            yield
            await event.wait()


class Watcher:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._signature = signature(path)
        self.version = 0
        """Rises whenever the file changes."""
        self.signal = Signal()
        """Wakes at each change, and every few seconds besides."""

    def look(self) -> int:
        if (now := signature(self._path)) != self._signature:
            self._signature = now
            self.note_change()
        return self.version

    def note_change(self) -> None:
        self.version += 1
        self.signal.wake()

    async def watch(self) -> None:
        while not self.signal.closed:
            for _ in range(round(KEEP_ALIVE_S / POLL_S)):
                await asyncio.sleep(POLL_S)
                self.look()
            self.signal.wake()
