"""A name with a nickname in it, typed with no quotes around the whole: `Jo "Fingers" Dunn`."""

import re
from collections.abc import Container

from afflict.engine.language.words import quoted
from afflict.events.event import AnyState
from afflict.events.wording import folded

_WORD = r'[^\s,="]{1,200}+'
_NICKNAMED = re.compile(rf'(?<![^\s,=])({_WORD}) "([^"]{{1,200}})"((?: {_WORD}(?![="])){{0,3}})')


def with_known_names_quoted(text: str, state: AnyState) -> str:
    def quote(match: re.Match[str]) -> str:
        following = match[3].split()
        for count in range(len(following), -1, -1):
            name = " ".join([f'{match[1]} "{match[2]}"', *following[:count]])
            if folded(name) in state.names:
                return " ".join([quoted(name), *following[count:]])
        return match[0]

    return _NICKNAMED.sub(quote, text)


def with_new_name_quoted(text: str, other_words: Container[str]) -> str:
    """For `add`, where the name comes first, and `other_words` may follow it."""
    match = _NICKNAMED.match(text)
    if not match or folded(match[2]) in other_words:
        return text
    name, following = f'{match[1]} "{match[2]}"', match[3].split()
    while following and folded(following[0]) not in other_words:
        name += f" {following.pop(0)}"
    return " ".join([quoted(name), *following]) + text[match.end() :]
