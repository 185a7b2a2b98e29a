"""Talking to SQLite: the schema, waiting for a busy file, and naming what goes wrong."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path, PurePath
from typing import TypeVar

from afflict.events.errors import DamagedLog, LogError

FORMAT_VERSION = 2
APPLICATION_ID = int.from_bytes(b"AFFL")
WAIT_FOR_WRITERS_S = 120
HELD = "is held by another writer; try again"
RECOVER = "`afflict recover FILE NEW` copies the sound part"

FAILURES = (sqlite3.Error, UnicodeDecodeError)
"""An error's message may quote damaged bytes."""

Result = TypeVar("Result")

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
SPARES = "spares (id INTEGER PRIMARY KEY, body BLOB NOT NULL, hash BLOB NOT NULL)"
"""This table is made when it is first needed."""

_CAUSES = {
    sqlite3.SQLITE_BUSY: HELD,
    sqlite3.SQLITE_CANTOPEN: "cannot be opened",
    sqlite3.SQLITE_FULL: "cannot be written: the disk is full",
    sqlite3.SQLITE_IOERR: "could not be read or written: the disk is full or failing",
    sqlite3.SQLITE_NOTADB: "is not an afflict log, or its header is damaged",
    sqlite3.SQLITE_READONLY: "is read-only",
    sqlite3.SQLITE_READONLY_DBMOVED: "was moved, deleted or replaced, so nothing was written",
}


def failed_with(error: Exception, code: int) -> bool:
    """SQLite's finer codes each hold a coarse one in their last byte."""
    actual: int = getattr(error, "sqlite_errorcode", 0)
    return code in (actual, actual & 0xFF)


def explain(name: str, error: Exception) -> LogError:
    for code, cause in reversed(_CAUSES.items()):
        if failed_with(error, code):
            return LogError(f"{name} {cause}")
    if isinstance(error, sqlite3.ProgrammingError):
        return LogError(f"{name} cannot be used: {error}")
    return DamagedLog(f"{name} is damaged or cut off ({error}); {RECOVER}")


def patiently(action: Callable[[], Result], wait_s: float | None = None) -> Result:
    """Try again while the file is busy.

    SQLite's own wait is deaf to Ctrl-C, and looks so seldom that newcomers win.
    """
    deadline = time.monotonic() + (WAIT_FOR_WRITERS_S if wait_s is None else wait_s)
    while True:
        try:
            return action()
        except (sqlite3.OperationalError, BlockingIOError) as error:
            busy = isinstance(error, BlockingIOError) or failed_with(error, sqlite3.SQLITE_BUSY)
            if not busy or time.monotonic() > deadline:
                raise
        time.sleep(0.001)


def address(path: PurePath, mode: str) -> str:
    """SQLite refuses a host in an address, so the server of a UNC path goes in the path."""
    uri = path.as_uri()
    if not uri.startswith("file:///"):
        uri = uri.replace("file://", "file:////", 1)
    return f"{uri}?mode={mode}"


def _connect(uri: str) -> sqlite3.Connection:
    return sqlite3.connect(uri, timeout=0, isolation_level=None, check_same_thread=False, uri=True)


def connect(path: Path, mode: str) -> sqlite3.Connection:
    return _connect(address(path.resolve(), mode))


def scratch() -> sqlite3.Connection:
    """A database in a nameless temporary file, so a process that is killed leaves nothing."""
    return _connect("")


def blank(*, in_memory: bool) -> sqlite3.Connection:
    connection = _connect(":memory:") if in_memory else scratch()
    connection.executescript(f"PRAGMA journal_mode = MEMORY; {_SCHEMA}")
    return connection


def scratch_copy(source: sqlite3.Connection) -> sqlite3.Connection:
    """The pages as they are, damage included. Writers wait only while they are copied."""
    copy = scratch()
    source.execute("BEGIN")
    try:
        source.execute("PRAGMA user_version")  # This takes the lock, or says that it is busy.
        source.backup(copy)
    except BaseException:
        copy.close()
        raise
    finally:
        source.rollback()
    return copy


def save_as(source: sqlite3.Connection, path: Path) -> None:
    with closing(connect(path, "rwc")) as copy:
        copy.executescript("PRAGMA journal_mode = OFF; PRAGMA fullfsync = ON")
        source.backup(copy)


def pragma(connection: sqlite3.Connection, name: str) -> int | str:
    value: int | str = connection.execute(f"PRAGMA {name}").fetchone()[0]
    return value


def check_format(connection: sqlite3.Connection, name: str, size: int) -> None:
    """Refuse a file of `size` bytes that is not a whole log of this format or an earlier one."""
    if pragma(connection, "application_id") != APPLICATION_ID:
        raise LogError(f"{name} is a database, but not an afflict log")
    version = pragma(connection, "user_version")
    if version not in range(1, FORMAT_VERSION + 1):
        raise LogError(
            f"{name} has log format {version}, and this afflict reads formats up to "
            f"{FORMAT_VERSION}; a newer afflict may open it"
        )
    if size % int(pragma(connection, "page_size")):
        raise DamagedLog(f"{name} is damaged or cut off: it ends in mid-page; {RECOVER}")
    stored = connection.execute("SELECT sql FROM sqlite_master WHERE name NOT LIKE 'sqlite%'")
    known = f"{_SCHEMA}CREATE TABLE {SPARES};"
    if not all(f"{sql};" in known for (sql,) in stored.fetchall()):
        raise DamagedLog(f"{name} is damaged or was edited: its tables differ; {RECOVER}")
