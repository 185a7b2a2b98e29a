"""The odds of one hit, with all that it leaves behind."""

import sys
from collections.abc import Iterable
from fractions import Fraction
from itertools import count, pairwise
from operator import mul
from typing import NamedTuple

from afflict.engine.chances import Budget, Case, Distribution, Figure, TooLarge, fraction_steps
from afflict.events.wording import DAY_MS, counted
from afflict.rulesets.dice_pool.effects import EFFECTS
from afflict.rulesets.dice_pool.health import hurt
from afflict.rulesets.dice_pool.odds import chains
from afflict.rulesets.dice_pool.odds.contests import Contests
from afflict.rulesets.dice_pool.settings import Settings

_STEPS_FOR_BARS = 10**9
_DOWN, _ROUNDS = "chance of going down", "mean rounds after the hit"
_LEFT_OUT = {
    "burning": "This is the hit alone. The fire depends on the victim's items and neighbours",
    "electricity": "This is the hit alone. Arcs depend on who stands near",
}


def hurts_each_round(effect: str) -> bool:
    lingering = EFFECTS[effect].lingering
    return lingering is not None and lingering.harm is hurt and lingering.interval_ms is None


class Terms(NamedTuple):
    """All of a question but its dice."""

    effect: str
    settings: Settings
    hp: int | None
    max_hp: int | None
    skill: int | None
    days: int
    bite: list[int] | None
    """For a two-part hit: the ways for the first part to do 0, 1, 2… damage."""


def _mean(chances: Iterable[Fraction]) -> Fraction:
    return sum((value * chance for value, chance in enumerate(chances) if chance), Fraction())


def _from_at_least(at_least: list[Fraction]) -> list[Fraction]:
    """The chances of 0, 1, 2…, from those of at least 1, at least 2…"""
    return [more - less for more, less in pairwise([Fraction(1), *at_least, Fraction()])]


class Strike:
    """Works out a `Case`. Only a `detailed` one has distributions."""

    def __init__(self, terms: Terms, contests: Contests, dice: int, *, detailed: bool) -> None:
        self._terms, self._contests, self._dice, self._detailed = terms, contests, dice, detailed
        bite = terms.bite or [1]
        self._bites = sum(bite)
        self._missed = bite[0] if terms.bite else 0
        self._wounds = {taken: ways for taken, ways in enumerate(bite) if taken or not terms.bite}
        self._throws = self._bites * contests.throws(dice)
        self._figures: dict[str, Figure] = {}
        self._distributions: dict[str, Distribution] = {}
        self._notes: list[str] = []
        self._never_ends = False

    def case(self) -> Case:
        effect = self._terms.effect
        if hurts_each_round(effect):
            self._chain()
        else:
            self._damage(self._hit_damage())
            if effect == "freezing":
                self._freeze()
            elif effect == "disease":
                self._infection()
            elif EFFECTS[effect].follow:
                alone = _LEFT_OUT.get(effect, "This is the hit alone")
                self._notes.append(f"{alone}: `afflict simulate` plays out the rest.")
        hits = sum(self._wounds.values()) * sum(self._contests.counts(self._dice)[1:])
        label = f"chance that the {effect} does damage"
        self._figures["hit_chance"] = Figure.chance(label, Fraction(hits, self._throws))
        given = {"attack": self._dice, "defense": self._contests.defense}
        notes = tuple(self._notes)
        return Case(given, self._figures, self._never_ends, self._distributions, notes)

    def _report(self, key: str, label: str, chances: list[Fraction]) -> None:
        self._figures[f"mean_{key}"] = Figure.mean(f"mean {label}", _mean(chances))
        if self._detailed:
            self._distributions[key] = Distribution.exactly(label, enumerate(chances))

    def _report_down(self, chance: Fraction) -> None:
        self._figures["down_chance"] = Figure.chance(_DOWN, chance)

    def _damage(self, chances: list[Fraction]) -> None:
        self._report("damage", "damage", chances)
        if hp := self._terms.hp:
            self._report_down(sum(chances[hp:], Fraction()))

    def _hit_damage(self) -> list[Fraction]:
        most = max(self._wounds) + self._dice
        most = min(most, self._terms.hp or most)
        self._contests.budget.spend(most * fraction_steps(self._throws.bit_length()))
        totals = [self._missed * self._contests.throws(self._dice)] + [0] * most
        for taken, score, ways in self._first_rolls():
            totals[min(taken + score, most)] += ways
        return [Fraction(ways, self._throws) for ways in totals]

    def _first_rolls(self) -> Iterable[tuple[int, int, int]]:
        """Each way for the hit to fall: the bite's damage, the successes after it, and a count."""
        counts = self._contests.counts(self._dice)
        return (
            (taken, score, wounds * counts[score])
            for taken, wounds in self._wounds.items()
            if wounds
            for score in range(self._contests.fewest(self._dice), self._dice + 1)
        )

    def _first_stacks(self) -> tuple[list[int], list[int]]:
        """The ways for the hit to leave each size of stack: on the standing, and on anyone.

        Those whom it fells keep their stacks, but do not roll them.
        """
        rolled, kept, hp = [0] * (self._dice + 1), [0] * (self._dice + 1), self._terms.hp
        for taken, score, ways in self._first_rolls():
            kept[score] += ways
            if hp is None or taken + score < hp:
                rolled[score] += ways
        return rolled, kept

    def _chain(self) -> None:
        contests, hp = self._contests, self._terms.hp
        if not contests.defense:
            self._cannot_end("With no defense dice, it can never be beaten")
        rounds = None
        if hp:
            try:
                course = chains.course(contests, self._dice, hp, self._wounds, self._bites)
            except TooLarge:
                self._chain_roughly(hp)
                return
            survived, rounds = course
            survived[0] += Fraction(self._missed, self._bites)
            self._damage([*survived, 1 - sum(survived, Fraction())])
        elif self._never_ends:
            self._figures["mean_damage"] = Figure.mean("mean damage", None)
        else:
            stacks, _ = self._first_stacks()
            damage = _mean(self._hit_damage()) + chains.damage(contests, stacks) / self._throws
            self._figures["mean_damage"] = Figure.mean("mean damage", damage)
            rounds = chains.rolls(contests, stacks) / self._throws
        self._figures["mean_rounds"] = Figure.mean(_ROUNDS, rounds)
        if rounds is not None:
            self._draw_roughly(harmful=True)

    def _follow(self, budget: Budget, *, harmful: bool) -> tuple[list[float], list[float]]:
        """In floating point: the chances of each damage short of a fall, and of each duration."""
        from afflict.rulesets.dice_pool.odds.decline import NEGLIGIBLE, Decline

        bite = [self._wounds.get(taken, 0) / self._bites for taken in range(max(self._wounds) + 1)]
        decline = Decline(self._contests, self._dice, self._terms.hp or sys.maxsize, budget)
        decline.after_damage(bite)
        going = [1.0]
        while going[-1] > NEGLIGIBLE:
            decline.roll(harmful=harmful or len(going) == 1)
            going.append(decline.going)
        damage = decline.ended.tolist()
        damage[0] += self._missed / self._bites
        return damage, [before - after for before, after in pairwise(going)]

    def _chain_roughly(self, hp: int) -> None:
        damage, rounds = self._follow(self._contests.budget, harmful=True)
        down = max(round(1 - sum(damage), 11), 0)
        mean = sum(map(mul, damage, count())) + down * hp
        self._figures["mean_damage"] = Figure(None, mean, "mean damage")
        self._figures["down_chance"] = Figure(None, down, _DOWN, is_chance=True)
        self._figures["mean_rounds"] = Figure(None, sum(map(mul, rounds, count())), _ROUNDS)
        self._notes.append("The fractions would be too long, so this is in floating point.")
        if self._detailed:
            self._draw([*damage, *[0.0] * (hp - len(damage)), down], rounds)

    def _draw_roughly(self, *, harmful: bool) -> None:
        """Add the distributions that have no end, or whose fractions would run to pages."""
        try:
            if self._detailed:
                self._draw(*self._follow(Budget(_STEPS_FOR_BARS), harmful=harmful))
        except TooLarge:
            self._notes.append("The outcomes are too many to draw; `afflict simulate` shows them.")

    def _draw(self, damage: list[float], rounds: list[float]) -> None:
        for key, chances in (("damage", damage), ("rounds", rounds)):
            if key not in self._distributions:
                self._distributions[key] = Distribution.roughly(key, chances)

    def _freeze(self) -> None:
        contests, skill, (stacks, _) = self._contests, self._terms.skill, self._first_stacks()
        if self._terms.hp:
            self._notes.append("Someone whom the hit fells counts as frozen for no rounds.")
        if skill:
            frozen = chains.still_stacked(contests, stacks, self._throws, skill - 1)
            self._report("rounds", "rounds frozen", _from_at_least(frozen))
        elif not contests.defense:
            self._cannot_end("With no defense dice and no skill=N, it can never be beaten")
            rounds = None if any(stacks[1:]) else Fraction()
            self._figures["mean_rounds"] = Figure.mean("mean rounds frozen", rounds)
        else:
            rounds = chains.rolls(contests, stacks) / self._throws
            self._figures["mean_rounds"] = Figure.mean("mean rounds frozen", rounds)
            self._notes.append("No skill=N is given, so it lasts until it is beaten.")
            self._draw_roughly(harmful=False)

    def _infection(self) -> None:
        contests, (stacks, kept) = self._contests, self._first_stacks()
        settings, max_hp, days = self._terms.settings, self._terms.max_hp, self._terms.days
        rolls = days * DAY_MS // settings.disease_interval
        fatal = -(-max_hp // settings.disease_loss) if max_hp else rolls + 1
        infected = chains.still_infected(contests, stacks, self._throws, min(rolls, fatal))
        losses = {
            min(failed * settings.disease_loss, max_hp or sys.maxsize): chance
            for failed, chance in enumerate(_from_at_least(infected[1:]))
        }
        label = f"loss of max hp in {counted(days, 'day')}"
        lost = sum((loss * chance for loss, chance in losses.items()), Fraction())
        self._figures["mean_max_hp_loss"] = Figure.mean(f"mean {label}", lost)
        if self._detailed:
            self._distributions["max_hp_loss"] = Distribution.exactly(label, losses.items())
        if max_hp:
            felled = self._figures["down_chance"].fraction or Fraction()
            self._report_down(felled + losses.get(max_hp, 0))
        waiting = Fraction(sum(kept[1:]) - sum(stacks[1:]), self._throws)
        still = Figure.chance("chance of still being infected", infected[-1] + waiting)
        self._figures["infected_chance"] = still
        unbeatable = Fraction(sum(kept[contests.defense + 1 :]), self._throws)
        label = "chance that it cannot be beaten"
        self._figures["unbeatable_chance"] = Figure.chance(label, unbeatable)
        if unbeatable:
            self._cannot_end("An infection with more dice than the defense can never be beaten")

    def _cannot_end(self, why: str) -> None:
        self._never_ends = True
        self._notes.append(f"{why}: it never ends by itself.")
