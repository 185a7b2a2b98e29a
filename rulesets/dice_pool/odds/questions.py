"""Reading a question: `poison 13 vs 3`, `pierce 4 poison 13 vs John`, `acid vs 2 fell=50%`."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from afflict.engine.chances import (
    VERSUS,
    Budget,
    Case,
    Figure,
    Oddsmaker,
    Question,
    Span,
    character_named,
    check_rows,
    percent,
)
from afflict.engine.language import limits
from afflict.engine.language.grammar import Grammar
from afflict.engine.language.kinds import Number, Percent
from afflict.engine.language.presets import presets_for
from afflict.engine.language.refusals import Malformed, Refused
from afflict.engine.language.words import split_words, unquoted
from afflict.events.event import AnyState
from afflict.events.wording import folded
from afflict.rulesets.dice_pool.attack import Hit
from afflict.rulesets.dice_pool.contest import defense_against
from afflict.rulesets.dice_pool.effects import EFFECTS
from afflict.rulesets.dice_pool.odds.contests import Contests
from afflict.rulesets.dice_pool.odds.strikes import Strike, Terms
from afflict.rulesets.dice_pool.state import EFFECT_NAME, Fighter

USAGE = "TYPE DICE vs DEFENSE, as in poison 13 vs 3, or pierce 4 poison 13 vs 3"
DEFAULT_DAYS = 7

_ATTACK, _DEFENSE = Span(1, limits.POOL_DICE), Span(0, limits.POOL_DICE)


class _Part(NamedTuple):
    effect: str
    dice: range | None
    """None where the question asks how many."""
    against: str | None


def _spelled_out(question: Question) -> Question:
    """A `hit` preset in place of its name. The players' state has none."""
    (name, *rest), options, state = question
    if not (preset := presets_for(Hit.verb, state).get(folded(unquoted(name)))):
        return question
    hit = Grammar(Hit, {}).read(split_words(preset), state, filled=1)
    words = [str(hit[key]) for key in ("effect", "dice", "then", "then_dice") if key in hit]
    if "skill" in hit and "freezing" in words:
        options = {"skill": hit["skill"]} | options
    return Question([*words, *rest], options, state)


def _parts(words: list[str], state: AnyState) -> list[_Part]:
    parts, words = [], words[::-1]
    while words:
        effect, dice, against = EFFECT_NAME.parse(words.pop(), state), None, None
        if words and words[-1].lower() not in VERSUS:
            word = words.pop()
            dice = None if word == "?" else _ATTACK.read(word)
        if words[1:] and words[-1].lower() in VERSUS:
            _, against = words.pop(), words.pop()
        elif words and words[-1].lower() in VERSUS:
            break
        parts.append(_Part(effect, dice, against))
    if words or not 1 <= len(parts) <= 2 or parts[-1].against is None:
        raise Malformed(f"write {USAGE}")
    return parts


def _defenses(word: str, effect: str, state: AnyState) -> tuple[range, Fighter | None]:
    if (victim := character_named(word, state)) is None:
        return _DEFENSE.read(word), None
    defense = defense_against(victim, effect)
    return range(defense, defense + 1), victim


def _bite(part: _Part, defense: int, against: str, state: AnyState, budget: Budget) -> list[int]:
    """The first part of two. With no defense of its own, it meets the same as the second."""
    if EFFECTS[part.effect].follow:
        raise Refused(
            f"the first part of a hit must be plain damage, such as pierce, and not {part.effect}; "
            "`afflict simulate` plays out any hit"
        )
    defenses = range(defense, defense + 1)
    if part.against or not Span.fits(against):
        defenses, _ = _defenses(part.against or against, part.effect, state)
    if part.dice is None or len(part.dice) > 1 or len(defenses) > 1:
        raise Malformed(f"the {part.effect} needs single numbers; only the second part may vary")
    return Contests(part.dice[0], defenses[0], state.settings, budget).counts(part.dice[0])


def _fewest_dice(terms: Terms, defense: int, wanted: Fraction, budget: Budget) -> Case:
    """More dice never help the victim, so doubling and then halving finds the least."""

    @cache
    def case(dice: int) -> Case:
        contests = Contests(dice, defense, terms.settings, budget)
        return Strike(terms, contests, dice, detailed=False).case()

    def enough(dice: int) -> bool:
        chance = case(dice).figures["down_chance"]
        return (chance.fraction or chance.value or 0) >= wanted

    assert terms.hp is not None
    # With this many, the unopposed dice alone would do it. Only a bite can still fail.
    most, plenty = min(terms.hp + defense, limits.POOL_DICE), 1
    while plenty < most and not enough(plenty):
        plenty = min(2 * plenty, most)
    if enough(plenty):
        dice = bisect_left(range(plenty), True, lo=plenty // 2 + 1, key=enough)
        needed, note = Fraction(dice), ""
        if dice > 1:
            fewer = case(dice - 1).figures["down_chance"].value
            note = f"One die fewer gives {percent(fewer or 0)}."
    else:
        dice, needed, note = most, None, f"No pool is enough: these are the odds of {most} dice."
    found = case(dice)
    figures = {"dice_needed": Figure.mean("dice needed", needed), **found.figures}
    notes = (*filter(None, [note]), *found.notes)
    return replace(found, given={"defense": defense}, figures=figures, notes=notes)


def _check_options(question: Question, last: _Part, hp: int | None) -> None:
    options = question.options
    for key, effect in (("skill", "freezing"), ("days", "disease")):
        if key in options and last.effect != effect:
            raise Malformed(f"{key}= is for {effect}, and this is {last.effect}")
    if last.dice is not None:
        if "fell" in options:
            raise Malformed(f"fell= asks how many dice, so leave them out: {last.effect} vs …")
    elif hp is None:
        raise Malformed(f"say how many dice ({USAGE}), or give hp=N to ask how many would fell")
    elif not 0 < options.get("fell", 50) <= 100:
        raise Refused("fell= is a chance from 1% to 100%")


def _answer(question: Question) -> list[Case]:
    words, options, state = question = _spelled_out(question)
    *first, last = _parts(words, state)
    assert last.against is not None
    defenses, victim = _defenses(last.against, last.effect, state)
    hp = options.get("hp", victim and victim.hp)
    if victim and not hp:
        raise Refused(f"{victim.name} is already down; give hp=N to ask about them when healed")
    _check_options(question, last, hp)
    rows = len(defenses) * len(last.dice or "?")
    check_rows(rows)
    budget, cases = Budget(), []
    for defense in defenses:
        bite = _bite(first[0], defense, last.against, state, budget) if first else None
        days = options.get("days", DEFAULT_DAYS)
        max_hp = victim.max_hp if victim and "hp" not in options else hp
        terms = Terms(last.effect, state.settings, hp, max_hp, options.get("skill"), days, bite)
        if last.dice is None:
            cases += [_fewest_dice(terms, defense, Fraction(options.get("fell", 50), 100), budget)]
        else:
            contests = Contests(last.dice[-1], defense, state.settings, budget)
            cases += [Strike(terms, contests, n, detailed=rows == 1).case() for n in last.dice]
    if victim:
        note = f"{victim.name} is taken at {hp} hit points, and with nothing else to suffer."
        cases = [replace(case, notes=(*case.notes, note)) for case in cases]
    return cases


def _subjects(state: AnyState) -> Iterable[str]:
    return [*EFFECT_NAME.choices(state), *presets_for(Hit.verb, state)]


ODDSMAKER = Oddsmaker(
    {"hp": Number(1), "skill": Number(1), "days": Number(0), "fell": Percent()},
    _answer,
    _subjects,
    re.compile("|".join(EFFECT_NAME.ALIASES), re.IGNORECASE),
)
