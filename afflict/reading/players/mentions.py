"""Finding names in text, however they are spelled, at a cost that their number does not raise."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import lru_cache

from afflict.engine.language import limits
from afflict.events.wording import folded

SOMEONE = "someone"

# In scripts that put no spaces between words, a name may start or end at any letter.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W\d_{_UNSPACED}]"
_PIECE = re.compile(
    rf"{_LETTER}(?:(?!(?<=[a-z])[A-Z]){_LETTER})*|\d+|[^\s'‘’\"“”_\-\u00ad\u200b\u2060\ufeff]"
)
_SHORTEST_WITH_PLURAL = 3


@lru_cache(maxsize=4096)
def _plain(piece: str) -> str:
    letters = unicodedata.normalize("NFKD", folded(piece))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@lru_cache(maxsize=2 * limits.CHARACTERS)
def _spellings(name: str) -> frozenset[str]:
    """`Mary-Ann` is also written `maryann` and `mary ann`."""
    words = [[_plain(piece) for piece in _PIECE.findall(word)] for word in name.split()]
    pieces = [piece for word in words for piece in word]
    return frozenset({"".join(pieces), " ".join(pieces), " ".join(map("".join, words))} - {""})


class Mentions:
    """Masks secret names. A longer `harmless` one wins: `Old Troll` is no mention of `Troll`."""

    def __init__(self, secret: Iterable[str], harmless: Iterable[str]) -> None:
        spellings = {spelling for name in secret for spelling in _spellings(name)}
        names = harmless if spellings else ()
        self._is_secret = {spelling: False for name in names for spelling in _spellings(name)}
        self._is_secret |= dict.fromkeys(spellings, True)
        self._sorted = sorted(self._is_secret)
        self.mask = lru_cache(maxsize=4096)(self._mask)
        self.found_in = lru_cache(maxsize=4096)(self._found_in)

    def _found_in(self, text: str) -> bool:
        return bool(self._sorted) and any(self._places(text))

    def _mask(self, text: str) -> str:
        parts, done = [], 0
        for start, end in self._places(text) if self._sorted else ():
            parts += [text[done:start], SOMEONE]
            done = end
        return "".join(parts) + text[done:]

    def _places(self, text: str) -> Iterator[tuple[int, int]]:
        pieces, index = list(_PIECE.finditer(text)), 0
        while index < len(pieces):
            last, secret = self._longest(text, pieces, index)
            if secret:
                yield pieces[index].start(), pieces[last].end()
            index = last + 1

    def _longest(self, text: str, pieces: list[re.Match[str]], first: int) -> tuple[int, bool]:
        """The last piece of the longest name that starts at a piece, and whether it is secret."""
        found, spelling, end = (first, False), "", pieces[first].start()
        for index in range(first, len(pieces)):
            piece = pieces[index]
            spelling += " " * any(map(str.isspace, text[end : piece.start()])) + _plain(piece[0])
            end = piece.end()
            if spelling in self._is_secret:
                found = index, self._is_secret[spelling]
            elif len(piece[0]) > _SHORTEST_WITH_PLURAL and self._is_secret.get(
                spelling.removesuffix("s")
            ):
                found = index, True
            place = bisect_left(self._sorted, spelling)
            following = self._sorted[place : place + 1]
            if not (spelling and following and following[0].startswith(spelling)):
                break
        return found
