"""Splitting a line into words, however it was typed. Words keep their quotes until read."""

import re
import unicodedata
from functools import lru_cache

from afflict.engine.language import limits
from afflict.engine.language.refusals import LimitExceeded, Malformed

INVISIBLE = "\ufeff\u200b\u2060\u00ad\u200e\u200f"
"""What editors and chat programs slip into text, and nobody means."""

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("“”„‟", '"')
    | dict.fromkeys("‘’\u02bc", "'")
    | dict.fromkeys(INVISIBLE, "")
    | dict.fromkeys("−\u2010\u2011", "-")
)
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_QUOTED_OR_COMMENT = re.compile(r'"[^"]*"|(?<!\S)#')
_WORD = re.compile(r'(?:"[^"]*"|[^ "])++')
_LIST_ITEM = re.compile(r'(?:"[^"]*"|[^,"])++')
_SPACED_ITEM = re.compile(r'(?:"[^"]*"|[^, "])++')
_KEY = re.compile(r'((?:"[^"]*"|[^="])*+)=')
_NEEDS_QUOTES = re.compile(r"[\s,=]|^#|^(?:rolls|none|refused)$", re.IGNORECASE)


def tidy(line: str) -> str:
    """A line without its comment, in plain quotes, composed accents and single spaces."""
    if len(line) > limits.LINE_BYTES:
        raise _too_long()
    if not (line.isascii() and line.isprintable()):
        line = _plain(line)
    if "#" in line:
        for match in _QUOTED_OR_COMMENT.finditer(line):
            if match[0] == "#":
                line = line[: match.start()]
                break
    words = line.split(None, limits.LINE_WORDS)
    if len(words) > limits.LINE_WORDS:
        raise LimitExceeded(f"a line may have at most {limits.LINE_WORDS:,} words")
    return " ".join(words)


def _too_long() -> LimitExceeded:
    return LimitExceeded(f"the line is longer than the limit of {limits.LINE_BYTES // 10**6} MB")


def _plain(line: str) -> str:
    if _NOT_TEXT.search(line):
        raise Malformed("this is not UTF-8 text; save the file as UTF-8")
    if len(line.encode()) > limits.LINE_BYTES:
        raise _too_long()
    if "\n" in line.strip() or "\r" in line.strip():
        raise Malformed("give one command at a time; this has a line break in it")
    line = line.translate(_TYPOGRAPHY)
    _check_accents(line)
    return unicodedata.normalize("NFC", line)


def _check_accents(line: str) -> None:
    accents = {ord(each): "\0" for each in set(line) if unicodedata.category(each)[0] == "M"}
    most = limits.ACCENTS_ON_A_LETTER
    if accents and "\0" * (most + 1) in line.translate(accents):
        raise LimitExceeded(f"a letter may carry at most {most} accents")


def split_words(text: str) -> list[str]:
    """The words of a tidy line. Spaces around `=` and `,` do not end a word."""
    if '"' not in text:
        return _close_gaps(text).split()
    pieces = text.split('"')
    if len(pieces) % 2 == 0:
        raise Malformed('a quote (") is opened and never closed')
    pieces[::2] = map(_close_gaps, pieces[::2])
    return _WORD.findall('"'.join(pieces))


def _close_gaps(text: str) -> str:
    return text.replace(", ", ",").replace(" ,", ",").replace("= ", "=").replace(" =", "=")


def split_list(word: str, *, spaced: bool = False) -> list[str]:
    return (_SPACED_ITEM if spaced else _LIST_ITEM).findall(word)


def split_pair(word: str) -> tuple[str, str] | None:
    """The key and the value of `key=value`, or None for any other word."""
    if '"' in word:
        match = _KEY.match(word)
        key, sign, value = (unquoted(match[1]), "=", word[match.end() :]) if match else ("", "", "")
    else:
        key, sign, value = word.partition("=")
    return (key, value.removeprefix("=")) if key and sign else None


def unquoted(word: str) -> str:
    return word.replace('"', "").strip()


@lru_cache(maxsize=4096)
def quoted(text: str) -> str:
    return f'"{text}"' if not text or _NEEDS_QUOTES.search(text) else text


def check_label(text: str, what: str) -> str:
    """Text that is stored as given, such as an author."""
    if len(text) > limits.NAME_LETTERS:
        raise LimitExceeded(f"{what} may have at most {limits.NAME_LETTERS} letters")
    if _NOT_TEXT.search(text):
        raise Malformed(f"{what} must be UTF-8 text")
    return text
