"""Checking a game with only the players' own export, and no trust in whoever made it."""

from pathlib import Path
from tempfile import TemporaryDirectory

from afflict.audit.export import export
from afflict.audit.lines import BadExport
from afflict.audit.players_check.dice import SealCheck, opened_secrets
from afflict.audit.players_check.kept import KeptExport
from afflict.audit.players_check.record import Line, PlayersRecord
from afflict.audit.players_check.results import MISFITS, ResultCheck
from afflict.audit.players_check.trust import Matter, Trust
from afflict.audit.verdict import Fault, Flaw, Place, Verdict, read_receipt
from afflict.engine.history.returns import Returns
from afflict.events.shared import Began
from afflict.events.wording import counted, listed
from afflict.progress import Advance, Progress, silent
from afflict.reading.audience import PLAYERS
from afflict.reading.view import View
from afflict.rulesets import ruleset_for

_MOST_NAMED = 10


def check_view(view: View, *, head: str | None = None) -> Verdict:
    """Check the export that a players' or a seat's view would give."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "players.jsonl")
        with path.open("w", encoding="ascii", newline="") as out:
            export(view if view.player else view.through(PLAYERS), "jsonl", out)
        return check_export(path, head=head)


def check_export(
    path: Path, *, head: str | None = None, kept: Path | None = None, progress: Progress = silent
) -> Verdict:
    """`head` is a receipt that some entry must have, and `kept` is an earlier export."""
    record = PlayersRecord(path)
    earlier = PlayersRecord(kept) if kept else None
    if earlier and earlier.header.seat != record.header.seat:
        raise BadExport("the two exports were made for different seats")
    check = _Check(record, read_receipt(head), earlier)
    try:
        check.run(progress)
    except Flaw as flaw:
        check.faults.append(Fault(flaw.problem, None, record.last_read, flaw.detail))
    except MISFITS as error:
        problem = "holds something that afflict does not write"
        check.faults.append(Fault(problem, None, record.last_read, f"{error}."))
    return check.verdict()


class _Check:
    def __init__(
        self, record: PlayersRecord, receipt: str | None, earlier: PlayersRecord | None
    ) -> None:
        self.faults: list[Fault] = []
        self._record, self._receipt = record, receipt
        self._trust = Trust()
        self._caveats: list[str] = []
        self._findings: list[str] = []
        self._found: Place | None = None
        self._heads: tuple[Place, ...] = ()
        self._events = 0
        header = record.header
        self._ruleset = ruleset_for(Began(header.ruleset, header.version, "", {}))
        self._kept = earlier and KeptExport(earlier, self._ruleset, self._trust)
        self._has_rules = not self._ruleset.missing and self._ruleset.version == header.version
        if not self._has_rules:
            self._caveats.append(
                f"No result was checked, since version {header.version} of {header.ruleset} "
                "is not installed."
            )

    def run(self, progress: Progress) -> None:
        """The first pass finds what later entries open and go back to."""
        secrets: list[str] = []
        restored = []
        for line in self._record.entries():
            secrets += opened_secrets(line)
            if line.restores:
                restored.append((0, line.restores))
            if self._kept:
                self._kept.foresee(line)
            self._note(line)
        self._trust.count(Matter.SWITCH, len(self._record.end.switches))
        self._check_receipt()
        seals = SealCheck(secrets, self._trust)
        with (
            Returns(self._ruleset, restored) as returns,
            progress("Checking the export", self._record.end.entries) as advance,
        ):
            results = ResultCheck(self._ruleset, returns, self._trust) if self._has_rules else None
            self._check_entries(seals, results, advance)
        self._findings.append("The chain of receipts holds.")
        if not (self._receipt or self._kept):
            self._findings.append("Only an earlier receipt or export can expose a rewritten log.")
        if self._kept:
            self._kept.finish()
            compared = counted(self._kept.compared, "entry", "entries")
            self._findings.append(f"It agrees with the kept export, which has {compared}.")
        if results:
            self._conclude(results)
        dice = counted(seals.dice_checked, "seeded die", "seeded dice")
        self._findings.append(f"Opened seals account for {dice}.")

    def _note(self, line: Line) -> None:
        place = Place(line.branch, line.entry, line.hash)
        self._heads = (place,)
        self._events += len(line.events)
        for matter, applies in (
            (Matter.OLD, line.predates_the_chain),
            (Matter.HIDDEN_COMMAND, line.commitment),
            (Matter.UNDO, line.restores),
            (Matter.AMENDED, line.source),
        ):
            if applies:
                self._trust.note(matter, line.entry)
        if self._receipt and line.hash.startswith(self._receipt):
            self._found = place
            if line.predates_the_chain:
                self._caveats.append(
                    "The receipt is older than the players' check, so it was found but not worked "
                    "out again. `afflict verify` on the GM's log checks it in full."
                )

    def _check_receipt(self) -> None:
        if self._receipt and not self._found:
            cause = "the log was cut off, rewritten or amended, or the receipt is from another"
            self.faults.append(Fault(f"no entry has the receipt {self._receipt}: {cause}"))

    def _check_entries(
        self, seals: SealCheck, results: ResultCheck | None, advance: Advance
    ) -> None:
        for line in self._record.entries():
            seals.check(line)
            if results:
                results.check(line)
            if self._kept:
                self._kept.check(line, results.sight.sees if results else lambda name: False)
            advance(1)

    def _conclude(self, results: ResultCheck) -> None:
        if wrong := results.wrong_sheets(self._record.end.sheets):
            names = listed(wrong[:_MOST_NAMED])
            self.faults.append(Fault(f"the sheet of {names} does not follow from the results"))
        if results.unexplained:
            self._caveats.append(
                "Only something hidden could explain the results or the sheets at entry "
                f"{listed(results.unexplained[:_MOST_NAMED])}; ask the GM."
            )
        self._findings.append(
            "The results follow from their dice, and the sheets from the results."
        )

    def verdict(self) -> Verdict:
        return Verdict(
            sound=not self.faults,
            faults=tuple(self.faults),
            depth="rules" if self._has_rules else "chain",
            caveats=tuple(self._caveats),
            entries=self._record.end.entries,
            events=self._events,
            heads=self._heads,
            receipt=self._found,
            complete=not self._caveats,
            findings=tuple(self._findings),
            on_the_gms_word=self._trust.listed(),
        )
