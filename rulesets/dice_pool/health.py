"""Hit points: damage, healing, falling and getting up."""

from afflict.engine.language.command import Command
from afflict.engine.language.kinds import Count, Name
from afflict.engine.language.refusals import Refused
from afflict.engine.rule import Rule, Source
from afflict.events.event import About, Shift
from afflict.events.state import Ref
from afflict.rulesets.dice_pool.stacks import reschedule
from afflict.rulesets.dice_pool.state import Fighter, Table, World

DOWN = Rule(
    "down",
    "Hit points stop at 0, and the character is down. Their stacks and infections wait, and "
    "arcs and other people's fires pass them by.",
    Source.RULING,
)
BY_HAND = Rule("hp.by_hand", "The GM deals or heals damage, up to the maximum.", Source.GM)
MAXIMUM = Rule("hp.maximum", "Hit points are held to their maximum.", Source.RULING)


class HpChanged(About):
    touches = ("hp",)
    amount: int
    before: int
    after: int

    def reduce(self, state: World) -> None:
        state.characters[self.who].hp = self.after

    def shift(self) -> Shift:
        return "hp", self.before, self.after


class Damaged(HpChanged, tag="damaged"):
    def tell(self) -> str:
        if not self.before:
            return f"{self.who} takes {self.amount} damage, and is already down."
        return f"{self.who} takes {self.amount} damage: hp {self.before} → {self.after}."


class Healed(HpChanged, tag="healed"):
    def tell(self) -> str:
        return f"{self.who} is healed by {self.amount}: hp {self.before} → {self.after}."


class HeldToMaximum(HpChanged, tag="held_to_maximum"):
    def tell(self) -> str:
        return f"{self.who} is held to that maximum: hp {self.before} → {self.after}."


class Fell(About, tag="fell"):
    touches = ("down",)
    notable = True

    def reduce(self, state: World) -> None:
        state.characters[self.who].down = True

    def tell(self) -> str:
        return f"{self.who} is down."


class GotUp(About, tag="got_up"):
    touches = ("down",)

    def reduce(self, state: World) -> None:
        state.characters[self.who].down = False

    def tell(self) -> str:
        return f"{self.who} gets up."


def hurt(table: Table, victim: Fighter, amount: int, rule: Rule, cause: Ref | None) -> Ref:
    event = Damaged(victim.name, amount, victim.hp, max(victim.hp - amount, 0))
    damaged = table.emit(event, rule, cause)
    if not victim.hp:
        settle(table, victim, damaged)
    return damaged


def settle(table: Table, who: Fighter, cause: Ref) -> None:
    """Hold hit points to the maximum, and let someone fall or get up as they now must."""
    if who.hp > who.max_hp:
        held = HeldToMaximum(who.name, who.hp - who.max_hp, who.hp, who.max_hp)
        cause = table.emit(held, MAXIMUM, cause)
    if who.down != (who.hp == 0):
        reschedule(table, who, table.emit((GotUp if who.hp else Fell)(who.name), DOWN, cause))
        if who.down:
            table.alarm()


def follow_traits(table: Table, who: Fighter, causes: dict[str, Ref]) -> None:
    if "hp" in causes and who.hp > who.max_hp:
        raise Refused(f"hp={who.hp} is above {who.name}'s max_hp={who.max_hp}; raise max_hp too")
    if cause := causes.get("hp") or causes.get("max_hp"):
        settle(table, who, cause)


class Damage(Command):
    """Take hit points away, with no roll."""

    examples = ("damage John 4",)
    who: Name
    amount: Count

    def decide(self, table: Table) -> None:
        hurt(table, table[self.who], self.amount, BY_HAND, None)


class Heal(Command):
    """Give hit points back, up to the maximum. Someone who is down gets up."""

    examples = ("heal John 10",)
    who: Name
    amount: Count

    def decide(self, table: Table) -> None:
        patient = table[self.who]
        after = min(patient.hp + self.amount, patient.max_hp)
        if after == patient.hp:
            table.spare(patient, "nothing to heal", ("hp",))
        else:
            healed = table.emit(Healed(self.who, self.amount, patient.hp, after), BY_HAND)
            settle(table, patient, healed)
