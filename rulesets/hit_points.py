"""Hit points, for any ruleset that has them: damage, healing, falling and getting up."""

from collections.abc import Callable
from typing import Any, NamedTuple

from afflict.engine.language.kinds import Count
from afflict.engine.language.refusals import Refused
from afflict.engine.rule import Rule, Source
from afflict.engine.ruleset import Condition, Gauge, Reckoning
from afflict.engine.table import AnyTable
from afflict.events.event import About, AnyState, Shift
from afflict.events.state import Character, Ref, Value
from afflict.events.wording import counted

BY_HAND = Rule("hp.by_hand", "The GM deals or heals damage, up to the maximum.", Source.GM)
MAXIMUM = Rule("hp.maximum", "Hit points are held to their maximum.", Source.RULING)


class Mortal(Character, kw_only=True):
    hp: Count = 0
    """They have this many hit points, and are down at 0."""
    max_hp: Count = 0
    """Healing stops here. By default it is the hp that they were added with."""
    down: bool = False


class HpChanged(About):
    touches = ("hp",)
    noticed = True
    amount: int
    before: int
    after: int

    def reduce(self, state: AnyState) -> None:
        state.characters[self.who].hp = self.after

    def shift(self) -> Shift:
        return "hp", self.before, self.after


class HpLost(HpChanged):
    """A ruleset subclasses this, with a tag of its own."""

    def tell(self) -> str:
        if not self.before:
            return f"{self.who} takes {self.amount} damage, and is already down."
        return f"{self.who} takes {self.amount} damage: hp {self.before} → {self.after}."

    def tell_without_numbers(self) -> str:
        return f"{self.who} is hurt."


class Healed(HpChanged, tag="healed"):
    def tell(self) -> str:
        return f"{self.who} is healed by {self.amount}: hp {self.before} → {self.after}."

    def tell_without_numbers(self) -> str:
        return f"{self.who} is healed."


class HeldToMaximum(HpChanged, tag="held_to_maximum"):
    def tell(self) -> str:
        return f"{self.who} is held to that maximum: hp {self.before} → {self.after}."


class Fell(About, tag="fell"):
    touches = ("down",)
    notable = noticed = True

    def reduce(self, state: AnyState) -> None:
        state.characters[self.who].down = True

    def tell(self) -> str:
        return f"{self.who} is down."


class GotUp(About, tag="got_up"):
    touches = ("down",)
    noticed = True

    def reduce(self, state: AnyState) -> None:
        state.characters[self.who].down = False

    def tell(self) -> str:
        return f"{self.who} gets up."


class HitPoints(NamedTuple):
    """The rules of hit points, for a ruleset of `Mortal`s that has this module among its parts."""

    damaged: type[HpLost]
    down: Rule
    """What the ruleset says of being down."""
    fell_or_got_up: Callable[[Any, Any, Ref], object] = lambda table, who, cause: None

    def hurt(
        self, table: AnyTable, victim: Mortal, amount: int, rule: Rule, cause: Ref | None
    ) -> Ref:
        event = self.damaged(victim.name, amount, victim.hp, max(victim.hp - amount, 0))
        damaged = table.emit(event, rule, cause)
        if not victim.hp:
            self.settle(table, victim, damaged)
        return damaged

    def heal(
        self,
        table: AnyTable,
        patient: Mortal,
        amount: int,
        rule: Rule = BY_HAND,
        cause: Ref | None = None,
        *,
        ceiling: int | None = None,
    ) -> None:
        """Up to their maximum, or to a lower `ceiling`."""
        after = min(patient.hp + amount, patient.max_hp if ceiling is None else ceiling)
        if after <= patient.hp:
            table.spare(patient, "nothing to heal", ("hp",), cause=cause)
        else:
            healed = table.emit(Healed(patient.name, amount, patient.hp, after), rule, cause)
            self.settle(table, patient, healed)

    def settle(self, table: AnyTable, who: Mortal, cause: Ref) -> None:
        """Hold hit points to the maximum, and let someone fall or get up as they now must."""
        if who.hp > who.max_hp:
            held = HeldToMaximum(who.name, who.hp - who.max_hp, who.hp, who.max_hp)
            cause = table.emit(held, MAXIMUM, cause)
        if who.down != (who.hp == 0):
            change = table.emit((GotUp if who.hp else Fell)(who.name), self.down, cause)
            self.fell_or_got_up(table, who, change)
            if who.down:
                table.alarm()

    def follow_traits(self, table: AnyTable, who: Mortal, causes: dict[str, Ref]) -> None:
        """For `Ruleset.traits_set`."""
        if "hp" in causes and who.hp > who.max_hp:
            raise Refused(
                f"hp={who.hp} is above {who.name}'s max_hp={who.max_hp}; raise max_hp too"
            )
        if cause := causes.get("hp") or causes.get("max_hp"):
            self.settle(table, who, cause)

    def reckon(self, who: Mortal, key: str) -> Reckoning | None:
        """For `Ruleset.reckon`."""
        if key == "down" or (key == "hp" and who.down):
            text = f"At {counted(who.hp, 'hit point')}, they are {'down' if who.down else 'up'}."
            return Reckoning(text, self.down, ("hp",))
        return None


def complete_traits(traits: dict[str, Value]) -> dict[str, Value]:
    """Either of `hp` and `max_hp` gives the other."""
    full = traits.get("hp", traits.get("max_hp"))
    return traits if full is None else {"hp": full, "max_hp": full} | traits


def gauge(who: Mortal) -> Gauge:
    return Gauge("hp", "hit points", who.hp, most=who.max_hp, fuller="better")


def conditions(who: Mortal) -> list[Condition]:
    health = [Condition(f"hp {who.hp}/{who.max_hp}", "hp")]
    return [*health, Condition("down", "down", grave=True)] if who.down else health
