"""What the rulesets share about things that characters carry."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, Self, TypeVar

from msgspec import Struct, structs

from afflict.engine.language.command import Command
from afflict.engine.language.kinds import KnownLabel, Label
from afflict.engine.language.names import Each
from afflict.engine.language.refusals import Refused, unknown
from afflict.engine.language.words import quoted
from afflict.engine.rule import Rule, Source
from afflict.engine.ruleset import Ruleset
from afflict.engine.table import Table
from afflict.events.event import About, AnyState
from afflict.events.state import Character, CharacterT, Ref, SettingsT
from afflict.events.telling import Mergeable
from afflict.events.wording import folded, joined

GEAR = Rule("gear", "The GM says who carries what.", Source.TABLE)


class _CarriedItem(KnownLabel):
    def choices(self, state: AnyState) -> Iterable[str]:
        cast = state.characters.values()
        return {quoted(item.name): None for who in cast for item in who.items.values()}


ITEM = _CarriedItem("ITEM")
ItemName = Annotated[str, ITEM]
NewItemName = Annotated[str, Label("ITEM")]


class Item(Struct):
    name: str


ItemT = TypeVar("ItemT", bound=Item)


class Carrier(Character, Generic[ItemT], kw_only=True):
    """A subclass declares these two fields, so that it may have another base with fields too."""

    if TYPE_CHECKING:
        items: dict[str, ItemT] = {}
        """Each is kept under its name, without regard to letter case."""
        fates: dict[str, str] = {}
        """How each item that they once had was lost, by folded name."""

    def item(self, name: str) -> ItemT:
        if item := self.items.get(folded(name)):
            return item
        if fate := self.fates.get(folded(name)):
            raise Refused(f'{self.name} has no item "{name}" any more: it was {fate}')
        refusal = unknown("item", name, (item.name for item in self.items.values()), fixed=False)
        raise type(refusal)(f"{self.name} has {refusal}")

    def check_new_item(self, name: str) -> None:
        if item := self.items.get(folded(name)):
            raise Refused(f'{self.name} already has "{item.name}"; give this one another name')

    def lose(self, name: str, fate: str) -> None:
        del self.items[folded(name)]
        self.fates[folded(name)] = fate


class RulesetWithItems(Ruleset[CharacterT, SettingsT]):
    """A ruleset whose characters are carriers, and that has this module among its parts."""

    def item_lost(
        self, table: Table[CharacterT, SettingsT], owner: CharacterT, item: Any, cause: Ref
    ) -> None:
        """After `drop`, to end whatever was happening to the item."""


class AboutItem(Mergeable):
    sentences: ClassVar[tuple[str, str]]
    """For one item and for several. `{field}` stands for that field's value."""
    item: str

    def tell_with(self, others: Sequence[Self]) -> str:
        items = joined(each.item for each in (self, *others))
        return self.sentences[bool(others)].format_map(structs.asdict(self) | {"item": items})


class Dropped(About, tag="dropped"):
    numberless = True
    touches = ("items", "coating.{item}")
    item: str

    def reduce(self, state: AnyState) -> None:
        state.characters[self.who].lose(self.item, "dropped")

    def tell(self) -> str:
        return f"{self.who} drops the {self.item}."


def carriers(item: str, members: Sequence[str], state: AnyState) -> Sequence[str]:
    """Those of a group who have an item. If none has, all of them, so that it is refused."""
    return [name for name in members if folded(item) in state.characters[name].items] or members


class Drop(Command):
    """Take an item out of play, with any coating, fire or acid on it."""

    examples = ("drop Tor cloak",)
    who: Each
    item: ItemName

    def in_order(self, members: Sequence[str], state: AnyState) -> Sequence[str]:
        return carriers(self.item, members, state)

    def decide(self, table: Table[Any, Any]) -> None:
        assert isinstance(table.ruleset, RulesetWithItems)
        owner = table[self.who]
        item = owner.item(self.item)
        table.ruleset.item_lost(table, owner, item, table.emit(Dropped(self.who, item.name), GEAR))
