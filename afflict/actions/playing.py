"""Playing a ruleset's command, which may have to wait for dice from several people."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from afflict.actions.asker import Asker
from afflict.actions.asking import Asked
from afflict.actions.attempt import Attempt, turn_in
from afflict.actions.memory import Memory, OpenCommand, new_token
from afflict.actions.outcomes import Cancelled, Forbidden, Question, Reply, as_shown
from afflict.actions.throws import Throw
from afflict.campaign import Campaign
from afflict.engine.dice import AUTO_REST
from afflict.engine.language.refusals import (
    Malformed,
    Refused,
    RequestConflict,
    RollNeeded,
    shortened,
)
from afflict.engine.language.words import tidy
from afflict.events.entry import Entry
from afflict.events.wording import folded
from afflict.reading.narration import Line


class Playing:
    """The commands of one campaign that wait for dice. The caller holds the campaign's lock."""

    def __init__(self, campaign: Campaign, memory: Memory, folder: Path | None) -> None:
        self._campaign, self._memory, self._folder = campaign, memory, folder

    def waiting(self) -> list[OpenCommand]:
        return [each for each in self._memory.open if isinstance(each, OpenCommand)]

    def begin(self, command: OpenCommand, *, ask: bool) -> Reply | Question:
        asker, request_id = command.asker, command.conditions.get("request_id")
        own = [each for each in self.waiting() if each.asker.audience == asker.audience]
        for each in own:
            if request_id and each.conditions.get("request_id") == request_id:
                if each.sent != command.sent:
                    raise RequestConflict("that request id was already used for another command")
                return self.as_it_stands(each, asker)
        is_held_up = asker.seat is not None and set(own) - set(self._overtaken())
        if is_held_up and not command.sent.lstrip().lower().startswith("say "):
            raise Forbidden("your last command still waits for dice")
        outcome = self._go_on(command, asker, "", ask=ask)
        # A command that is sent again, with dice or without, is not also left waiting.
        repeated = [each for each in own if each.line == command.line and not each.typed_dice()]
        remarks = []
        for each in (*repeated, *self._overtaken()):
            if not each.typed_dice():
                self._memory.close(each)
            elif each in own or asker.audience.is_gm:
                given_up = self._given_up(
                    each, asker, "the turn of an unfinished command has passed"
                )
                remarks.append(Line(f"Note: {given_up}.", "due", 0))
        if isinstance(outcome, Question):
            return replace(outcome, remarks=(*remarks, *outcome.remarks))
        return replace(outcome, lines=(*remarks, *outcome.lines))

    def _overtaken(self) -> list[OpenCommand]:
        """The commands whose turn has passed while they waited."""
        campaign = self._campaign
        here = [each for each in self.waiting() if each.branch == campaign.branch]
        turn = turn_in(campaign, campaign.view().glimpse()) if here else None
        return [each for each in here if each.turn != turn]

    def asked(self, command: OpenCommand, asker: Asker) -> Asked:
        view = self._campaign.view_for(asker.audience)
        return Asked(command, asker, view, alone=command.alone)

    def as_it_stands(self, command: OpenCommand, asker: Asker) -> Reply | Question:
        if command.played:
            branch, number = command.played
            return self._reply(command, asker, self._campaign.history.on(branch).entry(number))
        if command not in self._memory.open:
            raise Cancelled("that command was left unfinished, and nothing was written")
        return self.asked(command, asker).question()

    def answer(self, command: OpenCommand, asker: Asker, text: str) -> Reply | Question:
        text = tidy(text).lower().removeprefix("rolls ")
        if text in ("back", "cancel"):
            _check_may_take_back(command, asker)
            if text == "back":
                return self._back(command, asker)
            raise self._given_up(command, asker, "that command is left unfinished")
        asked = self.asked(command, asker)
        first, _, later = text.partition(";")
        if not asked.open or (later and not asker.has_gm_powers):
            raise Forbidden("a seat gives only the dice that it is asked for, one roll at a time")
        before = command.throws, command.to_seed
        command.throws = [*command.throws[:-1], asked.answered(first.strip())]
        command.draft = ""
        if text == AUTO_REST:
            command.to_seed = {*command.to_seed, None if command.alone else asker.seat}
        try:
            return self._go_on(command, asker, later.strip(), ask=True)
        except Cancelled as cause:
            raise self._given_up(command, asker, str(cause)) from None
        except BaseException:
            command.throws, command.to_seed = before
            raise

    def _go_on(
        self, command: OpenCommand, asker: Asker, rolls: str, *, ask: bool
    ) -> Reply | Question:
        attempt = Attempt(self._campaign, command, rolls, self._folder)
        try:
            entry = attempt.submit()
        except RollNeeded as needed:
            if not ask:
                raise
            dice = attempt.dice
            if not command.throws or command.throws[-1].request != needed.roll:
                command.token = new_token()
            command.throws, command.to_seed = dice.throws, dice.to_seed
            called = {throw.request.key for throw in dice.throws}
            changed = [throw for throw in dice.unused if throw.request.key in called]
            command.spare = [throw for throw in dice.unused if throw not in changed]
            command.seats = attempt.seats_asked(needed.roll)
            self._memory.keep(command)
            question = self.asked(command, asker).question()
            return replace(question, remarks=_set_aside(changed, asker))
        except Refused as refusal:
            view = self._campaign.view_for(asker.audience)
            raise as_shown(refusal, view, attempt.said) from None
        command.played = entry.branch, entry.number
        self._memory.close(command)
        return self._reply(command, asker, entry, _set_aside(attempt.dice.unused, asker))

    def _back(self, command: OpenCommand, asker: Asker) -> Reply | Question:
        """Take back what is given of this roll, or else the roll before it."""
        throws = command.throws if command.throws[-1].pools else command.throws[:-1]
        if not throws:
            raise Malformed("this is the first roll; `cancel` gives up the command")
        *earlier, taken = throws
        command.throws, command.to_seed = [*earlier, Throw(taken.request)], set()
        command.token = new_token()
        command.draft = str(taken).removesuffix(" vs …")
        outcome = self._go_on(command, asker, "", ask=True)
        if isinstance(outcome, Reply) or not (asker.audience.is_gm or asker.seat):
            return outcome
        remark = Line(f"Taken back: {taken}.", "quiet", 0)
        return replace(outcome, remarks=(*outcome.remarks, remark))

    def _given_up(self, command: OpenCommand, asker: Asker, cause: str) -> Cancelled:
        self._memory.close(command)
        dropped = command.typed_dice()
        if dropped and asker.audience.is_gm:
            return Cancelled(f"{cause}, so nothing was written; its dice were {shortened(dropped)}")
        dice = ", and its dice are dropped" if dropped else ""
        return Cancelled(f"{cause}, so nothing was written{dice}")

    def _reply(
        self, command: OpenCommand, asker: Asker, entry: Entry, remarks: Iterable[Line] = ()
    ) -> Reply:
        view = self._campaign.view_for(asker.audience)
        lines = view.brief(entry) if command.brief else view.report(entry, full=command.full)
        return Reply((*remarks, *lines), view.projection.entry(entry))


def _check_may_take_back(command: OpenCommand, asker: Asker) -> None:
    """Once a roll is made, or someone else has thrown, a seat could otherwise fish for better."""
    if asker.has_gm_powers:
        return
    others = [command.seats[pool] for pool in command.throws[-1].typed()]
    is_own = asker.seat is not None and asker.seat == command.asker.seat
    if not is_own or command.throws[1:] or any(folded(seat or "") != asker.seat for seat in others):
        raise Forbidden("only the GM may take this back")


def _set_aside(throws: list[Throw], asker: Asker) -> tuple[Line, ...]:
    """Typed dice whose roll is no longer made, since another writer changed the game meanwhile."""
    typed = [throw for throw in throws if throw.typed()]
    if not typed:
        return ()
    which = f": {shortened('; '.join(map(str, typed)))}" if asker.audience.is_gm else ""
    return (Line(f"The game has changed meanwhile, so dice are set aside{which}.", "due", 0),)
