"""Items: giving them, and destroying them."""

from collections.abc import Sequence
from typing import Self

from afflict.engine.language.command import Command
from afflict.engine.language.kinds import Flag
from afflict.engine.language.names import Each
from afflict.engine.rule import Rule
from afflict.events.event import About
from afflict.events.state import Ref
from afflict.events.wording import folded, listed
from afflict.rulesets.dice_pool.state import Fighter, Gear, Table, World, effects_of
from afflict.rulesets.items import GEAR, AboutItem, NewItemName


class Given(About, tag="given"):
    touches = ("items",)
    item: str
    flammable: bool
    acidproof: bool
    magical: bool

    def reduce(self, state: World) -> None:
        gear = Gear(self.item, self.flammable, self.acidproof, self.magical)
        state.characters[self.who].items[folded(self.item)] = gear

    def tell(self) -> str:
        tags = [tag for tag in ("flammable", "acidproof", "magical") if getattr(self, tag)]
        return f"{self.who} has the {self.item}{f' ({listed(tags)})' if tags else ''}."


class Destroyed(AboutItem, tag="destroyed"):
    noticed = True
    cause_fields = ("effect",)
    touches = ("destroyed", "items")
    notable = True
    sentences = (
        "{who}'s {item} is destroyed by {effect}.",
        "{who}'s {item} are destroyed by {effect}.",
    )
    effect: str

    def reduce(self, state: World) -> None:
        owner = state.characters[self.who]
        owner.lose(self.item, f"destroyed by {self.effect}")
        owner.destroyed.append(self.item)

    def tell_with(self, others: Sequence[Self]) -> str:
        told = super().tell_with(others)
        return told if self.effect else f"{told.removesuffix(' by .')}."


def follow_loss(table: Table, owner: Fighter, item: Gear, cause: Ref) -> None:
    for effect in effects_of(table.settings).values():
        if effect.item_lost:
            effect.item_lost(table, owner, item, cause)


def destroy(table: Table, owner: Fighter, item: Gear, effect: str, rule: Rule, cause: Ref) -> None:
    destroyed = table.emit(Destroyed(owner.name, item.name, effect), rule, cause)
    follow_loss(table, owner, item, destroyed)


class Give(Command):
    """Give someone an item that fire or acid may reach."""

    examples = ("give Tor cloak flammable magical", "give Tor flask acidproof")
    who: Each
    item: NewItemName
    flammable: Flag = False
    acidproof: Flag = False
    magical: Flag = False

    def decide(self, table: Table) -> None:
        table[self.who].check_new_item(self.item)
        table.emit(Given(self.who, self.item, self.flammable, self.acidproof, self.magical), GEAR)
