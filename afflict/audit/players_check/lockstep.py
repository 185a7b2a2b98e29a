"""Deciding a command again with the dice that the players saw, event by event."""

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from afflict.engine.dice import Result, RollRequest, TypedDice, TypedRoll
from afflict.engine.secrecy import Secrecy
from afflict.events.event import About, Dice, Event, Rolled
from afflict.events.shared import Added, Began
from afflict.reading.shown_events import DICE_NAME


class Diverged(Exception):
    """The rules give `due` where the players were shown `shown`. Either may be nothing."""

    def __init__(self, due: Event | None, shown: Event | None) -> None:
        super().__init__()
        self.due, self.shown = due, shown


class Lockstep(list[Event]):
    """Takes a table's events, and stops before the first that the players were not shown.

    The state then holds just the events that matched, so it never has to be copied.
    """

    def __init__(self, shown: Sequence[Event], secrecy: Secrecy[Any]) -> None:
        self.shown = shown
        self.place = 0
        """How many of the shown events are in the state."""
        self.looked_around = False
        """Whether the rules asked who is near, which the hidden may have answered too."""
        self.keyed_otherwise = False
        self._secrecy = secrecy

    @property
    def upcoming(self) -> Event | None:
        return self.shown[self.place] if self.place < len(self.shown) else None

    def append(self, event: Event) -> None:
        if event.gm_only or event.rule in self._secrecy.gm_rules:
            self.looked_around |= not event.gm_only or isinstance(event, Rolled)
        elif not (self._secrecy.found_nothing(event) and self.upcoming != event):
            shown = self.upcoming
            self.looked_around |= isinstance(event, About) and event.jumps_from() is not None
            if shown is None or type(shown) is not type(event) or differences(event, shown):
                raise Diverged(event, shown)
            if isinstance(event, Rolled) and isinstance(shown, Rolled):
                self.keyed_otherwise |= shown.dice.key not in ("", event.dice.key)
            self.place += 1
        super().append(event)


def differences(due: Event, shown: Event) -> list[str]:
    """The fields in which two events of one kind differ, apart from what players never see."""
    if structs.replace(due, cause=None) == shown:
        return []
    fields = (each for each in due.__struct_fields__ if each not in ("cause", *due.gm_fields))
    return [each for each in fields if not _agree(due, getattr(due, each), getattr(shown, each))]


def as_shown(due: Event, shown: Event | None) -> Event:
    """What the players would have seen of an event, for naming how another differs from it."""
    if shown is None or type(shown) is not type(due):
        return due
    return structs.replace(shown, **{each: getattr(due, each) for each in differences(due, shown)})


def _agree(event: Event, due: Any, shown: Any) -> bool:
    if isinstance(due, Dice) and isinstance(shown, Dice):
        return (due.sides, due.faces, due.called) == (shown.sides, shown.faces, shown.called)
    if isinstance(event, Began) and isinstance(due, dict):
        return bool(shown.items() <= due.items())
    if isinstance(event, Added) and isinstance(due, dict):
        return bool(due | {DICE_NAME: None} == shown | {DICE_NAME: None})
    is_dice_key = isinstance(due, str) and "#" in due and (not shown or "#" in shown)
    return bool(due == shown or is_dice_key)


class ShownDice(TypedDice):
    """The dice that a command gives, and for the rest those that the players were shown."""

    def __init__(self, text: str, lockstep: Lockstep) -> None:
        super().__init__(text)
        self._lockstep = lockstep

    def give(self, request: RollRequest) -> TypedRoll | None:
        lockstep = self._lockstep
        if request.meanings and not isinstance(lockstep.upcoming, Rolled):
            return self._pick(request.meanings)
        later = range(lockstep.place, len(lockstep.shown))
        rolls = (lockstep.shown[place] for place in later)
        dice = next((event.dice for event in rolls if isinstance(event, Rolled)), None)
        typed = super().give(request)
        if isinstance(typed, Result):
            return typed
        if dice is None:
            raise Diverged(None, lockstep.upcoming)
        if dice.called:
            return Result(dice.called.result)
        given = dict(enumerate(typed or ()))
        roll = tuple(given.get(pool) or faces for pool, faces in enumerate(dice.faces))
        if request.misfit(roll):
            raise Diverged(None, lockstep.upcoming)
        return roll

    def _pick(self, meanings: tuple[str, ...]) -> TypedRoll:
        """Players see whom a die picked, and not the die, whose size would count the hidden."""
        self._lockstep.looked_around = True
        picked = getattr(self._lockstep.upcoming, "who", None)
        if picked not in meanings:
            raise Diverged(None, self._lockstep.upcoming)
        return ((meanings.index(picked) + 1,),)
