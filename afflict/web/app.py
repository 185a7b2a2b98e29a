"""The Litestar application: the page's files, the routes and their OpenAPI document."""

import traceback
from importlib.metadata import version
from pathlib import Path
from typing import Any

from litestar import Litestar, MediaType, Request, Response, Router, get
from litestar.connection import ASGIConnection
from litestar.datastructures import State
from litestar.di import Provide
from litestar.exceptions import HTTPException
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, SecurityScheme
from litestar.static_files import create_static_files_router

from afflict.web import routes
from afflict.web.problems import Problem, Rejection
from afflict.web.service import Caller, Service

MOST_BODY_BYTES = 1_000_000
_STATIC = Path(__file__).with_name("static")
_ERRORS = {400: "malformed", 404: "not_found", 405: "wrong_method", 413: "too_large"}

AnyRequest = Request[Any, Any, Any]


@get("/", media_type=MediaType.HTML, include_in_schema=False, sync_to_thread=False)
def page() -> bytes:
    """An empty frame. Everything of the campaign comes through the API, with a token."""
    return (_STATIC / "index.html").read_bytes()


async def _admit(request: ASGIConnection[Any, Any, Any, Any], _: object) -> None:
    """A guard runs before the body is read, so a stranger cannot make the server read one."""
    service: Service = request.app.state.service
    request.state.caller = caller = Caller(service, player=service.tokens.is_player(request))
    if request.scope.get("method") != "GET":
        caller.must_be_gm()


async def _caller(request: AnyRequest, branch: routes.MaybeText = None) -> Caller:
    caller: Caller = request.state.caller
    return caller.on(branch)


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
    return _rejected(request, Rejection(error.status_code, problem))


def _failed(request: AnyRequest, error: Exception) -> Response[Problem]:
    traceback.print_exception(error)
    problem = Problem("internal", "afflict has a bug; the server's terminal shows where")
    return _rejected(request, Rejection(500, problem))


def build_app(service: Service) -> Litestar:
    api = Router(
        "/api",
        route_handlers=routes.HANDLERS,
        guards=[_admit],
        dependencies={"caller": Provide(_caller)},
        security=[{"token": []}],
    )
    return Litestar(
        [page, api, create_static_files_router("/static", [_STATIC])],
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
