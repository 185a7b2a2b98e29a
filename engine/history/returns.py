"""The states that later undos, redos and branches start from, kept as a replay passes them."""

from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from itertools import takewhile
from typing import IO, Self

from afflict.engine.history.entries import BranchEntries
from afflict.engine.history.fold import copy_state
from afflict.engine.ruleset import AnyRuleset
from afflict.events.errors import DamagedLog
from afflict.events.event import AnyState
from afflict.events.store.records import Spot

_MOST_IN_MEMORY = 16


class Returns(ExitStack):
    """Each state is dropped after its last use. When many are waiting, they go to a file."""

    def __init__(self, ruleset: AnyRuleset, wanted: Iterable[Spot]) -> None:
        super().__init__()
        self._ruleset = ruleset
        self._uses = Counter(wanted)
        self._in_memory: dict[Spot, AnyState] = {}
        self._in_file: dict[Spot, tuple[int, int]] = {}
        self._file: IO[bytes] | None = None
        self.numbers = {number for _, number in self._uses}
        """The entries that are worth offering to `keep`."""

    @classmethod
    def of_range(cls, branch: BranchEntries, first: int, last: int) -> Self:
        """For a replay of some entries of one branch."""
        return cls(branch.ruleset, _returned_to(branch, first, last))

    @classmethod
    def of_log(cls, main: BranchEntries) -> Self:
        """For a replay of every branch's own entries, parents first. Damage is passed over."""
        wanted: list[Spot] = []
        for each in main.branches:
            branch = BranchEntries(main.log, main.branches, main.ruleset, each.name)
            with suppress(DamagedLog):
                if each.at:
                    wanted.append(branch.spot(each.at))
                wanted += _returned_to(branch, each.at + 1, branch.head)
        return cls(main.ruleset, wanted)

    def keep(self, spot: Spot, state: AnyState) -> None:
        if not self._uses[spot]:
            return
        self._in_memory[spot] = copy_state(self._ruleset, state)
        if len(self._in_memory) > _MOST_IN_MEMORY:
            self._move_to_file(next(iter(self._in_memory)))

    def _move_to_file(self, spot: Spot) -> None:
        from tempfile import TemporaryFile

        self._file = self._file or self.enter_context(TemporaryFile())  # noqa: SIM115
        packed = self._ruleset.pack_state(self._in_memory.pop(spot))
        self._in_file[spot] = self._file.seek(0, 2), self._file.write(packed)

    def take(self, spot: Spot) -> AnyState | None:
        """The state after an entry, as the caller's own, if the replay has passed it."""
        self._uses[spot] -= 1
        if spot in self._in_memory:
            if self._uses[spot]:
                return copy_state(self._ruleset, self._in_memory[spot])
            return self._in_memory.pop(spot)
        if self._file and spot in self._in_file:
            start, size = self._in_file[spot]
            self._file.seek(start)
            return self._ruleset.unpack_state(self._file.read(size))
        return None


def _returned_to(branch: BranchEntries, first: int, last: int) -> list[Spot]:
    in_range = takewhile(lambda restore: restore[0] >= first, branch.restores(last))
    return [branch.spot(restored) for _, restored in in_range]
