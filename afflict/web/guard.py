"""What every request passes through: only this site's own pages, and programs, may come in."""

from collections.abc import Iterable
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from litestar.connection import ASGIConnection
from litestar.datastructures import Headers, MutableScopeHeaders
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from afflict.events.codec import encode
from afflict.events.diagnostics import Logger
from afflict.web.problems import Problem

_HEADERS = {
    # Styles may be inline because the charts' are. Scripts may not.
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}


logger = Logger(__name__)


def token_in(connection: ASGIConnection[Any, Any, Any, Any]) -> str:
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        # A link or an EventSource cannot set a header. Neither can write.
        reads = connection.scope.get("method") == "GET"
        token = connection.query_params.get("token", "") if reads else ""
    return token.strip()


class SameSite:
    """Turns away what another site's page sends, and marks every reply as this site's alone."""

    def __init__(self, app: ASGIApp, names: Iterable[str]) -> None:
        self._app = app
        self._names = {"localhost", *map(str.lower, names)}

    def _is_ours(self, host: str) -> bool:
        """A site can point its own name at this machine, but cannot take an address as its name."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or bool(ip_address(name))
        except ValueError:
            return False

    def _objection(self, headers: Headers) -> Problem | None:
        host = headers.get("host", "")
        if not self._is_ours(host):
            return Problem("foreign_host", "this server has no such name; see --allow-host")
        if headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            return Problem("foreign_origin", "another site's page may not use this server")
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The query is left out of the diagnostics, since it may hold a token.
        method, path = scope.get("method"), scope["path"]

        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableScopeHeaders.from_message(message).update(_HEADERS)
                logger.info("request", method=method, path=path, status=message["status"])
            await send(message)

        app: ASGIApp = self._app
        if problem := self._objection(Headers.from_scope(scope)):
            app = ASGIResponse(body=encode(problem), status_code=403, media_type="application/json")
        await app(scope, receive, send_marked)
