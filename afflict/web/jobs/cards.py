"""A character, shaped for drawing. It knows no ruleset, only their interface."""

from itertools import islice

from afflict.engine.language.own_attacks import attacks_of
from afflict.engine.language.words import quoted
from afflict.engine.ruleset import AnyRuleset, Condition
from afflict.engine.sheets import flattened
from afflict.events.event import AnyState, Frozen
from afflict.events.state import Character
from afflict.events.wording import listed, spoken
from afflict.reading.moments import state_at
from afflict.reading.sheets import conditions_of, gauges_of, outlook, sheet_of
from afflict.web.jobs.access import Access
from afflict.web.jobs.bars import Bar, bar

_MOST_BADGES = 40
_MOST_FACTS = 200
_MOST_LETTERS = 300
_SHOWN_AS_TAGS = ("hidden", "secret")


class Badge(Frozen):
    text: str
    key: str
    remedy: str | None
    """The command that would end it."""
    verb: str | None
    unfinished: bool
    """Whether that command ends in an option for the GM to fill in."""
    grave: bool


class Card(Frozen):
    name: str
    word: str
    """The name as a command writes it."""
    hidden: bool
    secret: bool
    benched: bool
    fighting: bool
    out: bool
    """Whether they are down or dead."""
    group: str | None
    seat: str | None
    initiative: int | None
    bars: list[Bar]
    badges: list[Badge]
    due: list[str]


class Attack(Frozen):
    """Its command is the `verb`, then the targets, then the `words`."""

    name: str
    detail: str
    verb: str
    words: str


class Fact(Frozen):
    key: str
    value: str


class Sheet(Frozen):
    card: Card
    attacks: list[Attack]
    facts: list[Fact]


def _short(text: str) -> str:
    return text if len(text) <= _MOST_LETTERS else f"{text[:_MOST_LETTERS]}…"


def _badge(ruleset: AnyRuleset, condition: Condition) -> Badge:
    text, key, command = _short(condition.text), condition.key, condition.remedy
    if command is None:
        return Badge(text, key, None, None, False, condition.grave)
    remedy = ruleset.language.write(command)
    if condition.needs:
        remedy = f"{remedy} {condition.needs}="
    return Badge(text, key, remedy, command.verb, bool(condition.needs), condition.grave)


def card(ruleset: AnyRuleset, who: Character, state: AnyState) -> Card:
    conditions = islice(conditions_of(ruleset, who, state), _MOST_BADGES)
    seats = (seat.name for seat in state.seats.values() if who.name in seat.characters)
    return Card(
        name=who.name,
        word=quoted(who.name),
        hidden=who.hidden,
        secret=who.secret is True and who.appearance is None,
        benched=who.benched,
        fighting=who.fighting,
        out=ruleset.out_of_action(who),
        group=next(iter(who.group), None) if "group" in ruleset.traits.shared else None,
        seat=next(seats, None),
        initiative=state.combat.initiative.get(who.name) if state.combat else None,
        bars=list(filter(None, map(bar, gauges_of(ruleset, who, state)))),
        badges=[
            _badge(ruleset, each)
            for each in conditions
            if each.remedy or each.key not in _SHOWN_AS_TAGS
        ],
        due=outlook(ruleset, who, state, None),
    )


def attacks(ruleset: AnyRuleset, who: Character) -> list[Attack]:
    return [
        Attack(name, _short(words), ruleset.attack, f"{quoted(name)} by={quoted(who.name)}")
        for name, words in attacks_of(who).items()
    ]


def sheet(access: Access, name: str, at: str | None) -> Sheet:
    view = access.view
    state = state_at(view, at)
    who = state.characters[view.name(name, state)]
    values = islice(flattened(sheet_of(view.ruleset, who, state)).items(), _MOST_FACTS)
    facts = [
        Fact(key, _short(listed(value) if isinstance(value, list) else spoken(value)))
        for key, value in values
        if key not in (*_SHOWN_AS_TAGS, "benched")
    ]
    return Sheet(card(view.ruleset, who, state), attacks(view.ruleset, who), facts)
