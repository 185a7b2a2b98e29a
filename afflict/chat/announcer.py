"""Telling a channel what is new, whoever wrote it, and calling for dice.

A bookmark moves only after its message has gone out, so a failed send or a restart loses nothing.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from hashlib import sha256
from time import monotonic

import aiohttp
import discord

from afflict.chat.channel import EVERYONE, Call, Channel
from afflict.chat.messages import messages
from afflict.events.diagnostics import Logger
from afflict.events.errors import AfflictError
from afflict.reading.narration import Line

LOOK_EVERY_S = 0.5
_LONGEST_PAUSE_S = 300
_EXPECTED = (discord.HTTPException, aiohttp.ClientError, OSError, AfflictError)

logger = Logger(__name__)


class Announcer:
    def __init__(self, client: discord.Client, channel: Channel) -> None:
        self._client, self._channel = client, channel
        self._pauses: dict[object, tuple[float, float]] = {}
        """For each job that failed last time: how long it pauses, and until when."""

    async def run(self) -> None:
        while True:
            for recipient in list(self._channel.roles.heard):
                await self._with_pauses(recipient, partial(self._announce, recipient))
            await self._with_pauses("calls", self._call_for_dice)
            await asyncio.sleep(LOOK_EVERY_S)

    async def _with_pauses(self, job: object, work: Callable[[], Awaitable[None]]) -> None:
        """A job that fails waits ever longer, as Discord asks, and holds up no other."""
        pause_s, until = self._pauses.get(job, (LOOK_EVERY_S / 2, 0))
        if monotonic() < until:
            return
        try:
            await work()
        except Exception as error:
            report = logger.warning if isinstance(error, _EXPECTED) else logger.exception
            report("not announced", channel=self._channel.id, cause=type(error).__name__)
            pause_s = min(2 * pause_s, _LONGEST_PAUSE_S)
            self._pauses[job] = pause_s, monotonic() + pause_s
        else:
            self._pauses.pop(job, None)

    async def _place(self, recipient: int) -> discord.abc.Messageable:
        if recipient == EVERYONE:
            return self._client.get_partial_messageable(self._channel.id)
        return await self._client.create_dm(discord.Object(recipient))

    async def _announce(self, recipient: int) -> None:
        channel = self._channel
        for announcement in await asyncio.to_thread(channel.announcements, recipient):
            texts = announcement.texts
            for part in range(channel.roles.parts_sent.get(recipient, 0), len(texts)):
                place = await self._place(recipient)
                await place.send(texts[part], nonce=announcement.nonce(recipient, part))
                if part + 1 < len(texts):
                    await asyncio.to_thread(channel.delivered, recipient, announcement, part + 1)
            await asyncio.to_thread(channel.delivered, recipient, announcement, len(texts))

    async def _call_for_dice(self) -> None:
        for call in await asyncio.to_thread(self._channel.calls):
            prompt = messages([Line(call.prompt, depth=0)])[0] if len(call.prompt) < 900 else ""
            if not call.in_private:
                await self._send(call, EVERYONE, f"<@{call.account}>, answer with /roll:\n{prompt}")
            else:
                # If they take no direct messages, the next `/roll` shows them the question.
                with suppress(discord.Forbidden):
                    place = f"<#{self._channel.id}>"
                    await self._send(call, call.account, f"Answer with /roll in {place}:\n{prompt}")
            self._channel.called(call)

    async def _send(self, call: Call, recipient: int, text: str) -> None:
        only_them = discord.AllowedMentions(
            everyone=False, roles=False, users=[discord.Object(call.account)]
        )
        nonce = sha256(f"{call.question}/{call.account}".encode()).hexdigest()[:24]
        place = await self._place(recipient)
        await place.send(text, nonce=nonce, allowed_mentions=only_them)
