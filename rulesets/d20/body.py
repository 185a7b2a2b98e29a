"""What a victim notices: conditions, lost hit points, exhaustion and death."""

from afflict.engine.rule import Rule, Source
from afflict.events.event import About, Shift
from afflict.events.state import Ref
from afflict.events.wording import joined
from afflict.rulesets.d20.cases import Held, Woken
from afflict.rulesets.d20.course import damage_taken
from afflict.rulesets.d20.state import Case, Creature, Table, World
from afflict.rulesets.hit_points import HpLost

CONDITIONS = Rule(
    "conditions",
    "An affliction's conditions hold while it lasts, but not for someone immune to them, or to "
    "the poisoned condition that they ride on.",
)
WAKING = Rule("waking", "Damage or a shake ends some sleeps, and the rest of the poison goes on.")
DAMAGE = Rule(
    "damage",
    "Damage is halved for a save and then for resistance, rounding down each time, and then "
    "doubled for vulnerability.",
)
HOLDS = Rule(
    "holds",
    "An affliction keeps in place only the hit points and exhaustion that it cost, and that have "
    "not been given back in some other way.",
    Source.RULING,
)


class Damaged(HpLost, tag="damaged"):
    pass


class DamageAdjusted(About, tag="damage_adjusted"):
    touches = ("hp",)
    minor = True
    before: int
    after: int
    reasons: tuple[str, ...]

    def tell(self) -> str:
        return f"For {self.who}, {self.before} is {joined(self.reasons)}: {self.after}."


class ConditionsChanged(About, tag="conditions_changed"):
    touches = ("conditions",)
    noticed = numberless = True
    before: tuple[str, ...]
    after: tuple[str, ...]

    def reduce(self, state: World) -> None:
        state.characters[self.who].conditions = self.after

    def tell(self) -> str:
        gained = [each for each in self.after if each not in self.before]
        lost = [each for each in self.before if each not in self.after]
        changes = [joined(gained)] if gained else []
        changes += [f"no longer {' or '.join(lost)}"] if lost else []
        return f"{self.who} is {', and '.join(changes)}."


class Exhausted(About, tag="exhausted"):
    touches = ("exhaustion",)
    noticed = True
    before: int
    after: int

    def reduce(self, state: World) -> None:
        state.characters[self.who].exhaustion = self.after

    def tell(self) -> str:
        return f"{self.who}'s exhaustion: {self.before} → {self.after}."

    def tell_without_numbers(self) -> str:
        return f"{self.who} looks {'more' if self.after > self.before else 'less'} exhausted."

    def shift(self) -> Shift:
        return "exhaustion", self.before, self.after


class Died(About, tag="died"):
    touches = ("dead", "down", "hp")
    notable = noticed = True

    def reduce(self, state: World) -> None:
        who = state.characters[self.who]
        who.dead, who.down, who.hp = True, True, 0

    def tell(self) -> str:
        return f"{self.who} dies."


class Revived(About, tag="revived"):
    touches = ("dead",)

    def reduce(self, state: World) -> None:
        state.characters[self.who].dead = False

    def tell(self) -> str:
        return f"{self.who} lives again."


def adjusted(
    table: Table, who: Creature, amount: int, type_: str | None, cause: Ref | None, *, saved: bool
) -> tuple[int, Ref | None]:
    """The damage that someone takes of an amount, and the last event."""
    resists, vulnerable = type_ in who.resist, type_ in who.vulnerable
    taken = damage_taken(amount, saved=saved, resists=resists, vulnerable=vulnerable)
    reasons = (
        (saved, "halved by the save"),
        (resists, "halved by resistance"),
        (vulnerable, "doubled by vulnerability"),
    )
    if applying := tuple(reason for applies, reason in reasons if applies):
        cause = table.emit(DamageAdjusted(who.name, amount, taken, applying), DAMAGE, cause)
    return taken, cause


def update_conditions(
    table: Table, who: Creature, cause: Ref | None, rule: Rule = CONDITIONS
) -> None:
    held = dict.fromkeys(
        each for case in who.cases.values() for each in case.conditions(who.immune)
    )
    if held.keys() != set(who.conditions):
        table.emit(ConditionsChanged(who.name, who.conditions, tuple(held)), rule, cause)


def sleeps_ended_by(who: Creature, way: str) -> list[Case]:
    cases = (case for case in who.cases.values() if way in case.affliction.woken_by)
    return [case for case in cases if "unconscious" in case.conditions(who.immune)]


def wake(table: Table, who: Creature, sleeps: list[Case], cause: Ref | None) -> None:
    for case in sleeps:
        table.emit(Woken(who.name, case.name), WAKING, cause)
    if sleeps:
        update_conditions(table, who, cause, WAKING)


def held_exhaustion(who: Creature, *, resting: bool) -> int:
    """The levels that cannot be taken off."""
    cases = who.cases.values()
    return sum(each.held for each in cases if resting or each.affliction.binds_exhaustion)


def release_holds(table: Table, who: Creature, cause: Ref | None) -> None:
    """No affliction goes on holding hit points or exhaustion that have been given back."""
    wounds_left, levels_left = who.max_hp - who.hp, who.exhaustion
    for case in sorted(who.cases.values(), key=lambda each: not each.affliction.binds_exhaustion):
        wounds, levels = min(case.wounds, wounds_left), min(case.held, levels_left)
        if (wounds, levels) != (case.wounds, case.held):
            table.emit(Held(who.name, case.name, wounds, levels), HOLDS, cause)
        wounds_left, levels_left = wounds_left - wounds, levels_left - levels
