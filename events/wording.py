"""How names are compared, and how times, counts and values are written."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

SECOND_MS = 1000
MINUTE_MS = 60 * SECOND_MS
HOUR_MS = 60 * MINUTE_MS
DAY_MS = 24 * HOUR_MS
YEAR_MS = 365 * DAY_MS

_UNITS = (("y", YEAR_MS), ("d", DAY_MS), ("h", HOUR_MS), ("m", MINUTE_MS))
_SPELLINGS = (("defence", "defense"), ("armour", "armor"), ("paralysed", "paralyzed"))
_LONGEST_CACHED = 500
_MOST_JOINED = 10


def folded(word: str) -> str:
    """The form in which two spellings of one word are equal."""
    return _fold(word) if len(word) <= _LONGEST_CACHED else _fold.__wrapped__(word)


@lru_cache(maxsize=4096)
def _fold(word: str) -> str:
    word = unicodedata.normalize("NFC", word.casefold())
    for british, american in _SPELLINGS:
        word = word.replace(british, american)
    return word


def duration(ms: int) -> str:
    """`5_400_500` is `1h30m0.5s`, which the language reads back."""
    text = ""
    for unit, size_ms in _UNITS:
        count, ms = divmod(ms, size_ms)
        if count:
            text += f"{count}{unit}"
    return f"{text}{ms / SECOND_MS:g}s" if ms or not text else text


def whole_seconds(ms: int) -> str:
    """A duration without the fraction of a second at which a turn falls."""
    return duration(round(ms / SECOND_MS) * SECOND_MS or ms)


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"


def dice(count: int) -> str:
    return counted(count, "die", "dice")


def listed(values: Iterable[object], separator: str = ", ") -> str:
    return separator.join(map(str, values)) or "none"


def joined(values: Iterable[object]) -> str:
    """`mail, cloak and boots`. A long list is cut short."""
    words = list(map(str, values))
    if len(words) > _MOST_JOINED:
        words[_MOST_JOINED - 1 :] = [f"{len(words) - _MOST_JOINED + 1:,} more"]
    return f"{', '.join(words[:-1])} and {words[-1]}" if words[1:] else listed(words)


def spoken(value: object) -> str:
    """A sheet value as the language writes it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        return listed(value, ",")
    return "none" if value is None else str(value)
