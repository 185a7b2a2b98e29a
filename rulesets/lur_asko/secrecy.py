"""What the players see of a secret creature, and of a pool that holds a secret dose."""

from msgspec.structs import replace

from afflict.engine.secrecy import Secrecy
from afflict.events.event import Event
from afflict.events.shared import TimerCancelled, TimerFired, TimerSet, TraitSet
from afflict.rulesets.lur_asko.degrees import LAG, DegreeChanged, DegreeLags
from afflict.rulesets.lur_asko.life import suffocates
from afflict.rulesets.lur_asko.pools import (
    HALF_LIFE,
    POOL,
    TREATMENT,
    Halved,
    Poisoned,
    PoolChanged,
    Treated,
    halves,
)
from afflict.rulesets.lur_asko.seeming import SEEMING, Seemed, seems_to_halve
from afflict.rulesets.lur_asko.state import Creature

_TimerEvent = TimerSet | TimerFired | TimerCancelled


class LurAskoSecrecy(Secrecy[Creature]):
    """Each effect is a pool, and is named by its type."""

    names_declared = True
    gm_rules = (SEEMING.id,)
    plain_fields = ("dead", "statuses")
    plain_timers = (suffocates.name,)
    remedied_keys = ("points.",)

    def conditions(self, character: Creature) -> list[str]:
        dead = ["dead"] if character.dead else []
        poisoned = ["poisoned"] if any(character.points.values()) else []
        return [*dead, *poisoned, *character.statuses]

    def effect_of(self, event: Event) -> str | None:
        if isinstance(event, PoolChanged | DegreeChanged | DegreeLags | Seemed):
            return event.poison
        if isinstance(event, TraitSet) and event.key.startswith("points."):
            return event.key.removeprefix("points.")
        if isinstance(event, _TimerEvent):
            name, _, type_ = event.timer.partition(" ")
            return type_ if name in (halves.name, seems_to_halve.name) else None
        return None

    def lasts(self, character: Creature, effect: str) -> bool:
        real = character.points[effect], character.degree[effect]
        return any(real) or any(character.seeming.get(effect, ()))

    def remove(self, character: Creature, effect: str) -> None:
        character.points[effect], character.degree[effect] = character.seeming.pop(effect, (0, 0))
        character.lag_causes.pop(effect, None)
        character.seeming_since.pop(effect, None)

    def cover_story(self, event: Event) -> Event | None:
        if isinstance(event, Seemed):
            return _as_it_seems(event)
        # The timer that takes over at a secret dose has no cause, and is no news to the players.
        taking_over = isinstance(event, TimerSet | TimerCancelled) and event.cause is None
        if isinstance(event, _TimerEvent) and event.rule == SEEMING.id and not taking_over:
            return replace(event, timer=self.cover_timer(event.timer), rule=HALF_LIFE.id)
        return None

    def cover_timer(self, key: str) -> str:
        name, _, type_ = key.partition(" ")
        return halves.key(type_) if name == seems_to_halve.name else ""


def _as_it_seems(seemed: Seemed) -> Event | None:
    who, type_, factor = seemed.who, seemed.poison, seemed.injury_factor
    points, degrees = (seemed.points_before, seemed.points), (seemed.degree_before, seemed.degree)
    match seemed.change:
        case "poisoned":
            return Poisoned(who, type_, *points, seemed.dose, rule=POOL.id)
        case "halved":
            return Halved(who, type_, *points, rule=HALF_LIFE.id)
        case "treated":
            return Treated(who, type_, *points, rule=TREATMENT.id)
        case "lags":
            return DegreeLags(who, type_, seemed.degree, seemed.points // factor, rule=LAG.id)
        case "degree":
            given, rule = seemed.effects_given, seemed.degree_rule
            return DegreeChanged(who, type_, seemed.points, factor, *degrees, given, rule=rule)
    return None
