"""Events that are told in one sentence when several of a kind come together."""

from collections.abc import Sequence
from typing import Self

from afflict.events.event import About


class Mergeable(About):
    """Those that follow each other, for one character, rule and instant, share a sentence."""

    def tell_with(self, others: Sequence[Self]) -> str:
        raise NotImplementedError

    def tell(self) -> str:
        return self.tell_with(())
