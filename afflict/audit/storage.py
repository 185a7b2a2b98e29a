"""Checking a log's bytes: the file, the journal, the chain, and the columns that index it."""

from collections.abc import Iterator

from msgspec.structs import replace

from afflict.audit.verdict import Fault, Flaw, Place
from afflict.engine.history.reader import History
from afflict.engine.ruleset import AnyRuleset
from afflict.events.chain import link
from afflict.events.entry import Entry
from afflict.events.errors import DamagedLog
from afflict.events.shared import Began
from afflict.events.store import inspection
from afflict.events.store.bodies import read_entry
from afflict.events.store.branches import JOURNAL_LINE, MAIN, Branch, Branches
from afflict.events.store.log import Log
from afflict.events.store.marks import mark_of
from afflict.events.wording import YEAR_MS, folded
from afflict.progress import Advance
from afflict.rulesets.stand_in import StandIn

_LAST_WALL_MS = 8000 * YEAR_MS


def reader_of_bytes(began: Began) -> AnyRuleset:
    """Reads a log's entries whatever shapes its ruleset's own events have."""
    return StandIn(began.ruleset, "its events were not read by their ruleset")


def _not_an_entry(error: Exception) -> Flaw:
    return Flaw("is not an entry of this ruleset", str(error))


def journal_problem(branches: Branches) -> str | None:
    """What is wrong with the first record of the journal that does not follow from the others."""
    names: set[str] = set()
    last_line = JOURNAL_LINE
    for number, record in enumerate(branches.journal, 1):
        if not isinstance(record, Branch):
            fits = folded(record.name) in names
        elif not names:
            fits = (record.name, record.parent, record.at, record.amends) == (MAIN, None, 0, None)
        else:
            fits = folded(record.name) not in names and folded(record.parent or "") in names
        if isinstance(record, Branch):
            fits &= last_line < record.line < 2**31 and 0 <= record.at < 2**31
            names.add(folded(record.name))
            last_line = record.line
        if not fits or not 0 <= record.wall_ms < _LAST_WALL_MS:
            return f"record {number} of the list of branches does not follow from those before it"
    return None


def file_faults(log: Log, branches: Branches | None) -> Iterator[Fault]:
    return map(Fault, inspection.file_problems(log, branches))


class ChainCheck:
    """Goes along each branch's own entries, parents first, up to the first bad one."""

    def __init__(self, receipt: str | None) -> None:
        self.sound_to: dict[int, int] = {}
        """By line, the last entry that holds. A branch that rests on a bad one is left out."""
        self.faults: list[Fault] = []
        self.heads: list[Place] = []
        self.with_receipt: list[Place] = []
        self.entries = self.events = 0
        self._receipt = receipt

    def has_sound_past(self, history: History) -> bool:
        at = history.branch.at
        return not at or self.sound_to.get(history.writer_of(at).line, 0) >= at

    def check(self, history: History, advance: Advance) -> None:
        branch = history.branch
        number = branch.at
        if not self.has_sound_past(history):
            if not self.faults:
                self._blame(branch, number, Flaw("is missing, though the branch starts from it"))
            return
        try:
            previous, entry = self._start(history), None
            last, noted = inspection.ends(history.log, branch)
            for row in inspection.rows(history.log, branch.line, number + 1, last):
                entry = self._check_row(history, number + 1, previous, row)
                previous, number = bytes.fromhex(entry.hash), number + 1
                advance(1)
            if number < max(last, noted, 1):
                raise Flaw("is missing")
            if number > noted:
                number = noted
                raise Flaw("lies past the end that the file notes for the branch")
            head = entry or history.entry(number)
            self.heads.append(Place(branch.name, number, head.public_hash))
        except DamagedLog as error:
            self._blame(branch, number + 1, Flaw("cannot be read", f"{error}."))
        except Flaw as flaw:
            self._blame(branch, number + 1, flaw)
        self.sound_to[branch.line] = number

    def _blame(self, branch: Branch, number: int, flaw: Flaw) -> None:
        self.faults.append(Fault(flaw.problem, branch.name, number, flaw.detail))

    def _start(self, history: History) -> bytes:
        branch = history.branch
        previous = history.hash_of(branch.at)
        if branch.at and branch.at_hash != previous.hex():
            raise Flaw(f"follows an entry {branch.at} other than the one it was branched from")
        return previous

    def _check_row(
        self, history: History, number: int, previous: bytes, row: inspection.Row
    ) -> Entry:
        branch, body, digest = history.branch, row.body, link(previous, row.body)
        if row.number != number:
            raise Flaw("is missing")
        if digest != row.hash:
            raise Flaw("does not match its hash")
        entry = read_entry(body, history.ruleset.entry_decoder.decode, _not_an_entry)
        events = sum(1 for _ in entry.events)  # A long entry is read only as it is used.
        if (entry.number, entry.branch) != (number, branch.name):
            raise Flaw("is out of place", f"It says it is entry {entry.number} of {entry.branch}.")
        if not (0 <= entry.wall_ms < _LAST_WALL_MS and 0 <= entry.restores < number):
            raise Flaw("holds a date or an entry number that cannot be")
        if (row.mark, row.request) != (mark_of(entry), entry.request and entry.request[0]):
            raise Flaw("is not indexed as it should be, so readers may miss it")
        entry, receipt = replace(entry, hash=digest.hex()), self._receipt
        if receipt and (entry.public_hash.startswith(receipt) or entry.hash.startswith(receipt)):
            self.with_receipt.append(Place(branch.name, number, entry.public_hash))
        self.entries += 1
        self.events += events
        return entry
