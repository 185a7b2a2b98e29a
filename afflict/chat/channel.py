"""One channel's game: its log, who is who, and what has yet to be announced.

It knows nothing of discord.py, and its methods wait for the disk, so they run off the event loop.
"""

import os
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec import Struct

from afflict.actions import Asker, Dispatcher, Outcome, Question, Refusal, Reply, refusal_of
from afflict.actions.asking import HOW_TO_ANSWER, THE_GM
from afflict.actions.news import Bookmark, bookmark_now, news
from afflict.actions.offers import offers
from afflict.campaign import Campaign
from afflict.chat.messages import messages
from afflict.engine.language.refusals import Refused, unknown
from afflict.events.errors import AfflictError, LogError
from afflict.events.event import Frozen
from afflict.events.wording import folded
from afflict.reading.audience import GM, PLAYERS, Audience
from afflict.reading.narration import Line

EVERYONE = 0
"""In place of an account's id: the channel itself."""


class Member(Frozen):
    id: int
    name: str


class Roles(Struct):
    """What is kept beside the log. No account's id goes into the log itself."""

    gm: int
    seats: dict[int, str] = {}
    """Each bound account's seat."""
    heard: dict[int, Bookmark] = {}
    """How far the channel, and each bound account in private, has been told."""
    parts_sent: dict[int, int] = {}
    """How many messages of the next announcement have gone out, if it takes several."""


class Announcement(Frozen):
    texts: list[str]
    bookmark: Bookmark

    def nonce(self, recipient: int, part: int) -> str:
        """Discord drops a message whose nonce it has just seen, so a retry is not shown twice."""
        return sha256(f"{recipient}/{self.bookmark}/{part}".encode()).hexdigest()[:24]


class Call(Frozen):
    """Someone's dice are needed."""

    question: str
    account: int
    prompt: str
    in_private: bool


class Channel:
    def __init__(self, folder: Path, id_: int) -> None:
        self.id = id_
        self._roles_file = folder / f"{id_}.json"
        try:
            self.roles = msgspec.json.decode(self._roles_file.read_bytes(), type=Roles)
        except msgspec.DecodeError as error:
            raise LogError(f"{self._roles_file} is damaged: {error}") from None
        self.campaign = Campaign.open(folder / f"{id_}.afflict")
        self._dispatcher = Dispatcher(self.campaign)
        self._shown: dict[int, str] = {}
        """For each account, the question that it was last shown."""

    @classmethod
    def begin(cls, folder: Path, id_: int, gm: Member, ruleset: str) -> "Channel":
        """Make the channel's log, or take up one that was put there under the channel's id."""
        log = folder / f"{id_}.afflict"
        if not log.exists():
            Campaign.create(f"ruleset {ruleset}", log, author=gm.name).close()
        with Campaign.open(log, read_only=True) as campaign:
            _save(Roles(gm.id, heard={EVERYONE: bookmark_now(campaign)}), folder / f"{id_}.json")
        return cls(folder, id_)

    def close(self) -> None:
        self.campaign.close()

    def _asker(self, member: Member) -> Asker:
        if member.id == self.roles.gm:
            return Asker(GM, member.name)
        return Asker(Audience(seat=self.roles.seats.get(member.id)))

    def do(self, member: Member, line: str, request_id: int) -> Outcome:
        outcome = self._dispatcher.handle(
            self._asker(member), line, short_forms=True, brief=True, request_id=str(request_id)
        )
        return self._noted(member, outcome)

    def roll(self, member: Member, answer: str) -> Outcome:
        """Answer the question that someone was shown, and never one that they have not seen."""
        asker = self._asker(member)
        theirs = [each for each in self._dispatcher.questions(asker) if each.yours]
        if not theirs:
            return Refusal("refused", "no dice are asked of you now")
        shown = self._shown.get(member.id)
        if answer and any(each.id == shown for each in theirs):
            return self._noted(member, self._dispatcher.answer(asker, str(shown), answer))
        remark = "Your dice were not used, since this is the roll now:" if answer else HOW_TO_ANSWER
        question = msgspec.structs.replace(theirs[0], remarks=(Line(remark, depth=0),))
        return self._noted(member, question)

    def _noted(self, member: Member, outcome: Outcome) -> Outcome:
        if isinstance(outcome, Question):
            self._shown[member.id] = outcome.id
        return outcome

    def completions(self, member: Member, line: str) -> list[str]:
        asker = self._asker(member)
        try:
            found = offers(self.campaign.view_for(asker.audience), line, asker)
        except AfflictError:
            return []
        return [line[: each.start] + each.text for each in found]

    def seats(self, member: Member) -> list[str]:
        is_gm = member.id == self.roles.gm
        return [seat.name for seat in self.campaign.view().state().seats.values()] if is_gm else []

    def bind(self, member: Member, account: int, seat: str) -> Outcome:
        """Let an account act as a seat, or as none."""
        with self.campaign.lock:
            try:
                name = self._seat_to_bind(member, seat)
            except Refused as refusal:
                return refusal_of(refusal)
            roles = self.roles
            for table in (roles.seats, roles.heard, roles.parts_sent):
                table.pop(account, None)
            if name:
                roles.seats[account], roles.heard[account] = name, bookmark_now(self.campaign)
            _save(roles, self._roles_file)
        done = f"That account now plays as {name}." if name else "That account now only watches."
        return Reply((Line(done, depth=0),))

    def _seat_to_bind(self, member: Member, seat: str) -> str:
        if member.id != self.roles.gm:
            raise Refused("only the GM may bind an account to a seat")
        names = {folded(name): name for name in self.seats(member)}
        if seat and not names:
            raise Refused("there is no seat yet; make one first, as in /do seat Ann John")
        if seat and folded(seat) not in names:
            raise unknown("seat", seat, names.values())
        return names.get(folded(seat), "")

    def announcements(self, recipient: int) -> list[Announcement]:
        """For the channel, what the players see. For an account, what only its seat sees."""
        with self.campaign.lock:
            since = self.roles.heard.get(recipient)
            if since is None:
                return []
            public = news(self.campaign, PLAYERS, since)
            if recipient == EVERYONE or not public:
                return [Announcement(messages(item.lines), item.bookmark) for item in public]
            seat = self.roles.seats[recipient]
            is_seated = folded(seat) in self.campaign.view().state().seats
            own = news(self.campaign, Audience(seat=seat), since) if is_seated else public
        return [
            Announcement(messages(item.lines if item.lines != told.lines else ()), item.bookmark)
            for item, told in zip(own, public, strict=False)
            if item.bookmark == told.bookmark  # Another process may write between the readings.
        ]

    def delivered(self, recipient: int, announcement: Announcement, parts: int) -> None:
        """Note how many of an announcement's messages have gone out."""
        with self.campaign.lock:
            roles = self.roles
            if recipient not in roles.heard:
                return
            if parts < len(announcement.texts):
                roles.parts_sent[recipient] = parts
            else:
                roles.heard[recipient] = announcement.bookmark
                roles.parts_sent.pop(recipient, None)
            _save(roles, self._roles_file)

    def calls(self) -> list[Call]:
        """Those whose dice are waited for, and who have not been shown the question."""
        with self.campaign.lock:
            if not self._dispatcher.memory.open:
                return []
            state, found = self.campaign.view().state(), []
            for account, seat in {**self.roles.seats, self.roles.gm: None}.items():
                taken = state.seats.get(folded(seat)) if seat else None
                if seat and not taken:
                    continue
                cast = [state.characters[name] for name in taken.characters] if taken else []
                question = self._waiting_for(account, taken.name if taken else THE_GM)
                if question and self._shown.get(account) != question.id:
                    in_private = not seat or any(who.hidden or who.secret for who in cast)
                    found.append(Call(question.id, account, question.prompt, in_private))
            return found

    def _waiting_for(self, account: int, name: str) -> Question | None:
        questions = self._dispatcher.questions(self._asker(Member(account, name)))
        theirs = [each for each in questions if each.yours and name in each.waiting_for]
        shown = [each for each in theirs if each.id == self._shown.get(account)]
        return next(iter(shown + theirs), None)

    def called(self, call: Call) -> None:
        self._shown[call.account] = call.question


def _save(roles: Roles, path: Path) -> None:
    draft = path.with_suffix(".new")
    with draft.open("wb") as file:
        file.write(msgspec.json.encode(roles))
        file.flush()
        os.fsync(file)
    draft.replace(path)
