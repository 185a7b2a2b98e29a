"""The SQLite file under a log: making it, opening it, and naming what goes wrong with it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from afflict.events.errors import DamagedLog, LogError

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"AFFL")
WAIT_FOR_WRITERS_S = 120

_SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE records (
    id INTEGER PRIMARY KEY, body BLOB NOT NULL, hash BLOB NOT NULL, mark INTEGER, request TEXT
);
CREATE INDEX marks ON records (mark) WHERE mark IS NOT NULL;
CREATE INDEX requests ON records (request) WHERE request IS NOT NULL;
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
    sqlite3.SQLITE_NOTADB: "is not an afflict log",
    sqlite3.SQLITE_READONLY: "is read-only",
}


def explain(name: str, error: sqlite3.Error) -> LogError:
    if cause := _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
        return LogError(f"{name} {cause}")
    return DamagedLog(f"{name} is damaged: {error}")


def _connect(address: str) -> sqlite3.Connection:
    return sqlite3.connect(
        address, WAIT_FOR_WRITERS_S, isolation_level=None, check_same_thread=False, uri=True
    )


def in_memory() -> sqlite3.Connection:
    connection = _connect(":memory:")
    connection.executescript(_SCHEMA)
    return connection


def open_file(path: Path, *, read_only: bool) -> sqlite3.Connection:
    if not path.is_file():
        raise LogError(f"{path} is not a file" if path.exists() else f"{path} does not exist")
    if not path.stat().st_size:
        raise LogError(f"{path} is empty, so it is not an afflict log")
    try:
        connection = _connect(f"{path.resolve().as_uri()}?{_mode(path, read_only)}")
        try:
            _check_format(connection, path)
            connection.execute("PRAGMA query_only = ON" if read_only else "PRAGMA synchronous=FULL")
        except BaseException:
            connection.close()
            raise
    except sqlite3.Error as error:
        raise explain(str(path), error) from error
    return connection


def _mode(path: Path, read_only: bool) -> str:
    writable = os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)
    if not read_only and not writable:
        raise LogError(f"{path} is read-only")
    if read_only and Path(f"{path.resolve()}-wal").exists():
        return "mode=ro"  # A writer is at work, or crashed: its journal is left as it is.
    # Only a connection that could write removes SQLite's side files when it closes.
    return "mode=rw" if writable else "immutable=1"


def _check_format(connection: sqlite3.Connection, path: Path) -> None:
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise LogError(f"{path} is a database, but not an afflict log")
    version = connection.execute("PRAGMA user_version").fetchone()[0]
    if version != FORMAT_VERSION:
        raise LogError(
            f"{path} has log format {version}, and this afflict reads format {FORMAT_VERSION}; "
            "a newer afflict may open it"
        )


@contextmanager
def new_file(path: Path) -> Iterator[sqlite3.Connection]:
    """A new log that appears at `path` whole, or not at all, and never replaces a file."""
    taken = LogError(f"{path} already exists, and afflict never overwrites a log")
    if os.path.lexists(path):
        raise taken
    draft = path.with_name(f".{os.urandom(8).hex()}.afflict-draft")
    try:
        connection = _connect(draft.resolve().as_uri())
        try:
            connection.executescript(f"PRAGMA journal_mode = MEMORY; BEGIN; {_SCHEMA} COMMIT;")
            yield connection
            connection.execute("PRAGMA journal_mode = WAL")
        finally:
            connection.close()
        os.link(draft, path)
    except FileExistsError:
        raise taken from None
    except sqlite3.Error as error:
        raise explain(str(path), error) from error
    finally:
        draft.unlink(missing_ok=True)
    _sync_folder(path)


def _sync_folder(path: Path) -> None:
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
