"""Exact odds, asked in the words of the table: `odds("poison 13 vs 3", hp=30)`."""

from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from afflict.engine.chances import NobodyNamed, Oddsmaker, Question
from afflict.engine.language.refusals import Malformed, Refused, shortened, unknown
from afflict.engine.language.words import split_pair, split_words, tidy
from afflict.engine.prospects import future_state, use_the_books_tables
from afflict.engine.ruleset import AnyRuleset
from afflict.events.event import AnyState
from afflict.events.state import assign
from afflict.events.wording import folded, joined
from afflict.house_rules import apply_rules, changed_settings
from afflict.odds.answer import Answer
from afflict.reading.view import View
from afflict.rulesets import find_ruleset, working_rulesets

__all__ = ["Answer", "odds"]


def odds(
    question: str,
    *,
    view: View | None = None,
    hp: int | None = None,
    ruleset: str | None = None,
    rule_file: str | Path | None = None,
) -> Answer:
    """Answer a question. A `view` gives its house rules, and characters to ask about by name.

    Options and further house rules are `key=value` words: `freezing 5 vs 3 skill=2 ties=attacker`.
    Unless a `ruleset` is named, the first that knows the question's first word answers it.
    """
    words = split_words(tidy(question).replace(" %", "%"))
    if hp is not None:
        words.append(f"hp={hp}")
    plain = [word for word in words if not split_pair(word)]
    if not plain:
        raise Malformed("ask a question; `afflict odds --help` has examples")
    candidates = _candidates(view, ruleset, rule_file)
    rules, state, notes = next(candidates) if ruleset else _asked(plain[0], candidates)
    oddsmaker = _oddsmaker(rules)
    options = _read_pairs(words, oddsmaker, rules, state)
    try:
        cases = oddsmaker.answer(Question(plain, options, state))
    except NobodyNamed:
        if view is None or not view.player:
            raise
        # A hidden name and an unknown one get the very same answer.
        raise Refused(f"no character of that name; try {joined(state.characters)}") from None
    return Answer.of(" ".join(words), rules.name, changed_settings(rules, state), cases, notes)


@cache
def _oddsmaker(ruleset: AnyRuleset) -> Oddsmaker:
    if ruleset.odds is None:
        raise Refused(f"{ruleset.name} has no exact odds; `afflict simulate` estimates them")
    oddsmaker: Oddsmaker = import_module(ruleset.odds).ODDSMAKER
    return oddsmaker


class _Candidate(NamedTuple):
    """A ruleset that may be asked, with a state of its own."""

    ruleset: AnyRuleset
    state: AnyState
    notes: list[str]


def _candidates(
    view: View | None, name: str | None, rule_file: str | Path | None
) -> Iterator[_Candidate]:
    for ruleset in _rulesets(view, name, rule_file):
        if view is None:
            state, notes = ruleset.new_state(), []
        elif view.ruleset.name == ruleset.name:
            state = future_state(ruleset, view.state())
            notes = use_the_books_tables(ruleset, state) if view.player else []
        else:
            state = ruleset.new_state()
            notes = [f"This is by the {ruleset.name} rules, which the campaign does not use."]
        if rule_file:
            apply_rules(rule_file, ruleset, state)
        yield _Candidate(ruleset, state, notes)


def _rulesets(
    view: View | None, name: str | None, rule_file: str | Path | None
) -> Iterator[AnyRuleset]:
    if name:
        yield find_ruleset(folded(name))
    elif rule_file and view is None:
        raise Malformed("say which ruleset the file of rules is for, with --ruleset NAME")
    else:
        if view is not None and (view.ruleset.odds or rule_file):
            yield view.ruleset
        if not rule_file:
            yield from (each for each in working_rulesets() if each.odds)


def _asked(subject: str, candidates: Iterable[_Candidate]) -> _Candidate:
    subjects: list[str] = []
    for candidate in candidates:
        oddsmaker = _oddsmaker(candidate.ruleset)
        if oddsmaker.knows(subject, candidate.state):
            return candidate
        subjects += oddsmaker.subjects(candidate.state)
    raise unknown("subject of odds", subject, dict.fromkeys(subjects))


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
