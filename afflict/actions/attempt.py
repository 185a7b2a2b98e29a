"""One try at a command: reading its line for its asker, and handing the rules its dice."""

from functools import cache
from pathlib import Path

from afflict.actions.asking import seats_asked
from afflict.actions.memory import OpenCommand, Turn
from afflict.actions.outcomes import Cancelled
from afflict.actions.permissions import author_for, permitted_line
from afflict.actions.throws import GivenDice, SeatDice
from afflict.campaign import Campaign
from afflict.engine.dice import RollRequest, TypedDice
from afflict.engine.language.parser import Parsed
from afflict.engine.language.refusals import StaleHead
from afflict.events.entry import Entry
from afflict.events.event import AnyState
from afflict.events.wording import folded


def turn_in(campaign: Campaign, state: AnyState) -> Turn:
    return campaign.id, state.rounds, state.combat.turn if state.combat else ""


class Attempt:
    """One try at a command, with the dice that are in so far. It is read under the write lock."""

    def __init__(
        self, campaign: Campaign, command: OpenCommand, later_rolls: str, folder: Path | None
    ) -> None:
        """`later_rolls` are those that were typed ahead, in the answer to an earlier one."""
        self._campaign, self._command, self._folder = campaign, command, folder
        self._later_rolls = later_rolls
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
        author = author_for(asker, campaign.view().glimpse()) if asker.seat else asker.author
        return campaign.submit(
            command.sent, rolls=command.rolls, author=author, read=self._read, **conditions
        )

    def _read(self, sent: str, state: AnyState) -> tuple[Parsed, TypedDice]:
        command, campaign = self._command, self._campaign
        turn, rolls = turn_in(campaign, state), self._later_rolls
        if command.line:
            self._check_still_meant(turn)
            self.said = command.line
            parsed = campaign.ruleset.language.parse(command.line, state)
        else:
            parsed = self._first_reading(sent, state)
            command.line, command.branch, command.turn = parsed.text, campaign.branch, turn
            rolls = parsed.rolls
        seats = state.seats.values()
        self._seated = {name: seat.name for seat in seats for name in seat.characters}
        self.dice = self._dice(rolls, manual=state.manual_dice)
        return parsed, self.dice

    def _first_reading(self, line: str, state: AnyState) -> Parsed:
        command, ruleset = self._command, self._campaign.ruleset
        asker, short, language = command.asker, command.short_forms, ruleset.language
        if asker.has_gm_powers and self._folder:
            from afflict.house_rules import with_rule_file

            line = with_rule_file(line, ruleset, self._folder, self._campaign)
        if asker.audience.is_gm:
            return language.parse(line, state, short=short)
        view = self._campaign.view_for(asker.audience)
        if asker.has_gm_powers:
            # With the players watching, a short form must not be finished by a hidden name.
            self.said = language.spell_out(line, view.glimpse()) if short else line
            return language.parse(self.said, state)
        line, rolls = permitted_line(asker, line, view, short_forms=short)
        self.said = f"{line} rolls {rolls}" if rolls else line
        return language.parse(self.said, state)

    def _check_still_meant(self, turn: Turn) -> None:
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
