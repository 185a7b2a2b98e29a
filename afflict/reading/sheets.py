"""A character of a projected state as values, phrases and gauges, secret or not."""

from collections import Counter
from typing import Any

from afflict.engine import sheets
from afflict.engine.language.refusals import Refused
from afflict.engine.marking import Unmark
from afflict.engine.ruleset import AnyRuleset, Condition, Gauge, Sheet
from afflict.engine.secrets import Reveal
from afflict.events.event import AnyState
from afflict.events.state import Character
from afflict.events.wording import folded
from afflict.reading.appearance import without_effects
from afflict.reading.times import from_now, status

PARTY = "party"
_MOST_DUE = 4
_MOST_SORTED = 200
"""Past this many timers, finding the first few for every entry would take quadratic time."""


def require_numbers(who: Character) -> None:
    if who.appearance is not None:
        raise Refused(f"{who.name}'s numbers are the GM's secret")


def sheet_of(ruleset: AnyRuleset, who: Character, state: AnyState) -> Sheet:
    if who.appearance is None:
        sheet = sheets.sheet_of(ruleset, who, state)
        if unknown := state.secrets.effects.get(who.name):
            sheet["secret_effects"] = list(unknown.effects)
        return sheet
    return who.appearance | {
        "hidden": False,
        "secret": True,
        "benched": who.benched,
        "group": list(who.group) if "group" in ruleset.traits.shared else [],
        "marks": [mark.label for mark in who.marks.values()],
    }


def conditions_of(ruleset: AnyRuleset, who: Character, state: AnyState) -> list[Condition]:
    """The ruleset's phrases, then the marks, then what the GM is keeping from the players."""
    marks = [
        Condition(mark.label, "marks", Unmark(who.name, mark.label)) for mark in who.marks.values()
    ]
    if who.appearance is not None:
        return [*_as_they_look(ruleset, who, who.appearance), *marks]
    conditions = ruleset.conditions(who, state.settings)
    if unknown := state.secrets.effects.get(who.name):
        seen = ruleset.conditions(without_effects(ruleset, who, unknown), state.settings)
        known = {each.text for each in seen}
        conditions = [
            each if each.text in known else each._replace(text=f"{each.text} (secret)")
            for each in conditions
        ]
        if unknown.effects or unknown.causes:
            marks.append(Condition("unaware", "secret", Reveal((who.name,))))
    if who.secret is True:
        marks.append(Condition("secret numbers", "secret"))
    if who.hidden:
        marks.append(Condition("hidden", "hidden"))
    return [*conditions, *marks]


def _as_they_look(ruleset: AnyRuleset, who: Character, seen: dict[str, Any]) -> list[Condition]:
    fallen = ruleset.out_of_action(who)
    looks = [Condition(f"looks {seen['looks']}", "looks")] if seen["looks"] and not fallen else []
    return looks + [
        Condition(text, "conditions", grave=fallen and text in ("down", "dead"))
        for text in seen["conditions"]
    ]


def in_brief(ruleset: AnyRuleset, who: Character, state: AnyState) -> str:
    phrases = (each.text for each in conditions_of(ruleset, who, state))
    return ", ".join(phrases) or "nothing to see"


def gauges_of(ruleset: AnyRuleset, who: Character, state: AnyState) -> list[Gauge]:
    return ruleset.gauges(who, state.settings) if who.appearance is None else []


def outlook(
    ruleset: AnyRuleset, who: Character, state: AnyState, most: int | None = _MOST_DUE
) -> list[str]:
    """The first few things that fall due for someone, or with `most=None` all of them."""
    due = ruleset.pending(who, state) if who.appearance is None else []
    due += [
        f"{mark.label} ends at the {mark.edge} of {mark.of}'s turn"
        for mark in who.marks.values()
        if mark.edge
    ]
    if len(who.timers) > _MOST_SORTED:
        return [*due, f"{len(who.timers):,} effects by the clock"]
    more = len(due) + len(who.timers) - most if most else 0
    for due_ms, what in sheets.timers_of(ruleset, who, most):
        due.append(f"{what} {from_now(state, due_ms)}")
    told = [
        text if count == 1 else f"{text} (×{count})" for text, count in Counter(due[:most]).items()
    ]
    return [*told, f"and {more} more"] if more > 0 else told


def group_named(typed: str, state: AnyState) -> list[Character]:
    """The members of a group, or nobody where a character has the same name."""
    return [] if state.names.get(folded(typed)) in state.characters else state.group(typed)


def on_cards(state: AnyState) -> list[Character]:
    """Everyone but the benched, with the party first: the group `party`, and whoever is seated."""
    party = {who.name for who in state.group(PARTY)}
    party.update(name for seat in state.seats.values() for name in seat.characters)
    cast = (who for who in state.characters.values() if not who.benched)
    return sorted(cast, key=lambda who: who.name not in party)


def groups_of(ruleset: AnyRuleset, state: AnyState) -> dict[str, list[str]]:
    spellings: dict[str, str] = {}
    groups: dict[str, list[str]] = {}
    for who in state.characters.values() if "group" in ruleset.traits.shared else ():
        for group in who.group:
            groups.setdefault(spellings.setdefault(folded(group), group), []).append(who.name)
    return groups


def sheets_of(ruleset: AnyRuleset, state: AnyState) -> dict[str, Any]:
    """The clock and every character's sheet, ready for JSON."""
    now, combat, cast = status(state), state.combat, state.characters.values()
    return {
        "ruleset": ruleset.name,
        "time": now.time_ms,
        "day": now.day,
        "clock": now.clock,
        "round": now.round,
        "turn": now.turn,
        "order": list(combat.order) if combat else [],
        "initiative": dict(combat.initiative) if combat else {},
        "groups": groups_of(ruleset, state),
        "characters": {who.name: sheet_of(ruleset, who, state) for who in cast},
        "timers": {
            who.name: [due._asdict() for due in sheets.timers_of(ruleset, who)]
            for who in cast
            if who.timers
        },
        "reminders": [
            {"due_ms": each.timer.due_ms, "text": each.text} for each in state.reminders.values()
        ],
    }
