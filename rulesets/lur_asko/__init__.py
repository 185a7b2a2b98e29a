"""The Lur-Asko ruleset: pools of poison points that wear off by half-lives."""

from afflict.engine.ruleset import Gauge, Ruleset, Sheet
from afflict.events.state import Ref
from afflict.rulesets import items
from afflict.rulesets.lur_asko import (
    attack,
    coating,
    degrees,
    delivery,
    life,
    pools,
    resistances,
    weapons,
)
from afflict.rulesets.lur_asko.settings import TYPES, Settings, shorthand
from afflict.rulesets.lur_asko.state import Creature, Table


class LurAsko(Ruleset[Creature, Settings]):
    name = "lur-asko"
    parts = (items, attack, delivery, resistances, pools, degrees, life, weapons, coating)
    required_traits = ("injury_factor",)
    forecasts = "afflict.rulesets.lur_asko.forecast"
    character_type = Creature
    settings_type = Settings

    def sheet(self, character: Creature, settings: Settings) -> Sheet:
        carried = character.items.values()
        return {
            "points": dict(character.points),
            "degree": dict(character.degree),
            "live_degree": {type_: character.live_degree(type_) for type_ in TYPES},
            "statuses": list(character.statuses),
            "dead": character.dead,
            "revivable": character.revivable,
            "edible": character.edible,
            "coins": character.coins,
            "containers": dict(character.containers),
            "coating": {weapon.name: shorthand(weapon.coating) or None for weapon in carried},
            "items": [weapon.name for weapon in carried],
            "resistances": [resistance.name for resistance in character.resistances.values()],
            "coat_amount": character.coat_amount or settings.coat_amount,
            **{trait: getattr(character, trait) for trait in _PLAIN_TRAITS},
        }

    def brief(self, character: Creature, settings: Settings) -> list[str]:
        phrases = []
        if character.dead:
            phrases.append("dead" if character.revivable else "dead for good")
            phrases += [f"edible: {character.edible}"] * bool(character.edible)
        for type_ in TYPES:
            in_effect, live = character.degree[type_], character.live_degree(type_)
            if character.points[type_] or in_effect:
                degree = f"degree {in_effect}{'' if live == in_effect else f', {live} by points'}"
                if in_effect and not degrees.effects_given(type_, settings):
                    degree += "; effects not given"
                phrases.append(f"{type_}{character.points[type_]} ({degree})")
        phrases = [*phrases, *character.statuses] or ["no poison"]
        phrases += [f"{each.name} {each.percent}%" for each in character.resistances.values()]
        coated = (weapon for weapon in character.items.values() if weapon.coating)
        return phrases + [f"{weapon.name} coated {shorthand(weapon.coating)}" for weapon in coated]

    def gauges(self, character: Creature, settings: Settings) -> list[Gauge]:
        steps = tuple((f"degree {n}", n * character.injury_factor) for n in range(1, 5))
        points = character.points
        return [Gauge(f"points.{type_}", f"Type {type_}", points[type_], steps) for type_ in TYPES]

    def pending(self, character: Creature, settings: Settings) -> list[str]:
        return degrees.coming(character, settings)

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

    def turn_ended(self, table: Table, who: Creature, cause: Ref) -> None:
        degrees.catch_up(table, who, cause)

    left_order = turn_ended

    def waited(self, table: Table, cause: Ref) -> None:
        life.report_breathless(table, cause)


_PLAIN_TRAITS = (
    *("injury_factor", "species", "organic", "venomous", "breath"),
    *("int", "proficient", "coat_bonus"),
)
