"""Chart files. Matplotlib is slow to import, so only this module does, and only to draw."""

import io
import warnings
from collections.abc import Sequence
from math import gcd
from pathlib import Path
from typing import NamedTuple

from afflict.engine.language.refusals import Refused
from afflict.events.wording import duration
from afflict.odds.answer import Answer

FORMATS = (".png", ".svg", ".pdf")
_MOST_IN_A_LEGEND = 12


class Series(NamedTuple):
    label: str
    xs: Sequence[int | str]
    ys: Sequence[float | None]
    bounds: Sequence[tuple[float, float]] = ()


class Panel(NamedTuple):
    x_label: str
    y_label: str
    series: Sequence[Series]
    chances: bool
    bars: bool = False


def check_chart(path: Path) -> None:
    """Refuse before the work is done, and not after."""
    if path.suffix.lower() not in FORMATS:
        raise Refused(f"a chart's name ends in {', '.join(FORMATS)}, and {path} does not")
    if path.exists():
        raise Refused(f"{path} already exists; choose another name, or delete it first")
    if not path.parent.is_dir():
        raise Refused(f"there is no folder {path.parent} to put the chart in")


def save_chart(path: Path, title: str, panels: Sequence[Panel]) -> None:
    check_chart(path)
    if not panels:
        raise Refused("nothing here varies, so there is nothing to draw")
    import matplotlib.style
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    # The reset sets aside the user's matplotlibrc.
    # Names are text, not formulas. A script that the font lacks is no reason to complain.
    style = matplotlib.style.context({"text.parse_math": False}, after_reset=True)
    with style, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        figure = Figure(figsize=(8, 0.5 + 2.8 * len(panels)), layout="constrained")
        figure.suptitle(title, fontweight="bold")
        for place, panel in enumerate(panels, 1):
            axes = figure.add_subplot(len(panels), 1, place)
            for label, xs, ys, bounds in panel.series:
                heights = [float("nan") if y is None else y for y in ys]
                if panel.bars:
                    axes.bar(xs, heights, width=0.85 if len(xs) < 80 else 1)
                else:
                    axes.plot(xs, heights, marker=".", label=label)
                if bounds:
                    lows, highs = zip(*bounds, strict=True)
                    axes.fill_between(xs, lows, highs, alpha=0.2)
            axes.set(xlabel=panel.x_label, ylabel=panel.y_label, axisbelow=True)
            axes.spines[["top", "right"]].set_visible(False)
            axes.grid(axis="y", alpha=0.3)
            axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
            if panel.chances:
                axes.yaxis.set_major_formatter(PercentFormatter(1))
            if 1 < len(panel.series) <= _MOST_IN_A_LEGEND:
                axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
        drawn = io.BytesIO()
        figure.savefig(drawn, format=path.suffix[1:].lower(), dpi=120)
    with path.open("xb") as file:
        file.write(drawn.getvalue())


def answer_panels(answer: Answer) -> list[Panel]:
    if answer.rows:
        return [_curves(answer, key) for key in answer.rows[0].figures]
    panels = []
    for distribution in answer.distributions.values():
        outcomes = distribution.outcomes
        values, label = [each.value for each in outcomes], distribution.label
        if distribution.is_time:
            unit_ms = gcd(*values) or 1
            values, label = (
                [ms // unit_ms for ms in values],
                f"{label}, in units of {duration(unit_ms)}",
            )
        series = Series("", values, [each.chance for each in outcomes])
        panels.append(Panel(label, "chance", [series], chances=True, bars=True))
    if not panels and (odds := [each for each in answer.figures.values() if each.is_chance]):
        series = Series("", [each.label for each in odds], [each.value for each in odds])
        panels.append(Panel("", "chance", [series], chances=True, bars=True))
    return panels


def _curves(answer: Answer, key: str) -> Panel:
    along, *others = answer.varied()
    points: dict[str, dict[int, float | None]] = {}
    for row in answer.rows:
        label = " ".join(f"{other} {row.given[other]}" for other in others)
        points.setdefault(label, {})[row.given[along]] = row.figures[key].value
    series = [Series(label, [*line], [*line.values()]) for label, line in points.items()]
    figure = answer.rows[0].figures[key]
    label = f"{figure.label}, in ms" if figure.is_time else figure.label
    return Panel(along, label, series, figure.is_chance)
