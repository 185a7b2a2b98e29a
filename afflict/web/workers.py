"""Processes that do the reading and writing, so that no request holds up the event loop.

Threads would not do: one long sum keeps the interpreter's lock, and a thread cannot be stopped.
"""

import asyncio
import multiprocessing
import os
import pickle
import signal
import socket
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from threading import Thread
from typing import Any, TypeVar

from afflict.actions import Memory
from afflict.events.diagnostics import Logger
from afflict.reading.audience import Audience
from afflict.web.problems import Rejection, internal_fault, rejection

T = TypeVar("T")

_ABANDONED_S = 1.5
"""How long work that nobody waits for may run on, since a new process has nothing loaded."""
_MOST_WAITING = 200
_LENGTH_BYTES = 8

logger = Logger(__name__)

if sys.platform == "win32":
    _processes = multiprocessing.get_context("spawn")
else:
    _processes = multiprocessing.get_context("forkserver")
    _processes.set_forkserver_preload(["afflict.web.jobs.news", "afflict.web.jobs.revisions"])


class Lane(Enum):
    """A job waits only behind others of its lane. The GM's reading lanes are not the players'."""

    WRITE = auto()
    QUICK = auto()
    """What the table waits for: cards, forms and completion."""
    ENTRIES = auto()
    """Entries, one of which may hold a million events."""
    SLOW = auto()
    """What may read a whole log or do long sums: charts, `why`, odds and exports."""


_PROCESSES = {Lane.WRITE: 1, Lane.QUICK: 2, Lane.ENTRIES: 2, Lane.SLOW: 3}


def _framed(value: object) -> bytes:
    packed = pickle.dumps(value)
    return len(packed).to_bytes(_LENGTH_BYTES) + packed


def _end_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)


def _work(line: socket.socket, prepare: Callable[[], None], gives_way: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends this.
    Thread(target=_end_with_server, daemon=True).start()
    if gives_way and sys.platform != "win32":
        os.nice(10)
    prepare()
    with suppress(ConnectionError), line.makefile("rb") as jobs:
        while length := int.from_bytes(jobs.read(_LENGTH_BYTES)):
            try:
                result = _framed(pickle.loads(jobs.read(length))())
            except Rejection as refused:
                result = _framed(refused)
            except Exception:
                logger.exception("a job failed")
                result = _framed(internal_fault())
            line.sendall(result)


class Worker:
    """One process. It talks over a socket, which an event loop can wait for on every system."""

    def __init__(self, prepare: Callable[[], None], *, gives_way: bool) -> None:
        self._line, theirs = socket.socketpair()
        self._line.setblocking(False)
        with theirs:
            self._process = _processes.Process(target=_work, args=(theirs, prepare, gives_way))
            self._process.start()

    @property
    def alive(self) -> bool:
        return self._process.is_alive()

    async def _receive(self, length: int) -> bytearray:
        received = bytearray(length)
        rest = memoryview(received)
        while rest:
            count = await asyncio.get_running_loop().sock_recv_into(self._line, rest)
            if not count:
                raise ConnectionResetError
            rest = rest[count:]
        return received

    async def run(self, job: Callable[[], object]) -> Any:
        await asyncio.get_running_loop().sock_sendall(self._line, _framed(job))
        length = int.from_bytes(await self._receive(_LENGTH_BYTES))
        return pickle.loads(await self._receive(length))

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._line.close()


class WorkerPool:
    """The processes of one lane. They start when there is work for them."""

    def __init__(self, lane: Lane, prepare: Callable[[], None], *, for_players: bool) -> None:
        self._lane, self._prepare, self._for_players = lane, prepare, for_players
        self._places = asyncio.Semaphore(_PROCESSES[lane])
        self._idle: list[Worker] = []
        self._busy: dict[asyncio.Task[Any], Worker] = {}
        self._stopped = False

    async def run(self, job: Callable[[], T]) -> T:
        """If the caller is cancelled, a job that waits is dropped and a slow one is stopped."""
        await self._places.acquire()
        try:
            worker = self._take()
        except BaseException:
            self._places.release()
            raise
        running = asyncio.create_task(self._run_on(worker, job))
        self._busy[running] = worker
        running.add_done_callback(self._busy.pop)
        try:
            result: T | Rejection = await asyncio.shield(running)
        except asyncio.CancelledError:
            if self._lane is Lane.SLOW:
                asyncio.get_running_loop().call_later(_ABANDONED_S, self._stop_job, running)
            raise
        if isinstance(result, Rejection):
            raise result
        return result

    def _take(self) -> Worker:
        if self._stopped:
            raise _interrupted()
        while self._idle:
            if (worker := self._idle.pop()).alive:
                return worker
            worker.close()
        return Worker(self._prepare, gives_way=self._for_players and self._lane is Lane.SLOW)

    async def _run_on(self, worker: Worker, job: Callable[[], object]) -> Any:
        try:
            result = await worker.run(job)
            self._idle.append(worker)
            return result
        except OSError:
            worker.close()
            return _interrupted()
        finally:
            self._places.release()

    def _stop_job(self, running: asyncio.Task[Any]) -> None:
        if not running.done():
            self._busy[running].kill()

    def stop(self) -> None:
        self._stopped = True
        for worker in self._busy.values():
            worker.kill()
        while self._idle:
            self._idle.pop().close()


def _interrupted() -> Rejection:
    message = "the work was cut off; a command is in the log whole or not at all"
    return rejection(503, "interrupted", message)


class Workers:
    """`prepare` is called in each new process."""

    def __init__(self, prepare: Callable[[], None]) -> None:
        self._pools = {
            (lane, is_gm): WorkerPool(lane, prepare, for_players=not is_gm)
            for lane in Lane
            for is_gm in (True, False)
            if is_gm or lane is not Lane.WRITE
        }
        self._waiting: defaultdict[Audience, int] = defaultdict(int)
        self._seats_turn = asyncio.Lock()
        self._slow_allowances = Memory()

    async def run(self, lane: Lane, audience: Audience, job: Callable[[], T]) -> T:
        if audience.is_gm:
            return await self._pools[lane, True].run(job)
        if self._waiting[audience] >= _MOST_WAITING:
            raise rejection(429, "too_fast", "too many requests are waiting; try again shortly")
        if lane is Lane.SLOW and audience.seat is not None:
            self._slow_allowances.charge(audience.seat)
        self._waiting[audience] += 1
        try:
            if lane is not Lane.WRITE:
                return await self._pools[lane, False].run(job)
            # All the seats together hold one place in line for the writer, so the GM is next.
            async with self._seats_turn:
                return await self._pools[lane, True].run(job)
        finally:
            self._waiting[audience] -= 1

    def stop(self) -> None:
        """End every worker, busy or not. SQLite takes back a write that was under way."""
        for pool in self._pools.values():
            pool.stop()
