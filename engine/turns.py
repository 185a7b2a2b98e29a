"""How time passes: turn by turn in combat, and by waiting outside it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated

from afflict.engine import marking
from afflict.engine.amounts import check_not_benched
from afflict.engine.language.command import Command, Positional
from afflict.engine.language.kinds import Flag, Kind, Number, Yes
from afflict.engine.language.names import Each, Entrant, EntrantKind, ListOf, Name, name_of
from afflict.engine.language.refusals import Malformed, Refused
from afflict.engine.language.times import UNTIL, DurationOrUntil
from afflict.engine.rule import Rule, Source
from afflict.engine.table import AnyTable
from afflict.engine.timekeeping import time_until
from afflict.events import combat as events
from afflict.events.event import AnyState
from afflict.events.marks import waiting_for
from afflict.events.shared import Waited
from afflict.events.state import Combat as TurnOrder
from afflict.events.state import Ref

TURNS = Rule(
    "turns",
    "Turns are spread evenly over the round. Timers due by a turn's time fire before it starts.",
    Source.RULING,
    ("round_length",),
)
ORDER = Rule(
    "order",
    "When the one whose turn it is delays or leaves, the turn of whoever followed them starts.",
    Source.RULING,
)
WAIT = Rule("wait", "A wait fires every timer due up to its last instant.", Source.RULING)

INITIATIVE = Rule(
    "order.initiative",
    "The highest number goes first, and ties stand as written. A new order holds from the next "
    "round, and those whom it leaves out go last.",
    Source.RULING,
)

UP = "up"
_ENTRANT = EntrantKind()
Entrants = Annotated[tuple[Entrant, ...], ListOf(_ENTRANT, least=1, spaced=True)]


def _order(table: AnyTable, *fighters: str) -> TurnOrder:
    if table.state.combat is None:
        raise Refused("there is no combat; start one with `combat NAME…`, or `wait` to pass time")
    for name in fighters:
        if not table[name].fighting:
            raise Refused(f"{name} is not in the turn order; `join` puts them there")
    return table.state.combat


def _ranked(entrants: Sequence[Entrant]) -> tuple[list[str], dict[str, int]]:
    """The names from first to last, and their numbers if they have any."""
    names = [name_of(each) for each in entrants]
    numbers = dict(each for each in entrants if not isinstance(each, str))
    for name, count in Counter(names).items():
        if count > 1:
            raise Refused(f"{name} is named twice")
        if numbers and name not in numbers:
            raise Refused(f"{name} has no number; give everyone an initiative number, or nobody")
    return sorted(names, key=lambda name: -numbers.get(name, 0)), numbers


def _hook(table: AnyTable, hook: Callable[..., None], name: str, cause: Ref) -> None:
    """Tell the ruleset, and let all that it schedules happen."""
    hook(table, table.state.characters[name], cause)
    table.clock.settle()


def _start_round(table: AnyTable, order: TurnOrder, cause: Ref) -> Ref:
    start_ms = max(order.round_start_ms + table.settings.round_length, table.now_ms)
    # A timer due at the round's first instant belongs to the new round.
    table.advance(start_ms - 1)
    table.clock.move_to(start_ms)
    started = table.emit(events.RoundStarted(order.round + 1), TURNS, cause)
    if order.next_order:
        for name in order.next_order:
            if not table[name].fighting:
                _join(table, name, len(order.order), started)
        planned = dict.fromkeys([*order.next_order, *order.order])
        table.emit(events.OrderChanged(tuple(planned)), INITIATIVE, started)
    return started


def _start_turn(table: AnyTable, order: TurnOrder, place: int, cause: Ref) -> None:
    """Start the turn at a place in the order. Past the last place, a new round begins."""
    if place == len(order.order):
        place, cause = 0, _start_round(table, order, cause)
    offset_ms = table.settings.round_length * place // len(order.order)
    table.advance(max(order.round_start_ms + offset_ms, table.now_ms))
    name = order.order[place]
    started = table.emit(events.TurnStarted(name, place), TURNS, cause)
    if name not in order.delaying and waiting_for(name) in table.state.indexes:
        marking.turn_started(table, name, started)
    _hook(table, table.ruleset.turn_started, name, started)


def _next_turn(table: AnyTable, order: TurnOrder) -> None:
    ended = table.emit(events.TurnEnded(order.turn), TURNS)
    _hook(table, table.ruleset.turn_ended, order.turn, ended)
    if waiting_for(order.turn) in table.state.indexes:
        marking.turn_ended(table, order.turn, ended)
    _start_turn(table, order, order.place + 1, ended)


def _join(table: AnyTable, name: str, place: int, cause: Ref | None) -> Ref:
    joined = table.emit(events.Joined(name, place), ORDER, cause)
    _hook(table, table.ruleset.entered_order, name, joined)
    return joined


def leave(table: AnyTable, name: str, then: Callable[[Ref], object] | None = None) -> None:
    """Take someone out of the order, and pass the turn on if it was theirs.

    `then` is done before the turn passes, in place of telling the ruleset.
    """
    order = _order(table, name)
    was_their_turn, place = order.turn == name, order.place
    left = table.emit(events.Left(name), ORDER)
    marking.left_order(table, name, left)
    if then:
        then(left)
    else:
        _hook(table, table.ruleset.left_order, name, left)
    if not order.order:
        table.emit(events.CombatEnded(), ORDER, left)
    elif was_their_turn:
        _start_turn(table, order, place, left)


def acting_one_last(names: Sequence[str], state: AnyState) -> list[str]:
    """For a group that leaves the order, so that the turn never passes to one who is leaving."""
    acting = state.combat.turn if state.combat else None
    return sorted(names, key=lambda name: name == acting)


class Combat(Command):
    """Start round 1 now: in this order, or by initiative numbers, highest first."""

    examples = ("combat John Archer", "combat John=17 Archer=12")
    order: Entrants

    def decide(self, table: AnyTable) -> None:
        if table.state.combat is not None:
            raise Refused("combat has already begun; `join` adds someone, and `end` ends it")
        names, numbers = _ranked(self.order)
        check_not_benched(table, names)
        began = table.emit(events.CombatStarted(tuple(names)), TURNS)
        for name, number in numbers.items():
            table.emit(events.InitiativeSet(name, number, False), INITIATIVE, began)
        for name in names:
            _hook(table, table.ruleset.entered_order, name, began)
        _start_turn(table, _order(table), 0, table.emit(events.RoundStarted(1), TURNS, began))


class Order(Command):
    """Give a new order, with or without numbers, from the start of the next round."""

    examples = ("order Archer John", "order John=4 Archer=19")
    order: Entrants

    def decide(self, table: AnyTable) -> None:
        present, (names, numbers) = _order(table).order, _ranked(self.order)
        check_not_benched(table, names)
        planned = table.emit(events.OrderPlanned(tuple(dict.fromkeys(names + present))), INITIATIVE)
        for name, number in numbers.items():
            table.emit(events.InitiativeSet(name, number, True), INITIATIVE, planned)


class _Turns(Kind[int | str]):
    label = f"N|{UP}"

    def parse(self, word: str, state: AnyState) -> int | str:
        return UP if word.lower() == UP else Number(1).parse(word, state)

    def choices(self, state: AnyState) -> Iterable[str]:
        return (UP,)


class Next(Command):
    """End this turn and start the next, once or several times. `next up` passes the fallen by."""

    examples = ("next", "next up", "next 4", "next rolls 6,4,2 vs 5,5,1")
    turns: Annotated[int | str, _Turns(), Positional()] = 1

    def decide(self, table: AnyTable) -> None:
        order = _order(table)
        if isinstance(self.turns, int):
            for _ in range(self.turns):
                _next_turn(table, order)
            return

        def anyone_up() -> bool:
            return not all(table.ruleset.out_of_action(table[name]) for name in order.order)

        if not anyone_up():
            raise Refused("everyone in the order is down or dead; `next` passes one turn")
        _next_turn(table, order)
        while table.ruleset.out_of_action(table[order.turn]) and anyone_up():
            _next_turn(table, order)


class End(Command):
    """End combat where the clock stands. Effects go on."""

    examples = ("end",)

    def decide(self, table: AnyTable) -> None:
        order = _order(table)
        ended = table.emit(events.CombatEnded(), TURNS)
        for name in order.order:
            marking.left_order(table, name, ended)
            _hook(table, table.ruleset.left_order, name, ended)


class Join(Command):
    """Put someone in the turn order: last, first, after the one named, or by their number."""

    examples = ("join Wolf", "join Wolf after=John", "join Wolf=14", "join Wolf first")
    who: Annotated[Entrant, _ENTRANT]
    after: Name | None = None
    first: Flag = False

    def in_order(self, members: Sequence[Entrant], state: AnyState) -> Sequence[Entrant]:
        free = [each for each in members if not state.characters[name_of(each)].fighting]
        free = [each for each in free if not state.characters[name_of(each)].benched] or [*members]
        # Each of these goes in ahead of the one before.
        return free[::-1] if self.after or self.first else free

    def decide(self, table: AnyTable) -> None:
        order, name = _order(table, self.after) if self.after else _order(table), name_of(self.who)
        if table[name].fighting:
            raise Refused(f"{name} is already in the turn order; `delay` moves them")
        check_not_benched(table, [name])
        number = None if isinstance(self.who, str) else self.who[1]
        joined = _join(table, name, self._place(order, number), None)
        if number is not None:
            table.emit(events.InitiativeSet(name, number, False), INITIATIVE, joined)

    def _place(self, order: TurnOrder, number: int | None) -> int:
        if self.after and self.first:
            raise Malformed("give after= or first, and not both")
        if self.after or self.first:
            return order.order.index(self.after) + 1 if self.after else 0
        if number is None:
            return len(order.order)
        if not order.initiative:
            raise Refused("nobody in the order has a number; use `first` or after=NAME")
        ranks = (order.initiative.get(name, number) for name in order.order)
        return next((place for place, rank in enumerate(ranks) if rank < number), len(order.order))


class Leave(Command):
    """Take someone out of the turn order. Their effects go on by the clock."""

    examples = ("leave Wolf",)
    who: Each

    def in_order(self, members: Sequence[str], state: AnyState) -> Sequence[str]:
        fighting = [name for name in members if state.characters[name].fighting]
        return acting_one_last(fighting or members, state)

    def decide(self, table: AnyTable) -> None:
        leave(table, self.who)


class Delay(Command):
    """Move someone to just after the one named. A delayed turn has not ended."""

    examples = ("delay John after=Archer",)
    who: Name
    after: Name | None = None

    def decide(self, table: AnyTable) -> None:
        if self.after is None:
            raise Malformed(f"say where they go: delay {self.who} after=NAME")
        order = _order(table, self.who, self.after)
        if self.who == self.after:
            raise Refused(f"{self.who} cannot go after themselves")
        was_their_turn = order.turn == self.who
        follower = order.order[order.place + 1 : order.place + 2]
        delayed = table.emit(events.Delayed(self.who, self.after), ORDER)
        if was_their_turn:
            place = order.order.index(follower[0]) if follower else len(order.order)
            _start_turn(table, order, place, delayed)


def pass_time(table: AnyTable, length_ms: int, *, stop: bool = False) -> Ref:
    """Let time pass outside combat, as `wait` does. Gives the event that says so."""
    if table.state.combat is not None:
        raise Refused("time passes by turns in combat; use `next`, or `end` it first")
    start_ms = table.now_ms
    table.advance(start_ms + length_ms, stop_on_alarm=stop)
    passed_ms = table.now_ms - start_ms
    waited = table.emit(Waited(passed_ms, length_ms - passed_ms), WAIT)
    table.ruleset.waited(table, waited)
    return waited


class Wait(Command):
    """Let time pass outside combat. `stop=yes` halts early when something grave happens."""

    examples = ("wait 90s", "wait 3 days stop=yes", "wait 1d4 hours", "wait until dawn")
    duration_ms: Annotated[int | str, DurationOrUntil()]
    stop: Yes = False

    def decide(self, table: AnyTable) -> None:
        length = self.duration_ms
        length_ms = (
            time_until(table, length.removeprefix(UNTIL)) if isinstance(length, str) else length
        )
        pass_time(table, length_ms, stop=self.stop)
