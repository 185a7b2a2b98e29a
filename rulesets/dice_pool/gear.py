"""Items: giving, dropping and destroying them."""

from afflict.engine.command import Command
from afflict.engine.kinds import Flag, Name
from afflict.engine.rule import Rule
from afflict.events.event import About
from afflict.events.state import Ref
from afflict.events.wording import folded
from afflict.rulesets.dice_pool.state import EFFECTS, Fighter, Gear, Table, World
from afflict.rulesets.items import GEAR, Dropped, ItemName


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
        return f"{self.who} has the {self.item}."


class Destroyed(About, tag="destroyed"):
    touches = ("destroyed", "items")
    notable = True
    item: str
    effect: str

    def reduce(self, state: World) -> None:
        owner = state.characters[self.who]
        del owner.items[folded(self.item)]
        owner.destroyed.append(self.item)

    def tell(self) -> str:
        return f"{self.who}'s {self.item} is destroyed by {self.effect}."


def _lost(table: Table, owner: Fighter, item: Gear, cause: Ref) -> None:
    for effect in EFFECTS.values():
        if effect.item_lost:
            effect.item_lost(table, owner, item, cause)


def destroy(table: Table, owner: Fighter, item: Gear, effect: str, rule: Rule, cause: Ref) -> None:
    _lost(table, owner, item, table.emit(Destroyed(owner.name, item.name, effect), rule, cause))


class Give(Command):
    """Give someone an item that fire or acid may reach."""

    examples = ("give Tor cloak flammable magical", "give Tor flask acidproof")
    who: Name
    item: ItemName
    flammable: Flag = False
    acidproof: Flag = False
    magical: Flag = False

    def decide(self, table: Table) -> None:
        table[self.who].check_new_item(self.item)
        table.emit(Given(self.who, self.item, self.flammable, self.acidproof, self.magical), GEAR)


class Drop(Command):
    """Take an item out of play, with its fire or acid."""

    examples = ("drop Tor cloak",)
    who: Name
    item: ItemName

    def decide(self, table: Table) -> None:
        item = table[self.who].item(self.item)
        _lost(table, table[self.who], item, table.emit(Dropped(self.who, item.name), GEAR))
