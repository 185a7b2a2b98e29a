"""The lines of a `jsonl` export. `import` builds each again from its stored bytes, to compare."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

from msgspec import structs

from afflict.engine.history.reader import History
from afflict.events.chain import GENESIS
from afflict.events.codec import read_beginning
from afflict.events.entry import Entry
from afflict.events.shared import Began
from afflict.events.store.branches import JOURNAL_LINE, Branch, Switch
from afflict.events.store.database import FORMAT_VERSION
from afflict.progress import Progress
from afflict.reading.escaping import json_text, with_events
from afflict.reading.view import View, entry_record

Record = dict[str, Any]


def header(began: Began, *, typed: bool, player: bool = False) -> Record:
    return {
        "record": "header",
        "format": FORMAT_VERSION,
        "ruleset": began.ruleset,
        "version": began.version,
        "named_events": typed,
        "player": player,
    }


def journal_line(record: Branch | Switch, body: bytes, digest: bytes) -> Record:
    kind = record.__struct_config__.tag
    return {"record": kind, **structs.asdict(record), "hash": digest.hex(), "stored": body.decode()}


def entry_outline(entry: Entry) -> Record:
    """An entry's line without its events and stored bytes, which may be very long."""
    more = ("identity", "restores", "source", "request", "seed")
    present = {name: value for name in more if (value := getattr(entry, name)) is not None}
    return {"record": "entry", **entry_record(structs.replace(entry, events=())), **present}


def _text(record: Record) -> str:
    return f"{json_text(record)}\n"


def _entry_text(entry: Entry, body: bytes | None) -> Iterator[str]:
    """A line in pieces, so that a long entry is never held as text."""
    yield from with_events(entry_outline(entry), entry.events)
    if body:
        yield ',"stored":"'
        yield from (json_text(line.decode())[1:-1] for line in BytesIO(body))
    yield '"}\n' if body else "}\n"


def end(journal: int, entries: int) -> Record:
    return {"record": "end", "journal": journal, "entries": entries}


def _beginning(history: History) -> Began:
    ((body, _),) = history.records(1, 1)
    return read_beginning(body)


def whole_log(view: View, progress: Progress) -> Iterator[str]:
    """The journal, and then each branch's own entries."""
    history = view.history
    journal = list(history.branches.journal)
    histories = [history.on(each.name) for each in journal if isinstance(each, Branch)]
    stretches = [(each, each.branch.at + 1, each.head) for each in histories]
    entries = sum(last + 1 - first for _, first, last in stretches)
    yield _text(header(_beginning(histories[0]), typed=not view.ruleset.missing))
    stored = history.log.records(JOURNAL_LINE, 1, len(journal), GENESIS)
    for record, (body, digest) in zip(journal, stored, strict=True):
        yield _text(journal_line(record, body, digest))
    with progress("Exporting", entries) as advance:
        for each, first, last in stretches:
            for number, (body, digest) in enumerate(each.records(first, last), first):
                yield from _entry_text(each.read(number, (body, digest)), body)
                advance(1)
    yield _text(end(len(journal), entries))


def players_branch(view: View, progress: Progress) -> Iterator[str]:
    yield _text(header(_beginning(view.history), typed=not view.ruleset.missing, player=True))
    with progress("Exporting", view.head) as advance:
        for entry in view.entries():
            yield from _entry_text(entry, None)
            advance(1)
    yield _text(end(0, view.head))
