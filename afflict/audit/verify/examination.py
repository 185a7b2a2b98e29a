"""One examination of a log: its bytes first, and then what they say."""

from math import inf

from afflict.audit.storage import ChainCheck, file_faults, journal_problem, reader_of_bytes
from afflict.audit.verdict import Depth, Fault, Place, Verdict
from afflict.audit.verify.play_check import PlayCheck
from afflict.engine.history.reader import History
from afflict.events.chain import GENESIS
from afflict.events.codec import read_beginning
from afflict.events.errors import DamagedLog, LogError
from afflict.events.store.branches import MAIN, Branches
from afflict.events.store.log import Log
from afflict.progress import Progress
from afflict.rulesets import ruleset_for


class Examination:
    """With `lay_snapshots`, it also writes the snapshots that play would have."""

    def __init__(
        self,
        log: Log,
        progress: Progress,
        receipt: str | None = None,
        *,
        lay_snapshots: bool = False,
    ) -> None:
        self.branches = Branches(log)
        self.chain = ChainCheck(receipt)
        self.main: History | None = None
        self._log = log
        self._progress = progress
        self._receipt = receipt
        self._lay_snapshots = lay_snapshots
        self._faults: list[Fault] = []
        self._caveats: list[str] = []
        self._depth: Depth = "chain"

    def run(self, receipt_branch: str | None = None) -> Verdict:
        whole_journal = self._read_journal()
        if problem := journal_problem(self.branches):
            self._faults.append(Fault(problem))
        elif MAIN in self.branches:
            self._check_entries()
        snapshots = 0
        try:
            self._faults += file_faults(self._log, self.branches if whole_journal else None)
            snapshots = self._log.count_snapshots()
        except DamagedLog as error:
            self._faults.append(Fault(str(error)))
        chain, receipt = self.chain, self._find_receipt(receipt_branch)
        faults = sorted(chain.faults + self._faults, key=lambda fault: fault.entry or inf)
        return Verdict(
            sound=not faults,
            faults=tuple(dict.fromkeys(faults)),
            depth=self._depth,
            caveats=tuple(self._caveats),
            entries=chain.entries,
            events=chain.events,
            snapshots=snapshots,
            heads=tuple(chain.heads),
            receipt=receipt,
            complete=not self._caveats,
        )

    def _read_journal(self) -> bool:
        try:
            self.branches.refresh()
            self.branches[MAIN]
        except LogError as error:
            self._faults.append(Fault(str(error)))
            return False
        return True

    def _check_entries(self) -> None:
        log, branches = self._log, self.branches
        try:
            ((body, _),) = log.records(branches[MAIN].line, 1, 1, GENESIS)
            began = read_beginning(body)
        except DamagedLog as error:
            self._faults.append(Fault("cannot be read", MAIN, 1, f"{error}."))
            return
        ruleset = ruleset_for(began)
        self.main = History(log, branches, ruleset, MAIN)
        play = PlayCheck(self.main, began, self.chain, lay_snapshots=self._lay_snapshots)
        # Another version's events may have shapes that this one does not know.
        reader = ruleset if play.depth == "rules" else reader_of_bytes(began)
        with self._progress("Checking the chain", self._count_entries()) as advance:
            for branch in branches:
                self.chain.check(History(log, branches, reader, branch.name), advance)
        if ruleset.missing:
            self._caveats.append(f"No command was decided again: {ruleset.missing}.")
            return
        with self._progress("Deciding every command again", self.chain.entries) as advance:
            play.check(advance)
        self._faults += play.faults
        self._depth, self._caveats = play.depth, play.caveats

    def _count_entries(self) -> int | None:
        try:
            return sum(max(self._log.head(each.line) - each.at, 0) for each in self.branches)
        except DamagedLog:
            return None

    def _find_receipt(self, branch: str | None) -> Place | None:
        anywhere = places = self.chain.with_receipt
        if branch is not None and self.main:
            writer_of = self.main.on(branch).writer_of
            places = [each for each in places if writer_of(each.entry).name == each.branch]
        if self._receipt and not places:
            cause = "the log was cut off or rewritten, or the receipt is from another"
            if anywhere:
                cause = f"it belongs to entry {anywhere[0].entry} of {anywhere[0].branch}"
            where = f" of {branch}" if branch else ""
            self._faults.append(Fault(f"no entry{where} has the receipt {self._receipt}: {cause}"))
        return next(iter(places), None)
