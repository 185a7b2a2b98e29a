"""The bot, through discord.py itself, against a stand-in for Discord."""

import asyncio
import threading

import discord
import pytest
import yarl

from afflict import Campaign
from afflict.branching import branch, switch
from afflict.chat import announcer
from afflict.chat.bot import Bot
from afflict.chat.channel import Channel
from afflict.chat.messages import messages
from afflict.reading.narration import Line
from tests.chat.stand_in import AUTOCOMPLETE, CHANNEL, DEFERRED, EPHEMERAL, TOKEN, Discord

GM, ANN, BOB, STRANGER = 1, 2, 3, 4
CAST = (
    "dice manual",
    'add John hp=30 defense=3 attack.sword="slash 4"',
    'add Ogre hp=59 defense=2 secret=yes attack.club="blunt 2"',
    "add Shade hp=9 defense=1 hidden=yes",
    "seat Ann John",
    "combat John Ogre",
)


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)


class Table:
    def __init__(self, folder):
        self.folder, self.service = folder, Discord()

    async def start_bot(self):
        self.bot = Bot(self.folder)
        self._running = asyncio.create_task(self.bot.start(TOKEN, reconnect=False))
        await until(lambda: self.service.connected.is_set() or self._running.done())
        assert not self._running.done(), self._running.exception()

    async def stop_bot(self):
        await self.bot.close()
        await self._running
        await until(lambda: not self.service.connected.is_set())

    async def use(self, user, command, **options):
        """The bot's answer, which must be deferred at once and seen only by the one who asked."""
        replies = await self.service.interact(user, command, **options)
        await until(lambda: replies[1:])
        assert (replies[0]["type"], replies[0]["data"]["flags"]) == (DEFERRED, EPHEMERAL)
        assert replies[1]["flags"] & EPHEMERAL
        return replies[1].get("file") or replies[1]["content"]

    async def do(self, user, line, **options):
        return await self.use(user, "do", line=line, **options)

    async def choices(self, user, line):
        replies = await self.service.interact(user, "do", kind=AUTOCOMPLETE, line=line)
        await until(lambda: replies)
        return [each["value"] for each in replies[0]["data"]["choices"]]

    async def hears(self, text, channel=CHANNEL):
        await until(lambda: text in self.service.told(channel))

    def log(self):
        return Campaign.open(self.folder / f"{CHANNEL}.afflict")

    def write(self, *lines):
        with self.log() as campaign:
            for line in lines:
                campaign.submit(line)

    def entries(self):
        with self.log() as campaign:
            return list(campaign.entries())


@pytest.fixture
def play(tmp_path, monkeypatch):
    """Runs a scene in a channel where the GM has begun a game and bound Ann's account."""
    monkeypatch.setattr(announcer, "LOOK_EVERY_S", 0.02)

    async def staged(scene):
        table = Table(tmp_path)
        await table.service.start()
        address = table.service.address
        monkeypatch.setattr(discord.http.Route, "BASE", f"http://{address}/api")
        gateway = yarl.URL(f"ws://{address}/gateway")
        monkeypatch.setattr(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", gateway)
        await table.start_bot()
        try:
            assert "no game" in await table.do(GM, "show")
            assert "manage" in await table.use(STRANGER, "begin", ruleset="dice-pool")
            assert "GM here" in await table.use(GM, "begin", ruleset="dice-pool", manages=True)
            table.write(*CAST)
            assert "plays as Ann" in await table.use(GM, "seat", account=ANN, name_="ann")
            await scene(table)
        finally:
            await table.stop_bot()
            await table.service.stop()
        assert table.service.faults == []

    return lambda scene: asyncio.run(staged(scene))


def test_the_gm_reads_in_private_and_the_channel_hears_the_players_view(play):
    async def scene(table):
        assert "Shade" in await table.do(GM, "h jo blunt 1 by=sh rolls 6 vs 111")
        await table.do(GM, "note the witch is lying")
        await table.do(GM, "whisper Ann the wine is bitter")
        await table.do(GM, "say dawn breaks")
        await table.hears("dawn breaks")
        await table.hears("the wine is bitter", ANN)
        public = table.service.told()
        assert "30 → 29" in public
        assert not any(word in public for word in ("Shade", "witch", "wine", "59"))
        assert "dawn" not in table.service.told(ANN)

    play(scene)


def test_each_pool_is_asked_of_the_right_person(play):
    async def scene(table):
        assert "4 dice" in await table.do(ANN, "h og")
        assert "Waiting for dice from the GM" in await table.use(ANN, "roll", dice="6652")
        assert "no dice are asked" in await table.use(BOB, "roll", dice="11")
        await table.hears("Ogre's 2 dice", GM)
        assert len(table.entries()) == 7
        await table.use(GM, "roll", dice="11")
        played = table.entries()[-1]
        assert (played.command, played.author) == ("hit Ogre sword rolls 6,6,5,2 vs 1,1", "Ann")

        await table.do(ANN, "n")
        await table.do(GM, "h jo")
        await table.use(GM, "roll", dice="65")
        await table.hears(f"<@{ANN}>")
        (call,) = (body for _, body in table.service.posts if "<@" in body["content"])
        assert call["allowed_mentions"] == {"parse": [], "users": [ANN]}
        assert "John's 3 dice" in call["content"]
        await table.use(ANN, "roll", dice="111")
        assert table.entries()[-1].command == "hit John rolls 6,5 vs 1,1,1"

    play(scene)


def test_accounts_can_do_only_what_their_seat_allows(play):
    async def scene(table):
        assert "only the GM" in await table.do(ANN, "heal John 5")
        assert "only the GM" in await table.do(STRANGER, "say hello")
        assert "only the GM" in await table.use(ANN, "seat", account=BOB, name_="Ann")
        assert "already" in await table.use(BOB, "begin", ruleset="dice-pool", manages=True)
        assert "Shade" not in await table.do(STRANGER, "show")
        assert "only watches" in await table.use(GM, "seat", account=ANN)
        assert "only the GM" in await table.do(ANN, "next")
        assert len(table.entries()) == 7

    play(scene)


def test_completion_offers_only_what_the_asker_sees(play):
    async def scene(table):
        table.write("add Wolf hp=5 count=40")
        assert await table.choices(GM, "hit Sh") == ["hit Sh", "hit Shade"]
        assert await table.choices(ANN, "hit Sh") == ["hit Sh"]
        assert len(await table.choices(GM, "hit W")) == 25

    play(scene)


def test_an_interaction_that_arrives_twice_plays_once(play):
    async def scene(table):
        assert await table.do(ANN, "n", id_=77) == await table.do(ANN, "n", id_=77)
        assert len(table.entries()) == 8

    play(scene)


def test_the_first_reply_does_not_wait_for_the_work(play, monkeypatch):
    async def scene(table):
        may_go_on, do = threading.Event(), Channel.do
        monkeypatch.setattr(Channel, "do", lambda *given: may_go_on.wait(60) and do(*given))
        replies = await table.service.interact(GM, "do", line="show")
        await until(lambda: replies)
        assert [each["type"] for each in replies] == [DEFERRED]
        may_go_on.set()
        await until(lambda: replies[1:])

    play(scene)


def test_no_announcement_is_lost_or_doubled_by_failures_and_a_restart(play):
    async def scene(table):
        service, refused = table.service, []
        await table.hears("turn")
        service.lose_next_reply = True
        table.write("say first")
        await until(lambda: not service.lose_next_reply)
        # The second message of a long announcement fails, and then the bot is stopped.
        service.refuse = lambda _, body: "finis" in body["content"] and (refused.append(1) or 403)
        table.write(f"say second {'la ' * 800}finis")
        await until(lambda: refused)
        await table.stop_bot()
        table.write("say third")
        with table.log() as campaign:
            branch(campaign, "the-witch-wins")
            switch(campaign, "the-witch-wins")
        table.write("say fourth")
        service.refuse = lambda channel, body: None
        await table.start_bot()
        await table.hears("Said: fourth")
        told = service.told()
        order = ("Said: first", "Said: second", "Said: third", "Play has moved", "Said: fourth")
        assert [told.count(each) for each in order] == [1] * len(order)
        assert sorted(order, key=told.index) == list(order)
        assert "finis" in told.partition("Said: second")[2] and "witch" not in told
        assert "John" in await table.do(ANN, "show")

    play(scene)


def test_a_long_answer_comes_as_a_file(play):
    async def scene(table):
        table.write("add Wolf hp=5 count=400")
        assert "Wolf400" in await table.do(GM, "show")

    play(scene)


@pytest.mark.parametrize(
    "text", ["``` @everyone **loud** ````", "😀" * 3000, "`" * 3000, "a" * 9000]
)
def test_any_text_stays_inside_blocks_that_fit(text):
    blocks = messages([Line(text, depth=0)])
    assert all(len(each.encode("utf-16-le")) <= 4000 and each.count("```") == 2 for each in blocks)
    inside = "".join("".join(each.split("\n")[1:-1]) for each in blocks)
    assert inside.replace("\u200b", "") == text


def test_a_wrong_token_is_named_as_the_cause(play, run, monkeypatch):
    async def scene(table):
        monkeypatch.setenv("AFFLICT_DISCORD_TOKEN", "mistyped")
        result = await asyncio.to_thread(run, "discord", "games", status=2)
        assert "refused the token" in result.stderr and "mistyped" not in result.output

    play(scene)


def test_without_a_token_it_says_what_to_set(run, monkeypatch):
    monkeypatch.delenv("AFFLICT_DISCORD_TOKEN", raising=False)
    assert "AFFLICT_DISCORD_TOKEN" in run("discord", "games", status=2).stderr
