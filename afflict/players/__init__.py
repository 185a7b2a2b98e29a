"""The players' projection: no seed, and no hidden character's name, sheet or dice."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, TypeVar

from msgspec import Struct, structs

from afflict.engine.history import History
from afflict.engine.language import split_rolls
from afflict.engine.refusals import Refused
from afflict.engine.words import split_pair, unquoted
from afflict.events.combat import CombatStarted
from afflict.events.entry import Entry
from afflict.events.errors import AfflictError, LogError
from afflict.events.event import About, AnyState, Event, Rolled
from afflict.events.shared import Added, Began, Noted, RuleChanged, Seeded, TraitSet, Undone
from afflict.events.state import CharacterT, Combat
from afflict.involvement import name_fields, names_in
from afflict.players.mentions import SOMEONE
from afflict.players.secrets import Secrets
from afflict.projection import Projection

UNSEEN = "(unseen)"
OUT_OF_VIEW = "that concerns nobody whom the players can see"

_DICE_KEY = re.compile(r"#[0-9]+/")
_PRESET = "preset."
"""A preset is the sheet of someone who may yet be added hidden."""

T = TypeVar("T")


class Beset(About, tag="beset"):
    """Stands for what a hidden character does to someone in sight."""

    def tell(self) -> str:
        return f"Something unseen strikes {self.who}."


class PlayersProjection(Projection):
    def __init__(self, histories: Sequence[History]) -> None:
        self._ruleset = histories[0].ruleset
        self._secrets = Secrets(histories)
        self._orders: tuple[list[str], list[str], list[int]] = [], [], []

    def text(self, text: str) -> str:
        return self._secrets.in_prose.mask(text)

    def error(self, error: AfflictError, said: str = "") -> AfflictError:
        message = str(error)
        shown: AfflictError
        if isinstance(error, LogError):
            shown = type(error)(self.text(message))
        elif 'no character "' in message or self._secrets.named_in(message, said):
            shown = Refused(OUT_OF_VIEW)
        else:
            return error
        shown.where = self.text(error.where)
        return shown

    def entry(self, entry: Entry) -> Entry:
        # Withheld events leave no gap, so the addresses in `cause` no longer hold.
        events = tuple(filter(None, (self.event(each, entry.number) for each in entry.events)))
        return structs.replace(
            entry,
            branch=self.text(entry.branch),
            command=self._command(entry) if events or not entry.events else UNSEEN,
            author=self.text(entry.author),
            events=events,
            identity=None,
            request=None,
            seed=None,
        )

    def _command(self, entry: Entry) -> str:
        verb, _, rest = entry.command.partition(" ")
        if any(isinstance(event, Noted) for event in entry.events):
            return f"{verb} {self.text(rest)}"
        if not self._secrets and _PRESET not in rest:
            return entry.command
        words, rolls = split_rolls(rest)
        involved = [event for event in entry.events if self._hidden_fields(event, entry.number)]
        mentions = self._secrets.in_prose if involved else self._secrets.in_data
        if mentions.found_in(" ".join(words)) or any(
            self._gives_away(word, entry.number, bool(involved)) for word in words
        ):
            return f"{verb} …"
        if rolls and any(isinstance(event, Rolled) for event in involved):
            return " ".join([verb, *words, "rolls …"])
        return entry.command

    def _gives_away(self, word: str, number: int, involved: bool) -> bool:
        key, value = split_pair(word) or ("", word)
        names = (unquoted(value), *map(unquoted, value.split(",")))
        return key.startswith(_PRESET) or (
            (involved or key == "after") and any(self._secrets.hides(n, number) for n in names)
        )

    def _hidden_fields(self, event: Event, number: int) -> list[str]:
        """The fields in which an event names someone hidden."""
        hides = self._secrets.hides
        return [
            field
            for field in name_fields(type(event))
            if any(hides(name, number) for name in names_in(event, field))
        ]

    def event(self, event: Event, number: int) -> Event | None:
        if isinstance(event, Seeded) or (
            isinstance(event, RuleChanged) and event.key.startswith(_PRESET)
        ):
            return None
        changes: dict[str, Any] = {}
        if isinstance(event, Began):
            changes["settings"] = {
                key: value for key, value in event.settings.items() if not key.startswith(_PRESET)
            }
        if self._secrets:
            hidden = self._hidden_fields(event, number)
            if "who" in hidden:
                return None
            if hidden and isinstance(event, About) and _only_tells(event):
                return Beset(event.who, time_ms=event.time_ms, rule=event.rule)
            changes = self._veiled_fields(event, hidden, number) | changes
            if not isinstance(event, About | CombatStarted) and any(
                len(changes[field]) < 2 for field in hidden
            ):
                return None
        return structs.replace(event, **changes, cause=None)

    def _veiled_fields(self, event: Event, hidden: list[str], number: int) -> dict[str, Any]:
        fields = structs.asdict(event)
        for field in ("time_ms", "rule", "cause", *name_fields(type(event))):
            value = fields.pop(field)
            if field in hidden and isinstance(value, str):
                fields[field] = SOMEONE
            elif field in hidden:
                fields[field] = tuple(n for n in value if not self._secrets.hides(n, number))
        if isinstance(event, Noted):
            return {"text": self.text(event.text)}
        if isinstance(event, Undone):
            return {"spare_identities": ()}
        veil = self._veil_trait if isinstance(event, Added | TraitSet) else self._veil
        fields = {key: value if key in hidden else veil(value) for key, value in fields.items()}
        if isinstance(event, Rolled) and "by" in hidden:
            faces = ((), *event.dice.faces[1:])
            fields["dice"] = structs.replace(fields["dice"], faces=faces)
        return fields

    def _veil_text(self, text: str) -> str:
        return "" if _DICE_KEY.search(text) else self._secrets.in_data.mask(text)

    def _veil(self, value: Any) -> Any:
        return _each_text(value, self._veil_text)

    def _veil_trait(self, value: Any) -> Any:
        """A trait in lower case, such as `species=wolf`, names a kind and not a character."""
        return _each_text(value, lambda text: text if text.islower() else self._veil_text(text))

    def character(self, character: CharacterT, number: int) -> CharacterT | None:
        if not self._secrets:
            return character
        if self._secrets.hides(character.name, number):
            return None
        traits, fields = self._ruleset.traits, structs.asdict(character)
        del fields["name"], fields["groups"]
        veiled = {
            key: self._veil_trait(value) if key in traits else self._veil(value)
            for key, value in fields.items()
            if value
        }
        return structs.replace(character, **veiled)

    def glimpse(self, state: AnyState) -> AnyState:
        settings = state.settings
        if getattr(settings, "preset", None):
            settings = structs.replace(settings, preset={})
        state = structs.replace(
            state, settings=settings, seed=0, occurrences={}, spare_identities=()
        )
        if not self._secrets:
            return state
        number = state.entry

        def in_sight(name: str) -> str | None:
            return None if self._secrets.hides(name, number) else name

        return structs.replace(
            state,
            characters=_Sieve(state.characters, lambda who: self.character(who, number)),
            names=_Sieve(state.names, in_sight),
            groups=_Sieve(state.groups, lambda all: dict.fromkeys(filter(in_sight, all)) or None),
            combat=state.combat and self._combat(state.combat, in_sight),
        )

    def _combat(self, combat: Combat, in_sight: Callable[[str], str | None]) -> Combat:
        known, order, places = self._orders
        if known != combat.order:
            order = list(filter(in_sight, combat.order))
            places = list(accumulate((bool(in_sight(name)) for name in combat.order), initial=-1))
            self._orders = list(combat.order), order, places
        turn = SOMEONE if in_sight(combat.turn) is None else combat.turn
        place = places[min(combat.place + 1, len(combat.order))]
        return structs.replace(combat, order=order, turn=turn, place=place)

    def state(self, state: AnyState) -> AnyState:
        state = self.glimpse(state)
        for field in ("characters", "names", "groups"):
            if isinstance(sieve := getattr(state, field), _Sieve):
                setattr(state, field, dict(sieve.passing()))
        return state


class _Sieve(Mapping[str, T]):
    """A mapping whose values are projected as they are read. Those that give None are absent."""

    def __init__(self, source: Mapping[str, T], project: Callable[[T], T | None]) -> None:
        self._source, self._project = source, project

    def __getitem__(self, key: str) -> T:
        value = self._project(self._source[key])
        if value is None:
            raise KeyError(key)
        return value

    def passing(self) -> Iterator[tuple[str, T]]:
        projected = ((key, self._project(value)) for key, value in self._source.items())
        return ((key, value) for key, value in projected if value is not None)

    def __iter__(self) -> Iterator[str]:
        return (key for key, _ in self.passing())

    def __len__(self) -> int:
        return sum(1 for _ in self)


def _only_tells(event: Event) -> bool:
    """Whether it changes nothing and rolls nothing, so that a sheet makes sense without it."""
    return type(event).reduce is Event.reduce and not isinstance(event, Rolled)


def _each_text(value: Any, change: Callable[[str], str]) -> Any:
    """A copy of any value, with every piece of text in it changed."""
    if isinstance(value, str):
        return change(value)
    if type(value) in (tuple, list):
        return type(value)(_each_text(each, change) for each in value)
    if isinstance(value, dict):
        return {_each_text(key, change): _each_text(each, change) for key, each in value.items()}
    if isinstance(value, Struct):
        return structs.replace(
            value, **{key: _each_text(each, change) for key, each in structs.asdict(value).items()}
        )
    return value
