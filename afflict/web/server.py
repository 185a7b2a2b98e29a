"""Running the server until it is told to stop."""

import asyncio
import signal
import socket
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn

from afflict.events.errors import AfflictError
from afflict.rulesets.stand_in import MissingRuleset
from afflict.web.app import build_app
from afflict.web.desk import Source
from afflict.web.feed import Feed
from afflict.web.guard import SameSite, Tokens
from afflict.web.service import Service
from afflict.web.workers import Workers

_GRACE_S = 2
"""How long a command that is under way has to finish, once the server is told to stop."""


class _Server(uvicorn.Server):
    service: Service

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        # Uvicorn would raise the signal again, and SIGTERM would then skip the closing of the log.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, self.handle_exit)
        yield

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.service.feed.close()
        asyncio.get_running_loop().call_later(_GRACE_S, self.service.workers.stop)
        await super().shutdown(sockets)

    async def serve_table(self, listener: socket.socket, announce: Callable[[], None]) -> None:
        chores = asyncio.gather(self.service.feed.watch(), self.service.warm_up())
        with self.capture_signals():
            announce()
            await self.serve([listener])
        self.service.feed.close()
        await chores


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise AfflictError(
            f"cannot listen on {host} port {port}: {cause}; choose another --host or --port"
        ) from error
    # Connections inherit this. Without it, each reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(
    source: Source,
    *,
    host: str,
    port: int,
    tokens: Tokens,
    names: Iterable[str],
    announce: Callable[[str], None],
) -> None:
    """Serve a log until Ctrl-C or SIGTERM. `announce` is given the address, once it is open."""
    # This connection closes last, and so folds SQLite's side files back into the log.
    with (
        source.open(writes=True) as campaign,
        _listen(host, port) as listener,
        TemporaryDirectory(prefix="afflict-") as scratch,
    ):
        if missing := campaign.history.ruleset.missing:
            raise MissingRuleset(missing)
        address, port = listener.getsockname()[:2]
        name = socket.gethostname() if ip_address(address).is_unspecified else host
        workers = Workers(source)
        service = Service(tokens, workers, Feed(campaign, workers), Path(scratch))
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
        url = f"http://{f'[{name}]' if ':' in name else name}:{port}/"
        try:
            asyncio.run(server.serve_table(listener, lambda: announce(url)))
        finally:
            workers.stop()
