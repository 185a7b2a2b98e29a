"""How things stand: the order of a fight, everyone in brief, and one character in full."""

from collections.abc import Iterator
from heapq import nsmallest
from typing import NamedTuple

from afflict.engine.ruleset import AnyRuleset
from afflict.engine.sheets import flattened
from afflict.events.daytime import time_of_day
from afflict.events.event import AnyState
from afflict.events.state import Character
from afflict.events.wording import joined, spoken
from afflict.reading.narration import Line
from afflict.reading.sheets import in_brief, on_cards, outlook, sheet_of
from afflict.reading.times import from_now, moment

_MOST_IN_THE_ORDER = 30
_MOST_REMINDERS = 8
_SAID_ELSEWHERE = ("hidden", "secret", "benched", "marks", "looks", "conditions", "secret_effects")


class Place(NamedTuple):
    """Someone's place in the turn order."""

    name: str
    acting: bool
    fallen: bool
    initiative: int | None


def places(ruleset: AnyRuleset, state: AnyState, part: slice = slice(None)) -> list[Place]:
    if not (combat := state.combat):
        return []
    return [
        Place(
            name,
            name == combat.turn,
            ruleset.out_of_action(state.characters[name]),
            combat.initiative.get(name),
        )
        for name in combat.order[part]
    ]


def order_line(ruleset: AnyRuleset, state: AnyState) -> str:
    """`John ▸Ogre †Imp1 Mira`, with the one who acts and the fallen marked. Empty out of combat."""
    if not (combat := state.combat):
        return ""
    count = len(combat.order)
    first = max(min(combat.place - 1, count - _MOST_IN_THE_ORDER), 0)
    last = first + _MOST_IN_THE_ORDER
    words = [
        f"{'▸' if place.acting else ''}{'†' if place.fallen else ''}{place.name}"
        for place in places(ruleset, state, slice(first, last))
    ]
    return f"{'… ' if first else ''}{' '.join(words)}{' …' if last < count else ''}"


def reminders(state: AnyState) -> list[Line]:
    """The GM's next few reminders."""
    soonest = nsmallest(_MOST_REMINDERS, state.reminders.values(), lambda each: each.timer.due_ms)
    lines = []
    for reminder in soonest:
        due_ms = reminder.timer.due_ms
        when = f"{from_now(state, due_ms)} ({time_of_day(state, due_ms)})"
        lines.append(Line(f"Reminder {when}: {reminder.text}", "due"))
    if more := len(state.reminders) - len(soonest):
        lines.append(Line(f"And {more:,} more reminders.", "quiet"))
    return lines


def overview(ruleset: AnyRuleset, state: AnyState) -> list[Line]:
    """The time, the order, a line for each character with the party first, and the reminders."""
    lines = [Line(f"At {moment(state)}:", "summary", 0)]
    if state.combat:
        lines.append(Line(f"Order: {order_line(ruleset, state)}"))
    for who in on_cards(state):
        due = "; ".join(outlook(ruleset, who, state))
        coming = f" Next: {due}." if due else ""
        lines.append(Line(f"{who.name}: {in_brief(ruleset, who, state)}.{coming}"))
    lines += reminders(state)
    if benched := [who.name for who in state.characters.values() if who.benched]:
        lines.append(Line(f"Benched: {joined(benched)}.", "quiet"))
    return lines


def character_lines(ruleset: AnyRuleset, who: Character, state: AnyState) -> list[Line]:
    """Someone's whole sheet, and all that falls due for them."""
    benched = " (benched)" if who.benched else ""
    return [
        Line(f"{who.name}{benched}, at {moment(state)}:", "summary", 0),
        Line(f"Now: {in_brief(ruleset, who, state)}."),
        *(Line(f"Next: {due}.", "due") for due in outlook(ruleset, who, state, None)),
        *_values(ruleset, who, state),
    ]


def _values(ruleset: AnyRuleset, who: Character, state: AnyState) -> Iterator[Line]:
    for key, value in sheet_of(ruleset, who, state).items():
        if key in _SAID_ELSEWHERE or value in (None, [], {}):
            continue
        if isinstance(value, dict):
            table = ruleset.traits.rows(key)
            rows = (
                _shown(cell) if table and row == table.bare else f"{row} {_shown(cell)}"
                for row, cell in flattened(value).items()
            )
            yield Line(f"{key}: {', '.join(rows)}")
        else:
            yield Line(f"{key}: {_shown(value)}")


def _shown(value: object) -> str:
    if isinstance(value, list):
        return spoken([_shown(each) for each in value])
    return str(value).removesuffix(".0") if isinstance(value, float) else spoken(value)
