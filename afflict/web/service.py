"""The running server's parts, and one caller's use of them."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from litestar import MediaType, Response

from afflict.web.desk import Desk, as_json, load_state
from afflict.web.feed import Feed
from afflict.web.guard import Tokens
from afflict.web.problems import Rejection, rejection
from afflict.web.workers import Lane, Workers

P = ParamSpec("P")
T = TypeVar("T")


class Service(NamedTuple):
    tokens: Tokens
    workers: Workers
    feed: Feed
    scratch: Path
    """Where an export waits to be sent."""

    async def warm_up(self) -> None:
        """Start the processes that the first page and the first command will need."""
        lanes = (Lane.GLANCE, Lane.TELL, Lane.WRITE)
        with suppress(Rejection):
            await asyncio.gather(*(self.workers.run(n, load_state, player=False) for n in lanes))


class Caller:
    """Someone with a token. Every job runs in their role, on the branch that they may see."""

    def __init__(self, service: Service, *, player: bool) -> None:
        self.service, self.player = service, player
        self.branch: str | None = None

    @property
    def feed(self) -> Feed:
        if self.branch is not None:
            raise rejection(400, "malformed", "a stream follows the current branch, and takes none")
        return self.service.feed

    def must_be_gm(self) -> None:
        if self.player:
            raise rejection(403, "forbidden", "this needs the GM's token")

    def on(self, branch: str | None) -> "Caller":
        if branch is not None:
            self.must_be_gm()
            self.branch = branch
        return self

    async def run(self, lane: Lane, job: Callable[[Desk], T]) -> T:
        result = await self.service.workers.run(lane, job, player=self.player, branch=self.branch)
        if lane is Lane.WRITE:
            self.service.feed.look()
        return result

    async def ask(
        self, lane: Lane, job: Callable[Concatenate[Desk, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> Response[T]:
        """A job's result as a reply. The worker encodes it, however large it is."""
        body: Any = await self.run(lane, partial(as_json, job, args, kwargs))
        return Response(body, media_type=MediaType.JSON)
