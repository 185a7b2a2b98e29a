"""All that a ruleset is written with. The built-in ones use nothing more."""

from collections.abc import Iterable

from afflict.engine import chances, prospects
from afflict.engine.cast import Set
from afflict.engine.language import limits
from afflict.engine.language.command import Command, Positional, RestOfLine
from afflict.engine.language.definitions import Defined, Definition, Text, inline
from afflict.engine.language.durations import Duration, Time
from afflict.engine.language.keys import Rows
from afflict.engine.language.kinds import (
    DICE,
    YES_NO,
    Amount,
    Choice,
    Count,
    Flag,
    Kind,
    KnownLabel,
    Label,
    Number,
    OrNone,
    Percent,
    Positive,
    Yes,
)
from afflict.engine.language.late import DiceExpression, Thrown, known
from afflict.engine.language.names import EACH, NAME, Each, ListOf, Name, Targets
from afflict.engine.language.refusals import (
    CannotAct,
    LimitExceeded,
    Malformed,
    Refused,
    closest,
    only_beginning,
    shortened,
    unknown,
)
from afflict.engine.language.times import MOMENT, Moment
from afflict.engine.language.words import quoted, unquoted
from afflict.engine.rule import Rule, Source, TimerKind, timer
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
from afflict.engine.secrets import UNSEEN_CAUSE
from afflict.engine.table import AnyTable, Table
from afflict.engine.turns import pass_time
from afflict.events import daytime, wording
from afflict.events.event import About, AnyState, Event, Frozen, Rolled, Shift
from afflict.events.shared import (
    Spared,
    TimerAimed,
    TimerCancelled,
    TimerFired,
    TimerSet,
    TraitSet,
    Waited,
)
from afflict.events.state import Character, CharacterT, Ref, SettingsT, State, Value
from afflict.events.telling import Mergeable
from afflict.rulesets import hit_points

__all__ = [
    "DICE",
    "DICE_TEXT",
    "EACH",
    "MOMENT",
    "NAME",
    "TIME_OF_DAY",
    "UNSEEN_CAUSE",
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
    "Defined",
    "Definition",
    "DiceExpression",
    "Duration",
    "Each",
    "Event",
    "Flag",
    "Frozen",
    "Gauge",
    "Kind",
    "KnownLabel",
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
    "Set",
    "SettingsT",
    "Sheet",
    "Shift",
    "Source",
    "Spared",
    "State",
    "Table",
    "Targets",
    "Text",
    "Thrown",
    "Time",
    "TimerAimed",
    "TimerCancelled",
    "TimerFired",
    "TimerKind",
    "TimerSet",
    "TraitSet",
    "Value",
    "Waited",
    "Yes",
    "chances",
    "closest",
    "daytime",
    "hit_points",
    "inline",
    "known",
    "limits",
    "only_beginning",
    "pass_time",
    "prospects",
    "quoted",
    "shortened",
    "timer",
    "unknown",
    "unquoted",
    "wording",
]


class _DiceText(Kind[str]):
    """Dice for a trait or a setting, which the log keeps as text. `DICE.parse` reads it back."""

    label = DICE.label

    def parse(self, word: str, state: AnyState) -> str:
        return str(DICE.parse(word, state))

    def choices(self, state: AnyState) -> Iterable[str]:
        return "1d6", "2d4+1"


class _TimeOfDay(Moment):
    """A moment that comes every day. A timer aimed again at a day gone by would never stop."""

    def parse(self, word: str, state: AnyState) -> str:
        if (moment := super().parse(word, state)).startswith("day "):
            raise Malformed("give a time with no day, such as dusk or 21:30")
        return moment


DICE_TEXT = _DiceText()
TIME_OF_DAY = _TimeOfDay()
