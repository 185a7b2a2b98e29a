"""The events of one affliction's course."""

from typing import ClassVar

from afflict.events.event import About
from afflict.rulesets.d20.state import ACTIVE, INCUBATING, Case, Dose, World


class AboutCase(About):
    touches: ClassVar[tuple[str, ...]] = ("afflictions",)
    numberless = True
    affliction: str

    def case(self, state: World) -> Case:
        return state.characters[self.who].cases[self.affliction]

    def opened(self, state: World, definition: str) -> Case:
        who = state.characters[self.who]
        who.ever_had[self.affliction] = None
        return who.cases.setdefault(self.affliction, Case(self.affliction, definition))


class Exposed(AboutCase, tag="exposed"):
    by: str | None

    def tell(self) -> str:
        if self.by:
            return f"{self.by} exposes {self.who} to {self.affliction}."
        return f"{self.who} is exposed to {self.affliction}."


class DoseWaits(AboutCase, tag="dose_waits"):
    """With no dose, the wait is over."""

    gm_only = True
    dose: Dose | None
    first: bool = False
    """Whether they did not have the affliction before."""

    def reduce(self, state: World) -> None:
        case = self.opened(state, self.dose.definition) if self.dose else self.case(state)
        case.dose = self.dose


class Caught(AboutCase, tag="caught"):
    gm_fields = ("definition", "key", "dc")
    definition: str
    key: str
    dc: int | None
    stage: int
    failed_badly: bool
    again: bool
    incubates: bool

    def reduce(self, state: World) -> None:
        case = self.opened(state, self.definition)
        case.definition, case.key, case.dc = self.definition, self.key, self.dc
        case.stage, case.successes, case.counts = self.stage, 0, {}
        case.failed_badly, case.woken = self.failed_badly, False
        case.phase = INCUBATING if self.incubates else ACTIVE
        case.cause = self.cause

    def tell(self) -> str:
        if self.incubates:
            return f"{self.who} has caught {self.affliction}, which does not show yet."
        return f"{self.who} suffers from {self.affliction}{' anew' if self.again else ''}."


class Showed(AboutCase, tag="showed"):
    notable = True

    def reduce(self, state: World) -> None:
        case = self.case(state)
        case.phase, case.cause = ACTIVE, self.cause

    def tell(self) -> str:
        return f"{self.who}'s {self.affliction} begins to show."


class Staged(AboutCase, tag="staged"):
    stage: int

    def reduce(self, state: World) -> None:
        case = self.case(state)
        case.stage, case.woken = self.stage, False

    def tell(self) -> str:
        return f"{self.who}'s {self.affliction} is at stage {self.stage}."


class Rallied(AboutCase, tag="rallied"):
    numberless = False
    successes: int
    needed: int

    def reduce(self, state: World) -> None:
        self.case(state).successes = self.successes

    def tell(self) -> str:
        return f"{self.who} has {self.successes} of the {self.needed} successes that end it."


class Ended(AboutCase, tag="ended"):
    notable = True
    alarming = False
    how: str

    def reduce(self, state: World) -> None:
        del state.characters[self.who].cases[self.affliction]

    def tell(self) -> str:
        return f"{self.who}'s {self.affliction} {self.how}."


class Remarked(AboutCase, tag="remarked"):
    """Why something did not happen. Unlike `Spared`, it is as secret as its affliction."""

    keys: tuple[str, ...]
    remark: str

    def sheet_keys(self) -> list[str]:
        return list(self.keys)

    def tell(self) -> str:
        return f"{self.who}: {self.remark}."


class Bookkeeping(AboutCase):
    touches = ()
    gm_only = True


class Ticked(Bookkeeping, tag="ticked"):
    """A toll, a save, a fit or a stage's duration has come round."""

    what: str
    count: int

    def reduce(self, state: World) -> None:
        case = self.case(state)
        case.counts[self.what], case.rounds[self.what] = self.count, state.rounds


class Held(Bookkeeping, tag="held"):
    wounds: int
    exhaustion: int

    def reduce(self, state: World) -> None:
        case = self.case(state)
        case.wounds, case.held = self.wounds, self.exhaustion


class Woken(Bookkeeping, tag="woken"):
    def reduce(self, state: World) -> None:
        self.case(state).woken = True
