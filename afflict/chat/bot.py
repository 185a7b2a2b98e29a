"""The Discord client and its slash commands. Each answer is seen only by the one who asked."""

import asyncio
import io
from collections.abc import Callable, Iterable
from pathlib import Path

import discord
from discord import Interaction, app_commands

from afflict.actions import Outcome, Reply
from afflict.chat.announcer import Announcer
from afflict.chat.channel import Channel, Member
from afflict.chat.messages import messages, plain
from afflict.engine.language.refusals import Refused
from afflict.events.diagnostics import Logger
from afflict.events.errors import AfflictError
from afflict.events.wording import folded
from afflict.reading.narration import Line
from afflict.rulesets import installed_rulesets

_MOST_MESSAGES = 3
_MOST_CHOICES, _LONGEST_CHOICE = 25, 100
_COMPLETE_WITHIN_S = 2

Choices = list[app_commands.Choice[str]]
logger = Logger(__name__)


class Bot(discord.Client):
    """It keeps a log for each channel in `folder`, and reads no ordinary message."""

    def __init__(self, folder: Path) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True), allowed_mentions=discord.AllowedMentions.none()
        )
        self._folder = folder
        self._channels: dict[int, Channel] = {}
        self._announcers: list[asyncio.Task[None]] = []
        self._beginning = asyncio.Lock()
        self.tree = app_commands.CommandTree(self)
        self.tree.add_command(do)
        self.tree.add_command(roll)
        self.tree.add_command(begin)
        self.tree.add_command(seat)

    async def setup_hook(self) -> None:
        await self.tree.sync()
        for roles in self._folder.glob("*.json"):
            if roles.stem.isdecimal():
                try:
                    self._watch(await asyncio.to_thread(Channel, self._folder, int(roles.stem)))
                except AfflictError:
                    logger.exception("a channel's game cannot be opened", channel=roles.stem)

    def _watch(self, channel: Channel) -> None:
        self._channels[channel.id] = channel
        self._announcers.append(asyncio.create_task(Announcer(self, channel).run()))

    async def close(self) -> None:
        for task in self._announcers:
            task.cancel()
        await asyncio.gather(*self._announcers, return_exceptions=True)
        await super().close()
        for channel in self._channels.values():
            channel.close()

    def game_in(self, interaction: "Interaction[Bot]") -> Channel:
        if interaction.channel_id not in self._channels:
            raise Refused("this channel has no game; /begin starts one")
        return self._channels[interaction.channel_id]

    async def begin_game(self, interaction: "Interaction[Bot]", ruleset: str) -> Reply:
        id_ = interaction.channel_id
        if id_ is None or not interaction.permissions.manage_channels:
            raise Refused("only someone who may manage this channel can begin a game in it")
        async with self._beginning:
            if (self._folder / f"{id_}.json").exists():
                raise Refused("this channel has a game already")
            gm = _member(interaction)
            self._watch(await asyncio.to_thread(Channel.begin, self._folder, id_, gm, ruleset))
        return Reply((Line("You are the GM here. `/do help` lists the commands.", depth=0),))


def _member(interaction: Interaction[Bot]) -> Member:
    return Member(interaction.user.id, interaction.user.display_name)


async def _answer(
    interaction: Interaction[Bot], work: Callable[[Channel, Member], Outcome]
) -> None:
    # Discord allows three seconds for a first reply, and a long skip may take more.
    await interaction.response.defer(ephemeral=True, thinking=True)
    try:
        channel = interaction.client.game_in(interaction)
        lines = (await asyncio.to_thread(work, channel, _member(interaction))).lines
    except Refused as refusal:
        lines = (Line(str(refusal), depth=0),)
    except Exception:
        logger.exception("a command failed", channel=interaction.channel_id)
        lines = (Line("That failed; whoever runs the bot can see why.", depth=0),)
    await _follow_up(interaction, lines)


async def _follow_up(interaction: Interaction[Bot], lines: tuple[Line, ...]) -> None:
    texts = messages(lines)
    if len(texts) > _MOST_MESSAGES:
        file = discord.File(io.BytesIO("\n".join(plain(lines)).encode()), "answer.txt")
        await interaction.followup.send("The answer is long.", file=file, ephemeral=True)
        return
    for text in texts:
        await interaction.followup.send(text, ephemeral=True)


async def _choices(
    interaction: Interaction[Bot], find: Callable[[Channel, Member], Iterable[str]]
) -> Choices:
    """A completion cannot be deferred, so one that is not ready in time offers nothing."""
    try:
        found = asyncio.to_thread(
            find, interaction.client.game_in(interaction), _member(interaction)
        )
        return _as_choices(await asyncio.wait_for(found, _COMPLETE_WITHIN_S))
    except (AfflictError, TimeoutError):
        return []


def _as_choices(texts: Iterable[str], start: str = "") -> Choices:
    fitting = (each for each in texts if folded(each).startswith(folded(start)))
    short = [each for each in fitting if 0 < len(each) <= _LONGEST_CHOICE]
    return [app_commands.Choice(name=each, value=each) for each in short[:_MOST_CHOICES]]


@app_commands.command(description="Play a command, or look something up")
@app_commands.describe(line="Such as: hit Ogre sword, next, show or help")
@app_commands.guild_only()
async def do(interaction: Interaction[Bot], line: str) -> None:
    await _answer(interaction, lambda channel, who: channel.do(who, line, interaction.id))


@do.autocomplete("line")
async def _complete_line(interaction: Interaction[Bot], typed: str) -> Choices:
    # Enter takes the first choice, so that one is the line as it stands.
    def find(channel: Channel, who: Member) -> Iterable[str]:
        return dict.fromkeys([typed.strip(), *channel.completions(who, typed)])

    return await _choices(interaction, find) if len(typed) <= _LONGEST_CHOICE else []


@app_commands.command(description="Give the dice that are asked of you")
@app_commands.describe(
    dice="The faces, such as 652; auto; back; or cancel. Leave out to see the roll"
)
@app_commands.guild_only()
async def roll(interaction: Interaction[Bot], dice: str = "") -> None:
    await _answer(interaction, lambda channel, who: channel.roll(who, dice))


@app_commands.command(description="Begin a game in this channel, with you as its GM")
@app_commands.describe(ruleset="The rules to play by")
@app_commands.default_permissions(manage_channels=True)
@app_commands.guild_only()
async def begin(interaction: Interaction[Bot], ruleset: str) -> None:
    await interaction.response.defer(ephemeral=True, thinking=True)
    try:
        lines = (await interaction.client.begin_game(interaction, ruleset)).lines
    except AfflictError as error:
        lines = (Line(str(error), depth=0),)
    await _follow_up(interaction, lines)


@begin.autocomplete("ruleset")
async def _complete_ruleset(interaction: Interaction[Bot], typed: str) -> Choices:
    return _as_choices(installed_rulesets(), typed)


@app_commands.command(description="Bind an account to a seat")
@app_commands.describe(account="Who plays", name="Their seat. Leave out to unbind the account")
@app_commands.guild_only()
async def seat(interaction: Interaction[Bot], account: discord.User, name: str = "") -> None:
    await _answer(interaction, lambda channel, who: channel.bind(who, account.id, name))


@seat.autocomplete("name")
async def _complete_seat(interaction: Interaction[Bot], typed: str) -> Choices:
    def find(channel: Channel, who: Member) -> Iterable[str]:
        return [name for name in channel.seats(who) if folded(name).startswith(folded(typed))]

    return await _choices(interaction, find)
