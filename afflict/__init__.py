"""afflict: the lingering effects of tabletop games, simulated, logged and replayed."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from afflict.actions import Asker, Dispatcher, Question, Refusal, Reply
    from afflict.campaign import Campaign
    from afflict.engine.dice import RollRequest
    from afflict.engine.language.command import Command
    from afflict.engine.language.refusals import (
        BadDice,
        ExpectationFailed,
        LimitExceeded,
        Malformed,
        Refused,
        RequestConflict,
        RollNeeded,
        StaleHead,
    )
    from afflict.events.diagnostics import enable_diagnostics
    from afflict.events.entry import Entry
    from afflict.events.errors import AfflictError, DamagedLog, LogError
    from afflict.events.event import Event
    from afflict.reading.audience import Audience
    from afflict.reading.view import View
    from afflict.script import play_script

__all__ = [
    "AfflictError",
    "Asker",
    "Audience",
    "BadDice",
    "Campaign",
    "Command",
    "DamagedLog",
    "Dispatcher",
    "Entry",
    "Event",
    "ExpectationFailed",
    "LimitExceeded",
    "LogError",
    "Malformed",
    "Question",
    "Refusal",
    "Refused",
    "Reply",
    "RequestConflict",
    "RollNeeded",
    "RollRequest",
    "StaleHead",
    "View",
    "enable_diagnostics",
    "play_script",
]

# Loaded on first use, so that the command line can handle Ctrl-C before the slow imports begin.
_HOMES = (
    "campaign",
    "engine.language.command",
    "engine.dice",
    "engine.language.refusals",
    "events.diagnostics",
    "events.entry",
    "events.errors",
    "events.event",
    "reading.view",
    "script",
    "actions",
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home in _HOMES if name in __all__ else ():
            module = import_module(f"{__name__}.{home}")
            if hasattr(module, name):
                globals()[name] = getattr(module, name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
