"""Commands about the players: their seats, and what is said to them."""

from collections.abc import Iterable
from typing import Annotated

from afflict.engine.language.command import Command, RestOfLine
from afflict.engine.language.free_text import FreeText
from afflict.engine.language.kinds import Kind, Label
from afflict.engine.language.names import NAME, ListOf
from afflict.engine.language.refusals import unknown
from afflict.engine.language.words import quoted, unquoted
from afflict.engine.rule import Rule, Source
from afflict.engine.table import AnyTable
from afflict.events.event import AnyState
from afflict.events.seats import Said, Seated, Unseated, Whispered
from afflict.events.wording import folded

SEATS = Rule("seats", "The GM says who plays whom.", Source.TABLE)
SPEECH = Rule("speech", "What is said is kept as typed, and changes nothing.", Source.TABLE)


class SeatName(Kind[str]):
    label = "PLAYER"

    def parse(self, word: str, state: AnyState) -> str:
        if seat := state.seats.get(folded(unquoted(word))):
            return seat.name
        raise unknown("seat", unquoted(word), map(unquoted, self.choices(state)), fixed=False)

    def show(self, value: str) -> str:
        return quoted(value)

    def choices(self, state: AnyState) -> Iterable[str]:
        return (quoted(seat.name) for seat in state.seats.values())


Player = Annotated[str, SeatName()]
PublicText = Annotated[str, FreeText(private=False), RestOfLine()]


class Seat(Command):
    """Let a player play these characters, in place of any that they had."""

    examples = ("seat Ann John,Mule",)
    player: Annotated[str, Label("PLAYER")]
    characters: Annotated[tuple[str, ...], ListOf(NAME, spaced=True)]

    def decide(self, table: AnyTable) -> None:
        seat = table.state.seats.get(folded(self.player))
        table.emit(Seated(seat.name if seat else self.player, self.characters), SEATS)


class Unseat(Command):
    """Take a player's seat away. Their characters stay in play."""

    examples = ("unseat Ann",)
    player: Player

    def decide(self, table: AnyTable) -> None:
        table.emit(Unseated(self.player), SEATS)


class Say(Command):
    """Tell the players something. It is shown to them as typed."""

    examples = ("say The bridge is out.",)
    text: PublicText

    def decide(self, table: AnyTable) -> None:
        table.emit(Said(self.text), SPEECH)


class Whisper(Command):
    """Tell one seat something."""

    examples = ("whisper Ann You smell almonds.",)
    player: Player
    text: PublicText

    def decide(self, table: AnyTable) -> None:
        table.emit(Whispered(self.player, self.text), SPEECH)
