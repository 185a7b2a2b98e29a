"""Questions about the past and the future, answered as data and as lines."""

from collections.abc import Iterable
from itertools import islice
from typing import Generic, Protocol, TypeVar

from afflict.actions.catalogue import Help
from afflict.actions.reading import Rules
from afflict.audit.players_check import check_view
from afflict.audit.verify import verify
from afflict.charts import chart_svg
from afflict.events.event import Frozen
from afflict.forecast import Forecast, forecast
from afflict.odds import Answer, odds
from afflict.reading.narration import Line
from afflict.simulate import fight_in_hand
from afflict.web.jobs.access import Access
from afflict.web.jobs.story import Said, said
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


class Simulated(Frozen):
    lines: list[Said]


class Checked(Frozen):
    sound: bool
    complete: bool
    """Whether all of it could be checked."""
    lines: list[Said]


def _lines(result: HasLines) -> list[Said]:
    lines = iter(result.lines())
    shown = list(islice(lines, _MOST_LINES))
    if next(lines, None):
        shown.append(Line("It goes on; the command line prints it all.", "quiet", 0))
    return said(shown)


def answered(result: ResultT) -> Answered[ResultT]:
    return Answered(result, _lines(result))


def explain(
    access: Access, name: str, key: str, at: str | None, everything: bool
) -> Answered[Explanation]:
    return answered(why(access.view, name, key, at=at, everything=everything))


def look_ahead(
    access: Access, name: str | None, at: str | None, over: str | None
) -> Answered[Forecast]:
    return answered(forecast(access.view, name, at=at, over=over))


def exact_odds(access: Access, question: str, hp: int | None) -> Answered[Answer]:
    view = access.view
    return answered(odds(question, view=view, hp=hp, ruleset=view.ruleset.name))


def simulation(access: Access, policy: str) -> Simulated:
    return Simulated(_lines(fight_in_hand(access.view, policy=policy)))


def check(access: Access, head: str | None) -> Checked:
    if access.audience.is_gm:
        verdict = verify(access.campaign, head=head)
    else:
        verdict = check_view(access.view, head=head)
    return Checked(verdict.sound, verdict.complete, _lines(verdict))


def chart(
    access: Access,
    name: str,
    first: int,
    last: int | None,
    width_in: float,
    height_in: float | None,
) -> Chart:
    view = access.view
    return Chart(
        chart_svg(view, name, first=first, last=last, width_in=width_in, height_in=height_in)
    )


def help_lines(access: Access, verb: str | None) -> list[Said]:
    return said(access.ask(Help(verb)).lines)


def rules(access: Access) -> list[Said]:
    return said(access.ask(Rules(book_too=True)).lines)
