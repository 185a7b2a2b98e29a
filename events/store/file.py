"""A log's file, which people copy, move and replace like a document while it is open.

It has a rollback journal, so between commits the one file is the whole campaign, and no lock is
held. Reading goes through a read-only connection, which can never mistake the journal of a writer
who is still at work for that of one who crashed.
"""

import os
import sqlite3
import stat
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from threading import get_ident
from typing import NamedTuple

from afflict.events.errors import LogError
from afflict.events.store.connections import (
    FAILURES,
    FORMAT_VERSION,
    Result,
    check_format,
    connect,
    explain,
    failed_with,
    patiently,
    pragma,
    scratch,
    scratch_copy,
)
from afflict.events.store.database import Database
from afflict.events.store.write_lock import WriteLock

# Without spills the file is untouched until the commit, so a long batch keeps no reader waiting.
_WRITING = "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA cache_spill = OFF"
_WAIT_FOR_OLD_RELEASE_S = 2


class _Sighting(NamedTuple):
    identity: tuple[int, int]
    size: int
    modified_ns: int


def _sight(path: Path) -> _Sighting | None:
    try:
        found = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    if not stat.S_ISREG(found.st_mode):
        return None
    return _Sighting((found.st_dev, found.st_ino), found.st_size, found.st_mtime_ns)


def _writable(path: Path) -> bool:
    # The superuser may write to anything, but a log marked read-only is meant to stay as it is.
    allowed = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
    return allowed and bool(path.stat().st_mode & 0o222)


class LogFile(Database):
    path: Path

    def __init__(self, path: Path, *, read_only: bool) -> None:
        super().__init__(scratch(), str(path))
        self.path = self._real = path.absolute()
        self._read_only = read_only
        self._lock = WriteLock(self._real, self.name)
        self._writer: sqlite3.Connection | None = None
        self._writing_thread: int | None = None
        self._watched = [self.path]
        self._seen: list[_Sighting | None] = []
        self._began: _Sighting | None = None
        self._changes_before = 0
        self._closed = False
        try:
            if not _sight(path):
                cause = "is not a file" if path.exists() else "does not exist"
                raise LogError(f"{path} {cause}")
            self.follow()
            if not read_only:
                self._check_writable()
                self._take_in_side_file()
        except BaseException:
            self.close()
            raise

    def _side(self, ending: str) -> Path:
        return Path(f"{self._real}-{ending}")

    def _look(self) -> list[_Sighting | None]:
        return [_sight(each) for each in self._watched]

    def follow(self) -> None:
        with self._mutex:
            if self._closed:
                raise LogError(f"{self.name} cannot be used: it was closed")
            try:
                if self._look() != self._seen:
                    self._reopen()
                # A copy made over the file may have the same size, time and count of commits.
                self._connection.execute("PRAGMA shrink_memory")
            except FAILURES as error:
                raise explain(self.name, error) from error
            except OSError as error:
                raise LogError(f"{self.name} cannot be read: {error.strerror}") from error

    def _reopen(self) -> None:
        self._seen = []
        self._drop_writer()
        self._real, self._watched = self.path.resolve(), [self.path]
        (found,) = seen = self._look()
        if not found:
            raise LogError(
                f"{self.name} was moved or deleted; put it back, or open it where it is now"
            )
        if not found.size:
            raise LogError(f"{self.name} is empty, so it is not an afflict log")
        if not os.access(self._real, os.R_OK):
            raise LogError(f"{self.name} cannot be read: permission denied")
        if self._has_write_ahead_log():
            self._read_from_copy("wal")
            return
        self._read_from(connect(self._real, "ro"))
        self._run(lambda connection: check_format(connection, self.name, self._size()))
        self._seen = self._seen or seen

    def _size(self) -> int:
        return self._real.stat().st_size

    def _read_from(self, connection: sqlite3.Connection) -> None:
        self._connection, old = connection, self._connection
        old.close()

    def _has_write_ahead_log(self) -> bool:
        """Format 1 had one. SQLite refuses those without locks, and so makes no side files here."""
        with closing(connect(self._real, "ro&nolock=1")) as probe:
            try:
                pragma(probe, "user_version")
            except FAILURES as error:
                return failed_with(error, sqlite3.SQLITE_CANTOPEN)
        return False

    def _read_from_copy(self, ending: str) -> None:
        """Read the file together with its side file, leaving both as they are and neither held."""
        from shutil import copyfile
        from tempfile import TemporaryDirectory

        self._watched = [self.path, self._side(ending)]
        with TemporaryDirectory() as folder:
            copies, seen = [Path(folder, "log"), Path(folder, f"log-{ending}")], None
            while seen != (now := self._look()):  # A writer may be at work on them.
                seen = now
                for original, copy in zip(self._watched, copies, strict=True):
                    copy.unlink(missing_ok=True)
                    with suppress(FileNotFoundError):
                        copyfile(original, copy)
            with closing(connect(copies[0], "rw")) as merged:
                merged.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = DELETE")
                check_format(merged, self.name, copies[0].stat().st_size)
                self._read_from(scratch_copy(merged))
        self._seen = now

    def _run(self, action: Callable[[sqlite3.Connection], Result]) -> Result:
        if self._writer and self._writing_thread == get_ident():
            return patiently(partial(action, self._writer))
        while True:
            try:
                return patiently(partial(action, self._connection))
            except sqlite3.OperationalError as error:
                if not failed_with(error, sqlite3.SQLITE_READONLY_ROLLBACK):
                    raise
            self._take_back_unfinished_commit()

    def _take_back_unfinished_commit(self) -> None:
        """Whoever holds the write lock knows that the journal's writer is gone."""
        if not _writable(self._real):
            self._read_from_copy("journal")
            return
        with closing(WriteLock(self._real, self.name)) as lock:
            if not self._lock.held:
                lock.take()
            with closing(connect(self._real, "rw")) as connection:
                patiently(partial(pragma, connection, "user_version"))

    def _check_writable(self) -> None:
        if self._read_only or not _writable(self._real):
            cause = "was opened read-only" if self._read_only else "is read-only, or its folder is"
            raise LogError(f"{self.name} {cause}")

    def _take_in_side_file(self) -> None:
        """So that a copy of a format-1 file is whole from the moment that it is opened for play."""
        if (side := _sight(self._side("wal"))) and side.size:
            try:
                with suppress(LogError):  # The first command will meet the same cause, and name it.
                    self.begin()
            finally:
                self.rollback()

    def begin(self) -> None:
        self.follow()
        self._check_writable()
        self._lock = WriteLock(self._real, self.name)
        self._lock.take()
        self.follow()
        try:
            with self._mutex:
                writer = self._writer = self._writer or self._connect_writer()
                writer.execute("PRAGMA shrink_memory")
                self._writing_thread = get_ident()
                patiently(partial(writer.execute, "BEGIN IMMEDIATE"))
                self._changes_before = writer.total_changes
                self._began = _sight(self.path)
        except FAILURES as error:
            raise explain(self.name, error) from error

    def _connect_writer(self) -> sqlite3.Connection:
        writer = connect(self._real, "rw")
        try:
            patiently(partial(writer.executescript, _WRITING))
            if pragma(writer, "journal_mode") == "wal":
                self._leave_write_ahead_log(writer)
        except BaseException:
            writer.close()
            raise
        return writer

    def _leave_write_ahead_log(self, writer: sqlite3.Connection) -> None:
        try:
            patiently(partial(pragma, writer, "journal_mode = DELETE"), _WAIT_FOR_OLD_RELEASE_S)
        except sqlite3.OperationalError as error:
            if not failed_with(error, sqlite3.SQLITE_BUSY):
                raise
            raise LogError(
                f"{self.name} is open in an earlier release of afflict, or in another program; "
                "close it there first"
            ) from error
        self._read_from(connect(self._real, "ro"))
        self._watched = [self.path]
        self._seen = self._look()

    def commit(self) -> None:
        self.run(self._commit)
        self.rollback()

    def _commit(self, writer: sqlite3.Connection) -> None:
        opened, before = self._seen[0], _sight(self.path)
        if not before or not opened or before != self._began or before.identity != opened.identity:
            raise LogError(f"{self.name} was moved, deleted or replaced, so nothing was written")
        written = writer.total_changes != self._changes_before
        if written and pragma(writer, "user_version") != FORMAT_VERSION:
            writer.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        writer.execute("COMMIT")
        after = _sight(self.path)
        if not after or after.identity != before.identity:
            raise LogError(
                f"{self.name} was moved, deleted or replaced while this was being written, "
                "so it is only in the file that used to be there"
            )
        self._seen = [after]

    def rollback(self) -> None:
        try:
            with self._mutex:
                self._writing_thread = None
                if self._writer:
                    self._writer.rollback()
        finally:
            self._lock.close()

    def _drop_writer(self) -> None:
        writer, self._writer = self._writer, None
        if writer:
            writer.close()

    def close(self) -> None:
        with self._mutex:
            self._closed = True
            self._drop_writer()
            self._lock.close()
            super().close()
