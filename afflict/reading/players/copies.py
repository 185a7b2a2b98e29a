"""Changed copies of values, which leave the originals as they are."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from msgspec import Struct, structs

T = TypeVar("T")

_WITHOUT_TEXT = frozenset({int, bool, type(None)})


class Sieve(Mapping[str, T]):
    """A mapping whose values are projected as they are read. Those that give None are absent."""

    def __init__(self, source: Mapping[str, T], project: Callable[[T], T | None]) -> None:
        self._source, self._project = source, project

    def __getitem__(self, key: str) -> T:
        value = self._project(self._source[key])
        if value is None:
            raise KeyError(key)
        return value

    def passing(self) -> Iterator[tuple[str, T]]:
        projected = ((key, self._project(value)) for key, value in self._source.items())
        return ((key, value) for key, value in projected if value is not None)

    def __iter__(self) -> Iterator[str]:
        return (key for key, _ in self.passing())

    def __len__(self) -> int:
        return sum(1 for _ in self)


def each_text(value: Any, change: Callable[[str], str]) -> Any:
    """A copy of any value, with every piece of text in it changed."""
    if type(value) in _WITHOUT_TEXT:
        return value
    if isinstance(value, str):
        return change(value)
    if type(value) in (tuple, list):
        return type(value)(each_text(each, change) for each in value)
    if isinstance(value, dict):
        return {each_text(key, change): each_text(each, change) for key, each in value.items()}
    if isinstance(value, Struct):
        return structs.replace(
            value, **{key: each_text(each, change) for key, each in structs.asdict(value).items()}
        )
    return value
