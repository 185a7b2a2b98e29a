"""Diagnostics through structlog, which stay silent until a program has configured it."""

import sys
from typing import Any

_THE_GMS_OWN = frozenset({"branch", "reason"})

_withheld: frozenset[str] = frozenset()


class Logger:
    """A structlog logger that follows the host's configuration, whenever that is made.

    Importing structlog takes longer than most commands do, so this never does it: a program that
    has not imported it cannot have configured it.
    """

    def __init__(self, name: str, **context: object) -> None:
        self._name = name
        self._context = context

    @property
    def enabled(self) -> bool:
        is_configured = getattr(sys.modules.get("structlog"), "is_configured", None)
        return bool(is_configured and is_configured())

    def bind(self, **context: object) -> "Logger":
        return Logger(self._name, **self._context | context)

    def debug(self, event: str, **context: object) -> None:
        if self.enabled:
            self._bound(context).debug(event)

    def info(self, event: str, **context: object) -> None:
        if self.enabled:
            self._bound(context).info(event)

    def warning(self, event: str, **context: object) -> None:
        if self.enabled:
            self._bound(context).warning(event)

    def exception(self, event: str, **context: object) -> None:
        """A fault is told even while nothing is configured, on standard error."""
        self._bound(context).exception(event)

    def _bound(self, context: dict[str, object]) -> Any:
        import structlog

        if self.enabled:
            logger = structlog.get_logger(self._name)
        else:
            logger = structlog.wrap_logger(_standard_error(), _processors(json=False))
        known = (self._context | context).items()
        return logger.bind(**{k: v for k, v in known if v is not None and k not in _withheld})


def enable_diagnostics(*, json: bool = False) -> None:
    """Configure structlog to write to standard error, for a program that does not use it itself."""
    import structlog

    structlog.configure(_processors(json=json), logger_factory=_standard_error)


def _standard_error(*name: object) -> Any:
    import structlog

    return structlog.PrintLogger(sys.stderr)


def _processors(*, json: bool) -> list[Any]:
    import structlog

    # The plain traceback shows no local variables, which may hold the seed or a token.
    plain = structlog.dev.ConsoleRenderer(
        colors=False, repr_native_str=True, exception_formatter=structlog.dev.plain_traceback
    )
    return [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.format_exc_info,
        structlog.processors.JSONRenderer() if json else plain,
    ]


def keep_secrets(wanted: bool) -> None:
    """Leave out the GM's own words, for when the players can see standard error."""
    global _withheld
    _withheld = _THE_GMS_OWN if wanted else frozenset()
