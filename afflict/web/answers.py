"""Questions about the past and the future, answered as data and as lines."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from afflict.audit.export import export
from afflict.charts import chart_svg
from afflict.events.event import Frozen
from afflict.forecast import Forecast, forecast
from afflict.help import help_for
from afflict.reading.narration import Line
from afflict.web.desk import Desk
from afflict.web.story import Said, said
from afflict.why import Explanation, why

_MOST_LINES = 3000


class HasLines(Protocol):
    def lines(self) -> Iterable[Line]: ...


ResultT = TypeVar("ResultT", bound=HasLines)


class Answered(Frozen, Generic[ResultT]):
    result: ResultT
    lines: list[Said]


class Chart(Frozen):
    svg: str


def answered(result: ResultT) -> Answered[ResultT]:
    lines = iter(result.lines())
    shown = list(islice(lines, _MOST_LINES))
    if next(lines, None):
        shown.append(Line("It goes on; the command line prints it all.", "quiet", 0))
    return Answered(result, said(shown))


def explain(
    desk: Desk, name: str, key: str, at: str | None, everything: bool
) -> Answered[Explanation]:
    return answered(why(desk.view, name, key, at=at, everything=everything))


def look_ahead(
    desk: Desk, name: str | None, at: str | None, over: str | None
) -> Answered[Forecast]:
    return answered(forecast(desk.view, name, at=at, over=over))


def chart(
    desk: Desk, name: str, first: int, last: int | None, width_in: float, height_in: float | None
) -> Chart:
    return Chart(
        chart_svg(desk.view, name, first=first, last=last, width_in=width_in, height_in=height_in)
    )


def help_lines(desk: Desk, verb: str | None) -> list[Said]:
    return said(help_for(desk.view.ruleset, verb))


def write_export(desk: Desk, format: str, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as out:
        export(desk.view, format, out)
