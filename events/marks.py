"""Events of marks: the conditions that the rules lack."""

from msgspec.structs import replace

from afflict.events.event import About, AnyState
from afflict.events.state import Character, Mark
from afflict.events.wording import duration, folded


def waiting_for(name: str) -> str:
    """The index of those with a mark that lasts until a turn of this character."""
    return f"marked until {name}"


def _stop_waiting(state: AnyState, who: Character, mark: Mark) -> None:
    name, mark.of, mark.edge = mark.of, "", ""
    if name and all(other.of != name for other in who.marks.values()):
        state.leave_index(who, waiting_for(name))


class AboutMark(About):
    numberless = True
    touches = ("marks",)
    label: str


class MarkAdded(AboutMark, tag="mark_added"):
    for_ms: int | None
    edge: str
    target: str | None
    """With `edge`, whose turn it lasts until."""

    def reduce(self, state: AnyState) -> None:
        who = state.characters[self.who]
        if old := who.marks.get(folded(self.label)):
            _stop_waiting(state, who, old)
        who.marks[folded(self.label)] = Mark(self.label, self.edge, self.target or "")
        if self.target:
            state.enter_index(who, waiting_for(self.target))

    def tell(self) -> str:
        length = f" for {duration(self.for_ms)}" if self.for_ms else ""
        until = f" until the {self.edge} of {self.target}'s next turn" if self.target else ""
        return f"{self.who} is marked {self.label}{length}{until}."

    def tell_briefly(self) -> str:
        """The command says for how long, and in rounds if it was typed so."""
        return replace(self, for_ms=None).tell()


class MarkTurnBegun(AboutMark, tag="mark_turn_begun"):
    """The turn that a mark ends with has begun."""

    def reduce(self, state: AnyState) -> None:
        state.characters[self.who].marks[folded(self.label)].begun = True


class MarkTurnLost(AboutMark, tag="mark_turn_lost"):
    """The turn that a mark waited for will not come, so the clock takes over."""

    def reduce(self, state: AnyState) -> None:
        who = state.characters[self.who]
        _stop_waiting(state, who, who.marks[folded(self.label)])


class MarkEnded(AboutMark, tag="mark_ended"):
    notable = True
    alarming = False

    def reduce(self, state: AnyState) -> None:
        who = state.characters[self.who]
        _stop_waiting(state, who, who.marks.pop(folded(self.label)))

    def tell(self) -> str:
        return f"{self.who} is no longer {self.label}."
