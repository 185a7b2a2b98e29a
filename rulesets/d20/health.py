"""The commands that hurt, heal, wake, kill and revive."""

from typing import Annotated

from afflict.engine.language.command import Command, Positional
from afflict.engine.language.kinds import DICE, Yes
from afflict.engine.language.late import DiceExpression
from afflict.engine.language.names import Each, Name, Targets
from afflict.engine.language.refusals import Refused
from afflict.engine.rule import Rule, Source
from afflict.events.event import About
from afflict.events.state import Ref
from afflict.rulesets.d20 import body
from afflict.rulesets.d20.cases import Remarked
from afflict.rulesets.d20.exposure import struck
from afflict.rulesets.d20.interpreter import (
    HIT_POINTS,
    die,
    follow_exhaustion,
    harm,
    reschedule,
    tire,
)
from afflict.rulesets.d20.kinds import DAMAGE_TYPE, Harm
from afflict.rulesets.d20.model import DEADLY_EXHAUSTION
from afflict.rulesets.d20.rolls import roll_total
from afflict.rulesets.d20.rulings import AFFLICTION, DEATH
from afflict.rulesets.d20.state import Creature, Table
from afflict.rulesets.d20.timing import Origin
from afflict.rulesets.hit_points import BY_HAND

KILL = Rule("kill", "Death saves stay with the table, and the GM says who dies.", Source.GM)

Points = Annotated[DiceExpression, DICE]


class Struck(About, tag="struck"):
    by: str

    def tell(self) -> str:
        return f"{self.by} strikes {self.who}."


def heal(table: Table, who: Creature, amount: int, rule: Rule, cause: Ref | None) -> None:
    ceiling = who.max_hp - sum(case.wounds for case in who.cases.values())
    for case in who.cases.values():
        if case.wounds and who.hp + amount > ceiling:
            remark = f"the damage of {case.name} cannot be healed while it lasts"
            table.emit(Remarked(who.name, case.name, ("hp",), remark), AFFLICTION, cause)
    if ceiling <= who.hp < who.max_hp:
        table.spare(who, "no hit points come back", ("hp",), rule, cause)
    else:
        HIT_POINTS.heal(table, who, amount, rule, cause, ceiling=ceiling)


def follow_traits(table: Table, who: Creature, causes: dict[str, Ref]) -> None:
    if who.dead and who.hp:
        raise Refused(f"{who.name} is dead; `revive` brings them back")
    HIT_POINTS.follow_traits(table, who, causes)
    if cause := causes.get("hp") or causes.get("max_hp"):
        body.release_holds(table, who, cause)
    if cause := causes.get("exhaustion"):
        follow_exhaustion(table, who, cause)
    if cause := causes.get("immune"):
        body.update_conditions(table, who, cause)
        reschedule(table, who, cause)


class Damage(Command):
    """Deal damage, with no save. Each target rolls its own dice."""

    examples = ("damage Ann 7", "damage Ann,Brun 2d6+3 slashing by=Ogre")
    targets: Targets
    amount: Points
    type: Annotated[str | None, DAMAGE_TYPE, Positional()] = None
    by: Name | None = None
    secret: Yes = False
    force: Yes = False

    def decide(self, table: Table) -> None:
        for who in struck(table, self.targets, self.by, force=self.force):
            cause = None
            if self.by and not self.amount.count:  # Otherwise the roll names the attacker.
                cause = table.emit(Struck(who.name, self.by), BY_HAND)
            kind = f"damage {who.dice_name} {self.type or 'plain'}"
            key = table.identify(kind) if self.amount.count else ""
            origin = Origin(key, cause, by=self.by, rule=BY_HAND)
            harm(table, who, Harm(self.amount, self.type), origin)


class Heal(Command):
    """Give hit points back, up to the maximum. Someone who is down gets up."""

    examples = ("heal Ann 10", "heal Ann,Brun 2d4+2")
    targets: Targets
    amount: Points

    def decide(self, table: Table) -> None:
        for who in map(table.__getitem__, self.targets):
            if who.dead:
                table.spare(who, "dead, so not healed", ("hp",), DEATH)
                continue
            key = table.identify(f"heal {who.dice_name}") if self.amount.count else ""
            amount, cause = roll_total(table, who, self.amount, "healing", f"{key}/healing", None)
            heal(table, who, amount, BY_HAND, cause)


class Wake(Command):
    """Shake someone awake, where their affliction allows it. The rest of it goes on."""

    examples = ("wake Ann",)
    who: Each

    def decide(self, table: Table) -> None:
        who = table[self.who]
        sleeps = body.sleeps_ended_by(who, "wake")
        body.wake(table, who, sleeps, None)
        if "unconscious" in who.conditions:
            table.spare(who, "cannot be shaken awake", ("conditions",), body.WAKING)
        elif not sleeps:
            table.spare(who, "not asleep", ("conditions",))


class Kill(Command):
    """Someone dies."""

    examples = ("kill Ann",)
    who: Each

    def decide(self, table: Table) -> None:
        if table[self.who].dead:
            table.spare(table[self.who], "already dead", ("dead",))
        else:
            die(table, table[self.who], KILL, None)


class Revive(Command):
    """Bring someone back to life, with 1 hit point and whatever afflictions are left."""

    examples = ("revive Ann",)
    who: Each

    def decide(self, table: Table) -> None:
        who = table[self.who]
        if not who.dead:
            table.spare(who, "not dead", ("dead",))
            return
        revived = table.emit(body.Revived(who.name), DEATH)
        if who.exhaustion == DEADLY_EXHAUSTION:
            tire(table, who, -1, Origin("", revived, rule=DEATH))
        HIT_POINTS.heal(table, who, 1, DEATH, revived)
        body.release_holds(table, who, revived)
        reschedule(table, who, revived)
