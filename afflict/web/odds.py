"""Exact odds, for the campaign's own ruleset only."""

from afflict.engine.refusals import Refused
from afflict.engine.ruleset import AnyRuleset
from afflict.odds import Answer, odds
from afflict.web.answers import Answered, answered
from afflict.web.desk import Desk

_EXAMPLES = {
    "dice-pool": (
        "poison 13 vs 3 hp=30",
        "poison vs 3 hp=30 fell=50%",
        "acid 3-10 vs 1-4",
        "disease 4 vs 3 days=14",
    ),
    "lur-asko": ("coat 12", "coat 12 kind=arrow proficient=yes"),
}


def example_questions(ruleset: AnyRuleset) -> tuple[str, ...]:
    """There are none for a ruleset that has no odds."""
    return _EXAMPLES.get(ruleset.name, ())


def reckon(desk: Desk, question: str, hp: int | None) -> Answered[Answer]:
    ruleset = desk.view.ruleset
    if not (examples := example_questions(ruleset)):
        raise Refused(f"{ruleset.name} has no exact odds; `afflict simulate` estimates them")
    answer = odds(question, view=desk.view, hp=hp)
    if answer.ruleset != ruleset.name:
        raise Refused(f"that is a question for {answer.ruleset}; ask one such as {examples[0]}")
    return answered(answer)
