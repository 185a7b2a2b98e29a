"""The hit: a contest, its damage, and whatever its type brings after."""

from typing import Annotated

from afflict.engine.language import limits
from afflict.engine.language.command import Command, Positional
from afflict.engine.language.kinds import Number, Positive, Yes
from afflict.engine.language.names import ListOf, Name, Targets
from afflict.engine.language.refusals import Malformed, Refused
from afflict.engine.rule import Rule
from afflict.events import wording
from afflict.events.event import About
from afflict.events.state import Ref
from afflict.events.wording import folded
from afflict.rulesets.dice_pool.contest import contest, defense_against
from afflict.rulesets.dice_pool.health import hurt
from afflict.rulesets.dice_pool.state import EFFECT_NAME, Fighter, Table, Wound, effects_of
from afflict.rulesets.items import ITEM

ATTACK = Rule("attack", "Each success of an attack is one damage.")
NEEDS_DAMAGE = Rule("attack.needs_damage", "An effect takes hold only where it does damage.")
NEEDS_WOUND = Rule("attack.needs_wound", "Venom is rolled only if the bite did damage.")

AttackType = Annotated[str, EFFECT_NAME]
Pool = Annotated[int, Number(1, limits.POOL_DICE, "DICE")]


class Attacked(About, tag="attacked"):
    numberless = minor = True
    by: str | None
    effect: str
    dice: int

    def tell(self) -> str:
        who = f"{self.by} attacks {self.who}" if self.by else f"{self.who} is attacked"
        return f"{who} with {wording.dice(self.dice)} of {self.effect}."


class Hit(Command):
    """Attack each target in turn. A second part is rolled only if the first did damage.

    With no type and dice, it is an own attack of whoever is named with by=, or whose turn it is.
    `defense=` stands for the targets' defense dice in this hit alone.
    """

    examples = (
        "hit John poison 5 by=Archer rolls 5,3,6,1,1 vs 6,6,2",
        "hit Mira pierce 4 poison 13 by=Viper",
        "hit Tor,Ila freezing 3 skill=2",
        "hit Tor acid 4 on=mail",
    )
    targets: Targets
    effect: AttackType
    dice: Pool
    then: Annotated[AttackType | None, Positional()] = None
    then_dice: Annotated[Pool | None, Positional()] = None
    by: Name | None = None
    skill: Positive | None = None
    on: Annotated[tuple[str, ...] | None, ListOf(ITEM)] = None
    force: Yes = False
    defense: Annotated[int | None, Number(0, limits.POOL_DICE)] = None
    secret: Yes = False

    def decide(self, table: Table) -> None:
        targets = [table[name] for name in self.targets]
        self._check(table, targets)
        if self.by:
            attacker = table[self.by]
            table.require(attacker, attacker.obstacle("combat", table.settings), force=self.force)
        for target in targets:
            identity = table.identify(f"hit {target.dice_name} {self.effect}")
            table.happen(self._first_part, target, f"{identity}/{target.dice_name}")

    def _first_part(self, table: Table, target: Fighter, key: str) -> None:
        wounded, cause = self._strike(table, target, self.effect, self.dice, key, None)
        if self.then:
            table.happen(self._second_part, target, key, wounded, cause)

    def _second_part(
        self, table: Table, target: Fighter, key: str, wounded: bool, cause: Ref
    ) -> None:
        assert self.then and self.then_dice
        if wounded:
            key = f"{key}/again" if self.then == self.effect else key
            self._strike(table, target, self.then, self.then_dice, key, cause)
        else:
            keys = (effects_of(table.settings)[self.then].sheet_key,)
            table.spare(target, f"no wound, so no {self.then}", keys, NEEDS_WOUND, cause)

    def _check(self, table: Table, targets: list[Fighter]) -> None:
        effects = (self.effect, self.then) if self.then else (self.effect,)
        if self.then and not self.then_dice:
            raise Malformed(f"say how many dice the {self.then} has")
        if "freezing" in effects and self.skill is None:
            raise Refused("freezing needs skill=N, the most rounds that it can last")
        if self.on is not None and "acid" not in effects:
            raise Refused("on= names the items that acid gets on, and this hit has no acid")
        for item in self.on or ():
            if not any(folded(item) in target.items for target in targets):
                targets[0].item(item)
        for target in targets:
            for effect in effects:
                if self.defense is None or effects_of(table.settings)[effect].lingering:
                    defense_against(target, effect)

    def _strike(
        self, table: Table, target: Fighter, effect: str, dice: int, key: str, cause: Ref | None
    ) -> tuple[bool, Ref]:
        """Whether it did damage, and the last event of that."""
        key, (follow, _, sheet_key, _) = f"{key}/{effect}", effects_of(table.settings)[effect]
        cause = table.emit(Attacked(target.name, self.by, effect, dice), ATTACK, cause)
        damage, cause = contest(
            table, target, effect, dice, key, cause, by=self.by, defense=self.defense
        )
        if damage:
            cause = hurt(table, target, damage, ATTACK, cause)
            if follow:
                follow(table, Wound(target, effect, damage, key, cause, self.skill, self.on))
        elif follow:
            table.spare(target, f"no damage, so no {effect}", (sheet_key,), NEEDS_DAMAGE, cause)
        return damage > 0, cause
