"""A gauge as a bar on a card."""

from typing import Literal

from afflict.engine.ruleset import Gauge
from afflict.events.event import Frozen

_MOST_MARKS = 20

Tone = Literal["neutral", "sound", "mild", "worn", "bad"]


class Bar(Frozen):
    key: str
    label: str
    value: int
    most: int
    thresholds: tuple[tuple[str, int], ...]
    tone: Tone


def _tone(gauge: Gauge, full: int) -> Tone:
    if gauge.fuller is None:
        return "neutral"
    harm = gauge.value / full if gauge.fuller == "worse" else 1 - gauge.value / full
    if harm >= 0.5:
        return "bad" if harm >= 0.75 else "worn"
    return "mild" if gauge.fuller == "worse" else "sound"


def bar(gauge: Gauge) -> Bar | None:
    levels = [level for _, level in gauge.thresholds]
    full = most = gauge.most or max(levels, default=0)
    if full <= 0:
        return None
    if gauge.value > full:  # It stretches to the next threshold, to show those that were passed.
        ahead = (level for level in levels if level > gauge.value)
        most = min(ahead, default=max([full, *levels]))
    marks = tuple(each for each in gauge.thresholds if each[1] <= most)
    step = len(marks) // (_MOST_MARKS + 1) + 1
    return Bar(
        gauge.key, gauge.label, gauge.value, most, marks[step - 1 :: step], _tone(gauge, full)
    )
