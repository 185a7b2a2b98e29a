"""Playing a ruleset's command, which may have to wait for dice from several people."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from afflict.actions.asker import Asker
from afflict.actions.asking import Asked, seats_asked
from afflict.actions.memory import Memory, OpenCommand, new_token
from afflict.actions.outcomes import Cancelled, Forbidden, Question, Reply, as_shown
from afflict.actions.permissions import author_for, permitted_line
from afflict.actions.throws import GivenDice, SeatDice, Throw
from afflict.campaign import Campaign
from afflict.engine.dice import AUTO_REST, RollRequest, TypedDice
from afflict.engine.language.parser import Parsed
from afflict.engine.language.refusals import Malformed, Refused, RollNeeded, StaleHead, shortened
from afflict.engine.language.words import tidy
from afflict.events.entry import Entry
from afflict.events.event import AnyState
from afflict.events.wording import folded
from afflict.house_rules import with_rule_file
from afflict.reading.narration import Line


class Attempt:
    """One try at a command, with the dice that are in so far. It is read under the write lock."""

    def __init__(
        self, campaign: Campaign, command: OpenCommand, rolls: str, folder: Path | None
    ) -> None:
        self._campaign, self._command, self._rolls, self._folder = campaign, command, rolls, folder
        self.said = ""
        """The line, once it is read against the whole state, so that its errors need care."""
        self._seated: dict[str, str] = {}
        self.seats_asked = cache(self._seats_asked)
        self.dice = GivenDice("", self.seats_asked, manual=False)

    def submit(self) -> Entry:
        command, campaign = self._command, self._campaign
        conditions = command.conditions.copy()
        if command.line:  # It is under way, and `_check_still_meant` looks after it now.
            conditions["expected_head"] = conditions["expected_branch"] = None
        asker = command.asker
        author = author_for(asker, campaign.view().state()) if asker.seat else asker.author
        return campaign.submit(command.sent, author=author, read=self._read, **conditions)

    def _read(self, sent: str, state: AnyState) -> tuple[Parsed, TypedDice]:
        command, campaign, rolls = self._command, self._campaign, self._rolls
        turn = (state.rounds, state.combat.turn) if state.combat else None
        if command.line:
            self._check_still_meant(turn)
            self.said = command.line
            parsed = campaign.ruleset.language.parse(command.line, state)
        else:
            parsed = self._first_reading(sent, state)
            command.line, command.branch, command.turn = parsed.text, campaign.branch, turn
            rolls = "; ".join(filter(None, [parsed.rolls.removesuffix(";"), rolls]))
        seats = state.seats.values()
        self._seated = {name: seat.name for seat in seats for name in seat.characters}
        self.dice = self._dice(rolls, manual=state.manual_dice)
        return parsed, self.dice

    def _first_reading(self, line: str, state: AnyState) -> Parsed:
        command, ruleset = self._command, self._campaign.ruleset
        asker, short, language = command.asker, command.short_forms, ruleset.language
        if self._rolls and language.grammar(tidy(line).partition(" ")[0].lower()).free_text:
            raise Malformed("this command takes no dice")
        if asker.has_gm_powers and self._folder:
            line = with_rule_file(line, ruleset, self._folder)
        if asker.audience.is_gm:
            return language.parse(line, state, short=short)
        view = self._campaign.view_for(asker.audience)
        if asker.has_gm_powers:
            # With the players watching, a short form must not be finished by a hidden name.
            self.said = language.spell_out(line, view.state()) if short else line
            return language.parse(self.said, state)
        line, rolls = permitted_line(asker, line, view, short_forms=short)
        self.said = f"{line} rolls {rolls}" if rolls else line
        return language.parse(self.said, state)

    def _check_still_meant(self, turn: tuple[int, str] | None) -> None:
        command = self._command
        if command.branch != self._campaign.branch:
            raise StaleHead("play has moved to another branch; switch back, or cancel this roll")
        if command.turn != turn:
            raise Cancelled("the turn has passed since that command was begun")

    def _dice(self, rolls: str, *, manual: bool) -> GivenDice:
        command = self._command

        def seats_of(request: RollRequest) -> tuple[str | None, ...]:
            return tuple(seat and folded(seat) for seat in self.seats_asked(request))

        if command.asker.seat is None or command.throws:
            dice = GivenDice(rolls, seats_of, manual=manual)
        else:
            seat, alone = command.asker.seat, command.alone
            dice = SeatDice(rolls, seats_of, manual=manual, seat=seat, alone=alone)
        dice.unused, dice.to_seed = [*command.throws, *command.spare], set(command.to_seed)
        return dice

    def _seats_asked(self, request: RollRequest) -> tuple[str | None, ...]:
        view = self._campaign.view()
        return seats_asked(request, view, self._seated)


class Playing:
    """The commands of one campaign that wait for dice. The caller holds the campaign's lock."""

    def __init__(self, campaign: Campaign, memory: Memory, folder: Path | None) -> None:
        self._campaign, self._memory, self._folder = campaign, memory, folder

    def waiting(self) -> list[OpenCommand]:
        return [each for each in self._memory.open if isinstance(each, OpenCommand)]

    def begin(self, command: OpenCommand, rolls: str, *, ask: bool) -> Reply | Question:
        asker, request_id = command.asker, command.conditions.get("request_id")
        own = [each for each in self.waiting() if each.asker.audience == asker.audience]
        for each in own:
            if request_id and each.conditions.get("request_id") == request_id:
                return self.as_it_stands(each, asker)
        if own and asker.seat is not None and not tidy(command.sent).lower().startswith("say "):
            raise Forbidden("your last command still waits for dice")
        outcome = self._go_on(command, asker, rolls, ask=ask)
        for each in own:
            # A command that is sent again, with dice or without, is not also left waiting.
            if each.line == command.line and not each.typed_dice():
                self._memory.close(each)
        return outcome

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
        text = tidy(text).lower().removeprefix("rolls ").removeprefix("vs ")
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
        command.draft = str(taken).replace(" vs …", "").replace("…", "auto")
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
