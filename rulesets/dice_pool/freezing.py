"""Freezing takes actions away, until it is beaten, warmed or runs out."""

from afflict.engine.language.command import Command
from afflict.engine.language.names import Each
from afflict.engine.rule import Rule, Source
from afflict.events.event import About
from afflict.rulesets.dice_pool.settings import Settings
from afflict.rulesets.dice_pool.stacks import OWN_STACK, leave_stack, remedy
from afflict.rulesets.dice_pool.state import Effect, Fighter, Lingering, Table, Wound

FREEZING = Rule(
    "freezing",
    "A freeze is rolled every round until no die succeeds. Those later rolls do no damage.",
    Source.RULING,
)
SLOWING = Rule(
    "freezing.slowing",
    "Each freeze takes one action: non-combat, combat, defensive, then passive. "
    "Any number of them costs one initiative die.",
    settings=("freeze_cost", "lost_actions", "initiative_penalty"),
)
WARM = Rule("freezing.warm", "Warmth ends freezing.")


class Slowed(About, tag="slowed"):
    """Says what a new stack costs. The sheet works that out from the stacks themselves."""

    touches = ("actions.{action}",)
    noticed = True
    action: str

    def tell(self) -> str:
        return f"{self.who} loses a {self.action.replace('_', '-')} action."


def initiative_penalty(who: Fighter, settings: Settings) -> int:
    return settings.initiative_penalty if "freezing" in who.stack_counts else 0


def freeze(table: Table, wound: Wound) -> None:
    assert wound.skill is not None
    victim, settings = wound.victim, table.settings
    before = victim.actions_left(settings)
    frozen = leave_stack(table, wound, OWN_STACK, lasts_ms=wound.skill * settings.round_length)
    for action, left in victim.actions_left(settings).items():
        for _ in range(before[action] - left):
            table.emit(Slowed(victim.name, action), SLOWING, frozen)


EFFECT = Effect(freeze, Lingering(FREEZING, harm=None), "freezing")


class Warm(Command):
    """End all of someone's freezing."""

    examples = ("warm Tor",)
    who: Each

    def decide(self, table: Table) -> None:
        remedy(table, table[self.who], "freezing", "is warmed away", WARM)
