"""Where the console's lines come from: a person at a terminal, or a pipe."""

import io
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable

from afflict.engine.language import limits
from afflict.reading.narration import Line
from afflict.terminal.console.sitting import Sitting
from afflict.terminal.output import print_lines


class Keyboard(ABC):
    """Both ways of reading raise `EOFError` at the end of the input."""

    is_person = False

    def __init__(self) -> None:
        self._put_back: str | None = None

    def attach(self, sitting: Sitting) -> None:  # noqa: B027 - a pipe has no use for it
        """The campaign is open."""

    def command(self) -> str:
        line, self._put_back = self._put_back, None
        return self._command() if line is None else line

    def put_back(self, line: str) -> None:
        """Make a line that was given as an answer the next command."""
        self._put_back = line

    @abstractmethod
    def _command(self) -> str: ...

    @abstractmethod
    def ask(self, question: str, *, choices: Iterable[str] = (), draft: str = "") -> str:
        """`choices` are offered for completion, and `draft` is there to be edited."""


class Piped(Keyboard):
    """Each line is a command, or the answer to the question that was just printed."""

    def __init__(self) -> None:
        super().__init__()
        if isinstance(sys.stdin, io.TextIOWrapper):
            # Bytes that are not UTF-8 pass through, to be refused with their line.
            sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape")
        self._read: Callable[[int], str] = (sys.stdin or io.StringIO()).readline

    def _command(self) -> str:
        sys.stdout.flush()
        line = rest = self._read(limits.LINE_BYTES + 2)
        if not line:
            raise EOFError
        while rest and not rest.endswith("\n"):  # What is past the limit is no new command.
            rest = self._read(limits.LINE_BYTES)
        return line.rstrip("\r\n")

    def ask(self, question: str, *, choices: Iterable[str] = (), draft: str = "") -> str:
        print_lines([Line(question, "due", 0)])
        return self._command().strip()
