"""What the players can see, and so whether something hidden could explain a difference."""

from collections.abc import Callable, Sequence
from typing import Any

from afflict.audit.export.players import SEED_CHOSEN
from afflict.audit.players_check.lockstep import Lockstep, differences
from afflict.audit.players_check.record import Line
from afflict.engine.secrecy import Secrecy, is_shared
from afflict.engine.secrets import UNSEEN_CAUSE, UNSEEN_NUMBERS
from afflict.events import combat
from afflict.events.event import About, AnyState, Event, Rolled, character_fields, names_in
from afflict.events.shared import Added, TimerFired, Waited
from afflict.reading.projection import UNSEEN
from afflict.reading.stand_ins import SOMEONE, STAND_INS

VEILED_RULES = frozenset({UNSEEN_CAUSE.id, UNSEEN_NUMBERS.id})

_CONCEALING_WORDS = frozenset({"hidden=yes", "secret=yes", "secret"})
_OPEN_ENDED_WORDS = frozenset({"next", "stop", "stop=yes", UNSEEN, "…"})
"""With one of these, the command alone does not say how much time passes."""


def keeps_time(event: Event) -> bool:
    """A hidden fighter shifts every turn, and a hidden fall can stop a wait."""
    return isinstance(event, Waited | TimerFired) or type(event).__module__ == combat.__name__


def number_lost_or_gained(event: Event) -> tuple[str, int] | None:
    """For a change that its victim would notice, the sheet key and the value before."""
    shift = event.shift() if event.noticed else None
    return (shift[0], shift[1]) if shift and type(shift[1]) is int else None


def start_of(events: Sequence[Event]) -> int | None:
    """When an entry began, if its events say so."""
    if waited := next((event for event in events if isinstance(event, Waited)), None):
        return waited.time_ms - waited.passed_ms
    return events[0].time_ms if events and not keeps_time(events[0]) else None


def _is_a_sign(event: Event) -> bool:
    """Whether an event stands for, or tells of, something concealed."""
    if isinstance(event, STAND_INS) or event.rule in VEILED_RULES:
        return True
    return any(SOMEONE in names_in(event, field) for field in character_fields(type(event)))


def _fall_due_together(due: Event | None, shown: Event | None) -> bool:
    """A secret dose sets a timer again, which changes the order of those due at one instant."""
    if not (isinstance(due, TimerFired) and isinstance(shown, TimerFired)):
        return False
    return due.time_ms == shown.time_ms


def _is_a_gain(event: Event) -> bool:
    _, before, after = event.shift() or ("", None, None)
    return type(before) is int and type(after) is int and after > before


class Sight:
    """`state` gives the players' own state as it stands."""

    def __init__(self, state: Callable[[], AnyState], secrecy: Secrecy[Any]) -> None:
        self.anything_hidden = False
        """Until something is, every difference from the rules is a fault."""
        self.has_signs = False
        """Whether anything concealed has shown itself. A blank entry may be no more than a note."""
        self._state, self._secrecy = state, secrecy
        self._is_open_ended = False
        self._partly_known: set[int] = set()
        """The serials of those who suffer something whose cause or terms the players lack."""

    def take_line(self, line: Line, events: Sequence[Event]) -> None:
        words = line.command.split()
        withheld = line.command != SEED_CHOSEN and not line.nonce
        concealing = not _CONCEALING_WORDS.isdisjoint(words)
        self.anything_hidden |= withheld or concealing
        self._is_open_ended = not _OPEN_ENDED_WORDS.isdisjoint(words)
        self.has_signs |= concealing or any(withheld or _is_a_sign(event) for event in events)
        if "secret=yes" in words:
            # It has been revealed, but entries that were undone still show it as it seemed.
            cast, names = self._state().characters, {getattr(each, "who", "") for each in events}
            self._partly_known.update(cast[name].serial for name in names if name in cast)

    def take_undecided(self, event: Event) -> None:
        """An event that is folded as it was shown, which may be without some of its facts."""
        who = self._state().characters.get(event.who) if isinstance(event, About) else None
        if who and (event.rule == UNSEEN_CAUSE.id or event.gm_fields):
            self._partly_known.add(who.serial)

    def take_misfit(self, event: Event) -> None:
        """An event of the turn order that does not fold, as in a fight that the hidden began."""
        self.has_signs = True
        if who := self._state().characters.get(getattr(event, "who", "")):
            self._partly_known.add(who.serial)

    def sees(self, name: str) -> bool:
        who = self._state().characters.get(name)
        return who is not None and not who.secret

    def knows_fully(self, name: str) -> bool:
        return self.sees(name) and self._state().characters[name].serial not in self._partly_known

    def is_veiled(self, event: Event) -> bool:
        if _is_a_sign(event):
            return True
        if isinstance(event, Added):
            return bool(event.traits.get("secret"))
        fields = character_fields(type(event))
        return not all(self.sees(name) for each in fields for name in names_in(event, each) if name)

    def may_depend_on_the_hidden(self, event: Event) -> bool:
        who = event.who if isinstance(event, About) and not isinstance(event, Added) else ""
        if who and not self.knows_fully(who):
            return True
        return self._may_be_retimed(event) or self.is_veiled(event)

    def _may_be_retimed(self, event: Event) -> bool:
        if isinstance(event, Waited | TimerFired):
            return self._is_open_ended or self._state().combat is not None
        return keeps_time(event)

    def _may_join_a_secret_effect(self, due: Event | None, lockstep: Lockstep) -> bool:
        """An exposure to what someone already suffers in secret is withheld from its beginning."""
        if not isinstance(due, About) or is_shared(type(due)) or not self._secrecy.effect_of(due):
            return False
        return all(getattr(event, "who", None) != due.who for event in lockstep.shown)

    def explains(self, due: Event | None, shown: Event | None, lockstep: Lockstep) -> bool:
        """Whether there is a visible sign of something hidden that bears on a difference."""
        return (
            lockstep.looked_around
            or any(self.may_depend_on_the_hidden(event) for event in (due, shown) if event)
            or bool(self._state().combat and due and shown and due.time_ms != shown.time_ms)
            or any(map(self.is_veiled, lockstep.shown))
            or _fall_due_together(due, shown)
            or self._may_join_a_secret_effect(due, lockstep)
        )

    def is_conceivable(self, due: Event | None, shown: Event | None) -> bool:
        """Whether something hidden could be the reason, though no sign in the entry says so."""
        if isinstance(due, Rolled) or isinstance(shown, Rolled):
            return False
        if due and shown and type(due) is type(shown):
            effects = {self._secrecy.effect_of(each) for each in (due, shown)}
            return self.has_signs and len(effects) > 1
        # A secret dose that changes nothing to notice may still keep a status from ending.
        return self.has_signs or bool(due and due.noticed and not due.notable)

    def rules_out(self, due: Event | None, shown: Event | None, lockstep: Lockstep) -> bool:
        """Whether nothing hidden could have made the one event out of the other."""
        if not self.anything_hidden:
            return True
        if due is None or self.is_veiled(due) or (shown and self.is_veiled(shown)):
            return False
        if shown and type(shown) is type(due):
            fields = differences(due, shown)
            if not {"who", "time_ms", "dice"}.isdisjoint(fields):
                return False
            if _is_a_gain(due) and self.may_depend_on_the_hidden(due):
                return False  # A secret affliction may hold back healing.
            numbers = any(type(getattr(due, field)) is int for field in fields)
            return numbers and (due.noticed or isinstance(due, Rolled))
        # The harm that a roll does to someone in sight is always shown.
        after_a_roll = bool(lockstep) and isinstance(lockstep[-1], Rolled)
        return after_a_roll and number_lost_or_gained(due) is not None
