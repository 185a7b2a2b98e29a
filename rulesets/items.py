"""What the rulesets share about things that characters carry."""

from typing import Annotated, Generic, TypeVar

from msgspec import Struct

from afflict.engine.kinds import Label
from afflict.engine.refusals import Refused, unknown
from afflict.engine.rule import Rule, Source
from afflict.events.event import About, AnyState
from afflict.events.state import Character
from afflict.events.wording import folded

GEAR = Rule("gear", "The GM says who carries what.", Source.TABLE)

ITEM = Label("ITEM")
ItemName = Annotated[str, ITEM]


class Item(Struct):
    name: str


ItemT = TypeVar("ItemT", bound=Item)


class Carrier(Character, Generic[ItemT], kw_only=True):
    items: dict[str, ItemT] = {}
    """By folded name."""

    def item(self, name: str) -> ItemT:
        if item := self.items.get(folded(name)):
            return item
        refusal = unknown("item", name, (item.name for item in self.items.values()), fixed=False)
        raise type(refusal)(f"{self.name} has {refusal}")

    def check_new_item(self, name: str) -> None:
        if item := self.items.get(folded(name)):
            raise Refused(f'{self.name} already has "{item.name}"; give this one another name')


class Dropped(About, tag="dropped"):
    touches = ("items", "coating.{item}")
    item: str

    def reduce(self, state: AnyState) -> None:
        del state.characters[self.who].items[folded(self.item)]

    def tell(self) -> str:
        return f"{self.who} drops the {self.item}."
