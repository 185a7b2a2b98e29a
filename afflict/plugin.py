"""All that a ruleset is written with. The built-in ones use nothing more."""

from afflict.engine import chances, prospects
from afflict.engine.language import limits
from afflict.engine.language.command import Command, Positional, RestOfLine
from afflict.engine.language.keys import Rows
from afflict.engine.language.kinds import (
    NAME,
    YES_NO,
    Choice,
    Count,
    Duration,
    Flag,
    Kind,
    Label,
    ListOf,
    Name,
    Number,
    OrNone,
    Percent,
    Positive,
    Targets,
    Time,
    Yes,
)
from afflict.engine.language.refusals import LimitExceeded, Malformed, Refused, shortened, unknown
from afflict.engine.language.words import quoted
from afflict.engine.rule import Rule, Source, timer
from afflict.engine.ruleset import (
    AnyRuleset,
    BaseSettings,
    Condition,
    Gauge,
    Reckoning,
    Ruleset,
    Scene,
    Sheet,
)
from afflict.engine.table import Table
from afflict.events import wording
from afflict.events.event import About, AnyState, Event, Rolled, Shift
from afflict.events.shared import Spared
from afflict.events.state import Character, CharacterT, Ref, SettingsT, State, Value
from afflict.events.telling import Mergeable

__all__ = [
    "NAME",
    "YES_NO",
    "About",
    "AnyRuleset",
    "AnyState",
    "BaseSettings",
    "Character",
    "CharacterT",
    "Choice",
    "Command",
    "Condition",
    "Count",
    "Duration",
    "Event",
    "Flag",
    "Gauge",
    "Kind",
    "Label",
    "LimitExceeded",
    "ListOf",
    "Malformed",
    "Mergeable",
    "Name",
    "Number",
    "OrNone",
    "Percent",
    "Positional",
    "Positive",
    "Reckoning",
    "Ref",
    "Refused",
    "RestOfLine",
    "Rolled",
    "Rows",
    "Rule",
    "Ruleset",
    "Scene",
    "SettingsT",
    "Sheet",
    "Shift",
    "Source",
    "Spared",
    "State",
    "Table",
    "Targets",
    "Time",
    "Value",
    "Yes",
    "chances",
    "limits",
    "prospects",
    "quoted",
    "shortened",
    "timer",
    "unknown",
    "wording",
]
