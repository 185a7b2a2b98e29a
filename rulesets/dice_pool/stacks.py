"""Stacks: dice that are rolled again and again until they are beaten."""

from collections import defaultdict

from afflict.engine.rule import Rule, Source, timer
from afflict.events import wording
from afflict.events.event import About
from afflict.events.state import Ref
from afflict.rulesets.dice_pool.contest import contest
from afflict.rulesets.dice_pool.settings import ACTION_KINDS, Settings
from afflict.rulesets.dice_pool.state import (
    Fighter,
    Lingering,
    Stack,
    Table,
    World,
    Wound,
    effects_of,
)

STACK_TIMING = Rule(
    "stack.timing",
    "A stack rolls at the start of its victim's turn, from the round after it was inflicted; "
    "outside the order, by the clock. It waits while its victim is down.",
    Source.RULING,
    ("round_length", "disease_interval"),
)
OWN_STACK = Rule(
    "stack.own",
    "As with poison, each wound of acid or freezing leaves its own stack, of as many dice as it "
    "did damage.",
    Source.RULING,
)
STACK_LIFETIME = Rule(
    "stack.lifetime",
    "A freeze lasts at most as many rounds as the attacker's skill.",
    settings=("round_length",),
)

UNBEATABLE = "unbeatable"
"""The group of those whose infection has been reported as unbeatable, until they have none."""

_MOST_DESCRIBED = 200
_FROZEN_KEYS = ("initiative_penalty", *(f"actions.{kind}" for kind in ACTION_KINDS))


class AboutStack(About):
    effect: str
    stack: int

    def sheet_keys(self) -> list[str]:
        return [self.effect, *(_FROZEN_KEYS if self.effect == "freezing" else ())]


class StackAdded(AboutStack, tag="stack_added"):
    dice: int
    key: str

    def reduce(self, state: World) -> None:
        victim = state.characters[self.who]
        victim.stacks_inflicted = max(self.stack, victim.stacks_inflicted)
        victim.stacks[self.stack] = Stack(
            self.effect, self.dice, self.key, 0, state.rounds, self.cause
        )
        victim.stack_counts[self.effect] = victim.stack_counts.get(self.effect, 0) + 1
        state.enter_index(victim, self.effect)

    def tell(self) -> str:
        return f"The {self.effect} lingers on {self.who}, with {wording.dice(self.dice)}."

    def tell_without_numbers(self) -> str:
        return f"The {self.effect} lingers on {self.who}."


class StackKept(AboutStack, tag="stack_kept"):
    before: int
    after: int

    def reduce(self, state: World) -> None:
        stack = state.characters[self.who].stacks[self.stack]
        stack.dice, stack.round, stack.cause = self.after, state.rounds, self.cause
        stack.rolls += 1

    def tell(self) -> str:
        return f"{self.who}'s {self.effect} goes on with {wording.dice(self.after)}."


class StackEnded(AboutStack, tag="stack_ended"):
    notable = True
    alarming = False
    dice: int
    how: str

    def reduce(self, state: World) -> None:
        victim = state.characters[self.who]
        del victim.stacks[self.stack]
        victim.stack_counts[self.effect] -= 1
        if not victim.stack_counts[self.effect]:
            del victim.stack_counts[self.effect]
            state.leave_index(victim, self.effect)
            if self.effect == "disease":
                state.leave_index(victim, UNBEATABLE)

    def tell(self) -> str:
        return f"{self.who}'s {described(self.effect, self.dice)} {self.how}."

    def tell_without_numbers(self) -> str:
        return f"{self.who}'s {self.effect} {self.how}."


def _lingering(stack: Stack, settings: Settings) -> Lingering:
    lingering = effects_of(settings)[stack.effect].lingering
    assert lingering is not None
    return lingering


def waits_for_turn(victim: Fighter, stack: Stack, settings: Settings) -> bool:
    return victim.fighting and _lingering(stack, settings).interval_ms is None


def coming(victim: Fighter, state: World) -> list[str]:
    """The rolls that wait for a turn, or for their victim to get up."""
    if not victim.stacks or not (victim.down or victim.fighting):
        return []
    if len(victim.stacks) > _MOST_DESCRIBED:
        return [f"{len(victim.stacks):,} stacks wait to be rolled"]
    combat, dice = state.combat, defaultdict(list)
    yet_to_act = combat and victim.fighting and combat.order.index(victim.name) > combat.place
    for stack in victim.stacks.values():
        if victim.down:
            dice[stack.effect, "once they get up"].append(stack.dice)
        elif waits_for_turn(victim, stack, state.settings):
            when = "this round" if yet_to_act and stack.round < state.rounds else "next round"
            dice[stack.effect, f"on their turn {when}"].append(stack.dice)
    return [f"{described(effect, *each)} rolls {when}" for (effect, when), each in dice.items()]


def described(effect: str, *dice: int) -> str:
    return f"{effect} ({wording.joined(dice)} {'die' if dice == (1,) else 'dice'})"


def leave_stack(table: Table, wound: Wound, rule: Rule, lasts_ms: int | None = None) -> Ref:
    """Leave a stack of as many dice as the wound did damage."""
    victim, number = wound.victim, wound.victim.stacks_inflicted + 1
    if table.in_secret:  # Secret stacks count down from -1, to leave no gap among the others.
        number = min([0, *victim.stacks]) - 1
    event = StackAdded(victim.name, wound.effect, number, wound.damage, wound.key)
    added = table.emit(event, rule, wound.cause)
    if lasts_ms is not None:
        # Set before any roll's timer, so a stack that runs out at that instant is not rolled.
        table.start(stack_runs_out, victim, lasts_ms, added, number)
    _schedule(table, victim, number, added)
    return added


def _schedule(table: Table, victim: Fighter, number: int, cause: Ref) -> None:
    stack = victim.stacks[number]
    if not victim.down and not waits_for_turn(victim, stack, table.settings):
        interval_ms = _lingering(stack, table.settings).interval_ms
        delay_ms = interval_ms(table.settings) if interval_ms else table.settings.round_length
        table.start(stack_rolls, victim, delay_ms, cause, number)


def reschedule(table: Table, victim: Fighter, cause: Ref) -> None:
    """Start or stop the clocks of someone who fell, got up, or entered or left the order."""
    for number, stack in victim.stacks.items():
        if victim.down or waits_for_turn(victim, stack, table.settings):
            table.cancel(stack_rolls, victim, cause, number)
        elif stack_rolls.key(number) not in victim.timers:
            _schedule(table, victim, number, cause)


def roll_at_turn(table: Table, victim: Fighter) -> None:
    for number, stack in victim.stacks.items():
        if stack.round < table.state.rounds and waits_for_turn(victim, stack, table.settings):
            table.happen(_roll_if_up, victim, number)


def _roll_if_up(table: Table, victim: Fighter, number: int) -> None:
    if not victim.down:
        _roll(table, victim, number, victim.stacks[number].cause)


@timer(STACK_TIMING, "{} rolls")
def stack_rolls(table: Table, victim: Fighter, tag: str, cause: Ref) -> None:
    stack = victim.stacks[int(tag)]
    same_round = table.state.combat is not None and stack.round == table.state.rounds
    if same_round and _lingering(stack, table.settings).interval_ms is None:
        _schedule(table, victim, int(tag), cause)  # Rounds were lengthened since it was set.
    else:
        _roll(table, victim, int(tag), cause)


@timer(STACK_LIFETIME, "{} runs out")
def stack_runs_out(table: Table, victim: Fighter, tag: str, cause: Ref) -> None:
    end_stack(table, victim, int(tag), "runs out", STACK_LIFETIME, cause)


def _roll(table: Table, victim: Fighter, number: int, cause: Ref | None) -> None:
    stack = victim.stacks[number]
    rule, harm, interval_ms = _lingering(stack, table.settings)
    key = f"{stack.key}/{stack.rolls + 1}"
    called = stack.effect
    if number < 0:
        called += f", secret stack {-number}"
    elif _has_a_twin(victim, number):
        called += f", stack {number}"
    score, rolled = contest(table, victim, stack.effect, stack.dice, key, cause, lingering=called)
    if not score:
        end_stack(table, victim, number, "is beaten", rule, rolled)
        return
    if harm:
        harm(table, victim, score, rule, rolled)
    kept = stack.dice if interval_ms else score
    table.emit(StackKept(victim.name, stack.effect, number, stack.dice, kept), rule, rolled)
    _schedule(table, victim, number, rolled)


def _has_a_twin(victim: Fighter, number: int) -> bool:
    """Whether another stack that the players know of has the same effect."""
    effect = victim.stacks[number].effect
    if victim.stack_counts[effect] == 1:
        return False
    others = (each for other, each in victim.stacks.items() if other > 0 and other != number)
    return any(each.effect == effect for each in others)


def end_stack(
    table: Table, victim: Fighter, number: int, how: str, rule: Rule, cause: Ref | None = None
) -> None:
    stack = victim.stacks[number]
    ended = table.emit(StackEnded(victim.name, stack.effect, number, stack.dice, how), rule, cause)
    table.cancel(stack_rolls, victim, ended, number)
    table.cancel(stack_runs_out, victim, ended, number)


def remedy(table: Table, victim: Fighter, effect: str, how: str, rule: Rule) -> None:
    """End every stack of an effect."""
    if effect not in victim.stack_counts:
        table.spare(victim, f"no lingering {effect} to end", (effect,))
    for number in victim.stacks_of(effect):
        end_stack(table, victim, number, how, rule)
