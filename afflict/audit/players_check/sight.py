"""What the players can see, and so whether something hidden could explain a difference."""

from collections.abc import Callable

from afflict.audit.export.players import SEED_CHOSEN
from afflict.audit.players_check.lockstep import Lockstep, differences
from afflict.audit.players_check.record import Line
from afflict.engine.secrets import UNSEEN_CAUSE, UNSEEN_NUMBERS
from afflict.events import combat
from afflict.events.event import About, AnyState, Event, Rolled, character_fields, names_in
from afflict.events.shared import TimerFired, Waited
from afflict.reading.stand_ins import STAND_INS

VEILED_RULES = frozenset({UNSEEN_CAUSE.id, UNSEEN_NUMBERS.id})

_CONCEALING_WORDS = frozenset({"hidden=yes", "secret=yes", "secret"})


def keeps_time(event: Event) -> bool:
    """A hidden fighter shifts every turn, and a hidden fall can stop a wait."""
    return isinstance(event, Waited | TimerFired) or type(event).__module__ == combat.__name__


def number_lost_or_gained(event: Event) -> tuple[str, int] | None:
    """For a change that its victim would notice, the sheet key and the value before."""
    shift = event.shift() if event.noticed else None
    return (shift[0], shift[1]) if shift and type(shift[1]) is int else None


class Sight:
    """`state` gives the players' own state as it stands."""

    def __init__(self, state: Callable[[], AnyState]) -> None:
        self.anything_hidden = False
        """Until something is, every difference from the rules is a fault."""
        self._state = state
        self._partly_known: set[int] = set()
        """The serials of those who suffer something whose cause or terms the players lack."""

    def take_line(self, line: Line) -> None:
        withheld = line.command != SEED_CHOSEN and not line.nonce
        self.anything_hidden |= withheld or not _CONCEALING_WORDS.isdisjoint(line.command.split())

    def take_undecided(self, event: Event) -> None:
        """An event that is folded as it was shown, which may be without some of its facts."""
        who = self._state().characters.get(event.who) if isinstance(event, About) else None
        if who and (event.rule == UNSEEN_CAUSE.id or event.gm_fields):
            self._partly_known.add(who.serial)

    def sees(self, name: str) -> bool:
        who = self._state().characters.get(name)
        return who is not None and not who.secret

    def knows_fully(self, name: str) -> bool:
        return self.sees(name) and self._state().characters[name].serial not in self._partly_known

    def is_veiled(self, event: Event) -> bool:
        if isinstance(event, STAND_INS) or event.rule in VEILED_RULES:
            return True
        fields = character_fields(type(event))
        return not all(self.sees(name) for each in fields for name in names_in(event, each) if name)

    def may_depend_on_the_hidden(self, event: Event) -> bool:
        if isinstance(event, About) and event.who and not self.knows_fully(event.who):
            return True
        return keeps_time(event) or self.is_veiled(event)

    def explains(self, due: Event | None, shown: Event | None, lockstep: Lockstep) -> bool:
        """Whether there is a visible sign of something hidden that bears on a difference."""
        return (
            lockstep.looked_around
            or any(self.may_depend_on_the_hidden(event) for event in (due, shown) if event)
            or (due is not None and shown is not None and due.time_ms != shown.time_ms)
            or any(map(self.is_veiled, lockstep.shown))
        )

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
            numbers = any(type(getattr(due, field)) is int for field in fields)
            return numbers and (due.noticed or isinstance(due, Rolled))
        # The harm that a roll does to someone in sight is always shown.
        after_a_roll = bool(lockstep) and isinstance(lockstep[-1], Rolled)
        return after_a_roll and number_lost_or_gained(due) is not None
