"""The hash chain."""

from hashlib import sha256

GENESIS = bytes(32)


def link(previous: bytes, body: bytes) -> bytes:
    """A record's hash: SHA-256 of the hash before it, then its stored bytes."""
    digest = sha256(previous)
    digest.update(body)  # Joining them would copy a long body.
    return digest.digest()


def sound_prefix(previous: bytes, records: list[tuple[bytes, bytes]]) -> int:
    """How many of these bodies and hashes, from the first, carry the chain on."""
    for index, (body, digest) in enumerate(records):
        if link(previous, body) != digest:
            return index
        previous = digest
    return len(records)
