"""Reading the lines of a `jsonl` export, for `import` and for the players' check."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from afflict.engine.language import limits
from afflict.engine.language.refusals import Malformed
from afflict.script import IS_UTF_16, UTF_16_MARKS

_LONGEST_ENTRY_LETTERS = 2_000_000_000
"""Room for the most events that a command may cause, about someone with the longest name."""
_START_BYTES = 100


class BadExport(Malformed):
    """The lines are not an export, or not the one that was written."""


def read_lines(file: BinaryIO) -> Iterator[str]:
    """An export's lines. Only an entry's may be longer than a line of a script."""
    text = io.TextIOWrapper(file, encoding="utf-8-sig", errors="surrogateescape")
    while line := text.readline(limits.LINE_BYTES):
        if line.startswith(UTF_16_MARKS):
            raise BadExport(IS_UTF_16)
        if len(line) == limits.LINE_BYTES and not line.endswith("\n"):
            if line.startswith('{"record":"entry"'):
                line += text.readline(_LONGEST_ENTRY_LETTERS - len(line))
            if not line.endswith("\n"):
                raise BadExport("the next line is cut off, or longer than any in an export")
        line = line.strip()  # It is stripped here, so that a long one is not held twice.
        yield line


def is_export(path: Path) -> bool:
    """Whether a file begins as JSON does, in any encoding. A log never does."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(_START_BYTES).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{")
