"""Commands that add, change and remove characters."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from afflict.engine import turns
from afflict.engine.amounts import AMOUNT, roll_amount
from afflict.engine.language import limits, own_attacks
from afflict.engine.language.command import Command, Pairs
from afflict.engine.language.keys import Rows, Shared
from afflict.engine.language.kinds import YES_NO, Amount, Label, OrNone
from afflict.engine.language.late import Change, Thrown
from afflict.engine.language.names import Each, ListOf, Name
from afflict.engine.language.presets import Words
from afflict.engine.language.refusals import LimitExceeded, Malformed, Refused
from afflict.engine.rule import Rule, Source
from afflict.engine.table import AnyTable
from afflict.events.event import AnyState
from afflict.events.identity import Benched, Renamed
from afflict.events.shared import Added, Removed, TraitSet
from afflict.events.state import Ref, Value, look_up
from afflict.events.wording import folded

CAST = Rule(
    "cast", "The GM says who is in play. An effect outlasts whoever caused it.", Source.TABLE
)
OVERRIDE = Rule("override", "The GM may set any trait.", Source.GM)
BENCH = Rule("bench", "The benched are out of reach, and what they suffer goes on.", Source.TABLE)

SHARED_TRAITS = {
    "hidden": Shared(YES_NO, "The players do not see them at all."),
    "secret": Shared(YES_NO, "The players see them, but none of their numbers or dice."),
    "group": Shared(ListOf(Label("GROUP")), "A group's name stands for all of its members."),
    "attack": Shared(
        OrNone(Words()),
        "This is their own attack, as it would follow the targets.",
        Rows(Label("NAME", caseless=True)),
    ),
    "dice_as": Shared(
        Label("NAME", caseless=True), "Their seeded dice go by this name. It is filled in for you."
    ),
}


def _check_traits(table: AnyTable, name: str, traits: Mapping[str, Any]) -> None:
    shared = table.ruleset.traits.shared
    for key, value in traits.items():
        if key.startswith(own_attacks.PREFIX) and "attack" in shared and value:
            table.ruleset.language.own_attacks.check(key, value, table.state)
    for group in traits.get("group", ()) if "group" in shared else ():
        taken = table.state.names.get(folded(group)) in table.state.characters
        if taken or folded(group) == folded(name):
            raise Refused(f"{group} is a character's name; call the group something else")


def _check_free(table: AnyTable, name: str, hint: str) -> None:
    if (taken := table.state.names.get(folded(name))) in table.state.characters:
        raise Refused(f"{taken} is already in play; {hint}")


class Add(Command):
    """Bring someone into play. A preset may follow the name.

    `count=3` adds three with numbers, and makes a group of the name.
    """

    examples = ("add Wolf count=3", 'add "Old Troll" hidden=yes')
    name: Annotated[str, Label("NAME")]
    traits: Annotated[dict[str, Any], Pairs("traits")] = {}
    count: Annotated[int | None, Amount(1, limits.CHARACTERS)] = None

    def decide(self, table: AnyTable) -> None:
        names, traits = self._names(table), dict(self.traits)
        if len(table.state.characters) + len(names) > limits.CHARACTERS:
            raise LimitExceeded(f"a campaign may hold at most {limits.CHARACTERS:,} characters")
        if len(names[-1]) > limits.NAME_LETTERS:
            raise LimitExceeded(f"a name may have at most {limits.NAME_LETTERS} letters")
        _check_traits(table, names[0], traits)
        if self.count and table.format > 1 and "group" in table.ruleset.traits.shared:
            groups = (*traits.get("group", ()), self.name)
            traits["group"] = tuple({folded(group): group for group in groups}.values())
        for name in names:
            self._add(table, name, dict(traits))

    def _names(self, table: AnyTable) -> list[str]:
        """A second batch numbers on from the highest that is in play."""
        if not self.count:
            return [self.name]
        numbered = re.compile(rf"{re.escape(folded(self.name))}([1-9][0-9]{{0,8}})")
        matches = map(numbered.fullmatch, map(folded, table.state.characters))
        last = max((int(each[1]) for each in matches if each), default=0) if table.format > 1 else 0
        return [f"{self.name}{last + n + 1}" for n in range(self.count)]

    def _add(self, table: AnyTable, name: str, traits: dict[str, Any]) -> None:
        ruleset = table.ruleset
        _check_free(table, name, "`set` changes their traits")
        dice_name = self._dice_name(table.state, name)
        if dice_name != folded(name):
            traits["dice_as"] = dice_name
        rolls = []
        for key, value in traits.items():
            if isinstance(value, Thrown):
                rolled, traits[key] = roll_amount(table, self.verb, name, dice_name, key, value)
                rolls.append(rolled)
        traits = ruleset.complete_traits(traits)
        for key in ruleset.required_traits:
            if key not in traits:
                raise Refused(f"{self.name} needs {key}={ruleset.traits.kind(key).label}")
        added = table.emit(Added(name, traits), CAST)
        for rolled in rolls:
            table.emit(rolled, AMOUNT, added)
        ruleset.traits_set(table, table[name], dict.fromkeys(traits, added))

    def _dice_name(self, state: AnyState, name: str) -> str:
        """No two in play share one, as a newcomer would with whoever first had their name."""
        given = self.traits.get("dice_as")
        wanted = str(given) + name.removeprefix(self.name) if given else folded(name)
        if given or wanted in state.renamed:
            taken = {who.dice_name for who in state.characters.values()}
            while wanted in taken:
                wanted += "'"
        return wanted


class Set(Command):
    """Override someone's traits. A sign means a change, where the key cannot be negative."""

    examples = ("set Wolf1 hidden=no",)
    who: Each
    traits: Annotated[dict[str, Any], Pairs("traits", changes=True)]

    def decide(self, table: AnyTable) -> None:
        if not self.traits:
            raise Malformed(f"say what to change: set {self.who} KEY=VALUE")
        if "dice_as" in self.traits:
            raise Refused("dice_as can be given only when someone is added")
        _check_traits(table, self.who, self.traits)
        character, show, causes = table[self.who], table.ruleset.traits.show_value, {}
        for key, given in self.traits.items():
            before = look_up(character, key)
            value, cause = self._settled(table, key, given, before)
            event = TraitSet(self.who, key, value, show(key, before), show(key, value))
            causes[key] = table.emit(event, OVERRIDE, cause)
        table.ruleset.traits_set(table, character, causes)

    def _settled(
        self, table: AnyTable, key: str, given: Any, before: Value
    ) -> tuple[Value, Ref | None]:
        """The value that dice or a change come to, and the event of any roll."""
        if isinstance(given, Thrown):
            dice_name = table[self.who].dice_name
            rolled, amount = roll_amount(table, self.verb, self.who, dice_name, key, given)
            return amount, table.emit(rolled, AMOUNT)
        if not isinstance(given, Change):
            return given, None
        size, cause = self._settled(table, key, given.amount, None)
        assert isinstance(size, int)
        if table.format == 1:  # A preset could hold a plus sign, which then meant nothing.
            return size, cause
        if not isinstance(before, int):
            raise Refused(f"{self.who} has no {key} to change; give it a value with no sign")
        kind, after = table.ruleset.traits.kind(key), before + given.sign * size
        told = f"{self.who}'s {key} is {kind.show(before)}, so {given.text}"
        if after < 0:
            raise Refused(f"{told} would take it below 0")
        try:
            return kind.parse(kind.show(after), table.state), cause
        except Refused as error:
            raise Refused(f"{told} cannot be: {error}") from None


class Remove(Command):
    """Take someone out of play, with all that they suffer. What they inflicted goes on."""

    examples = ("remove Wolf1",)
    who: Each

    def in_order(self, members: Sequence[str], state: AnyState) -> Sequence[str]:
        return turns.acting_one_last(members, state)

    def decide(self, table: AnyTable) -> None:
        if table[self.who].fighting:
            turns.leave(table, self.who, lambda left: table.emit(Removed(self.who), CAST, left))
        else:
            table.emit(Removed(self.who), CAST)


class Rename(Command):
    """Give someone another name. Their effects, timers, place, dice and history go with them."""

    examples = ("rename Wolf1 Fang",)
    who: Name
    name: Annotated[str, Label("NEW")]

    def decide(self, table: AnyTable) -> None:
        if self.name == self.who or folded(self.name) != folded(self.who):
            _check_free(table, self.name, "choose another name")
        if any(each.name != self.who for each in table.state.group(self.name)):
            raise Refused(f"{self.name} is the name of a group; choose another name")
        table.emit(Renamed(self.who, self.name), CAST)


class Bench(Command):
    """Take someone off the cards, out of the order and out of reach. What they suffer goes on."""

    examples = ("bench Mule",)
    who: Each

    def in_order(self, members: Sequence[str], state: AnyState) -> Sequence[str]:
        return turns.acting_one_last(members, state)

    def decide(self, table: AnyTable) -> None:
        who = table[self.who]
        if who.benched:
            table.spare(who, "already benched", ("benched",))
            return
        table.emit(Benched(self.who, True), BENCH)
        if who.fighting:
            turns.leave(table, self.who)


class Unbench(Command):
    """Bring someone back from the bench."""

    examples = ("unbench Mule",)
    who: Each

    def decide(self, table: AnyTable) -> None:
        if table[self.who].benched:
            table.emit(Benched(self.who, False), BENCH)
        else:
            table.spare(table[self.who], "not benched", ("benched",))
