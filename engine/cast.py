"""Commands that add, change and remove characters."""

from typing import Annotated, Any

from afflict.engine import turns
from afflict.engine.language import limits
from afflict.engine.language.command import Command, Pairs
from afflict.engine.language.kinds import Label, Name, Number
from afflict.engine.language.refusals import LimitExceeded, Malformed, Refused
from afflict.engine.rule import Rule, Source
from afflict.engine.table import Table
from afflict.events.shared import Added, Removed, TraitSet
from afflict.events.state import Value, look_up
from afflict.events.wording import folded

CAST = Rule(
    "cast", "The GM says who is in play. An effect outlasts whoever caused it.", Source.TABLE
)
OVERRIDE = Rule("override", "The GM may set any trait.", Source.GM)

TraitPairs = Annotated[dict[str, Value], Pairs("traits")]


class Add(Command):
    """Bring someone into play. A preset may follow the name.

    `hidden=yes` keeps them out of the players' view.
    """

    examples = ("add Wolf count=3", 'add "Old Troll" hidden=yes')
    name: Annotated[str, Label("NAME")]
    traits: TraitPairs = {}
    count: Annotated[int | None, Number(1, limits.CHARACTERS)] = None

    def decide(self, table: Table[Any, Any]) -> None:
        ruleset, state = table.ruleset, table.state
        names = [f"{self.name}{n + 1}" for n in range(self.count)] if self.count else [self.name]
        if len(state.characters) + len(names) > limits.CHARACTERS:
            raise LimitExceeded(f"a campaign may hold at most {limits.CHARACTERS:,} characters")
        if len(names[-1]) > limits.NAME_LETTERS:
            raise LimitExceeded(f"a name may have at most {limits.NAME_LETTERS} letters")
        traits = ruleset.complete_traits(dict(self.traits))
        for key in ruleset.required_traits:
            if key not in traits:
                raise Refused(f"{self.name} needs {key}={ruleset.traits.kind(key).label}")
        for name in names:
            if (taken := state.names.get(folded(name))) in state.characters:
                raise Refused(f"{taken} is already in play; `set` changes their traits")
            added = table.emit(Added(name, traits), CAST)
            ruleset.traits_set(table, table[name], dict.fromkeys(traits, added))


class Set(Command):
    """Override someone's traits."""

    examples = ("set Wolf1 hidden=no",)
    who: Name
    traits: TraitPairs

    def decide(self, table: Table[Any, Any]) -> None:
        if not self.traits:
            raise Malformed(f"say what to change: set {self.who} KEY=VALUE")
        character, show, causes = table[self.who], table.ruleset.traits.show_value, {}
        for key, value in self.traits.items():
            was = show(key, look_up(character, key))
            event = TraitSet(self.who, key, value, was, show(key, value))
            causes[key] = table.emit(event, OVERRIDE)
        table.ruleset.traits_set(table, character, causes)


class Remove(Command):
    """Take someone out of play, with all that they suffer. What they inflicted goes on."""

    examples = ("remove Wolf1",)
    who: Name

    def decide(self, table: Table[Any, Any]) -> None:
        if table[self.who].fighting:
            turns.leave(table, self.who, lambda left: table.emit(Removed(self.who), CAST, left))
        else:
            table.emit(Removed(self.who), CAST)
