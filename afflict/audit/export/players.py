"""The players' `jsonl` export: what they may see, and what lets them check it."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256

from msgspec.structs import replace

from afflict.audit.export import jsonl
from afflict.audit.export.jsonl import Record
from afflict.engine.dice import seeded_faces
from afflict.engine.language.parser import split_rolls
from afflict.events.codec import named
from afflict.events.entry import Entry, pledged
from afflict.events.event import Event, Rolled
from afflict.events.seals import Sealed, Stirred, sealed_key
from afflict.events.shared import Seeded
from afflict.events.state import Seal
from afflict.events.store.branches import Switch
from afflict.progress import Progress
from afflict.reading.escaping import json_text, with_events
from afflict.reading.view import View, wall_time

SEED_CHOSEN = "seed …"

_MOST_NAMED_AT_ONCE = 1_000


def checksum(record: Record, events: Iterable[Record]) -> str:
    """It shows a slip or a careless edit in a line, whatever its spacing and order of keys."""
    digest = sha256(jsonl.canonical(record | {"events": None, "checksum": None}))
    for event in events:
        digest.update(jsonl.canonical(event))
    return digest.hexdigest()[:16]


def players_record(view: View, progress: Progress) -> Iterator[str]:
    history, missing = view.history, view.ruleset.missing
    header = jsonl.header(jsonl.beginning_of(history), typed=not missing, player=True)
    yield jsonl.line_of(header | {"seat": view.audience.seat})
    seals = _SealFollower(0 if missing else history.state_at(view.head).seed)
    with progress("Exporting", view.head) as advance:
        for stored in history.entries(1, view.head):
            shown = view.projection.entry(stored)
            record = _outline(stored, shown)
            if unseen := seals.unseen_pools(shown.events):
                record["unseen_pools"] = unseen
            yield from map(jsonl.in_ascii, _entry_text(record, shown.events))
            advance(1)
    switches = (each for each in history.branches.journal if isinstance(each, Switch))
    end: Record = jsonl.end(0, view.head) | {
        "switches": [wall_time(each.wall_ms) for each in switches],
        "sheets": {} if missing else view.sheets()["characters"],
    }
    yield jsonl.line_of(end)


def _entry_text(record: Record, events: Sequence[Event]) -> Iterator[str]:
    if len(events) <= _MOST_NAMED_AT_ONCE:
        by_name = named(events)
        yield json_text(record | {"events": by_name, "checksum": checksum(record, by_name)})
    else:
        yield from with_events(record | {"checksum": checksum(record, map(named, events))}, events)
        yield "}"
    yield "\n"


def _outline(stored: Entry, shown: Entry) -> Record:
    """Only a command that is shown whole is opened, since a nonce would confirm a guess."""
    record = jsonl.entry_outline(shown)
    if len(stored.events) == 1 and isinstance(stored.events[0], Seeded):
        record["command"] = SEED_CHOSEN
    if not stored.follows:
        return record
    if shown.author == stored.author:
        if pledged(shown.command, "") == pledged(stored.command, ""):
            return record | {"nonce": stored.nonce}
        if _only_lacks_auto(stored, shown):
            return record | {"nonce": stored.nonce, "command": stored.command}
    return record | {"commitment": stored.commitment.hex()}


def _only_lacks_auto(stored: Entry, shown: Entry) -> bool:
    """The players' wording leaves out a last `auto`, which hides nothing if every roll is shown."""
    if split_rolls(stored.command)[0] != split_rolls(shown.command)[0]:
        return False
    thrown, seen = (
        [replace(event.dice, key="") for event in each.events if isinstance(event, Rolled)]
        for each in (stored, shown)
    )
    return thrown == seen


class _SealFollower:
    """Takes a branch's events in order. No undo takes a seal back, so no state is needed."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._seal: Seal | None = None

    def unseen_pools(self, events: Iterable[Event]) -> list[tuple[int, int]]:
        """The event and the pool of each throw that is shown now, and was hidden when made."""
        found: list[tuple[int, int]] = []
        for index, event in enumerate(events):
            if isinstance(event, Sealed):
                self._seal = Seal(event.number, event.commitment, event.mix)
            elif self._seal and isinstance(event, Stirred):
                self._seal = replace(self._seal, mix=event.mix)
            elif self._seal and isinstance(event, Rolled) and event.dice.key:
                found += ((index, pool) for pool in self._from_unseen_secret(self._seal, event))
        return found

    def _from_unseen_secret(self, seal: Seal, event: Rolled) -> Iterator[int]:
        dice = event.dice
        public, unseen = (sealed_key(self._seed, seal, unseen=each) for each in (False, True))
        for pool, (faces, thrown) in enumerate(zip(dice.faces, dice.thrown, strict=True)):
            draw = dice.key, pool, dice.sides, len(faces)
            if not thrown and seeded_faces(public, *draw) != faces == seeded_faces(unseen, *draw):
                yield pool
