"""What open pages are sent, as server-sent events that are ready to go out."""

import sys
from collections.abc import Callable, Iterable
from typing import NamedTuple

from afflict.actions import Asker
from afflict.engine.ruleset import AnyRuleset
from afflict.events.codec import encode
from afflict.events.errors import AfflictError
from afflict.events.event import Frozen
from afflict.reading.audience import GM, Audience
from afflict.rulesets import working_rulesets
from afflict.web.jobs import story, table
from afflict.web.jobs.access import Access, seats_of
from afflict.web.jobs.stamps import stamp_of
from afflict.web.links import holder_of
from afflict.web.problems import Rejection

_STORY_ENTRIES = 20
_MOST_EVENTS = 2000
"""A longer entry is told to the pages by other processes, so that it holds up no write."""


class RulesetChoice(Frozen):
    name: str
    summary: str


class Story(Frozen):
    stamp: str
    entries: list[story.Chapter]


class Written(NamedTuple):
    """A write's result, with what it changed for those who are listening."""

    result: bytes | Rejection
    tables: dict[Audience, bytes]
    questions: dict[str, bytes] | None
    """The open ones, by the holder of a link. None leaves them as they were."""


def message(event: str, data: object, identity: bytes = b"") -> bytes:
    # JSON has no raw line breaks, so nothing that a user typed can start a field of its own.
    return b"event: %b\n%bdata: %b\n\n" % (event.encode(), identity, encode(data))


def table_now(access: Access) -> bytes:
    if not access.is_blank:
        return message("table", table.table(access))
    rulesets = working_rulesets() if access.audience.is_gm else ()
    return message("blank", [RulesetChoice(each.name, _summary(each)) for each in rulesets])


def _summary(ruleset: AnyRuleset) -> str:
    """The first line of what the ruleset's class, or else its module, says of it."""
    about = type(ruleset).__doc__ or sys.modules[type(ruleset).__module__].__doc__ or ""
    return about.strip().partition("\n")[0].replace("`", "")


def story_now(access: Access) -> bytes:
    if access.is_blank:
        return b""
    view = access.view
    first = max(view.head - _STORY_ENTRIES + 1, 1)
    return message("story", Story(stamp_of(view), story.chapters(access, first, view.head)))


def with_news(
    job: Callable[[Access], bytes], listening: Iterable[Audience], access: Access
) -> Written:
    """Do a write, and work out each audience's new table while its state is still at hand."""
    if access.is_blank or access.is_aside:
        return Written(job(access), {}, None)
    campaign = access.campaign
    tip = campaign.tip
    result: bytes | Rejection
    try:
        result = access.run(job)
    except Rejection as refused:
        result = refused
    try:
        tables = _tables(access, listening) if campaign.tip != tip else {}
        return Written(result, tables, _questions(access))
    except AfflictError:  # The write stands, and the pages will hear of the fault by themselves.
        return Written(result, {}, None)


def _tables(access: Access, listening: Iterable[Audience]) -> dict[Audience, bytes]:
    history = access.campaign.history
    if not listening or len(history.entry(history.head).events) > _MOST_EVENTS:
        return {}
    tables = {}
    for audience in listening:
        try:
            tables[audience] = table_now(access.as_seen_by(audience))
        except Rejection:
            continue  # Their own stream will meet it, and end.
    return tables


def _questions(access: Access) -> dict[str, bytes]:
    dispatcher = access.dispatcher
    if not dispatcher.memory.open:
        return {}
    everyone = [GM, *(Audience(seat=seat) for seat in seats_of(access.campaign))]
    return {holder_of(each): encode(dispatcher.questions(Asker(each))) for each in everyone}
