"""The events of a very long entry, which would take several times its bytes if all were read."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from operator import eq
from typing import overload

from afflict.events.event import Event

Page = tuple[Event, ...]


class Pages(Sequence[Event]):
    """Stands in for a tuple, and reads each page when it is wanted."""

    def __init__(self, sizes: Iterable[int], read: Callable[[int], Page]) -> None:
        self._starts = list(accumulate(sizes, initial=0))
        self.numbers = range(len(self._starts) - 1)
        self.page = lru_cache(maxsize=2)(read)

    @classmethod
    def measured(cls, numbers: range, read: Callable[[int], Page]) -> "Pages":
        """Pages whose sizes are found by reading each of them now."""
        return cls((len(read(number)) for number in numbers), read)

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[Event]:
        return chain.from_iterable(map(self.page, self.numbers))

    def __reversed__(self) -> Iterator[Event]:
        return chain.from_iterable(reversed(self.page(number)) for number in reversed(self.numbers))

    @overload
    def __getitem__(self, index: int) -> Event: ...

    @overload
    def __getitem__(self, index: slice) -> Page: ...

    def __getitem__(self, index: int | slice) -> Event | Page:
        place = range(len(self))[index]
        if isinstance(place, range):
            number = bisect_right(self._starts, place.start) - 1
            if place and place == range(*self._starts[number : number + 2]):
                return self.page(number)
            return tuple(map(self.__getitem__, place))
        number = bisect_right(self._starts, place) - 1
        return self.page(number)[place - self._starts[number]]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, tuple | Pages):
            return NotImplemented
        return len(self) == len(other) and all(map(eq, self, other))
