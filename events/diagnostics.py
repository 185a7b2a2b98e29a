"""Diagnostics on standard error. Silent until enabled, since importing structlog takes a while."""

import sys
from typing import Any

_MAY_NAME_THE_HIDDEN = ("branch", "reason")

_logger: Any = None
_withheld: tuple[str, ...] = ()


def enable_diagnostics(*, json: bool = False) -> None:
    """Report each log opened, entry appended and command refused."""
    global _logger
    _logger = _new_logger(json=json)


def _new_logger(*, json: bool = False) -> Any:
    import structlog

    plain = structlog.dev.ConsoleRenderer(colors=False, repr_native_str=True)
    return structlog.wrap_logger(
        structlog.PrintLogger(sys.stderr),
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.format_exc_info,
            structlog.processors.JSONRenderer() if json else plain,
        ],
    )


def keep_secrets(wanted: bool) -> None:
    """For when the players can see standard error."""
    global _withheld
    _withheld = _MAY_NAME_THE_HIDDEN if wanted else ()


def tracing() -> bool:
    return _logger is not None


def trace(message: str, **context: object) -> None:
    if tracing():
        _logger.info(message, **{key: context[key] for key in context if key not in _withheld})


def report_exception(message: str, **context: object) -> None:
    """A fault in someone else's code, which is told even while diagnostics are off."""
    (_logger or _new_logger()).exception(message, **context)
