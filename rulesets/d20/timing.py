"""Setting an affliction's timers, and counting what comes round so that its dice have keys."""

from typing import NamedTuple

from afflict.engine.rule import Rule, TimerKind
from afflict.events.state import Ref
from afflict.rulesets.d20 import cases
from afflict.rulesets.d20.kinds import TURNS, Span, When
from afflict.rulesets.d20.rolls import roll_length
from afflict.rulesets.d20.rulings import AFFLICTION, TIMING
from afflict.rulesets.d20.state import Case, Creature, Table


class Origin(NamedTuple):
    """Where an effect comes from."""

    key: str
    cause: Ref | None
    case: Case | None = None
    by: str | None = None
    provokes: bool = True
    """Whether its damage sets off fits and saves. That of a fit or of such a save does not."""
    rule: Rule = AFFLICTION


def tick(table: Table, who: Creature, case: Case, what: str, cause: Ref | None) -> Origin:
    count = case.counts.get(what, 0) + 1
    part = {"toll": case.affliction.toll, "repeat": case.affliction.repeat}.get(what)
    rule = TIMING if part and part.when.moment in TURNS else AFFLICTION
    ticked = table.emit(cases.Ticked(who.name, case.name, what, count), rule, cause)
    return Origin(f"{case.key}/{what}/{count}", ticked, case)


def start_when(
    table: Table, who: Creature, kind: TimerKind, name: str, when: When, key: str, cause: Ref | None
) -> None:
    if when.every:
        start_for(table, who, kind, name, when.every, "respite", key, cause)
    elif when.daily:
        table.start_at(kind, who, when.moment, cause, name)
    else:
        table.start(kind, who, table.settings.round_length, cause, name)


def start_for(
    table: Table,
    who: Creature,
    kind: TimerKind,
    name: str,
    span: Span,
    what: str,
    key: str,
    cause: Ref | None,
) -> None:
    length_ms, cause = roll_length(table, who, span, what, key, cause)
    table.start(kind, who, length_ms, cause, name)
