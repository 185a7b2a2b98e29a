"""The routes that write."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from litestar import Response
from litestar.params import JSONBody

from afflict.amend import Amendment
from afflict.branching import Node
from afflict.web.caller import Caller, json_reply
from afflict.web.jobs import play, revisions
from afflict.web.jobs.access import Access, as_json
from afflict.web.jobs.answers import Answered
from afflict.web.problems import OnlyReads, rejection
from afflict.web.routes.common import AnyRequest, Who, service_of, while_wanted, writes
from afflict.web.workers import Lane

Body = TypeVar("Body")
T = TypeVar("T")


async def _write(
    request: AnyRequest, caller: Caller, job: Callable[[Access, Body], T], body: Body
) -> Response[T]:
    live = service_of(request).live
    return json_reply(await live.write(caller, partial(as_json, job, (body,), {})))


@writes("/commands", opt={"seats": True})
async def commands(
    request: AnyRequest, caller: Who, data: JSONBody[play.Order]
) -> Response[play.Played | play.Held]:
    """Play one command. The reply comes once its entry is durable."""
    return await _write(request, caller.on(data.branch), play.command, data)


@writes("/play", opt={"seats": True})
async def line(request: AnyRequest, caller: Who, data: JSONBody[play.Typed]) -> Response[play.Done]:
    """Carry out a line as a person types it. If it needs dice, `/api/live` asks for them."""
    try:
        return await _write(request, caller, play.line, data)
    except OnlyReads:
        return await while_wanted(request, caller.ask(Lane.SLOW, play.carry_out, data))


@writes("/rolls", opt={"seats": True})
async def rolls(
    request: AnyRequest, caller: Who, data: JSONBody[play.Thrown]
) -> Response[play.Done]:
    """Answer a question that `/api/live` has put."""
    return await _write(request, caller, play.dice, data)


@writes("/resume")
async def resume(
    request: AnyRequest, caller: Who, data: JSONBody[play.Waiting]
) -> Response[play.Done]:
    """Put again a command that was waiting for dice when the server stopped."""
    return await _write(request, caller, play.resume, data)


@writes("/load")
async def load(
    request: AnyRequest, caller: Who, data: JSONBody[play.Upload]
) -> Response[play.Done]:
    """Play a script, add a roster or take house rules from a file's content: all of it or none."""
    return await _write(request, caller, play.load, data)


@writes("/branches")
async def branch(
    request: AnyRequest, caller: Who, data: JSONBody[revisions.NewBranch]
) -> Response[Node]:
    """Start a branch after an entry, without switching to it."""
    return await _write(request, caller, revisions.branch, data)


@writes("/switch")
async def switch(
    request: AnyRequest, caller: Who, data: JSONBody[revisions.SwitchTo]
) -> Response[Node]:
    """Make a branch the current one, for everybody."""
    if kept := service_of(request).backend.admissions.source.branch:
        raise rejection(422, "refused", f"this server keeps to {kept}; start it without --branch")
    return await _write(request, caller, revisions.switch, data)


@writes("/amend")
async def amend(
    request: AnyRequest, caller: Who, data: JSONBody[revisions.Correction]
) -> Response[Answered[Amendment]]:
    """Change an old entry on a new branch, and play the rest again. `dry_run` is a preview."""
    return await _write(request, caller, revisions.correct, data)


HANDLERS = (commands, line, rolls, resume, load, branch, switch, amend)
