"""What the players see of a secret fighter, and of a secret stack or splash of acid."""

from afflict.engine.secrecy import Secrecy
from afflict.engine.secrets import UNSEEN_CAUSE
from afflict.events.event import Event
from afflict.events.shared import Spared, TimerCancelled, TimerFired, TimerSet
from afflict.rulesets.dice_pool.acid import Rinsed, Splashed, corrodes
from afflict.rulesets.dice_pool.burning import burning_items, fire_ticks
from afflict.rulesets.dice_pool.electricity import PICK
from afflict.rulesets.dice_pool.positions import REACH
from afflict.rulesets.dice_pool.stacks import (
    UNBEATABLE,
    AboutStack,
    StackEnded,
    stack_rolls,
    stack_runs_out,
)
from afflict.rulesets.dice_pool.state import Fighter

_STACK, _ACID = "stack ", "acid on "
_TIMERS = {stack_rolls.name: _STACK, stack_runs_out.name: _STACK, corrodes.name: _ACID}


class DicePoolSecrecy(Secrecy[Fighter]):
    names_declared = True
    gm_rules = (PICK.id, REACH.id)  # Either would tell how many stand near, the hidden included.
    plain_fields = ("down", "at")
    plain_timers = (fire_ticks.name,)
    remedied_keys = ("poison", "disease", "acid", "freezing")
    felt_keys = ("actions", "initiative_penalty")

    def conditions(self, character: Fighter) -> list[str]:
        down = ["down"] if character.down else []
        burning = ["burning"] if burning_items(character) else []
        effects = {stack.effect for stack in character.stacks.values()}
        return [*down, *sorted(effects), *burning]

    def effect_of(self, event: Event) -> str | None:
        if isinstance(event, AboutStack):
            return f"{_STACK}{event.stack}"
        if isinstance(event, Splashed | Rinsed):
            return f"{_ACID}{event.item}"
        if isinstance(event, TimerSet | TimerFired | TimerCancelled):
            name, _, tag = event.timer.partition(" ")
            return _TIMERS[name] + tag if name in _TIMERS else None
        return None

    def lasts(self, character: Fighter, effect: str) -> bool:
        if effect.startswith(_STACK):
            return int(effect.removeprefix(_STACK)) in character.stacks
        return corrodes.key(effect.removeprefix(_ACID)) in character.timers

    def remove(self, character: Fighter, effect: str) -> None:
        if not effect.startswith(_STACK):
            return  # Acid on an item is only a timer.
        kind = character.stacks.pop(int(effect.removeprefix(_STACK))).effect
        if kind == "freezing":
            return  # Its victim notices the lost actions, which the sheet takes from this count.
        character.stack_counts[kind] -= 1
        if not character.stack_counts[kind]:
            del character.stack_counts[kind]
            character.indexes.remove(kind)
        if kind == "disease" and UNBEATABLE in character.indexes:
            character.indexes.remove(UNBEATABLE)

    def cover_story(self, event: Event) -> Event | None:
        if isinstance(event, StackEnded) and event.effect == "freezing":
            keys = tuple(key for key in event.sheet_keys() if key != event.effect)
            return Spared(event.who, keys, "the slowness eases", rule=UNSEEN_CAUSE.id)
        return None
