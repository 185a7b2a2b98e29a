"""What is coming if nobody acts. A forecast changes nothing, and knows nothing of the seed."""

from collections.abc import Iterator, Sequence
from importlib import import_module

from afflict.engine.language import limits
from afflict.engine.language.kinds import Duration
from afflict.engine.language.refusals import LimitExceeded
from afflict.engine.prospects import Forecaster, Milestone, Prospect, future_state
from afflict.engine.ruleset import AnyRuleset
from afflict.engine.sheets import timers_of
from afflict.events.event import AnyState, Frozen
from afflict.events.wording import duration
from afflict.reading.moments import state_at
from afflict.reading.narration import Line, moment
from afflict.reading.view import View


class Forecast(Frozen):
    ruleset: str
    time: int
    """The clock that it starts from, in milliseconds."""
    moment: str
    over_ms: int | None
    """How far it looks. None is until everything has ended."""
    characters: dict[str, Prospect]

    def lines(self) -> Iterator[Line]:
        span = "" if self.over_ms is None else f" for {duration(self.over_ms)}"
        yield Line(f"From {self.moment}, if nobody acts{span}:", "command", 0)
        quiet = []
        for name, prospect in self.characters.items():
            if prospect.summary or prospect.timeline or prospect.notes:
                yield Line(name, "summary")
                yield from _prospect_lines(prospect)
            else:
                quiet.append(name)
        if quiet or not self.characters:
            who = quiet[0] if len(quiet) == 1 else "anyone"
            others = " else" if 1 < len(quiet) < len(self.characters) else ""
            yield Line(f"Nothing is coming for {who}{others}.", "quiet")


def _prospect_lines(prospect: Prospect) -> Iterator[Line]:
    for text in prospect.summary:
        yield Line(text, "due", 2)
    for milestone in prospect.timeline:
        when = f"in {duration(milestone.after_ms)}" if milestone.after_ms else "now"
        yield Line(f"[{when}] {milestone.what}", "grave" if milestone.grave else "event", 2)
    if prospect.remedies:
        yield Line("Treated now:", "summary", 2)
    for remedy in prospect.remedies:
        yield Line(f"{remedy.command} → {remedy.result}", "event", 3)
    for note in prospect.notes:
        yield Line(note, "quiet", 2)


def _list_timers(
    ruleset: AnyRuleset, state: AnyState, names: Sequence[str], over_ms: int | None
) -> Iterator[Prospect]:
    for name in names:
        who = state.characters[name]
        timeline = (
            Milestone(due_ms - state.time_ms, what)
            for due_ms, what in timers_of(ruleset, who)
            if over_ms is None or due_ms - state.time_ms <= over_ms
        )
        yield Prospect({}, tuple(ruleset.pending(who, state)), tuple(timeline))


def forecast(
    view: View, name: str | None = None, *, at: int | str | None = None, over: str | None = None
) -> Forecast:
    """For one character or for all, from the head or from `at`, `over` a duration or to the end."""
    with view.lock:
        ruleset, seen = view.ruleset, state_at(view, at)
        state, now_ms, now = future_state(ruleset, seen), seen.time_ms, moment(seen)
    names = list(state.characters) if name is None else [view.name(name, state)]
    over_ms = None if over is None else Duration().parse(over, state)
    if over_ms and state.time_ms + over_ms > limits.CLOCK_MS:
        raise LimitExceeded(f"{over} would take the clock past its limit of 10,000 years")
    forecaster: Forecaster = _list_timers
    if ruleset.forecasts:
        forecaster = import_module(ruleset.forecasts).forecast
    try:
        prospects = dict(zip(names, forecaster(ruleset, state, names, over_ms), strict=True))
    except LimitExceeded as error:
        raise LimitExceeded("too much is coming to forecast; look less far ahead") from error
    return Forecast(ruleset.name, now_ms, now, over_ms, prospects)
