"""Events of the players: who plays whom, and what is said to them."""

from afflict.events.event import AnyState, Event
from afflict.events.state import Seat
from afflict.events.wording import folded, joined


class Seated(Event, tag="seated"):
    seat: str
    names: tuple[str, ...]

    def reduce(self, state: AnyState) -> None:
        state.seats[folded(self.seat)] = Seat(self.seat, list(self.names))

    def tell(self) -> str:
        return (
            f"{self.seat} plays {joined(self.names)}." if self.names else f"{self.seat} has a seat."
        )


class Unseated(Event, tag="unseated"):
    seat: str

    def reduce(self, state: AnyState) -> None:
        del state.seats[folded(self.seat)]

    def tell(self) -> str:
        return f"{self.seat} no longer has a seat."


class Said(Event, tag="said"):
    text: str

    def tell(self) -> str:
        return f"Said: {self.text}"


class Whispered(Event, tag="whispered"):
    seat: str
    text: str

    def for_seat(self) -> str:
        return self.seat

    def tell(self) -> str:
        return f"Whispered to {self.seat}: {self.text}"
