"""A campaign: the way in for every front end and every bot."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from threading import RLock
from typing import Any, Self

from afflict.campaign.subscriptions import Listener, Subscriptions
from afflict.engine import expect
from afflict.engine.dice import TypedDice
from afflict.engine.history.reader import History, ruleset_of
from afflict.engine.history.writer import BranchWriter, wall_clock_ms
from afflict.engine.language.command import Command
from afflict.engine.language.parser import Parsed, split_rolls
from afflict.engine.language.refusals import (
    Malformed,
    Refused,
    RequestConflict,
    StaleHead,
    shortened,
)
from afflict.engine.language.words import check_label, tidy, unquoted
from afflict.engine.ruleset import AnyRuleset
from afflict.events.diagnostics import trace, tracing
from afflict.events.entry import Entry
from afflict.events.event import AnyState
from afflict.events.store.branches import MAIN, Branch, Branches
from afflict.events.store.log import Log
from afflict.events.wording import folded
from afflict.reading.audience import Audience
from afflict.reading.view import View
from afflict.rulesets import find_ruleset, installed_rulesets, ruleset_for

FilePath = str | os.PathLike[str]
LineReader = Callable[[str, AnyState], tuple[Parsed, TypedDice]]


def default_author() -> str:
    return os.environ.get("USER") or os.environ.get("USERNAME") or "GM"


def begins_campaign(line: str) -> bool:
    return tidy(line).partition(" ")[0].lower() == "ruleset"


def ruleset_named_by(line: str) -> AnyRuleset:
    words = tidy(line).split(" ", 2)
    if not begins_campaign(line) or len(words) < 2:
        choices = " or ".join(f"`ruleset {name}`" for name in installed_rulesets())
        raise Malformed(f"a campaign begins with {choices}")
    return find_ruleset(folded(unquoted(words[1])))


class Campaign:
    """One log, on the branch that it was opened on, or else on whichever is current.

    Threads may share it, and other processes may write to the same file: each command is decided
    on the newest state.
    """

    def __init__(
        self, log: Log, branch: str | None, author: str | None, ruleset: AnyRuleset | None = None
    ) -> None:
        self.author = check_label(author or default_author(), "an author")
        self.lock = RLock()
        self._log = log
        self._pinned = branch
        self._seen = (log.outside_writes(), log.rollbacks)
        self.branches = Branches(log)
        self.branches.refresh()
        self.ruleset = ruleset or ruleset_of(log, self.branches, ruleset_for)
        history = History(log, self.branches, self.ruleset, branch or self.branches.current)
        self._writer = BranchWriter(history)
        self._subscriptions = Subscriptions(history, self._writer.head)
        self._trace("opened")

    @classmethod
    def create(
        cls,
        first_line: str,
        path: FilePath | None = None,
        *,
        author: str | None = None,
        request_id: str | None = None,
    ) -> Self:
        """Begin with a line such as `ruleset dice-pool`: in a new file, or else in memory."""
        if path is None:
            return cls._begin(Log.in_memory(), first_line, author, request_id)
        with Log.draft(Path(path)) as log:
            cls._begin(log, first_line, author, request_id)
        return cls.open(path, author=author)

    @classmethod
    @contextmanager
    def draft(cls, first_line: str, path: FilePath, *, author: str | None = None) -> Iterator[Self]:
        """A new campaign whose file appears, whole, only if the block succeeds."""
        with Log.draft(Path(path)) as log:
            yield cls._begin(log, first_line, author, None)

    @classmethod
    def _begin(cls, log: Log, first_line: str, author: str | None, request_id: str | None) -> Self:
        ruleset = ruleset_named_by(first_line)
        author = check_label(author or default_author(), "an author")
        with log:
            Branches(log).record(Branch(MAIN, 1, None, 0, "", author, wall_clock_ms()))
            campaign = cls(log, None, author, ruleset)
            campaign.submit(first_line, request_id=request_id)
        return campaign

    @classmethod
    def open(
        cls,
        path: FilePath,
        *,
        branch: str | None = None,
        read_only: bool = False,
        author: str | None = None,
    ) -> Self:
        log = Log.open(Path(path), read_only=read_only)
        try:
            return cls(log, branch, author)
        except BaseException:
            log.close()
            raise

    def close(self) -> None:
        with self.lock:
            self._log.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def history(self) -> History:
        """The engine's own reader of this branch. `view` is the one to show people."""
        return self._current().history

    @property
    def branch(self) -> str:
        return self.history.branch.name

    @property
    def head(self) -> int:
        """The number of the last entry."""
        return self._current().head

    def view(self, *, player: bool = False, seat: str | None = None) -> View:
        """The campaign as it stands, for the GM, for the players or for one seat."""
        return self.view_for(Audience.of(player=player, seat=seat))

    def view_for(self, audience: Audience) -> View:
        with self.lock:
            return View(self._current(), self.lock, audience)

    def sheets(self) -> dict[str, Any]:
        return self.view().sheets()

    def entries(self, first: int = 1, last: int | None = None) -> Iterator[Entry]:
        return self.view().entries(first, last)

    def tell(self, entry: Entry, *, player: bool = False) -> str:
        """What an entry did, and what fell due next, as plain text."""
        lines = self.view(player=player).report(entry)
        return "\n".join("  " * line.depth + line.text for line in lines)

    def submit(
        self,
        command: str | Command,
        *,
        rolls: str = "",
        author: str | None = None,
        request_id: str | int | None = None,
        expected_head: int | None = None,
        read: LineReader | None = None,
    ) -> Entry:
        """Play one command, and give its entry once that is durable. Raises `Refused`.

        `rolls` follow any that the command itself gives.
        A `request_id` that was seen before gives its first entry again, and plays nothing.
        """
        line = command if isinstance(command, str) else self.ruleset.language.write(command)
        if rolls:
            line = self._with_rolls(tidy(line), rolls)
        author = check_label(author, "an author") if author else self.author
        request_id = None if request_id is None else str(request_id)
        with self.lock:
            in_batch = self._log.writing
            try:
                if in_batch:
                    return self._append(line, author, request_id, expected_head, read)
                with self._log:
                    self._follow_log()
                    entry = self._append(line, author, request_id, expected_head, read)
            except BaseException as error:
                if not in_batch:
                    self._log.abandon()  # Ctrl-C may land inside the `with` statement's own calls.
                if isinstance(error, Refused):
                    self._trace("refused", reason=str(error))
                raise
            self._announce()
            return entry

    def _with_rolls(self, line: str, rolls: str) -> str:
        if self.ruleset.language.grammar(line.partition(" ")[0].lower()).free_text:
            raise Malformed("this command takes no dice")
        has_rolls = split_rolls(line)[1]
        return f"{line.removesuffix(';')}; {rolls}" if has_rolls else f"{line} rolls {rolls}"

    def _append(
        self,
        line: str,
        author: str,
        request_id: str | None,
        expected_head: int | None,
        read: LineReader | None,
    ) -> Entry:
        writer, request = self._writer, None
        if request_id:
            digest = sha256(folded(tidy(line)).encode()).hexdigest()[:16]
            request = check_label(request_id, "a request id"), digest
            if first_answer := self._answered(request):
                return first_answer
        if expected_head is not None and expected_head != writer.head:
            raise StaleHead(f"the campaign is at entry {writer.head}, not {expected_head}")
        parsed, dice = read(line, writer.state) if read else (writer.parse(line), None)
        entry = writer.append(parsed, author, request=request, dice=dice)
        if tracing():
            self._trace("appended", events=len(entry.events))
        return entry

    def _answered(self, request: tuple[str, str]) -> Entry | None:
        found = self._log.find_request(request[0])
        if found is None:
            return None
        entry = self._writer.history.on(self.branches.on_line(found[0]).name).entry(found[1])
        if entry.request != request:
            raise RequestConflict(
                f'request id "{shortened(request[0])}" was already used for another command, '
                f"entry {entry.number}"
            )
        return entry

    def check(self, expectation: str) -> None:
        """Check an `expect` line. Raises `ExpectationFailed`."""
        with self.lock:
            writer = self._current()
            expect.check_line(
                self.ruleset,
                writer.state,
                expectation,
                lambda command: writer.rehearse(writer.parse(command)),
            )

    def execute(self, line: str, **options: Any) -> Entry | None:
        """Any line of the language. A check, a comment or a blank line makes no entry."""
        if expect.is_expectation(line):
            self.check(line)
            return None
        return self.submit(line, **options) if line[:1].isalpha() or tidy(line) else None

    @contextmanager
    def batch(self) -> Iterator[Self]:
        """Make everything in the block one transaction: much faster, and all or nothing."""
        with self.lock:
            outermost = not self._log.writing
            try:
                with self._log:
                    if outermost:
                        self._follow_log()
                    yield self
            except BaseException:
                if outermost:
                    self._log.abandon()
                raise
            self._follow_branch()
            if outermost:
                self._announce()

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        """Call `listener` with each new entry, once it is durable. Gives a way to stop.

        Entries from other processes arrive at the next `refresh` or `submit`.
        """
        with self.lock:
            self.refresh()
            self._subscriptions.listeners.append(listener)
        return lambda: self._subscriptions.listeners.remove(listener)

    def refresh(self) -> None:
        """Catch up with other writers, and tell the subscribers."""
        with self.lock:
            if not self._log.writing:
                self._follow_log()
                self._announce()

    def _current(self) -> BranchWriter:
        with self.lock:
            if not self._log.writing:
                self._follow_log()
            return self._writer

    def _follow_log(self) -> None:
        seen = (self._log.outside_writes(), self._log.rollbacks)
        if seen != self._seen:
            self.branches.refresh()
            self._follow_branch(reload=seen[1] != self._seen[1])
            self._seen = seen

    def _follow_branch(self, *, reload: bool = False) -> None:
        writer = self._writer
        history = writer.history.on(self._pinned or self.branches.current)
        switched = history.branch != writer.history.branch
        if reload or switched or history.head != writer.head:
            self._writer = BranchWriter(history)

    def _announce(self) -> None:
        writer, follows = self._writer, not self._pinned
        self._subscriptions.announce(writer.history, writer.head, follows_switches=follows)

    def _trace(self, message: str, **context: object) -> None:
        writer = self._writer
        branch = writer.history.branch.name
        trace(message, file=self._log.name, branch=branch, entry=writer.head, **context)
