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
    | dict.fromkeys("−\u2010\u2011", "-")
)
_NO_INVISIBLE = str.maketrans(dict.fromkeys(INVISIBLE, ""))
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_FREE_TEXT = re.compile(rf"[\s{INVISIBLE}]*(note|say|whisper)[{INVISIBLE}]*\s", re.IGNORECASE)
_ODD_SPACE = re.compile(r"[^\S ]")
_QUOTED_OR_COMMENT = re.compile(r'"[^"]*"|^\s*#|(?<!\S)#(?![0-9])')
_QUOTED = re.compile(r'"[^"]*"')
_CURLY_PAIR = re.compile(r'“([^“”"]*)”')
_DOUBLED_QUOTES = re.compile(r'(?:[^"]|"")*+')
_WORD = re.compile(r'(?:"[^"]*"|[^ "]| (?=#[0-9]))++')
_LIST_ITEM = re.compile(r'(?:"[^"]*"|[^,"])++')
_SPACED_ITEM = re.compile(r'(?:"[^"]*"|[^, "]| (?=#[0-9]))++')
_KEY = re.compile(r'((?:"[^"]*"|[^="])*+)=')
_SPACED_BONUS = re.compile(r"[0-9]d[0-9]++(?: ?[+-] | \+)(?=[0-9])", re.IGNORECASE)
_NEEDS_QUOTES = re.compile(r'[\s,="]|^#|^(?:rolls|none|refused)$', re.IGNORECASE)


def tidy(line: str) -> str:
    """A line without its comment, in plain quotes, composed accents and single spaces.

    The text of `note`, `say` and `whisper` runs to the end of the line, and stays as it was typed.
    """
    if len(line) > limits.LINE_BYTES:
        raise _too_long()
    simple = line.isascii() and line.isprintable()
    if verb := _FREE_TEXT.match(line):
        text = line[verb.end() :] if simple else _checked(line[verb.end() :])
        return f"{verb[1]} {_ODD_SPACE.sub(' ', text).strip()}".rstrip()
    if not simple:
        line = straightened(_checked(line))
    words = line[: comment_start(line)].split(None, limits.LINE_WORDS)
    if len(words) > limits.LINE_WORDS:
        raise LimitExceeded(f"a line may have at most {limits.LINE_WORDS:,} words")
    return " ".join(words)


def comment_start(line: str) -> int | None:
    """Where a comment begins. In mid-line, `#2` is part of a name."""
    if "#" in line:
        for match in _QUOTED_OR_COMMENT.finditer(line):
            if match[0].endswith("#"):
                return match.start()
    return None


def straightened(text: str) -> str:
    """Text in plain quotes and hyphens. Curly quotes inside straight ones stay inside them."""
    if "“" in text:
        text = _QUOTED.sub(lambda span: _CURLY_PAIR.sub(r'""\1""', span[0]), text)
    return text.translate(_TYPOGRAPHY)


def _too_long() -> LimitExceeded:
    return LimitExceeded(f"the line is longer than the limit of {limits.LINE_BYTES // 10**6} MB")


def _checked(line: str) -> str:
    if _NOT_TEXT.search(line):
        raise Malformed("this is not UTF-8 text; save the file as UTF-8")
    if len(line.encode()) > limits.LINE_BYTES:
        raise _too_long()
    if "\n" in line.strip() or "\r" in line.strip():
        raise Malformed("give one command at a time; this has a line break in it")
    line = line.translate(_NO_INVISIBLE)
    _check_accents(line)
    return unicodedata.normalize("NFC", line)


def _check_accents(line: str) -> None:
    accents = {ord(each): "\0" for each in set(line) if unicodedata.category(each)[0] == "M"}
    most = limits.ACCENTS_ON_A_LETTER
    if accents and "\0" * (most + 1) in line.translate(accents):
        raise LimitExceeded(f"a letter may carry at most {most} accents")


def split_words(text: str) -> list[str]:
    """The words of a tidy line. Spaces around `=`, `,` and `/`, or before `#2`, do not end one."""
    if '"' not in text and "#" not in text:
        return _close_gaps(text).split()
    pieces = text.split('"')
    if len(pieces) % 2 == 0:
        raise Malformed('a quote (") is opened and never closed')
    pieces[::2] = map(_close_gaps, pieces[::2])
    return _WORD.findall('"'.join(pieces))


def _close_gaps(text: str) -> str:
    text = text.replace(", ", ",").replace(" ,", ",").replace("= ", "=").replace(" =", "=")
    if "+" in text or "-" in text:
        text = _SPACED_BONUS.sub(lambda bonus: bonus[0].replace(" ", ""), text)
    return text.replace(" / ", "/")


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
    """A word without the quotes around it. Those inside may be doubled, escaped or bare."""
    if len(word) < 2 or not word[0] == word[-1] == '"':
        return word.replace('"', "").strip()
    inner = word[1:-1]
    return inner.replace('""' if _DOUBLED_QUOTES.fullmatch(inner) else '\\"', '"').strip()


@lru_cache(maxsize=4096)
def quoted(text: str) -> str:
    return in_quotes(text) if not text or _NEEDS_QUOTES.search(text) else text


def in_quotes(text: str) -> str:
    return '"{}"'.format(text.replace('"', '""'))


def check_label(text: str, what: str) -> str:
    """Text that is stored as given, such as an author."""
    if len(text) > limits.NAME_LETTERS:
        raise LimitExceeded(f"{what} may have at most {limits.NAME_LETTERS} letters")
    if _NOT_TEXT.search(text):
        raise Malformed(f"{what} must be UTF-8 text")
    return text
