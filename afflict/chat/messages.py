"""Lines as Discord messages: within its limit of length, and with no markup or mention in force."""

from collections.abc import Iterable, Iterator

from afflict.reading.escaping import harmless
from afflict.reading.narration import Line

MOST_CHARACTERS = 2000
_OPEN, _CLOSE = "```text\n", "\n```"
_ROOM = MOST_CHARACTERS - len(_OPEN) - len(_CLOSE)
_LONGEST_LINE = _ROOM // 2


def plain(lines: Iterable[Line]) -> Iterator[str]:
    return ("  " * line.depth + harmless(line.text) for line in lines)


def messages(lines: Iterable[Line]) -> list[str]:
    """Code blocks, in which Discord shows text as it is. They are split between lines."""
    blocks: list[list[str]] = []
    room = 0
    for text in plain(lines):
        # A zero-width space after each backtick keeps three in a row from ending the block.
        inert = text.replace("`", "`\u200b")
        for start in range(0, len(inert), _LONGEST_LINE):
            piece = inert[start : start + _LONGEST_LINE]
            size = len(piece.encode("utf-16-le")) // 2  # An emoji may count as two.
            if size > room:
                blocks.append([])
                room = _ROOM
            blocks[-1].append(piece)
            room -= size + 1
    return [_OPEN + "\n".join(block) + _CLOSE for block in blocks]
