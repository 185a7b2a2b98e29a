"""`why`: how a value on a sheet came to be, and what did not happen to it."""

from afflict.engine.sheets import read_key, sheet_of
from afflict.reading.moments import At, locate, state_of
from afflict.reading.view import View
from afflict.why.causes import Story
from afflict.why.explanation import Citation, Explanation, Step
from afflict.why.search import Search

__all__ = ["Citation", "Explanation", "Step", "why"]


def why(view: View, name: str, key: str, *, at: At = None, everything: bool = False) -> Explanation:
    """Explain one key of someone's sheet: its latest changes, or with `everything` all of them."""
    ruleset, moment = view.ruleset, locate(view, at)
    with view.lock:
        state = state_of(view, moment)
        who = state.characters[view.name(name, state)]
        key, value = read_key(ruleset, sheet_of(ruleset, who, state), key)
        reckoning = ruleset.reckon(who, state.settings, key)
        settings, time_ms = ruleset.settings.values(state.settings), state.time_ms
    search = Search(
        view, who.name, key, reckoning.inputs if reckoning else (), everything=everything
    )
    search.run(moment)
    story = Story(view, search, everything=everything)
    steps = tuple(story.steps())
    reckoning_rules = (story.cite(reckoning.rule, settings),) if reckoning else ()
    return Explanation(
        who.name,
        key,
        value,
        moment.entry,
        time_ms,
        steps,
        reckoning.text if reckoning else "",
        reckoning_rules,
        tuple(story.citations),
        search.first_entry,
        search.value_then,
        search.first_entry == 1 and not story.gaps,
    )
