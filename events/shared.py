"""Events of every ruleset: the campaign, its cast and its clock."""

from msgspec import Struct

from afflict.events.event import About, AnyState, Event, Rolled
from afflict.events.state import Identity, Timer, Value, assign
from afflict.events.wording import duration, folded, listed


class Began(Event, tag="began"):
    ruleset: str
    version: int
    dice_algorithm: str
    settings: dict[str, Value]
    package: str = ""
    """The distribution that a plug-in came from, to name when it is missing."""

    def reduce(self, state: AnyState) -> None:
        # The log's tables stand in for the code's, so a row that a later release adds stays out.
        settings: Struct = state.settings
        for field in {key.partition(".")[0] for key in self.settings if "." in key}:
            getattr(settings, field).clear()
        for key, value in self.settings.items():
            assign(settings, key, value)

    def tell(self) -> str:
        return f"A campaign begins under the {self.ruleset} rules."


class Seeded(Event, tag="seeded"):
    gm_only = True
    seed: int

    def reduce(self, state: AnyState) -> None:
        state.seed = self.seed


class DiceModeSet(Event, tag="dice_mode_set"):
    manual: bool

    def reduce(self, state: AnyState) -> None:
        state.manual_dice = self.manual

    def tell(self) -> str:
        return "Dice are thrown at the table." if self.manual else "Dice come from the seed."


class RuleChanged(Event, tag="rule_changed"):
    key: str
    value: Value
    was: str
    now: str

    def reduce(self, state: AnyState) -> None:
        assign(state.settings, self.key, self.value)

    def tell(self) -> str:
        return f"House rule: {self.key} {self.was} → {self.now}." if self.was != self.now else ""


class Noted(Event, tag="noted"):
    gm_only = True
    text: str

    def tell(self) -> str:
        return f"Noted: {self.text}"


class Undone(Event, tag="undone"):
    """Folds onto the state from before the command that it takes back."""

    gm_fields = ("spare_identities",)
    entry: int
    redo_restores: int
    spare_identities: tuple[Identity, ...]
    """Identities to hand out again, where counting alone would not find them after an amend."""

    def reduce(self, state: AnyState) -> None:
        state.redo = (self.redo_restores, state.entry)
        state.spare_identities = self.spare_identities

    def tell(self) -> str:
        return f"Entry {self.entry} is taken back."


class Redone(Event, tag="redone"):
    """Folds onto the state from before the last undo."""

    entry: int

    def tell(self) -> str:
        return f"Entry {self.entry} is put back."


class Added(About, tag="added"):
    traits: dict[str, Value]

    def reduce(self, state: AnyState) -> None:
        state.serial += 1
        character = state.character_type(name=self.who, serial=state.serial)
        for key, value in self.traits.items():
            assign(character, key, value)
        state.characters[self.who] = character
        state.names[folded(self.who)] = self.who
        if character.group:
            state.index_groups(character)
        state.secrets.added(self.who)

    def tell(self) -> str:
        return f"{self.who} enters play."


class TraitSet(About, tag="trait_set"):
    touches = ("{key}",)
    key: str
    value: Value
    was: str
    now: str

    def reduce(self, state: AnyState) -> None:
        assign(state.characters[self.who], self.key, self.value)
        if self.key == "group":
            state.index_groups(state.characters[self.who])

    def tell(self) -> str:
        return f"The GM sets {self.who}'s {self.key}: {self.was} → {self.now}."


class Removed(About, tag="removed"):
    def reduce(self, state: AnyState) -> None:
        character = state.characters.pop(self.who)
        state.timed.pop(self.who, None)
        state.secrets.removed(
            self.who, state.entry, hidden=character.hidden, secret=character.secret is True
        )
        for index in tuple(character.indexes):
            state.leave_index(character, index)
        if state.combat and self.who in state.combat.next_order:
            state.combat.next_order.remove(self.who)
        for seat in state.seats.values():
            if self.who in seat.characters:
                seat.characters.remove(self.who)

    def tell(self) -> str:
        return f"{self.who} leaves play."


class AmountRolled(Rolled, tag="amount_rolled"):
    """Dice that a command gave in place of a number. For a wait, `who` is empty."""

    touches = ("{key}",)
    key: str
    expression: str
    total: int

    def tell(self) -> str:
        shown = "is called" if self.dice.called else f"shows {listed(self.dice.faces[0], ',')}"
        whose = f" for {self.who}" if self.who else ""
        return f"{self.expression}{whose} {shown}: {self.total}."


class Spared(About, tag="spared"):
    """Something that might have happened did not. `why` reads these."""

    keys: tuple[str, ...]
    reason: str

    def sheet_keys(self) -> list[str]:
        return list(self.keys)

    def tell(self) -> str:
        return f"{self.who}: {self.reason}."


class Forced(About, tag="forced"):
    numberless = True
    obstacle: str

    def tell(self) -> str:
        return f"{self.who} {self.obstacle}, but the GM allows it."


class TimerSet(About, tag="timer_set"):
    timer: str
    due_ms: int

    def reduce(self, state: AnyState) -> None:
        state.serial += 1
        state.characters[self.who].timers[self.timer] = Timer(self.due_ms, state.serial, self.cause)
        state.timed[self.who] = self.who


class TimerAimed(TimerSet, tag="timer_aimed"):
    """A timer that waits for a time of day, and so moves when `clock` or `dawn` does."""

    moment: str

    def reduce(self, state: AnyState) -> None:
        TimerSet.reduce(self, state)
        state.characters[self.who].aims[self.timer] = self.moment


class TimerCancelled(About, tag="timer_cancelled"):
    timer: str

    def reduce(self, state: AnyState) -> None:
        state.stop_timer(self.who, self.timer)


class TimerFired(About, tag="timer_fired"):
    timer: str

    def reduce(self, state: AnyState) -> None:
        state.time_ms = self.time_ms
        state.stop_timer(self.who, self.timer)


class Waited(Event, tag="waited"):
    passed_ms: int
    left_ms: int
    """What remained of the wait when it stopped early."""

    def reduce(self, state: AnyState) -> None:
        state.time_ms = self.time_ms

    def tell(self) -> str:
        clock = f"the clock reads {duration(self.time_ms)}"
        if self.left_ms:
            left = duration(self.left_ms)
            return f"Stopped after {duration(self.passed_ms)}, with {left} left; {clock}."
        return f"{duration(self.passed_ms)} passes; {clock}."
