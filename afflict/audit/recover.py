"""`recover`: the sound part of a damaged log, in a new file."""

import sqlite3
from collections import deque
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import count, islice
from math import inf
from pathlib import Path

from msgspec.structs import replace

from afflict.audit.examination import Examination
from afflict.audit.losses import UNNAMED, Outcome, Recovery
from afflict.audit.mending import decided_again
from afflict.audit.progress import Progress, silent
from afflict.audit.salvage import Salvage
from afflict.audit.storage import Envelope, read_envelope, reader_of_bytes
from afflict.campaign import FilePath
from afflict.engine.history.reader import History
from afflict.engine.history.writer import mark_of
from afflict.events.chain import GENESIS, link
from afflict.events.codec import UNREADABLE, read_beginning, read_entry
from afflict.events.errors import DamagedLog, LogError
from afflict.events.store.branches import (
    JOURNAL_LINE,
    MAIN,
    Branch,
    Branches,
    Switch,
    decode_journal_record,
)
from afflict.events.store.connections import explain
from afflict.events.store.drafts import check_free
from afflict.events.store.log import Log
from afflict.rulesets import ruleset_for

_MAIN_LINE = 1
_MOST_COMMANDS = 20
_REBUILT = "Its record was lost, and made again from its entries."


class _Unsound(Exception):
    """Abandons a draft that holds entries which the rules do not bear out."""


def recover(path: FilePath, new_path: FilePath, *, progress: Progress | None = None) -> Recovery:
    """Copy what verifies to a new file, and leave the damaged one as it is.

    Close any campaign on that file first: reading it directly drops this process's locks on it.
    """
    progress = progress or silent
    if not Path(path).is_file():
        raise LogError(f"{path} {'is not a file' if Path(path).exists() else 'does not exist'}")
    check_free(Path(new_path))
    try:
        with closing(Salvage(Path(path), progress)) as salvage:
            return _copy_until_sound(_Copier(salvage, str(path)), Path(new_path), progress)
    except sqlite3.Error as error:
        raise explain("a scratch file", error) from error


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
        self._ruleset, self._reader = ruleset_for(began), reader_of_bytes(began)
        self._journal = list(self._read_journal())
        found = max((number for number, _ in salvage.after(JOURNAL_LINE, 0)), default=0)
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
        for number, _ in salvage.after(JOURNAL_LINE, 0):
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
                for guess in self._guesses(unlisted.popleft(), branches):
                    self._copy_branch(log, branches, guess, proven=False)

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

    def _guesses(self, line: int, branches: Branches) -> list[Branch]:
        """A lost record, from the branch's first entry, with each parent that it may have had."""
        opening = list(islice(self._legible(line, 0), 2))
        if not opening:
            return []
        first = opening[0]
        lost = Branch(first.branch, line, None, first.number - 1, "", first.author, first.wall_ms)
        if line == _MAIN_LINE:
            return [replace(lost, name=MAIN, at=0)]
        amended = any(entry.source for entry in opening)
        lost = replace(lost, reason=_REBUILT, amends="replace" if amended else None)
        return [replace(lost, parent=parent.name) for parent in branches]

    def _copy_branch(self, log: Log, branches: Branches, branch: Branch, *, proven: bool) -> bool:
        """False if it starts from something that is not in the copy."""
        if branch.name in branches or branch.line in self._kept:
            return False
        previous = GENESIS
        if branch.parent is not None:
            if branch.parent not in branches:
                return False
            parent = History(log, branches, self._reader, branch.parent)
            parent_kept = self._kept[parent.branch.line]
            if not 0 <= branch.at <= parent_kept:
                return False
            previous = parent.hash_of(branch.at)
            if proven and previous.hex() != branch.at_hash:
                return False
            # The parent's lost numbers will go to new entries, which are not this one's sources.
            replayed_to = branch.replayed_to if branch.replayed_to <= parent_kept else 0
            branch = replace(branch, at_hash=previous.hex(), replayed_to=replayed_to)
        first = branch.at + 1
        if not (proven and branch.at) and (
            self._limits.get(branch.line, first) < first
            or not self._salvage.record(branch.line, first, previous)
        ):
            return False
        branches.record(branch)
        history = History(log, branches, self._ruleset, branch.name)
        self._kept[branch.line] = self._copy_entries(history, previous)
        return True

    def _copy_entries(self, history: History, previous: bytes) -> int:
        log, line, last = history.log, history.branch.line, history.branch.at
        with suppress(*UNREADABLE):
            for number in count(last + 1):
                mender = partial(decided_again, history, number)
                body = self._salvage.record(line, number, previous, mender)
                if body is None or number > self._limits.get(line, number):
                    break
                entry = read_entry(body, self._reader.entry_decoder.decode, lambda error: error)
                request = entry.request and entry.request[0]
                previous = log.append(line, number, previous, body, mark_of(entry), request)
                last = number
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
        for number, body in self._salvage.after(line, after):
            try:
                entry = read_envelope(body)
            except UNREADABLE:
                continue
            if entry.number == number:
                yield entry

    def _outcome(self, line: int, name: str, at: int) -> Outcome:
        kept = self._kept.get(line)
        had = max(kept or at, self._salvage.noted_ends.get(line, 0))
        commands: list[tuple[int, str]] = []
        for entry in self._legible(line, kept or 0):
            had = max(had, entry.number)
            if len(commands) < _MOST_COMMANDS:
                commands.append((entry.number, entry.command))
        mended = sorted(n for on, n in self._salvage.mended if on == line and n <= (kept or 0))
        return Outcome(name, kept, had, tuple(mended), tuple(commands))
