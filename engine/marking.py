"""Marks: any condition that the rules lack, for a time or until someone's turn."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from afflict.engine.language.command import Command
from afflict.engine.language.durations import Time
from afflict.engine.language.kinds import Kind, KnownLabel, Label
from afflict.engine.language.names import NAME, Each
from afflict.engine.language.refusals import Malformed, only_beginning, shortened, unknown
from afflict.engine.language.words import quoted
from afflict.engine.rule import Rule, Source, timer
from afflict.engine.table import AnyTable
from afflict.events.event import AnyState
from afflict.events.marks import MarkAdded, MarkEnded, MarkTurnBegun, MarkTurnLost, waiting_for
from afflict.events.state import Character, Ref
from afflict.events.state import Mark as Held
from afflict.events.wording import folded

MARKS = Rule("marks", "A mark lasts for as long as the GM says, and has no rule.", Source.TABLE)
UNTIL_TURN = Rule(
    "marks.until_turn",
    "A mark that lasts until someone's turn means their next turn to begin. If they are out of "
    "the order first, it ends a round length later.",
    Source.RULING,
    ("round_length",),
)
_EDGES = ("start", "end")


class _TurnEdge(Kind[tuple[str, str]]):
    label = "start:NAME|end:NAME"
    names_characters = True

    def parse(self, word: str, state: AnyState) -> tuple[str, str]:
        edge, _, name = word.partition(":")
        if edge.lower() not in _EDGES or not name:
            raise Malformed(f'"{shortened(word)}" is not start:NAME or end:NAME')
        return edge.lower(), NAME.parse(name, state)

    def spell_out(self, word: str, state: AnyState) -> str:
        edge, _, name = word.partition(":")
        if not name:
            return word
        return f"{only_beginning('edge', edge, _EDGES) or edge}:{NAME.spell_out(name, state)}"

    def show(self, value: tuple[str, str]) -> str:
        return f"{value[0]}:{quoted(value[1])}"

    def choices(self, state: AnyState) -> Iterable[str]:
        order = state.combat.order if state.combat else []
        return (self.show((edge, name)) for edge in _EDGES for name in order)


class _AnyMark(Label):
    def choices(self, state: AnyState) -> Iterable[str]:
        cast = state.characters.values()
        return {quoted(mark.label): None for who in cast for mark in who.marks.values()}


class _HeldMark(_AnyMark, KnownLabel):
    pass


def _end(table: AnyTable, who: Character, label: str, rule: Rule, cause: Ref | None) -> None:
    label = who.marks[folded(label)].label
    _stop_timers(table, who, label, table.emit(MarkEnded(who.name, label), rule, cause))


def _stop_timers(table: AnyTable, who: Character, label: str, cause: Ref) -> None:
    for kind in (mark_runs_out, mark_lapses):
        table.cancel(kind, who, cause, folded(label))


@timer(MARKS, "the mark {} ends")
def mark_runs_out(table: AnyTable, who: Character, label: str, cause: Ref) -> None:
    _end(table, who, label, MARKS, cause)


@timer(UNTIL_TURN, "the mark {} ends")
def mark_lapses(table: AnyTable, who: Character, label: str, cause: Ref) -> None:
    _end(table, who, label, UNTIL_TURN, cause)


def _waiting_for(table: AnyTable, name: str) -> Iterator[tuple[Character, Held]]:
    for who in table.state.members(waiting_for(name)):
        yield from [(who, mark) for mark in who.marks.values() if mark.of == name]


def turn_started(table: AnyTable, name: str, cause: Ref) -> None:
    for who, mark in _waiting_for(table, name):
        if mark.edge == "start":
            _end(table, who, mark.label, UNTIL_TURN, cause)
        elif not mark.begun:
            table.emit(MarkTurnBegun(who.name, mark.label), UNTIL_TURN, cause)


def turn_ended(table: AnyTable, name: str, cause: Ref) -> None:
    for who, mark in _waiting_for(table, name):
        if mark.begun:
            _end(table, who, mark.label, UNTIL_TURN, cause)


def left_order(table: AnyTable, name: str, cause: Ref) -> None:
    for who, mark in _waiting_for(table, name):
        lost = table.emit(MarkTurnLost(who.name, mark.label), UNTIL_TURN, cause)
        table.start(mark_lapses, who, table.settings.round_length, lost, folded(mark.label))


class Mark(Command):
    """Note any condition that the rules lack: for good, for a time, or until someone's turn."""

    examples = ("mark John blessed for=1h", "mark Wolf1 shaken until=end:John")
    who: Each
    label: Annotated[str, _AnyMark("LABEL")]
    for_: Time | None = None
    until: Annotated[tuple[str, str] | None, _TurnEdge()] = None

    def decide(self, table: AnyTable) -> None:
        who, (edge, name) = table[self.who], self.until or ("", None)
        added = table.emit(MarkAdded(self.who, self.label, self.for_, edge, name), MARKS)
        _stop_timers(table, who, self.label, added)
        if self.for_:
            table.start(mark_runs_out, who, self.for_, added, folded(self.label))
        if name and not table[name].fighting:
            left_order(table, name, added)


class Unmark(Command):
    """Take a mark away."""

    examples = ("unmark John blessed",)
    who: Each
    label: Annotated[str, _HeldMark("LABEL")]

    def in_order(self, members: Sequence[str], state: AnyState) -> Sequence[str]:
        key = folded(self.label)
        return [name for name in members if key in state.characters[name].marks] or members

    def decide(self, table: AnyTable) -> None:
        who = table[self.who]
        if folded(self.label) not in who.marks:
            labels = (mark.label for mark in who.marks.values())
            refusal = unknown("mark", self.label, labels, fixed=False)
            raise type(refusal)(f"{self.who} has {refusal}")
        _end(table, who, self.label, MARKS, None)
