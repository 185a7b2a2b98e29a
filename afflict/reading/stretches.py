"""In which entries each name stood for someone concealed, as the state at a head records it."""

from bisect import bisect_right, insort
from collections.abc import Iterable, Sequence
from itertools import product
from math import inf
from operator import itemgetter

from afflict.engine.history.reader import History
from afflict.events.event import AnyState
from afflict.events.secrets import NEWEST_KEPT, Concealment, Tenure
from afflict.events.wording import folded

IN_SIGHT = Concealment()
_KEPT = {flags: Concealment(*flags) for flags in product((False, True), repeat=2)}

_Stretch = tuple[int, float, Concealment]
"""The first and last entries in which a name stood for someone concealed."""
_first = itemgetter(0)


def together(one: Concealment, other: Concealment) -> Concealment:
    if other is IN_SIGHT:
        return one
    afters = [each.effects_after for each in (one, other) if each.effects_after is not None]
    hidden, secret = one.hidden or other.hidden, one.secret or other.secret
    return Concealment(hidden, secret, min(afters, default=None))


class Stretches:
    """The concealed of one branch, by name. Those who have left are loaded when wanted."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._by_name: dict[str, list[_Stretch]] = {}
        self._edges: list[float] = [0, inf]
        """The entries at which any answer may change."""
        self._departed: list[tuple[list[Tenure], Concealment]] = []
        self._earlier: list[tuple[int, int, int]] = []
        self.in_play: dict[str, tuple[int, Concealment]] = {}
        """By the name that each was added with: the entry that added them, and what is kept."""

    @classmethod
    def at_head(cls, history: History, state: AnyState, seat: str | None) -> "Stretches":
        stretches, secrets = cls(history), state.secrets
        own, firsts = played_by(state, seat), set[int]()
        cast = state.characters.values()
        for who in [who for who in cast if who.hidden or who.secret or who.name in secrets.effects]:
            name, tenures = who.name, secrets.tenures[who.name]
            kept = IN_SIGHT if name in own else _KEPT[who.hidden, who.secret is True]
            if name in secrets.effects:
                kept = secrets.concealment(name, hidden=kept.hidden, secret=kept.secret)
            stretches.in_play[tenures[0].name] = tenures[0].first, kept
            if len(tenures) == 1 and name not in stretches._by_name:
                # This is `add` without its searches, since a cast may hold thousands.
                stretches._by_name[name] = [(tenures[0].first, inf, kept)]
                firsts.add(tenures[0].first)
            else:
                stretches.add(tenures, kept)
        stretches._edges = sorted([*stretches._edges, *firsts])
        stretches._departed, stretches._earlier = secrets.departed[:], secrets.earlier[:]
        return stretches

    def add(self, tenures: Iterable[Tenure], kept: Concealment) -> None:
        for tenure in tenures:
            stretch = tenure.first, tenure.last or inf, kept
            insort(self._by_name.setdefault(tenure.name, []), stretch, key=_first)
            insort(self._edges, tenure.first)
            insort(self._edges, stretch[1] + 1)

    def load(self, number: int) -> tuple[float, float]:
        """Get ready to answer for an entry. Gives the range in which the answers are the same."""
        while self._departed and self._departed[-1][0][-1].last >= number:
            self.add(*self._departed.pop())
        low: float = self._departed[-1][0][-1].last + 1 if self._departed else 0
        high = inf
        for first, last, holder in self._earlier[:]:
            if last < number:
                low = max(low, last + 1)
            elif first > number:
                high = min(high, first)
            else:
                self._earlier.remove((first, last, holder))
                for tenures, kept in self._history.state_at(holder).secrets.departed[:-NEWEST_KEPT]:
                    self.add(tenures, kept)
        place = bisect_right(self._edges, number)
        return max(low, self._edges[place - 1]), min(high, self._edges[place])

    def of(self, name: str, number: int) -> Concealment:
        if stretches := self._by_name.get(name):
            place = bisect_right(stretches, number, key=_first)
            if place and number <= stretches[place - 1][1]:
                return stretches[place - 1][2]
        return IN_SIGHT


class Standing(dict[str, Concealment]):
    """What is kept of whoever bore each name, in a range of entries in which that is the same."""

    def __init__(self, branches: Sequence[Stretches], number: int) -> None:
        self._branches, self._number = branches, number
        lows, highs = zip(*(each.load(number) for each in branches), strict=True)
        self.low, self.high = max(lows), min(highs)

    def __missing__(self, name: str) -> Concealment:
        kept = IN_SIGHT
        for stretches in self._branches:
            kept = together(stretches.of(name, self._number), kept)
        self[name] = kept
        return kept


def played_by(state: AnyState, seat: str | None) -> Sequence[str]:
    """The characters of a seat, which that seat always sees."""
    return state.seats[folded(seat)].characters if seat and folded(seat) in state.seats else ()
