"""What a reader may see. Every output is made from projected entries, states and text."""

from afflict.engine.history import History
from afflict.events.entry import Entry
from afflict.events.event import AnyState


class Projection:
    """The GM's: everything, as it is."""

    def entry(self, entry: Entry) -> Entry:
        return entry

    def state(self, state: AnyState) -> AnyState:
        return state

    def text(self, text: str) -> str:
        return text


def projection_for(history: History, *, player: bool) -> Projection:
    if player:
        from afflict.players import PlayersProjection

        return PlayersProjection(history)
    return Projection()
