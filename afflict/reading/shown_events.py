"""An entry's events, with what an audience may not see left out."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import compress, starmap
from operator import itemgetter
from types import NoneType
from typing import Any, NamedTuple, get_args

from msgspec import structs

from afflict.engine.secrecy import Secrecy
from afflict.engine.secrets import UNSEEN_CAUSE, UNSEEN_NUMBERS, KeptSecret, secret_runs
from afflict.events.combat import Delayed
from afflict.events.entry import Entry
from afflict.events.event import About, Dice, Event, Rolled, character_fields, names_in
from afflict.events.seats import Seated
from afflict.events.shared import Added, AmountRolled, Began, RuleChanged, Spared
from afflict.events.wording import folded
from afflict.reading.concealed import IN_SIGHT, ConcealedAt
from afflict.reading.stand_ins import SOMEONE, Assailed, Beset, Glimpsed

_PLAIN_TRAITS = ("secret", "group")
_SHARED_EVENTS = ("afflict.events.", "afflict.engine.")


class _Shape(NamedTuple):
    """The fields of a kind of event, by what they may give away."""

    others: tuple[str, ...]
    """Those that name characters, apart from `who`."""
    texts: tuple[str, ...]
    dice: tuple[str, ...]
    numberless: bool
    only_tells: bool
    """Whether it changes no state."""


@cache
def _shape(kind: type[Event], *, names_declared: bool) -> _Shape:
    named = character_fields(kind)
    facts = [
        field
        for field in structs.fields(kind)
        if field.name not in (*Event.__struct_fields__, *named)
    ]
    texts = tuple(field.name for field in facts if _may_hold(field.type, str))
    if not names_declared and not kind.__module__.startswith(_SHARED_EVENTS):
        named += texts
    return _Shape(
        tuple(field for field in named if field != "who"),
        texts,
        tuple(field.name for field in facts if _may_hold(field.type, Dice)),
        kind.numberless or not facts,
        kind.reduce is Event.reduce,
    )


def _may_hold(hint: object, kind: type) -> bool:
    return hint is kind or any(_may_hold(part, kind) for part in get_args(hint))


def is_gm_setting(key: str, secrecy: Secrecy[Any]) -> bool:
    return key.partition(".")[0] in secrecy.gm_settings


class EventFilter(Sequence[Event | None]):
    """An entry's events at their stored indexes, each as it may be seen or else None."""

    def __init__(
        self,
        entry: Entry,
        concealed: ConcealedAt,
        secrecy: Secrecy[Any],
        seat: str | None,
        *,
        sealed: bool,
    ) -> None:
        self._entry, self.concealed, self._secrecy = entry, concealed, secrecy
        self._seat = seat and folded(seat)
        self._sealed = sealed
        self._secret_runs = sorted(
            run
            for mark in secret_runs(entry.events)
            if concealed.keeps_effects(mark.who)
            for run in mark.runs
        )

    def __len__(self) -> int:
        return len(self._entry.events)

    def __iter__(self) -> Iterator[Event | None]:
        return starmap(self.show, enumerate(self._entry.events))

    def __getitem__(self, index: Any) -> Any:
        place = range(len(self))[index]
        if isinstance(place, range):
            return [self[each] for each in place]
        return self.show(place, self._entry.events[place])

    def is_secret(self, index: int) -> bool:
        """Whether the event at an index belongs to an effect that has not been revealed."""
        place = bisect_right(self._secret_runs, index, key=itemgetter(0))
        return bool(place) and index < self._secret_runs[place - 1][1]

    def concealed_others(self, event: Event) -> list[str]:
        """The fields in which an event names someone hidden, or the secret one who acts."""
        concealed, fields = self.concealed, []
        for field in _shape(type(event), names_declared=self._secrecy.names_declared).others:
            for name in names_in(event, field):
                if concealed.hides(name) or (field == "by" and concealed.of(name).secret):
                    fields.append(field)
                    break
        return fields

    def show(self, index: int, event: Event) -> Event | None:
        """The event as it may be seen, a stand-in for it, or None."""
        subject = self.concealed.of(event.who) if isinstance(event, About) else IN_SIGHT
        if subject.hidden:
            return None
        # Withheld events leave no gap, so the addresses in `cause` no longer hold.
        changes: dict[str, Any] = {"cause": None}
        if self._secret_runs and self.is_secret(index):
            if event.noticed:
                changes |= _emptied(event, event.cause_fields) | {"rule": UNSEEN_CAUSE.id}
            elif cover := self._secrecy.cover_story(event):
                event = structs.replace(cover, time_ms=event.time_ms)
            else:
                return None
        if self._is_for_others(event):
            return None
        shape = _shape(type(event), names_declared=self._secrecy.names_declared)
        if event.gm_fields:
            changes |= _emptied(event, event.gm_fields)
        for field in shape.dice:
            if isinstance(dice := getattr(event, field), Dice):
                changes[field] = structs.replace(dice, key=self._key(dice.key, event))
        for field in shape.texts:
            text = getattr(event, field)
            if isinstance(text, str) and "#" in text and self._is_dice_key(field, text, event):
                changes.setdefault(field, self._key(text, event))
        if isinstance(event, Began):
            settings = event.settings.items()
            changes["settings"] = {k: v for k, v in settings if not is_gm_setting(k, self._secrecy)}
        shown: Event | None = structs.replace(event, **changes)
        if shown and shape.others and (fields := self.concealed_others(shown)):
            shown = self._without_others(shown, fields, shape)
        return _without_numbers(shown) if shown and subject.secret else shown

    def _is_for_others(self, event: Event) -> bool:
        if event.gm_only or event.rule in self._secrecy.gm_rules:
            return True
        if isinstance(event, RuleChanged):
            return is_gm_setting(event.key, self._secrecy)
        if isinstance(event, AmountRolled) and not event.who:
            return self._entry.events[-1].gm_only and not isinstance(
                self._entry.events[-1], KeptSecret
            )
        if isinstance(event, Spared) and not self._secrecy.names_declared:
            return self._involves_the_hidden  # Its reason is free text, and may name them.
        seat = event.for_seat()
        return seat is not None and folded(seat) != self._seat

    @cached_property
    def _involves_the_hidden(self) -> bool:
        return any(
            self.concealed_others(event)
            or (
                event.cause is None and isinstance(event, About) and self.concealed.hides(event.who)
            )
            for event in self._entry.events
        )

    def _without_others(self, event: Event, fields: Sequence[str], shape: _Shape) -> Event | None:
        hides = self.concealed.hides
        hidden = [field for field in fields if any(map(hides, names_in(event, field)))]
        if isinstance(event, Delayed):
            return None
        if isinstance(event, About) and _tells_only_of(event, fields, shape):
            if hidden:
                return Beset(event.who, time_ms=event.time_ms, rule=event.rule)
            (actor,) = names_in(event, "by")
            return Assailed(event.who, actor, time_ms=event.time_ms, rule=event.rule)
        changes = _emptied(event, [each for each in event.cause_fields if each != "by"])
        for field in hidden:
            names = getattr(event, field)
            if isinstance(names, str):
                changes[field] = SOMEONE
                continue
            seen = [not (isinstance(name, str) and hides(name)) for name in names]
            least = 0 if isinstance(event, About | Seated) else 1 if field == "order" else 2
            if sum(seen) < least:
                return None
            items = names.items() if isinstance(names, dict) else names
            changes[field] = type(names)(compress(items, seen))
        if isinstance(event, Rolled) and "by" in fields:
            # Which rule decided a contest may depend on the faces, as it does for a tie.
            changes |= {"dice": _without_first_pool(event.dice), "rule": UNSEEN_NUMBERS.id}
        return structs.replace(event, **changes)

    def _is_dice_key(self, field: str, text: str, event: Event) -> bool:
        if field == "key" or (isinstance(event, Rolled) and event.dice.key.startswith(text)):
            return True
        return any(text.startswith(f"{kind}#") for kind, _ in self._entry.identities)

    def _key(self, key: str, event: Event) -> str:
        """Players need a key to check a sealed die. It names a target, who must be in sight."""
        if not self._sealed or not isinstance(event, About):
            return ""
        target = key.rpartition("#")[0].partition(" ")[2]
        keyed_as = self.concealed.branch.dice_names
        seen = (event.who, *self._targets)
        names = {folded(each) for name in seen for each in (name, keyed_as.get(name, name))}
        if self._secrecy.names_declared:
            return key if any(f"{target} ".startswith(f"{name} ") for name in names) else ""
        return key if target in names else ""

    @cached_property
    def _targets(self) -> list[str]:
        if not self._entry.identity:
            return []
        own = (each for each in self._entry.events if each.cause is None)
        names = (each.who for each in own if isinstance(each, About))
        return [name for name in names if not self.concealed.hides(name)]


def _tells_only_of(event: Event, fields: Sequence[str], shape: _Shape) -> bool:
    """Whether it only tells of someone concealed, or cannot be told without their dice."""
    if isinstance(event, Rolled):
        return "by" in fields and not event.tells_unseen_dice
    return shape.only_tells


def _without_numbers(event: Event) -> Event | None:
    """What is left of an event about a secret character."""
    assert isinstance(event, About)
    if isinstance(event, Added):
        traits = {key: value for key, value in event.traits.items() if key in _PLAIN_TRAITS}
        return structs.replace(event, traits=traits | {"secret": True})
    if _shape(type(event), names_declared=True).numberless:
        return event
    text = event.tell_without_numbers()
    return (
        Glimpsed(event.who, text, time_ms=event.time_ms, rule=UNSEEN_NUMBERS.id) if text else None
    )


def _without_first_pool(dice: Dice) -> Dice:
    typed = dice.typed
    if dice.called:
        typed = structs.replace(dice.called, pools=(0, *dice.called.pools[1:]))
    else:
        typed = (False, *dice.thrown[1:])
    return structs.replace(dice, faces=((), *dice.faces[1:]), typed=typed)


def _emptied(event: Event, fields: Sequence[str]) -> dict[str, Any]:
    values = ((field, getattr(event, field)) for field in fields)
    return {
        field: None if _is_optional(type(event), field) else type(value)()
        for field, value in values
    }


@cache
def _is_optional(kind: type[Event], field: str) -> bool:
    return any(
        each.name == field and _may_hold(each.type, NoneType) for each in structs.fields(kind)
    )
