"""The lines of a `jsonl` export. `import` builds each again from its stored bytes, to compare."""

from collections.abc import Iterator
from typing import Any

from msgspec import structs

from afflict.audit.progress import Progress
from afflict.engine.history import History
from afflict.events.branches import JOURNAL_LINE, Branch, Switch
from afflict.events.chain import GENESIS
from afflict.events.codec import read_beginning
from afflict.events.database import FORMAT_VERSION
from afflict.events.entry import Entry
from afflict.events.shared import Began
from afflict.view import View, entry_record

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


def _readable(entry: Entry) -> Record:
    more = ("identity", "restores", "source", "request", "seed")
    present = {name: value for name in more if (value := getattr(entry, name)) is not None}
    return {"record": "entry", **entry_record(entry), **present}


def entry_line(entry: Entry, body: bytes) -> Record:
    return _readable(entry) | {"stored": body.decode()}


def end(journal: int, entries: int) -> Record:
    return {"record": "end", "journal": journal, "entries": entries}


def _beginning(history: History) -> Began:
    ((body, _),) = history.records(1, 1)
    return read_beginning(body)


def whole_log(view: View, progress: Progress) -> Iterator[Record]:
    """The journal, and then each branch's own entries."""
    history = view.history
    journal = list(history.branches.journal)
    histories = [history.on(each.name) for each in journal if isinstance(each, Branch)]
    stretches = [(each, each.branch.at + 1, each.head) for each in histories]
    entries = sum(last + 1 - first for _, first, last in stretches)
    yield header(_beginning(histories[0]), typed=not view.ruleset.missing)
    stored = history.log.records(JOURNAL_LINE, 1, len(journal), GENESIS)
    for record, (body, digest) in zip(journal, stored, strict=True):
        yield journal_line(record, body, digest)
    with progress("Exporting", entries) as advance:
        for each, first, last in stretches:
            bodies = each.records(first, last)
            for entry, (body, _) in zip(each.entries(first, last), bodies, strict=True):
                yield entry_line(entry, body)
                advance(1)
    yield end(len(journal), entries)


def players_branch(view: View, progress: Progress) -> Iterator[Record]:
    yield header(_beginning(view.history), typed=not view.ruleset.missing, player=True)
    with progress("Exporting", view.head) as advance:
        for entry in view.entries():
            yield _readable(entry)
            advance(1)
    yield end(0, view.head)
