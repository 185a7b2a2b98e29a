"""Where play stands in a log, kept in step with whatever is in the file."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from typing import NamedTuple

from afflict.campaign.seals import Seals
from afflict.engine.history.reader import History, ruleset_of
from afflict.engine.history.writer import BranchWriter
from afflict.engine.language.refusals import StaleHead, shortened
from afflict.engine.ruleset import AnyRuleset
from afflict.events.store.branches import JOURNAL_LINE, MAIN, Branches
from afflict.events.store.log import Log
from afflict.events.store.records import Link
from afflict.events.wording import folded
from afflict.rulesets import ruleset_for


class Tip(NamedTuple):
    """Two of these differ whenever anything that a reader of the branch sees has changed."""

    id: str
    generation: int
    branch: str
    head: int
    hash: str
    journal: int
    """How many branches and switches there have been."""


class Position:
    """All that memory holds of one file. It is checked by hashes, never by times or counters."""

    def __init__(self, log: Log, pinned: str | None, ruleset: AnyRuleset | None = None) -> None:
        self.pinned = pinned
        self.branches = Branches(log)
        self.branches.refresh()
        self.ruleset = ruleset or ruleset_of(log, self.branches, ruleset_for)
        history = History(log, self.branches, self.ruleset, pinned or self.branches.current)
        self.writer = BranchWriter(history)
        self.seals = Seals()
        self._log = log
        self._durable: tuple[Link, ...] = ()
        self._id = ""

    @property
    def id(self) -> str:
        if not self._id:
            first = self._log.stored_hash(self.branches[MAIN].line, 1)
            self._id = sha256(b"campaign id" + first).hexdigest()[:16]
        return self._id

    def tip(self) -> Tip:
        writer, journal = self.writer, len(self.branches.journal)
        branch, digest = writer.history.branch.name, writer.head_hash.hex()
        return Tip(self.id, writer.history.generation, branch, writer.head, digest, journal)

    def require(self, branch: str | None, head: int | None) -> None:
        writer = self.writer
        if branch is not None and folded(branch) != folded(writer.history.branch.name):
            raise StaleHead(f'the campaign is no longer on the branch "{shortened(branch)}"')
        if head is not None and head != writer.head:
            raise StaleHead(f"the campaign is at entry {writer.head}, not {head}")

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """A part of the open transaction that is taken back alone, in memory too, if it fails."""
        try:
            with self._log.savepoint():
                yield
        finally:
            self.catch_up()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Some writes in the open transaction, any of which may be a switch of branch."""
        writer, head = self.writer, self.writer.head
        yield
        if self._off_branch():
            self.catch_up()
        elif self.writer is not writer or writer.head != head:
            self.writer.keep_present_cheap()

    def _links(self) -> tuple[Link, Link]:
        writer = self.writer
        return self.branches.end, Link(*writer.history.spot(writer.head), writer.head_hash)

    def note_durable(self) -> None:
        """Call it when nothing in memory is uncommitted."""
        self._durable = self._links()

    def is_current(self) -> bool:
        """Whether the file ends just where memory does."""
        journal, head = self._links()
        line = self.writer.history.branch.line
        if self._log.end(JOURNAL_LINE) != journal or self._off_branch():
            return False
        if head.line == line:
            return self._log.end(line) == head
        return not self._log.head(line)

    def _off_branch(self) -> bool:
        history = self.writer.history
        wanted = self.branches[self.pinned or self.branches.current]
        return history.branch != wanted or history.generation != self._log.generation

    def was_replaced(self) -> bool:
        """Nothing ever leaves a log, so a file that lacks what was committed is another file."""
        outdated = self.writer.history.generation != self._log.generation
        return outdated or not all(map(self._log.holds, self._durable))

    def catch_up(self) -> None:
        """Follow other writers, a switch of branch, or a transaction that was taken back."""
        self.branches.refresh()
        self.seals.forget()
        old = self.writer
        new = BranchWriter(old.history.on(self.pinned or self.branches.current))
        if (new.history.branch, new.head) != (old.history.branch, old.head) or (
            new.head_hash != old.head_hash
        ):
            self.writer = new
