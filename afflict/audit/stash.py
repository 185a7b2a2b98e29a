"""The states that undos and branches return to, kept so that nothing is folded twice."""

from typing import IO

from afflict.engine.history.reader import History, Loaded
from afflict.events.store.log import Spot


class Stash:
    """It is in a scratch file, since a large cast may be returned to many times."""

    def __init__(self, main: History, wanted: set[Spot], file: IO[bytes]) -> None:
        self.wanted = wanted
        self._main = main
        self._file = file
        self._index: dict[Spot, tuple[int, int, int, int]] = {}

    def history(self, branch: str) -> History:
        """A branch that loads its states from here, whatever snapshots the log has."""
        return _StashedHistory(self._main, branch, self)

    def put(self, spot: Spot, loaded: Loaded) -> None:
        start = self._file.seek(0, 2)
        size = self._file.write(self._main.ruleset.pack_state(loaded.state))
        self._index[spot] = start, size, loaded.folded_bytes, loaded.snapshot_bytes

    def get(self, spot: Spot) -> Loaded | None:
        if spot not in self._index:
            return None
        start, size, *costs = self._index[spot]
        self._file.seek(start)
        return Loaded(self._main.ruleset.unpack_state(self._file.read(size)), *costs)


class _StashedHistory(History):
    def __init__(self, main: History, branch: str, stash: Stash) -> None:
        super().__init__(main.log, main.branches, main.ruleset, branch)
        self._stash = stash

    def load(self, number: int) -> Loaded:
        stashed = number and self._stash.get((self.writer_of(number).line, number))
        return stashed or super().load(number)
