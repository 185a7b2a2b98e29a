"""A dice-pool character's sheet, as values, gauges and phrases."""

from collections.abc import Callable, Iterator

from afflict.engine.language.command import Command
from afflict.engine.ruleset import Condition, Gauge, Sheet
from afflict.events.wording import counted, listed, spoken
from afflict.rulesets import hit_points
from afflict.rulesets.dice_pool.acid import Wash, has_acid
from afflict.rulesets.dice_pool.burning import Extinguish, burning_items
from afflict.rulesets.dice_pool.freezing import Warm, initiative_penalty
from afflict.rulesets.dice_pool.poison import Cure
from afflict.rulesets.dice_pool.settings import Settings
from afflict.rulesets.dice_pool.state import Fighter, effects_of

_REMEDIES: dict[str, Callable[[str], Command]] = {
    "poison": lambda name: Cure(name, "poison"),
    "disease": lambda name: Cure(name, "disease"),
    "acid": Wash,
    "freezing": Warm,
}


def _stack_dice(who: Fighter, settings: Settings) -> dict[str, list[int]]:
    lingering = (name for name, effect in effects_of(settings).items() if effect.lingering)
    dice: dict[str, list[int]] = {name: [] for name in lingering}
    for stack in who.stacks.values():
        dice[stack.effect].append(stack.dice)
    return dice


def values(who: Fighter, settings: Settings) -> Sheet:
    return {
        "hp": who.hp,
        "max_hp": who.max_hp,
        "down": who.down,
        **_stack_dice(who, settings),
        "burning": bool(burning_items(who)),
        "items": [item.name for item in who.items.values()],
        "destroyed": list(who.destroyed),
        "actions": dict(who.actions_left(settings)),
        "initiative_penalty": initiative_penalty(who, settings),
        "defense": dict(who.defense),
        "at": who.at and [mm / 1000 for mm in who.at],
    }


def gauges(who: Fighter) -> list[Gauge]:
    return [
        hit_points.gauge(who),
        Gauge("max_hp", "maximum hit points", who.max_hp),
        Gauge("poison", "poison dice", sum(each.dice for each in who.stacks_of("poison").values())),
    ]


def conditions(who: Fighter, settings: Settings) -> Iterator[Condition]:
    yield from hit_points.conditions(who)
    for effect, dice in _stack_dice(who, settings).items():
        if dice:
            remedy = _REMEDIES.get(effect)
            yield Condition(
                f"{effect} {spoken(dice)}", effect, remedy(who.name) if remedy else None
            )
    if splashed := [item.name for item in who.items.values() if has_acid(who, item)]:
        yield Condition(f"acid on {listed(splashed)}", "destroyed", Wash(who.name))
    if alight := [item.name for item in burning_items(who)]:
        helper = "by" if who.obstacle("non_combat", settings) else None
        yield Condition(
            f"burning ({listed(alight)})", "burning", Extinguish(who.name), needs=helper
        )
    for kind, left in who.actions_left(settings).items():
        if lost := who.actions[kind] - left:
            action = f"{kind.replace('_', '-')} action"
            yield Condition(f"−{counted(lost, action)}", f"actions.{kind}")
    if penalty := initiative_penalty(who, settings):
        yield Condition(f"−{penalty} initiative", "initiative_penalty")
    if who.destroyed:
        yield Condition(f"lost {listed(who.destroyed)}", "destroyed")
