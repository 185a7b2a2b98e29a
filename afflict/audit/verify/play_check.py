"""Checking that the entries, and the snapshots, are what play would have written."""

from afflict.audit.provenance import Provenance
from afflict.audit.storage import ChainCheck
from afflict.audit.verdict import Depth, Fault, Flaw
from afflict.audit.verify.rerun import Rerun
from afflict.engine.dice import ALGORITHM
from afflict.engine.history.reader import History
from afflict.engine.history.returns import Returns
from afflict.events.codec import UNREADABLE
from afflict.events.errors import DamagedLog, LogError
from afflict.events.shared import Began
from afflict.events.store.branches import Branch
from afflict.progress import Advance

_ONLY_A_CACHE = "Snapshots are a cache: `afflict recover` makes new ones, and loses nothing."


class PlayCheck:
    """Goes as far along each branch as its chain holds, and takes `chain.sound_to` back further."""

    def __init__(
        self, main: History, began: Began, chain: ChainCheck, *, lay_snapshots: bool
    ) -> None:
        self.faults: list[Fault] = []
        self.caveats: list[str] = []
        self.depth: Depth = "rules"
        self._main = main
        self._began = began
        self._chain = chain
        self._lay_snapshots = lay_snapshots
        self._rules_agree = True
        ruleset = main.ruleset
        if ruleset.missing:
            self.depth = "chain"
        elif (began.version, began.dice_algorithm) != (ruleset.version, ALGORITHM):
            dice = "" if began.dice_algorithm == ALGORITHM else f" with {began.dice_algorithm} dice"
            self.depth = "events"
            self.caveats.append(
                f"It was begun under another version of {ruleset.name}: version {began.version}"
                f"{dice}, where version {ruleset.version} is installed. "
                "Only that version can check it in full."
            )

    def check(self, advance: Advance) -> None:
        chain = self._chain
        with Returns.of_log(self._main) as returns:
            for branch in self._main.branches:
                history = self._main.on(branch.name)
                if not chain.has_sound_past(history):
                    chain.sound_to.pop(branch.line, None)
                    continue
                provenance = Provenance(history, self._amended_by(branch))
                try:
                    self._check_branch(Rerun(history, returns, provenance), advance)
                except UNREADABLE:
                    self.depth = "chain"
                    self.caveats.append("It holds events that this version cannot read.")
                    return

    def _amended_by(self, branch: Branch) -> History | None:
        """The branch whose commands this one played again, if those are there to compare."""
        if branch.amends is None or branch.parent is None:
            return None
        if not branch.replayed_to:
            self.caveats.append(
                f"The entries that {branch.name} amended were lost before the log was recovered, "
                "so what its dice are keyed on was taken as it is."
            )
            return None
        parent = self._main.on(branch.parent)
        unsound = self._chain.sound_to.get(parent.branch.line, 0) < branch.replayed_to
        return None if unsound and (self.faults or self._chain.faults) else parent

    def _check_branch(self, rerun: Rerun, advance: Advance) -> None:
        history, branch = rerun.history, rerun.history.branch
        shapes = self._snapshot_shapes(branch.line)
        try:
            for body, digest in history.records(branch.at + 1, self._chain.sound_to[branch.line]):
                self._play(rerun, body, digest)
                rerun.passed(body, digest, lay_snapshots=self._lay_snapshots)
                if rerun.head in shapes:
                    self._check_snapshot(rerun, shapes[rerun.head])
                advance(1)
        except Flaw as flaw:
            self.faults.append(Fault(flaw.problem, branch.name, rerun.head + 1, flaw.detail))
        except LogError as error:
            problem = f"{branch.name} cannot be checked past entry {rerun.head}"
            self.faults.append(Fault(problem, detail=f"{error}."))
        self._chain.sound_to[branch.line] = rerun.head

    def _play(self, rerun: Rerun, body: bytes, digest: bytes) -> None:
        if self.depth == "rules":
            rerun.check_link(rerun.decide_again(body), digest)
            return
        if self._rules_agree and rerun.head:
            try:
                rerun.decide_again(body)
                return
            except Flaw:
                self._rules_agree = False
                self.caveats.append(
                    f"This version decides entry {rerun.head + 1} of {rerun.history.branch.name} "
                    "differently, so from there on the events were taken as they are."
                )
        rerun.take_as_it_is(body, self._began.dice_algorithm)

    def _snapshot_shapes(self, line: int) -> dict[int, object]:
        try:
            return self._main.log.snapshot_shapes(line)
        except DamagedLog:
            self.faults.append(Fault("the snapshots cannot be read", detail=_ONLY_A_CACHE))
            return {}

    def _check_snapshot(self, rerun: Rerun, shape: object) -> None:
        try:
            rerun.check_snapshot(shape)
        except (Flaw, DamagedLog) as error:
            problem = error.problem if isinstance(error, Flaw) else "has an unreadable snapshot"
            self.faults.append(Fault(problem, rerun.history.branch.name, rerun.head, _ONLY_A_CACHE))
