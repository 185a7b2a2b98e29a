"""New files that appear whole or not at all, and never replace another."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from afflict.events.errors import FileTaken, LogError

_ABANDONED_AFTER_S = 24 * 3600


def check_free(path: Path) -> None:
    """Refuse a name that a new file cannot have."""
    if os.path.lexists(path):
        raise FileTaken(f"{path} already exists, and afflict never overwrites a file")
    if not os.access(path.parent, os.W_OK):
        cause = "is read-only" if path.parent.exists() else "does not exist"
        raise LogError(f"{path} cannot be made: the folder {path.parent} {cause}")


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """Gives a hidden name to write and close. If the block succeeds, that file becomes `path`."""
    check_free(path)
    _remove_abandoned(path.parent)
    draft = path.with_name(f".{os.urandom(8).hex()}.afflict-draft")
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file)
        try:
            os.link(draft, path)
        except OSError:  # The name was taken meanwhile, or the file system has no hard links.
            check_free(path)
            draft.rename(path)
    finally:
        draft.unlink(missing_ok=True)
    _sync_folder(path.parent)


def _remove_abandoned(folder: Path) -> None:
    for draft in folder.glob(f".{'[0-9a-f]' * 16}.afflict-draft"):
        with suppress(OSError):
            if draft.stat().st_mtime < time.time() - _ABANDONED_AFTER_S:
                draft.unlink()


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows and some network file systems cannot.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
