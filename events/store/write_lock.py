"""A lock that keeps writers apart even when SQLite's own has been lost.

On POSIX, closing any descriptor of a file drops all of a process's SQLite locks on it, so a bot
that copies its own log would otherwise let a second writer in. This lock is on a file beside the
log, which exists only while someone writes. Windows has no such fault, and needs no such lock.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from afflict.events.errors import LogError
from afflict.events.store.connections import HELD, patiently

if sys.platform != "win32":
    import fcntl


class WriteLock:
    def __init__(self, log: Path, name: str) -> None:
        self._path = Path(f"{log}-lock")
        self._name = name
        self._file: BinaryIO | None = None

    def take(self) -> None:
        try:
            while sys.platform != "win32" and not self._file:
                patiently(self._try)
        except BlockingIOError:
            raise LogError(f"{self._name} {HELD}") from None
        except OSError as error:
            raise LogError(f"{self._name} cannot be locked: {error.strerror}") from error

    def _try(self) -> None:
        file = os.fdopen(os.open(self._path, os.O_RDONLY | os.O_CREAT, 0o666), "rb", 0)
        try:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise
            except OSError:
                pass  # Some network drives have no such locks, and SQLite's must do there.
            # The last holder may have removed the file just after it was opened here.
            with suppress(FileNotFoundError):
                if os.path.samestat(os.fstat(file.fileno()), self._path.stat()):
                    self._file = file
        finally:
            if self._file is not file:
                file.close()

    @property
    def held(self) -> bool:
        return self._file is not None

    def close(self) -> None:
        file, self._file = self._file, None
        if file:
            try:
                with suppress(OSError):
                    self._path.unlink()
            finally:
                file.close()
