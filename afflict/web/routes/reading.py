"""The routes that read the campaign and answer at once, or after some work."""

from typing import Annotated, Any

from litestar import Response
from litestar.params import FromQuery, QueryParameter

from afflict.branching import Tree
from afflict.diff import Difference
from afflict.forecast import Forecast
from afflict.odds import Answer
from afflict.web.jobs import answers, cards, revisions, story, table, typing_aids
from afflict.web.jobs.answers import Answered
from afflict.web.routes.common import (
    AnyRequest,
    At,
    EntryNumber,
    LastEntry,
    MaybeText,
    Offset,
    Text,
    Who,
    reads,
    while_wanted,
)
from afflict.web.workers import Lane
from afflict.why import Explanation


@reads("/sheets")
async def sheets(caller: Who, at: At = None) -> Response[dict[str, Any]]:
    """The clock and every sheet, as `afflict show --json` gives them."""
    return await caller.ask(Lane.QUICK, table.sheets, at)


@reads("/table")
async def table_(
    caller: Who, at: At = None, find: Text = "", page: Offset = 0
) -> Response[table.Table]:
    """A page of character cards and their map, ready to draw. `find` is part of a name."""
    return await caller.ask(Lane.QUICK, table.table, at, find, page)


@reads("/character")
async def character(caller: Who, name: Text, at: At = None) -> Response[cards.Sheet]:
    """One character's card, with their attacks and every key of their sheet."""
    return await caller.ask(Lane.QUICK, cards.sheet, name, at)


@reads("/entries")
async def entries(
    caller: Who, first: EntryNumber = 1, last: LastEntry = None, events: FromQuery[bool] = True
) -> Response[list[story.Told]]:
    """A page of entries. Ask again from the one after its last, until a page is empty."""
    return await caller.ask(Lane.ENTRIES, story.entries, first, last, events)


@reads("/story")
async def story_(
    request: AnyRequest, caller: Who, first: EntryNumber, last: EntryNumber
) -> Response[list[story.Chapter]]:
    """Up to 200 entries as the page's story tells them."""
    return await while_wanted(request, caller.ask(Lane.ENTRIES, story.chapters, first, last))


@reads("/events")
async def events(
    caller: Who, entry: EntryNumber, skip: Offset = 0
) -> Response[list[dict[str, Any]]]:
    """A page of one entry's events, for an entry with more than one reply holds."""
    return await caller.ask(Lane.ENTRIES, story.events_of, entry, skip)


@reads("/completions")
async def completions(caller: Who, line: Text = "") -> Response[list[typing_aids.Offer]]:
    """The ways to finish the last word of a line."""
    return await caller.ask(Lane.QUICK, typing_aids.completions, line)


@reads("/verbs")
async def verbs(caller: Who) -> Response[list[typing_aids.Verb]]:
    """The commands that this token may play."""
    return await caller.ask(Lane.QUICK, typing_aids.verbs)


@reads("/form")
async def form(caller: Who, verb: Text) -> Response[typing_aids.Form]:
    """A command's fields, with the choices for each."""
    return await caller.ask(Lane.QUICK, typing_aids.form, verb)


@reads("/help")
async def help_(caller: Who, verb: MaybeText = None) -> Response[list[story.Said]]:
    """What this token may do, or all about one command."""
    return await caller.ask(Lane.QUICK, answers.help_lines, verb)


@reads("/rules")
async def rules(caller: Who) -> Response[list[story.Said]]:
    """The rules in force."""
    return await caller.ask(Lane.QUICK, answers.rules)


@reads("/why")
async def why(
    request: AnyRequest,
    caller: Who,
    name: Text,
    key: Text,
    at: At = None,
    everything: FromQuery[bool] = False,
) -> Response[Answered[Explanation]]:
    """How a value on a sheet came to be."""
    work = caller.ask(Lane.SLOW, answers.explain, name, key, at, everything)
    return await while_wanted(request, work)


@reads("/chart")
async def chart(
    request: AnyRequest,
    caller: Who,
    name: Text,
    first: EntryNumber = 1,
    last: LastEntry = None,
    inches: Annotated[float, QueryParameter(ge=3, le=30)] = 6,
    tall: Annotated[float | None, QueryParameter(ge=1, le=30)] = None,
) -> Response[answers.Chart]:
    """Someone's gauges over game time, as SVG. It is lettered to be `inches` wide, and `tall`."""
    work = caller.ask(Lane.SLOW, answers.chart, name, first, last, inches, tall)
    return await while_wanted(request, work)


@reads("/forecast")
async def forecast(
    request: AnyRequest, caller: Who, name: MaybeText = None, at: At = None, over: MaybeText = None
) -> Response[Answered[Forecast]]:
    """What is coming if nobody acts."""
    return await while_wanted(request, caller.ask(Lane.SLOW, answers.look_ahead, name, at, over))


@reads("/odds")
async def odds(
    request: AnyRequest, caller: Who, question: Text, hp: FromQuery[int | None] = None
) -> Response[Answered[Answer]]:
    """Exact odds under the campaign's house rules, for a question such as `poison 13 vs 3`."""
    return await while_wanted(request, caller.ask(Lane.SLOW, answers.exact_odds, question, hp))


@reads("/simulation")
async def simulation(
    request: AnyRequest, caller: Who, policy: Text = "random"
) -> Response[answers.Simulated]:
    """Who wins the fight in hand, over many runs. For the GM."""
    caller.must_be_gm()
    return await while_wanted(request, caller.ask(Lane.SLOW, answers.simulation, policy))


@reads("/verify")
async def verify(
    request: AnyRequest, caller: Who, head: MaybeText = None
) -> Response[answers.Checked]:
    """As `afflict verify`: of the log for the GM, and of their own export for a player."""
    return await while_wanted(request, caller.ask(Lane.SLOW, answers.check, head))


@reads("/branches")
async def branches(caller: Who) -> Response[Tree]:
    """The tree of branches. For the GM."""
    caller.must_be_gm()
    return await caller.ask(Lane.QUICK, revisions.tree)


@reads("/diff")
async def diff(
    request: AnyRequest, caller: Who, a: Text, b: Text
) -> Response[Answered[Difference]]:
    """Where two branches part, and how each ends. For the GM."""
    caller.must_be_gm()
    return await while_wanted(request, caller.ask(Lane.SLOW, revisions.compare, a, b))


HANDLERS = (
    *(sheets, table_, character, entries, story_, events, completions, verbs, form, help_, rules),
    *(why, chart, forecast, odds, simulation, verify, branches, diff),
)
