"""Someone in sight who shares a hidden character's name does not reveal that character."""

from bisect import bisect_right
from collections.abc import Iterator
from operator import itemgetter

from afflict.engine.history.reader import History
from afflict.events.entry import Entry
from afflict.events.event import AnyState
from afflict.events.shared import Added
from afflict.events.wording import folded
from afflict.reading.moments import is_within, spans_between

Hiding = tuple[Entry, list[str]]
"""An entry, and the names that it hides."""

_ENTRIES_WORTH_FOLDING = 200


def namesakes(
    history: History, present: AnyState, hidings: list[Hiding]
) -> Iterator[tuple[str, range]]:
    """For names now in plain sight: the entries in which they stood for someone else, hidden."""
    head = history.head
    ours = {
        entry.number: names
        for entry, names in hidings
        if entry.number <= head and history.hash_of(entry.number).hex() == entry.hash
    }
    spans = spans_between(history, min(ours), head) if ours else []
    # An `add` that is undone and typed again makes someone with the same serial.
    taken_back = {
        entry.number: {event.who for event in entry.events if isinstance(event, Added)}
        for entry, _ in hidings
        if entry.number in ours and not is_within(spans, entry.number)
    }
    replaced = {}
    for number, then in _states_after(history, sorted(ours), len(present.characters)):
        for name in ours[number]:
            if not _same_life(then, present, name) or name in taken_back.get(number, ()):
                replaced[folded(name)] = number
                if number in taken_back:
                    place = bisect_right(spans, number, key=itemgetter(0))
                    standing = spans[place][0] if place < len(spans) else head + 1
                    yield folded(name), range(number, standing)
    for entry in history.entries(min(replaced.values()) + 1) if replaced else ():
        for event in entry.events:
            if isinstance(event, Added) and replaced.get(folded(event.who), head) < entry.number:
                yield folded(event.who), range(entry.number)
                del replaced[folded(event.who)]
        if not replaced:
            break


def _same_life(then: AnyState, present: AnyState, name: str) -> bool:
    key = folded(name)
    serial = present.left_in_sight.get(key) or present.characters[present.names[key]].serial
    return bool(then.characters[name].serial == serial)


def _states_after(
    history: History, numbers: list[int], cast: int
) -> Iterator[tuple[int, AnyState]]:
    """Loading a state costs as much as its cast is large, so near ones are folded towards."""
    walk, reached = history.walk(), 0
    for number in numbers:
        if number - reached > max(cast, _ENTRIES_WORTH_FOLDING):
            walk = history.walk(number)
        yield number, next(state for entry, state in walk if entry.number == number)
        reached = number
