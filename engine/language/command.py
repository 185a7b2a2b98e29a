"""The base of all commands, and the marks that shape their grammar."""

from typing import TYPE_CHECKING, Any, ClassVar

from afflict.events.event import Frozen

if TYPE_CHECKING:
    from afflict.engine.table import Table


class Command(Frozen):
    """A command as a typed value. Its fields are its grammar, and its docstring is its help.

    The verb is the class's name. A field without a default is a word in that position; one with
    a default is a `key=value` option, unless it is marked `Positional`.
    """

    verb: ClassVar[str]
    examples: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        cls.verb = cls.__dict__.get("verb", cls.__name__.lower())

    def decide(self, table: "Table[Any, Any]") -> None:
        """Emit what follows from the command, or raise `Refused`."""
        raise NotImplementedError


class Positional:
    """Marks a field that may be left out, but takes no key: `buy NAME TYPE [COUNT]`."""


class Pairs:
    """Marks the dict that takes every other `key=value`, as traits or as settings."""

    def __init__(self, of: str) -> None:
        self.of = of


class RestOfLine:
    """Marks the only field of a command that takes its line as free text."""
