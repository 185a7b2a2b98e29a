"""What no event says: how a value is worked out, and why harm passed someone by."""

from math import isqrt

from afflict.engine.ruleset import Reckoning
from afflict.events.event import Event
from afflict.events.shared import Spared
from afflict.events.wording import counted
from afflict.rulesets.dice_pool.burning import NO_SPREADING, FireTicked
from afflict.rulesets.dice_pool.electricity import Arced
from afflict.rulesets.dice_pool.freezing import SLOWING, initiative_penalty
from afflict.rulesets.dice_pool.health import DOWN, HIT_POINTS
from afflict.rulesets.dice_pool.positions import REACH, neighbours
from afflict.rulesets.dice_pool.settings import DISTANCE, Settings
from afflict.rulesets.dice_pool.state import Fighter, World

_NEAR_MISS_REACHES = 3
"""Nobody asks why harm missed them from farther away than this."""


def reckon(who: Fighter, settings: Settings, key: str) -> Reckoning | None:
    field, _, kind = key.partition(".")
    freezes = counted(who.stack_counts.get("freezing", 0), "freeze")
    if field == "actions" and kind in who.actions:
        has, left = who.actions[kind], who.actions_left(settings)[kind]
        return Reckoning(
            f"{has} − {has - left} lost to {freezes} = {left}.", SLOWING, ("freezing",)
        )
    if key == "initiative_penalty":
        text = f"With {freezes}, the penalty is {initiative_penalty(who, settings)}."
        return Reckoning(text, SLOWING, ("freezing",))
    return HIT_POINTS.reckon(who, key)


def passed_by(event: Event, who: Fighter, state: World) -> Spared | None:
    """Why a fire or an arc did not get to someone, or did not set them alight."""
    keys: tuple[str, ...]
    if isinstance(event, FireTicked):
        name, harm, keys = event.who, f"the fire on {event.who}", ("hp", "burning")
    elif isinstance(event, Arced):
        name, harm, keys = event.source, f"the arc from {event.source}", ("hp",)
    elif isinstance(event, Spared) and event.rule == REACH.id:
        name, harm, keys = event.who, f"the arc from {event.who}", ("hp",)
    else:
        return None
    source = state.characters.get(name)
    if source is None or name == who.name:
        return None
    if all(other.name != who.name for other in neighbours(state, source)):
        gap_mm, reach_mm = _gap_mm(source, who), state.settings.reach
        if who.benched or gap_mm is None or gap_mm > _NEAR_MISS_REACHES * reach_mm:
            return None
        reason = (
            f"out of reach of {harm}, "
            f"{DISTANCE.show(gap_mm)} m away with a reach of {DISTANCE.show(reach_mm)} m"
        )
        return Spared(who.name, keys, reason, rule=REACH.id)
    if who.down:
        return Spared(who.name, keys, f"down, so {harm} passes them by", rule=DOWN.id)
    if isinstance(event, FireTicked) and not state.settings.fire_ignites:
        reason = f"{harm} hurts, and does not ignite"
        return Spared(who.name, ("burning", "destroyed"), reason, rule=NO_SPREADING.id)
    return None


def _gap_mm(one: Fighter, other: Fighter) -> int | None:
    """Rounded up, so that a miss never reads as the reach itself."""
    if not one.at or not other.at:
        return None
    squared = sum((a - b) ** 2 for a, b in zip(one.at, other.at, strict=True))
    return isqrt(squared - 1) + 1 if squared else None
