"""`why`: how a value on a sheet came to be, and what did not happen to it."""

from afflict.engine.language.words import tidy, unquoted
from afflict.engine.sheets import read_key
from afflict.events.event import AnyState
from afflict.events.wording import folded
from afflict.reading.moments import At, locate, seen_state, true_state
from afflict.reading.sheets import require_numbers, sheet_of
from afflict.reading.view import View
from afflict.why.causes import Story
from afflict.why.citations import Citations
from afflict.why.explanation import ACCOUNT, Citation, Explanation, Step
from afflict.why.search import Search
from afflict.why.timing import Timing
from afflict.why.watch import Watch

__all__ = ["Citation", "Explanation", "Step", "why"]


def why(view: View, name: str, key: str, *, at: At = None, everything: bool = False) -> Explanation:
    """Explain one key of someone's sheet: its latest changes, or with `everything` all of them."""
    ruleset, moment = view.ruleset, locate(view, at)
    whole = true_state(view.history, moment)
    state = seen_state(view, moment, whole)
    who = state.characters[_name_at(view, name, moment.entry, state)]
    if folded(key) != "marks":
        require_numbers(who)
    key, value = read_key(ruleset, sheet_of(ruleset, who, state), key)
    reckoning = ruleset.reckon(who, state.settings, key)

    inputs = reckoning.inputs if reckoning else ()
    timing = Timing(whole)
    watch = Watch(view, whole.characters[who.name].serial, key, inputs, moment, timing)
    origin = whole.secrets.tenures[who.name][0].first or moment.entry
    search = Search(view.history, watch, origin, moment.entry)
    if everything:
        search.find_all()
    else:
        search.find_latest()

    timing.note(moment.entry, whole.time_ms, whole)
    citations = Citations(view, watch.settings)
    story = Story(view, citations, timing, everything=everything)
    steps = tuple(story.steps(search))
    settings = ruleset.settings.values(state.settings)
    reckoning_rules = (citations.cite(reckoning.rule, settings),) if reckoning else ()
    told_from = max((gap.last[0] for gap in search.gaps), default=0) + 1
    earlier = [each for each in steps if each.entry < told_from and each.role in ACCOUNT]
    return Explanation(
        name=who.name,
        key=key,
        value=value,
        entry=moment.entry,
        time_ms=state.time_ms,
        steps=steps,
        reckoning=reckoning.text if reckoning else "",
        reckoning_rules=reckoning_rules,
        rules=tuple(citations.cited),
        looked_back_to=told_from,
        value_then=earlier[-1].value if earlier else None,
        when=timing.when(moment.entry, whole.time_ms),
        complete=not search.gaps and not story.shortened,
    )


def _name_at(view: View, typed: str, number: int, state: AnyState) -> str:
    """Whoever has a name in a state. Failing that, whoever had it before or has it at the head."""
    key = folded(unquoted(tidy(typed)))
    if state.names.get(key) in state.characters:
        return state.names[key]
    if state.renamed.get(key) in state.characters:
        return state.renamed[key]
    present = view.history.state_at(view.head)
    seen = view.projection.glimpse(present)
    if (name := seen.names.get(key, "")) in seen.characters:
        names = [each.name for each in present.secrets.tenures[name] if each.first <= number]
        if names and names[-1] in state.characters:
            return names[-1]
    return view.name(typed, state)
