"""Sealed dice: the GM commits to a secret, the players stir it, and the next seal opens it.

docs/players-check.md specifies these constructions, so that others can write a checker.
"""

import hmac
from collections.abc import Iterable
from functools import lru_cache
from hashlib import sha256

from afflict.events.event import AnyState, Event
from afflict.events.state import Seal

_SHOWN_DIGITS = 16


def secret_of(seed: int, number: int, *, unseen: bool = False) -> str:
    """A seal's secret. The `unseen` one gives hidden dice, and is never opened."""
    purpose = "unseen" if unseen else "seal"
    return hmac.digest(seed.to_bytes(8), f"{purpose}/{number}".encode(), "sha256").hex()


def commitment_of(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


def mixed(seal: Seal | None, text: str) -> str:
    """The digest of every commitment and stirred word so far, once this one is added."""
    before = seal.mix if seal else ""
    return sha256(f"{before}\n{text}".encode()).hexdigest()


def dice_key(secret: str, mix: str) -> bytes:
    """What stands in the seed's place for a sealed die."""
    return hmac.digest(secret.encode(), mix.encode(), "sha256")


@lru_cache(maxsize=16)
def sealed_key(seed: int, seal: Seal, *, unseen: bool) -> bytes:
    return dice_key(secret_of(seed, seal.number, unseen=unseen), seal.mix)


def is_unseen(state: AnyState, roller: str, involved: Iterable[str]) -> bool:
    """Whether an opened secret must not give a pool, since its faces would tell what is hidden.

    `involved` are whoever the roll is about, and whoever its faces stand for.
    """
    cast = state.characters
    if roller and (roller not in cast or cast[roller].hidden or cast[roller].secret):
        return True
    return any(name in cast and cast[name].hidden for name in involved)


class Sealed(Event, tag="sealed"):
    number: int
    commitment: str
    mix: str
    opened: str
    """The secret of the seal before, if there was one."""

    def reduce(self, state: AnyState) -> None:
        state.seal = Seal(self.number, self.commitment, self.mix)

    def tell(self) -> str:
        told = f"Dice now come from seal {self.number}, {self.commitment[:_SHOWN_DIGITS]}."
        return (
            f"{told} The seal before is opened, so its dice can be checked."
            if self.opened
            else told
        )


class Stirred(Event, tag="stirred"):
    word: str
    mix: str

    def reduce(self, state: AnyState) -> None:
        assert state.seal is not None
        state.seal = Seal(state.seal.number, state.seal.commitment, self.mix)

    def tell(self) -> str:
        return f'"{self.word}" is stirred into the dice.'
