"""afflict: the lingering effects of tabletop games, simulated, logged and replayed."""

from afflict.campaign import Campaign
from afflict.engine.command import Command
from afflict.engine.dice import RollRequest
from afflict.engine.refusals import (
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
from afflict.script import play_script
from afflict.view import View

__all__ = [
    "AfflictError",
    "BadDice",
    "Campaign",
    "Command",
    "DamagedLog",
    "Entry",
    "Event",
    "ExpectationFailed",
    "LimitExceeded",
    "LogError",
    "Malformed",
    "Refused",
    "RequestConflict",
    "RollNeeded",
    "RollRequest",
    "StaleHead",
    "View",
    "enable_diagnostics",
    "play_script",
]
