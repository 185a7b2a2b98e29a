"""An entry's events, with what an audience may not see left out."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, starmap
from operator import itemgetter
from typing import Any

from msgspec.structs import replace

from afflict.engine.secrecy import Secrecy
from afflict.engine.secrets import UNSEEN_CAUSE, UNSEEN_NUMBERS, KeptSecret, secret_runs
from afflict.events.combat import Delayed, InitiativeSet
from afflict.events.entry import Entry
from afflict.events.event import About, Dice, Event, Rolled, names_in
from afflict.events.seats import Seated
from afflict.events.shared import Added, AmountRolled, Began, RuleChanged, Spared
from afflict.events.wording import folded
from afflict.reading.concealed import ConcealedAt
from afflict.reading.event_shapes import SHAPES, Shape, emptied
from afflict.reading.stand_ins import SOMEONE, Assailed, Beset, Glimpsed
from afflict.reading.stretches import IN_SIGHT

DICE_NAME = "dice_as"
"""This trait is withheld, since it may be there only because someone hidden had the name before."""
_PLAIN_TRAITS = ("secret", "group")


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
        self._shapes = SHAPES[secrecy.names_declared]
        self._secret_runs: list[tuple[int, int]] = []
        if entry.events and type(entry.events[-1]) is KeptSecret:
            marks = (
                each for each in secret_runs(entry.events) if concealed.keeps_effects(each.who)
            )
            self._secret_runs = sorted(run for mark in marks for run in mark.runs)
        self.own: dict[int, tuple[Event, Event | None]] = {}
        """Of the events shown so far, those with no cause: as they are stored, and as shown."""
        self.intact = True
        """Whether each of those is shown as it is, and is about nobody secret."""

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

    def is_the_gms_rule(self, event: Event) -> bool:
        return event.rule in self._secrecy.gm_rules

    def is_idle_remedy(self, event: Event) -> bool:
        """While anyone has a secret effect, a remedy that finds nothing is withheld.

        So is one that acts on a secret effect, and the players must not tell the two apart.
        """
        after = self.concealed.branch.secret_effects_after
        return self._entry.number > after and self._secrecy.found_nothing(event)

    def concealed_others(self, event: Event) -> list[str]:
        """The fields in which an event names someone hidden, or the secret one who acts."""
        concealed, fields = self.concealed, []
        for field in self._shapes[type(event)].others:
            for name in names_in(event, field):
                if concealed.hides(name) or (field == "by" and concealed.of(name).secret):
                    fields.append(field)
                    break
        return fields

    def show(self, index: int, event: Event) -> Event | None:
        """The event as it may be seen, a stand-in for it, or None."""
        shown = self._show(index, event)
        if event.cause is None:
            self.own[index] = event, shown
            self.intact &= shown is event
        return shown

    def _show(self, index: int, event: Any) -> Event | None:
        shape = self._shapes[type(event)]
        subject = self.concealed.of(event.who) if shape.about else IN_SIGHT
        if subject.hidden:
            return None
        if self._secret_runs and self.is_secret(index):
            if event.noticed:
                event = replace(event, **emptied(event, event.cause_fields), rule=UNSEEN_CAUSE.id)
            elif cover := self._secrecy.cover_story(event):
                event, shape = replace(cover, time_ms=event.time_ms), self._shapes[type(cover)]
            else:
                return None
        if event.rule in self._secrecy.gm_rules:
            return None
        if not shape.plain and (event := self._without_the_gms_own(event, shape)) is None:
            return None
        # Withheld events leave no gap, so the addresses in `cause` no longer hold.
        shown: Event | None = event if event.cause is None else replace(event, cause=None)
        if shape.others and (fields := self.concealed_others(event)):
            if event.cause and isinstance(event, Rolled) and _tells_only_of(event, fields, shape):
                return None  # The stand-in for its cause has already said who strikes.
            shown = self._without_others(replace(event, cause=None), fields, shape)
        if subject.secret and shown is not None:
            self.intact &= event.cause is not None
            return _without_numbers(shown, self._shapes[type(shown)])
        return shown

    def _without_the_gms_own(self, event: Event, shape: Shape) -> Event | None:
        """Takes out what is not for this audience, whoever the event is about."""
        if shape.special:
            if event.gm_only or self._is_for_others(event):
                return None
            if changes := self._gms_own(event):
                event = replace(event, **changes)
        for field in shape.texts:
            text = getattr(event, field)
            if type(text) is str and "#" in text and self._is_dice_key(field, text, event):
                event = replace(event, **{field: self._key(text, event)})
        for field in shape.dice:
            dice = getattr(event, field)
            if type(dice) is Dice and not self._key(dice.key, event):
                event = replace(event, **{field: replace(dice, key="")})
        return event

    def _gms_own(self, event: Event) -> dict[str, Any]:
        """The changes that take out of an event what only the GM sees."""
        if isinstance(event, Began):
            settings = event.settings.items()
            return {"settings": {k: v for k, v in settings if not is_gm_setting(k, self._secrecy)}}
        if isinstance(event, Added) and DICE_NAME in event.traits:
            return {"traits": {k: v for k, v in event.traits.items() if k != DICE_NAME}}
        return emptied(event, event.gm_fields)

    def _is_for_others(self, event: Event) -> bool:
        if isinstance(event, RuleChanged):
            return is_gm_setting(event.key, self._secrecy)
        if isinstance(event, AmountRolled):
            # These dice are a reminder's, or else belong to whoever acts.
            last = self._entry.events[-1]
            reminder = last.gm_only and not isinstance(last, KeptSecret)
            return self._has_a_concealed_actor if event.who else reminder
        if self.is_idle_remedy(event):
            return True
        if isinstance(event, Spared) and not self._secrecy.names_declared:
            return self._involves_the_concealed  # Its reason is free text, and may name them.
        seat = event.for_seat()
        return seat is not None and folded(seat) != self._seat

    @cached_property
    def _has_a_concealed_actor(self) -> bool:
        return any("by" in self.concealed_others(event) for event in self._entry.events)

    @cached_property
    def _involves_the_concealed(self) -> bool:
        events = self._entry.events
        own = (each for each in events if each.cause is None and isinstance(each, About))
        hides = self.concealed.hides
        return any(map(self.concealed_others, events)) or any(hides(each.who) for each in own)

    def _without_others(self, event: Event, fields: Sequence[str], shape: Shape) -> Event | None:
        hides = self.concealed.hides
        hidden = [field for field in fields if any(map(hides, names_in(event, field)))]
        if isinstance(event, Delayed):
            return None
        if isinstance(event, About) and _tells_only_of(event, fields, shape):
            if hidden:
                return Beset(event.who, time_ms=event.time_ms, rule=event.rule)
            (actor,) = names_in(event, "by")
            return Assailed(event.who, actor, time_ms=event.time_ms, rule=event.rule)
        changes = emptied(event, [each for each in event.cause_fields if each != "by"])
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
        return replace(event, **changes)

    def _is_dice_key(self, field: str, text: str, event: Event) -> bool:
        if field == "key" or (isinstance(event, Rolled) and event.dice.key.startswith(text)):
            return True
        return any(text.startswith(f"{kind}#") for kind, _ in self._entry.identities)

    def _key(self, key: str, event: Event) -> str:
        """Players need a key to check a sealed die. It names a target, who must be in sight."""
        if not self._sealed or not isinstance(event, About):
            return ""
        if not event.who:
            return key
        target = key.rpartition("#")[0].partition(" ")[2]
        if self._is_keyed_on(target, event.who):
            return key
        if any(self._is_keyed_on(target, name) for name in self._targets):
            return key
        # Someone who was renamed and then left has no sheet to say what their dice were called.
        have_left = map(self.concealed.branch.left_in_sight, (target.partition(" ")[0], event.who))
        is_known = self._secrecy.names_declared and all(have_left)
        return key if is_known and not self._involves_the_concealed else ""

    def _is_keyed_on(self, target: str, name: str) -> bool:
        """`target` is a character's name, which a built-in ruleset may follow with more words."""
        for each in (name, self.concealed.branch.dice_names.get(name, name)):
            start = folded(each)
            if target == start or (self._secrecy.names_declared and target.startswith(f"{start} ")):
                return True
        return False

    @cached_property
    def _targets(self) -> list[str]:
        if not self._entry.identity:
            return []
        own = (each for each in self._entry.events if each.cause is None)
        names = (each.who for each in own if isinstance(each, About))
        return [name for name in names if not self.concealed.hides(name)]


def _tells_only_of(event: Event, fields: Sequence[str], shape: Shape) -> bool:
    """Whether it only tells of someone concealed, or cannot be told without their dice."""
    if isinstance(event, Rolled):
        return "by" in fields and not event.tells_unseen_dice
    return shape.only_tells


def _without_numbers(event: Event, shape: Shape) -> Event | None:
    """What is left of an event about a secret character."""
    assert isinstance(event, About)
    if isinstance(event, Added):
        traits = {key: value for key, value in event.traits.items() if key in _PLAIN_TRAITS}
        return replace(event, traits=traits | {"secret": True})
    if shape.numberless and not isinstance(event, InitiativeSet):
        return event
    text = event.tell_without_numbers()
    return (
        Glimpsed(event.who, text, time_ms=event.time_ms, rule=UNSEEN_NUMBERS.id) if text else None
    )


def _without_first_pool(dice: Dice) -> Dice:
    typed = dice.typed
    if dice.called:
        typed = replace(dice.called, pools=(0, *dice.called.pools[1:]))
    else:
        typed = (False, *dice.thrown[1:])
    return replace(dice, faces=((), *dice.faces[1:]), typed=typed)
