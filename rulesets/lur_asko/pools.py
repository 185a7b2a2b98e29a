"""The three pools of points: filling, halving, treating, and starting again after death."""

from typing import Annotated

from afflict.engine.language.command import Command
from afflict.engine.language.names import Each
from afflict.engine.language.refusals import Refused
from afflict.engine.rule import Rule, Source, timer
from afflict.events.event import About, Shift
from afflict.events.state import Ref
from afflict.rulesets.lur_asko.degrees import follow_degrees, follow_points
from afflict.rulesets.lur_asko.life import DEATH
from afflict.rulesets.lur_asko.seeming import (
    is_secret,
    keep_up_appearances,
    seem_poisoned,
    seem_treated,
)
from afflict.rulesets.lur_asko.settings import TYPES, Points, Shorthand
from afflict.rulesets.lur_asko.state import Creature, Table, World

POOL = Rule("pool", "Each type has its own pool, of at most ten injury factors.", settings=("cap",))
FULL_POOL = Rule(
    "pool.full",
    "A dose restarts the half-life even when the pool is at its cap, and gains nothing.",
    Source.RULING,
    POOL.settings,
)
HALF_LIFE = Rule(
    "half_life",
    "A pool halves, rounded down, each half-life: a minute for A, 30 minutes for B, a day for C. "
    "Taking more of a type restarts its clock.",
    settings=("half_life",),
)
TREATMENT = Rule(
    "treatment", "Treatment removes points, and leaves the clock alone.", Source.RULING
)
REVIVAL = Rule("revival", "Revival restarts the clocks, and takes back any taint.", Source.RULING)


class PoolChanged(About):
    touches = ("points.{poison}",)
    poison: str
    before: int
    after: int

    def reduce(self, state: World) -> None:
        state.characters[self.who].points[self.poison] = self.after

    def shift(self) -> Shift:
        return f"Type {self.poison}", self.before, self.after

    def _told(self, how: str) -> str:
        return f"{self.who}'s Type {self.poison} {how}: {self.before} → {self.after}."


class Poisoned(PoolChanged, tag="poisoned"):
    points: int

    def tell(self) -> str:
        capped = self.before + self.points > self.after
        return self._told(f"rises by {self.points}{', up to the cap' if capped else ''}")


class Halved(PoolChanged, tag="halved"):
    def tell(self) -> str:
        return self._told("halves")


class Treated(PoolChanged, tag="treated"):
    def tell(self) -> str:
        return self._told("is treated")


class Capped(PoolChanged, tag="capped"):
    def tell(self) -> str:
        return self._told("is held to the cap")


class Revived(About, tag="revived"):
    touches = ("dead", "edible")

    def reduce(self, state: World) -> None:
        who = state.characters[self.who]
        who.dead, who.edible, who.edible_in_life = False, who.edible_in_life or who.edible, None

    def tell(self) -> str:
        return f"{self.who} lives again."


def _restart_clock(table: Table, who: Creature, type_: str, cause: Ref) -> None:
    table.start(halves, who, table.settings.half_life[type_], cause, type_)


def fill(table: Table, who: Creature, type_: str, points: int, cause: Ref) -> None:
    if table.in_secret:
        clock = who.timers.get(halves.key(type_))
        keep_up_appearances(table, who, type_, clock.due_ms if clock else None)
    elif is_secret(table, who, type_):
        seem_poisoned(table, who, type_, points, cause)
    before = who.points[type_]
    after = min(before + points, table.settings.cap * who.injury_factor)
    rule = POOL if after > before else FULL_POOL
    poisoned = table.emit(Poisoned(who.name, type_, before, after, points), rule, cause)
    _restart_clock(table, who, type_, poisoned)
    follow_points(table, who, type_, poisoned)


@timer(HALF_LIFE, "Type {} halves")
def halves(table: Table, who: Creature, type_: str, cause: Ref) -> None:
    before = who.points[type_]
    halved = table.emit(Halved(who.name, type_, before, before // 2), HALF_LIFE, cause)
    settle(table, who, type_, halved)


def settle(table: Table, who: Creature, type_: str, cause: Ref) -> None:
    """Bring a living character's cap, clock and degree into line with a pool as it stands."""
    if who.dead:
        return
    cap = table.settings.cap * who.injury_factor
    if who.points[type_] > cap:
        cause = table.emit(Capped(who.name, type_, who.points[type_], cap), POOL, cause)
    if not who.points[type_]:
        table.cancel(halves, who, cause, type_)
    elif halves.key(type_) not in who.timers:
        _restart_clock(table, who, type_, cause)
    follow_points(table, who, type_, cause)


def settle_all(table: Table, who: Creature, cause: Ref) -> None:
    for type_ in TYPES:
        settle(table, who, type_, cause)
    if not who.dead:
        follow_degrees(table, who, cause)


class Treat(Command):
    """Remove points of poison. A bare type removes all of it."""

    examples = ("treat Kesh A20", "treat Kesh A/B")
    who: Each
    poison: Annotated[Points, Shorthand(bare=True)]

    def decide(self, table: Table) -> None:
        patient = table[self.who]
        for type_, points in self.poison.items():
            before, keys = patient.points[type_], (f"points.{type_}",)
            after = 0 if points is None else max(before - points, 0)
            if patient.dead:
                table.spare(patient, "the dead take no treatment", keys, DEATH)
            elif after == before:
                table.spare(patient, f"no Type {type_} is removed", keys)
            else:
                if is_secret(table, patient, type_):
                    seem_treated(table, patient, type_, points)
                treated = table.emit(Treated(self.who, type_, before, after), TREATMENT)
                settle(table, patient, type_, treated)


class Revive(Command):
    """Bring someone back to life. Their poison starts to wear off again."""

    examples = ("revive Kesh",)
    who: Each

    def decide(self, table: Table) -> None:
        who = table[self.who]
        if not who.dead:
            raise Refused(f"{self.who} is not dead")
        if not who.revivable:
            raise Refused(
                f"{self.who} died for lack of air while breathless, and cannot be revived"
            )
        settle_all(table, who, table.emit(Revived(self.who), REVIVAL))
