"""The odds of a venom: `A40/B20 vs 10`, `A15 vs Kesh hits=6 chance=60% every=10s`."""

from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from afflict.engine.chances import (
    MOST_STEPS_AS_IT_GOES,
    VERSUS,
    Budget,
    Case,
    Distribution,
    Figure,
    Question,
    Span,
    character_named,
    check_rows,
    fraction_steps,
)
from afflict.engine.language import limits
from afflict.engine.language.durations import Duration
from afflict.engine.language.kinds import YES_NO, Kind, Number, Percent
from afflict.engine.language.refusals import Malformed, Refused
from afflict.rulesets.lur_asko.degrees import statuses_for
from afflict.rulesets.lur_asko.life import BREATHLESS
from afflict.rulesets.lur_asko.odds.bites import Attacks, Suffering, Victim, suffering
from afflict.rulesets.lur_asko.resistances import multipliers
from afflict.rulesets.lur_asko.settings import SPECIES, TYPES, Points, Settings, Shorthand
from afflict.rulesets.lur_asko.state import Creature, Resistance

USAGE = "VENOM vs INJURY_FACTOR, as in A40/B20 vs 10, or A15 vs 10 hits=6 chance=60%"
VENOM_OPTIONS: dict[str, Kind[Any]] = {
    "hits": Number(1, 1000),
    "chance": Percent(),
    "every": Duration(),
    "halved": YES_NO,
    "resist": Percent(),
    "species": SPECIES,
    "breath": Duration(),
}

_VENOM, _FACTORS = Shorthand(bare=False), Span(1, limits.POINTS)
_STEPS_A_DEGREE = 15_000


def _dose(who: Creature, type_: str, points: int, halved: bool, settings: Settings) -> int:
    if halved:
        points = points * settings.armor // 100
    for _, percent in multipliers(who, type_, None, settings):
        points = points * percent // 100
    return points if who.organic else 0


def _breathless_at(type_: str, settings: Settings) -> frozenset[int]:
    none = dict.fromkeys(TYPES, 0)
    degrees = range(settings.cap + 1)
    return frozenset(n for n in degrees if BREATHLESS in statuses_for(none | {type_: n}, settings))


def _victim(
    who: Creature, venom: Points, halved: bool, settings: Settings, budget: Budget
) -> Victim:
    if who.breath:
        budget.spend(len(venom) * settings.cap * _STEPS_A_DEGREE)
    return Victim(
        tuple(_dose(who, type_, points or 0, halved, settings) for type_, points in venom.items()),
        tuple(settings.half_life[type_] for type_ in venom),
        who.injury_factor,
        settings.cap * who.injury_factor,
        who.breath,
        tuple(_breathless_at(type_, settings) for type_ in venom) if who.breath else (),
    )


def _case(who: Creature, venom: Points, found: Suffering, highest: list[int]) -> Case:
    """Every row of a table has a time for each degree up to the `highest` in any."""
    figures, distributions, total = {}, {}, found.total
    for type_, peaks, times_ms, top in zip(
        venom, found.peaks, found.times_ms, highest, strict=True
    ):
        label = f"peak degree of Type {type_}"
        peak = Fraction(sum(degree * ways for degree, ways in peaks.items()), total)
        figures[f"{type_}_peak_degree"] = Figure.mean(f"mean {label}", peak)
        if len(peaks) > 1:
            ways = sorted(peaks.items())
            distributions[f"{type_}_peak_degree"] = Distribution.counted(label, ways, total)
        for degree in range(top, 0, -1):
            figures[f"{type_}_degree_{degree}_ms"] = Figure.mean(
                f"mean time at degree {degree} of Type {type_}",
                Fraction(times_ms.get(degree, 0), total),
                is_time=True,
            )
        lasts = Fraction(sum(times_ms.values()), total)
        label = f"mean time with any Type {type_}"
        figures[f"{type_}_lasts_ms"] = Figure.mean(label, lasts, is_time=True)
    if who.breath:
        figures["death_chance"] = Figure.chance("chance of dying", Fraction(found.dead, total))
    notes = ("Degrees are counted as outside combat, where they follow the points at once.",)
    return Case({"injury_factor": who.injury_factor}, figures, False, distributions, notes)


def venom_odds(question: Question) -> list[Case]:
    words, options, state = question
    venom = _VENOM.parse(words[0], state)
    if len(words) != 3 or words[1].lower() not in VERSUS:
        raise Malformed(f"write {USAGE}")
    if options.get("chance", 100) > 100:
        raise Refused("chance= is that of each attack doing damage, from 0% to 100%")
    if named := character_named(words[2], state):
        victims = [named]
    else:
        check_rows(len(factors := _FACTORS.read(words[2])))
        victims = [Creature(injury_factor=factor) for factor in factors]
    chance, every_ms = Fraction(options.get("chance", 100), 100), state.settings.round_length
    attacks = Attacks(options.get("hits", 1), chance, options.get("every", every_ms))
    budget, found = Budget(MOST_STEPS_AS_IT_GOES), []
    for who in victims:
        who.species = options.get("species", who.species)
        who.breath = options.get("breath", who.breath)
        if "resist" in options:
            who.resistances[0] = Resistance("resistance", options["resist"], TYPES)
        victim = _victim(who, venom, options.get("halved", False), state.settings, budget)
        found.append(suffering(victim, attacks, budget))
    highest = [max(max(each.peaks[place]) for each in found) for place in range(len(venom))]
    budget.spend(sum(highest) * len(found) * fraction_steps(found[0].total.bit_length()))
    cases = [_case(who, venom, each, highest) for who, each in zip(victims, found, strict=True)]
    if named:
        note = f"{named.name} is taken to have no poison beforehand."
        return [replace(case, notes=(*case.notes, note)) for case in cases]
    return cases
