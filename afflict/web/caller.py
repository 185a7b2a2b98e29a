"""Someone with a link, and the jobs that are run for them."""

from collections.abc import Callable
from functools import partial
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from litestar import MediaType, Response

from afflict.reading.audience import Audience
from afflict.web.admissions import Admissions
from afflict.web.jobs.access import Access, as_json
from afflict.web.links import audience_of, holder_of
from afflict.web.problems import OtherCampaign, Rejection, rejection
from afflict.web.watch import Watcher
from afflict.web.workers import Lane, Workers

P = ParamSpec("P")
T = TypeVar("T")


class Backend(NamedTuple):
    """What stands between a request and the log."""

    admissions: Admissions
    watcher: Watcher
    workers: Workers

    async def follow_file(self) -> None:
        await self.admissions.follow_file(self.watcher, self.workers)

    async def admit(self, token: str) -> "Caller":
        if not (audience := self.admissions.audience(token)):
            await self.follow_file()
            audience = self.admissions.audience(token)
        if not audience:
            raise _unauthorized()
        return Caller(self, token, audience)

    async def run(
        self, lane: Lane, audience: Audience, job: Callable[[Access], T], branch: str | None = None
    ) -> T:
        """Run a job for a link's own audience, in that audience's lane."""
        source, campaign = self.admissions.source, self.admissions.campaign
        access = Access(source, audience, campaign, writes=lane is Lane.WRITE)
        if branch is not None:
            access = access.on(branch)
        return await self.workers.run(lane, audience, partial(access.run, job))


def _unauthorized() -> Rejection:
    message = "send `Authorization: Bearer TOKEN`, with a token from this campaign's present links"
    return rejection(401, "unauthorized", message)


def json_reply(body: bytes) -> Response[Any]:
    return Response(body, media_type=MediaType.JSON)


class Caller:
    """`audience` is whose view they get: their own, unless the GM looks through other eyes."""

    def __init__(self, backend: Backend, token: str, holder: Audience) -> None:
        self._backend, self._token = backend, token
        self.holder = self.audience = holder
        self.branch: str | None = None

    def must_be_gm(self) -> None:
        """Refuse all but the GM, with the GM's own view."""
        self.must_hold_gms_link()
        if not self.audience.is_gm:
            raise rejection(403, "forbidden", "the players have no view of this")

    def must_hold_gms_link(self) -> None:
        if not self.holder.is_gm:
            raise rejection(403, "forbidden", "this needs the GM's token")

    def on(self, branch: str | None) -> "Caller":
        if branch is not None:
            self.must_hold_gms_link()
            self.branch = branch
        return self

    def through(self, eyes: Audience) -> "Caller":
        if not eyes.is_gm:
            self.must_hold_gms_link()
            self.audience = audience_of(holder_of(eyes))
        return self

    def check_link(self) -> None:
        """A link that has been replaced stops working at once, on an open stream too."""
        if self._backend.admissions.audience(self._token) != self.holder:
            raise _unauthorized()

    async def run(self, lane: Lane, job: Callable[[Access], T]) -> T:
        try:
            return await self._run(lane, job)
        except OtherCampaign:
            await self._backend.follow_file()
            if self._backend.admissions.audience(self._token) != self.holder:
                raise
            return await self._run(lane, job)

    async def _run(self, lane: Lane, job: Callable[[Access], T]) -> T:
        self.check_link()
        if self.audience != self.holder:
            job = partial(_as_seen_by, self.audience, job)
        return await self._backend.run(lane, self.holder, job, self.branch)

    async def ask(
        self,
        lane: Lane,
        job: Callable[Concatenate[Access, P], T],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> Response[T]:
        """A job's result as a reply. The worker encodes it, however large it is."""
        return json_reply(await self.run(lane, partial(as_json, job, args, kwargs)))


def _as_seen_by(audience: Audience, job: Callable[[Access], T], access: Access) -> T:
    try:
        return job(access.as_seen_by(audience))
    except Rejection as refused:
        if refused.status == 401 and not isinstance(refused, OtherCampaign):
            raise rejection(404, "not_found", "there is no such seat") from None
        raise
