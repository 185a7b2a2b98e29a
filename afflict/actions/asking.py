"""Putting a roll to someone: whose each pool is, the question in their words, and their answer."""

import re
from contextlib import suppress

from afflict.actions.asker import Asker
from afflict.actions.memory import OpenCommand
from afflict.actions.outcomes import Forbidden, Pool, Question, Roll
from afflict.actions.throws import NOT_YOURS, Throw
from afflict.engine.dice import AUTO_REST, RollRequest, parse_roll, read_answer
from afflict.engine.language.refusals import BadDice, Refused
from afflict.engine.language.requests import Result
from afflict.events import wording
from afflict.events.wording import folded
from afflict.reading.audience import Audience
from afflict.reading.view import View

THE_GM = "GM"
HOW_TO_ANSWER = (
    "Type the faces (17, or 4,2, or 652 55 for both sides), or call the result (=3). "
    "`auto` leaves a roll to the seed and "
    "`auto rest` all that follow; `back` goes back one roll, and `cancel` gives up the command."
)
ANSWERS = ("auto", AUTO_REST, "back", "cancel")
_DICE = re.compile(r"\s*(?:[0-9=\[…]|(?:auto|none|back|cancel|rolls|vs)\b)", re.IGNORECASE)
_DEFENSE_ALONE = re.compile(r"(?:… )?vs ([^v]+)")
_RUN_TOGETHER = re.compile(r"(?=.*[0-9]{2})([0-9]+) ([0-9]+)")


def is_dice(text: str) -> bool:
    """Whether a line is meant as the answer to a roll, and not as a command."""
    return _DICE.match(text) is not None


def seats_asked(request: RollRequest, view: View, seated: dict[str, str]) -> tuple[str | None, ...]:
    """For each pool, the seat of the character who rolls it, unless the roll is kept from it."""

    def asked(roller: str | None) -> str | None:
        seat = seated.get(roller or "")
        sees = seat and view.through(Audience(seat=seat)).projection.roll(request)
        return seat if sees else None

    return tuple(map(asked, request.rollers))


class Asked:
    """The roll that an open command waits for, as it stands for one asker."""

    def __init__(self, command: OpenCommand, asker: Asker, view: View, *, alone: bool) -> None:
        self._command, self._asker = command, asker
        self._throw = throw = command.throws[-1]
        self._seen = view.projection.roll(throw.request)
        self._is_owner = asker.seat is not None and asker.seat == command.asker.seat
        self._speaks_for_all = asker.has_gm_powers or (alone and self._is_owner)
        self.own = [pool for pool in throw.missing() if self._throws(pool)]
        """The missing pools whose faces they may give."""
        self.open = throw.missing() if self._speaks_for_all else self.own
        """The missing pools that they may leave to the seed."""

    def _throws(self, pool: int) -> bool:
        seat = self._command.seats[pool]
        return self._asker.has_gm_powers or (seat is not None and folded(seat) == self._asker.seat)

    @property
    def id(self) -> str:
        return f"{self._command.token}-{(*self.own, *self.open, 'waiting')[0]}"

    @property
    def concerns_them(self) -> bool:
        pools = range(len(self._throw.request.pools))
        return self._is_owner or any(map(self._throws, pools))

    def question(self) -> Question:
        command, is_gm = self._command, self._asker.audience.is_gm
        seats = (command.seats[pool] or THE_GM for pool in self._throw.missing())
        waiting_for = tuple(dict.fromkeys(seats if self._seen else [THE_GM]))
        return Question(
            self.id,
            self._prompt(waiting_for),
            command.line if self._asker.has_gm_powers or self._is_owner else "",
            yours=bool(self.open),
            waiting_for=waiting_for,
            roll=self._roll(),
            given=tuple(map(str, command.throws[:-1])) if is_gm else (),
            draft=command.draft if is_gm else "",
            sent_by=command.asker.seat if is_gm else None,
        )

    def _roll(self) -> Roll | None:
        seen, throw, is_gm = self._seen, self._throw, self._asker.audience.is_gm
        if seen is None or not self.own or not self._sees_own_pools():
            return None
        pools = tuple(
            Pool(owner, size, self._command.seats[at], throw.shown(at), at in self.own)
            for at, (owner, size) in enumerate(zip(seen.rollers, seen.pools, strict=False))
            if is_gm or self._throws(at)
        )
        results = seen.results if self._is_all_theirs() else None
        return Roll(seen.label, seen.who, seen.sides, pools, seen.meanings, results)

    def _sees_own_pools(self) -> bool:
        """With the players watching, the GM may be asked for dice that must not be described."""
        seen = self._seen
        return seen is not None and all(seen.pools[pool] for pool in self.own)

    def _is_all_theirs(self) -> bool:
        return len(self.own) == sum(map(bool, self._throw.request.pools))

    def _prompt(self, waiting_for: tuple[str, ...]) -> str:
        seen = self._seen
        if not self.open:
            names = ("the GM" if name == THE_GM else name for name in waiting_for)
            return f"Waiting for dice from {wording.joined(names)}."
        if not self.own:
            return "The other dice are not yours to give: auto, or cancel?"
        if seen is None or not self._sees_own_pools():
            return "Dice for a roll that the players may not see?"
        attacker, *defender = seen.rollers
        whose = f"{attacker}'s " if attacker and defender and attacker != seen.who else ""
        if self._is_all_theirs():
            asked = f"{whose}{seen}"
        else:
            asked = f"{whose}{seen.label}: {self._one_pool(seen, self.own[0])}"
        others = [
            name for name in waiting_for if name != THE_GM and folded(name) != self._asker.seat
        ]
        return f"{asked} (asked of {wording.joined(others)})?" if others else f"{asked}?"

    def _one_pool(self, seen: RollRequest, pool: int) -> str:
        size, owner = seen.pools[pool], seen.rollers[pool]
        dice = wording.dice(size) if seen.sides == 6 else f"{size}d{seen.sides}"
        return f"{owner}'s {dice}" if owner else dice

    def answered(self, text: str) -> Throw:
        """The roll with an answer added. Raises if the answer does not fit."""
        throw, request = self._throw, self._throw.request
        if text in ("auto", AUTO_REST):
            return Throw(request, throw.pools | dict.fromkeys(self.open))
        given = self._read(text)
        self._check(given)
        if given.called is not None:
            return given
        taken = {pool: faces for pool, faces in given.pools.items() if pool in self.open}
        return Throw(request, throw.pools | taken)

    def _read(self, text: str) -> Throw:
        """The whole roll if the text can be that, and else one pool: `vs 55` is the second."""
        request = self._throw.request
        if request.pools[1:] and (defense := _DEFENSE_ALONE.fullmatch(text)):
            both_sides = request.separated(parse_roll(f"auto vs {defense[1]}"))
            return Throw(request, {1: Throw.of(request, both_sides).pools[1]})
        if self._is_all_theirs():
            with suppress(Refused):
                return Throw.of(request, read_answer(request, text))
        if request.pools[1:] and (both := _RUN_TOGETHER.fullmatch(text)):
            text = f"{both[1]} vs {both[2]}"  # It does not fit, and the refusal should say how.
        roll = request.separated(parse_roll(text))
        if isinstance(roll, Result):
            return Throw.of(request, roll)
        if len(roll) == 1:
            return Throw(request, {(self.own or self.open)[0]: roll[0]})
        return Throw(request, dict(enumerate(roll)))

    def _check(self, given: Throw) -> None:
        request = given.request
        for pool in given.typed():
            if pool >= len(request.pools):
                raise BadDice("this roll has no `vs`")
            if not self._throws(pool):
                raise Forbidden(NOT_YOURS)
            if request.pools[pool] and pool not in self.own:
                raise BadDice(f"{self._throw.shown(pool)} is given already; `back` takes it back")
        if problem := request.misfit(given.roll()):
            raise BadDice(problem if self._sees_own_pools() else "those dice do not fit this roll")
