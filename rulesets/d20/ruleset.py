"""The parts of d20, and its answers to the engine's hooks."""

from afflict.engine.ruleset import Condition, Gauge, Reckoning, Ruleset, Sheet
from afflict.events.state import Ref, Value
from afflict.rulesets import hit_points
from afflict.rulesets.d20 import (
    body,
    cases,
    exposure,
    health,
    interpreter,
    rest,
    rolls,
    rulings,
    sheet,
)
from afflict.rulesets.d20.secrecy import D20Secrecy
from afflict.rulesets.d20.state import Creature, Settings, Table, World


class D20(Ruleset[Creature, Settings]):
    """Poisons, contagions, hazards and ongoing damage, for 5E compatible games."""

    name = "d20"
    parts = (hit_points, rulings, cases, rolls, body, interpreter, exposure, health, rest)
    required_traits = ("hp",)
    attack = "expose"
    other_attacks = ("damage", "ongoing")
    odds = "afflict.rulesets.d20.odds.questions"
    odds_examples = (
        "wyvern-poison vs +2 hp=30",
        "sewer-plague vs +1",
        "burnt-othur-fumes vs 0-5 hp=20",
    )
    forecasts = "afflict.rulesets.d20.forecast"
    secrecy = D20Secrecy()
    character_type = Creature
    settings_type = Settings
    examples = (
        "add Ann hp=40 save.con=2",
        "add Brun hp=52 save.con=4 resist=poison advantage=poison",
        'add Wyvern hp=110 attack.sting=wyvern-poison attack.claw="damage 2d6+4 slashing"',
        "set Ann exhaustion=1",
        "rule affliction.nettle=\"{dc=10, damage='1d4 poison', half=true}\"",
        "expect Ann hp=25 conditions=poisoned",
    )

    def sheet(self, character: Creature, settings: Settings) -> Sheet:
        return sheet.values(character)

    def conditions(self, character: Creature, settings: Settings) -> list[Condition]:
        return list(sheet.conditions(character))

    def gauges(self, character: Creature, settings: Settings) -> list[Gauge]:
        return sheet.gauges(character)

    def reckon(self, character: Creature, settings: Settings, key: str) -> Reckoning | None:
        return interpreter.HIT_POINTS.reckon(character, key)

    def pending(self, character: Creature, state: World) -> list[str]:
        return list(sheet.pending(character))

    def complete_traits(self, traits: dict[str, Value]) -> dict[str, Value]:
        return hit_points.complete_traits(traits)

    def traits_set(self, table: Table, who: Creature, causes: dict[str, Ref]) -> None:
        health.follow_traits(table, who, causes)

    def entered_order(self, table: Table, who: Creature, cause: Ref) -> None:
        interpreter.reschedule(table, who, cause)

    left_order = entered_order

    def turn_started(self, table: Table, who: Creature, cause: Ref) -> None:
        interpreter.reach_moment(table, who, "turn start")

    def turn_ended(self, table: Table, who: Creature, cause: Ref) -> None:
        interpreter.reach_moment(table, who, "turn end")
