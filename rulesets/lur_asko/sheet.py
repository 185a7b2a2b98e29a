"""A Lur-Asko character's sheet, as values, gauges and phrases."""

from collections.abc import Iterator
from functools import lru_cache

from afflict.engine.ruleset import Condition, Gauge, Sheet
from afflict.rulesets.lur_asko.degrees import effects_given, statuses_for
from afflict.rulesets.lur_asko.pools import Revive, Treat
from afflict.rulesets.lur_asko.resistances import Unresist
from afflict.rulesets.lur_asko.settings import TYPES, Settings, shorthand
from afflict.rulesets.lur_asko.state import Creature
from afflict.rulesets.lur_asko.weapons import Clean

_PLAIN_TRAITS = (
    *("injury_factor", "species", "organic", "venomous", "breath"),
    *("int", "proficient", "coat_bonus"),
)


def values(who: Creature, settings: Settings) -> Sheet:
    carried = who.items.values()
    return {
        "points": dict(who.points),
        "degree": dict(who.degree),
        "live_degree": {type_: who.live_degree(type_) for type_ in TYPES},
        "statuses": list(who.statuses),
        "dead": who.dead,
        "revivable": who.revivable,
        "edible": who.edible,
        "damage": who.damage,
        "coins": who.coins,
        "containers": dict(who.containers),
        "coating": {weapon.name: shorthand(weapon.coating) or None for weapon in carried},
        "ammunition": {weapon.name: weapon.count for weapon in carried if weapon.count},
        "items": [weapon.name for weapon in carried],
        "resistances": [resistance.name for resistance in who.resistances.values()],
        "coat_amount": who.coat_amount or settings.coat_amount,
        **{trait: getattr(who, trait) for trait in _PLAIN_TRAITS},
    }


@lru_cache(maxsize=64)
def _degrees(injury_factor: int, cap: int) -> tuple[tuple[str, int], ...]:
    return tuple((f"degree {n}", n * injury_factor) for n in range(1, cap + 1))


def gauges(who: Creature, settings: Settings) -> list[Gauge]:
    """Every degree is a threshold, and a bar is full at the last one that has effects."""
    degrees = _degrees(who.injury_factor, settings.cap)
    worst = max((int(row[2:]) for row in settings.statuses), default=settings.cap)
    most = min(worst, settings.cap) * who.injury_factor
    return [
        Gauge(f"points.{type_}", f"Type {type_}", who.points[type_], degrees, most, "worse")
        for type_ in TYPES
    ]


def _pool(who: Creature, type_: str, settings: Settings) -> Condition:
    points, in_effect, live = who.points[type_], who.degree[type_], who.live_degree(type_)
    degree = f"degree {in_effect}{'' if live == in_effect else f', {live} by points'}"
    if in_effect and not effects_given(type_, settings):
        degree += "; effects not given"
    remedy = Treat(who.name, {type_: None}) if points and not who.dead else None
    return Condition(f"{type_}{points} ({degree})", f"points.{type_}", remedy)


def conditions(who: Creature, settings: Settings) -> Iterator[Condition]:
    if who.dead and who.revivable:
        yield Condition("dead", "dead", Revive(who.name), grave=True)
    elif who.dead:
        yield Condition("dead for good", "dead", grave=True)
    if who.dead and who.edible:
        yield Condition(f"edible: {who.edible}", "edible")
    poisoned = [type_ for type_ in TYPES if who.points[type_] or who.degree[type_]]
    statuses = dict.fromkeys(who.statuses)
    for type_ in poisoned:
        yield _pool(who, type_, settings)
        # Each status follows the type that brings it, and is explained by that type's degree.
        for status in statuses_for(dict.fromkeys(TYPES, 0) | {type_: who.degree[type_]}, settings):
            if status in statuses:
                del statuses[status]
                yield Condition(status, f"degree.{type_}")
    if not poisoned and not who.dead:
        yield Condition("no poison", "statuses")
    yield from (Condition(status, "statuses") for status in statuses)
    if who.damage:
        yield Condition(f"damage {who.damage}", "damage")
    for resistance in who.resistances.values():
        yield Condition(
            f"{resistance.name} {resistance.percent}%",
            "resistances",
            Unresist(who.name, resistance.name),
        )
    for weapon in who.items.values():
        if weapon.coating:
            coated = f"{weapon.name} coated {shorthand(weapon.coating)}"
            yield Condition(coated, f"coating.{weapon.name}", Clean(who.name, weapon.name))
        if weapon.count:
            yield Condition(f"{weapon.name} ×{weapon.count}", f"ammunition.{weapon.name}")
