"""Sending the table to open pages. It is worked out once for each audience, and pushed."""

import asyncio
from collections.abc import AsyncIterator, Callable
from functools import partial
from secrets import token_hex

from afflict.reading.audience import Audience
from afflict.web.caller import Backend, Caller
from afflict.web.jobs.access import Access
from afflict.web.jobs.news import Written, message, story_now, table_now, with_news
from afflict.web.links import holder_of
from afflict.web.problems import OtherCampaign, Rejection
from afflict.web.watch import KEEP_ALIVE, POLL_S, Signal
from afflict.web.workers import Lane

_AFTER_A_WRITE_S = 0.08
"""The story waits this long after a write, so that it does not slow the table on its way out."""
_RETRY_S = 1


class Channel:
    """The newest messages for one audience. A page that falls behind skips to them."""

    def __init__(self) -> None:
        self.listeners = 0
        self.messages = {"table": b"", "story": b""}
        self.problem: Rejection | None = None
        self.signal = Signal()
        self.keeper: asyncio.Task[None] | None = None

    def publish(self, kind: str, text: bytes) -> None:
        if self.problem or text != self.messages[kind]:
            self.messages[kind], self.problem = text, None
            self.signal.wake()

    def fail(self, problem: Rejection) -> None:
        self.problem = problem
        self.signal.wake()


class Live:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._channels: dict[Audience, Channel] = {}
        self._questions: dict[str, bytes] = {}
        self._run = token_hex(6)
        """Tells a page whether this is still the process that its questions were open in."""
        self._pushes = 0
        self._pushed_at = 0.0

    async def write(self, caller: Caller, job: Callable[[Access], bytes]) -> bytes:
        """Do a write, and tell the pages. Both are finished even if the sender has gone."""
        result = await asyncio.shield(self._write(caller, job))
        if isinstance(result, Rejection):
            raise result
        return result

    async def _write(self, caller: Caller, job: Callable[[Access], bytes]) -> bytes | Rejection:
        listening = tuple(self._channels)
        self._pushed_at = asyncio.get_running_loop().time()
        try:
            written: Written = await caller.run(Lane.WRITE, partial(with_news, job, listening))
        except Rejection as rejection:
            if rejection.problem.error == "interrupted":
                self._forget_questions()
            return rejection
        self._publish(written)
        self._backend.watcher.look()
        return written.result

    def _publish(self, written: Written) -> None:
        if written.questions is not None and written.questions != self._questions:
            self._questions = written.questions
            self.wake()
        if written.tables:
            self._pushes += 1
            self._backend.watcher.note_change()  # Another writer may have overtaken these already.
            self._pushed_at = asyncio.get_running_loop().time()
        for audience, table in written.tables.items():
            if channel := self._channels.get(audience):
                channel.publish("table", table)

    def _forget_questions(self) -> None:
        self._questions, self._run = {}, token_hex(6)
        self.wake()

    def wake(self) -> None:
        for channel in self._channels.values():
            channel.signal.wake()

    def close(self) -> None:
        for channel in self._channels.values():
            channel.signal.close()

    async def _keep_fresh(self, audience: Audience, channel: Channel) -> None:
        """Follow the file, whoever writes to it."""
        watcher, loop = self._backend.watcher, asyncio.get_running_loop()
        known = None
        async for _ in watcher.signal.wakings():
            while known != watcher.version:
                if channel.messages["table"]:
                    await asyncio.sleep(self._pushed_at + _AFTER_A_WRITE_S - loop.time())
                version = watcher.look()
                try:
                    await self._refresh(audience, channel)
                    known = version
                except OtherCampaign:
                    channel.messages = dict.fromkeys(channel.messages, b"")
                    self._questions = {}
                    await self._backend.follow_file()
                    await asyncio.sleep(POLL_S)
                except Rejection as rejection:
                    channel.fail(rejection)
                    await asyncio.sleep(_RETRY_S)
            channel.signal.wake()

    async def _refresh(self, audience: Audience, channel: Channel) -> None:
        pushes = self._pushes
        table = await self._backend.run(Lane.QUICK, audience, table_now)
        # A table that a write has pushed meanwhile may be the newer one.
        if pushes == self._pushes or not channel.messages["table"]:
            channel.publish("table", table)
        channel.publish("story", await self._backend.run(Lane.ENTRIES, audience, story_now))

    async def messages(self, caller: Caller) -> AsyncIterator[bytes]:
        """For one page: its open questions, the table and the story, and then each that changes."""
        audience = caller.audience
        if not (channel := self._channels.get(audience)):
            channel = self._channels[audience] = Channel()
            channel.keeper = asyncio.create_task(self._keep_fresh(audience, channel))
            channel.keeper.add_done_callback(lambda _: channel.signal.close())
        channel.listeners += 1
        sent: list[bytes] = []
        try:
            async for _ in channel.signal.wakings():
                caller.check_link()
                if channel.problem:
                    raise channel.problem
                questions = self._questions.get(holder_of(audience), b"[]")
                asked = b'event: rolls\ndata: {"run":"%b","rolls":%b}\n\n'
                now = [asked % (self._run.encode(), questions), *channel.messages.values()]
                yield b"".join(each for each in now if each not in sent) or KEEP_ALIVE
                sent = now
        except Rejection as rejection:
            yield message("problem", rejection.problem)
        finally:
            channel.listeners -= 1
            if not channel.listeners and channel.keeper:
                del self._channels[audience]
                channel.keeper.cancel()
