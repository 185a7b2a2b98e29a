"""Rules, which events cite, and the kinds of timer that rules set."""

from collections.abc import Callable
from enum import StrEnum
from typing import Any

from afflict.events.event import Frozen
from afflict.events.state import Ref


class Source(StrEnum):
    BOOK = "the book"
    RULING = "a ruling of ours"
    HOUSE = "a house rule"
    GM = "the GM's override"
    TABLE = "the table"


class Rule(Frozen):
    id: str
    text: str
    source: Source = Source.BOOK
    settings: tuple[str, ...] = ()
    """The settings that it reads. Where a table has changed one, it is a house rule."""


TimerAction = Callable[[Any, Any, str, Ref], None]
"""Given the table, the character, the timer's tag, and the event of its firing."""


class TimerKind(Frozen):
    name: str
    rule: Rule
    description: str
    """What falls due. `{}` stands for the tag."""
    action: TimerAction

    def key(self, tag: object = "") -> str:
        """A character has at most one timer of a kind for each tag."""
        return f"{self.name} {tag}" if tag else self.name


def timer(rule: Rule, description: str) -> Callable[[TimerAction], TimerKind]:
    """Make a function what happens when a timer runs out. The log stores the function's name."""
    return lambda action: TimerKind(action.__name__, rule, description, action)
