"""Exact odds, for the campaign's own ruleset only."""

from afflict.engine.language.refusals import Refused
from afflict.odds import Answer, odds
from afflict.web.answers import Answered, answered
from afflict.web.desk import Desk


def reckon(desk: Desk, question: str, hp: int | None) -> Answered[Answer]:
    ruleset = desk.view.ruleset
    if not (examples := ruleset.odds_examples):
        raise Refused(f"{ruleset.name} has no exact odds; `afflict simulate` estimates them")
    answer = odds(question, view=desk.view, hp=hp)
    if answer.ruleset != ruleset.name:
        raise Refused(f"that is a question for {answer.ruleset}; ask one such as {examples[0]}")
    return answered(answer)
