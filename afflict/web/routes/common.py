"""What the routes share: their parameters, their refusals, and cancelling."""

import asyncio
from collections.abc import Awaitable, Mapping
from typing import Annotated, Any, TypeVar

from litestar import Request, get, post
from litestar.di import NamedDependency
from litestar.openapi import ResponseSpec
from litestar.params import FromQuery, QueryParameter

from afflict.web.caller import Caller
from afflict.web.problems import Problem, rejection
from afflict.web.service import Service

T = TypeVar("T")

MOST_NUMBER = 2**32 - 1
MOST_BODY_BYTES = 1_000_000
_REFUSALS = {
    400: "The request or its command is malformed.",
    401: "There is no valid token.",
    403: "This token or this site may not do that.",
    404: "There is no such branch or seat.",
    422: "The rules, the dice or a limit refuse it, or a roll is needed.",
    429: "A player has sent too many requests.",
    500: "The log is damaged, or the server has a bug.",
    503: "The log cannot be used just now, or the work was cut off.",
}
_WRITE_REFUSALS = {
    409: "The campaign has moved on, a request id was reused, or an amend has conflicts.",
    413: f"The body is over {MOST_BODY_BYTES:,} bytes.",
}

AnyRequest = Request[Any, Any, Any]
Who = NamedDependency[Caller]
Text = FromQuery[str]
MaybeText = FromQuery[str | None]
EntryNumber = Annotated[int, QueryParameter(ge=1, le=MOST_NUMBER)]
LastEntry = Annotated[int | None, QueryParameter(ge=1, le=MOST_NUMBER)]
Offset = Annotated[int, QueryParameter(ge=0, le=MOST_NUMBER)]
At = Annotated[
    str | None, QueryParameter(description="An entry, a game time or a round: 12, 3d, round:4")
]


def _responses(meanings: Mapping[int, str]) -> dict[int, ResponseSpec]:
    return {
        status: ResponseSpec(Problem, description=meaning, generate_examples=False)
        for status, meaning in meanings.items()
    }


def reads(path: str, **options: Any) -> get:
    return get(path, responses=_responses(_REFUSALS), **options)


def writes(path: str, **options: Any) -> post:
    responses = _responses(_REFUSALS | _WRITE_REFUSALS)
    return post(path, responses=responses, status_code=200, **options)


def service_of(request: AnyRequest) -> Service:
    service: Service = request.app.state.service
    return service


async def _hung_up(request: AnyRequest) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


async def while_wanted(request: AnyRequest, work: Awaitable[T]) -> T:
    """The work's result. It is cancelled if the client goes away first."""
    working, waiting = asyncio.ensure_future(work), asyncio.ensure_future(_hung_up(request))
    try:
        await asyncio.wait([working, waiting], return_when=asyncio.FIRST_COMPLETED)
        if working.done():
            return working.result()
        raise rejection(503, "interrupted", "nobody waits for the answer")
    finally:
        working.cancel()
        waiting.cancel()
