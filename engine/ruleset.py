"""The interface between the engine and a game's rules."""

import sys
from collections.abc import Iterable, Iterator
from functools import cached_property
from types import ModuleType
from typing import Annotated, Any, ClassVar, Generic, Literal, NamedTuple, Protocol

import msgspec

from afflict.engine import (
    amounts,
    cast,
    marking,
    seals,
    seating,
    secrets,
    setup,
    table,
    timekeeping,
    turns,
)
from afflict.engine.language.command import Command
from afflict.engine.language.durations import Time
from afflict.engine.language.keys import Keys
from afflict.engine.language.parser import Language
from afflict.engine.language.presets import Presets
from afflict.engine.language.times import CLOCK_TIME
from afflict.engine.rule import Rule, TimerKind
from afflict.engine.secrecy import Secrecy
from afflict.engine.table import Table
from afflict.events import calendar, combat, identity, marks, seats, shared
from afflict.events import seals as seal_events
from afflict.events.codec import entry_decoder
from afflict.events.entry import Entry
from afflict.events.event import Event
from afflict.events.shared import Spared
from afflict.events.state import CharacterT, Ref, SettingsT, State, Value
from afflict.events.wording import HOUR_MS

SHARED_PARTS = (
    *(shared, combat, identity, marks, calendar, seats, seal_events),
    *(table, amounts, setup, cast, turns, marking, timekeeping, seating, seals, secrets),
)
"""The modules whose events, rules, timers and commands every ruleset has."""

Sheet = dict[str, Any]
"""A character's values by key. A dotted key is a dict: `points.A` is `sheet["points"]["A"]`."""


class Gauge(NamedTuple):
    """A number on the sheet that is worth a chart."""

    key: str
    label: str
    value: int
    thresholds: tuple[tuple[str, int], ...] = ()
    most: int | None = None
    """What fills its bar. With this or with thresholds, a card draws one."""
    fuller: Literal["better", "worse"] | None = None
    """How to colour the bar. Without it, the colour passes no judgement."""


class Condition(NamedTuple):
    """One phrase of someone's state."""

    text: str
    key: str
    """The sheet key that explains it."""
    remedy: Command | None = None
    """What would end it. The web page makes a button of this."""
    grave: bool = False
    """Whether it puts them out of action."""
    needs: str | None = None
    """An option, such as `by`, that the GM must add to the remedy before it can be played."""


class Reckoning(NamedTuple):
    """How a sheet key is worked out from others, for `why`."""

    text: str
    rule: Rule
    inputs: tuple[str, ...] = ()
    """The sheet keys that it follows from."""


class Scene(NamedTuple):
    """Where everyone stands, for the map. Distances are in millimetres."""

    positions: dict[str, tuple[int, ...]]
    reach_mm: int
    huddles: list[list[str]]
    """Groups who are within reach of each other, wherever they stand."""
    burning: list[str]


class EntryDecoder(Protocol):
    def decode(self, body: bytes, /) -> Entry: ...


class BaseSettings(msgspec.Struct, kw_only=True):
    """A ruleset's numbers and tables. Its subclass gives the book's as defaults."""

    round_length: Time = 6000
    """A round lasts this long."""
    dawn: Annotated[int, CLOCK_TIME] = 6 * HOUR_MS
    """`dawn` stands for this time of day."""
    dusk: Annotated[int, CLOCK_TIME] = 18 * HOUR_MS
    """`dusk` stands for this time of day."""
    preset: Presets = {}
    """A preset names the words of a command, such as an attack or a creature."""


class Ruleset(Generic[CharacterT, SettingsT]):
    """A game's rules. Its commands, events, rules and timers are whatever its `parts` define."""

    name: str
    version: ClassVar[int] = 1
    """Raise it whenever the same command would be decided differently."""
    parts: ClassVar[tuple[ModuleType, ...]] = ()
    """The modules that make it up, besides the one that defines it."""
    required_traits: ClassVar[tuple[str, ...]] = ()
    open_tables: ClassVar[tuple[str, ...]] = ()
    """The tables of its sheet whose rows come and go. In any other, a missing row is a typo."""
    examples: ClassVar[tuple[str, ...]] = ()
    """Lines of `add`, `set`, `rule` and `expect` that use its own keys, for help and tests."""
    attack: ClassVar[str] = "hit"
    """The verb that `hit` and a character's own attacks stand for."""
    other_attacks: ClassVar[tuple[str, ...]] = ()
    """Other verbs that an own attack may begin with, as in `attack.claw="damage 2d6"`."""
    forecasts: ClassVar[str | None] = None
    """The module that forecasts for it, imported when asked. Without one, timers are listed."""
    odds: ClassVar[str | None] = None
    """The module whose `ODDSMAKER` gives its exact odds, imported when asked."""
    odds_examples: ClassVar[tuple[str, ...]] = ()
    """Questions to offer, for a ruleset that `odds` can answer about."""
    secrecy: Secrecy[Any] = Secrecy()
    """What it says about keeping its numbers and its effects from the players."""
    character_type: type[CharacterT]
    settings_type: type[SettingsT]
    package = ""
    """The distribution that a plug-in was loaded from."""
    missing = ""
    """On the stand-in for a plug-in that cannot be loaded: why not, and what to install."""

    def sheet(self, character: CharacterT, settings: SettingsT) -> Sheet:
        """What `show`, `expect` and `why` see of someone. By default, their traits."""
        return dict(self.traits.own_values(character))

    def conditions(self, character: CharacterT, settings: SettingsT) -> list[Condition]:
        """Someone's state in a few phrases. By default, their traits."""
        values, show = self.traits.own_values(character), self.traits.show_value
        return [Condition(f"{key} {show(key, value)}", key) for key, value in values.items()]

    def brief(self, character: CharacterT, settings: SettingsT) -> list[str]:
        return [condition.text for condition in self.conditions(character, settings)]

    def gauges(self, character: CharacterT, settings: SettingsT) -> list[Gauge]:
        """By default, every whole number on the sheet."""
        sheet = self.sheet(character, settings)
        return [Gauge(key, key, value) for key, value in sheet.items() if type(value) is int]

    def out_of_action(self, character: CharacterT) -> bool:
        """Whether `next up` passes them by. By default, whether they are `down` or `dead`."""
        return bool(getattr(character, "down", False) or getattr(character, "dead", False))

    def is_beaten(self, character: CharacterT) -> bool:
        """Whether a simulated fight counts them as fallen. By default, if out of action."""
        return self.out_of_action(character)

    def scene(self, state: State[CharacterT, SettingsT]) -> Scene | None:
        """The map, for a ruleset in which positions matter."""
        return None

    def reckon(self, character: CharacterT, settings: SettingsT, key: str) -> Reckoning | None:
        """The arithmetic behind a key that the sheet works out and no event records."""
        return None

    def passed_by(
        self, event: Event, character: CharacterT, state: State[CharacterT, SettingsT]
    ) -> Spared | None:
        """Why an event that has just happened missed a bystander. `why` asks; nothing is stored."""
        return None

    def pending(self, character: CharacterT, state: State[CharacterT, SettingsT]) -> list[str]:
        """What is coming that waits for a turn, and so has no timer."""
        return []

    def describe_timer(self, character: CharacterT, key: str) -> str:
        name, _, tag = key.partition(" ")
        return self.timers[name].description.format(tag)

    def complete_traits(self, traits: dict[str, Value]) -> dict[str, Value]:
        """A new character's traits, with those that follow from the given ones."""
        return traits

    def traits_set(
        self, table: Table[CharacterT, SettingsT], who: CharacterT, causes: dict[str, Ref]
    ) -> None:
        """After `add` and `set`, with the event that gave each key its value."""

    def settings_changed(self, table: Table[CharacterT, SettingsT], causes: dict[str, Ref]) -> None:
        """After `rule`, with the event that gave each key its value."""

    def entered_order(
        self, table: Table[CharacterT, SettingsT], who: CharacterT, cause: Ref
    ) -> None:
        """At `combat` and `join`."""

    def left_order(self, table: Table[CharacterT, SettingsT], who: CharacterT, cause: Ref) -> None:
        """At `leave`, and for each from the top of the order at `end`."""

    def turn_started(
        self, table: Table[CharacterT, SettingsT], who: CharacterT, cause: Ref
    ) -> None:
        """Twice in a round for someone who delays; `state.rounds` tells rounds apart."""

    def turn_ended(self, table: Table[CharacterT, SettingsT], who: CharacterT, cause: Ref) -> None:
        """At `next`. A delayed turn has not ended."""

    def waited(self, table: Table[CharacterT, SettingsT], cause: Ref) -> None:
        """After `wait`, to report what the GM should know."""

    def definitions(self) -> Iterator[Any]:
        """The classes that the parts define, and every other value that they hold."""
        for module in (*SHARED_PARTS, *self.parts, sys.modules[type(self).__module__]):
            for value in vars(module).values():
                if not isinstance(value, type) or value.__module__ == module.__name__:
                    yield value

    def subclasses(self, base: type) -> Iterable[Any]:
        found = (each for each in self.definitions() if isinstance(each, type))
        return (each for each in found if issubclass(each, base))

    @cached_property
    def event_types(self) -> dict[str, type[Event]]:
        tags = ((each.__struct_config__.tag, each) for each in self.subclasses(Event))
        return {tag: each for tag, each in tags if tag}

    @cached_property
    def rules(self) -> dict[str, Rule]:
        return {each.id: each for each in self.definitions() if isinstance(each, Rule)}

    @cached_property
    def timers(self) -> dict[str, TimerKind]:
        return {each.name: each for each in self.definitions() if isinstance(each, TimerKind)}

    @cached_property
    def traits(self) -> Keys:
        return Keys("trait", self.character_type, **cast.SHARED_TRAITS)

    @cached_property
    def settings(self) -> Keys:
        return Keys("setting", self.settings_type)

    @cached_property
    def language(self) -> Language:
        keys = {"traits": self.traits, "settings": self.settings}
        return Language(self.subclasses(Command), keys, (self.attack, *self.other_attacks))

    @cached_property
    def entry_decoder(self) -> EntryDecoder:
        return entry_decoder(self.event_types.values())

    @cached_property
    def _state_type(self) -> Any:
        table_of: Any = dict
        fields: list[Any] = [
            ("settings", self.settings_type),
            ("characters", table_of[str, self.character_type], {}),
        ]
        namespace = {"character_type": self.character_type}
        return msgspec.defstruct("State", fields, bases=(State,), namespace=namespace)

    def new_state(self) -> State[CharacterT, SettingsT]:
        state: State[CharacterT, SettingsT] = self._state_type(self.settings_type())
        return state

    def pack_state(self, state: State[CharacterT, SettingsT]) -> bytes:
        return msgspec.msgpack.encode(state)

    def unpack_state(self, packed: bytes) -> State[CharacterT, SettingsT]:
        state: State[CharacterT, SettingsT] = msgspec.msgpack.decode(packed, type=self._state_type)
        return state


AnyRuleset = Ruleset[Any, Any]
