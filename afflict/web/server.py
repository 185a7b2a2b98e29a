"""Running the server until it is told to stop."""

import asyncio
import signal
import socket
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from ipaddress import ip_address
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn

from afflict.engine.language.refusals import unknown
from afflict.events.store.drafts import check_free
from afflict.events.wording import folded
from afflict.reading.audience import GM, Audience
from afflict.rulesets.stand_in import MissingRuleset
from afflict.web.admissions import Admissions
from afflict.web.app import build_app
from afflict.web.caller import Backend
from afflict.web.feed import Feed
from afflict.web.guard import SameSite
from afflict.web.jobs.access import Source, seats_of
from afflict.web.jobs.news import table_now
from afflict.web.live import Live
from afflict.web.network import listen, room_addresses, url_of
from afflict.web.problems import Rejection
from afflict.web.service import Service
from afflict.web.watch import Watcher
from afflict.web.workers import Lane, Workers

_GRACE_S = 2
"""How long a command that is under way has to finish, once the server is told to stop."""


class _Server(uvicorn.Server):
    service: Service

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        # Uvicorn would raise the signal again, and SIGTERM would then skip ending the workers.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, self.handle_exit)
        yield

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        backend = self.service.backend
        backend.watcher.signal.close()
        self.service.live.close()
        asyncio.get_running_loop().call_later(_GRACE_S, backend.workers.stop)
        await super().shutdown(sockets)

    async def _warm_up(self) -> None:
        """Start the processes that the first page and the first command will need."""
        for lane in (Lane.QUICK, Lane.WRITE):
            with suppress(Rejection):
                await self.service.backend.run(lane, GM, table_now)

    async def serve_table(self, listener: socket.socket, announce: Callable[[], None]) -> None:
        watching = self.service.backend.watcher.watch()
        chores = [asyncio.create_task(each) for each in (watching, self._warm_up())]
        try:
            with self.capture_signals():
                announce()
                await self.serve([listener])
        finally:
            for chore in chores:
                chore.cancel()
            self.service.backend.workers.stop()


def _look_at(source: Source, audience: Audience) -> tuple[str | None, list[str]]:
    """The campaign's id and its seats. The GM may serve one that is still to be begun."""
    if audience.is_gm and source.branch is None and not source.path.exists():
        check_free(source.path)
        return None, []
    with source.open(writes=True) as campaign:
        if campaign.ruleset.missing:
            raise MissingRuleset(campaign.ruleset.missing)
        seats = seats_of(campaign)
        if audience.seat is not None and folded(audience.seat) not in map(folded, seats):
            raise unknown("seat", audience.seat, seats)
        return campaign.id, seats


def serve(
    source: Source,
    *,
    host: str,
    port: int,
    names: Iterable[str],
    audience: Audience,
    links_folder: Path,
    fixed_tokens: Mapping[str, str],
    announce: Callable[[str, str], None],
    ready: Callable[[], None],
    prepare_worker: Callable[[], None],
) -> None:
    """Serve a log until Ctrl-C or SIGTERM. `announce` is given the title and address of each link.

    With any `audience` but the GM, theirs is the only link.
    """
    campaign, seats = _look_at(source, audience)
    with (
        listen(host, port) as listener,
        TemporaryDirectory(prefix="afflict-", ignore_cleanup_errors=True) as scratch,
    ):
        address, port = listener.getsockname()[:2]
        everywhere = ip_address(address).is_unspecified
        name = socket.gethostname() if everywhere else host
        url = url_of([*room_addresses(address), name][0] if everywhere else host, port)
        admissions = Admissions(
            source,
            campaign,
            folder=links_folder,
            fixed=fixed_tokens,
            only=audience,
            announce=lambda title, token: announce(title, f"{url}?token={token}"),
        )
        backend = Backend(admissions, Watcher(source.path), Workers(prepare_worker))
        service = Service(
            backend, Live(backend), Feed(backend.watcher), Path(scratch), address, port
        )
        config = uvicorn.Config(
            SameSite(build_app(service), [name, f"{name}.local", *names]),
            lifespan="off",
            ws="none",
            log_level="error",
            access_log=False,  # A link holds a token.
            server_header=False,
            timeout_graceful_shutdown=_GRACE_S + 1,
        )
        server = _Server(config)
        server.service = service

        def open_up() -> None:
            admissions.tokens(seats)
            ready()

        # Windows' default loop stops listening for good if a client leaves while it is accepted.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(server.serve_table(listener, open_up))
