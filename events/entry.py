"""An entry: one accepted command, and the events that it caused."""

import os
from collections.abc import Sequence
from hashlib import sha256
from typing import TYPE_CHECKING, Generic, TypeVar

from afflict.events.event import AnyState, Event, Frozen
from afflict.events.seals import Sealed
from afflict.events.state import Identity

RECEIPT_LENGTH = 12
FORMAT = 2
"""The format of the entries that this release writes."""
_LINK_BYTES = 16
_NONCE_DIGITS = 2 * _LINK_BYTES
_PASSING_TIME = ("next", "wait ")
_PLEDGED_OTHERWISE = (*_PASSING_TIME, "seal")

EventT = TypeVar("EventT", covariant=True)


class EntryOf(Frozen, Generic[EventT], array_like=True, gc=False):
    number: int
    branch: str
    """The branch that it was written on. Branches made later share it."""
    command: str
    author: str
    wall_ms: int
    """When it was written, in milliseconds since 1970 UTC."""
    if TYPE_CHECKING:
        events: Sequence[EventT]
        """A tuple, or `Pages` for a very long entry that was read from a log."""
    else:
        events: tuple[EventT, ...]
    identity: Identity | None = None
    restores: int = 0
    """For `undo` and `redo`: the entry whose state this one starts from."""
    source: int = 0
    """For an entry that `amend` played again: its number on the amended branch."""
    request: tuple[str, str] | None = None
    """The caller's request id, and a digest of the command as it was sent."""
    seed: int | None = None
    """On the first entry: the seed that stands unless a `seed` command follows."""
    format: int = 1
    """The format that it was written in. Its command is always decided again as it was then."""
    more_identities: tuple[Identity, ...] = ()
    """A command with several targets has an identity for each. `identity` is the first."""
    follows: bytes = b""
    """The start of the public hash of the entry before. Entries from before format 2 have none."""
    salt: bytes = b""
    """Random, on the first entry that `follows`, so that no `hash` from there on can be guessed."""
    hash: str = ""
    """Its link in the chain. Stored beside the entry, and filled in on reading."""

    @property
    def identities(self) -> tuple[Identity, ...]:
        return (self.identity, *self.more_identities) if self.identity else ()

    @property
    def nonce(self) -> str:
        """Stands for the whole log so far. The rest of `hash` stays secret, so it tells nothing."""
        return self.hash[:_NONCE_DIGITS]

    @property
    def commitment(self) -> bytes:
        """The players' chain holds this in the entry's place."""
        pledge = self.command
        if pledge.startswith(_PLEDGED_OTHERWISE):  # Every append pays for this, so most skip it.
            first = self.events[0] if self.events else None
            pledge = pledged(pledge, first.mix if isinstance(first, Sealed) else "")
        return commitment_to(self.hash[:_NONCE_DIGITS], self.author, pledge)

    @property
    def public_hash(self) -> str:
        """Its link in the chain that players can check without seeing what is hidden."""
        return public_link(self.follows, self.commitment).hex() if self.follows else self.hash

    @property
    def receipt(self) -> str:
        return self.public_hash[:RECEIPT_LENGTH]


Entry = EntryOf[Event]
Outline = EntryOf[object]
"""An entry whose events are not looked at."""


def pledged(command: str, mix: str) -> str:
    """What a receipt pins of a command. `mix` is that of a seal which the command makes.

    Dice that are typed as time passes are left out, since some may be for the hidden.
    """
    if command.startswith(_PASSING_TIME):
        return command.partition(" rolls ")[0]
    return f"{command}\n{mix}" if mix else command


def commitment_to(nonce: str, author: str, pledge: str) -> bytes:
    return sha256(f"{nonce}\n{author}\n{pledge}".encode()).digest()


def public_link(previous: bytes, commitment: bytes) -> bytes:
    return sha256(previous[:_LINK_BYTES] + commitment).digest()


def link_after(previous: Outline | None) -> tuple[bytes, bytes]:
    """The `follows` and the `salt` of the next entry."""
    if previous is None or not previous.follows:
        follows = bytes.fromhex(previous.nonce) if previous else bytes(_LINK_BYTES)
        return follows, os.urandom(_LINK_BYTES)
    return sha256(previous.follows + previous.commitment).digest()[:_LINK_BYTES], b""


def reduce_entry(entry: Entry, state: AnyState) -> None:
    """Record what the entry says beyond its events, once those are folded."""
    if entry.restores:
        return
    state.entry = entry.number
    if state.secrets.unnumbered:
        state.secrets.number(entry.number)
    if entry.identity:
        note_identities(entry.identities, state)
    elif entry.seed is not None:
        state.seed = entry.seed


def note_identities(identities: tuple[Identity, ...], state: AnyState) -> None:
    """Count these identities as used, so that no later command is given one of them."""
    for kind, occurrence in identities:
        if occurrence > state.occurrences.get(kind, 0):
            state.occurrences[kind] = occurrence
    if state.spare_identities:
        spares = (spare for spare in state.spare_identities if spare not in identities)
        state.spare_identities = tuple(spares)
