"""What a ruleset says about keeping its numbers and its effects from the players."""

from functools import cache
from typing import ClassVar, Generic, get_type_hints

from msgspec import structs

from afflict.engine.language.keys import find_marker
from afflict.engine.language.kinds import Kind
from afflict.engine.table import NOTHING_TO_DO
from afflict.events.event import Event
from afflict.events.shared import Spared
from afflict.events.state import Character, CharacterT

_ENGINE_PACKAGES = ("afflict.events.", "afflict.engine.")


def is_shared(kind: type[Event]) -> bool:
    """Whether a kind of event is the engine's own, and no ruleset's."""
    return kind.__module__.startswith(_ENGINE_PACKAGES)


class Secrecy(Generic[CharacterT]):
    """These defaults know nothing of the ruleset, so they withhold more than they need to."""

    names_declared: ClassVar[bool] = False
    """Whether events name characters only in their character fields, and never in other text."""
    gm_settings: ClassVar[tuple[str, ...]] = ("preset",)
    """The tables of settings that only the GM sees."""
    gm_rules: ClassVar[tuple[str, ...]] = ()
    """The ids of rules whose events only the GM sees, since they depend on who is hidden."""
    plain_fields: ClassVar[tuple[str, ...]] = ()
    """The fields of a secret character that anyone can see."""
    plain_timers: ClassVar[tuple[str, ...]] = ()
    """The timers of what anyone can see, such as a fire, which a secret cause does not hide."""
    remedied_keys: ClassVar[tuple[str, ...]] = ()
    """The sheet keys under which a remedy may find a secret effect."""
    felt_keys: ClassVar[tuple[str, ...]] = ()
    """The sheet keys that show a secret effect to its victim, though no event sets them."""

    def found_nothing(self, event: Event) -> bool:
        """Whether an event says that a remedy, which might have met a secret effect, met none."""
        if not isinstance(event, Spared) or event.rule != NOTHING_TO_DO.id:
            return False
        return any(key.startswith(self.remedied_keys) for key in event.keys)

    def conditions(self, character: CharacterT) -> list[str] | None:
        """A secret character's conditions. By default, the ruleset's that hold no number."""
        return None

    def effect_of(self, event: Event) -> str | None:
        """A name for the lasting effect on `event.who` that an event is part of, if any.

        By default, all that the ruleset does to someone counts as one effect.
        """
        return None if is_shared(type(event)) else "effect"

    def begins(self, event: Event) -> bool:
        """Whether an event starts its effect, and does not act on one that was there before."""
        return True

    def lasts(self, character: CharacterT, effect: str) -> bool:
        """Whether a secret effect is still on someone."""
        return True

    def remove(self, character: CharacterT, effect: str) -> None:
        """Take a secret effect off the players' copy of someone, leaving what they would notice.

        By default, every field that only events change goes back to what it was at first.
        """
        blank = type(character)()
        for field in _changed_by_events(type(character)):
            setattr(character, field, getattr(blank, field))

    def cover_story(self, event: Event) -> Event | None:
        """What the players are shown in place of a secret event, if anything."""
        return None

    def cover_timer(self, key: str) -> str:
        """For a timer that only drives a cover story: the timer that the players take it for."""
        return ""


@cache
def _changed_by_events(kind: type[Character]) -> list[str]:
    hints = get_type_hints(kind, include_extras=True)
    own = (each.name for each in structs.fields(kind))
    return [
        field
        for field in own
        if field not in Character.__struct_fields__ and not find_marker(hints[field], Kind)
    ]
