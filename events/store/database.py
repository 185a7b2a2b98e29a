"""The database under a log. This one is the process's own: in memory, or a scratch copy."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import Any

from afflict.events.store import connections
from afflict.events.store.connections import FAILURES, Result, explain
from afflict.events.store.drafts import check_free, draft_of


class Database:
    """Threads may share it. Every use of the connection goes through `run`."""

    path: Path | None = None

    def __init__(self, connection: sqlite3.Connection, name: str) -> None:
        self.name = name
        self._connection = connection
        self._mutex = RLock()

    def run(self, action: Callable[[sqlite3.Connection], Result]) -> Result:
        """`action` must finish its reading before it returns, so that no lock outlasts it."""
        try:
            with self._mutex:
                return self._run(action)
        except FAILURES as error:
            raise explain(self.name, error) from error

    def _run(self, action: Callable[[sqlite3.Connection], Result]) -> Result:
        return action(self._connection)

    def query(self, sql: str, *parameters: object) -> list[Any]:
        return self.run(lambda connection: connection.execute(sql, parameters).fetchall())

    def follow(self) -> None:
        """Make sure that what is read next comes from the file that is now at the path."""

    def begin(self) -> None:
        self.query("BEGIN IMMEDIATE")

    def commit(self) -> None:
        self.query("COMMIT")

    def rollback(self) -> None:
        """Give up the transaction, however far its beginning or its end had come."""
        with self._mutex, suppress(sqlite3.ProgrammingError):  # It may be closed.
            self._connection.rollback()

    def copy(self) -> "Database":
        return Database(self.run(connections.scratch_copy), self.name)

    def save_as(self, path: Path) -> None:
        """Write it out as a new file, which appears whole or not at all."""
        try:
            with draft_of(path) as draft:
                connections.save_as(self._connection, draft)
                _set_orphans_aside(path)
        except FAILURES as error:
            raise explain(str(path), error) from error

    def close(self) -> None:
        with self._mutex:
            self._connection.close()


@contextmanager
def new_file(path: Path) -> Iterator[Database]:
    """A new log that appears at `path` if the block succeeds, and never replaces a file."""
    check_free(path)
    try:
        database = Database(connections.blank(in_memory=False), str(path))
    except FAILURES as error:
        raise explain(str(path), error) from error
    with closing(database):
        yield database
        database.save_as(path)


def _set_orphans_aside(path: Path) -> None:
    """A log that crashed and was then moved or deleted has left its journal behind.

    SQLite would play that into a new file of the same name. The old log may need it, so it is kept.
    """
    for side in (Path(f"{path}-journal"), Path(f"{path}-wal")):
        if side.exists() and not path.exists():
            side.rename(f"{side}.orphan-{os.urandom(4).hex()}")
            Path(f"{path}-shm").unlink(missing_ok=True)
