"""All that a ruleset is written with. The built-in ones use nothing more."""

from afflict.engine import chances, prospects
from afflict.engine.language import limits
from afflict.engine.language.command import Command, Positional, RestOfLine
from afflict.engine.language.keys import Rows
from afflict.engine.language.kinds import (
    DICE,
    EACH,
    NAME,
    YES_NO,
    Amount,
    Choice,
    Count,
    Duration,
    Each,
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
from afflict.engine.language.late import DiceExpression
from afflict.engine.language.refusals import (
    CannotAct,
    LimitExceeded,
    Malformed,
    Refused,
    shortened,
    unknown,
)
from afflict.engine.language.times import MOMENT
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
from afflict.engine.secrecy import Secrecy
from afflict.engine.table import AnyTable, Table
from afflict.engine.turns import pass_time
from afflict.events import daytime, wording
from afflict.events.event import About, AnyState, Event, Rolled, Shift
from afflict.events.shared import Spared
from afflict.events.state import Character, CharacterT, Ref, SettingsT, State, Value
from afflict.events.telling import Mergeable
from afflict.rulesets import hit_points

__all__ = [
    "DICE",
    "EACH",
    "MOMENT",
    "NAME",
    "YES_NO",
    "About",
    "Amount",
    "AnyRuleset",
    "AnyState",
    "AnyTable",
    "BaseSettings",
    "CannotAct",
    "Character",
    "CharacterT",
    "Choice",
    "Command",
    "Condition",
    "Count",
    "DiceExpression",
    "Duration",
    "Each",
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
    "Secrecy",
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
    "daytime",
    "hit_points",
    "limits",
    "pass_time",
    "prospects",
    "quoted",
    "shortened",
    "timer",
    "unknown",
    "wording",
]
