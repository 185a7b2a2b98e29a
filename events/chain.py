"""The hash chain."""

from hashlib import sha256

GENESIS = bytes(32)


def link(previous: bytes, body: bytes) -> bytes:
    """A record's hash: SHA-256 of the hash before it, then its stored bytes."""
    return sha256(previous + body).digest()
