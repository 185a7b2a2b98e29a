"""The state that events fold into. Only reducers change it."""

from typing import ClassVar, Generic, TypeVar

from msgspec import Struct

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


class Character(Struct, kw_only=True):
    """What the engine knows of anyone. A ruleset's subclass gives every field a default."""

    name: str = ""
    serial: int = 0
    """Rises in the order in which characters were added."""
    hidden: bool = False
    fighting: bool = False
    timers: dict[str, Timer] = {}
    indexes: list[str] = []


class Combat(Struct):
    order: list[str]
    turn: str = ""
    place: int = 0
    """Where `turn` stands in `order`."""
    round: int = 0
    round_start_ms: int = 0


CharacterT = TypeVar("CharacterT", bound=Character)
SettingsT = TypeVar("SettingsT")


class State(Struct, Generic[CharacterT, SettingsT]):
    character_type: ClassVar[type[Character]]

    settings: SettingsT
    characters: dict[str, CharacterT] = {}
    names: dict[str, str] = {}
    """Every name added so far, removed ones too, by its folded form."""
    left_in_sight: dict[str, int] = {}
    """By folded name, the serial of each who was not hidden when they were removed."""
    indexes: dict[str, dict[str, None]] = {}
    """Indexes for rulesets (who stands where, who is ill), so that no rule scans the cast."""
    timed: dict[str, str] = {}
    """Those with a timer running. As in `names`, each value is a name."""
    time_ms: int = 0
    combat: Combat | None = None
    rounds: int = 0
    """Rounds begun in all combats together, so it tells any two rounds apart."""
    serial: int = 0
    entry: int = 0
    """The last command in effect: the one that `undo` takes back."""
    redo: tuple[int, int] = (0, 0)
    """The entry that `redo` returns to, and the value of `entry` for which that holds."""
    seed: int = 0
    manual_dice: bool = False
    occurrences: dict[str, int] = {}
    spare_identities: tuple[Identity, ...] = ()

    def enter_index(self, character: Character, group: str) -> None:
        if group not in character.indexes:
            character.indexes.append(group)
            self.indexes.setdefault(group, {})[character.name] = None

    def leave_index(self, character: Character, group: str) -> None:
        if group in character.indexes:
            character.indexes.remove(group)
            del self.indexes[group][character.name]
            if not self.indexes[group]:
                del self.indexes[group]

    def stop_timer(self, name: str, key: str) -> None:
        timers = self.characters[name].timers
        del timers[key]
        if not timers:
            self.timed.pop(name, None)

    def members(self, group: str) -> list[CharacterT]:
        return [self.characters[name] for name in self.indexes.get(group, ())]


def assign(target: object, key: str, value: Value) -> None:
    """Set a trait or setting. A dotted key names a row of a table: `half_life.C`."""
    field, _, row = key.partition(".")
    if row:
        getattr(target, field)[row] = value
    else:
        setattr(target, field, value)


def look_up(target: object, key: str) -> Value:
    field, _, row = key.partition(".")
    value: Value = getattr(target, field).get(row) if row else getattr(target, field)
    return value
