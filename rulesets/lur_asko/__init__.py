"""The Lur-Asko ruleset: pools of poison points that wear off by half-lives."""

from afflict.engine.ruleset import Condition, Gauge, Reckoning, Sheet
from afflict.events.state import Ref
from afflict.rulesets import items
from afflict.rulesets.lur_asko import (
    ammunition,
    attack,
    coating,
    degrees,
    delivery,
    handing,
    life,
    pools,
    resistances,
    seeming,
    sheet,
    weapons,
)
from afflict.rulesets.lur_asko.secrecy import LurAskoSecrecy
from afflict.rulesets.lur_asko.settings import TYPES, Settings
from afflict.rulesets.lur_asko.state import Creature, Table, Weapon, World


class LurAsko(items.RulesetWithItems[Creature, Settings]):
    name = "lur-asko"
    parts = (
        *(items, attack, delivery, resistances, pools, degrees, life),
        *(weapons, coating, ammunition, handing, seeming),
    )
    required_traits = ("injury_factor",)
    open_tables = ("coating", "ammunition")
    odds_examples = (
        "A40/B20 vs 10",
        "A15 vs 10 hits=6 chance=60% every=10s breath=90s",
        "coat 12",
        "coat 12 kind=arrow proficient=yes",
    )
    odds = "afflict.rulesets.lur_asko.odds"
    forecasts = "afflict.rulesets.lur_asko.forecast"
    secrecy = LurAskoSecrecy()
    character_type = Creature
    settings_type = Settings
    examples = (
        "add Kesh injury_factor=10 species=dryad",
        "add Boar injury_factor=8 edible=yes count=3",
        "add D'Arcy injury_factor=9 int=12 coins=200 hidden=yes",
        'add Adder injury_factor=4 attack.bite="A40/B20" group=foes',
        "set Kesh breath=2m",
        "rule half_life.C=12h",
        "rule statuses.B.1=weakened",
        'rule preset.hit.adder="A40/B20"',
        'rule preset.add.boar="injury_factor=8 edible=yes"',
        "expect Kesh points.A=20 statuses=stunned",
    )

    def sheet(self, character: Creature, settings: Settings) -> Sheet:
        return sheet.values(character, settings)

    def conditions(self, character: Creature, settings: Settings) -> list[Condition]:
        return list(sheet.conditions(character, settings))

    def gauges(self, character: Creature, settings: Settings) -> list[Gauge]:
        return sheet.gauges(character, settings)

    def is_beaten(self, character: Creature) -> bool:
        return character.obstacle() is not None

    def reckon(self, character: Creature, settings: Settings, key: str) -> Reckoning | None:
        return degrees.reckon(character, key)

    def pending(self, character: Creature, state: World) -> list[str]:
        return degrees.coming(character, state.settings)

    def describe_timer(self, character: Creature, key: str) -> str:
        name, _, tag = key.partition(" ")
        if name == resistances.resistance_ends.name:
            key = f"{name} {character.resistances[int(tag)].name}"
        return super().describe_timer(character, key)

    def traits_set(self, table: Table, who: Creature, causes: dict[str, Ref]) -> None:
        if "injury_factor" in causes:
            pools.settle_all(table, who, causes["injury_factor"])
        for type_ in TYPES:
            if cause := causes.get(f"points.{type_}"):
                pools.settle(table, who, type_, cause)
        if "breath" in causes:
            life.count_breath(table, who, causes["breath"])

    def settings_changed(self, table: Table, causes: dict[str, Ref]) -> None:
        reshaping = [ref for key, ref in causes.items() if key.startswith(("cap", "statuses."))]
        if reshaping:
            for who in table.state.characters.values():
                pools.settle_all(table, who, reshaping[0])

    def item_lost(self, table: Table, owner: Creature, item: Weapon, cause: Ref) -> None:
        table.cancel(weapons.wears_off, owner, cause, item.name)

    def turn_ended(self, table: Table, who: Creature, cause: Ref) -> None:
        seeming.seem_to_catch_up(table, who, cause)
        degrees.catch_up(table, who, cause)

    left_order = turn_ended

    def waited(self, table: Table, cause: Ref) -> None:
        life.report_breathless(table, cause)
