"""A state, with what an audience may not see left out."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import Any, TypeVar

from msgspec import structs

from afflict.engine.ruleset import AnyRuleset
from afflict.engine.secrets import secret_runs
from afflict.events.entry import Entry
from afflict.events.event import AnyState, names_a_character
from afflict.events.marks import waiting_for
from afflict.events.secrets import Secrets, Tenure
from afflict.events.state import Character, CharacterT, Combat, Seat
from afflict.events.wording import folded
from afflict.reading.appearance import without_effects, without_numbers
from afflict.reading.concealed import Concealed
from afflict.reading.stand_ins import SOMEONE

T = TypeVar("T")


class _Filtered(Mapping[str, T]):
    """A mapping whose values are changed as they are read. Those that give None are absent."""

    def __init__(self, source: Mapping[str, T], change: Callable[[T], T | None]) -> None:
        self._source, self._change = source, change

    def __getitem__(self, key: str) -> T:
        value = self._change(self._source[key])
        if value is None:
            raise KeyError(key)
        return value

    def __iter__(self) -> Iterator[str]:
        return (key for key, value in self._source.items() if self._change(value) is not None)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def _all_at_once(source: Mapping[str, T], change: Callable[[T], T | None]) -> Mapping[str, T]:
    pairs = ((key, change(value)) for key, value in source.items())
    return {key: value for key, value in pairs if value is not None}


class StateFilter:
    """`within` is the entry that the state stands in the middle of, if it does."""

    def __init__(
        self, ruleset: AnyRuleset, branch: Concealed, state: AnyState, within: Entry | None = None
    ) -> None:
        self._ruleset, self._state = ruleset, state
        self._concealed = branch.at(within.number if within else state.entry)
        self._marks = list(secret_runs(within.events)) if within else []
        self._shown: dict[str, Any] = {}

    def character(self, who: CharacterT) -> CharacterT | None:
        if who.name not in self._shown:
            self._shown[who.name] = self._character(who)
        shown: CharacterT | None = self._shown[who.name]
        return shown

    def _character(self, who: CharacterT) -> CharacterT | None:
        kept = self._concealed.of(who.name)
        if kept.hidden:
            return None
        effects = self._state.secrets.effects.get(who.name)
        if (effects or self._marks) and self._concealed.keeps_effects(who.name):
            marks = (mark for mark in self._marks if mark.who == who.name)
            who = without_effects(self._ruleset, who, *filter(None, [effects]), *marks)
        who = self._without_hidden_names(who)
        return without_numbers(self._ruleset, who, self._state.settings) if kept.secret else who

    def _without_hidden_names(self, who: CharacterT) -> CharacterT:
        hides, changes = self._concealed.hides, dict[str, Any]()
        for field in _name_fields(type(who), names_declared=self._ruleset.secrecy.names_declared):
            value = getattr(who, field)
            if isinstance(value, str) and hides(value):
                changes[field] = SOMEONE
            elif isinstance(value, tuple | list):
                seen = [each for each in value if not (isinstance(each, str) and hides(each))]
                if len(seen) < len(value):
                    changes[field] = type(value)(seen)
        cover_timer = self._ruleset.secrecy.cover_timer
        if who.timers and any(
            map(cover_timer, who.timers)
        ):  # It outlasts a reveal, and then does nothing.
            changes["timers"] = {k: each for k, each in who.timers.items() if not cover_timer(k)}
        if who.marks and (hidden := {mark.of for mark in who.marks.values() if hides(mark.of)}):
            waits = set(map(waiting_for, hidden))
            changes["indexes"] = [index for index in who.indexes if index not in waits]
            changes["marks"] = {
                key: structs.replace(mark, of=SOMEONE) if mark.of in hidden else mark
                for key, mark in who.marks.items()
            }
        return structs.replace(who, **changes) if changes else who

    def glimpse(self) -> AnyState:
        state = self._state
        left_in_sight = state.secrets.left_in_sight

        def known(name: str) -> str | None:
            return self._in_play(name) or left_in_sight.get(folded(name))

        return self._projected(_Filtered, _Filtered(state.names, known))

    def whole(self) -> AnyState:
        in_play = filter(self._in_play, self._state.characters)
        names = self._state.secrets.left_in_sight | {folded(name): name for name in in_play}
        state = self._projected(_all_at_once, names)
        state.characters = {name: _with_plain_keys(who) for name, who in state.characters.items()}
        state.secrets.tenures = {name: [Tenure(name)] for name in state.characters}
        return state

    def _projected(self, filtered: Callable[[Mapping[str, Any], Any], Any], names: Any) -> AnyState:
        state, cast = self._state, self._state.characters
        settings: dict[str, object] = {
            table: {}
            for table in self._ruleset.secrecy.gm_settings
            if getattr(state.settings, table, None)
        }

        def timed(name: str) -> str | None:
            who = self.character(cast[name])
            return name if who and who.timers else None

        def members(index: str) -> dict[str, None] | None:
            shown = (self.character(cast[name]) for name in state.indexes[index])
            return {who.name: None for who in shown if who and index in who.indexes} or None

        return structs.replace(
            state,
            settings=structs.replace(state.settings, **settings) if settings else state.settings,
            characters=filtered(cast, self.character),
            names=names,
            renamed=filtered(state.renamed, self._in_play),
            timed=filtered(state.timed, timed),
            indexes=filtered(_Keys(state.indexes), members),
            seats=filtered(state.seats, self._seat),
            combat=state.combat and self._combat(state.combat),
            reminders={},
            secrets=Secrets(),
            seed=0,
            occurrences={},
            spare_identities=(),
        )

    def _in_play(self, name: str) -> str | None:
        in_sight = name in self._state.characters and not self._concealed.of(name).hidden
        return name if in_sight else None

    def _seen(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if not self._concealed.of(name).hidden]

    def _seat(self, seat: Seat) -> Seat:
        return Seat(seat.name, self._seen(seat.characters))

    def _numbers(self, initiative: dict[str, int]) -> dict[str, int]:
        of = self._concealed.of
        return {name: initiative[name] for name in self._seen(initiative) if not of(name).secret}

    def _combat(self, combat: Combat) -> Combat:
        seen = self._seen
        if len(seen(combat.order)) == len(combat.order) and not (
            combat.initiative or combat.next_order
        ):
            return combat
        return structs.replace(
            combat,
            order=seen(combat.order),
            turn=SOMEONE if self._concealed.of(combat.turn).hidden else combat.turn,
            place=len(seen(combat.order[: combat.place + 1])) - 1,
            initiative=self._numbers(combat.initiative),
            delaying=seen(combat.delaying),
            next_order=seen(combat.next_order),
            next_initiative=self._numbers(combat.next_initiative),
        )


def _with_plain_keys(who: Character) -> Character:
    """A lasting effect's dice key counts earlier hits, seen or not, so it is given another."""
    changes = {
        field: {row: structs.replace(each, key=f"{who.name}/{row}") for row, each in table.items()}
        for field in who.__struct_fields__
        if isinstance(table := getattr(who, field), dict)
        and "key" in getattr(next(iter(table.values()), None), "__struct_fields__", ())
    }
    return structs.replace(who, **changes) if changes else who


class _Keys(Mapping[str, str]):
    """Each key of a mapping, as its own value."""

    def __init__(self, source: Mapping[str, object]) -> None:
        self._source = source

    def __getitem__(self, key: str) -> str:
        if key not in self._source:
            raise KeyError(key)
        return key

    def __iter__(self) -> Iterator[str]:
        return iter(self._source)

    def __len__(self) -> int:
        return len(self._source)


@cache
def _name_fields(kind: type[Character], *, names_declared: bool) -> list[str]:
    """The fields in which a ruleset's character may name another."""
    own = (field for field in kind.__struct_fields__ if field not in Character.__struct_fields__)
    return [field for field in own if names_a_character(field) or not names_declared]
