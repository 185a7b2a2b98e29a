"""The routes by which the GM hands out and replaces links."""

from typing import Annotated

import segno
from litestar.params import JSONBody, QueryParameter

from afflict.events.event import Frozen
from afflict.reading.audience import Audience
from afflict.web.caller import Caller
from afflict.web.jobs import table
from afflict.web.links import holder_of, title_of
from afflict.web.network import room_addresses, url_of
from afflict.web.problems import rejection
from afflict.web.routes.common import AnyRequest, Who, reads, service_of, writes
from afflict.web.service import Service
from afflict.web.workers import Lane


class Link(Frozen):
    holder: str
    """`gm`, `players`, or `seat:` and a name."""
    title: str
    token: str
    fixed: bool
    """Whether an environment variable gives it, so that it cannot be replaced."""


class AllLinks(Frozen):
    links: list[Link]
    addresses: list[str]
    """Where other machines reach the server. There are none while it listens on loopback."""
    how_to_open: str


class Replacement(Frozen, forbid_unknown_fields=True):
    holder: str


class Code(Frozen):
    image: str
    """A `data:` address."""


async def _links(service: Service, caller: Caller) -> dict[Audience, Link]:
    caller.must_be_gm()
    seats = await caller.run(Lane.QUICK, table.seat_names)
    admissions = service.backend.admissions
    return {
        each: Link(
            holder_of(each), title_of(each), token, holder_of(each) in admissions.links.fixed
        )
        for each, token in admissions.tokens(seats).items()
    }


@reads("/links")
async def links(request: AnyRequest, caller: Who) -> AllLinks:
    """The token of the GM, of the players and of each seat. For the GM."""
    service = service_of(request)
    path = service.backend.admissions.source.path
    return AllLinks(
        list((await _links(service, caller)).values()),
        [url_of(address, service.port) for address in room_addresses(service.address)],
        f'afflict serve "{path}" --host 0.0.0.0 --port {service.port}',
    )


@writes("/links")
async def replace(request: AnyRequest, caller: Who, data: JSONBody[Replacement]) -> Link:
    """Give someone a new link. Their old one stops working at once."""
    service = service_of(request)
    for audience, link in (await _links(service, caller)).items():
        if link.holder == data.holder:
            if link.fixed:
                raise rejection(422, "refused", "an environment variable fixes this link")
            admissions = service.backend.admissions
            admissions.links.replace(audience)
            service.live.wake()
            token = admissions.tokens([audience.seat] if audience.seat else [])[audience]
            return Link(link.holder, link.title, token, False)
    raise rejection(404, "not_found", "nobody has such a link")


@reads("/qr")
async def qr(
    caller: Who, text: Annotated[str, QueryParameter(min_length=1, max_length=500)]
) -> Code:
    """A link as a QR code. For the GM."""
    caller.must_be_gm()
    return Code(segno.make_qr(text).svg_data_uri(light="white", omitsize=True))


HANDLERS = (links, replace, qr)
