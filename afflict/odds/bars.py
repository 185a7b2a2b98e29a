"""Numbers, bars and tables as plain text."""

from collections.abc import Callable, Iterator, Sequence
from math import gcd
from typing import NamedTuple

from afflict.engine.chances import percent
from afflict.reading.narration import Line

_MOST_BARS = 32
_BAR_WIDTH = 36
_EIGHTHS = " ▏▎▍▌▋▊▉"


class Bar(NamedTuple):
    value: int
    chance: float
    or_more: bool = False


def number(value: float) -> str:
    return f"{value:,.2f}" if abs(value) < 10**12 else f"{value:.3g}"


def _binned(bars: Sequence[Bar], most: int, show: Callable[[int], str]) -> list[tuple[str, float]]:
    low, high = bars[0].value, bars[-1].value
    if len(bars) <= most:
        return [(show(value) + ("+" if more else ""), chance) for value, chance, more in bars]
    # Times are multiples of some interval, and spans of whole intervals hold them evenly.
    unit = gcd(*(bar.value for bar in bars))
    sizes = (unit * step * 10**power for power in range(20) for step in (1, 2, 5))
    size = next(size for size in sizes if high // size - low // size < most)
    bins = dict.fromkeys(range(low // size, high // size + 1), 0.0)
    for bar in bars:
        bins[bar.value // size] += bar.chance
    binned = []
    for index, chance in bins.items():
        first, last = max(index * size, low), min((index + 1) * size - unit, high)
        label = show(first)
        if last == high and bars[-1].or_more:
            label += "+"
        elif last > first:
            label += f"–{show(last)}"
        binned.append((label, chance))
    return binned


def _trimmed(bars: Sequence[Bar]) -> Sequence[Bar]:
    """Without the far ends of a long distribution, where there would be nothing to see."""
    visible = [index for index, bar in enumerate(bars) if bar.chance >= 1e-6]
    return bars[visible[0] : visible[-1] + 1] if visible and len(bars) > _MOST_BARS else bars


def bar_lines(
    bars: Sequence[Bar], depth: int, most: int = _MOST_BARS, show: Callable[[int], str] = str
) -> Iterator[Line]:
    """A bar for each value in rising order, or for each span of values where they are many."""
    rows = _binned(_trimmed(bars), most, show)
    tallest, width = max(chance for _, chance in rows), max(len(label) for label, _ in rows)
    for label, chance in rows:
        whole, part = divmod(round(chance / tallest * _BAR_WIDTH * 8), 8)
        text = f"{label:>{width}} {percent(chance):>7} {'█' * whole}{_EIGHTHS[part]}"
        yield Line(text.rstrip(), "event", depth)


def table_lines(rows: Sequence[Sequence[str]], depth: int) -> Iterator[Line]:
    """Columns aligned to the right. The first row is the heading."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for index, row in enumerate(rows):
        text = "  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True))
        yield Line(text, "event" if index else "summary", depth)
