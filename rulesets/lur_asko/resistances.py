"""Resistances and weaknesses: the multipliers between a poison and a pool."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from afflict.engine.language.command import Command, Positional
from afflict.engine.language.durations import Time
from afflict.engine.language.kinds import KnownLabel, Label
from afflict.engine.language.names import Each, ListOf
from afflict.engine.language.refusals import unknown
from afflict.engine.language.words import quoted
from afflict.engine.rule import Rule, Source, timer
from afflict.events.event import About
from afflict.events.state import Ref
from afflict.events.wording import folded, joined
from afflict.rulesets.lur_asko.settings import TYPE, TYPES, Settings, Share
from afflict.rulesets.lur_asko.state import Creature, Resistance, Table, World

RESISTANCE = Rule(
    "resistance",
    "Elixirs and abilities give resistances, for as long as the GM says.",
    Source.TABLE,
)


class _HeldResistance(KnownLabel):
    def choices(self, state: World) -> Iterable[str]:
        cast = state.characters.values()
        return {quoted(each.name): None for who in cast for each in who.resistances.values()}


class ResistanceGained(About, tag="resistance_gained"):
    touches = ("resistances",)
    number: int
    name: str
    percent: int
    types: tuple[str, ...]

    def reduce(self, state: World) -> None:
        who = state.characters[self.who]
        who.resistances_given = self.number
        who.resistances[self.number] = Resistance(self.name, self.percent, self.types)

    def tell(self) -> str:
        poison = "all poison" if len(self.types) == len(TYPES) else f"Type {joined(self.types)}"
        return f"{self.who} now takes {self.percent}% of {poison} ({self.name})."


class ResistanceEnded(About, tag="resistance_ended"):
    touches = ("resistances",)
    notable = True
    alarming = False
    number: int
    name: str

    def reduce(self, state: World) -> None:
        del state.characters[self.who].resistances[self.number]

    def tell(self) -> str:
        return f"{self.who}'s {self.name} ends."


def multipliers(
    who: Creature, type_: str, biter: Creature | None, settings: Settings
) -> list[tuple[str, int]]:
    """Each percentage that applies, with its name, lowest first."""
    found = []
    if who.species in settings.species:
        found.append((str(who.species), settings.species[str(who.species)]))
    if who.venomous and who.species and biter and biter.species == who.species:
        found.append(("own venom", settings.own_venom))
    found += [(each.name, each.percent) for each in who.resistances.values() if type_ in each.types]
    return sorted(found, key=lambda multiplier: multiplier[1])


def _end(table: Table, who: Creature, number: int, cause: Ref | None) -> None:
    event = ResistanceEnded(who.name, number, who.resistances[number].name)
    table.cancel(resistance_ends, who, table.emit(event, RESISTANCE, cause), number)


@timer(RESISTANCE, "{} ends")
def resistance_ends(table: Table, who: Creature, number: str, cause: Ref) -> None:
    _end(table, who, int(number), cause)


class Resist(Command):
    """Someone takes only this share of poison. Over 100% is a weakness."""

    examples = ("resist Willow 50% name=elixir for=1h", "resist Kesh 200% type=A")
    who: Each
    percent: Share
    type: Annotated[tuple[str, ...], ListOf(TYPE, least=1)] = TYPES
    for_: Time | None = None
    name: Annotated[str, Label("NAME", caseless=True)] = "resistance"

    def decide(self, table: Table) -> None:
        who = table[self.who]
        number = who.resistances_given + 1
        event = ResistanceGained(self.who, number, self.name, self.percent, self.type)
        gained = table.emit(event, RESISTANCE)
        if self.for_:
            table.start(resistance_ends, who, self.for_, gained, number)


class Unresist(Command):
    """End a resistance: the oldest, if several share the name."""

    examples = ("unresist Willow elixir",)
    who: Each
    name: Annotated[str, _HeldResistance("NAME", caseless=True), Positional()] = "resistance"

    def in_order(self, members: Sequence[str], state: World) -> Sequence[str]:
        def has_it(name: str) -> bool:
            held = state.characters[name].resistances.values()
            return any(each.name == folded(self.name) for each in held)

        return list(filter(has_it, members)) or members

    def decide(self, table: Table) -> None:
        who = table[self.who]
        for number, resistance in who.resistances.items():
            if resistance.name == folded(self.name):
                _end(table, who, number, None)
                return
        names = {resistance.name: None for resistance in who.resistances.values()}
        refusal = unknown("resistance", self.name, names, fixed=False)
        raise type(refusal)(f"{self.who} has {refusal}")
