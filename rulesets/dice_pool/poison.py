"""Poison does its damage again each round, until it is beaten or cured."""

from typing import Annotated

from afflict.engine.language.command import Command
from afflict.engine.language.kinds import Choice, Positive
from afflict.engine.language.names import Each
from afflict.engine.rule import Rule
from afflict.events.wording import counted
from afflict.rulesets.dice_pool.health import hurt
from afflict.rulesets.dice_pool.stacks import end_stack, leave_stack, remedy
from afflict.rulesets.dice_pool.state import Effect, Lingering, Table, Wound

POISON = Rule(
    "poison",
    "Each poison wound is rolled again every round, with as many dice as it last did damage, "
    "until none succeeds.",
)
CURE = Rule("cure", "Magic or medicine ends poison or disease.")


def poison(table: Table, wound: Wound) -> None:
    leave_stack(table, wound, POISON)


EFFECT = Effect(poison, Lingering(POISON, harm=hurt), "poison")


class Cure(Command):
    """End all of someone's poison or disease, or one stack of it, counted from the oldest."""

    examples = ("cure John poison", "cure John disease stack=2")
    who: Each
    effect: Annotated[str, Choice("curable effect", "poison", "disease")]
    stack: Positive | None = None

    def decide(self, table: Table) -> None:
        victim = table[self.who]
        numbers = list(victim.stacks_of(self.effect))
        if self.stack is None or not numbers:
            remedy(table, victim, self.effect, "is cured", CURE)
        elif self.stack > len(numbers):
            only = f"only {counted(len(numbers), 'stack')} of {self.effect}"
            table.spare(victim, f"{only}, so no stack {self.stack} to cure", (self.effect,))
        else:
            end_stack(table, victim, numbers[self.stack - 1], "is cured", CURE)
