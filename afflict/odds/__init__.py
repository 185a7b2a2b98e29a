"""Exact odds, asked in the words of the table: `odds("poison 13 vs 3", hp=30)`."""

from importlib import import_module
from typing import Any

from afflict.engine.chances import Oddsmaker, Question
from afflict.engine.language.refusals import Malformed, shortened, unknown
from afflict.engine.language.words import split_pair, split_words, tidy
from afflict.engine.ruleset import AnyRuleset
from afflict.events.event import AnyState
from afflict.events.state import assign
from afflict.events.wording import folded
from afflict.house_rules import changed_settings
from afflict.odds.answer import Answer
from afflict.reading.view import View
from afflict.rulesets import find_ruleset

__all__ = ["Answer", "odds"]

_ODDSMAKERS = {
    "dice-pool": "afflict.rulesets.dice_pool.odds.questions",
    "lur-asko": "afflict.rulesets.lur_asko.odds",
}


def odds(question: str, *, view: View | None = None, hp: int | None = None) -> Answer:
    """Answer a question. A `view` gives its house rules, and characters to ask about by name.

    Options and further house rules are `key=value` words: `freezing 5 vs 3 skill=2 ties=attacker`.
    """
    words = split_words(tidy(question).replace(" %", "%")) + [f"hp={hp}"] * (hp is not None)
    plain = [word for word in words if not split_pair(word)]
    if not plain:
        raise Malformed("ask a question, such as poison 13 vs 3, or coat 12")
    ruleset = find_ruleset("lur-asko" if folded(plain[0]) == "coat" else "dice-pool")
    oddsmaker: Oddsmaker = import_module(_ODDSMAKERS[ruleset.name]).ODDSMAKER
    notes = []
    if view is not None and view.ruleset.name == ruleset.name:
        with view.lock:
            state = ruleset.unpack_state(ruleset.pack_state(view.state()))
    else:
        state = ruleset.new_state()
        if view is not None:
            notes.append(f"This is by the {ruleset.name} rules, which the campaign does not use.")
    options = _read_pairs(words, oddsmaker, ruleset, state)
    cases = oddsmaker.answer(Question(plain, options, state))
    return Answer.of(" ".join(words), ruleset.name, changed_settings(ruleset, state), cases, notes)


def _read_pairs(
    words: list[str], oddsmaker: Oddsmaker, ruleset: AnyRuleset, state: AnyState
) -> dict[str, Any]:
    """The question's options. Any settings among them go into the state."""
    options = {}
    for typed, value in filter(None, map(split_pair, words)):
        key = folded(typed)
        if key in options:
            raise Malformed(f"{shortened(typed)} is given twice")
        if key in oddsmaker.options:
            options[key] = oddsmaker.options[key].parse(value, state)
        elif key in ruleset.settings:
            key = ruleset.settings.parse_key(typed, state)
            assign(state.settings, key, ruleset.settings.kind(key).parse(value, state))
        else:
            choices = [*oddsmaker.options, *ruleset.settings.choices(state)]
            raise unknown("option or setting", typed, choices)
    return options
