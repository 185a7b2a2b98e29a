"""Exact odds for Lur-Asko: of what a venom does, and of coating a weapon."""

import re

from afflict.engine.chances import Case, Oddsmaker, Question
from afflict.engine.language.refusals import Malformed
from afflict.events.wording import folded
from afflict.rulesets.lur_asko.odds.coatings import COATING_OPTIONS, coating_odds
from afflict.rulesets.lur_asko.odds.venoms import VENOM_OPTIONS, venom_odds


def _answer(question: Question) -> list[Case]:
    coats = folded(question.words[0]) == "coat"
    for key in question.options:
        if (key in COATING_OPTIONS) != coats:
            raise Malformed(
                f"{key}= is for {'a venom' if coats else 'coat'}, not for this question"
            )
    return coating_odds(question) if coats else venom_odds(question)


ODDSMAKER = Oddsmaker(
    COATING_OPTIONS | VENOM_OPTIONS,
    _answer,
    lambda state: ("coat", "A40/B20"),
    re.compile(r"[a-z][0-9]+(?:[/,].*)?", re.IGNORECASE),
)
