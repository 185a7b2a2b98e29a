"""Playing a command under manual dice: asking for each roll in turn."""

from collections.abc import Callable

from afflict.campaign import Campaign
from afflict.engine.dice import AUTO_REST, RollRequest, TypedDice, parse_roll
from afflict.engine.language.refusals import BadDice, Refused, RollNeeded, StaleHead
from afflict.events import wording
from afflict.events.entry import Entry

ANSWERS = ("auto", AUTO_REST, "cancel")
HOW_TO_ANSWER = (
    "Type the dice, as in 6,5,2 vs 5,5; auto for a side or the roll; auto rest; or cancel."
)


class Cancelled(Refused):
    """The GM left a command unfinished."""


class RollAsker:
    """`ask` puts a question about a roll, and `complain` says what is wrong with an answer."""

    def __init__(self, ask: Callable[[str], str], complain: Callable[[object], None]) -> None:
        self._ask = ask
        self._complain = complain

    def submit(self, campaign: Campaign, line: str, *, player: bool) -> Entry:
        """Nothing is written, and no other writer waits, until the last roll is in."""
        answers: dict[RollRequest, str] = {}
        asked: list[RollRequest] = []
        head = campaign.head
        while True:
            rolls = "; ".join(answers[roll] for roll in asked)
            try:
                return campaign.submit(line, rolls=rolls, expected_head=head if asked else None)
            except StaleHead:
                # Someone else wrote meanwhile. Dice already typed serve where the roll is the same.
                asked, head = [], campaign.head
            except RollNeeded as needed:
                if campaign.view(player=player).projection.error(needed, line) is not needed:
                    raise  # To ask would give a secret away.
                if needed.roll not in answers:
                    answers[needed.roll] = self._roll(needed.roll)
                asked.append(needed.roll)
            except BadDice as refusal:
                if not asked:
                    raise
                self._complain(refusal)
                del answers[asked.pop()]

    def _roll(self, request: RollRequest) -> str:
        while True:
            try:
                return self._checked(request)
            except Cancelled:
                raise
            except Refused as refusal:
                self._complain(refusal)

    def _checked(self, request: RollRequest) -> str:
        answer = self._answer(str(request))
        if answer == AUTO_REST:
            return answer
        first, separator, later = answer.partition(";")
        roll = parse_roll(first)
        if len(roll) == 1 and any(request.pools[1:]) and not separator:
            _check(request, f"{first} vs auto")
            return self._with_defense(request, first)
        _check(request, first)
        if later.strip():
            TypedDice(later)  # It refuses what is not dice.
        return f"{first}; {later}".rstrip("; ")

    def _with_defense(self, request: RollRequest, attack: str) -> str:
        """The attack was typed alone, so the defense is thrown next."""
        while True:
            answer = self._answer(f"  vs {wording.dice(request.pools[1])}")
            if answer == AUTO_REST:
                return f"{attack} vs auto; {answer}"
            try:
                _check(request, f"{attack} vs {answer}")
            except Refused as refusal:
                self._complain(refusal)
            else:
                return f"{attack} vs {answer}"

    def _answer(self, question: str) -> str:
        while (answer := self._ask(question).lower()) in ("", "?", "help"):
            self._complain(HOW_TO_ANSWER)
        return answer.removeprefix("rolls ").removeprefix("vs ")


def _check(request: RollRequest, answer: str) -> None:
    if problem := request.misfit(parse_roll(answer)):
        raise BadDice(problem)
