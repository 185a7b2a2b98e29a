"""The players' projection: no seed, and no hidden character's name, sheet or dice."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate, compress, repeat
from typing import Any

from msgspec import structs

from afflict.engine.history.reader import History
from afflict.engine.language.parser import split_rolls
from afflict.engine.language.refusals import Refused
from afflict.engine.language.words import split_pair, unquoted
from afflict.events.combat import CombatStarted
from afflict.events.entry import Entry
from afflict.events.errors import AfflictError, LogError
from afflict.events.event import About, AnyState, Dice, Event, Rolled
from afflict.events.pages import Page, each_page
from afflict.events.shared import Added, Began, Noted, RuleChanged, Seeded, TraitSet, Undone
from afflict.events.state import CharacterT, Combat
from afflict.reading.involvement import name_fields, names_in
from afflict.reading.players.copies import Sieve, each_text
from afflict.reading.players.mentions import SOMEONE
from afflict.reading.players.preset_uses import PresetUses
from afflict.reading.players.secrets import Secrets
from afflict.reading.projection import Projection

UNSEEN = "(unseen)"
OUT_OF_VIEW = "that concerns nobody whom the players can see"

_DICE_KEY = re.compile(r"#[0-9]+/")
_PRESET = "preset."
"""A preset is the sheet of someone who may yet be added hidden."""


class Beset(About, tag="beset"):
    """Stands for what a hidden character does to someone in sight."""

    def tell(self) -> str:
        return f"Something unseen strikes {self.who}."


class PlayersProjection(Projection):
    def __init__(self, histories: Sequence[History]) -> None:
        self._ruleset = histories[0].ruleset
        self._secrets = Secrets(histories)
        self._presets = PresetUses(histories[0])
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
        elif 'no preset "' in message:
            shown = type(error)("no such preset")
        else:
            return error
        shown.where = self.text(error.where)
        return shown

    def entry(self, entry: Entry) -> Entry:
        involved: set[type[Event]] = set()

        def in_sight(page: Sequence[Event]) -> Page:
            hidden = [self._hidden_fields(event, entry.number) for event in page]
            involved.update(map(type, compress(page, hidden)))
            return tuple(filter(None, map(self._event, page, hidden, repeat(entry.number))))

        events = each_page(entry.events, in_sight)
        return structs.replace(
            entry,
            branch=self.text(entry.branch),
            command=self._command(entry, involved) if events or not entry.events else UNSEEN,
            author=self.text(entry.author),
            events=events,
            identity=None,
            request=None,
            seed=None,
        )

    def _command(self, entry: Entry, involved: set[type[Event]]) -> str:
        """`involved` are the kinds of its events that name someone hidden."""
        verb, _, rest = entry.command.partition(" ")
        if entry.events and isinstance(entry.events[0], Noted):
            return f"{verb} {self.text(rest)}"
        if self._presets.named_by(entry):
            return f"{verb} …"
        if not self._secrets and _PRESET not in rest:
            return entry.command
        words, rolls = split_rolls(rest)
        mentions = self._secrets.in_prose if involved else self._secrets.in_data
        if (
            Added in involved  # One of a pack is still hidden.
            or mentions.found_in(" ".join(words))
            or any(self._gives_away(word, entry.number, bool(involved)) for word in words)
        ):
            return f"{verb} …"
        if rolls and any(issubclass(kind, Rolled) for kind in involved):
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
        hidden, hides = [], self._secrets.hides
        for field in name_fields(type(event)) if self._secrets else ():
            for name in names_in(event, field):
                if hides(name, number):
                    hidden.append(field)
                    break
        return hidden

    def event(self, event: Event, number: int) -> Event | None:
        return self._event(event, self._hidden_fields(event, number), number)

    def _event(self, event: Event, hidden: list[str], number: int) -> Event | None:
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
            if "who" in hidden:
                return None
            if hidden and isinstance(event, About) and _is_withheld(event, hidden):
                return Beset(event.who, time_ms=event.time_ms, rule=event.rule)
            changes = self._veiled_fields(event, hidden, number) | changes
            if not isinstance(event, About | CombatStarted) and any(
                len(changes[field]) < 2 for field in hidden
            ):
                return None
        # Withheld events leave no gap, so the addresses in `cause` no longer hold.
        return structs.replace(event, **changes, cause=None)

    def _veiled_fields(self, event: Event, hidden: list[str], number: int) -> dict[str, Any]:
        if isinstance(event, Noted):
            return {"text": self.text(event.text)}
        if isinstance(event, Undone):
            return {"spare_identities": ()}
        veil = self._veil_trait if isinstance(event, Added | TraitSet) else self._veil
        fields: dict[str, Any] = {}
        for field in _other_fields(type(event)):
            value = getattr(event, field)
            if isinstance(value, Dice):
                faces = ((), *value.faces[1:]) if "by" in hidden else value.faces
                fields[field] = Dice("", value.sides, faces, value.typed)
            elif not isinstance(value, int):
                fields[field] = veil(value)
        for field in hidden:
            names = getattr(event, field)
            in_sight = (name for name in names if not self._secrets.hides(name, number))
            fields[field] = SOMEONE if isinstance(names, str) else tuple(in_sight)
        return fields

    def _veil_text(self, text: str) -> str:
        return "" if _DICE_KEY.search(text) else self._secrets.in_data.mask(text)

    def _veil(self, value: Any) -> Any:
        return each_text(value, self._veil_text)

    def _veil_trait(self, value: Any) -> Any:
        """A trait in lower case, such as `species=wolf`, names a kind and not a character."""
        return each_text(value, lambda text: text if text.islower() else self._veil_text(text))

    def character(self, character: CharacterT, number: int) -> CharacterT | None:
        if not self._secrets:
            return character
        if self._secrets.hides(character.name, number):
            return None
        traits, fields = self._ruleset.traits, structs.asdict(character)
        del fields["name"], fields["indexes"]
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
            state, settings=settings, seed=0, occurrences={}, spare_identities=(), left_in_sight={}
        )
        if not self._secrets:
            return state
        number = state.entry

        def in_sight(name: str) -> str | None:
            return None if self._secrets.hides(name, number) else name

        return structs.replace(
            state,
            characters=Sieve(state.characters, lambda who: self.character(who, number)),
            names=Sieve(state.names, in_sight),
            timed=Sieve(state.timed, in_sight),
            indexes=Sieve(state.indexes, lambda all: dict.fromkeys(filter(in_sight, all)) or None),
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
        for field in ("characters", "names", "timed", "indexes"):
            if isinstance(sieve := getattr(state, field), Sieve):
                setattr(state, field, dict(sieve.passing()))
        return state


@cache
def _other_fields(kind: type[Event]) -> list[str]:
    known = {*Event.__struct_fields__, *name_fields(kind)}
    return [field for field in kind.__struct_fields__ if field not in known]


def _is_withheld(event: Event, hidden: list[str]) -> bool:
    """Whether it only tells of someone hidden, or cannot be told without their dice."""
    if isinstance(event, Rolled):
        return "by" in hidden and not event.tells_unseen_dice
    return type(event).reduce is Event.reduce
