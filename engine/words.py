"""Splitting a line into words, however it was typed. Words keep their quotes until read."""

import re
import unicodedata

from afflict.engine import limits
from afflict.engine.refusals import LimitExceeded, Malformed

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("“”„‟", '"')
    | dict.fromkeys("‘’", "'")
    | dict.fromkeys("\ufeff\u200b\u2060\u00ad", "")
    | {"−": "-"}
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
    if len(line) > limits.LINE_LETTERS:
        raise LimitExceeded("the line is longer than the limit of 16 MB")
    if not (line.isascii() and line.isprintable()):
        if _NOT_TEXT.search(line):
            raise Malformed("this is not UTF-8 text; save the file as UTF-8")
        if "\n" in line.strip() or "\r" in line.strip():
            raise Malformed("give one command at a time; this has a line break in it")
        line = unicodedata.normalize("NFC", line.translate(_TYPOGRAPHY))
    if "#" in line:
        for match in _QUOTED_OR_COMMENT.finditer(line):
            if match[0] == "#":
                line = line[: match.start()]
                break
    return " ".join(line.split())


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
    match = _KEY.match(word) if "=" in word else None
    return (unquoted(match[1]), word[match.end() :]) if match else None


def unquoted(word: str) -> str:
    return word.replace('"', "").strip()


def quoted(text: str) -> str:
    return f'"{text}"' if not text or _NEEDS_QUOTES.search(text) else text


def check_label(text: str, what: str) -> str:
    """Text that is stored as given, such as an author."""
    if len(text) > limits.NAME_LETTERS:
        raise LimitExceeded(f"{what} may have at most {limits.NAME_LETTERS} letters")
    if _NOT_TEXT.search(text):
        raise Malformed(f"{what} must be UTF-8 text")
    return text
