"""A seal that was opened on one branch must not go on giving dice on another."""

from afflict.engine.history.reader import History
from afflict.engine.history.writer import BranchWriter
from afflict.engine.language.parser import Parsed
from afflict.engine.seals import NewSeal
from afflict.engine.setup import Redo, Undo
from afflict.events.seals import Sealed
from afflict.events.store.marks import Mark
from afflict.events.store.records import Link


class Seals:
    """The highest seal on any branch of one log."""

    def __init__(self) -> None:
        self._numbers: dict[Link, int] = {}
        self._newest: int | None = None

    def forget(self) -> None:
        """Any branch may have been written to since the last look."""
        self._newest = None

    def _newest_of(self, history: History) -> int:
        if self._newest is None:
            # Numbers rise along a line, so the last seal of each is enough.
            self._numbers = {
                link: self._numbers.get(link) or _number_at(history, link)
                for link in history.log.last_of_each_line(Mark.SEALS)
            }
            self._newest = max(self._numbers.values(), default=0)
        return self._newest

    def numbered(self, writer: BranchWriter, parsed: Parsed) -> Parsed:
        """A `seal` command with a number that no branch has used. Any other is left as it is."""
        if not isinstance(parsed.command, NewSeal):
            return parsed
        seal, newest = writer.state.seal, self._newest_of(writer.history)
        self.forget()
        wanted = parsed.command.number or (seal.number if seal else 0) + 1
        return parsed if wanted > newest else writer.parse(f"seal number={newest + 1}")

    def must_renew(self, writer: BranchWriter, parsed: Parsed) -> bool:
        """Whether this branch needs a new seal before a command may roll its dice."""
        seal = writer.state.seal
        if seal is None or isinstance(parsed.command, NewSeal | Undo | Redo):
            return False
        return seal.number < self._newest_of(writer.history)


def _number_at(history: History, link: Link) -> int:
    entry = history.on(history.branches.on_line(link.line).name).entry(link.number)
    return max((event.number for event in entry.events if isinstance(event, Sealed)), default=0)
