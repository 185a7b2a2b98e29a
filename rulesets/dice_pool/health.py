"""Hit points: damage, healing, falling and getting up."""

from afflict.engine.language.command import Command
from afflict.engine.language.kinds import Count
from afflict.engine.language.names import Each
from afflict.engine.rule import Rule, Source
from afflict.rulesets.dice_pool.stacks import reschedule
from afflict.rulesets.dice_pool.state import Table
from afflict.rulesets.hit_points import BY_HAND, HitPoints, HpLost

DOWN = Rule(
    "down",
    "Hit points stop at 0, and the character is down. Their stacks and infections wait, and "
    "arcs and other people's fires pass them by.",
    Source.RULING,
)


class Damaged(HpLost, tag="damaged"):
    pass


HIT_POINTS = HitPoints(Damaged, DOWN, reschedule)
hurt = HIT_POINTS.hurt


class Damage(Command):
    """Take hit points away, with no roll."""

    examples = ("damage John 4",)
    who: Each
    amount: Count

    def decide(self, table: Table) -> None:
        hurt(table, table[self.who], self.amount, BY_HAND, None)


class Heal(Command):
    """Give hit points back, up to the maximum. Someone who is down gets up."""

    examples = ("heal John 10",)
    who: Each
    amount: Count

    def decide(self, table: Table) -> None:
        HIT_POINTS.heal(table, table[self.who], self.amount)
