"""The long rest."""

from typing import Annotated

from afflict.engine.language.command import Command
from afflict.engine.language.kinds import Number
from afflict.engine.language.names import Targets
from afflict.engine.language.refusals import Refused
from afflict.engine.rule import Rule, Source
from afflict.events.event import About
from afflict.events.shared import Waited
from afflict.events.wording import DAY_MS, HOUR_MS
from afflict.rulesets.d20.body import held_exhaustion
from afflict.rulesets.d20.cases import Remarked
from afflict.rulesets.d20.health import heal
from afflict.rulesets.d20.interpreter import reach_moment, tire
from afflict.rulesets.d20.rulings import AFFLICTION
from afflict.rulesets.d20.state import Creature, Table
from afflict.rulesets.d20.timing import Origin

REST = Rule(
    "rest",
    "A long rest of 8 hours gives someone with at least 1 hit point all of them back, and takes "
    "off a level of exhaustion. Then come the saves that fall at its end.",
)
INTERRUPTION = Rule(
    "rest.interruption",
    "Damage during a rest is reported, and the GM decides whether it was interrupted.",
    Source.RULING,
)

_REST_MS = 8 * HOUR_MS


class Rested(About, tag="rested"):
    def tell(self) -> str:
        return f"{self.who} finishes a long rest."


class Disturbed(About, tag="disturbed"):
    notable = True

    def tell(self) -> str:
        return f"{self.who} took damage during the rest; the GM decides if that interrupted it."


def _finish(table: Table, who: Creature) -> None:
    if who.down:
        table.spare(who, "at 0 hit points, so the rest does nothing", ("hp", "exhaustion"), REST)
        return
    rested = table.emit(Rested(who.name), REST)
    if spoiler := next((each for each in who.active_cases() if each.affliction.spoils_rest), None):
        remark = f"with {spoiler.name}, the rest restores nothing"
        table.emit(
            Remarked(who.name, spoiler.name, ("hp", "exhaustion"), remark), AFFLICTION, rested
        )
    else:
        if who.hp < who.max_hp:
            heal(table, who, who.max_hp - who.hp, REST, rested)
        if who.exhaustion:
            tire(table, who, -1, Origin("", rested, rule=REST), held_exhaustion(who, resting=True))
    reach_moment(table, who, "rest")


class Rest(Command):
    """Take a long rest of 8 hours. With `days=`, that many days pass, each ending in one."""

    examples = ("rest Ann,Brun", "rest Ann days=3")
    targets: Targets
    days: Annotated[int | None, Number(1, 36_500)] = None

    def decide(self, table: Table) -> None:
        if table.state.combat:
            raise Refused("nobody can rest during combat; `end` it first")
        sleepers, start_ms = [table[name] for name in self.targets], table.now_ms
        for _ in range(self.days or 1):
            if self.days:
                table.advance(table.now_ms + DAY_MS - _REST_MS)
            hit_points = [who.hp for who in sleepers]
            table.advance(table.now_ms + _REST_MS)
            for who, before in zip(sleepers, hit_points, strict=True):
                if who.hp < before and not who.dead:
                    table.emit(Disturbed(who.name), INTERRUPTION)
                _finish(table, who)
        table.emit(Waited(table.now_ms - start_ms, 0), REST)
