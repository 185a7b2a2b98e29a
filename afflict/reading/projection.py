"""What a reader may see. Every output is made from projected entries, states and text."""

from afflict.engine.history.reader import History
from afflict.events.entry import Entry
from afflict.events.errors import AfflictError
from afflict.events.event import AnyState, Event
from afflict.events.state import CharacterT


class Projection:
    """The GM's: everything, as it is."""

    def entry(self, entry: Entry) -> Entry:
        return entry

    def event(self, event: Event, number: int) -> Event | None:
        """An event of entry `number`, or None if it is withheld."""
        return event

    def state(self, state: AnyState) -> AnyState:
        return state

    def glimpse(self, state: AnyState) -> AnyState:
        """As `state`, at no cost for a large cast. It can be read, and not copied or packed."""
        return state

    def character(self, character: CharacterT, number: int) -> CharacterT | None:
        """Someone as of entry `number`, or None if they are hidden."""
        return character

    def text(self, text: str) -> str:
        """Free text, such as an author, a reason or the name of a branch."""
        return text

    def error(self, error: AfflictError, said: str = "") -> AfflictError:
        """What to raise in place of an error. `said` is the command that led to it."""
        return error


def projection_for(*histories: History, player: bool) -> Projection:
    """For branches shown together, what is secret on any of them is kept on all."""
    if player:
        from afflict.reading.players import PlayersProjection

        return PlayersProjection(histories)
    return Projection()
