"""Who is within reach of whom: by position on a map, or because the GM says so."""

from collections.abc import Callable
from itertools import product
from typing import Annotated

from afflict.engine.language.command import Command
from afflict.engine.language.kinds import OrNone
from afflict.engine.language.names import NAME, Each, ListOf
from afflict.engine.rule import Rule, Source
from afflict.events.event import About, Event
from afflict.events.state import Ref
from afflict.events.wording import joined
from afflict.rulesets.dice_pool.state import PLACE, Fighter, Position, Table, World

POSITION = Rule("position", "The GM says where everyone stands.", Source.TABLE)
REACH = Rule(
    "reach",
    "Fire and electricity reach those within 1 m, exactly 1 m included, who are not down. "
    "Someone with no position is near nobody.",
    Source.RULING,
    ("reach",),
)

# Positions are indexed by cell, so that finding neighbours costs nothing for those far away.
_CELL_MM = 2000
_CELL, _HUDDLE = "cell ", "near "


def _cell(x: int, y: int, z: int) -> str:
    return f"{_CELL}{x},{y},{z}"


def _leave_indexes(state: World, who: Fighter, *prefixes: str) -> None:
    for group in tuple(who.indexes):
        if group.startswith(prefixes):
            state.leave_index(who, group)


class Moved(About, tag="moved"):
    numberless = True
    touches = ("at",)
    to: Position | None

    def reduce(self, state: World) -> None:
        who = state.characters[self.who]
        _leave_indexes(state, who, _CELL, _HUDDLE)
        who.at = self.to
        if self.to is not None:
            state.enter_index(who, _cell(*(axis // _CELL_MM for axis in self.to)))

    def tell(self) -> str:
        return f"{self.who} is {f'at {PLACE.show(self.to)}' if self.to else 'off the map'}."


class Huddled(Event, tag="huddled"):
    names: tuple[str, ...]

    def reduce(self, state: World) -> None:
        state.serial += 1
        for name in self.names:
            state.enter_index(state.characters[name], f"{_HUDDLE}{state.serial}")

    def tell(self) -> str:
        return f"{joined(self.names)} are within reach of each other."


class SetApart(About, tag="set_apart"):
    def reduce(self, state: World) -> None:
        _leave_indexes(state, state.characters[self.who], _HUDDLE)

    def tell(self) -> str:
        return f"{self.who} is no longer near anyone, except on the map."


def _around(state: World, at: Position) -> list[Fighter]:
    """Everyone in the cells that reach can touch, or everyone at all where that is less work."""
    reach = state.settings.reach
    xs, ys, zs = (range((axis - reach) // _CELL_MM, (axis + reach) // _CELL_MM + 1) for axis in at)
    if len(xs) * len(ys) * len(zs) > len(state.characters):
        return list(state.characters.values())
    return [other for cell in product(xs, ys, zs) for other in state.members(_cell(*cell))]


def neighbours(
    state: World, who: Fighter, examine: Callable[[int], None] = lambda count: None
) -> list[Fighter]:
    """Everyone else within reach, the down included, in the order in which they were added.

    `examine` is told how many had to be looked through.
    """
    if who.benched:
        return []
    near: dict[int, Fighter] = {}
    for group in who.indexes:
        if group.startswith(_HUDDLE):
            examine(len(state.indexes[group]))
            near |= {other.serial: other for other in state.members(group)}
    if who.at is not None:
        (x, y, z), limit, around = who.at, state.settings.reach**2, _around(state, who.at)
        examine(len(around))
        for other in around:
            at = other.at
            if at and (at[0] - x) ** 2 + (at[1] - y) ** 2 + (at[2] - z) ** 2 <= limit:
                near[other.serial] = other
    near.pop(who.serial, None)
    return [near[serial] for serial in sorted(near) if not near[serial].benched]


def huddles(state: World) -> list[list[str]]:
    groups = (names for group, names in state.indexes.items() if group.startswith(_HUDDLE))
    return [list(names) for names in groups if len(names) > 1]


def standing_neighbours(table: Table, who: Fighter) -> list[Fighter]:
    return [other for other in neighbours(table.state, who, table.examine) if not other.down]


def follow_traits(table: Table, who: Fighter, causes: dict[str, Ref]) -> None:
    if "at" in causes:
        table.emit(Moved(who.name, who.at), POSITION, causes["at"])


class Move(Command):
    """Put someone at a position, in metres, or take them off the map with `none`."""

    examples = ("move Tor 1.5,0", "move Bat 1,1,2.5")
    who: Each
    to: Annotated[Position | None, OrNone(PLACE)]

    def decide(self, table: Table) -> None:
        table.emit(Moved(self.who, self.to), POSITION)


class Near(Command):
    """Without a map: these are within reach of each other, until one moves or is set apart."""

    examples = ("near Tor Ila Bo",)
    names: Annotated[tuple[str, ...], ListOf(NAME, least=2, spaced=True)]

    def decide(self, table: Table) -> None:
        table.emit(Huddled(self.names), POSITION)


class Apart(Command):
    """Undo `near` for one character. A position on the map still counts."""

    examples = ("apart Bo",)
    who: Each

    def decide(self, table: Table) -> None:
        table.emit(SetApart(self.who), POSITION)
