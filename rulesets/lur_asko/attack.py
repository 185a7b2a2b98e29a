"""The hit: venom and a weapon's coating, delivered only by a wound."""

from typing import Annotated

from afflict.engine.language.command import Command, Positional
from afflict.engine.language.kinds import Count, Flag, Yes
from afflict.engine.language.names import Name, Targets
from afflict.engine.language.refusals import Refused
from afflict.engine.rule import Rule
from afflict.events.event import About
from afflict.rulesets.items import ItemName
from afflict.rulesets.lur_asko.ammunition import to_hand, use_up
from afflict.rulesets.lur_asko.delivery import Poison, deliver, keys_of
from afflict.rulesets.lur_asko.settings import TYPES, shorthand
from afflict.rulesets.lur_asko.state import Creature, Table, World
from afflict.rulesets.lur_asko.weapons import strip

HIT = Rule("hit", "Poison on an attack is delivered only if the attack does damage.")
SPENDING = Rule("coating.spending", "The first damaging hit spends a coating whole.")


class Struck(About, tag="struck"):
    noticed = True
    cause_fields = ("by", "weapon", "venom")
    by: str | None
    weapon: str | None
    venom: str
    damage: int | None

    def sheet_keys(self) -> list[str]:
        return ["damage"] if self.damage else []

    def reduce(self, state: World) -> None:
        state.characters[self.who].damage += self.damage or 0

    def tell(self) -> str:
        hit = f"{self.by} hits {self.who}" if self.by else f"{self.who} is hit"
        weapon = f" with the {self.weapon}" if self.weapon else ""
        damage = "" if self.damage is None else f" for {self.damage} damage"
        return f"{hit}{weapon}{damage}{f', carrying {self.venom}' if self.venom else ''}."

    def tell_without_numbers(self) -> str:
        return f"{self.by} hits {self.who}." if self.by else f"{self.who} is hit."


class Hit(Command):
    """Attack with venom, a coated weapon, or both. Add `halved` if armor halved the damage."""

    examples = ("hit Kesh A40/B20 by=Adder damage=3", "hit Troll by=D'Arcy with=dagger halved")
    spelled_out_by = ("with",)
    targets: Targets
    venom: Annotated[Poison | None, Positional()] = None
    by: Name | None = None
    with_: ItemName | None = None
    damage: Count | None = None
    halved: Flag = False
    force: Yes = False
    secret: Yes = False

    def decide(self, table: Table) -> None:
        attacker = table[self.by] if self.by else None
        if self.with_ and not attacker:
            raise Refused(f"say whose {self.with_} it is, with by=NAME")
        if attacker and self.with_:
            to_hand(attacker, self.with_)
        if attacker:
            table.require(attacker, attacker.obstacle(), force=self.force)
        for name in self.targets:
            table.happen(self._strike, table[name], attacker)

    def _strike(self, table: Table, target: Creature, attacker: Creature | None) -> None:
        weapon = to_hand(attacker, self.with_) if attacker and self.with_ else None
        venom, coating = self.venom or {}, weapon.coating if weapon else {}
        event = Struck(
            target.name, self.by, weapon.name if weapon else None, shorthand(venom), self.damage
        )
        struck = table.emit(event, HIT)
        if self.damage == 0:
            keys = keys_of(*{**venom, **coating})
            table.spare(target, "no wound, so no poison", keys, HIT, struck)
        else:
            if venom:
                deliver(table, target, venom, struck, halved=self.halved, biter=attacker)
            if attacker and weapon and coating:
                spent = strip(table, attacker, weapon, "is spent", SPENDING, struck)
                deliver(table, target, coating, spent, halved=self.halved)
            elif weapon and not venom:
                reason = "no poison, as the weapon is not coated"  # Its owner may be hidden.
                table.spare(target, reason, keys_of(*TYPES), HIT, struck)
        if attacker and weapon:
            use_up(table, attacker, weapon, struck)
