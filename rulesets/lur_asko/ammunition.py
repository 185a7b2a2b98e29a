"""Arrows, bolts and thrown weapons that come in a number, and are coated one at a time."""

from itertools import count

from msgspec.structs import replace

from afflict.engine.rule import Rule, Source
from afflict.events.event import About
from afflict.events.state import Ref
from afflict.events.wording import folded
from afflict.rulesets.lur_asko.state import Creature, Table, Weapon, World

AMMUNITION = Rule(
    "ammunition",
    "Of ammunition that came in a number, one is coated at a time, and the coated ones are shot "
    "first. A hit uses one up, unless its coating is still on it.",
    Source.RULING,
)


class Counted(About, tag="counted"):
    noticed = True
    touches = ("ammunition.{item}", "items")
    item: str
    count: int

    def reduce(self, state: World) -> None:
        owner = state.characters[self.who]
        owner.items[folded(self.item)].count = self.count
        if not self.count:
            owner.lose(self.item, "used up")

    def tell(self) -> str:
        if not self.count:
            return f"{self.who}'s {self.item} is used up."
        return f"{self.who} now has {self.item} ×{self.count}."


class SetAside(About, tag="set_aside"):
    """One is taken out of a number, as an item of its own."""

    touches = ("items", "coating.{item}")
    item: str
    quiver: str

    def reduce(self, state: World) -> None:
        items = state.characters[self.who].items
        plain = items[folded(self.quiver)]
        one = replace(plain, name=self.item, coating={}, count=None, quiver=plain.name)
        items[folded(self.item)] = one


def set_one_aside(table: Table, owner: Creature, plain: Weapon, cause: Ref) -> Weapon:
    """The first is `arrow1`, and so on."""
    assert plain.count
    names = (f"{plain.name}{number}" for number in count(1))
    name = next(name for name in names if folded(name) not in owner.items)
    table.emit(SetAside(owner.name, name, plain.name), AMMUNITION, cause)
    table.emit(Counted(owner.name, plain.name, plain.count - 1), AMMUNITION, cause)
    return owner.item(name)


def to_hand(owner: Creature, name: str) -> Weapon:
    """The weapon that a hit is made with."""
    for weapon in owner.items.values():
        if weapon.quiver and weapon.coating and folded(weapon.quiver) == folded(name):
            return weapon
    return owner.item(name)


def use_up(table: Table, owner: Creature, weapon: Weapon, cause: Ref) -> None:
    if weapon.count or (weapon.quiver and not weapon.coating):
        table.emit(Counted(owner.name, weapon.name, (weapon.count or 1) - 1), AMMUNITION, cause)
