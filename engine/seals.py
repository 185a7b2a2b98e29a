"""The commands that let players check the seeded dice."""

from typing import Annotated, Any

from afflict.engine.language.command import Command
from afflict.engine.language.kinds import Label, Number
from afflict.engine.language.refusals import Refused
from afflict.engine.rule import Rule, Source
from afflict.engine.table import Table
from afflict.events.entry import Entry
from afflict.events.event import AnyState
from afflict.events.seals import Sealed, Stirred, commitment_of, mixed, secret_of

SEALED_DICE = Rule(
    "sealed_dice",
    "Seeded dice come from the newest seal's secret and the words stirred into it.",
    Source.TABLE,
)


class NewSeal(Command):
    """Commit to a new secret, from which seeded dice now come, and open the one before.

    The number is filled in for you where another branch has used the next one.
    """

    verb = "seal"
    examples = ("seal",)
    number: Annotated[int, Number(1)] = 0

    def decide(self, table: Table[Any, Any]) -> None:
        seed, before = table.state.seed, table.state.seal
        last = before.number if before else 0
        number = self.number or last + 1
        if number <= last:
            raise Refused(f"seal {number} cannot follow seal {last}; leave the number out")
        commitment = commitment_of(secret_of(seed, number))
        opened = secret_of(seed, last) if before else ""
        table.emit(Sealed(number, commitment, mixed(before, commitment), opened), SEALED_DICE)


class Stir(Command):
    """Mix a player's word into every later seeded die, so that the GM cannot have picked them."""

    examples = ("stir pumpkin",)
    word: Annotated[str, Label("WORD")]

    def decide(self, table: Table[Any, Any]) -> None:
        if table.state.seal is None:
            raise Refused("there is no seal to stir; the GM must `seal` first")
        table.emit(Stirred(self.word, mixed(table.state.seal, self.word)), SEALED_DICE)


def refuse_to_undo(entry: Entry) -> None:
    """What the players were promised stands, or else the GM could choose between two rolls."""
    if entry.events and isinstance(entry.events[0], Sealed | Stirred):
        raise Refused(
            f"entry {entry.number} ({entry.command}) cannot be taken back, since players check "
            "the dice against it; `amend` can still correct an earlier entry"
        )


def refuse_to_amend(before: AnyState, after: AnyState) -> None:
    """Takes the last states of the amended branch and of the new one."""
    if before.seal != after.seal:
        raise Refused(
            "that would change a seal or a stirred word, which players check the dice against; "
            "amend another entry, or `seal` again from here on"
        )
