"""The three kinds of roll: a save, damage or healing, and a length of time."""

from typing import NamedTuple

from afflict.engine.language.late import DiceExpression
from afflict.engine.rule import Rule, Source
from afflict.events import wording
from afflict.events.event import Rolled
from afflict.events.state import Ref
from afflict.rulesets.d20.cases import Remarked
from afflict.rulesets.d20.course import D20, Grade, fails_unrolled, graded, save_modifier
from afflict.rulesets.d20.kinds import ABILITIES, Span
from afflict.rulesets.d20.state import DEFINITION, Creature, Dose, Table, read_affliction

SAVE = Rule(
    "save",
    "A save is a d20 plus its bonus, less 2 for each level of exhaustion, and succeeds at the DC "
    "or over. Advantage keeps the higher of two dice and disadvantage the lower, and they cancel.",
)
NO_ROLL = Rule(
    "save.no_roll", "The paralyzed and the unconscious fail Strength and Dexterity saves."
)
ROLL_ORDER = Rule(
    "roll_order",
    "Each target rolls all of its own dice: the save, then an onset or a duration, then damage.",
    Source.RULING,
)

_OUTCOMES = ("a critical failure", "a failure", "a success", "a critical success")


class Saved(Rolled, tag="saved"):
    touches = ("afflictions",)
    gm_fields = ("dc",)
    affliction: str
    ability: str
    face: int
    modifier: int
    dc: int
    outcome: str

    def tell(self) -> str:
        total, faces = self.face + self.modifier, self.dice.faces[0]
        working = f"{self.face} (of {wording.joined(faces)})" if faces[1:] else str(self.face)
        if self.dice.called:
            working = f"{total} (called)"
        elif self.modifier:
            working += f" {'+' if self.modifier > 0 else '−'} {abs(self.modifier)} = {total}"
        save = f"{self.who}'s {ABILITIES[self.ability]} save against {self.affliction}"
        against = f" against DC {self.dc}" if self.dc else ""
        return f"{save}: {working}{against}, {self.outcome}."

    def tell_without_numbers(self) -> str:
        return f"{self.who}'s save against {self.affliction} is {self.outcome}."


class Totalled(Rolled, tag="totalled"):
    expression: str
    purpose: str
    total: int

    def score_of(self, faces: tuple[tuple[int, ...], ...]) -> int:
        return sum(faces[0])

    def tell(self) -> str:
        faces = "called" if self.dice.called else wording.listed(self.dice.faces[0], ",")
        roll = f"{self.by or self.who}'s {self.purpose}" + (f" to {self.who}" if self.by else "")
        return f"{roll}, {self.expression} ({faces}): {self.total}."


class Save(NamedTuple):
    grade: Grade
    missed_by: int
    event: Ref | None


def roll_save(table: Table, who: Creature, name: str, dose: Dose, cause: Ref | None) -> Save:
    affliction, dc = read_affliction(name, dose.definition), dose.dc
    if dc is None or not dose.saves:
        return Save(Grade.FAILURE, 0, cause)
    ability = ABILITIES[affliction.save]
    if fails_unrolled(affliction.save, who.conditions):
        remark = f"helpless, so the {ability} save against {name} fails with no roll"
        failed = Remarked(who.name, name, ("afflictions",), remark)
        return Save(Grade.FAILURE, 0, table.emit(failed, NO_ROLL, cause))
    # A fit is of the same kind as the affliction that it belongs to.
    advantage = dose.advantage or DEFINITION.meaning(dose.definition).kind in who.advantage
    count, edge = 1, ""
    if advantage != dose.disadvantage:
        count, edge = 2, " with advantage" if advantage else " with disadvantage"
    modifier = save_modifier(who.save[affliction.save], who.exhaustion)
    label = f"{who.name}'s {ability} save{edge} against {name} ({modifier:+})"
    totals = 1 + modifier, D20 + modifier
    dice = table.roll(who.name, label, f"{dose.key}/save", D20, count, results=totals)
    if dice.called:
        face = dice.called.result - modifier
    else:
        face = max(dice.faces[0]) if advantage else min(dice.faces[0])
    grade = graded(affliction, face, face + modifier, dc)
    saved = Saved(who.name, dice, None, name, affliction.save, face, modifier, dc, _OUTCOMES[grade])
    return Save(grade, dc - face - modifier, table.emit(saved, SAVE, cause))


def roll_total(
    table: Table,
    who: Creature,
    dice: DiceExpression,
    purpose: str,
    key: str,
    cause: Ref | None,
    by: str | None = None,
) -> tuple[int, Ref | None]:
    """The total, and the last event. A plain number needs no roll."""
    if not dice.count:
        return dice.bonus, cause
    bonus = f", {dice.bonus:+}" if dice.bonus else ""
    label = f"{purpose} to {who.name}" if by else f"{who.name}'s {purpose}"
    rolled, total = table.roll_total(who.name, label + bonus, key, dice, by=by)
    event = Totalled(who.name, rolled, by, str(dice), purpose, total)
    return max(total, 0), table.emit(event, ROLL_ORDER, cause)


def roll_length(
    table: Table, who: Creature, span: Span, what: str, key: str, cause: Ref | None
) -> tuple[int, Ref | None]:
    """The milliseconds, and the last event."""
    dice, unit_ms = span.measured(table.state)
    purpose = f"{what} in {span.text.rpartition(' ')[2]}"
    units, cause = roll_total(table, who, dice, purpose, f"{key}/{what}", cause)
    return max(units, 1) * unit_ms, cause
