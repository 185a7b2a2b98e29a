"""Charts of a ruleset's gauges over game time."""

from afflict.charts.curves import MOST_POINTS, Curve, Curves, follow_gauges
from afflict.charts.drawing import WIDTH_IN, TimeAxis, draw
from afflict.engine.prospects import present_name
from afflict.reading.sheets import require_numbers
from afflict.reading.view import View

__all__ = [
    "MOST_POINTS",
    "WIDTH_IN",
    "Curve",
    "Curves",
    "TimeAxis",
    "chart_svg",
    "draw",
    "follow_gauges",
]


def chart_svg(
    view: View,
    name: str,
    *,
    first: int = 1,
    last: int | None = None,
    width_in: float = WIDTH_IN,
    height_in: float | None = None,
) -> str:
    """Someone's gauges over a range of entries, as an `<svg>` element to put in a page."""
    present = view.state()
    name = view.name(present_name(name, present))
    if name in present.characters:
        require_numbers(present.characters[name])
    found, end_ms = follow_gauges(view, {name}, first, last)
    return draw(name, found.get(name, {}), end_ms, width_in, height_in)
