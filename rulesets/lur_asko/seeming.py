"""A pool as it seems to the players, while a secret dose is mixed into it.

They go on seeing the poison that they know of, rising and halving as it would have done alone.
"""

from typing import Literal

from afflict.engine.rule import Rule, Source, timer
from afflict.events.event import About
from afflict.events.state import Ref
from afflict.rulesets.lur_asko.degrees import DEGREE, LAG, LAG_ENDS, effects_given
from afflict.rulesets.lur_asko.state import Creature, Table, World

SEEMING = Rule(
    "pool.seeming", "The players see a pool as it would be without its secret doses.", Source.GM
)

Change = Literal["kept", "poisoned", "halved", "treated", "degree", "lags"]


class Seemed(About, tag="seemed"):
    poison: str
    change: Change
    points: int
    degree: int
    points_before: int
    degree_before: int
    dose: int
    injury_factor: int
    effects_given: bool
    degree_rule: str

    def reduce(self, state: World) -> None:
        who = state.characters[self.who]
        who.seeming[self.poison] = self.points, self.degree
        if self.change == "kept":
            who.seeming_since[self.poison] = state.entry


def is_secret(table: Table, who: Creature, type_: str) -> bool:
    unknown = table.state.secrets.effects.get(who.name)
    return unknown is not None and type_ in unknown.effects


def _seem(
    table: Table,
    who: Creature,
    type_: str,
    change: Change,
    now: tuple[int, int],
    cause: Ref | None,
    dose: int = 0,
    rule: Rule = DEGREE,
) -> Ref:
    before = who.seeming.get(type_, now)
    given = effects_given(type_, table.settings)
    event = Seemed(who.name, type_, change, *now, *before, dose, who.injury_factor, given, rule.id)
    return table.emit(event, SEEMING, cause)


def keep_up_appearances(table: Table, who: Creature, type_: str, due_ms: int | None) -> None:
    """Before a secret dose. `due_ms` is when the pool was going to halve."""
    if is_secret(table, who, type_) or who.seeming_since.get(type_) == table.state.entry:
        return
    _seem(table, who, type_, "kept", (who.points[type_], who.degree[type_]), None)
    if due_ms is None:
        table.cancel(seems_to_halve, who, None, type_)
    else:
        table.start(seems_to_halve, who, due_ms - table.now_ms, None, type_)


def seem_poisoned(table: Table, who: Creature, type_: str, dose: int, cause: Ref) -> None:
    points, degree = who.seeming[type_]
    points = min(points + dose, table.settings.cap * who.injury_factor)
    cause = _seem(table, who, type_, "poisoned", (points, degree), cause, dose)
    table.start(seems_to_halve, who, table.settings.half_life[type_], cause, type_)
    _follow_points(table, who, type_, cause)


def seem_treated(table: Table, who: Creature, type_: str, removed: int | None) -> None:
    points, degree = who.seeming[type_]
    if (left := 0 if removed is None else max(points - removed, 0)) < points:
        _follow_points(table, who, type_, _seem(table, who, type_, "treated", (left, degree), None))


@timer(SEEMING, "to the players, Type {} halves")
def seems_to_halve(table: Table, who: Creature, type_: str, cause: Ref) -> None:
    if is_secret(table, who, type_) and not who.dead:
        points, degree = who.seeming[type_]
        cause = _seem(table, who, type_, "halved", (points // 2, degree), cause)
        if points // 2:
            table.start(seems_to_halve, who, table.settings.half_life[type_], cause, type_)
        _follow_points(table, who, type_, cause)


def _follow_points(table: Table, who: Creature, type_: str, cause: Ref) -> None:
    points, degree = who.seeming[type_]
    if not points:
        table.cancel(seems_to_halve, who, cause, type_)
    if who.fighting and points // who.injury_factor != degree:
        _seem(table, who, type_, "lags", (points, degree), cause)
    else:
        _change_degree(table, who, type_, DEGREE, cause)


def seem_to_catch_up(table: Table, who: Creature, cause: Ref) -> None:
    """At the end of someone's turn, or of their part in combat."""
    for type_ in who.seeming:
        if is_secret(table, who, type_):
            _change_degree(table, who, type_, LAG if who.fighting else LAG_ENDS, cause)


def _change_degree(table: Table, who: Creature, type_: str, rule: Rule, cause: Ref) -> None:
    points, degree = who.seeming[type_]
    if not who.dead and points // who.injury_factor != degree:
        _seem(table, who, type_, "degree", (points, points // who.injury_factor), cause, rule=rule)
