"""Playing a command once its groups, dice and signed changes are settled."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from msgspec.structs import asdict, astuple, replace

from afflict.engine.language.command import Command
from afflict.engine.language.late import Late, Several, Thrown
from afflict.engine.language.refusals import Refused
from afflict.engine.rule import Rule, Source
from afflict.engine.table import AnyTable
from afflict.events.shared import AmountRolled
from afflict.events.wording import DAY_MS

AMOUNT = Rule(
    "amount", "An amount that is given as dice is rolled, for each character anew.", Source.TABLE
)


def play(table: AnyTable, command: Command) -> None:
    if table.format == 1 and table.settings.preset:
        command = replace(command, **_as_format_1_read(asdict(command)))
    values = astuple(command)
    if command.verb in table.ruleset.language.harming_verbs:
        targets = values[0] if isinstance(values[0], tuple) else values[:1]
        check_not_benched(table, (*targets, getattr(command, "by", None)))
    if not _has_late(tuple(map(type, values))):
        command.decide(table)
        table.clock.settle()
        return
    for each in _for_each(table, command, values[0]):
        _with_dice_rolled(table, each).decide(table)
        table.clock.settle()


def _as_format_1_read(value: Any) -> Any:
    """A preset could hold `1d4 hours`, which then meant a day and four hours."""
    if isinstance(value, dict):
        return {key: _as_format_1_read(each) for key, each in value.items()}
    if isinstance(value, Thrown) and value.unit > 1:
        return value.dice.count * DAY_MS + value.dice.sides * value.unit
    return value


def check_not_benched(table: AnyTable, names: Iterable[Any]) -> None:
    for name in names:
        if isinstance(name, str) and (who := table.state.characters.get(name)) and who.benched:
            raise Refused(f"{name} is benched; `unbench` brings them back")


@lru_cache(maxsize=1024)
def _has_late(kinds: tuple[type, ...]) -> bool:
    return any(issubclass(kind, Late) for kind in kinds)


def _for_each(table: AnyTable, command: Command, subject: Any) -> list[Command]:
    """The command for each member of a group, or for each target where there are dice to roll."""
    for field, value in asdict(command).items():
        if isinstance(value, Several):
            members = command.in_order(value.members, table.state)
            return [replace(command, **{field: member}) for member in members]
    if isinstance(subject, tuple) and all(name in table.state.characters for name in subject):
        return [replace(command, **{command.__struct_fields__[0]: (name,)}) for name in subject]
    return [command]


def _with_dice_rolled(table: AnyTable, command: Command) -> Command:
    subject = astuple(command)[0]
    first = subject[0] if isinstance(subject, tuple) and subject else subject
    who = table.state.characters.get(first) if isinstance(first, str) else None
    for field, value in asdict(command).items():
        if isinstance(value, Thrown):
            name, dice_name = (who.name, who.dice_name) if who else ("", "")
            rolled, amount = roll_amount(table, command.verb, name, dice_name, field, value)
            table.emit(rolled, AMOUNT)
            command = replace(command, **{field: amount})
    return command


def roll_amount(
    table: AnyTable, verb: str, who: str, dice_name: str, key: str, thrown: Thrown
) -> tuple[AmountRolled, int]:
    """The event for the caller to emit, and the amount. No amount falls below its least."""
    identity = table.identify(" ".join(filter(None, (verb, dice_name, key))))
    what = f"{who}'s {key}" if who and verb in ("add", "set") else f"{verb} {who}".strip()
    label = f"{what}, {thrown.text}"
    dice, total = table.roll_total(who, label, f"{identity}/amount", thrown.dice)
    amount = max(total * thrown.unit, thrown.least)
    return AmountRolled(who, dice, None, key, thrown.text, total), amount
