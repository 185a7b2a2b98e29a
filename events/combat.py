"""Events of the turn order."""

from afflict.events.event import About, AnyState, Event
from afflict.events.state import Combat
from afflict.events.wording import joined


def _combat(state: AnyState) -> Combat:
    assert state.combat is not None
    return state.combat


def _find_turn(combat: Combat) -> None:
    if combat.turn in combat.order:
        combat.place = combat.order.index(combat.turn)


class CombatStarted(Event, tag="combat_started"):
    order: tuple[str, ...]

    def reduce(self, state: AnyState) -> None:
        state.combat = Combat(list(self.order))
        for name in self.order:
            state.characters[name].fighting = True

    def tell(self) -> str:
        return f"Combat begins, in this order: {joined(self.order)}."


class RoundStarted(Event, tag="round_started"):
    round: int

    def reduce(self, state: AnyState) -> None:
        combat = _combat(state)
        combat.round = self.round
        state.time_ms = combat.round_start_ms = self.time_ms
        state.rounds += 1
        combat.delaying.clear()

    def tell(self) -> str:
        return f"Round {self.round} begins."


class TurnStarted(About, tag="turn_started"):
    numberless = True
    place: int

    def reduce(self, state: AnyState) -> None:
        combat = _combat(state)
        combat.turn = self.who
        combat.place = self.place
        state.time_ms = self.time_ms

    def tell(self) -> str:
        return f"{self.who}'s turn."


class TurnEnded(About, tag="turn_ended"):
    def reduce(self, state: AnyState) -> None:
        if self.who in (delaying := _combat(state).delaying):
            delaying.remove(self.who)

    def tell(self) -> str:
        return f"{self.who}'s turn ends."


class Joined(About, tag="joined"):
    numberless = True
    place: int

    def reduce(self, state: AnyState) -> None:
        combat = _combat(state)
        combat.order.insert(self.place, self.who)
        state.characters[self.who].fighting = True
        _find_turn(combat)

    def tell(self) -> str:
        return f"{self.who} joins the fight."


class Left(About, tag="left"):
    def reduce(self, state: AnyState) -> None:
        combat = _combat(state)
        combat.order.remove(self.who)
        state.characters[self.who].fighting = False
        combat.initiative.pop(self.who, None)
        combat.next_initiative.pop(self.who, None)
        for names in (combat.next_order, combat.delaying):
            if self.who in names:
                names.remove(self.who)
        _find_turn(combat)

    def tell(self) -> str:
        return f"{self.who} leaves the fight."


class Delayed(About, tag="delayed"):
    characters = ("after",)
    after: str

    def reduce(self, state: AnyState) -> None:
        combat = _combat(state)
        combat.order.remove(self.who)
        combat.order.insert(combat.order.index(self.after) + 1, self.who)
        if self.who == combat.turn and self.who not in combat.delaying:
            combat.delaying.append(self.who)
        _find_turn(combat)

    def tell(self) -> str:
        return f"{self.who} now goes after {self.after}."


class InitiativeSet(About, tag="initiative_set"):
    numberless = True
    number: int
    from_next_round: bool

    def reduce(self, state: AnyState) -> None:
        combat = _combat(state)
        numbers = combat.next_initiative if self.from_next_round else combat.initiative
        numbers[self.who] = self.number


class OrderPlanned(Event, tag="order_planned"):
    order: tuple[str, ...]

    def reduce(self, state: AnyState) -> None:
        combat = _combat(state)
        combat.next_order, combat.next_initiative = list(self.order), {}

    def tell(self) -> str:
        return f"From the next round, the order is {joined(self.order)}."


class OrderChanged(Event, tag="order_changed"):
    order: tuple[str, ...]

    def reduce(self, state: AnyState) -> None:
        combat = _combat(state)
        combat.order, combat.initiative = list(self.order), combat.next_initiative
        combat.next_order, combat.next_initiative = [], {}
        _find_turn(combat)

    def tell(self) -> str:
        return f"The order is now {joined(self.order)}."


class CombatEnded(Event, tag="combat_ended"):
    def reduce(self, state: AnyState) -> None:
        for name in _combat(state).order:
            state.characters[name].fighting = False
        state.combat = None

    def tell(self) -> str:
        return "Combat ends."
