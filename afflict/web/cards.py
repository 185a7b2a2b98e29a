"""The table at one moment, shaped for drawing. It knows no ruleset, only their interface."""

from itertools import islice
from typing import Any

from afflict.engine.language.words import quoted
from afflict.engine.ruleset import AnyRuleset, Condition
from afflict.engine.sheets import flattened, sheet_of
from afflict.events.event import AnyState, Frozen
from afflict.events.state import Character
from afflict.events.wording import duration, folded, listed, spoken
from afflict.reading.moments import state_at
from afflict.reading.narration import outlook
from afflict.web.bars import Bar, bar
from afflict.web.desk import Desk
from afflict.web.typing_aids import form_verbs

CARDS_ON_A_PAGE = 48
_MOST_IN_ORDER = 24
_MOST_SPANS = 60
_MOST_LETTERS = 300


class Badge(Frozen):
    text: str
    key: str
    remedy: str | None
    """The command that would end it."""
    unfinished: bool
    """Whether that command ends in an option for the GM to fill in."""
    grave: bool


class Fact(Frozen):
    key: str
    value: str
    featured: bool
    """A list, such as gear, that no badge tells."""


class Card(Frozen):
    name: str
    word: str
    """The name as a command writes it."""
    hidden: bool
    bars: list[Bar]
    badges: list[Badge]
    due: list[str]
    facts: list[Fact]


class Ground(Frozen):
    """The map of those whose cards are shown, in millimetres."""

    positions: list[tuple[str, tuple[int, ...]]]
    reach_mm: int
    huddles: list[list[str]]
    burning: list[str]


class Table(Frozen):
    player: bool
    ruleset: str
    branch: str
    head: int
    clock: str
    round: int | None
    turn: str | None
    order: list[str]
    verbs: list[str]
    form_verbs: list[str]
    """The commands that the page offers a form for."""
    odds_examples: tuple[str, ...]
    """Empty where the ruleset has no odds."""
    standing: list[tuple[int, int]]
    """The latest ranges of entries that are in effect. Those between them were undone."""
    cast_now: int
    """How many are in play at the last entry."""
    matching: int
    page_size: int
    cards: list[Card]
    ground: Ground | None


def _short(text: str) -> str:
    return text if len(text) <= _MOST_LETTERS else f"{text[:_MOST_LETTERS]}…"


def _badge(ruleset: AnyRuleset, condition: Condition) -> Badge:
    remedy = ruleset.language.write(condition.remedy) if condition.remedy else None
    if unfinished := bool(remedy and condition.needs):
        remedy = f"{remedy} {condition.needs}="
    return Badge(_short(condition.text), condition.key, remedy, unfinished, condition.grave)


def _card(ruleset: AnyRuleset, who: Character, state: AnyState) -> Card:
    settings = state.settings
    bars = list(filter(None, map(bar, ruleset.gauges(who, settings))))
    badges = [_badge(ruleset, each) for each in islice(ruleset.conditions(who, settings), 40)]
    told = {badge.key for badge in badges}
    facts = [
        _fact(ruleset, key, value, told)
        for key, value in islice(flattened(sheet_of(ruleset, who, state)).items(), 100)
    ]
    due = outlook(ruleset, who, state)
    return Card(who.name, quoted(who.name), who.hidden, bars, badges, due, facts)


def _fact(ruleset: AnyRuleset, key: str, value: Any, told: set[str]) -> Fact:
    if not isinstance(value, list):
        return Fact(key, _short(spoken(value)), False)
    featured = bool(value) and key not in told and key not in ruleset.traits
    return Fact(key, _short(listed(value)), featured)


def _from_turn(state: AnyState, most: int) -> list[str]:
    """The order of combat. One that is too long to show whole starts with whoever is acting."""
    if not state.combat:
        return []
    order, turn = state.combat.order, state.combat.turn
    start = order.index(turn) if len(order) > most and turn in order else 0
    return order[start:] + order[:start]


def _ground(ruleset: AnyRuleset, state: AnyState, shown: list[str]) -> Ground | None:
    scene, names = ruleset.scene(state), set(shown)
    if scene is None:
        return None
    huddles = ([name for name in huddle if name in names] for huddle in scene.huddles)
    return Ground(
        [(name, scene.positions[name]) for name in shown if name in scene.positions],
        scene.reach_mm,
        list(islice((huddle for huddle in huddles if len(huddle) > 1), CARDS_ON_A_PAGE)),
        [name for name in scene.burning if name in names],
    )


def table(desk: Desk, at: str | None, find: str, page: int) -> Table:
    view = desk.view
    state = state_at(view, at)
    names = list(dict.fromkeys([*_from_turn(state, CARDS_ON_A_PAGE), *state.characters]))
    if wanted := folded(find):
        names = [name for name in names if wanted in folded(name)]
    shown = names[page * CARDS_ON_A_PAGE :][:CARDS_ON_A_PAGE]
    return Table(
        view.player,
        view.ruleset.name,
        view.projection.text(view.branch),
        view.head,
        duration(state.time_ms),
        state.combat.round if state.combat else None,
        state.combat.turn if state.combat else None,
        _from_turn(state, _MOST_IN_ORDER)[:_MOST_IN_ORDER],
        list(view.ruleset.language.commands),
        form_verbs(view.ruleset),
        view.ruleset.odds_examples,
        list(islice(view.history.spans_in_effect(view.head), _MOST_SPANS)),
        len(view.state().characters),
        len(names),
        CARDS_ON_A_PAGE,
        [_card(view.ruleset, state.characters[name], state) for name in shown],
        _ground(view.ruleset, state, shown),
    )


def sheets(desk: Desk, at: str | None) -> dict[str, Any]:
    return desk.view.sheets(at)
