"""Reading a question: `wyvern-poison vs +2 hp=30`, `sewer-plague vs Ann`, `torpor vs 0-5 dc=13`."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from afflict.engine.chances import (
    MOST_STEPS_AS_IT_GOES,
    VERSUS,
    Budget,
    Case,
    Oddsmaker,
    Question,
    Span,
    character_named,
)
from afflict.engine.language.keys import Keys
from afflict.engine.language.kinds import YES_NO, Kind, Number
from afflict.engine.language.refusals import Malformed, Refused
from afflict.rulesets.d20.kinds import ABILITIES
from afflict.rulesets.d20.model import DEADLY_EXHAUSTION
from afflict.rulesets.d20.odds.exposures import Exposure
from afflict.rulesets.d20.state import AfflictionName, Creature, Dose, affliction_names, defined

USAGE = "AFFLICTION vs SAVE_BONUS, as in wyvern-poison vs +2, or sewer-plague vs 0 advantage"

_BONUSES = Span(-100, 100)
_FLAGS = ("advantage", "disadvantage")
_TRAITS = ("resist", "vulnerable", "immune", "advantage")
_OPTIONS: dict[str, Kind[Any]] = {
    **{key: Keys("trait", Creature).kind(key) for key in _TRAITS},
    "exhaustion": Number(0, DEADLY_EXHAUSTION - 1),
    "hp": Number(1),
    "dc": Number(1, 100),
    "save": YES_NO,
    "days": Number(0),
}


def _victims(word: str, question: Question) -> Iterator[Creature]:
    _, options, state = question
    traits = {key: options[key] for key in (*_TRAITS, "exhaustion", "hp") if key in options}
    if (named := character_named(word, state)) is None:
        for bonus in _BONUSES.read(word):
            yield Creature(save=dict.fromkeys(ABILITIES, bonus), **traits)
    elif named.dead or (named.down and "hp" not in options):
        raise Refused(f"{named.name} is {'dead' if named.dead else 'down; give hp=N'}")
    else:
        yield replace(named, down=False, **traits)


def _answer(question: Question) -> list[Case]:
    words, options, state = question
    name = AfflictionName().parse(words[0], state)
    flags = [word.lower() for word in words[3:]]
    if len(words) < 3 or words[1].lower() not in VERSUS or not set(flags) <= set(_FLAGS):
        raise Malformed(f"write {USAGE}")
    dc = options.get("dc", defined(state.settings, name).dc)
    advantage, disadvantage = (flag in flags for flag in _FLAGS)
    definition, saves = state.settings.affliction[name], options.get("save", True)
    dose = Dose(definition, "", dc, advantage, disadvantage, saves)
    victims, budget = list(_victims(words[2], question)), Budget(MOST_STEPS_AS_IT_GOES)
    exposures = (Exposure(state, who, name, dose, budget) for who in victims)
    return [each.case(options.get("days"), detailed=len(victims) == 1) for each in exposures]


ODDSMAKER = Oddsmaker(_OPTIONS, _answer, lambda state: affliction_names(state.settings))
