"""Getting poison into a body: past the wound, the armor and the resistances."""

from typing import Annotated

from afflict.engine.language.command import Command
from afflict.engine.language.kinds import Yes
from afflict.engine.language.names import Targets
from afflict.engine.language.refusals import LimitExceeded
from afflict.engine.rule import Rule, Source
from afflict.events.event import About
from afflict.events.state import Ref
from afflict.rulesets.lur_asko.life import DEATH
from afflict.rulesets.lur_asko.pools import fill
from afflict.rulesets.lur_asko.resistances import multipliers
from afflict.rulesets.lur_asko.settings import Points, Shorthand, shorthand
from afflict.rulesets.lur_asko.state import Creature, Table

DOSE = Rule("dose", "Poison in gas or food needs no wound, and ignores armor.")
IMMUNITY = Rule("immunity", "The non-organic are immune to poison.")
DELIVERY = Rule(
    "delivery",
    "Armor that halves the damage halves the poison. Then each resistance applies in turn, "
    "rounding down every time.",
    settings=("armor", "species", "own_venom"),
)
ORDERED_DELIVERY = Rule(
    "delivery.ordered",
    "After armor, several resistances apply one at a time, lowest percentage first, rounding down.",
    Source.RULING,
    DELIVERY.settings,
)

_MOST_POINTS = 10**15

Poison = Annotated[Points, Shorthand(bare=False)]


class Dosed(About, tag="dosed"):
    poison: str

    def tell(self) -> str:
        return f"{self.who} is exposed to {self.poison}."

    def tell_without_numbers(self) -> str:
        return f"{self.who} is exposed to poison."


class Delivered(About, tag="delivered"):
    minor = True
    poison: str
    offered: int
    steps: tuple[tuple[str, int, int], ...]
    """Each multiplier's name and percentage, and the points left after it."""

    def sheet_keys(self) -> list[str]:
        # Points that arrive are reached through the pool's own event.
        arrived = self.steps[-1][2] if self.steps else self.offered
        return [] if arrived else list(keys_of(self.poison))

    def tell(self) -> str:
        steps = "".join(f" → {name} ({percent}%) {left}" for name, percent, left in self.steps)
        return f"{self.who}: {self.poison}{self.offered}{steps}." if steps else ""


def keys_of(*types: str) -> tuple[str, ...]:
    return *(f"{key}.{type_}" for type_ in types for key in ("points", "degree")), "statuses"


def deliver(
    table: Table,
    target: Creature,
    poison: Points | dict[str, int],
    cause: Ref,
    *,
    halved: bool = False,
    biter: Creature | None = None,
) -> None:
    if target.dead:
        table.spare(target, "the dead take no poison", keys_of(*poison), DEATH, cause)
        return
    if not target.organic:
        table.spare(target, "immune, being non-organic", keys_of(*poison), IMMUNITY, cause)
        return
    for type_, offered in poison.items():
        resistances = multipliers(target, type_, biter, table.settings)
        points, steps = offered or 0, []
        armor = [("armor", table.settings.armor)] if halved else []
        for name, percent in armor + resistances:
            points = points * percent // 100
            if points > _MOST_POINTS:
                raise LimitExceeded(f"{target.name}'s weaknesses multiply the poison past counting")
            steps.append((name, percent, points))
        order_matters = len({percent for _, percent in resistances}) > 1
        rule = ORDERED_DELIVERY if order_matters else DELIVERY
        delivered = table.emit(Delivered(target.name, type_, offered or 0, (*steps,)), rule, cause)
        if points:
            fill(table, target, type_, points, delivered)


def dose(table: Table, target: Creature, poison: Points, rule: Rule, cause: Ref | None) -> None:
    deliver(table, target, poison, table.emit(Dosed(target.name, shorthand(poison)), rule, cause))


class Dose(Command):
    """Poison by gas or food, which needs no damage and ignores armor."""

    examples = ("dose Kesh,Willow A40/B20",)
    targets: Targets
    poison: Poison
    secret: Yes = False

    def decide(self, table: Table) -> None:
        for name in self.targets:
            table.happen(dose, table[name], self.poison, DOSE, None)
