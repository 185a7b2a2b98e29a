"""The dice-pool ruleset: poison, acid, freezing, disease, burning and electricity."""

from afflict.engine.ruleset import Condition, Gauge, Reckoning, Scene, Sheet
from afflict.events.event import Event
from afflict.events.shared import Spared
from afflict.events.state import Ref, Value
from afflict.rulesets import hit_points, items
from afflict.rulesets.dice_pool import (
    attack,
    burning,
    contest,
    disease,
    effects,
    gear,
    health,
    positions,
    reasons,
    sheet,
    stacks,
)
from afflict.rulesets.dice_pool.secrecy import DicePoolSecrecy
from afflict.rulesets.dice_pool.settings import Settings
from afflict.rulesets.dice_pool.state import Fighter, Gear, Table, World


class DicePool(items.RulesetWithItems[Fighter, Settings]):
    name = "dice-pool"
    parts = (
        *(items, hit_points, gear, positions, health, contest, stacks, attack),
        *effects.MODULES.values(),
    )
    required_traits = ("hp",)
    open_tables = ("defense",)
    odds_examples = (
        "poison 13 vs 3 hp=30",
        "poison vs 3 hp=30 fell=50%",
        "acid 3-10 vs 1-4",
        "disease 4 vs 3 days=14",
    )
    odds = "afflict.rulesets.dice_pool.odds.questions"
    forecasts = "afflict.rulesets.dice_pool.forecast"
    secrecy = DicePoolSecrecy()
    character_type = Fighter
    settings_type = effects.SettingsWithEffects
    examples = (
        "add John hp=30 defense=3 at=0,0",
        "add Wolf hp=11 defense=2 defense.poison=4 count=3",
        'add "Old Troll" hp=60 defense=4 hidden=yes',
        'add Ogre hp=4d10+8 defense=2 attack.club="blunt 5" group=foes',
        "set John hp=20",
        "set John hp=+5",
        "rule ties=attacker fire_ignites=yes",
        'rule preset.hit.viper="pierce 4 poison 13"',
        'rule preset.add.wolf="hp=11 defense=2"',
        "expect John hp=25 poison=3,2",
    )

    def sheet(self, character: Fighter, settings: Settings) -> Sheet:
        return sheet.values(character, settings)

    def conditions(self, character: Fighter, settings: Settings) -> list[Condition]:
        return list(sheet.conditions(character, settings))

    def gauges(self, character: Fighter, settings: Settings) -> list[Gauge]:
        return sheet.gauges(character)

    def scene(self, state: World) -> Scene:
        cast = [who for who in state.characters.values() if not who.benched]
        return Scene(
            {who.name: who.at for who in cast if who.at},
            state.settings.reach,
            positions.huddles(state),
            [who.name for who in cast if burning.burning_items(who)],
        )

    def reckon(self, character: Fighter, settings: Settings, key: str) -> Reckoning | None:
        return reasons.reckon(character, settings, key)

    def passed_by(self, event: Event, character: Fighter, state: World) -> Spared | None:
        return reasons.passed_by(event, character, state)

    def pending(self, character: Fighter, state: World) -> list[str]:
        return stacks.coming(character, state)

    def describe_timer(self, character: Fighter, key: str) -> str:
        name, _, tag = key.partition(" ")
        if name in (stacks.stack_rolls.name, stacks.stack_runs_out.name):
            stack = character.stacks[int(tag)]
            key = f"{name} {stacks.described(stack.effect, stack.dice)}"
        return super().describe_timer(character, key)

    def complete_traits(self, traits: dict[str, Value]) -> dict[str, Value]:
        return hit_points.complete_traits(traits)

    def traits_set(self, table: Table, who: Fighter, causes: dict[str, Ref]) -> None:
        health.HIT_POINTS.follow_traits(table, who, causes)
        positions.follow_traits(table, who, causes)
        disease.follow_traits(table, who, causes)

    def item_lost(self, table: Table, owner: Fighter, item: Gear, cause: Ref) -> None:
        gear.follow_loss(table, owner, item, cause)

    def entered_order(self, table: Table, who: Fighter, cause: Ref) -> None:
        stacks.reschedule(table, who, cause)

    left_order = entered_order

    def turn_started(self, table: Table, who: Fighter, cause: Ref) -> None:
        stacks.roll_at_turn(table, who)

    def waited(self, table: Table, cause: Ref) -> None:
        disease.report_unbeatable(table, cause)
