"""A log keeps the definitions that it began with, though its ruleset's own file may change."""

from msgspec.structs import replace

from afflict.engine.language.definitions import holds_definition
from afflict.engine.ruleset import AnyRuleset
from afflict.events.entry import Entry
from afflict.events.event import AnyState
from afflict.events.shared import Began
from afflict.events.state import Value, look_up


def _definitions(ruleset: AnyRuleset, began: Began) -> dict[str, Value]:
    stored = began.settings.items()
    return {key: value for key, value in stored if holds_definition(ruleset.settings, key)}


def keep_definitions(ruleset: AnyRuleset, began: Began, state: AnyState) -> None:
    """Give a new state the log's definitions, so that its first command is decided as it was."""
    replace(began, settings=_definitions(ruleset, began)).reduce(state)


def opening_line(ruleset: AnyRuleset, first: Entry) -> str:
    """A log's first command, with each definition that the command alone would no longer give."""
    began = first.events[0]
    if not isinstance(began, Began) or not (stored := _definitions(ruleset, began)):
        return first.command
    state = ruleset.new_state()
    given = getattr(ruleset.language.parse(first.command, state).command, "settings", {})
    changed = (
        ruleset.settings.show_pair(key, value)
        for key, value in stored.items()
        if key not in given and value != look_up(state.settings, key)
    )
    return " ".join([first.command, *changed])
