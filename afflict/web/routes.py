"""The HTTP API. Each docstring is the route's description in the OpenAPI document."""

import re
from functools import partial
from typing import Annotated, Any, Literal
from uuid import uuid4

from litestar import Request, Response, get, post
from litestar.background_tasks import BackgroundTask
from litestar.di import NamedDependency
from litestar.openapi import ResponseSpec
from litestar.params import FromQuery, JSONBody, QueryParameter
from litestar.response import File, Stream

from afflict.amend import Amendment
from afflict.branching import Node, Tree
from afflict.diff import Difference
from afflict.forecast import Forecast
from afflict.odds import Answer
from afflict.web import answers, cards, odds, play, revisions, story, typing_aids
from afflict.web.answers import Answered
from afflict.web.feed import Place
from afflict.web.problems import Problem, rejection
from afflict.web.service import Caller
from afflict.web.workers import Lane
from afflict.why import Explanation

_MOST = 2**32 - 1
_EVENT_STREAM = "text/event-stream"
_EVENT_ID = re.compile(r"([0-9]{1,9})(?:\.([0-9]{1,9}))?")
_REFUSALS = {
    status: ResponseSpec(Problem, description=meaning, generate_examples=False)
    for status, meaning in {
        400: "The request or its command is malformed.",
        401: "There is no valid token.",
        403: "This token or this site may not do that.",
        409: "The campaign has moved on, a request id was reused, or an amend has conflicts.",
        422: "The rules or the dice refuse it, or a roll is needed.",
    }.items()
}

Who = NamedDependency[Caller]
Text = FromQuery[str]
MaybeText = FromQuery[str | None]
Format = FromQuery[Literal["jsonl", "script", "csv", "html"]]
EntryNumber = Annotated[int, QueryParameter(ge=1, le=_MOST)]
LastEntry = Annotated[int | None, QueryParameter(ge=1, le=_MOST)]
Offset = Annotated[int, QueryParameter(ge=0, le=_MOST)]
At = Annotated[
    str | None, QueryParameter(description="An entry, a game time or a round: 12, 3d, round:4")
]

reads = partial(get, responses=_REFUSALS)
writes = partial(post, responses=_REFUSALS, status_code=200)


@writes("/commands")
async def commands(caller: Who, data: JSONBody[play.Order]) -> Response[play.Played | play.Held]:
    """Play one command. The reply comes once its entry is durable."""
    return await caller.on(data.branch).ask(Lane.WRITE, play.play, data)


@reads("/sheets")
async def sheets(caller: Who, at: At = None) -> Response[dict[str, Any]]:
    """The clock and every sheet, as `afflict show --json` gives them."""
    return await caller.ask(Lane.GLANCE, cards.sheets, at)


@reads("/table")
async def table(
    caller: Who, at: At = None, find: Text = "", page: Offset = 0
) -> Response[cards.Table]:
    """A page of character cards and their map, ready to draw. `find` is part of a name."""
    return await caller.ask(Lane.GLANCE, cards.table, at, find, page)


@reads("/entries")
async def entries(
    caller: Who, first: EntryNumber = 1, last: LastEntry = None, events: FromQuery[bool] = True
) -> Response[list[story.Told]]:
    """A page of entries. Ask again from the one after its last, until a page is empty."""
    return await caller.ask(Lane.TELL, story.entries, first, last, events)


@reads("/events")
async def events(
    caller: Who, entry: EntryNumber, skip: Offset = 0
) -> Response[list[dict[str, Any]]]:
    """A page of one entry's events, for an entry with more than one reply holds."""
    return await caller.ask(Lane.STUDY, story.events_of, entry, skip)


@reads("/stream", media_type=_EVENT_STREAM)
async def stream(
    caller: Who,
    request: Request[Any, Any, Any],
    after: Annotated[int | None, QueryParameter(ge=0, le=_MOST)] = None,
) -> Stream:
    """Server-sent events: each entry after `after` or `Last-Event-ID`, or else from now on."""
    feed = caller.feed
    place = feed.look()
    if last_id := request.headers.get("last-event-id"):
        if not (known := _EVENT_ID.fullmatch(last_id)):
            raise rejection(400, "malformed", "Last-Event-ID is an event's id, or an entry")
        place = Place(int(known[2] or place.line), int(known[1]))
    elif after is not None:
        place = Place(place.line, after)
    return Stream(feed.entries(place, player=caller.player), media_type=_EVENT_STREAM)


@reads("/changes", media_type=_EVENT_STREAM)
async def changes(caller: Who) -> Stream:
    """Server-sent events that say only that something changed, for a client that redraws."""
    return Stream(caller.feed.changes(player=caller.player), media_type=_EVENT_STREAM)


@reads("/completions")
async def completions(caller: Who, line: Text = "") -> Response[list[typing_aids.Offer]]:
    """The ways to finish the last word of a line."""
    return await caller.ask(Lane.GLANCE, typing_aids.completions, line)


@reads("/form")
async def form(caller: Who, verb: Text) -> Response[typing_aids.Form]:
    """A command's fields, with the choices for each."""
    return await caller.ask(Lane.GLANCE, typing_aids.form, verb)


@reads("/help")
async def help_(caller: Who, verb: MaybeText = None) -> Response[list[story.Said]]:
    """The list of commands, or all about one."""
    return await caller.ask(Lane.GLANCE, answers.help_lines, verb)


@reads("/why")
async def why(
    caller: Who, name: Text, key: Text, at: At = None, everything: FromQuery[bool] = False
) -> Response[Answered[Explanation]]:
    """How a value on a sheet came to be."""
    return await caller.ask(Lane.STUDY, answers.explain, name, key, at, everything)


@reads("/chart")
async def chart(
    caller: Who,
    name: Text,
    first: EntryNumber = 1,
    last: LastEntry = None,
    inches: Annotated[float, QueryParameter(ge=3, le=30)] = 6,
    tall: Annotated[float | None, QueryParameter(ge=1, le=30)] = None,
) -> Response[answers.Chart]:
    """Someone's gauges over game time, as SVG. It is lettered to be `inches` wide, and `tall`."""
    return await caller.ask(Lane.STUDY, answers.chart, name, first, last, inches, tall)


@reads("/forecast")
async def forecast(
    caller: Who, name: MaybeText = None, at: At = None, over: MaybeText = None
) -> Response[Answered[Forecast]]:
    """What is coming if nobody acts."""
    return await caller.ask(Lane.STUDY, answers.look_ahead, name, at, over)


@reads("/odds")
async def odds_(
    caller: Who, question: Text, hp: FromQuery[int | None] = None
) -> Response[Answered[Answer]]:
    """Exact odds under the campaign's house rules, for a question such as `poison 13 vs 3`."""
    return await caller.ask(Lane.STUDY, odds.reckon, question, hp)


@reads("/export")
async def export(caller: Who, format: Format) -> File:
    """The log as a file to save."""
    path = caller.service.scratch / uuid4().hex
    await caller.run(Lane.EXPORT, partial(answers.write_export, format=format, path=path))
    return File(
        path,
        filename=f"campaign.{'encounter' if format == 'script' else format}",
        media_type="application/octet-stream",
        background=BackgroundTask(path.unlink),
    )


@reads("/branches")
async def branches(caller: Who) -> Response[Tree]:
    """The tree of branches. For the GM."""
    caller.must_be_gm()
    return await caller.ask(Lane.GLANCE, revisions.tree)


@reads("/diff")
async def diff(caller: Who, a: Text, b: Text) -> Response[Answered[Difference]]:
    """Where two branches part, and how each ends. For the GM."""
    caller.must_be_gm()
    return await caller.ask(Lane.STUDY, revisions.compare, a, b)


@writes("/branches")
async def branch(caller: Who, data: JSONBody[revisions.NewBranch]) -> Response[Node]:
    """Start a branch after an entry, without switching to it."""
    return await caller.ask(Lane.WRITE, revisions.branch, data)


@writes("/switch")
async def switch(caller: Who, data: JSONBody[revisions.SwitchTo]) -> Response[Node]:
    """Make a branch the current one, for everybody."""
    if kept := caller.service.workers.source.branch:
        raise rejection(422, "refused", f"this server keeps to {kept}; start it without --branch")
    return await caller.ask(Lane.WRITE, revisions.switch, data)


@writes("/amend")
async def amend(caller: Who, data: JSONBody[revisions.Correction]) -> Response[Answered[Amendment]]:
    """Change an old entry on a new branch, and play the rest again. `dry_run` is a preview."""
    return await caller.ask(Lane.WRITE, revisions.correct, data)


HANDLERS = (
    *(commands, sheets, table, entries, events, stream, changes),
    *(completions, form, help_, why, chart, forecast, odds_, export),
    *(branches, diff, branch, switch, amend),
)
