"""The commands that begin and end afflictions."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from afflict.engine.language.command import Command
from afflict.engine.language.definitions import inline
from afflict.engine.language.kinds import DICE, Flag, Label, Yes
from afflict.engine.language.late import DiceExpression
from afflict.engine.language.names import Each, Name, Targets
from afflict.engine.language.refusals import Malformed, only_beginning, unknown
from afflict.engine.language.words import quoted, unquoted
from afflict.engine.rule import Rule, Source
from afflict.events.event import AnyState
from afflict.rulesets.d20.interpreter import end, expose
from afflict.rulesets.d20.kinds import ABILITY, DAMAGE_TYPE, DAMAGE_TYPES, Span, SpanKind
from afflict.rulesets.d20.model import Difficulty
from afflict.rulesets.d20.state import (
    DEFINITION,
    FIT,
    NEW_NAME,
    AfflictionName,
    Creature,
    Dose,
    Table,
    affliction_names,
)

CURE = Rule("cure", "A cure ends an affliction at once.", Source.GM)

ONGOING = "ongoing-"
"""Before its type, the name of ongoing damage that was given none."""


def struck(
    table: Table, targets: tuple[str, ...], by: str | None, *, force: bool
) -> Iterator[Creature]:
    """The targets of an attack, if the attacker can act."""
    if by:
        table.require(table[by], table[by].obstacle(), force=force)
    return (table[name] for name in targets)


class Expose(Command):
    """Have each target save against an affliction. With `save=no`, they fail with no roll."""

    examples = (
        "expose Ann wyvern-poison",
        "expose Ann,Brun sewer-plague dc=13 disadvantage",
        "expose Ann crawler-mucus by=Crawler rolls 7",
        "expose Ann pale-tincture save=no secret=yes",
    )
    targets: Targets
    affliction: Annotated[str, AfflictionName()]
    dc: Difficulty | None = None
    advantage: Flag = False
    disadvantage: Flag = False
    save: Yes = True
    by: Name | None = None
    secret: Yes = False
    force: Yes = False

    def decide(self, table: Table) -> None:
        definition = table.settings.affliction[self.affliction]
        assert definition is not None
        dc = self.dc or DEFINITION.meaning(definition).dc
        for who in struck(table, self.targets, self.by, force=self.force):
            key = table.identify(f"expose {who.dice_name} {self.affliction}")
            dose = Dose(definition, key, dc, self.advantage, self.disadvantage, self.save)
            expose(table, who, self.affliction, dose, self.by)


class Ongoing(Command):
    """Deal damage at the start of each of their turns. A save at the end of one ends it."""

    examples = (
        "ongoing Ann 1d6 fire save=dex dc=12",
        "ongoing Ann,Brun 5 acid for=3 rounds name=slime",
    )
    targets: Targets
    dice: Annotated[DiceExpression, DICE]
    type: Annotated[str, DAMAGE_TYPE]
    save: Annotated[str | None, ABILITY] = None
    dc: Difficulty | None = None
    for_: Annotated[Span | None, SpanKind()] = None
    name: Annotated[str | None, NEW_NAME] = None
    by: Name | None = None
    secret: Yes = False
    force: Yes = False

    def decide(self, table: Table) -> None:
        if (self.save is None) != (self.dc is None):
            raise Malformed("a save needs both its ability and its DC, as in save=dex dc=12")
        name, definition = self.name or ONGOING + self.type, self._definition()
        for who in struck(table, self.targets, self.by, force=self.force):
            key = table.identify(f"ongoing {who.dice_name} {name}")
            expose(table, who, name, Dose(definition, key, None), self.by)

    def _definition(self) -> str:
        toll = {"when": "turn start", "damage": f"{self.dice} {self.type}"}
        kind = "poison" if self.type == "poison" else "hazard"
        table: dict[str, object] = {"kind": kind, "toll": toll}
        if self.save:
            table["save"] = self.save
            table["repeat"] = {"when": "turn end", "dc": self.dc, "successes": 1}
        if self.for_:
            table["lasts"] = self.for_.text
        return inline(table)


class _Curable(Label):
    """Any name is read, since `ongoing` makes up its own. The command finds the typos."""

    def choices(self, state: AnyState) -> Iterable[str]:
        suffered = (name for who in state.characters.values() for name in who.cases)
        names = dict.fromkeys([*suffered, *affliction_names(state.settings)])
        return [quoted(name) for name in names if not name.endswith(FIT)]

    def spell_out(self, word: str, state: AnyState) -> str:
        names = [*map(unquoted, self.choices(state))]
        if (typed := self.parse(word, state)) in (*names, *DAMAGE_TYPES):
            return word
        return quoted(only_beginning("affliction", typed, names) or typed)


class Cure(Command):
    """End an affliction. Ongoing damage with no name of its own goes by its type."""

    examples = ("cure Ann sewer-plague", "cure Ann fire")
    who: Each
    affliction: Annotated[str, _Curable("AFFLICTION", caseless=True)]

    def decide(self, table: Table) -> None:
        who, name = table[self.who], self.affliction
        if case := who.cases.get(name) or who.cases.get(ONGOING + name):
            end(table, who, case, "is cured", CURE, None)
            return
        known = [*who.cases, *affliction_names(table.settings)]
        cast = table.state.characters.values()
        if not (
            name in known
            or name.removeprefix(ONGOING) in DAMAGE_TYPES
            or any(name in each.ever_had for each in cast)
        ):
            raise unknown("affliction", name, dict.fromkeys(known))
        table.spare(who, f"no {name} to cure", ("afflictions",))
