"""Curves drawn as SVG that takes its colours from the page."""

import io
import math
import re
from collections.abc import Iterable
from itertools import accumulate, cycle, pairwise
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple
from xml.etree import ElementTree

from afflict.charts.curves import Calendar, Curve, Curves

if TYPE_CHECKING:
    from matplotlib.axes import Axes

WIDTH_IN = 6.4

_INK = "#010101"  # Stands for the page's own text colour.
_COLOURS = ("#2a7fd4", "#d1701a", "#1f9d6b", "#c2549d", "#8a6fdf")  # Clear on white and on black.
_STROKES = ("-", "--", "-.", ":")
_PANEL_IN, _AXIS_IN, _TICK_IN, _LEGEND_COLUMN_IN = 1.7, 0.55, 0.9, 2
_LEAST_WIDTH_IN, _LEAST_PANEL_IN, _MOST_PANEL_IN = 2.5, 1.1, 4
_LEGEND_IN, _LINE_IN = 0.35, 0.15
_WIDEST_EVEN_GAP = 15
"""As a multiple of a short gap."""
_MARGIN = 0.025
"""Shows the values before the first instant and after the last."""
_SVG = "{http://www.w3.org/2000/svg}"
_XLINK = "{http://www.w3.org/1999/xlink}"

_drawing = Lock()
"""matplotlib's settings and fonts are shared by all threads."""


class TimeAxis:
    """Even where that shows every change. Otherwise a long gap is little wider than a short."""

    def __init__(self, times: Iterable[int]) -> None:
        self.times = sorted(set(times))
        gaps = [later - earlier for earlier, later in pairwise(self.times)]
        typical = sorted(gaps)[len(gaps) // 8] if gaps else 1
        self.even = not gaps or max(gaps) <= typical * _WIDEST_EVEN_GAP
        widths = gaps if self.even else [math.log2(1 + gap / typical) ** 0.25 for gap in gaps]
        total = sum(widths) or 1
        self.places = {
            time_ms: width / total
            for time_ms, width in zip(self.times, accumulate(widths, initial=0), strict=True)
        }

    def ticks(self, room: float) -> list[int]:
        """Times of changes that stand at least `room` apart, as a share of the axis."""
        ticks = self.times[:1]
        for time_ms in self.times[1:]:
            place = self.places[time_ms]
            if place - self.places[ticks[-1]] >= room and (place <= 1 - room or place > 0.9999):
                ticks.append(time_ms)
        return ticks


def _panels(curves: Iterable[Curve]) -> list[list[Curve]]:
    """Gauges with thresholds stand alone, and those that never left 0 are left out."""
    curves = list(curves)
    live = [curve for curve in curves if any(value for _, value in curve.points)] or curves[:1]
    plain = [curve for curve in live if not curve.gauge.thresholds]
    alone = [[curve] for curve in live if curve.gauge.thresholds]
    return [plain, *alone] if plain or not alone else alone


class _Grid(NamedTuple):
    rows: int
    columns: int
    width_in: float
    height_in: float
    """Of one panel, without the time axis."""


def _grid(panels: int, width_in: float, height_in: float | None) -> _Grid:
    """Panels are stacked, or stand in a row where the room is low. Lettering never shrinks."""
    if height_in is None:
        return _Grid(panels, 1, width_in, _PANEL_IN)
    room_in = height_in - _AXIS_IN
    in_a_row = room_in < panels * _LEAST_PANEL_IN and width_in >= panels * _LEAST_WIDTH_IN
    rows, columns = (1, panels) if in_a_row else (panels, 1)
    panel_in = min(max(room_in / rows, _LEAST_PANEL_IN), _MOST_PANEL_IN)
    return _Grid(rows, columns, width_in / columns, panel_in)


def draw(
    name: str,
    curves: Curves,
    end_ms: int,
    width_in: float = WIDTH_IN,
    height_in: float | None = None,
) -> str:
    """The drawing is taller than `height_in` only where it could not otherwise be read."""
    import matplotlib.style
    from matplotlib.figure import Figure

    panels = _panels(curves.values())
    times = (time_ms for panel in panels for curve in panel for time_ms, _ in curve.points)
    axis = TimeAxis([*times, end_ms])
    colours = dict(zip(curves, cycle(_COLOURS)))
    grid = _grid(len(panels), width_in, height_in)
    calendar = next((curve.calendar for curve in curves.values()), Calendar())
    # Of several ticks in one round, only the first is kept.
    ticks = {calendar.label(ms): ms for ms in axis.ticks(_TICK_IN / grid.width_in)[::-1]}
    out = io.StringIO()
    # The reset sets aside the user's matplotlibrc.
    with _drawing, matplotlib.style.context(_STYLE, after_reset=True):
        figure = Figure((width_in, _AXIS_IN + grid.height_in * grid.rows), layout="constrained")
        plots = figure.subplots(grid.rows, grid.columns, sharex=True, squeeze=False)
        for plot, panel in zip(plots.flat, panels, strict=True):
            _draw_panel(plot, panel, axis, colours, grid)
        plots[-1, 0].set_xticks([axis.places[tick] for tick in ticks.values()], list(ticks))
        figure.supxlabel(
            "game time" if axis.even else "game time, with long gaps shortened", size=10
        )
        figure.savefig(out, format="svg", transparent=True)
    told = (
        f"{curve.gauge.label} from {curve.points[0][1]} to {curve.gauge.value}"
        for panel in panels
        for curve in panel
    )
    return _inline(out.getvalue(), f"{name}: {', '.join(told) or 'nothing to chart'}")


_STYLE = {
    **dict.fromkeys(("text.color", "axes.labelcolor", "axes.edgecolor"), _INK),
    **dict.fromkeys(("xtick.color", "ytick.color"), _INK),
    **dict.fromkeys(("axes.spines.top", "axes.spines.right", "legend.frameon"), False),
    "font.size": 10,
    "svg.fonttype": "none",
    "svg.hashsalt": "afflict",
    "text.parse_math": False,
}


def _draw_panel(
    plot: "Axes", panel: list[Curve], axis: TimeAxis, colours: dict[str, str], grid: _Grid
) -> None:
    from matplotlib.ticker import MaxNLocator

    lines = []
    for curve, stroke in zip(panel, cycle(_STROKES)):
        places = [*(axis.places[time_ms] for time_ms, _ in curve.points), 1 + _MARGIN]
        places[0] -= _MARGIN
        values = [*(value for _, value in curve.points), curve.gauge.value]
        colour = colours[curve.gauge.key]
        lines += plot.step(places, values, stroke, where="post", color=colour, linewidth=1.8)
        if stroke == "-":
            plot.fill_between(places, values, step="post", color=colour, alpha=0.12, linewidth=0)
    values = [value for curve in panel for _, value in curve.points]
    thresholds = panel[0].gauge.thresholds if panel else ()
    top = max([1, *values, *(level for _, level in thresholds[:1])]) * 1.12
    plot.set(xlim=(-_MARGIN, 1 + _MARGIN), ylim=(min([0, *values]) * 1.12 - top * 0.02, top))
    plot.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    plot.ticklabel_format(axis="y", style="plain", useOffset=False)
    line = top * _LINE_IN / (grid.height_in - _LEGEND_IN)  # A line of text, in the gauge's units.
    _draw_thresholds(plot, [each for each in thresholds if each[1] < top], line)
    if lines:
        labels = [curve.gauge.label for curve in panel]
        plot.legend(
            lines,
            labels,
            labelspacing=0.1,
            loc="lower left",
            bbox_to_anchor=(0, 1),
            ncols=max(int(grid.width_in / _LEGEND_COLUMN_IN), 1),
            borderpad=0,
        )


def _draw_thresholds(plot: "Axes", thresholds: list[tuple[str, int]], line: float) -> None:
    """From the highest down, leaving out the labels and then the rules that would crowd."""
    ruled = labelled = math.inf
    for label, level in sorted(thresholds, key=lambda each: -each[1]):
        if ruled - level >= line / 4:
            plot.axhline(level, color=_INK, alpha=0.35, linewidth=0.7, linestyle=":")
            ruled = level
            if labelled - level >= line:
                place = (1 + _MARGIN * 1.4, level)
                plot.annotate(label, place, va="center", size=9, annotation_clip=False)
                labelled = level


def _inline(svg: str, description: str) -> str:
    """A drawing that scales with its box, and has no style sheet or id to clash with the page's."""
    root = ElementTree.fromstring(svg)
    for parent in list(root.iter()):
        parent[:] = [each for each in parent if each.tag not in (f"{_SVG}metadata", f"{_SVG}style")]
    for element in root.iter():
        element.tag = element.tag.removeprefix(_SVG)
        if element.tag == "g":
            element.attrib.pop("id", None)
        if link := element.attrib.pop(f"{_XLINK}href", None):
            element.set("href", link)
        if style := element.get("style"):
            style = re.sub(r"font-family: [^;]*;? ?", "", style).replace(_INK, "currentColor")
            element.set("style", style)
    root.attrib = {
        "xmlns": _SVG.strip("{}"),
        "viewBox": root.attrib["viewBox"],
        "class": "chart",
        "role": "img",
        "aria-label": "".join(filter(str.isprintable, description)),
        "font-family": "system-ui, sans-serif",
        "stroke-linejoin": "round",
    }
    return ElementTree.tostring(root, encoding="unicode")
