"""Exact odds, asked in the words of the table: `odds("poison 13 vs 3", hp=30)`."""

from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any

from afflict.engine.chances import Oddsmaker, Question
from afflict.engine.language.refusals import Malformed, Refused, shortened, unknown
from afflict.engine.language.words import split_pair, split_words, tidy
from afflict.engine.prospects import future_state
from afflict.engine.ruleset import AnyRuleset
from afflict.events.event import AnyState
from afflict.events.state import assign
from afflict.events.wording import folded
from afflict.house_rules import changed_settings, read_rules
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
    rules, state = _asked(plain[0], _candidates(view, ruleset, rule_file))
    oddsmaker, notes = _oddsmaker(rules), []
    if view is not None and view.ruleset.name != rules.name:
        notes.append(f"This is by the {rules.name} rules, which the campaign does not use.")
    options = _read_pairs(words, oddsmaker, rules, state)
    cases = oddsmaker.answer(Question(plain, options, state))
    return Answer.of(" ".join(words), rules.name, changed_settings(rules, state), cases, notes)


@cache
def _oddsmaker(ruleset: AnyRuleset) -> Oddsmaker:
    if ruleset.odds is None:
        raise Refused(f"{ruleset.name} has no exact odds; `afflict simulate` estimates them")
    oddsmaker: Oddsmaker = import_module(ruleset.odds).ODDSMAKER
    return oddsmaker


def _candidates(
    view: View | None, name: str | None, rule_file: str | Path | None
) -> Iterator[tuple[AnyRuleset, AnyState]]:
    """The rulesets that may be asked, the campaign's first, each with a state of its own."""
    for ruleset in _rulesets(view, name, rule_file):
        if view is not None and view.ruleset.name == ruleset.name:
            state = future_state(ruleset, view.state())
        else:
            state = ruleset.new_state()
        if rule_file:
            _read_pairs(
                split_words(read_rules(rule_file, ruleset)), _oddsmaker(ruleset), ruleset, state
            )
        yield ruleset, state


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


def _asked(
    subject: str, candidates: Iterable[tuple[AnyRuleset, AnyState]]
) -> tuple[AnyRuleset, AnyState]:
    unasked = []
    for ruleset, state in candidates:
        oddsmaker = _oddsmaker(ruleset)
        if oddsmaker.knows(subject, state):
            return ruleset, state
        unasked.append(oddsmaker.subjects(state))
    raise unknown("subject of odds", subject, dict.fromkeys(chain(*unasked)))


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
