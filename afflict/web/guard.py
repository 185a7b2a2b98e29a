"""Who may come in: this site's own pages and programs, each with a token."""

import secrets
from collections.abc import Iterable
from ipaddress import ip_address
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from litestar.connection import ASGIConnection
from litestar.datastructures import Headers, MutableScopeHeaders
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from afflict.events.codec import encode
from afflict.events.diagnostics import trace
from afflict.web.problems import Problem, rejection

_HEADERS = {
    # Styles may be inline because the charts' are. Scripts may not.
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}


class Tokens(NamedTuple):
    gm: str | None
    players: str

    def is_player(self, connection: ASGIConnection[Any, Any, Any, Any]) -> bool:
        """Which of the two a request carries. With neither, it is turned away."""
        scheme, _, token = connection.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            # A link or an EventSource cannot set a header. Neither can write.
            reads = connection.scope.get("method") == "GET"
            token = connection.query_params.get("token", "") if reads else ""
        for known, player in ((self.gm, False), (self.players, True)):
            if known and secrets.compare_digest(token.strip().encode(), known.encode()):
                return player
        raise rejection(
            401, "unauthorized", "send `Authorization: Bearer TOKEN`, with a token from the links"
        )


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
        path = scope["path"]  # Without its query, which may hold a token.

        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableScopeHeaders.from_message(message).update(_HEADERS)
                trace("answered", path=path, status=message["status"])
            await send(message)

        app: ASGIApp = self._app
        if problem := self._objection(Headers.from_scope(scope)):
            app = ASGIResponse(body=encode(problem), status_code=403, media_type="application/json")
        await app(scope, receive, send_marked)
