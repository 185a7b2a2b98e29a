"""The players' projection: no seed, and no hidden character's name, sheet or dice."""

import re
from typing import Any

from msgspec import structs

from afflict.engine.history import History
from afflict.engine.ledger import hidden_by
from afflict.events.entry import Entry
from afflict.events.event import About, AnyState, Dice, Event, Rolled
from afflict.events.log import Mark
from afflict.events.shared import Seeded
from afflict.projection import Projection

SOMEONE = "someone"


class Unseen(Event, tag="unseen"):
    """Stands where an event is withheld, so that the others keep their addresses."""


def hidden_names(history: History) -> set[str]:
    """Everyone ever hidden, on any branch, who is not in plain sight on this one now."""
    names = set()
    for line, number in history.log.marked(Mark.HIDES):
        entry = history.on(history.branches.on_line(line).name).entry(number)
        names |= {name for event in entry.events if (name := hidden_by(event))}
    cast = history.state_at(history.head).characters if names else {}
    return {name for name in names if name not in cast or cast[name].hidden}


class PlayersProjection(Projection):
    def __init__(self, history: History) -> None:
        self.hidden = hidden_names(history)
        names = "|".join(map(re.escape, sorted(self.hidden, key=len, reverse=True))) or "(?!)"
        self._mention = re.compile(rf"(?<!\w)(?:{names})(?!\w)", re.IGNORECASE)

    def text(self, text: str) -> str:
        return self._mention.sub(SOMEONE, text)

    def entry(self, entry: Entry) -> Entry:
        events = tuple(map(self._event, entry.events))
        command = entry.command
        if self.text(command) != command or any(isinstance(event, Unseen) for event in events):
            command = f"{command.partition(' ')[0]} …"
        return structs.replace(
            entry, command=command, events=events, identity=None, request=None, seed=None
        )

    def _event(self, event: Event) -> Event:
        if isinstance(event, Seeded) or (isinstance(event, About) and event.who in self.hidden):
            return Unseen(time_ms=event.time_ms, cause=event.cause)
        fields = {name: self._value(value) for name, value in structs.asdict(event).items()}
        if isinstance(event, Rolled):
            dice = event.dice
            faces = ((), *dice.faces[1:]) if event.by in self.hidden else dice.faces
            fields["dice"] = Dice("", dice.sides, faces, dice.typed)
        return type(event)(**fields)

    def _value(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(self._value, value))
        return self.text(value) if isinstance(value, str) else value

    def state(self, state: AnyState) -> AnyState:
        cast = {name: who for name, who in state.characters.items() if name not in self.hidden}
        combat = state.combat and structs.replace(
            state.combat,
            order=[name for name in state.combat.order if name in cast],
            turn=self.text(state.combat.turn),
        )
        names = {key: name for key, name in state.names.items() if name not in self.hidden}
        return structs.replace(state, characters=cast, names=names, combat=combat, seed=0)
