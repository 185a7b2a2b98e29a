"""What is coming under the dice-pool rules.

Fire, and acid on items, roll no dice: the real rules play them out on a copy. Stacks and
infections are weighed over every way that their dice can fall.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from math import prod

from afflict.engine.chances import Budget, TooLarge, percent
from afflict.engine.language import limits
from afflict.engine.language.refusals import Refused
from afflict.engine.prospects import Milestone, Prospect, scratch_table, turns
from afflict.engine.ruleset import AnyRuleset
from afflict.events import wording
from afflict.events.event import About
from afflict.events.wording import DAY_MS, duration
from afflict.rulesets.dice_pool.contest import defense_against
from afflict.rulesets.dice_pool.health import Damaged
from afflict.rulesets.dice_pool.odds import tolls
from afflict.rulesets.dice_pool.odds.contests import Contests
from afflict.rulesets.dice_pool.odds.strikes import hurts_each_round
from afflict.rulesets.dice_pool.stacks import stack_rolls, stack_runs_out
from afflict.rulesets.dice_pool.state import Fighter, World

_SKIPS_MS = (DAY_MS, 3 * DAY_MS, 7 * DAY_MS, 30 * DAY_MS)
_STEPS_A_CONTEST = 3 * 10**9
_UNHARMED = tolls.Toll(1.0, 0.0, can_fall=False, can_stand=True)


def _without_dice(ruleset: AnyRuleset, state: World, over_ms: int) -> dict[str, list[About]]:
    """Everyone's events if no stack were rolled, and nobody more fell."""
    state = ruleset.unpack_state(ruleset.pack_state(state))
    for who in state.characters.values():
        for number in who.stacks:
            who.timers.pop(stack_rolls.key(number), None)
            who.timers.pop(stack_runs_out.key(number), None)
        if not who.down:
            who.hp = who.max_hp = limits.POINTS * limits.EVENTS_PER_COMMAND
    table = scratch_table(ruleset, state)
    table.advance(state.time_ms + over_ms)
    events = defaultdict(list)
    for event in table.events:
        if isinstance(event, About):
            events[event.who].append(event)
    return events


class _Outlook:
    """What one forecast shares among its characters, of whom many may suffer alike."""

    def __init__(self, ruleset: AnyRuleset, state: World, over_ms: int | None) -> None:
        self.state, self.settings, self.turns = state, state.settings, turns(state)
        self.open_ended = over_ms is None
        self.over_ms = limits.CLOCK_MS - state.time_ms if over_ms is None else over_ms
        self.events = _without_dice(ruleset, state, self.over_ms)
        self.contests = cache(self._contests)
        self.wounds, self.frozen = cache(tolls.wounds), cache(tolls.frozen)

    def _contests(self, dice: int, defense: int) -> Contests:
        return Contests(dice, defense, self.settings, Budget(_STEPS_A_CONTEST))

    def round_of(self, after_ms: int) -> int:
        return max(-(-after_ms // self.settings.round_length), 1)

    def _schedule(self, who: Fighter, number: int) -> tuple[int, int]:
        """How often a stack rolls at once, and how long it is until it rolls once a round."""
        state, round_ms = self.state, self.settings.round_length
        unrolled = who.stacks[number].round < state.rounds
        if timer := who.timers.get(stack_rolls.key(number)):
            too_soon = state.combat and timer.due_ms < state.combat.round_start_ms + round_ms
            put_off_ms = round_ms if too_soon and not unrolled else 0
            return 0, timer.due_ms + put_off_ms - state.time_ms
        turn = self.turns[who.name]
        this_round = unrolled and turn.ahead > 0
        if this_round and turn.this_round_ms > state.time_ms:
            return 0, turn.this_round_ms - state.time_ms
        next_ms = turn.next_round_ms - state.time_ms
        return this_round + (next_ms == 0), next_ms or round_ms

    def rolling(self, who: Fighter, number: int) -> tolls.Rolling:
        stack, (at_once, first_ms) = who.stacks[number], self._schedule(who, number)
        last_ms = end_ms = self.over_ms
        if timer := who.timers.get(stack_runs_out.key(number)):
            end_ms = min(end_ms, timer.due_ms - self.state.time_ms)
            last_ms = min(last_ms, timer.due_ms - self.state.time_ms - 1)
        contests = self.contests(stack.dice, defense_against(who, stack.effect))
        rolls = _rolls(first_ms, self.settings.round_length, last_ms)
        # No forecast follows more rounds than this, and equal stacks should compare equal.
        rolls, rounds = min(rolls, limits.POINTS), min(self.round_of(end_ms), limits.POINTS)
        return tolls.Rolling(contests, stack.dice, at_once, self.round_of(first_ms), rolls, rounds)


def _rolls(first_ms: int, interval_ms: int, last_ms: int) -> int:
    return max((last_ms - first_ms) // interval_ms + 1, 0)


def _down_chance(*suffered: tolls.Toll) -> str:
    """In words that call it certain, either way, only where it is."""
    if not any(toll.can_fall for toll in suffered):
        return percent(0)
    if not all(toll.can_stand for toll in suffered):
        return percent(1)
    return percent(min(max(1 - prod(toll.standing for toll in suffered), 1e-9), 1 - 1e-9))


class _Victim:
    def __init__(self, outlook: _Outlook, who: Fighter) -> None:
        self._outlook, self._who = outlook, who
        self._figures: dict[str, float | None] = {}
        self._summary: list[str] = []
        self._notes: list[str] = []
        self._timeline = [
            Milestone(event.time_ms - outlook.state.time_ms, event.tell())
            for event in outlook.events.get(who.name, ())
            if event.notable
        ]

    def prospect(self) -> Prospect:
        who = self._who
        self._figures = dict.fromkeys(("mean_damage", "mean_rounds", "mean_max_hp_loss"), 0.0)
        self._figures["down_chance"] = float(who.down)
        if who.down and who.stacks:
            self._summary.append("Down: no stack or infection is rolled until they get up.")
        try:
            if not who.down:
                self._infections(self._wounds())
                self._freezes()
        except TooLarge:
            self._give_up("This is too large to work out; `afflict simulate` can estimate it.")
        except Refused as refusal:
            self._give_up(f"The next roll will be refused: {refusal}.")
        figures = {key: value and round(value, 10) for key, value in self._figures.items()}
        timeline = sorted(self._timeline, key=lambda milestone: milestone.after_ms)
        return Prospect(figures, (*self._summary,), (*timeline,), (), (*self._notes,))

    def _give_up(self, why: str) -> None:
        self._figures = dict.fromkeys(self._figures)
        self._notes.append(why)

    def _fire_by_round(self) -> tuple[int, ...]:
        outlook, fire = self._outlook, list[int]()
        for event in outlook.events.get(self._who.name, ()):
            if isinstance(event, Damaged):
                fire += [0] * (outlook.round_of(event.time_ms - outlook.state.time_ms) - len(fire))
                fire[-1] += event.amount
        return tuple(fire)

    def _wounds(self) -> tolls.Toll:
        outlook, who, fire = self._outlook, self._who, self._fire_by_round()
        numbers = (number for number, stack in who.stacks.items() if hurts_each_round(stack.effect))
        stacks = tuple(outlook.rolling(who, number) for number in numbers)
        if not stacks and not fire:
            return _UNHARMED
        if any(not stack.contests.defense for stack in stacks):
            self._notes.append("With no defense dice, a stack is never beaten.")
        if fire and outlook.settings.fire_ignites:
            self._notes.append("Fire is taken to spread as if nobody fell before it reached them.")
        toll = outlook.wounds(who.hp, stacks, fire)
        rounds = sum(toll.going)
        self._figures |= {"mean_damage": toll.mean_loss, "mean_rounds": rounds}
        self._figures["down_chance"] = 1 - toll.standing
        expected = f"Expect {toll.mean_loss:.1f} damage in {rounds:.1f} rounds"
        expected += f"; fire is set to do {sum(fire)}." if fire else "."
        self._summary += [
            f"Chance of going down: {_down_chance(toll)}, from {who.hp} hp.",
            expected if rounds else "No roll for damage is due in that time.",
        ]
        return toll

    def _freezes(self) -> None:
        outlook, who = self._outlook, self._who
        if stacks := tuple(outlook.rolling(who, number) for number in who.stacks_of("freezing")):
            rounds = self._figures["mean_rounds_frozen"] = outlook.frozen(stacks)
            most = max(stack.last_round for stack in stacks)
            self._summary.append(
                f"Expect to be frozen for {rounds:.1f} rounds, and {most} at most."
            )
            if self._figures["down_chance"]:
                self._notes.append("The freeze is counted as if they stayed on their feet.")

    def _infections(self, wounds: tolls.Toll) -> None:
        outlook, who, settings = self._outlook, self._who, self._outlook.settings
        infections = []
        for number, stack in who.stacks_of("disease").items():
            defense, holds = defense_against(who, "disease"), 1.0
            if stack.dice <= defense:
                contests = outlook.contests(stack.dice, defense)
                holds -= contests.counts(stack.dice)[0] / contests.throws(stack.dice)
            else:
                self._notes.append(
                    f"An infection of {wording.dice(stack.dice)} can never be beaten by a defense "
                    f"of {defense}. Only a cure ends it."
                )
            due_ms = who.timers[stack_rolls.key(number)].due_ms
            infections.append((holds, due_ms - outlook.state.time_ms))
        if not infections or not wounds.can_stand:
            return
        skips = [*_SKIPS_MS, outlook.over_ms] if outlook.open_ended else [outlook.over_ms]
        for skip_ms in skips:
            rolled = [(p, _rolls(ms, settings.disease_interval, skip_ms)) for p, ms in infections]
            toll = tolls.wasting(who.max_hp, settings.disease_loss, rolled)
            # Those who have fallen to their wounds make no roll.
            loss, standing = toll.mean_loss * wounds.standing, toll.standing * wounds.standing
            to_the_end = outlook.open_ended and skip_ms == outlook.over_ms
            self._summary.append(
                f"{'In the end' if to_the_end else f'In {duration(skip_ms)}'}, expect to lose "
                f"{loss:.1f} of {who.max_hp} max hp; chance of being down "
                f"{_down_chance(wounds, toll)}."
            )
        self._figures |= {"mean_max_hp_loss": loss, "down_chance": 1 - standing}
        if any(outlook.round_of(ms) <= len(wounds.going) for _, ms in infections):
            self._notes.append("Disease is counted as if it came after all the other damage.")


def forecast(
    ruleset: AnyRuleset, state: World, names: Sequence[str], over_ms: int | None
) -> Iterator[Prospect]:
    outlook = _Outlook(ruleset, state, over_ms)
    return (_Victim(outlook, state.characters[name]).prospect() for name in names)
