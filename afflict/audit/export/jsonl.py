"""The lines of a `jsonl` export. `import` builds each again from its stored bytes, to compare."""

import json
import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import msgspec
from msgspec import structs

from afflict.engine.history.reader import History
from afflict.events.chain import GENESIS
from afflict.events.codec import read_beginning
from afflict.events.entry import FORMAT, Entry
from afflict.events.shared import Began, Seeded
from afflict.events.store.branches import JOURNAL_LINE, Branch, Switch
from afflict.progress import Progress
from afflict.reading.escaping import json_text, with_events
from afflict.reading.view import View, entry_record

Record = dict[str, Any]

canonical = msgspec.json.Encoder(order="sorted").encode

_SAFE_DIGITS = 15
"""A double holds every whole number of this length."""
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


def header(began: Began, *, typed: bool, player: bool = False, format: int = FORMAT) -> Record:
    return {
        "record": "header",
        "format": format,
        "ruleset": began.ruleset,
        "version": began.version,
        "named_events": typed,
        "player": player,
    }


def journal_line(record: Branch | Switch, body: bytes, digest: bytes) -> Record:
    kind, fields = record.__struct_config__.tag, structs.asdict(record)
    if fields.get("request") is None:
        fields.pop("request", None)
    return {"record": kind, **fields, "hash": digest.hex(), "stored": body.decode()}


def entry_outline(entry: Entry, format: int = FORMAT) -> Record:
    """An entry's line without its events and stored bytes, which may be very long."""
    more = ("identity", "restores", "source", "request", "seed")
    present = {name: value for name in more if (value := getattr(entry, name)) is not None}
    if format > 1 and (seed := _seed_set_by(entry)) is not None:
        present["seed_text"] = str(seed)  # JavaScript would round the number.
    return {"record": "entry", **entry_record(structs.replace(entry, events=())), **present}


def _seed_set_by(entry: Entry) -> int | None:
    if len(entry.events) == 1 and isinstance(event := entry.events[0], Seeded):
        return event.seed
    return entry.seed


def end(journal: int, entries: int) -> Record:
    return {"record": "end", "journal": journal, "entries": entries}


def same(ours: object, theirs: object) -> bool:
    """Whether two values are the same JSON, but for what JavaScript does to a large number."""
    texts = canonical(ours), canonical(theirs)
    if texts[0] == texts[1]:
        return True
    first, second = (canonical(json.loads(text, parse_int=_as_double)) for text in texts)
    return first == second


def _as_double(digits: str) -> float:
    return int(digits) if len(digits) <= _SAFE_DIGITS else float(digits)


def in_ascii(text: str) -> str:
    """JSON that no shell or editor can spoil by taking it for another encoding."""
    return text if text.isascii() else _NOT_ASCII.sub(lambda run: json.dumps(run[0])[1:-1], text)


def line_of(record: Record) -> str:
    return f"{in_ascii(json_text(record))}\n"


def _entry_text(entry: Entry, body: bytes) -> Iterator[str]:
    """A line in pieces, so that a long entry is never held as text."""
    yield from with_events(entry_outline(entry), entry.events)
    yield ',"stored":"'
    yield from (json_text(line.decode())[1:-1] for line in BytesIO(body))
    yield '"}\n'


def beginning_of(history: History) -> Began:
    ((body, _),) = history.records(1, 1)
    return read_beginning(body)


def whole_log(view: View, progress: Progress) -> Iterator[str]:
    """The journal, and then each branch's own entries."""
    history = view.history
    journal = list(history.branches.journal)
    histories = [history.on(each.name) for each in journal if isinstance(each, Branch)]
    stretches = [(each, each.branch.at + 1, each.head) for each in histories]
    entries = sum(last + 1 - first for _, first, last in stretches)
    yield line_of(header(beginning_of(histories[0]), typed=not view.ruleset.missing))
    stored = history.log.records(JOURNAL_LINE, 1, len(journal), GENESIS)
    for record, (body, digest) in zip(journal, stored, strict=True):
        yield line_of(journal_line(record, body, digest))
    with progress("Exporting", entries) as advance:
        for each, first, last in stretches:
            for number, (body, digest) in enumerate(each.records(first, last), first):
                yield from map(in_ascii, _entry_text(each.read(number, (body, digest)), body))
                advance(1)
    yield line_of(end(len(journal), entries))
