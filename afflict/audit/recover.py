"""`recover`: the sound part of a damaged log, in a new file."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, islice
from math import inf
from pathlib import Path

from msgspec.structs import replace

from afflict.audit.losses import UNNAMED, Outcome, Recovery
from afflict.audit.storage import reader_of_bytes
from afflict.audit.verify.examination import Examination
from afflict.campaign import FilePath
from afflict.engine.history.reader import History
from afflict.events.chain import GENESIS, link
from afflict.events.codec import UNREADABLE, read_beginning
from afflict.events.errors import DamagedLog, LogError
from afflict.events.store.bodies import Envelope, read_entry, read_envelope
from afflict.events.store.branches import (
    JOURNAL_LINE,
    MAIN,
    Branch,
    Branches,
    Switch,
    decode_journal_record,
)
from afflict.events.store.drafts import check_free
from afflict.events.store.log import Log
from afflict.events.store.salvage import Salvage
from afflict.progress import Progress, silent

_MAIN_LINE = 1
_REBUILT = "Its record was lost, and made again from its entries."


class _Unsound(Exception):
    """Abandons a draft that holds entries which the rules do not bear out."""


def recover(path: FilePath, new_path: FilePath, *, progress: Progress | None = None) -> Recovery:
    """Copy what verifies to a new file, and leave the damaged one as it is."""
    progress = progress or silent
    if not Path(path).is_file():
        raise LogError(f"{path} {'is not a file' if Path(path).exists() else 'does not exist'}")
    check_free(Path(new_path))
    with Salvage(Path(path)) as salvage:
        with progress("Searching the file", salvage.page_count) as advance:
            for _ in salvage.search():
                advance(1)
        return _copy_until_sound(_Copier(salvage, str(path)), Path(new_path), progress)


def _copy_until_sound(copier: "_Copier", path: Path, progress: Progress) -> Recovery:
    while True:
        with suppress(_Unsound), Log.draft(path) as log:
            with progress("Copying", None):
                copier.copy(log)
            examination = Examination(log, progress, lay_snapshots=True)
            verdict = examination.run()
            if verdict.sound:
                return copier.report(verdict.entries)
            copier.stop_at(examination.chain.sound_to, str(verdict.faults[0]))
            raise _Unsound


class _Copier:
    def __init__(self, salvage: Salvage, name: str) -> None:
        self._salvage = salvage
        self._name = name
        self._kept: dict[int, int] = {}
        self._limits: dict[int, int] = {}
        first = salvage.record(_MAIN_LINE, 1, GENESIS)
        if first is None:
            raise self._nothing("its first entry is lost, or it is not an afflict log")
        began = read_beginning(first)
        self._reader = reader_of_bytes(began)
        self._journal = list(self._read_journal())
        found = max(salvage.numbers(JOURNAL_LINE), default=0)
        self._journal_had = max(found, salvage.noted_ends.get(JOURNAL_LINE, 0), 1)
        self._journal_kept = 0
        listed = {each.line for each in self._journal if isinstance(each, Branch)}
        self._unlisted = sorted({*salvage.lines()} - {JOURNAL_LINE, *listed})
        """Lines whose record in the journal is lost."""

    def _nothing(self, reason: str) -> LogError:
        return DamagedLog(f"nothing can be recovered from {self._name}: {reason}")

    def _read_journal(self) -> Iterator[Branch | Switch]:
        """Each record that follows from the hash stored before it, so one loss is not all."""
        salvage, previous = self._salvage, GENESIS
        for number in salvage.numbers(JOURNAL_LINE):
            if body := salvage.record(JOURNAL_LINE, number, previous):
                previous = link(previous, body)
                with suppress(*UNREADABLE):
                    yield decode_journal_record(body)
            else:
                previous = salvage.candidates(JOURNAL_LINE, number)[0][1]

    def stop_at(self, sound_to: dict[int, int], fault: str) -> None:
        """In the next copy, leave out what an examination of this one found unsound."""
        limits = {line: min(last, sound_to.get(line, last)) for line, last in self._kept.items()}
        if limits == self._limits or not limits[_MAIN_LINE]:
            raise self._nothing(fault)
        self._limits = limits

    def copy(self, log: Log) -> None:
        branches, unlisted = Branches(log), deque(self._unlisted)
        self._kept, self._journal_kept = {}, 0

        def rebuild_before(line: float) -> None:
            while unlisted and unlisted[0] < line:
                if rebuilt := self._rebuilt(unlisted.popleft()):
                    self._copy_branch(log, branches, rebuilt, proven=False)

        rebuild_before(_MAIN_LINE + 1)
        for record in self._journal:
            if isinstance(record, Branch):
                rebuild_before(record.line)
                self._journal_kept += self._copy_branch(log, branches, record, proven=True)
                continue
            if record.name not in branches and unlisted:
                rebuild_before(unlisted[0] + 1)
            if record.name in branches:
                branches.record(record)
                self._journal_kept += 1
        rebuild_before(inf)

    def _rebuilt(self, line: int) -> Branch | None:
        """A lost record, from the branch's first entries. The chain will show its parent."""
        opening = list(islice(self._legible(line, 0), 2))
        if not opening:
            return None
        first = opening[0]
        lost = Branch(first.branch, line, None, first.number - 1, "", first.author, first.wall_ms)
        if line == _MAIN_LINE:
            return replace(lost, name=MAIN, at=0)
        amended = any(entry.source for entry in opening)
        return replace(lost, parent=MAIN, reason=_REBUILT, amends="replace" if amended else None)

    def _copy_branch(self, log: Log, branches: Branches, branch: Branch, *, proven: bool) -> bool:
        """False if it starts from something that is not in the copy."""
        if branch.name in branches or branch.line in self._kept:
            return False
        first = branch.at + 1
        for placed, previous in self._places(log, branches, branch):
            if proven and branch.at:
                fits = placed.at_hash == branch.at_hash
            else:
                wanted = self._limits.get(branch.line, first) >= first
                fits = wanted and bool(self._salvage.record(branch.line, first, previous))
            if fits:
                branches.record(placed)
                self._kept[branch.line] = self._copy_entries(log, placed, previous)
                return True
        return False

    def _places(
        self, log: Log, branches: Branches, branch: Branch
    ) -> Iterator[tuple[Branch, bytes]]:
        """The branch under each parent that it could have, its own first, and that one's hash."""
        if branch.parent is None:
            yield branch, GENESIS
            return
        for parent in sorted(branches, key=lambda each: each.name != branch.parent):
            kept = self._kept[parent.line]
            if 0 <= branch.at <= kept:
                previous = History(log, branches, self._reader, parent.name).hash_of(branch.at)
                # The parent's lost numbers will go to new entries, which are no sources of this.
                has_sources = parent.name == branch.parent and branch.replayed_to <= kept
                placed = replace(branch, parent=parent.name, at_hash=previous.hex())
                yield (placed if has_sources else replace(placed, replayed_to=0)), previous

    def _copy_entries(self, log: Log, branch: Branch, previous: bytes) -> int:
        line, last = branch.line, branch.at
        with suppress(*UNREADABLE):
            for number in count(last + 1):
                body = self._salvage.record(line, number, previous)
                if body is None or number > self._limits.get(line, number):
                    break
                entry = read_entry(body, self._reader.entry_decoder.decode, lambda error: error)
                if entry.number != number:
                    break
                previous, last = log.append_entry(line, previous, entry, body), number
        return last

    def report(self, entries: int) -> Recovery:
        starts = {
            each.line: (each.name, each.at) for each in self._journal if isinstance(each, Branch)
        }
        lost = self._journal_had - self._journal_kept
        # With the journal whole, a record on another line is a stray, and no lost branch.
        unlisted = (line for line in self._unlisted if lost or line in self._kept)
        for line in unlisted:
            starts[line] = next((entry.branch for entry in self._legible(line, 0)), UNNAMED), 0
        outcomes = tuple(self._outcome(line, *starts[line]) for line in sorted(starts))
        complete = not lost and all(each.kept == each.had for each in outcomes)
        return Recovery(entries, complete, outcomes, lost)

    def _legible(self, line: int, after: int) -> Iterator[Envelope]:
        for number in self._salvage.numbers(line, after):
            for body, _ in self._salvage.candidates(line, number):
                try:
                    entry = read_envelope(body)
                except UNREADABLE:
                    continue
                if entry.number == number:
                    yield entry
                    break

    def _outcome(self, line: int, name: str, at: int) -> Outcome:
        kept = self._kept.get(line)
        had = max(kept or at, self._salvage.noted_ends.get(line, 0))
        commands = [(entry.number, entry.command) for entry in self._legible(line, kept or 0)]
        had = max(had, commands[-1][0] if commands else 0)
        mended = sorted(n for on, n in self._salvage.mended if on == line and n <= (kept or 0))
        return Outcome(name, kept, had, tuple(mended), tuple(commands))
