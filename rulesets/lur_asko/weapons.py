"""Weapons and containers of poison, and a coating once it is on."""

from collections.abc import Sequence
from typing import Annotated

from afflict.engine.language.command import Command, Positional
from afflict.engine.language.kinds import Choice, Flag, Positive, Yes
from afflict.engine.language.names import Each
from afflict.engine.language.refusals import Refused
from afflict.engine.rule import Rule, timer
from afflict.events.event import About
from afflict.events.state import Ref
from afflict.events.wording import counted, folded, listed
from afflict.rulesets.items import GEAR, ItemName, NewItemName, carriers
from afflict.rulesets.lur_asko.ammunition import Counted
from afflict.rulesets.lur_asko.settings import TYPE, shorthand
from afflict.rulesets.lur_asko.state import Creature, Table, Weapon, World

PRICE = Rule("price", "A container of any poison costs 50 coins.", settings=("price",))
WEAR = Rule("coating.wear", "A coating wears off after 12 hours.", settings=("coating_lasts",))
CLEANING = Rule("coating.cleaning", "Cleaning a weapon is a minor action, and recovers nothing.")

WEAPON_KIND = Choice("kind of weapon", "melee", "thrown", "arrow", "bolt", "ranged")


class Given(About, tag="given"):
    touches = ("items", "coating.{item}")
    item: str
    kind: str
    blunt: bool
    competent: bool

    def reduce(self, state: World) -> None:
        weapon = Weapon(self.item, self.kind, self.blunt, self.competent)
        state.characters[self.who].items[folded(self.item)] = weapon

    def tell(self) -> str:
        tags = [] if self.kind == folded(self.item) else [self.kind]
        if self.blunt:
            tags.append("blunt")
        if not self.competent:
            tags.append("not competent")
        return f"{self.who} has the {self.item}{f' ({listed(tags)})' if tags else ''}."


class Bought(About, tag="bought"):
    touches = ("coins", "containers.{poison}")
    poison: str
    count: int
    containers: int
    coins_before: int
    coins: int

    def reduce(self, state: World) -> None:
        buyer = state.characters[self.who]
        buyer.containers[self.poison], buyer.coins = self.containers, self.coins

    def tell(self) -> str:
        return (
            f"{self.who} buys {counted(self.count, 'container')} of Type {self.poison}, and has "
            f"{self.containers}: coins {self.coins_before} → {self.coins}."
        )


class CoatingGone(About, tag="coating_gone"):
    noticed = True
    touches = ("coating.{item}",)
    notable = True
    alarming = False
    item: str
    poison: str
    how: str

    def reduce(self, state: World) -> None:
        state.characters[self.who].items[folded(self.item)].coating = {}

    def tell(self) -> str:
        return f"The {self.poison} on {self.who}'s {self.item} {self.how}."


def strip(
    table: Table, owner: Creature, weapon: Weapon, how: str, rule: Rule, cause: Ref | None
) -> Ref:
    event = CoatingGone(owner.name, weapon.name, shorthand(weapon.coating), how)
    gone = table.emit(event, rule, cause)
    table.cancel(wears_off, owner, gone, weapon.name)
    return gone


@timer(WEAR, "the coating on the {} wears off")
def wears_off(table: Table, owner: Creature, item: str, cause: Ref) -> None:
    strip(table, owner, owner.item(item), "wears off", WEAR, cause)


class Give(Command):
    """Give someone a weapon, or ammunition. With `count=`, it comes in a number, or tops one up."""

    examples = (
        "give D'Arcy dagger kind=melee",
        "give D'Arcy club kind=melee blunt",
        "give D'Arcy bolt kind=bolt count=20",
    )
    who: Each
    item: NewItemName
    kind: Annotated[str | None, WEAPON_KIND] = None
    blunt: Flag = False
    competent: Yes = True
    count: Positive | None = None

    def decide(self, table: Table) -> None:
        held = table[self.who].items.get(folded(self.item))
        if self.count and held and held.count and self.kind in (None, held.kind):
            table.emit(Counted(self.who, held.name, held.count + self.count), GEAR)
            return
        if self.count and self.kind in ("melee", "ranged"):
            raise Refused("only arrows, bolts and thrown weapons come in a number")
        if self.kind is None:
            raise Refused(f"the {self.item} needs kind={WEAPON_KIND.label}")
        table[self.who].check_new_item(self.item)
        table.emit(Given(self.who, self.item, self.kind, self.blunt, self.competent), GEAR)
        if self.count:
            table.emit(Counted(self.who, self.item, self.count), GEAR)


class Buy(Command):
    """Buy containers of poison."""

    examples = ("buy D'Arcy A 4",)
    who: Each
    poison: Annotated[str, TYPE]
    count: Annotated[Positive, Positional()] = 1

    def decide(self, table: Table) -> None:
        buyer, cost = table[self.who], self.count * table.settings.price
        if cost > buyer.coins:
            raise Refused(
                f"that costs {cost} coins, and {self.who} has {buyer.coins}; `set` changes coins"
            )
        containers = buyer.containers[self.poison] + self.count
        coins = buyer.coins, buyer.coins - cost
        table.emit(Bought(self.who, self.poison, self.count, containers, *coins), PRICE)


class Clean(Command):
    """Wipe the poison off a weapon. None of it is recovered."""

    examples = ("clean D'Arcy dagger",)
    who: Each
    item: ItemName

    def in_order(self, members: Sequence[str], state: World) -> Sequence[str]:
        return carriers(self.item, members, state)

    def decide(self, table: Table) -> None:
        owner = table[self.who]
        weapon = owner.item(self.item)
        if weapon.coating:
            action = " (a minor action)" if table.state.combat else ""
            strip(table, owner, weapon, f"is cleaned off{action}", CLEANING, None)
        else:
            table.spare(owner, f"the {weapon.name} is already clean", (f"coating.{weapon.name}",))
