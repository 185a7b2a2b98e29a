"""The state that events fold into. Only reducers change it."""

from typing import Any, ClassVar, Generic, TypeVar

from msgspec import Struct, field

from afflict.events.secrets import Secrets
from afflict.events.wording import folded

Ref = tuple[int, int]
"""An event's address: its entry's number, and its index in that entry, from 0."""

Identity = tuple[str, int]
"""What a command's dice are keyed on: its verb, target and type, and which such command it is."""

Value = bool | int | str | tuple[int | str, ...] | None
"""The value of a trait or a setting."""


class Timer(Struct, frozen=True, array_like=True, gc=False):
    due_ms: int
    serial: int
    """Timers due at one instant fire in this order."""
    cause: Ref | None


class Mark(Struct, array_like=True):
    """A condition that the rules lack."""

    label: str
    edge: str = ""
    """`start` or `end`, for one that lasts until that point of someone's turn."""
    of: str = ""
    """Whose turn that is."""
    begun: bool = False
    """Whether the turn that it ends with has begun."""


class Character(Struct, kw_only=True):
    """What the engine knows of anyone. A ruleset's subclass gives every field a default."""

    name: str = ""
    serial: int = 0
    """Who they are, whatever they are called. It rises in the order in which they were added."""
    dice_as: str = ""
    hidden: bool = False
    secret: bool = False
    benched: bool = False
    fighting: bool = False
    group: tuple[str, ...] = ()
    attack: dict[str, str | None] = {}
    marks: dict[str, Mark] = {}
    """By folded label."""
    timers: dict[str, Timer] = {}
    aims: dict[str, str] = {}
    """For each timer that waits for a time of day, that moment."""
    indexes: list[str] = []
    appearance: dict[str, Any] | None = None
    """How a secret character looks. Only the players' copy of one has it."""

    @property
    def dice_name(self) -> str:
        """What stands for them in the key of a roll. It outlasts a change of name."""
        return self.dice_as or folded(self.name)


class Combat(Struct):
    order: list[str]
    turn: str = ""
    place: int = 0
    """Where `turn` stands in `order`."""
    round: int = 0
    round_start_ms: int = 0
    initiative: dict[str, int] = {}
    delaying: list[str] = []
    """Those who put off their turn in this round, and have yet to end it."""
    next_order: list[str] = []
    """The order that takes over when the next round begins, if one was given."""
    next_initiative: dict[str, int] = {}


class Reminder(Struct, frozen=True, array_like=True):
    text: str
    timer: Timer
    every_ms: int | None
    aim: str | None
    """The time of day that it keeps to, if any."""


class Seal(Struct, frozen=True, array_like=True, gc=False):
    """The seal that seeded dice come from. All of it is public."""

    number: int
    commitment: str
    mix: str
    """A digest of every commitment and stirred word so far."""


class Seat(Struct, array_like=True):
    name: str
    characters: list[str]


_GROUP = "group "

CharacterT = TypeVar("CharacterT", bound=Character)
SettingsT = TypeVar("SettingsT")


class State(Struct, Generic[CharacterT, SettingsT]):
    character_type: ClassVar[type[Character]]

    settings: SettingsT
    characters: dict[str, CharacterT] = {}
    names: dict[str, str] = {}
    """Every name added so far, removed ones too, by its folded form."""
    renamed: dict[str, str] = {}
    """What each who was renamed is now called, by the folded name that they had."""
    indexes: dict[str, dict[str, None]] = {}
    """Indexes for rulesets (who stands where, who is ill), so that no rule scans the cast."""
    timed: dict[str, str] = {}
    """Those with a timer running. As in `names`, each value is a name."""
    time_ms: int = 0
    calendar_offset_ms: int = 0
    """What to add to `time_ms` for the time since midnight on day 1."""
    reminders: dict[str, Reminder] = {}
    """By folded text."""
    seats: dict[str, Seat] = {}
    """By the player's folded name."""
    combat: Combat | None = None
    rounds: int = 0
    """Rounds begun in all combats together, so it tells any two rounds apart."""
    serial: int = 0
    entry: int = 0
    """The last command in effect: the one that `undo` takes back."""
    redo: tuple[int, int] = (0, 0)
    """The entry that `redo` returns to, and the value of `entry` for which that holds."""
    seed: int = 0
    seal: Seal | None = None
    secrets: Secrets = field(default_factory=Secrets)
    manual_dice: bool = False
    occurrences: dict[str, int] = {}
    spare_identities: tuple[Identity, ...] = ()

    def enter_index(self, character: Character, index: str) -> None:
        if index not in character.indexes:
            character.indexes.append(index)
            self.indexes.setdefault(index, {})[character.name] = None

    def leave_index(self, character: Character, index: str) -> None:
        if index in character.indexes:
            character.indexes.remove(index)
            del self.indexes[index][character.name]
            if not self.indexes[index]:
                del self.indexes[index]

    def members(self, index: str) -> list[CharacterT]:
        return [self.characters[name] for name in self.indexes.get(index, ())]

    def index_groups(self, character: Character) -> None:
        """Follow a change of someone's groups. A plug-in may use that key for something else."""
        for index in [each for each in character.indexes if each.startswith(_GROUP)]:
            self.leave_index(character, index)
        for group in character.group if isinstance(character.group, tuple) else ():
            self.enter_index(character, _GROUP + folded(str(group)))

    def group(self, name: str) -> list[CharacterT]:
        """The members of a group, in the order in which they were added."""
        return sorted(self.members(_GROUP + folded(name)), key=lambda member: member.serial)

    def group_names(self) -> list[str]:
        firsts = (
            next(iter(self.indexes[each])) for each in self.indexes if each.startswith(_GROUP)
        )
        names = (group for first in firsts for group in self.characters[first].group)
        return list({folded(name): name for name in names}.values())

    def stop_timer(self, name: str, key: str) -> None:
        character = self.characters[name]
        del character.timers[key]
        if character.aims:
            character.aims.pop(key, None)
        if not character.timers:
            self.timed.pop(name, None)


def assign(target: object, key: str, value: Value) -> None:
    """Set a trait or setting. A dotted key names a row of a table: `half_life.C`."""
    name, _, row = key.partition(".")
    if row:
        getattr(target, name)[row] = value
    else:
        setattr(target, name, value)


def look_up(target: object, key: str) -> Value:
    name, _, row = key.partition(".")
    value: Value = getattr(target, name).get(row) if row else getattr(target, name)
    return value
