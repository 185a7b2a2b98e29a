"""A campaign: the way in for every front end and every bot."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import Any, Self

from afflict.campaign.position import Position, Tip
from afflict.campaign.requests import Request, conflict, first_answer, request_of
from afflict.campaign.submission import LineReader, Submission, line_of
from afflict.campaign.subscriptions import Listener, Subscriptions
from afflict.engine import expect
from afflict.engine.history.reader import History
from afflict.engine.history.writer import BranchWriter, wall_clock_ms
from afflict.engine.language.command import Command
from afflict.engine.language.refusals import Malformed, Refused
from afflict.engine.language.words import check_label, tidy, unquoted
from afflict.engine.ruleset import AnyRuleset
from afflict.events.diagnostics import Logger
from afflict.events.entry import Entry, EntryOf
from afflict.events.errors import LogError
from afflict.events.event import AnyState
from afflict.events.store.branches import MAIN, Branch, Branches, Switch
from afflict.events.store.log import Log
from afflict.events.wording import folded
from afflict.reading.audience import Audience
from afflict.reading.narration import as_text
from afflict.reading.view import View
from afflict.rulesets import find_ruleset, installed_rulesets

FilePath = str | os.PathLike[str]

_logger = Logger("afflict.campaign")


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
        self._position = Position(log, branch, ruleset)
        if not log.writing:
            self._position.note_durable()
        self._subscriptions = Subscriptions(self._writer.history, self._writer.head)
        self._report("opened", file=log.name)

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
            campaign = cls._begin(log, first_line, author, None)
            with campaign._position.writing():
                yield campaign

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
    def _writer(self) -> BranchWriter:
        return self._position.writer

    @property
    def ruleset(self) -> AnyRuleset:
        return self._position.ruleset

    @property
    def branches(self) -> Branches:
        return self._position.branches

    @property
    def path(self) -> Path | None:
        return self._log.path

    @property
    def id(self) -> str:
        """The same for every copy, backup and import of this campaign."""
        return self.tip.id

    @property
    def generation(self) -> int:
        """Rises whenever the file has been replaced by another campaign, or by an older copy."""
        return self.tip.generation

    @property
    def tip(self) -> Tip:
        with self.lock:
            self._current()
            return self._position.tip()

    @property
    def logger(self) -> Logger:
        """With the campaign, the branch and the last entry bound."""
        writer = self._writer
        campaign = self._position.id if writer.head else None
        return _logger.bind(campaign=campaign, branch=writer.history.branch.name, entry=writer.head)

    @property
    def history(self) -> History:
        """The engine's own reader of this branch. `view` is the one to show people."""
        return self._current().history

    @property
    def live_state(self) -> AnyState:
        """The very state that the rules work on, for tests. `view().state()` gives a safe copy."""
        return self._writer.state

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

    def tell(self, entry: Entry, *, player: bool = False, seat: str | None = None) -> str:
        """What an entry did, and what fell due next, as plain text."""
        return as_text(self.view(player=player, seat=seat).report(entry))

    def submit(
        self,
        command: str | Command,
        *,
        rolls: str = "",
        author: str | None = None,
        request_id: str | int | None = None,
        expected_head: int | None = None,
        expected_branch: str | None = None,
        read: LineReader | None = None,
    ) -> Entry:
        """Play one command, and give its entry once that is durable. Raises `Refused`.

        `rolls` follow any that the command itself gives.
        A `request_id` that was seen before gives its first entry again, and plays nothing.
        `read` turns the line into its command and dice, under the write lock, on the newest state.
        """
        line = line_of(self.ruleset, command, rolls)
        author = check_label(author, "an author") if author else self.author
        request = request_of(request_id, line)
        submission = Submission(line, author, request, expected_branch, expected_head, read)
        with self.lock:
            if self._log.writing:
                entry = self._append(submission)
            else:
                with self.batch():
                    entry = self._append(submission)
            if _logger.enabled:
                self.logger.info("appended", entry=entry.number, request=request_id, author=author)
            return entry

    def _append(self, submission: Submission) -> Entry:
        try:
            return submission.append(self._position)
        except Refused as refusal:
            # Its message may quote a seed, so only its kind is logged.
            request, kind = submission.request and submission.request[0], type(refusal).__name__
            self._report("refused", request=request, author=submission.author, kind=kind)
            raise
        except BaseException:
            self._writer.forget()
            raise

    def rehearse(self, command: str | Command, *, rolls: str = "") -> Entry:
        """The entry that `submit` would give now, or its refusal. Nothing is written."""
        with self.lock:
            writer = self._current()
            return writer.rehearse(writer.parse(line_of(self.ruleset, command, rolls)), self.author)

    def require(self, *, branch: str | None = None, head: int | None = None) -> None:
        """Raise `StaleHead` unless play stands where the caller last saw it. Use it in a batch."""
        self._current()
        self._position.require(branch, head)

    def answered(self, request: Request | None) -> Branch | Switch | None:
        """The branch or the switch that this request has already made. Use it in a batch."""
        if request is None:
            return None
        first = first_answer(self.history, request)
        if isinstance(first, EntryOf):
            raise conflict(request, first)
        return first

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
            if self._log.writing:
                with self._position.savepoint(), self._position.writing():
                    yield self
                return
            try:
                with self._log:
                    self._follow_log()
                    with self._position.writing():
                        yield self
            except BaseException:
                self._log.abandon()  # Ctrl-C may land inside the `with` statement's own calls.
                with suppress(LogError):  # The next use will meet the same cause, and name it.
                    self.branches.refresh()
                raise
            self._position.note_durable()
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
                self._current()
                self._announce()

    def _current(self) -> BranchWriter:
        with self.lock:
            if not self._log.writing:
                self._log.follow()
                self._follow_log()
            return self._writer

    def _follow_log(self) -> None:
        """Bring memory in step with the file. Nothing may be uncommitted."""
        position = self._position
        position.seals.forget()
        if position.is_current():
            return
        if position.was_replaced():
            self._log.generation = position.writer.history.generation + 1
            self._position = Position(self._log, position.pinned)
            self._subscriptions.skip_to(self._writer.history, self._writer.head)
            self._report("replaced", file=self._log.name)
        else:
            position.catch_up()
        self._position.note_durable()

    def _announce(self) -> None:
        writer, follows = self._writer, not self._position.pinned
        self._subscriptions.announce(writer.history, writer.head, follows_switches=follows)

    def _report(self, event: str, **context: object) -> None:
        if _logger.enabled:
            self.logger.info(event, **context)
