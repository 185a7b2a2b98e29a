"""Entries as lines that a GM can read aloud."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, groupby, islice
from operator import attrgetter
from typing import Literal, NamedTuple

from afflict.engine.language.refusals import shortened
from afflict.engine.ruleset import AnyRuleset
from afflict.events.combat import RoundStarted, TurnEnded, TurnStarted
from afflict.events.entry import Entry
from afflict.events.event import About, AnyState, Event
from afflict.events.shared import Added, AmountRolled, TimerFired, Waited
from afflict.events.state import Character
from afflict.events.telling import Mergeable
from afflict.events.wording import MINUTE_MS, counted, duration, joined, whole_seconds
from afflict.reading.sheets import conditions_of, in_brief, outlook
from afflict.reading.stand_ins import SOMEONE
from afflict.reading.times import instant, stamp

Style = Literal["command", "event", "grave", "summary", "due", "quiet"]

MOST_LINES = 40
MOST_LINES_IN_A_WAIT = 12
_MOST_NOTABLE = 6
_MOST_OUTLOOKS = 8
_MOST_RECAPPED = 1000
_as_added = attrgetter("serial")
_TURNS = (TurnStarted, TurnEnded)
_PASSING = (Waited, RoundStarted, TurnStarted)


class Line(NamedTuple):
    """Plain text, never markup. Each front end escapes it, and colours it by its style."""

    text: str
    style: Style = "event"
    depth: int = 1


def as_text(lines: Iterable[Line]) -> str:
    """Lines as one text, each indented by its depth."""
    return "\n".join("  " * line.depth + line.text for line in lines)


class Sentence(NamedTuple):
    event: Event
    text: str


def is_wait(entry: Entry) -> bool:
    """From the end, since `Waited` follows all that fell due."""
    return any(isinstance(event, Waited) for event in reversed(entry.events))


def heading(entry: Entry) -> Line:
    return Line(f"{entry.number}. {entry.command}", "command", 0)


def narrate(
    entry: Entry,
    ruleset: AnyRuleset,
    after: AnyState | None = None,
    *,
    full: bool = False,
    brief: bool = False,
) -> Iterator[Line]:
    """What happened. Given the state `after` it, also what falls due next.

    A flood of events becomes a summary for each character, unless `full`. `brief` leaves the
    dice out.
    """
    yield heading(entry)
    waited = is_wait(entry)
    told: Iterable[Sentence] = merged(_sentences(entry.events, after, brief=brief))
    flood = False
    if not full:
        most = MOST_LINES_IN_A_WAIT if waited else MOST_LINES
        told = list(islice(told, most + 1))
        flood = len(told) > most
    if flood:
        yield from _on_the_way(entry.events, after)
    else:
        yield from _by_the_clock(told, after) if waited else map(_line, told)
    unseen_turn = after and after.combat and after.combat.turn == SOMEONE
    if unseen_turn and any(isinstance(event, TurnEnded) for event in entry.events):
        yield Line("Someone's turn.")

    affected = _tolls(entry.events, retell=flood)
    if flood and affected:
        yield _flood_line(entry)
    outlooks = _outlooks(ruleset, after, affected, everyone=waited) if after else {}
    if waited or flood:
        for name, toll in affected.items():
            yield from toll.summary(name, ruleset, after)
            if name in outlooks:
                yield outlooks.pop(name)
    yield from outlooks.values()


def in_short(entry: Entry, ruleset: AnyRuleset, after: AnyState) -> Iterator[Line]:
    """What an entry did to each character, in place of all its events."""
    for name, toll in _tolls(entry.events, retell=True).items():
        yield from toll.summary(name, ruleset, after)


def recap(restored: Entry, ruleset: AnyRuleset, after: AnyState) -> Iterator[Line]:
    """For an undo or a redo: the command that it acted on, and how those concerned now stand."""
    yield Line(f"That was: {shortened(restored.command)}")
    concerned = _tolls(islice(restored.events, _MOST_RECAPPED), retell=False)
    for who in islice(filter(None, map(after.characters.get, concerned)), _MOST_OUTLOOKS):
        yield Line(f"{who.name}: {in_brief(ruleset, who, after)}.", "summary")


def _sentences(
    events: Iterable[Event], after: AnyState | None, *, brief: bool = False
) -> Iterator[Sentence]:
    """What the events say. A round or a turn is announced if it is the last, or is eventful."""
    round_: RoundStarted | None = None
    turn: TurnStarted | TurnEnded | None = None
    for event in events:
        if isinstance(event, _TURNS):
            turn = event
        elif isinstance(event, RoundStarted):
            round_, turn = event, None
        elif isinstance(event, TimerFired):
            turn = None
        elif text := event.tell_briefly() if brief else event.tell():
            yield from _heading(round_, turn)
            round_ = turn = None
            yield Sentence(event, _passed(event, after) if isinstance(event, Waited) else text)
    yield from _heading(round_, turn if isinstance(turn, TurnStarted) else None)


def _passed(wait: Waited, after: AnyState | None) -> str:
    """The event itself cannot tell the time of day, which depends on the state."""
    if after is None:
        return wait.tell()
    passed, left = (
        whole_seconds(ms) if ms > MINUTE_MS else duration(ms)
        for ms in (wait.passed_ms, wait.left_ms)
    )
    now = f"it is now {instant(after, wait.time_ms)}"
    if wait.left_ms:
        return f"Stopped after {passed}, with {left} left; {now}."
    return f"{passed} passes; {now}."


def _heading(round_: RoundStarted | None, turn: Event | None) -> Iterator[Sentence]:
    if round_ and turn:
        yield Sentence(turn, f"Round {round_.round}: {turn.tell()}")
    elif event := round_ or turn:
        yield Sentence(event, event.tell())


def _likeness(sentence: Sentence) -> object:
    event = sentence.event
    if isinstance(event, Added):
        return Added
    if isinstance(event, Mergeable):
        return type(event), event.who, event.time_ms, event.rule
    return sentence.text, event.time_ms


def merged(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    for _, alike in groupby(sentences, _likeness):
        (event, text), *rest = alike
        others = [other for other, _ in rest if isinstance(other, About)]
        if others and isinstance(event, Added):
            text = f"{joined(each.who for each in (event, *others))} enter play."
        elif others and isinstance(event, Mergeable):
            text = event.tell_with([each for each in others if isinstance(each, Mergeable)])
        elif rest:
            text = f"{text.removesuffix('.')} ({len(rest) + 1} times)."
        yield Sentence(event, text)


def _line(sentence: Sentence, prefix: str = "", depth: int = 1) -> Line:
    event, text = sentence
    # A name keeps its spelling, but the word that stands for a hidden one is no name.
    text = f"S{text[1:]}" if text.startswith(SOMEONE) else text
    return Line(prefix + text, "grave" if event.notable and event.alarming else "event", depth)


def _stamp(sentence: Sentence, after: AnyState | None) -> str:
    time_ms = sentence.event.time_ms
    return stamp(after, time_ms) if after else f"[{duration(time_ms)}] "


def _by_the_clock(sentences: Iterable[Sentence], after: AnyState | None) -> Iterator[Line]:
    """Each instant of a wait under its time, and then the wait's own report."""
    sentences, instant_ms = iter(sentences), None
    for sentence in sentences:
        if isinstance(sentence.event, Waited):
            yield from map(_line, chain([sentence], sentences))
        elif sentence.event.time_ms == instant_ms:
            yield _line(sentence, depth=2)
        else:
            instant_ms = sentence.event.time_ms
            yield _line(sentence, _stamp(sentence, after))


def _on_the_way(events: Iterable[Event], after: AnyState | None) -> Iterator[Line]:
    """Of a flood: the roll for its length, each reminder once, and where the clock now stands."""
    passing: dict[type, Event] = {}
    reminders: dict[str, Sentence] = {}
    times: Counter[str] = Counter()
    for event in events:
        if isinstance(event, AmountRolled) and not event.who:
            yield Line(event.tell())
        elif isinstance(event, _PASSING):
            passing.pop(type(event), None)
            passing[type(event)] = event
        elif event.notable and not isinstance(event, About) and (text := event.tell()):
            reminders.setdefault(text, Sentence(event, text))
            times[text] += 1
    for text, first in reminders.items():
        again = f" (and {counted(times[text] - 1, 'more time')})" if times[text] > 1 else ""
        yield _line(Sentence(first.event, text + again), _stamp(first, after))
    yield from map(_line, _sentences(passing.values(), after))


def _flood_line(entry: Entry) -> Line:
    events = counted(len(entry.events), "event")
    return Line(f"In short, of {events} (a full replay tells each):", "quiet")


class _Toll:
    """What an entry did to someone. It keeps only what a summary tells."""

    def __init__(self) -> None:
        self._moved: dict[str, tuple[object, object]] = {}
        self._latest: deque[list[Sentence]] = deque(maxlen=_MOST_NOTABLE)
        """Runs of notable sentences that are told as one."""
        self._runs = 0

    def take(self, event: Event, *, retell: bool) -> None:
        if shift := event.shift():
            what, before, after = shift
            self._moved[what] = self._moved.get(what, (before,))[0], after
        if retell and event.notable and (text := event.tell()):
            sentence = Sentence(event, text)
            if not self._runs or _likeness(sentence) != _likeness(self._latest[-1][0]):
                self._latest.append([])
                self._runs += 1
            self._latest[-1].append(sentence)

    def summary(self, name: str, ruleset: AnyRuleset, after: AnyState | None) -> Iterator[Line]:
        """The values that moved and whatever is grave. Where none moved, how they now stand."""
        who = after.characters.get(name) if after else None
        now = conditions_of(ruleset, who, after) if after and who else []
        moved = self._moved.items()
        changes = [f"{what} {first} → {last}" for what, (first, last) in moved if first != last]
        changes += [condition.text for condition in now if condition.grave or not changes]
        if changes or self._runs:
            yield Line(f"{name}: {', '.join(changes) or 'in short'}.", "summary")
        if earlier := self._runs - len(self._latest):
            yield Line(f"{counted(earlier, 'earlier event')}, then:", "quiet", 2)
        for sentence in merged(chain.from_iterable(self._latest)):
            yield _line(sentence, _stamp(sentence, after), 2)


def _tolls(events: Iterable[Event], *, retell: bool) -> dict[str, _Toll]:
    """For each character to whom something happened. Having a turn is nothing."""
    tolls: defaultdict[str, _Toll] = defaultdict(_Toll)
    for event in events:
        if isinstance(event, About) and event.who and not isinstance(event, _TURNS):
            tolls[event.who].take(event, retell=retell)
    return tolls


def _outlooks(
    ruleset: AnyRuleset, state: AnyState, affected: Collection[str], *, everyone: bool
) -> dict[str, Line]:
    cast: Iterable[Character] = filter(None, map(state.characters.get, affected))
    if everyone:
        others = islice((name for name in state.timed if name not in affected), _MOST_OUTLOOKS)
        cast = chain(cast, sorted(map(state.characters.__getitem__, others), key=_as_added))
    dues = ((who.name, due) for who in cast if (due := outlook(ruleset, who, state)))
    return {
        name: Line(f"Next for {name}: {'; '.join(due)}.", "due")
        for name, due in islice(dues, _MOST_OUTLOOKS)
    }
