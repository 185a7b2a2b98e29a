"""The table at one moment, as one audience's page draws it."""

from heapq import nsmallest
from itertools import islice
from typing import Any

from afflict.actions.permissions import allowed_commands
from afflict.engine.language.words import in_quotes, quoted
from afflict.engine.ruleset import AnyRuleset
from afflict.events.daytime import time_of_day
from afflict.events.event import AnyState, Frozen
from afflict.events.state import Seat
from afflict.events.wording import duration, folded
from afflict.reading.moments import locate, state_of
from afflict.reading.sheets import on_cards
from afflict.reading.times import from_now
from afflict.web.jobs import story
from afflict.web.jobs.access import Access, seats_of
from afflict.web.jobs.cards import Attack, Card, attacks, card
from afflict.web.jobs.stamps import stamp_of

CARDS_ON_A_PAGE = 48
_MOST_LISTED = 24


class Ground(Frozen):
    """The map of those whose cards are shown, in millimetres."""

    positions: list[tuple[str, tuple[int, ...]]]
    reach_mm: int
    huddles: list[list[str]]
    burning: list[str]


class Group(Frozen):
    name: str
    word: str


class SeatedPlayer(Frozen):
    name: str
    characters: list[str]


class Reminder(Frozen):
    text: str
    when: str
    remedy: str


class Table(Frozen):
    player: bool
    seat: str | None
    ruleset: str
    branch: str
    campaign: str
    line: str
    """Differs for another branch or another campaign."""
    head: int
    stamp: str
    """For a write to carry, so that it lands only on this table."""
    branchings: int
    """For the GM: how many branches and switches there have been."""
    clock: str
    daytime: str
    round: int | None
    turn: str | None
    order: list[str]
    may_act: bool
    """Whether this audience plays whoever's turn it is."""
    attacks: list[Attack]
    attack_verb: str | None
    verbs: list[str]
    """The commands that this audience may play."""
    odds_examples: tuple[str, ...]
    """Empty where the ruleset has no odds."""
    manual_dice: bool
    sealed: bool
    latest: story.Latest
    matching: int
    page_size: int
    cards: list[Card]
    benched: list[str]
    groups: list[Group]
    seats: list[SeatedPlayer]
    reminders: list[Reminder]
    ground: Ground | None


def _from_turn(state: AnyState) -> list[str]:
    """The order of combat. One that is too long for a page starts with whoever is acting."""
    if not state.combat:
        return []
    order, turn = state.combat.order, state.combat.turn
    start = order.index(turn) if len(order) > CARDS_ON_A_PAGE and turn in order else 0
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


def _reminders(state: AnyState) -> list[Reminder]:
    soonest = nsmallest(_MOST_LISTED, state.reminders.values(), lambda each: each.timer.due_ms)
    return [
        Reminder(
            each.text,
            f"{from_now(state, each.timer.due_ms)} ({time_of_day(state, each.timer.due_ms)})",
            f"unremind {in_quotes(each.text)}",
        )
        for each in soonest
    ]


def table(access: Access, at: str | None = None, find: str = "", page: int = 0) -> Table:
    view, audience = access.view, access.audience
    ruleset, moment = view.ruleset, locate(view, at)
    state = state_of(view, moment)
    order = _from_turn(state)
    names = list(dict.fromkeys([*order, *(who.name for who in on_cards(state))]))
    benched = [who.name for who in state.characters.values() if who.benched]
    if wanted := folded(find):
        names = [name for name in (*names, *benched) if wanted in folded(name)]
    shown = names[page * CARDS_ON_A_PAGE :][:CARDS_ON_A_PAGE]
    turn = state.combat.turn if state.combat else None
    seat: Seat | None = state.seats.get(folded(audience.seat or ""))
    acting = state.characters.get(turn or "")
    may_act = audience.is_gm or bool(seat and turn in seat.characters)
    return Table(
        player=view.player,
        seat=seat.name if seat else audience.seat,
        ruleset=ruleset.name,
        branch=view.branch_shown,
        campaign=str(access.admitted_to),
        line=f"{access.admitted_to}.{view.history.branch.line}",
        head=view.head,
        stamp=stamp_of(view),
        branchings=0 if view.player else len(view.history.branches.journal),
        clock=duration(state.time_ms),
        daytime=time_of_day(state),
        round=state.combat.round if state.combat else None,
        turn=turn,
        order=order[:CARDS_ON_A_PAGE],
        may_act=may_act,
        attacks=attacks(ruleset, acting) if acting and may_act else [],
        attack_verb=ruleset.attack if ruleset.attack in ruleset.language.commands else None,
        verbs=allowed_commands(access.asker(), ruleset),
        odds_examples=ruleset.odds_examples,
        manual_dice=state.manual_dice,
        sealed=state.seal is not None,
        latest=story.latest(view, moment.entry),
        matching=len(names),
        page_size=CARDS_ON_A_PAGE,
        cards=[card(ruleset, state.characters[name], state) for name in shown],
        benched=benched[:CARDS_ON_A_PAGE],
        groups=[Group(name, quoted(name)) for name in state.group_names()[:_MOST_LISTED]],
        seats=[SeatedPlayer(each.name, each.characters) for each in state.seats.values()],
        reminders=_reminders(state),
        ground=_ground(ruleset, state, shown),
    )


def sheets(access: Access, at: str | None) -> dict[str, Any]:
    return access.view.sheets(at)


def seat_names(access: Access) -> list[str]:
    return [] if access.is_blank else seats_of(access.campaign)
