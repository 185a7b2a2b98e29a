"""Degrees of poison, their lag in combat, and the statuses that they bring."""

from afflict.engine.rule import Rule, Source
from afflict.engine.ruleset import Reckoning
from afflict.events.event import About, Shift
from afflict.events.state import Ref
from afflict.events.wording import joined, listed
from afflict.rulesets.lur_asko.life import follow_breath
from afflict.rulesets.lur_asko.settings import TYPES, Settings
from afflict.rulesets.lur_asko.state import Creature, Table, World

DEGREE = Rule("degree", "The degree is the points divided by the injury factor, rounded down.")
LAG = Rule("degree.lag", "In combat, a degree takes effect at the end of its victim's own turn.")
LAG_ENDS = Rule(
    "degree.lag_ends",
    "A degree that was waiting takes effect when combat ends, or its victim leaves it.",
    Source.RULING,
)
STATUSES = Rule(
    "statuses", "Each degree's effects replace those of the lesser ones.", settings=("statuses",)
)


class DegreeChanged(About, tag="degree_changed"):
    touches = ("degree.{poison}",)
    poison: str
    points: int
    injury_factor: int
    before: int
    after: int
    effects_given: bool

    def reduce(self, state: World) -> None:
        state.characters[self.who].degree[self.poison] = self.after

    def tell(self) -> str:
        note = "" if self.effects_given or not self.after else "; its effects are not given"
        way = "rises" if self.after > self.before else "falls"
        return (
            f"{self.who}'s Type {self.poison} degree {way}: {self.before} → {self.after} "
            f"({self.points} ÷ {self.injury_factor}){note}."
        )

    def shift(self) -> Shift:
        return f"degree {self.poison}", self.before, self.after


class DegreeLags(About, tag="degree_lags"):
    touches = ("degree.{poison}", "statuses")
    poison: str
    in_effect: int
    coming: int

    def reduce(self, state: World) -> None:
        state.characters[self.who].lag_causes[self.poison] = self.cause

    def tell(self) -> str:
        return (
            f"That is degree {self.coming} of Type {self.poison}, but {self.who} stays at "
            f"{self.in_effect} until their turn ends."
        )


class StatusesChanged(About, tag="statuses_changed"):
    noticed = numberless = True
    touches = ("statuses",)
    before: tuple[str, ...]
    after: tuple[str, ...]

    def reduce(self, state: World) -> None:
        state.characters[self.who].statuses = self.after

    def tell(self) -> str:
        if self.after:
            return f"{self.who} is {joined(self.after)}."
        return f"{self.who} is no longer {joined(self.before)}."

    def shift(self) -> Shift:
        return "statuses", listed(self.before, "+"), listed(self.after, "+")


def effects_given(type_: str, settings: Settings) -> bool:
    return any(row[0] == type_ for row in settings.statuses)


def statuses_for(degrees: dict[str, int], settings: Settings) -> tuple[str, ...]:
    """For each type, the highest row of its table that its degree reaches."""
    reached: dict[str, tuple[int, tuple[str, ...]]] = {}
    for row, statuses in settings.statuses.items():
        type_, degree = row[0], int(row[2:])
        if reached.get(type_, (0,))[0] < degree <= degrees[type_]:
            reached[type_] = degree, statuses
    return tuple(dict.fromkeys(status for type_ in sorted(reached) for status in reached[type_][1]))


def follow_points(table: Table, who: Creature, type_: str, cause: Ref) -> None:
    """After a pool changes: its degree follows at once, or waits for the end of the turn."""
    if who.dead or who.live_degree(type_) == who.degree[type_]:
        return
    if who.fighting:
        lag = DegreeLags(who.name, type_, who.degree[type_], who.live_degree(type_))
        table.emit(lag, LAG, cause)
    else:
        _change_degree(table, who, type_, DEGREE, cause)


def catch_up(table: Table, who: Creature, cause: Ref) -> None:
    """At the end of someone's turn, or of their part in combat."""
    rule = LAG if who.fighting else LAG_ENDS
    # Rises come first, so a status that passes from one type to another is never broken.
    for type_ in sorted(TYPES, key=lambda type_: who.live_degree(type_) < who.degree[type_]):
        if not who.dead and who.live_degree(type_) != who.degree[type_]:
            _change_degree(table, who, type_, rule, who.lag_causes.get(type_) or cause)


def _change_degree(table: Table, who: Creature, type_: str, rule: Rule, cause: Ref) -> None:
    event = DegreeChanged(
        who.name,
        type_,
        who.points[type_],
        who.injury_factor,
        who.degree[type_],
        who.live_degree(type_),
        effects_given(type_, table.settings),
    )
    follow_degrees(table, who, table.emit(event, rule, cause))


def follow_degrees(table: Table, who: Creature, cause: Ref) -> None:
    statuses = statuses_for(who.degree, table.settings)
    if statuses != who.statuses:
        cause = table.emit(StatusesChanged(who.name, who.statuses, statuses), STATUSES, cause)
    follow_breath(table, who, cause)


def reckon(who: Creature, key: str) -> Reckoning | None:
    """How a degree follows from the points, and the statuses from the degrees."""
    field, _, type_ = key.partition(".")
    if field in ("degree", "live_degree") and type_ in TYPES:
        division = f"{who.points[type_]} points ÷ injury factor {who.injury_factor}"
        text = f"{division} = {who.live_degree(type_)}, rounded down."
        return Reckoning(text, DEGREE, (f"points.{type_}", "injury_factor"))
    if key == "statuses":
        shown = listed(f"{type_} {who.degree[type_]}" for type_ in TYPES)
        keys = (f"{field}.{type_}" for field in ("points", "degree") for type_ in TYPES)
        return Reckoning(f"Degrees in effect: {shown}.", STATUSES, tuple(keys))
    return None


def coming(who: Creature, settings: Settings) -> list[str]:
    """What the end of someone's turn will bring."""
    live = {type_: who.live_degree(type_) for type_ in TYPES}
    if who.dead or live == who.degree:
        return []
    moving = (type_ for type_ in TYPES if live[type_] != who.degree[type_])
    change = joined(f"degree {live[type_]} of Type {type_}" for type_ in moving)
    if (statuses := statuses_for(live, settings)) != who.statuses:
        change = (
            f"{joined(statuses) if statuses else f'no longer {joined(who.statuses)}'} ({change})"
        )
    worse = any(live[type_] > who.degree[type_] for type_ in TYPES)
    return [f"{change} at the end of their turn{' unless treated' if worse else ''}"]
