"""What a player cannot check, and so takes on the GM's word."""

from enum import StrEnum

from afflict.audit.verdict import Trusted


class Matter(StrEnum):
    TYPED = "typed dice and called results"
    OVERRIDE = "overrides"
    UNDO = "undos and redos"
    SWITCH = "switches of branch"
    AMENDED = "commands that an amend played again"
    HIDDEN_COMMAND = "commands that are hidden, or shown in part"
    HIDDEN_CAUSE = "results that depend on something hidden"
    HIDDEN_ROLL = "hidden rolls"
    UNSEALED = "seeded dice from before any seal"
    UNOPENED = "seals not yet opened, and their dice"
    OUT_OF_TURN = "dice that are keyed out of turn, as after an amend or a hidden hit"
    OLD = "entries from before players could check receipts"
    SHOWN_OTHERWISE = "entries of which more or less is shown than in the kept export"


_MOST_LISTED = 100


class Trust:
    """Counts every case, and lists the first entries of each kind."""

    def __init__(self) -> None:
        self._counts: dict[Matter, int] = {}
        self._entries: dict[Matter, list[int]] = {}
        self._last: dict[Matter, int] = {}

    def note(self, matter: Matter, entry: int) -> None:
        if self._last.get(matter) != entry:
            self._last[matter] = entry
            self._counts[matter] = self._counts.get(matter, 0) + 1
            if len(entries := self._entries.setdefault(matter, [])) < _MOST_LISTED:
                entries.append(entry)

    def count(self, matter: Matter, cases: int) -> None:
        """For what belongs to no entry."""
        self._counts[matter] = cases

    def listed(self) -> tuple[Trusted, ...]:
        return tuple(
            Trusted(matter.value, count, tuple(self._entries.get(matter, ())))
            for matter in Matter
            if (count := self._counts.get(matter))
        )
