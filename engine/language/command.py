"""The base of all commands, and the marks that shape their grammar."""

from collections.abc import Sequence
from typing import Any, ClassVar

from afflict.events.event import AnyState, Frozen


class Command(Frozen):
    """A command as a typed value. Its fields are its grammar, and its docstring is its help.

    The verb is the class's name. A field without a default is a word in that position; one with
    a default is a `key=value` option, unless it is marked `Positional`.
    """

    verb: ClassVar[str]
    examples: ClassVar[tuple[str, ...]] = ()
    spelled_out_by: ClassVar[tuple[str, ...]] = ()
    """For an attack: the options that say what it is made with, so that no own attack is meant."""

    def __init_subclass__(cls) -> None:
        cls.verb = cls.__dict__.get("verb", cls.__name__.lower())

    def decide(self, table: Any) -> None:
        """Emit what follows from the command, or raise `Refused`."""
        raise NotImplementedError

    def in_order(self, members: Sequence[Any], state: AnyState) -> Sequence[Any]:
        """The order in which it is played for the members of a group."""
        return members


class Positional:
    """Marks a field that may be left out, but takes no key: `buy NAME TYPE [COUNT]`."""


class Pairs:
    """Marks the dict that takes every other `key=value`, as traits or as settings.

    With `changes`, a sign before a number that cannot be negative means a change.
    """

    def __init__(self, of: str, *, changes: bool = False) -> None:
        self.of, self.changes = of, changes


class RestOfLine:
    """Marks the last field of a command that takes the rest of its line as free text."""
