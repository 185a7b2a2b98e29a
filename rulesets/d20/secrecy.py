"""What the players see of a secret creature, and of a secret affliction."""

from afflict.engine.secrecy import Secrecy
from afflict.events.event import Event
from afflict.events.shared import TimerAimed, TimerCancelled, TimerFired, TimerSet
from afflict.rulesets.d20.cases import AboutCase, Caught, DoseWaits
from afflict.rulesets.d20.interpreter import immunity_lapses
from afflict.rulesets.d20.rolls import Saved
from afflict.rulesets.d20.sheet import afflictions
from afflict.rulesets.d20.state import Creature


class D20Secrecy(Secrecy[Creature]):
    names_declared = True
    gm_settings = ("preset", "affliction")
    plain_fields = ("down", "dead", "conditions")
    remedied_keys = ("afflictions",)

    def conditions(self, character: Creature) -> list[str]:
        state = [("dead", character.dead), ("down", character.down and not character.dead)]
        state.append(("exhausted", character.exhaustion > 0))
        plain = [word for word, holds in state if holds]
        return [*plain, *afflictions(character), *character.conditions]

    def effect_of(self, event: Event) -> str | None:
        if isinstance(event, TimerSet | TimerAimed | TimerFired | TimerCancelled):
            return event.timer.partition(" ")[2]
        return event.affliction if isinstance(event, AboutCase | Saved) else None

    def begins(self, event: Event) -> bool:
        if isinstance(event, DoseWaits):
            return event.first
        return isinstance(event, Caught) and not event.again

    def lasts(self, character: Creature, effect: str) -> bool:
        return effect in character.cases or immunity_lapses.key(effect) in character.timers

    def remove(self, character: Creature, effect: str) -> None:
        character.cases.pop(effect, None)
        character.ever_had.pop(effect, None)
