"""Disease is rolled daily with the same dice, and each failure costs a hit point for good."""

from afflict.engine.rule import Rule
from afflict.events import wording
from afflict.events.event import About, Shift
from afflict.events.state import Ref
from afflict.rulesets.dice_pool.contest import defense_against, find_defense
from afflict.rulesets.dice_pool.health import HIT_POINTS
from afflict.rulesets.dice_pool.stacks import UNBEATABLE, leave_stack
from afflict.rulesets.dice_pool.state import (
    Effect,
    Fighter,
    Lingering,
    Table,
    World,
    Wound,
)

DISEASE = Rule(
    "disease",
    "An infection is rolled every day with as many dice as it first did damage. Any success "
    "takes one from maximum hit points for good; a roll with none ends it.",
    settings=("disease_interval", "disease_loss"),
)


class Wasted(About, tag="wasted"):
    noticed = True
    touches = ("max_hp",)
    before: int
    after: int

    def reduce(self, state: World) -> None:
        state.characters[self.who].max_hp = self.after

    def tell(self) -> str:
        return f"{self.who} wastes away: max hp {self.before} → {self.after}."

    def shift(self) -> Shift:
        return "max hp", self.before, self.after

    def tell_without_numbers(self) -> str:
        return f"{self.who} wastes away."


class Unbeatable(About, tag="unbeatable"):
    touches = ("disease",)
    notable = True
    dice: int
    defense: int

    def reduce(self, state: World) -> None:
        state.enter_index(state.characters[self.who], UNBEATABLE)

    def tell(self) -> str:
        return (
            f"{self.who}'s infection can never be beaten: {wording.dice(self.dice)} against "
            f"a defense of {self.defense}. Only a cure ends it."
        )


def infect(table: Table, wound: Wound) -> None:
    infected = leave_stack(table, wound, DISEASE)
    defense = defense_against(wound.victim, "disease")
    if wound.damage > defense:
        table.emit(Unbeatable(wound.victim.name, wound.damage, defense), DISEASE, infected)


def waste(table: Table, victim: Fighter, successes: int, rule: Rule, cause: Ref) -> None:
    after = max(victim.max_hp - table.settings.disease_loss, 0)
    wasted = table.emit(Wasted(victim.name, victim.max_hp, after), rule, cause)
    HIT_POINTS.settle(table, victim, wasted)
    table.alarm()


def _warn(table: Table, victim: Fighter, cause: Ref) -> None:
    defense = find_defense(victim, "disease")
    infections = victim.stacks_of("disease")
    hopeless = [
        n for n, stack in infections.items() if defense is not None and stack.dice > defense
    ]
    if hopeless and defense is not None:
        # One that the players know of comes first. A secret one is its warning's own cause.
        worst = max(hopeless, key=lambda number: (number > 0, infections[number].dice))
        warning = Unbeatable(victim.name, infections[worst].dice, defense)
        table.emit(warning, DISEASE, cause if worst > 0 else infections[worst].cause)


def report_unbeatable(table: Table, cause: Ref) -> None:
    for victim in table.state.members(UNBEATABLE):
        _warn(table, victim, cause)


def follow_traits(table: Table, who: Fighter, causes: dict[str, Ref]) -> None:
    """A lower defense can put an infection past beating."""
    changes = [cause for key, cause in causes.items() if key.startswith("defense.")]
    if changes and "disease" in who.stack_counts and UNBEATABLE not in who.indexes:
        _warn(table, who, changes[-1])


EFFECT = Effect(
    infect, Lingering(DISEASE, waste, lambda settings: settings.disease_interval), "disease"
)
