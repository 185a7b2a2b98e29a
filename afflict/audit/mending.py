"""Guesses at what a damaged body was. Only one that matches the stored hash is ever used."""

import re
from collections.abc import Iterator
from contextlib import suppress

from afflict.audit.rerun import Rehearsal
from afflict.audit.storage import read_envelope
from afflict.engine.history.reader import History
from afflict.events.codec import UNREADABLE, encode_entry
from afflict.events.errors import AfflictError

_LARGEST_SEARCHED_BYTES = 8_000
_TEXT = rb'"(?:[^"\\]|\\.)*+"'
_BEFORE_EVENTS = re.compile(rb"\[[0-9]+(?:,%b){3},[0-9]+," % _TEXT)
_LONGEST_TAIL_BYTES = 4_000


def with_a_bit_flipped(body: bytes) -> Iterator[bytes]:
    if len(body) <= _LARGEST_SEARCHED_BYTES:
        for at, byte in enumerate(body):
            for bit in range(8):
                yield b"%b%c%b" % (body[:at], byte ^ 1 << bit, body[at + 1 :])


def decided_again(history: History, number: int, body: bytes) -> Iterator[bytes]:
    """Where only the events are damaged, the command gives them again."""
    before = _BEFORE_EVENTS.match(body)
    if before is None:
        return
    # Where the events end can no longer be read, so try each place that leaves an envelope.
    for end in re.finditer(rb"(?<=\])[,\]]", tail := body[-_LONGEST_TAIL_BYTES:]):
        with suppress(*UNREADABLE, AfflictError):
            envelope = read_envelope(before[0] + b"[]" + tail[end.start() :])
            rehearsal = Rehearsal(history, number - 1)
            yield encode_entry(rehearsal.entry_for(envelope, envelope.identity))
