"""What `recover` kept, and what was lost."""

from collections.abc import Iterator

from msgspec.structs import replace

from afflict.events.event import Frozen
from afflict.events.store.branches import MAIN
from afflict.events.wording import counted
from afflict.reading.narration import Line

UNNAMED = "A branch"
_MOST_TOLD = 20


class Outcome(Frozen):
    """What became of one branch."""

    branch: str
    kept: int | None
    """Its last entry in the new file, or None if the branch is not there."""
    had: int
    """The last entry that there is any trace of."""
    mended: tuple[int, ...] = ()
    """Entries whose own hash was damaged, and that the next entry proves sound."""
    legible: tuple[tuple[int, str], ...] = ()
    """Every lost command that can still be read, unchecked, to enter again."""

    def lines(self) -> Iterator[Line]:
        if self.kept is None:
            yield Line(f"{self.branch}: lost, up to entry {self.had}.", "grave")
        elif self.kept < self.had:
            first = self.kept + 1
            lost = f"entry {first}" if first == self.had else f"entries {first} to {self.had}"
            yield Line(f"{self.branch}: kept up to entry {self.kept}, and lost {lost}.", "grave")
        else:
            yield Line(f"{self.branch}: kept whole, up to entry {self.kept}.")
        if self.mended:
            numbers = ", ".join(map(str, self.mended))
            yield Line(f"Kept, though its hash was damaged: entry {numbers}.", "due", 2)
        if self.legible:
            yield Line("Lost commands that can still be read, but not checked:", "quiet", 2)
        for number, command in self.legible[:_MOST_TOLD]:
            yield Line(f"{number}. {command}", "command", 3)
        if more := len(self.legible[_MOST_TOLD:]):
            yield Line(f"…and {more:,} more, which --json lists.", "quiet", 3)


class Recovery(Frozen):
    entries: int
    """How many the new file has."""
    complete: bool
    """Whether nothing is known to be lost."""
    branches: tuple[Outcome, ...]
    journal_lost: int
    """How many records of making or switching a branch were lost."""

    def for_players(self) -> "Recovery":
        """Who is hidden may be among what was lost, so no command or later branch is named."""
        branches = (
            replace(each, branch=MAIN if each.branch == MAIN else UNNAMED, legible=())
            for each in self.branches
        )
        return replace(self, branches=tuple(branches))

    def lines(self) -> Iterator[Line]:
        outcome = "There is no sign that anything" if self.complete else "Part of the log"
        yield Line(
            f"Recovered {counted(self.entries, 'entry', 'entries')}. {outcome} was lost.",
            "summary",
            0,
        )
        for branch in self.branches:
            yield from branch.lines()
        if self.journal_lost:
            lost = counted(self.journal_lost, "record")
            yield Line(f"Lost {lost} from the list of branches and switches.", "grave")
