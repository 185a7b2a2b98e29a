"""The Litestar application: the page's files, the routes and their OpenAPI document."""

from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from litestar import Litestar, MediaType, Response, Router, get
from litestar.connection import ASGIConnection
from litestar.datastructures import State
from litestar.di import Provide
from litestar.exceptions import HTTPException, NotFoundException
from litestar.handlers import BaseRouteHandler
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, SecurityScheme
from litestar.params import FromPath, QueryParameter

from afflict.events.diagnostics import Logger
from afflict.events.errors import AfflictError
from afflict.reading.audience import Audience
from afflict.web.caller import Caller
from afflict.web.guard import token_in
from afflict.web.problems import Problem, Rejection, internal_fault, rejection_for
from afflict.web.routes import files, playing, reading, sharing, streams
from afflict.web.routes.common import MOST_BODY_BYTES, AnyRequest
from afflict.web.service import Service

_STATIC = Path(__file__).with_name("static")
_ERRORS = {400: "malformed", 404: "not_found", 405: "wrong_method", 413: "too_large"}
# `mimetypes` would ask the Windows registry, where `.js` is often plain text.
_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}

logger = Logger(__name__)


@cache
def _own_files() -> dict[str, Path]:
    found = (path for path in _STATIC.rglob("*") if path.suffix in _TYPES)
    return {f"/{path.relative_to(_STATIC).as_posix()}": path for path in found}


@get(["/", "/static/{name:path}"], include_in_schema=False, sync_to_thread=False)
def page(name: FromPath[str] = "/index.html") -> Response[bytes]:
    """The page's files hold nothing of the campaign, which comes through the API with a token."""
    if not (path := _own_files().get(name)):
        raise NotFoundException
    return Response(path.read_bytes(), media_type=_TYPES[path.suffix])


async def _admit(request: ASGIConnection[Any, Any, Any, Any], handler: BaseRouteHandler) -> None:
    """A guard runs before the body is read, so a stranger cannot make the server read one."""
    service: Service = request.app.state.service
    request.state.caller = caller = await service.backend.admit(token_in(request))
    is_seat = caller.holder.seat is not None
    if request.scope.get("method") != "GET" and not (is_seat and handler.opt.get("seats")):
        caller.must_be_gm()


async def _caller(
    request: AnyRequest,
    branch: Annotated[str | None, QueryParameter(description="For the GM: this branch.")] = None,
    player: Annotated[bool, QueryParameter(description="For the GM: the players' view.")] = False,
    seat: Annotated[str | None, QueryParameter(description="For the GM: this seat's view.")] = None,
) -> Caller:
    caller: Caller = request.state.caller
    return caller.on(branch).through(Audience.of(player=player, seat=seat))


def _rejected(_: AnyRequest, error: Rejection) -> Response[Problem]:
    challenge = {"www-authenticate": "Bearer"} if error.status == 401 else {}
    return Response(
        error.problem, status_code=error.status, headers=challenge, media_type=MediaType.JSON
    )


def _unfit(request: AnyRequest, error: HTTPException) -> Response[Problem]:
    """Litestar's own objections, in the shape of ours."""
    message = error.detail
    if error.status_code == 413:
        message = f"a body may have at most {MOST_BODY_BYTES:,} bytes"
    elif isinstance(error.extra, list):
        message = "; ".join(f"{each.get('key')}: {each['message']}" for each in error.extra)
    problem = Problem(_ERRORS.get(error.status_code, "refused"), message)
    response = _rejected(request, Rejection(error.status_code, problem))
    response.headers.update(error.headers or {})
    return response


def _failed(request: AnyRequest, error: Exception) -> Response[Problem]:
    if isinstance(error, AfflictError):
        return _rejected(request, rejection_for(error))
    logger.exception("a request failed", path=request.scope["path"])
    return _rejected(request, internal_fault())


def build_app(service: Service) -> Litestar:
    groups = (playing, reading, streams, files, sharing)
    api = Router(
        "/api",
        route_handlers=[handler for group in groups for handler in group.HANDLERS],
        guards=[_admit],
        dependencies={"caller": Provide(_caller)},
        security=[{"token": []}],
    )
    return Litestar(
        [page, api],
        state=State({"service": service}),
        request_max_body_size=MOST_BODY_BYTES,
        exception_handlers={Rejection: _rejected, HTTPException: _unfit, Exception: _failed},
        logging_config=None,
        openapi_config=OpenAPIConfig(
            "afflict",
            version("afflict"),
            use_handler_docstrings=True,
            render_plugins=[JsonRenderPlugin()],  # The others load their scripts from the network.
            components=Components(
                security_schemes={"token": SecurityScheme("http", scheme="bearer")}
            ),
        ),
    )
