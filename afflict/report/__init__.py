"""One self-contained HTML page that tells an encounter, or a dispute between two branches."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple, TextIO

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from afflict.charts import Curves, draw, follow_gauges
from afflict.diff import compare
from afflict.events.event import AnyState
from afflict.house_rules import changed_settings
from afflict.listing import Standing
from afflict.progress import Progress, silent
from afflict.reading.escaping import harmless
from afflict.reading.narration import Line, moment, narrate, outlook
from afflict.reading.view import View, wall_time

MOST_CHARTS = 12
_MOST_FOLLOWED = 200


class Told(NamedTuple):
    number: int
    command: str
    author: str
    receipt: str
    undone: bool
    lines: list[Line]


def write_report(
    view: View, out: TextIO, *, against: str | None = None, progress: Progress = silent
) -> None:
    """Write the view's branch as a report. With `against`, set another branch beside it."""
    views = view.alongside(against) if against else (view,)
    view, difference = views[0], None
    with view.lock:
        state = view.projection.state(view.history.state_at(view.head))
    names: Iterable[str] = state.characters
    if against:
        difference = compare(view.history, views[-1].history, player=view.player)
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
    branch, text, last = view.history.branch, view.projection.text, view.history.entry(view.head)
    return {
        "name": text(branch.name),
        "parent": branch.parent and text(branch.parent),
        "at": branch.at,
        "amends": branch.amends,
        "author": text(branch.author),
        "reason": text(branch.reason),
        "head": view.head,
        "receipt": last.receipt,
        "written": wall_time(last.wall_ms)[:10],
    }


def _house_rules(view: View, state: AnyState) -> list[str]:
    changed = changed_settings(view.ruleset, state)
    return [view.projection.text(f"{key}={value}") for key, value in changed.items()]


def _sheets(view: View, state: AnyState) -> Iterator[tuple[Any, ...]]:
    for who in state.characters.values():
        yield who, view.ruleset.conditions(who, state.settings), outlook(view.ruleset, who, state)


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
    standing = Standing(view)
    with progress("Writing the report", view.head) as advance:
        for entry in view.entries():
            advance(1)
            if entry.events or not view.player:
                lines = [line for line in narrate(entry, view.ruleset) if line.depth]
                undone = standing.undone(entry)
                yield Told(entry.number, entry.command, entry.author, entry.receipt, undone, lines)
