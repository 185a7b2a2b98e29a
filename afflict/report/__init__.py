"""One self-contained HTML page that tells an encounter, or a dispute between two branches."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple, TextIO

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from afflict.charts import Curves, draw, follow_gauges
from afflict.diff import compare
from afflict.events.daytime import time_of_day
from afflict.events.event import AnyState
from afflict.house_rules import changed_settings
from afflict.progress import Progress, silent
from afflict.reading.escaping import harmless
from afflict.reading.narration import Line, narrate
from afflict.reading.sheets import conditions_of, on_cards, outlook
from afflict.reading.times import moment
from afflict.reading.view import View, wall_time

MOST_CHARTS = 12
_MOST_FOLLOWED = 200


class Told(NamedTuple):
    number: int
    command: str
    author: str
    receipt: str
    time: str
    """The day and the time in the game, once it had happened."""
    undone: bool
    lines: list[Line]


def write_report(
    view: View, out: TextIO, *, against: str | None = None, progress: Progress = silent
) -> None:
    """Write the view's branch as a report. With `against`, set another branch beside it."""
    views = view.alongside(against) if against else (view,)
    view, difference = views[0], None
    state = view.state()
    names: Iterable[str] = state.characters
    if against:
        difference = compare(*views)
        names = dict.fromkeys(value.who for value in difference.values if value.who) or names
    page = _environment().get_template("report.html")
    out.writelines(
        page.generate(
            ruleset=view.ruleset.name,
            player=view.player,
            moment=moment(state),
            branches=[_branch(each) for each in views],
            difference=difference,
            house_rules=_house_rules(view, state),
            sheets=_sheets(view, state),
            charts=_charts(views, list(islice(names, _MOST_FOLLOWED))),
            story=_story(view, progress),
        )
    )


def _environment() -> Environment:
    return Environment(
        loader=PackageLoader(__name__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: harmless(value) if type(value) is str else value,
    )


def _branch(view: View) -> dict[str, Any]:
    branch, projection, last = view.history.branch, view.projection, view.history.entry(view.head)
    return {
        "name": view.branch_shown,
        "parent": branch.parent and projection.branch(branch.parent),
        "at": branch.at,
        "amends": branch.amends,
        "author": branch.author,
        "reason": "" if view.player else branch.reason,
        "head": view.head,
        "receipt": last.receipt,
        "written": wall_time(last.wall_ms)[:10],
    }


def _house_rules(view: View, state: AnyState) -> list[str]:
    changed = changed_settings(view.ruleset, state)
    return [f"{key}={value}" for key, value in changed.items()]


def _sheets(view: View, state: AnyState) -> Iterator[tuple[Any, ...]]:
    for who in on_cards(state):
        yield who, conditions_of(view.ruleset, who, state), outlook(view.ruleset, who, state)


def _charts(views: tuple[View, ...], names: list[str]) -> Iterator[tuple[str, list[Markup]]]:
    """For those to whom most happened, in the order of the cast: a chart for each branch."""
    followed = [follow_gauges(view, set(names)) for view in views]

    def changes(name: str) -> int:
        curves: Iterable[Curves] = (found.get(name, {}) for found, _ in followed)
        return sum(len(curve.points) - 1 for each in curves for curve in each.values())

    busiest = set(sorted(filter(changes, names), key=changes, reverse=True)[:MOST_CHARTS])
    for name in filter(busiest.__contains__, names):
        yield name, [Markup(draw(name, found.get(name, {}), end_ms)) for found, end_ms in followed]


def _story(view: View, progress: Progress) -> Iterator[Told]:
    in_effect = view.history.in_effect(1, view.head)
    with progress("Writing the report", view.head) as advance:
        for entry, after in view.walk():
            advance(1)
            if entry.events or not view.player:
                lines = [line for line in narrate(entry, view.ruleset, after) if _is_story(line)]
                heading = entry.number, entry.command, entry.author, entry.receipt
                yield Told(*heading, time_of_day(after), in_effect.undone(entry), lines)


def _is_story(line: Line) -> bool:
    """The page has its own headings, and what was then still to come is told when it came."""
    return line.depth > 0 and line.style != "due"
