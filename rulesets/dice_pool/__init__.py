"""The dice-pool ruleset: poison, acid, freezing, disease, burning and electricity."""

from afflict.engine.ruleset import Gauge, Ruleset, Scene, Sheet
from afflict.events import wording
from afflict.events.state import Ref, Value
from afflict.rulesets import items
from afflict.rulesets.dice_pool import (
    acid,
    attack,
    burning,
    contest,
    disease,
    electricity,
    freezing,
    gear,
    health,
    poison,
    positions,
    stacks,
)
from afflict.rulesets.dice_pool.settings import Settings
from afflict.rulesets.dice_pool.state import EFFECTS, Fighter, Table, World


class DicePool(Ruleset[Fighter, Settings]):
    name = "dice-pool"
    parts = (
        *(items, gear, positions, health, contest, stacks, attack),
        *(poison, acid, freezing, disease, burning, electricity),
    )
    required_traits = ("hp",)
    forecasts = "afflict.rulesets.dice_pool.forecast"
    character_type = Fighter
    settings_type = Settings

    def sheet(self, character: Fighter, settings: Settings) -> Sheet:
        return {
            "hp": character.hp,
            "max_hp": character.max_hp,
            "down": character.down,
            **self._stack_dice(character),
            "burning": bool(burning.burning_items(character)),
            "items": [item.name for item in character.items.values()],
            "destroyed": list(character.destroyed),
            "actions": dict(character.actions_left(settings)),
            "initiative_penalty": freezing.initiative_penalty(character, settings),
            "defense": dict(character.defense),
            "at": character.at and [mm / 1000 for mm in character.at],
        }

    def _stack_dice(self, character: Fighter) -> dict[str, list[int]]:
        lingering = (name for name, effect in EFFECTS.items() if effect.lingering)
        return {name: [s.dice for s in character.stacks_of(name).values()] for name in lingering}

    def brief(self, character: Fighter, settings: Settings) -> list[str]:
        phrases = [f"hp {character.hp}/{character.max_hp}", *["down"] * character.down]
        for effect, dice in self._stack_dice(character).items():
            if dice:
                phrases.append(f"{effect} {wording.spoken(dice)}")
        if alight := burning.burning_items(character):
            phrases.append(f"burning ({wording.listed(item.name for item in alight)})")
        for kind, left in character.actions_left(settings).items():
            if lost := character.actions[kind] - left:
                phrases.append(f"−{wording.counted(lost, kind.replace('_', '-') + ' action')}")
        if penalty := freezing.initiative_penalty(character, settings):
            phrases.append(f"−{penalty} initiative")
        if character.destroyed:
            phrases.append(f"lost {wording.listed(character.destroyed)}")
        return phrases

    def gauges(self, character: Fighter, settings: Settings) -> list[Gauge]:
        poison_dice = sum(stack.dice for stack in character.stacks_of("poison").values())
        return [
            Gauge("hp", "hit points", character.hp),
            Gauge("max_hp", "maximum hit points", character.max_hp),
            Gauge("poison", "poison dice", poison_dice),
        ]

    def scene(self, state: World) -> Scene:
        cast = state.characters.values()
        return Scene(
            {who.name: who.at for who in cast if who.at},
            state.settings.reach,
            positions.huddles(state),
            [who.name for who in cast if burning.burning_items(who)],
        )

    def pending(self, character: Fighter, settings: Settings) -> list[str]:
        when = "once they get up" if character.down else "at the start of a coming turn"
        return [
            f"{stack.effect} ({wording.dice(stack.dice)}) rolls {when}"
            for stack in character.stacks.values()
            if character.down or stacks.waits_for_turn(character, stack)
        ]

    def describe_timer(self, character: Fighter, key: str) -> str:
        name, _, tag = key.partition(" ")
        if name in (stacks.stack_rolls.name, stacks.stack_runs_out.name):
            stack = character.stacks[int(tag)]
            key = f"{name} {stack.effect} ({wording.dice(stack.dice)})"
        return super().describe_timer(character, key)

    def complete_traits(self, traits: dict[str, Value]) -> dict[str, Value]:
        full = traits.get("hp", traits.get("max_hp"))
        return traits if full is None else {"hp": full, "max_hp": full} | traits

    def traits_set(self, table: Table, who: Fighter, causes: dict[str, Ref]) -> None:
        health.follow_traits(table, who, causes)
        positions.follow_traits(table, who, causes)

    def entered_order(self, table: Table, who: Fighter, cause: Ref) -> None:
        stacks.reschedule(table, who, cause)

    left_order = entered_order

    def turn_started(self, table: Table, who: Fighter, cause: Ref) -> None:
        stacks.roll_at_turn(table, who)

    def waited(self, table: Table, cause: Ref) -> None:
        disease.report_unbeatable(table, cause)
