"""The odds of coating a weapon: `coat 12 kind=arrow`, `coat 5-15`, `coat D'Arcy modifier=-2`."""

from fractions import Fraction
from typing import Any

from afflict.engine.chances import Case, Figure, Question, Span, character_named, check_rows
from afflict.engine.language import limits
from afflict.engine.language.kinds import YES_NO, Choice, Kind, Number
from afflict.engine.language.refusals import Malformed, Refused
from afflict.rulesets.lur_asko.coating import die_for, outcome
from afflict.rulesets.lur_asko.settings import TYPES, Settings

USAGE = "coat TN, as in coat 12 or coat 12 kind=arrow proficient=yes"
COATING_OPTIONS: dict[str, Kind[Any]] = {
    "kind": Choice("kind of weapon that takes poison", "melee", "thrown", "arrow", "bolt"),
    "proficient": YES_NO,
    "modifier": Number(-limits.POINTS),
    "types": Number(1, len(TYPES)),
}

_TARGETS = Span(-limits.POINTS, limits.POINTS)


def _attempt(target: int, kind: str, proficient: bool, types: int, settings: Settings) -> Case:
    sides = die_for(kind, settings)
    outcomes = (outcome(target - face, proficient, settings) for face in range(1, sides + 1))
    coated, kept, mishap = (Fraction(sum(each), sides) for each in zip(*outcomes, strict=True))
    cost = (1 - kept) * settings.price * types
    figures = {
        "coated_chance": Figure.chance("chance of a coating", coated),
        "kept_chance": Figure.chance("chance of keeping the container", kept),
        "mishap_chance": Figure.chance("chance of a mishap", mishap),
        "mean_cost": Figure.mean("mean coins an attempt", cost),
        "mean_attempts": Figure.mean("mean attempts a coating", 1 / coated if coated else None),
        "mean_total_cost": Figure.mean("mean coins a coating", cost / coated if coated else None),
    }
    notes = () if coated else ("Below TN 1 no roll succeeds, so the attempts never end.",)
    return Case({"tn": target}, figures, not coated, notes=notes)


def coating_odds(question: Question) -> list[Case]:
    words, options, state = question
    if len(words) != 2:
        raise Malformed(f"write {USAGE}")
    proficient = False
    if (poisoner := character_named(words[1], state)) is None:
        targets = _TARGETS.read(words[1])
    else:
        if poisoner.int is None:
            raise Refused(f"{poisoner.name} has no int to roll against; give a TN instead")
        target, proficient = poisoner.int + poisoner.coat_bonus, poisoner.proficient
        targets = range(target, target + 1)
    check_rows(len(targets))
    proficient, types = options.get("proficient", proficient), options.get("types", 1)
    if types > 1 and not proficient:
        raise Refused("mixed types need proficient=yes")
    kind, modifier = options.get("kind", "melee"), options.get("modifier", 0)
    return [_attempt(tn + modifier, kind, proficient, types, state.settings) for tn in targets]
