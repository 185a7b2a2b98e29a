"""Breath, death, and what poison does to a carcass."""

from typing import Annotated

from afflict.engine.language.command import Command
from afflict.engine.language.kinds import Label
from afflict.engine.language.names import Each
from afflict.engine.language.refusals import Refused
from afflict.engine.rule import Rule, Source, timer
from afflict.events.event import About
from afflict.events.state import Ref
from afflict.events.wording import whole_seconds
from afflict.rulesets.lur_asko.settings import TYPES
from afflict.rulesets.lur_asko.state import EDIBILITY, Creature, Table, World

BREATH = Rule(
    "breath",
    "Someone who stays breathless for as long as their `breath` dies for lack of air. "
    "With no `breath` given, the GM rules on it.",
    Source.RULING,
)
SUFFOCATION = Rule(
    "death.suffocation", "Death for lack of air, while poison stops the breath, is final."
)
DEATH = Rule(
    "death",
    "Death stops the half-life clocks, and fixes pools, degrees and statuses. The dead take no "
    "poison and no treatment.",
    Source.RULING,
)
TAINT = Rule(
    "death.taint",
    "An animal that dies at degree 3 of Type B, or degree 1 of Type C, is one step less edible.",
    settings=("spoils_at",),
)
ONE_TAINT = Rule(
    "death.one_taint",
    "A carcass that two types of poison would taint is still only one step less edible.",
    Source.RULING,
    TAINT.settings,
)

BREATHLESS = "breathless"


class BreathStopped(About, tag="breath_stopped"):
    noticed = True
    touches = ("dead",)
    notable = True

    def reduce(self, state: World) -> None:
        who = state.characters[self.who]
        who.breathless_since_ms = self.time_ms
        state.enter_index(who, BREATHLESS)

    def tell(self) -> str:
        return f"{self.who} cannot breathe."


class BreathReturned(About, tag="breath_returned"):
    noticed = numberless = True
    touches = ("dead",)
    notable = True
    alarming = False
    after_ms: int

    def reduce(self, state: World) -> None:
        state.leave_index(state.characters[self.who], BREATHLESS)

    def tell(self) -> str:
        return f"{self.who} could not breathe for {whole_seconds(self.after_ms)}, and now can."


class StillBreathless(About, tag="still_breathless"):
    numberless = True
    notable = True
    for_ms: int

    def tell(self) -> str:
        return f"{self.who} could not breathe for {whole_seconds(self.for_ms)}, and still cannot."


class Died(About, tag="died"):
    noticed = numberless = True
    touches = ("dead", "revivable")
    notable = True
    of: str | None
    revivable: bool

    def reduce(self, state: World) -> None:
        who = state.characters[self.who]
        who.dead, who.revivable = True, self.revivable
        state.leave_index(who, BREATHLESS)

    def tell(self) -> str:
        how = " for lack of air" if self.of == "air" else f" ({self.of})" if self.of else ""
        return f"{self.who} dies{how}{'' if self.revivable else ', and cannot be revived'}."


class Tainted(About, tag="tainted"):
    noticed = True
    cause_fields = ("poison", "degree")
    touches = ("edible",)
    notable = True
    poison: str
    degree: int
    before: str
    after: str

    def reduce(self, state: World) -> None:
        who = state.characters[self.who]
        who.edible, who.edible_in_life = self.after, self.before

    def tell(self) -> str:
        cause = f"Degree {self.degree} of Type {self.poison}" if self.poison else "Something"
        return f"{cause} taints {self.who}'s carcass: edible {self.before} → {self.after}."


def follow_breath(table: Table, who: Creature, cause: Ref) -> None:
    """Start or stop the count of breath, as someone's statuses now demand."""
    if BREATHLESS in who.statuses and BREATHLESS not in who.indexes:
        count_breath(table, who, table.emit(BreathStopped(who.name), BREATH, cause))
        table.alarm()
    elif BREATHLESS in who.indexes and BREATHLESS not in who.statuses:
        returned = BreathReturned(who.name, table.now_ms - who.breathless_since_ms)
        table.cancel(suffocates, who, table.emit(returned, BREATH, cause))


def count_breath(table: Table, who: Creature, cause: Ref) -> None:
    if who.breath is None or BREATHLESS not in who.indexes:
        table.cancel(suffocates, who, cause)
        return
    left_ms = who.breathless_since_ms + who.breath - table.now_ms
    if left_ms > 0:
        table.start(suffocates, who, left_ms, cause)
    else:
        die(table, who, "air", cause)


@timer(BREATH, "breath runs out")
def suffocates(table: Table, who: Creature, tag: str, cause: Ref) -> None:
    die(table, who, "air", cause)


def report_breathless(table: Table, cause: Ref) -> None:
    for who in table.state.members(BREATHLESS):
        table.emit(StillBreathless(who.name, table.now_ms - who.breathless_since_ms), BREATH, cause)


def die(table: Table, who: Creature, of: str | None, cause: Ref | None) -> None:
    final = of == "air" and BREATHLESS in who.statuses
    died = table.emit(Died(who.name, of, not final), SUFFOCATION if final else DEATH, cause)
    table.alarm()
    table.cancel(suffocates, who, died)
    # Pools lead to degrees and degrees to death, so their timers are found by name.
    for type_ in TYPES:
        table.cancel(table.ruleset.timers["seems_to_halve"], who, died, type_)
        table.cancel(table.ruleset.timers["halves"], who, died, type_)
    if who.edible in EDIBILITY[:-1]:
        _taint(table, who, str(who.edible), died)


def _taint(table: Table, who: Creature, edible: str, cause: Ref) -> None:
    limits = table.settings.spoils_at.items()
    types = [type_ for type_, degree in limits if who.live_degree(type_) >= degree]
    if types:
        worse = EDIBILITY[EDIBILITY.index(edible) + 1]
        tainted = Tainted(who.name, types[0], who.live_degree(types[0]), edible, worse)
        table.emit(tainted, ONE_TAINT if types[1:] else TAINT, cause)
    else:
        table.spare(who, "too little poison to taint the carcass", ("edible",), TAINT, cause)


class Kill(Command):
    """Someone dies. `cause=air` while they are breathless is final."""

    examples = ("kill Boar", "kill Diver cause=air")
    who: Each
    cause: Annotated[str | None, Label("CAUSE", caseless=True)] = None

    def decide(self, table: Table) -> None:
        if table[self.who].dead:
            raise Refused(f"{self.who} is already dead")
        die(table, table[self.who], self.cause, None)
