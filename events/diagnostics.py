"""Diagnostics on standard error. Silent until enabled, since importing structlog takes a while."""

import sys
from typing import Any

_logger: Any = None


def enable_diagnostics(*, json: bool = False) -> None:
    """Report each log opened, entry appended and command refused."""
    import structlog

    global _logger
    _logger = structlog.wrap_logger(
        structlog.PrintLogger(sys.stderr),
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.JSONRenderer()
            if json
            else structlog.dev.ConsoleRenderer(colors=False, repr_native_str=True),
        ],
    )


def tracing() -> bool:
    return _logger is not None


def trace(message: str, **context: object) -> None:
    if tracing():
        _logger.info(message, **context)
