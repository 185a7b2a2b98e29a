"""Events that change what someone is called, and whether they are at hand."""

from typing import TypeVar

from afflict.events.event import About, AnyState
from afflict.events.marks import waiting_for
from afflict.events.wording import folded

T = TypeVar("T")


class Renamed(About, tag="renamed"):
    """Everything that knew them by the old name knows them by the new."""

    characters = ("to",)
    to: str

    def reduce(self, state: AnyState) -> None:
        character = state.characters[self.who]
        for marked in state.members(waiting_for(self.who)):
            state.leave_index(marked, waiting_for(self.who))
            state.enter_index(marked, waiting_for(self.to))
            for mark in marked.marks.values():
                mark.of = self._now(mark.of)
        character.dice_as, character.name = character.dice_name, self.to
        for table in (state.characters, *(state.indexes[index] for index in character.indexes)):
            self._rekey(table)
        if state.timed.pop(self.who, None):
            state.timed[self.to] = self.to
        state.secrets.renamed(self.who, self.to)
        del state.names[folded(self.who)]
        state.names[folded(self.to)] = self.to
        state.renamed = {old: self._now(now) for old, now in state.renamed.items()}
        state.renamed[folded(self.who)] = self.to
        lists = [seat.characters for seat in state.seats.values()]
        if combat := state.combat:
            combat.turn = self._now(combat.turn)
            lists += [combat.order, combat.next_order, combat.delaying]
            self._rekey(combat.initiative)
            self._rekey(combat.next_initiative)
        for names in lists:
            names[:] = map(self._now, names)

    def _now(self, name: str) -> str:
        return self.to if name == self.who else name

    def _rekey(self, table: dict[str, T]) -> None:
        """In place, and in the same order."""
        rows = [(self._now(name), value) for name, value in table.items()]
        table.clear()
        table.update(rows)

    def tell(self) -> str:
        return f"{self.who} is now called {self.to}."


class Benched(About, tag="benched"):
    numberless = True
    touches = ("benched",)
    benched: bool

    def reduce(self, state: AnyState) -> None:
        state.characters[self.who].benched = self.benched
        if self.benched and state.combat and self.who in state.combat.next_order:
            state.combat.next_order.remove(self.who)

    def tell(self) -> str:
        return f"{self.who} is benched." if self.benched else f"{self.who} is back from the bench."
