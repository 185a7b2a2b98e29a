"""`recover`: the sound part of a damaged log, in a new file."""

from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

import msgspec
from msgspec.structs import replace

from afflict.audit.examination import Examination
from afflict.audit.progress import Progress, silent
from afflict.audit.salvage import Salvage
from afflict.audit.storage import UNREADABLE, reader_of_bytes
from afflict.campaign import FilePath
from afflict.engine.history import History
from afflict.engine.ledger import mark_of
from afflict.events.branches import (
    JOURNAL_LINE,
    MAIN,
    Branch,
    Branches,
    Switch,
    decode_journal_record,
)
from afflict.events.chain import GENESIS, link
from afflict.events.codec import read_beginning
from afflict.events.drafts import check_free
from afflict.events.entry import EntryOf
from afflict.events.errors import DamagedLog, LogError
from afflict.events.event import Frozen
from afflict.events.log import Log
from afflict.events.wording import counted
from afflict.narration import Line

_MAIN_LINE = 1
_UNNAMED = "A branch"
_MOST_COMMANDS = 20
_read_envelope = msgspec.json.Decoder(EntryOf[msgspec.Raw]).decode


class Outcome(Frozen):
    """What became of one branch."""

    branch: str
    kept: int | None
    """Its last entry in the new file, or None if the branch is not there."""
    had: int
    """The last entry that there is any trace of."""
    mended: tuple[int, ...] = ()
    """Entries whose damage the chain itself could undo."""
    legible: tuple[tuple[int, str], ...] = ()
    """The first lost commands that can still be read, unchecked, to enter again."""

    def lines(self) -> Iterator[Line]:
        if self.kept is None:
            yield Line(f"{self.branch}: lost, up to entry {self.had}.", "grave")
        elif self.kept < self.had:
            first = self.kept + 1
            lost = f"entry {first}" if first == self.had else f"entries {first} to {self.had}"
            yield Line(f"{self.branch}: kept up to entry {self.kept}, and lost {lost}.", "grave")
        else:
            yield Line(f"{self.branch}: kept whole, up to entry {self.kept}.")
        if self.mended:
            numbers = ", ".join(map(str, self.mended))
            yield Line(f"Mended, as the chain proves: entry {numbers}.", "due", 2)
        if self.legible:
            yield Line("Lost commands that can still be read, but not checked:", "quiet", 2)
        for number, command in self.legible:
            yield Line(f"{number}. {command}", "command", 3)


class Recovery(Frozen):
    entries: int
    """How many the new file has."""
    complete: bool
    """Whether nothing is known to be lost."""
    branches: tuple[Outcome, ...]
    journal_lost: int
    """How many records of making or switching a branch were lost."""

    def for_players(self) -> "Recovery":
        """Who is hidden may be among what was lost, so no command or later branch is named."""
        branches = (
            replace(each, branch=MAIN if each.branch == MAIN else _UNNAMED, legible=())
            for each in self.branches
        )
        return replace(self, branches=tuple(branches))

    def lines(self) -> Iterator[Line]:
        outcome = "There is no sign that any was lost." if self.complete else "Some were lost."
        yield Line(
            f"Recovered {counted(self.entries, 'entry', 'entries')}. {outcome}", "summary", 0
        )
        for branch in self.branches:
            yield from branch.lines()
        if self.journal_lost:
            lost = counted(self.journal_lost, "record")
            yield Line(f"Lost {lost} from the list of branches and switches.", "grave")


class _Unsound(Exception):
    """Abandons a draft that holds entries which the rules do not bear out."""


def recover(path: FilePath, new_path: FilePath, *, progress: Progress | None = None) -> Recovery:
    """Copy what verifies to a new file, and leave the damaged one as it is.

    The damaged file must not be open in this process: see `database._LogFile`.
    """
    progress = progress or silent
    check_free(Path(new_path))
    with closing(Salvage(Path(path), progress)) as salvage:
        copier = _Copier(salvage, str(path))
        while True:
            with suppress(_Unsound), Log.draft(Path(new_path)) as log:
                copier.copy(log)
                examination = Examination(log, progress, lay_snapshots=True)
                verdict = examination.run()
                if not verdict.sound:
                    copier.stop_at(examination.chain.sound_to, str(verdict.faults[0]))
                    raise _Unsound
                break
        return copier.report(verdict.entries)


class _Copier:
    def __init__(self, salvage: Salvage, name: str) -> None:
        self._salvage = salvage
        self._name = name
        self._kept: dict[int, int] = {}
        self._limits: dict[int, int] = {}
        first = salvage.record(_MAIN_LINE, 1, GENESIS)
        if first is None:
            raise self._nothing("its first entry is lost, or it is not an afflict log")
        self._reader = reader_of_bytes(read_beginning(first))
        self._journal = list(self._read_journal())
        found = max((number for number, _ in salvage.after(JOURNAL_LINE, 0)), default=0)
        self._journal_had = max(found, salvage.noted_ends.get(JOURNAL_LINE, 0), 1)
        self._journal_kept = 0
        self._main_lost = not any(
            isinstance(each, Branch) and each.name == MAIN for each in self._journal
        )
        if self._main_lost:
            entry = _read_envelope(first)
            self._journal.insert(
                0, Branch(MAIN, _MAIN_LINE, None, 0, "", entry.author, entry.wall_ms)
            )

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
        if limits == self._kept or not limits[_MAIN_LINE]:
            raise self._nothing(fault)
        self._limits = limits

    def copy(self, log: Log) -> None:
        branches, self._kept = Branches(log), {}
        for record in self._journal:
            if isinstance(record, Switch):
                if record.name in branches:
                    branches.record(record)
            elif (previous := self._starting_hash(log, branches, record)) is not None:
                branches.record(record)
                self._kept[record.line] = self._copy_entries(log, record, previous)
        self._journal_kept = len(branches.journal) - self._main_lost

    def _starting_hash(self, log: Log, branches: Branches, branch: Branch) -> bytes | None:
        """None for a branch that starts from something that is not in the copy."""
        if branch.name in branches or branch.line in self._kept:
            return None
        if branch.parent is None:
            return GENESIS if branch.name == MAIN else None
        if branch.parent not in branches:
            return None
        if not branch.at:
            begins = self._limits.get(branch.line, 1) and self._salvage.record(
                branch.line, 1, GENESIS
            )
            return GENESIS if begins else None
        parent = History(log, branches, self._reader, branch.parent)
        if branch.at > self._kept[parent.branch.line]:
            return None
        previous = parent.hash_of(branch.at)
        return previous if previous.hex() == branch.at_hash else None

    def _copy_entries(self, log: Log, branch: Branch, previous: bytes) -> int:
        line, last = branch.line, branch.at
        with suppress(*UNREADABLE):
            for number in count(last + 1):
                body = self._salvage.record(line, number, previous)
                if body is None or number > self._limits.get(line, number):
                    break
                entry = self._reader.entry_decoder.decode(body)
                request = entry.request and entry.request[0]
                previous = log.append(line, number, previous, body, mark_of(entry), request)
                last = number
        return last

    def report(self, entries: int) -> Recovery:
        known = {each.line: each for each in self._journal if isinstance(each, Branch)}
        strays = sorted({*self._salvage.lines()} - {JOURNAL_LINE, *known})
        outcomes = [self._outcome(line, each.name, each.at) for line, each in known.items()]
        if lost := self._journal_had - self._journal_kept:
            outcomes += (self._outcome(line, None, 0) for line in strays)
        complete = not lost and all(each.kept == each.had for each in outcomes)
        return Recovery(entries, complete, tuple(outcomes), lost)

    def _outcome(self, line: int, name: str | None, at: int) -> Outcome:
        salvage, kept = self._salvage, self._kept.get(line)
        had = max(kept or at, salvage.noted_ends.get(line, 0))
        legible: list[tuple[int, str]] = []
        for number, body in salvage.after(line, kept or 0):
            with suppress(*UNREADABLE):
                entry = _read_envelope(body)
                if entry.number == number:
                    name, had = name or entry.branch, max(had, number)
                    if len(legible) < _MOST_COMMANDS:
                        legible.append((number, entry.command))
        mended = sorted(n for on, n in salvage.mended if on == line and n <= (kept or 0))
        return Outcome(name or _UNNAMED, kept, had, tuple(mended), tuple(legible))
