"""Handing an item to someone else, with its coating."""

from afflict.engine.language.command import Command
from afflict.engine.language.kinds import Yes
from afflict.engine.language.names import Name
from afflict.engine.language.refusals import Malformed, Refused
from afflict.engine.rule import Rule, Source
from afflict.events.event import About
from afflict.events.wording import folded
from afflict.rulesets.items import ItemName
from afflict.rulesets.lur_asko.ammunition import Counted
from afflict.rulesets.lur_asko.coating import Coated
from afflict.rulesets.lur_asko.state import Table, World
from afflict.rulesets.lur_asko.weapons import Given, wears_off

HANDING = Rule(
    "gear.handing",
    "An item that changes hands keeps its coating, which wears off when it would have.",
    Source.RULING,
)


class HandedOver(About, tag="handed_over"):
    touches = ("items", "coating.{item}")
    numberless = True
    item: str
    target: str

    def reduce(self, state: World) -> None:
        state.characters[self.who].lose(self.item, "handed over")

    def tell(self) -> str:
        return f"{self.who} hands the {self.item} to {self.target}."


class Hand(Command):
    """Hand an item to someone else, with its coating. Say so if they are not competent with it."""

    examples = ("hand D'Arcy dagger to=Kesh",)
    who: Name
    item: ItemName
    to: Name | None = None
    competent: Yes | None = None

    def decide(self, table: Table) -> None:
        if self.to is None:
            raise Malformed("say who gets it, with to=NAME")
        giver, taker = table[self.who], table[self.to]
        weapon = giver.item(self.item)
        if giver is taker:
            raise Refused(f"{self.who} has the {weapon.name} already")
        if folded(weapon.name) in taker.items:
            raise Refused(f'{self.to} already has an item called "{weapon.name}"; `drop` one first')
        wearing = giver.timers.get(wears_off.key(weapon.name))
        handed = table.emit(HandedOver(self.who, weapon.name, self.to), HANDING)
        table.cancel(wears_off, giver, handed, weapon.name)
        competent = weapon.competent if self.competent is None else self.competent
        table.emit(
            Given(self.to, weapon.name, weapon.kind, weapon.blunt, competent), HANDING, handed
        )
        if weapon.count:
            table.emit(Counted(self.to, weapon.name, weapon.count), HANDING, handed)
        if wearing:
            coated = table.emit(Coated(self.to, weapon.name, weapon.coating), HANDING, handed)
            table.start(wears_off, taker, wearing.due_ms - table.now_ms, coated, weapon.name)
