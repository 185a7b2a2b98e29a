"""Electricity arcs from one victim to the next, until somebody saves or nobody is in reach."""

from afflict.engine.rule import Rule
from afflict.events import wording
from afflict.events.event import About, Rolled
from afflict.events.state import Ref
from afflict.rulesets.dice_pool.contest import contest
from afflict.rulesets.dice_pool.health import hurt
from afflict.rulesets.dice_pool.positions import REACH, standing_neighbours
from afflict.rulesets.dice_pool.state import Effect, Fighter, Table, Wound

ARC = Rule(
    "electricity.arc",
    "Electricity arcs from whoever it just hurt to someone within reach, with as many dice as "
    "just succeeded. It may arc back, or to the attacker.",
    settings=("reach",),
)
PICK = Rule("electricity.pick", "With several in reach, a die picks where the arc goes.")


class ArcPicked(Rolled, tag="arc_picked"):
    minor = True
    picked: str

    def tell(self) -> str:
        return f"A d{self.dice.sides} shows {self.dice.faces[0][0]}, and picks {self.picked}."


class Arced(About, tag="arced"):
    numberless = True
    source: str
    dice: int

    def tell(self) -> str:
        return f"It arcs from {self.source} to {self.who} with {wording.dice(self.dice)}."

    def jumps_from(self) -> str:
        return self.source


def _pick(
    table: Table, source: Fighter, in_reach: list[Fighter], key: str, cause: Ref
) -> tuple[Fighter, Ref]:
    if len(in_reach) == 1:
        return in_reach[0], cause
    names = tuple(other.name for other in in_reach)
    faces = (f"{face} {name}" for face, name in enumerate(names[:6], 1))
    label = f"the arc from {source.name} ({wording.listed(faces)}{', …' if in_reach[6:] else ''})"
    rolled = table.roll(source.name, label, key, len(names), 1, meanings=names)
    target = in_reach[rolled.faces[0][0] - 1]
    return target, table.emit(ArcPicked(source.name, rolled, None, target.name), PICK, cause)


def arc(table: Table, wound: Wound) -> None:
    table.happen(_hop, wound, 1)


def _hop(table: Table, wound: Wound, hop: int) -> None:
    """Each hop schedules the next. It takes hit points and passes the down by, so the arc ends."""
    struck = wound.victim
    in_reach = standing_neighbours(table, struck)
    if not in_reach:
        table.spare(struck, "nobody in reach for the arc", ("hp",), REACH, wound.cause)
        return
    target, cause = _pick(table, struck, in_reach, f"{wound.key}/pick{hop}", wound.cause)
    cause = table.emit(Arced(target.name, struck.name, wound.damage), ARC, cause)
    key = f"{wound.key}/arc{hop}/{target.dice_name}"
    damage, cause = contest(table, target, wound.effect, wound.damage, key, cause)
    if damage:
        cause = hurt(table, target, damage, ARC, cause)
        table.happen(_hop, wound._replace(victim=target, damage=damage, cause=cause), hop + 1)


EFFECT = Effect(arc)
