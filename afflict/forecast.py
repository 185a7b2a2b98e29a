"""What is coming if nobody acts. A forecast changes nothing, and knows nothing of the seed."""

from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module

from msgspec.structs import replace

from afflict.engine.language import limits
from afflict.engine.language.durations import Duration
from afflict.engine.language.refusals import LimitExceeded
from afflict.engine.language.words import tidy, unquoted
from afflict.engine.marking import mark_lapses, mark_runs_out
from afflict.engine.prospects import (
    MOST_ROUNDS_COUNTED,
    Forecaster,
    Milestone,
    Prospect,
    future_state,
    present_name,
    time_span,
    timers_within,
    turns,
)
from afflict.engine.ruleset import AnyRuleset
from afflict.events.event import AnyState, Frozen
from afflict.events.state import Character
from afflict.events.wording import duration, folded, joined
from afflict.reading.moments import state_at
from afflict.reading.narration import Line
from afflict.reading.sheets import group_named, on_cards, require_numbers
from afflict.reading.times import instant, moment, round_at
from afflict.reading.view import View


class Forecast(Frozen):
    ruleset: str
    time: int
    """The clock that it starts from, in milliseconds."""
    moment: str
    over_ms: int | None
    """How far it looks. None is until everything has ended."""
    characters: dict[str, Prospect]
    reminders: tuple[Milestone, ...] = ()
    """For the GM only."""
    benched: tuple[str, ...] = ()
    withheld: tuple[str, ...] = ()
    """Those who are left out because their numbers are secret."""

    def lines(self) -> Iterator[Line]:
        span = "" if self.over_ms is None else f" for {duration(self.over_ms)}"
        yield Line(f"From {self.moment}, if nobody acts{span}:", "command", 0)
        quiet = []
        for name, prospect in self.characters.items():
            if prospect.summary or prospect.timeline or prospect.notes:
                yield Line(f"{name} (benched)" if name in self.benched else name, "summary")
                yield from _prospect_lines(prospect)
            else:
                quiet.append(name)
        if self.withheld:
            yield Line(f"There is no telling for {joined(self.withheld)}.", "quiet")
        if len(quiet) == 1:
            yield Line(f"Nothing is coming for {quiet[0]}.", "quiet")
        elif len(quiet) == len(self.characters) and not self.withheld:
            yield Line("Nothing is coming for anyone.", "quiet")
        elif quiet:
            yield Line("Nothing is coming for anyone else.", "quiet")
        if self.reminders:
            yield Line("Reminders", "summary")
            yield from map(_milestone_line, self.reminders)


def _milestone_line(milestone: Milestone) -> Line:
    return Line(f"[{milestone.when}] {milestone.what}", "grave" if milestone.grave else "event", 2)


def _prospect_lines(prospect: Prospect) -> Iterator[Line]:
    for text in prospect.summary:
        yield Line(text, "due", 2)
    yield from map(_milestone_line, prospect.timeline)
    if prospect.remedies:
        yield Line("Treated now:", "summary", 2)
    for remedy in prospect.remedies:
        yield Line(f"{remedy.command} → {remedy.result}", "event", 3)
    for note in prospect.notes:
        yield Line(note, "quiet", 2)


def _when(state: AnyState, after_ms: int) -> str:
    """In combat, the first turn that has not begun before then. Outside it, the time of day."""
    if not after_ms:
        return "now"
    combat, length_ms, due_ms = state.combat, state.settings.round_length, state.time_ms + after_ms
    if combat is None or after_ms > MOST_ROUNDS_COUNTED * length_ms:
        return f"in {time_span(state, after_ms)}, {instant(state, due_ms)}"
    size, offset_ms = len(combat.order), (due_ms - combat.round_start_ms) % length_ms
    later, place = divmod(-(-offset_ms * size // length_ms), size)
    return f"round {round_at(state, due_ms) + later}, {combat.order[place]}'s turn"


def _dated(state: AnyState, milestones: Iterable[Milestone]) -> tuple[Milestone, ...]:
    in_order = sorted(milestones, key=lambda each: each.after_ms)
    return tuple(replace(each, when=_when(state, each.after_ms)) for each in in_order)


def _reminders(state: AnyState) -> Iterator[Milestone]:
    for reminder in state.reminders.values():
        again = f" (every {duration(reminder.every_ms)})" if reminder.every_ms else ""
        yield Milestone(reminder.timer.due_ms - state.time_ms, f"{reminder.text}{again}")


def _take_marks(state: AnyState, who: Character) -> tuple[list[Milestone], list[str]]:
    """When someone's marks end, and those with no end. The ruleset is left none of their timers."""
    ending, lasting = [], []
    for key, mark in who.marks.items():
        timers = [who.timers.pop(kind.key(key), None) for kind in (mark_runs_out, mark_lapses)]
        ends_ms = [timer.due_ms for timer in timers if timer]
        if mark.of and (turn := turns(state).get(mark.of)):
            this_round = turn.ahead > 0 or (mark.begun and turn.ahead == 0)
            ends_ms.append(turn.this_round_ms if this_round else turn.next_round_ms)
        if ends_ms:
            ending.append(Milestone(min(ends_ms) - state.time_ms, f"The mark {mark.label} ends."))
        else:
            lasting.append(f"Marked {mark.label}, with no end in sight.")
    return ending, lasting


def _list_timers(
    ruleset: AnyRuleset, state: AnyState, names: Sequence[str], over_ms: int | None
) -> Iterator[Prospect]:
    for who in (state.characters[name] for name in names):
        timeline = timers_within(ruleset, state, who, over_ms)
        yield Prospect({}, tuple(ruleset.pending(who, state)), timeline)


def _named(view: View, typed: str, seen: AnyState) -> Character:
    """Someone in a state, who may be asked for by an earlier name or by a later one."""
    typed = present_name(typed, seen)
    cast: dict[str, Character] = seen.characters
    if (key := folded(unquoted(tidy(typed)))) not in seen.names:
        present = view.state()
        later = present.characters.get(present.names.get(key, ""))
        for who in cast.values():
            if later and who.serial == later.serial:
                return who
    return cast[view.name(typed, seen)]


def forecast(
    view: View, name: str | None = None, *, at: int | str | None = None, over: str | None = None
) -> Forecast:
    """For a character, a group or all, from the head or `at`, `over` a duration or to the end."""
    ruleset, seen = view.ruleset, state_at(view, at)
    if name is None:
        cast = [*on_cards(seen), *(who for who in seen.characters.values() if who.benched)]
    elif group := group_named(name, seen):
        cast = group
    else:
        cast = [_named(view, name, seen)]
        require_numbers(cast[0])
    over_ms = None if over is None else Duration().parse(over, seen)
    if over_ms and seen.time_ms + over_ms > limits.CLOCK_MS:
        raise LimitExceeded(f"{over} would take the clock past its limit of 10,000 years")

    def in_time(milestones: Iterable[Milestone]) -> list[Milestone]:
        return [each for each in milestones if over_ms is None or each.after_ms <= over_ms]

    # The ruleset may spoil the copy that it is given, so times are told from another.
    now, state = future_state(ruleset, seen), future_state(ruleset, seen)
    marks = {who.name: _take_marks(now, who) for who in state.characters.values()}
    names = [who.name for who in cast if who.appearance is None]
    forecaster: Forecaster = _list_timers
    if ruleset.forecasts:
        forecaster = import_module(ruleset.forecasts).forecast
    try:
        prospects = dict(zip(names, forecaster(ruleset, state, names, over_ms), strict=True))
    except LimitExceeded as error:
        raise LimitExceeded("too much is coming to forecast; look less far ahead") from error
    for each, prospect in prospects.items():
        (ending, lasting), notes = marks[each], prospect.notes
        if (unknown := seen.secrets.effects.get(each)) and unknown.effects:
            notes += ("This counts an effect that is secret from the players.",)
        timeline = _dated(now, [*prospect.timeline, *in_time(ending)])
        summary = (*prospect.summary, *lasting)
        prospects[each] = replace(prospect, summary=summary, timeline=timeline, notes=notes)
    return Forecast(
        ruleset.name,
        seen.time_ms,
        moment(seen),
        over_ms,
        prospects,
        _dated(now, in_time(_reminders(seen))) if name is None else (),
        tuple(who.name for who in cast if who.benched),
        tuple(who.name for who in cast if who.appearance is not None),
    )
