"""How time passes: turn by turn in combat, and by waiting outside it."""

from collections.abc import Callable
from typing import Annotated, Any

from afflict.engine.language.command import Command, Positional
from afflict.engine.language.kinds import NAME, Duration, ListOf, Name, Positive, Yes
from afflict.engine.language.refusals import Malformed, Refused
from afflict.engine.rule import Rule, Source
from afflict.engine.table import Table
from afflict.events import combat as events
from afflict.events.shared import Waited
from afflict.events.state import Combat as Order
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

AnyTable = Table[Any, Any]


def _order(table: AnyTable, *fighters: str) -> Order:
    if table.state.combat is None:
        raise Refused("there is no combat; start one with `combat NAME…`, or `wait` to pass time")
    for name in fighters:
        if not table[name].fighting:
            raise Refused(f"{name} is not in the turn order; `join` puts them there")
    return table.state.combat


def _start_turn(table: AnyTable, order: Order, place: int, cause: Ref) -> None:
    """Start the turn at a place in the order. Past the last place, a new round begins."""
    length_ms = table.settings.round_length
    if place == len(order.order):
        place, start_ms = 0, max(order.round_start_ms + length_ms, table.now_ms)
        # A timer due at the round's first instant belongs to the new round.
        table.advance(start_ms - 1)
        table.now_ms = start_ms
        cause = table.emit(events.RoundStarted(order.round + 1), TURNS, cause)
    table.advance(max(order.round_start_ms + length_ms * place // len(order.order), table.now_ms))
    name = order.order[place]
    started = table.emit(events.TurnStarted(name, place), TURNS, cause)
    table.ruleset.turn_started(table, table[name], started)


def leave(table: AnyTable, name: str, then: Callable[[Ref], object]) -> None:
    """Take someone out of the order, do `then`, and pass the turn on if it was theirs."""
    order = _order(table, name)
    was_their_turn, place = order.turn == name, order.place
    left = table.emit(events.Left(name), ORDER)
    then(left)
    if not order.order:
        table.emit(events.CombatEnded(), ORDER, left)
    elif was_their_turn:
        _start_turn(table, order, place, left)


class Combat(Command):
    """Start round 1 now, in this order, on the first one's turn."""

    examples = ("combat John Archer",)
    order: Annotated[tuple[str, ...], ListOf(NAME, least=1, spaced=True)]

    def decide(self, table: AnyTable) -> None:
        if table.state.combat is not None:
            raise Refused("combat has already begun; `join` adds someone, and `end` ends it")
        began = table.emit(events.CombatStarted(self.order), TURNS)
        for name in self.order:
            table.ruleset.entered_order(table, table[name], began)
        _start_turn(table, _order(table), 0, table.emit(events.RoundStarted(1), TURNS, began))


class Next(Command):
    """End this turn and start the next, once or several times."""

    examples = ("next", "next 4", "next rolls 6,4,2 vs 5,5,1")
    turns: Annotated[Positive, Positional()] = 1

    def decide(self, table: AnyTable) -> None:
        order = _order(table)
        for _ in range(self.turns):
            ended = table.emit(events.TurnEnded(order.turn), TURNS)
            table.ruleset.turn_ended(table, table[order.turn], ended)
            _start_turn(table, order, order.place + 1, ended)


class End(Command):
    """End combat where the clock stands. Effects go on."""

    examples = ("end",)

    def decide(self, table: AnyTable) -> None:
        order = _order(table)
        ended = table.emit(events.CombatEnded(), TURNS)
        for name in order.order:
            table.ruleset.left_order(table, table[name], ended)


class Join(Command):
    """Put someone in the turn order: last, or just after the one named."""

    examples = ("join Wolf", "join Wolf after=John")
    who: Name
    after: Name | None = None

    def decide(self, table: AnyTable) -> None:
        order = (_order(table, self.after) if self.after else _order(table)).order
        if table[self.who].fighting:
            raise Refused(f"{self.who} is already in the turn order; `delay` moves them")
        place = order.index(self.after) + 1 if self.after else len(order)
        joined = table.emit(events.Joined(self.who, place), ORDER)
        table.ruleset.entered_order(table, table[self.who], joined)


class Leave(Command):
    """Take someone out of the turn order. Their effects go on by the clock."""

    examples = ("leave Wolf",)
    who: Name

    def decide(self, table: AnyTable) -> None:
        leave(table, self.who, lambda left: table.ruleset.left_order(table, table[self.who], left))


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


class Wait(Command):
    """Let time pass outside combat. `stop=yes` halts early when something grave happens."""

    examples = ("wait 90s", "wait 3 days stop=yes")
    duration_ms: Annotated[int, Duration(0)]
    stop: Yes = False

    def decide(self, table: AnyTable) -> None:
        if table.state.combat is not None:
            raise Refused("time passes by turns in combat; use `next`, or `end` it first")
        start_ms = table.now_ms
        table.advance(start_ms + self.duration_ms, stop_on_alarm=self.stop)
        passed_ms = table.now_ms - start_ms
        waited = table.emit(Waited(passed_ms, self.duration_ms - passed_ms), WAIT)
        table.ruleset.waited(table, waited)
