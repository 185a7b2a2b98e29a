"""The routes that stay open, and send server-sent events."""

import re
from collections.abc import AsyncIterator
from typing import Annotated

from litestar.params import QueryParameter
from litestar.response import Stream

from afflict.web.caller import Caller
from afflict.web.jobs.stream import Place, last_place
from afflict.web.problems import rejection
from afflict.web.routes.common import MOST_NUMBER, AnyRequest, Who, reads, service_of
from afflict.web.workers import Lane

_EVENT_STREAM = "text/event-stream"
_EVENT_ID = re.compile(r"([0-9]{1,9})(?:\.([0-9]{1,9}))?")


def _stream(caller: Caller, messages: AsyncIterator[bytes]) -> Stream:
    if caller.branch is not None:
        raise rejection(400, "malformed", "a stream follows the current branch, and takes none")
    # Without this header, nginx holds the events back until it has a buffer full.
    return Stream(messages, media_type=_EVENT_STREAM, headers={"x-accel-buffering": "no"})


@reads("/stream", media_type=_EVENT_STREAM)
async def stream(
    request: AnyRequest,
    caller: Who,
    after: Annotated[int | None, QueryParameter(ge=0, le=MOST_NUMBER)] = None,
) -> Stream:
    """Each entry after `after` or `Last-Event-ID`, or else from now on."""
    service = service_of(request)
    place = last = await caller.run(Lane.QUICK, last_place)
    service.backend.watcher.look()
    if last_id := request.headers.get("last-event-id"):
        if not (known := _EVENT_ID.fullmatch(last_id)):
            raise rejection(400, "malformed", "Last-Event-ID is an event's id, or an entry")
        place = Place(int(known[2] or last.line), int(known[1]))
    elif after is not None:
        place = Place(last.line, after)
    return _stream(caller, service.feed.entries(caller, place, last.entry))


@reads("/changes", media_type=_EVENT_STREAM)
async def changes(request: AnyRequest, caller: Who) -> Stream:
    """Only that something changed, for a client that redraws."""
    return _stream(caller, service_of(request).feed.changes(caller))


@reads("/live", media_type=_EVENT_STREAM)
async def live(request: AnyRequest, caller: Who) -> Stream:
    """What the page draws, whenever it changes: `table`, `story` and the `rolls` that are asked."""
    return _stream(caller, service_of(request).live.messages(caller))


HANDLERS = (stream, changes, live)
