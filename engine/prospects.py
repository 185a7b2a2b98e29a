"""What a ruleset's forecasts are made of.

The module that `Ruleset.forecasts` names has one function, of the type `Forecaster`.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from afflict.engine.dice import TypedDice
from afflict.engine.game import Game
from afflict.engine.language.words import quoted, tidy, unquoted
from afflict.engine.ruleset import AnyRuleset
from afflict.engine.sheets import timers_of
from afflict.engine.table import Table
from afflict.events.event import AnyState, Frozen
from afflict.events.secrets import Secrets
from afflict.events.state import Character
from afflict.events.wording import MINUTE_MS, counted, duration, folded, whole_seconds

MOST_ROUNDS_COUNTED = 100
"""In combat, a longer time is told by the clock."""


class Milestone(Frozen):
    after_ms: int
    """Counted from the moment of the forecast."""
    what: str
    grave: bool = False
    when: str = ""
    """In words. It is filled in after the ruleset has given the milestone."""


class Remedy(Frozen):
    command: str
    """A line of the language, to be played now."""
    result: str
    figures: dict[str, float | None] = {}


class Prospect(Frozen):
    """What is coming for one character."""

    figures: dict[str, float | None] = {}
    summary: tuple[str, ...] = ()
    """The figures in words."""
    timeline: tuple[Milestone, ...] = ()
    remedies: tuple[Remedy, ...] = ()
    notes: tuple[str, ...] = ()
    """What it assumes, or leaves out."""


Forecaster = Callable[[AnyRuleset, AnyState, Sequence[str], int | None], Iterable[Prospect]]
"""A prospect for each name, over so many milliseconds or else to the end. It may spoil the state,
which is a copy with no seed."""


class Turn(NamedTuple):
    """When someone's turns come, if the order stays as it is."""

    ahead: int
    """How many turns from now: 0 for the present one, and less for one that has ended."""
    this_round_ms: int
    """Now, for the present turn and for a place in the round that the clock has passed."""
    next_round_ms: int
    """Each later turn comes a round after this one."""


def turns(state: AnyState) -> dict[str, Turn]:
    if (combat := state.combat) is None:
        return {}
    length_ms, now_ms, found = state.settings.round_length, state.time_ms, {}
    next_start_ms = max(combat.round_start_ms + length_ms, now_ms)
    for place, name in enumerate(combat.order):
        offset_ms, ahead = length_ms * place // len(combat.order), place - combat.place
        start_ms = max(combat.round_start_ms + offset_ms, now_ms) if ahead else now_ms
        found[name] = Turn(ahead, start_ms, next_start_ms + offset_ms)
    return found


def time_span(state: AnyState, after_ms: int) -> str:
    """How long from now: `3 rounds` or whole minutes in combat, and `1m30s` outside it."""
    if not state.combat:
        return whole_seconds(after_ms)
    if (rounds := -(-after_ms // state.settings.round_length)) <= MOST_ROUNDS_COUNTED:
        return counted(rounds, "round")
    return duration(-(-after_ms // MINUTE_MS) * MINUTE_MS)


def timers_within(
    ruleset: AnyRuleset, state: AnyState, who: Character, over_ms: int | None
) -> tuple[Milestone, ...]:
    """Someone's timers as a timeline."""
    due = (Milestone(due_ms - state.time_ms, what) for due_ms, what in timers_of(ruleset, who))
    return tuple(each for each in due if over_ms is None or each.after_ms <= over_ms)


def present_name(typed: str, state: AnyState) -> str:
    """A name as typed, or if its bearer has been renamed, what they are called now."""
    key = folded(unquoted(tidy(typed)))
    return typed if key in state.names or key not in state.renamed else quoted(state.renamed[key])


def future_state(ruleset: AnyRuleset, seen: AnyState) -> AnyState:
    """A copy of a state to play on, with no seed, and as if those out of view were not there.

    It leaves out the tables that grow with the log, which tell only of the past.
    """
    names = {folded(name): name for name in seen.characters}
    secrets = Secrets(effects=seen.secrets.effects, tenures=seen.secrets.tenures)
    present = replace(seen, seed=0, names=names, secrets=secrets, renamed={}, occurrences={})
    state = ruleset.unpack_state(ruleset.pack_state(present))
    combat = state.combat
    if combat and not combat.order:
        state.combat = None
    elif combat and combat.turn not in combat.order:
        combat.place = 0  # The turn goes to the last in view whose place the clock has reached.
        begun = (name for name, turn in turns(state).items() if turn.this_round_ms == state.time_ms)
        *earlier, combat.turn = begun
        combat.place = len(earlier)
    return state


def use_the_books_tables(ruleset: AnyRuleset, state: AnyState) -> list[str]:
    """Fill in the tables of settings that the players' state lacks. Gives a note for each."""
    book, notes = ruleset.settings_type(), []
    for table in ruleset.secrecy.gm_settings:
        if rows := getattr(book, table, None):
            setattr(state.settings, table, rows)
            notes.append(f"Each {table} is taken as the book has it; the GM's may differ.")
    return notes


def scratch_table(ruleset: AnyRuleset, state: AnyState) -> Table[Any, Any]:
    """A table for running the real rules on a copy. Nothing is logged, and no die is rolled."""
    state.manual_dice, state.reminders = True, {}
    return Game(ruleset, state).table(state.entry + 1, TypedDice())
