"""The SQLite file under a log: making it, opening it, and naming what goes wrong with it."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from afflict.events.errors import DamagedLog, LogError
from afflict.events.store.drafts import check_free, draft_of

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"AFFL")
WAIT_FOR_WRITERS_S = 120

_SQLITE_WAIT_S = 0.01
_WAIT_TO_CLOSE_S = 2

Connection = TypeVar("Connection", bound=sqlite3.Connection)

# No hash covers an index, so each is kept twice and readers compare the two.
_SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE records (
    id INTEGER PRIMARY KEY, body BLOB NOT NULL, hash BLOB NOT NULL, mark INTEGER, request TEXT
);
CREATE INDEX marks ON records (mark) WHERE mark IS NOT NULL;
CREATE INDEX requests ON records (request) WHERE request IS NOT NULL;
CREATE INDEX marks_copy ON records (mark) WHERE mark IS NOT NULL;
CREATE INDEX requests_copy ON records (request) WHERE request IS NOT NULL;
CREATE TABLE heads (line INTEGER PRIMARY KEY, number INTEGER NOT NULL);
CREATE TABLE snapshots (
    id INTEGER PRIMARY KEY, shape TEXT NOT NULL, checksum BLOB NOT NULL, state BLOB NOT NULL
);
"""

_CAUSES = {
    sqlite3.SQLITE_BUSY: "is held by another writer; try again",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened",
    sqlite3.SQLITE_FULL: "cannot be written: the disk is full",
    sqlite3.SQLITE_IOERR: "could not be read or written: the disk is full or failing",
    sqlite3.SQLITE_NOTADB: "is not an afflict log, or its header is damaged",
    sqlite3.SQLITE_READONLY: "is read-only",
}
_NO_ROOM_FOR_SIDE_FILES = (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
# Commits are cheaper once the journal has stopped growing, so it is kept short.
_WRITING = ("synchronous = FULL", "wal_autocheckpoint = 100")
_RECOVER = "`afflict recover FILE NEW` copies the sound part"


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def explain(name: str, error: sqlite3.Error | UnicodeDecodeError) -> LogError:
    if cause := _CAUSES.get(_code(error)):
        return LogError(f"{name} {cause}")
    if isinstance(error, sqlite3.ProgrammingError):
        return LogError(f"{name} cannot be used: {error}")
    return DamagedLog(f"{name} is damaged or cut off ({error}); {_RECOVER}")


class _LogFile(sqlite3.Connection):
    """A connection that queues for the file, and leaves the whole campaign in it on closing.

    Never open the file by other means in the same process: on POSIX, closing any descriptor of a
    file drops all of the process's locks on it.
    """

    path: Path | None = None

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        # SQLite's own long wait is deaf to Ctrl-C, and looks so seldom that newcomers win.
        deadline = time.monotonic() + WAIT_FOR_WRITERS_S
        while True:
            try:
                return super().execute(sql, parameters)
            except sqlite3.OperationalError as error:
                if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
            time.sleep(0.001)

    def close(self) -> None:
        path, self.path = self.path, None
        try:
            if path and self.total_changes:
                with suppress(sqlite3.Error):  # What cannot be moved is still safe in the journal.
                    self._empty_journal()
        finally:
            super().close()
        if path and _journal(path).exists() and not _has_journal(path) and _writable(path):
            # A read-only connection that is the last to close cannot remove the side files.
            with suppress(sqlite3.Error), closing(_connect(path, "rw", sqlite3.Connection)) as last:
                last.execute("PRAGMA user_version")

    def _empty_journal(self) -> None:
        """SQLite does this only for the last connection, and a server may keep one open."""
        self.rollback()
        deadline = time.monotonic() + _WAIT_TO_CLOSE_S
        while time.monotonic() < deadline:
            busy, pages, moved = self.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            if not busy or 0 <= pages == moved:
                return
            time.sleep(0.001)


def _connect(path: Path, mode: str, kind: type[Connection]) -> Connection:
    return kind(
        f"{path.resolve().as_uri()}?mode={mode}",
        timeout=_SQLITE_WAIT_S,
        isolation_level=None,
        check_same_thread=False,
        uri=True,
    )


def _blank(address: str) -> sqlite3.Connection:
    connection = sqlite3.connect(address, isolation_level=None, check_same_thread=False)
    connection.executescript(f"PRAGMA journal_mode = MEMORY; {_SCHEMA}")
    return connection


def in_memory() -> sqlite3.Connection:
    return _blank(":memory:")


def _journal(path: Path) -> Path:
    return Path(f"{path}-wal")


def _shared_index(path: Path) -> Path:
    return Path(f"{path}-shm")


def _has_journal(path: Path) -> bool:
    """Whether a writer is at work, or crashed, so that some entries may be in the side file."""
    try:
        return _journal(path).stat().st_size > 0
    except OSError:
        return False


def _writable(path: Path) -> bool:
    # The superuser may write to anything, but a log marked read-only is meant to stay as it is.
    allowed = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
    return allowed and bool(path.stat().st_mode & 0o222)


def open_file(path: Path, *, read_only: bool) -> sqlite3.Connection:
    if not path.is_file():
        raise LogError(f"{path} is not a file" if path.exists() else f"{path} does not exist")
    if not path.stat().st_size:
        raise LogError(f"{path} is empty, so it is not an afflict log")
    if not os.access(path, os.R_OK):
        raise LogError(f"{path} cannot be read: permission denied")
    real = path.resolve()
    if not read_only and not _writable(real):
        raise LogError(f"{path} is read-only, or its folder is")
    try:
        connection = _open_to_read(path) if read_only else _open(path, "rw", _WRITING)
    except (sqlite3.Error, UnicodeDecodeError) as error:  # An error may quote damaged bytes.
        raise explain(str(path), error) from error
    connection.path = real
    return connection


def _open(path: Path, mode: str, pragmas: tuple[str, ...]) -> _LogFile:
    connection = _connect(path, mode, _LogFile)
    try:
        for pragma in pragmas:
            connection.execute(f"PRAGMA {pragma}")
        _check_format(connection, path)
    except BaseException:
        connection.close()
        raise
    return connection


def _open_to_read(path: Path) -> _LogFile:
    real, reading = path.resolve(), ("query_only = ON",)
    shared = _shared_index(real).exists()
    if _has_journal(real):
        if not shared and not os.access(real.parent, os.W_OK):
            # A crashed log on a backup disc. Only a lone connection can do without the index.
            return _open(path, "ro&vfs=unix-none", ("locking_mode = EXCLUSIVE", *reading))
        return _open(path, "ro", reading)  # Others would move the journal into the file at close.
    if shared or _writable(real):
        try:
            return _open(path, "rw" if _writable(real) else "ro", reading)
        except sqlite3.OperationalError as error:
            if _code(error) not in _NO_ROOM_FOR_SIDE_FILES or _has_journal(real):
                raise
    return _open(path, "ro&immutable=1", reading)


def _check_format(connection: sqlite3.Connection, path: Path) -> None:
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise LogError(f"{path} is a database, but not an afflict log")
    version = connection.execute("PRAGMA user_version").fetchone()[0]
    if version != FORMAT_VERSION:
        raise LogError(
            f"{path} has log format {version}, and this afflict reads format {FORMAT_VERSION}; "
            "a newer afflict may open it"
        )
    (page_size,) = connection.execute("PRAGMA page_size").fetchone()
    if path.stat().st_size % page_size and not _has_journal(path.resolve()):
        raise DamagedLog(f"{path} is damaged or cut off: it ends in mid-page; {_RECOVER}")
    stored = connection.execute("SELECT sql FROM sqlite_master WHERE name NOT LIKE 'sqlite%'")
    if not all(f"{sql};" in _SCHEMA for (sql,) in stored.fetchall()):
        raise DamagedLog(f"{path} is damaged or was edited: its tables differ; {_RECOVER}")


@contextmanager
def new_file(path: Path) -> Iterator[sqlite3.Connection]:
    """A new log that appears at `path` whole, or not at all, and never replaces a file."""
    check_free(path)
    try:
        # It grows in a nameless temporary file, so a process that is killed leaves nothing.
        with closing(_blank("")) as connection:
            yield connection
            with draft_of(path) as draft:
                with closing(_connect(draft, "rwc", sqlite3.Connection)) as copy:
                    copy.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
                    connection.backup(copy)
                    copy.execute("PRAGMA journal_mode = WAL")
                _set_orphan_aside(path)
    except sqlite3.Error as error:
        raise explain(str(path), error) from error


def _set_orphan_aside(path: Path) -> None:
    """A log that crashed and was then moved or deleted has left its journal behind.

    SQLite would play that into a new file of the same name. It may be the only copy of some
    entries, so it is kept.
    """
    if _has_journal(path) and not path.exists():
        _journal(path).rename(f"{_journal(path)}.orphan-{os.urandom(4).hex()}")
        _shared_index(path).unlink(missing_ok=True)
