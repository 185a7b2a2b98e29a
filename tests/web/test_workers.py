"""Lanes and cancelling, with jobs that never finish by themselves."""

import asyncio
import multiprocessing
import os
import time
from functools import partial

import pytest

from afflict.reading.audience import GM, PLAYERS
from afflict.web.problems import Rejection
from afflict.web.routes.common import while_wanted
from afflict.web.workers import Lane, Workers

ENDLESS = partial(time.sleep, 3600)


class HangingUp:
    """A request whose client goes away when it is told to."""

    def __init__(self):
        self.gone = asyncio.Event()

    async def receive(self):
        await self.gone.wait()
        return {"type": "http.disconnect"}


def with_workers(test):
    async def run():
        workers = Workers(int)
        try:
            await asyncio.wait_for(test(workers), 60)
        finally:
            workers.stop()

    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(run())


def test_the_gm_is_not_queued_behind_players_and_abandoned_work_is_stopped():
    async def test(workers):
        client = HangingUp()
        work = (workers.run(Lane.SLOW, PLAYERS, ENDLESS) for _ in range(8))
        heavy = [asyncio.create_task(while_wanted(client, each)) for each in work]
        await asyncio.sleep(0.1)
        behind = asyncio.create_task(workers.run(Lane.SLOW, PLAYERS, partial(abs, -2)))
        assert await workers.run(Lane.SLOW, GM, partial(abs, -1)) == 1
        assert not behind.done()
        client.gone.set()
        await asyncio.gather(*heavy, return_exceptions=True)
        assert await behind == 2

    with_workers(test)


def test_a_worker_that_dies_is_replaced_also_where_python_cannot_fork(monkeypatch):
    monkeypatch.setattr("afflict.web.workers._processes", multiprocessing.get_context("spawn"))

    async def test(workers):
        with pytest.raises(Rejection) as refused:
            await workers.run(Lane.WRITE, GM, partial(os._exit, 1))
        assert refused.value.problem.error == "interrupted"
        assert await workers.run(Lane.WRITE, GM, partial(abs, -1)) == 1

    with_workers(test)
