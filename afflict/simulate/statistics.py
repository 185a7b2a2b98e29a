"""From counts to means, percentiles and 95% confidence intervals."""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from itertools import accumulate
from math import sqrt

from msgspec.structs import replace

from afflict.engine.chances import percent
from afflict.events.event import Frozen
from afflict.simulate.tally import Seen

_Z = 1.959964
Interval = tuple[float, float]


class Share(Frozen):
    """The runs that ended with one value."""

    value: int | str
    runs: int
    share: float
    ci95: Interval
    seed: int | None
    """One of them, to replay, if there are any."""


class Statistic(Frozen):
    """How one key of a sheet ended. Yes counts as 1, so the mean of a yes or no is its chance."""

    runs: int
    mean: float | None = None
    """None, like the rest, for a key that holds only words."""
    ci95: Interval | None = None
    sd: float | None = None
    min: int | None = None
    p5: int | None = None
    median: int | None = None
    p95: int | None = None
    max: int | None = None
    is_chance: bool = False
    values: tuple[Share, ...] = ()
    words: tuple[Share, ...] = ()

    @property
    def varies(self) -> bool:
        return len(self.values) > 1 or any(word.runs < self.runs for word in self.words)


def wilson(hits: int, runs: int) -> Interval:
    """Wilson's interval. Unlike the normal approximation, it holds for a share near 0 or 1."""
    centre = (hits + _Z**2 / 2) / (runs + _Z**2)
    margin = _Z * sqrt(hits * (runs - hits) / runs + _Z**2 / 4) / (runs + _Z**2)
    return centre - margin if hits else 0.0, centre + margin if hits < runs else 1.0


def share(value: int | str, seen: Seen | None, runs: int) -> Share:
    hits, seed = seen or (0, None)
    return Share(value, hits, hits / runs, wilson(hits, runs), seed)


def interval_text(interval: Interval, show: Callable[[float], str] = percent) -> str:
    return f"[{show(interval[0])} to {show(interval[1])}]"


def share_text(label: str, part: Share) -> str:
    example = "" if part.seed is None else f", as with seed {part.seed}"
    return f"{label}: {percent(part.share)} {interval_text(part.ci95)}{example}"


def summarize(numbers: Mapping[int, Seen], words: Mapping[str, Seen], runs: int) -> Statistic:
    """`runs` is how many had this sheet. Those in which the key held a number may be fewer."""
    told = tuple(share(word, words[word], runs) for word in sorted(words))
    return replace(_of_numbers(numbers), words=told) if numbers else Statistic(runs, words=told)


def chance_of(part: Share, runs: int) -> Statistic:
    """A share of the runs as a yes or no, without the seeds."""
    counts = {False: runs - part.runs, True: part.runs}
    statistic = _of_numbers({each: Seen(count, 0) for each, count in counts.items() if count})
    return replace(statistic, values=())


def _of_numbers(numbers: Mapping[int, Seen]) -> Statistic:
    values = sorted(numbers)
    reached = list(accumulate(numbers[value].runs for value in values))
    runs, is_chance = reached[-1], isinstance(values[0], bool)
    total = sum(value * seen.runs for value, seen in numbers.items())
    squares = sum(value**2 * seen.runs for value, seen in numbers.items())
    mean, sd = total / runs, sqrt((runs * squares - total**2) / (runs * max(runs - 1, 1)))
    margin = _Z * sd / sqrt(runs)
    ci95 = wilson(total, runs) if is_chance else (mean - margin, mean + margin)
    ranks = (1, *(-(-runs * rank // 100) for rank in (5, 50, 95)), runs)
    low, p5, median, p95, high = (int(values[bisect_left(reached, rank)]) for rank in ranks)
    shares = tuple(share(int(value), numbers[value], runs) for value in values)
    return Statistic(runs, mean, ci95, sd, low, p5, median, p95, high, is_chance, shares)
