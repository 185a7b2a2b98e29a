"""The table: all that a rule can see and do while one command is decided."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Generic

from msgspec.structs import replace

from afflict.engine.dice import Result, RollRequest, TypedDice, seeded_faces, seeded_pools
from afflict.engine.language import limits
from afflict.engine.language.late import DiceExpression
from afflict.engine.language.refusals import CannotAct, LimitExceeded, RollNeeded
from afflict.engine.rule import Rule, Source, TimerKind
from afflict.events.calendar import ReminderDue, ReminderSet
from afflict.events.daytime import next_time, time_of_day
from afflict.events.entry import FORMAT
from afflict.events.event import Called, Dice, Event
from afflict.events.seals import is_unseen, sealed_key
from afflict.events.shared import Forced, Spared, TimerAimed, TimerCancelled, TimerFired, TimerSet
from afflict.events.state import CharacterT, Identity, Ref, Reminder, SettingsT, State, Timer
from afflict.events.wording import DAY_MS, folded

if TYPE_CHECKING:
    from afflict.engine.clock import Clock

FORCE = Rule("force", "The GM may allow an action that the rules would refuse.", Source.GM)
NOTHING_TO_DO = Rule(
    "nothing_to_do", "A remedy with nothing to act on changes nothing.", Source.RULING
)
REMINDER = Rule("reminder", "A reminder is told to the GM when it is due.", Source.TABLE)


def next_identity(kind: str, occurrences: dict[str, int], spares: tuple[Identity, ...]) -> Identity:
    for spare in reversed(spares):
        if spare[0] == kind:
            return spare
    return kind, occurrences.get(kind, 0) + 1


class Table(Generic[CharacterT, SettingsT]):
    """Rules read `state` and change it only through `emit`."""

    def __init__(
        self,
        ruleset: Any,
        state: State[CharacterT, SettingsT],
        clock: "Clock",
        events: list[Event],
        number: int,
        dice: TypedDice,
        kept: Sequence[Identity] = (),
        format: int = FORMAT,
    ) -> None:
        self.ruleset = ruleset
        """The `Ruleset`, which is built on this class and so cannot be named here."""
        self.state = state
        self.settings = state.settings
        self.events = events
        self.format = format
        """That of the entry being decided. An old one is decided as it was when it was written."""
        self.identities: dict[str, Identity] = {}
        self.clock = clock
        self.in_secret = False
        """Whether the command was given with `secret=yes`."""
        self._unseen_identities: set[str] = set()
        self._number = number
        self._dice = dice
        self._kept = kept
        self._dice_rolled = self._examined = 0
        self.alarmed = False

    @property
    def now_ms(self) -> int:
        return self.clock.now

    def __getitem__(self, name: str) -> CharacterT:
        return self.state.characters[name]

    def emit(self, event: Event, rule: Rule, cause: Ref | None = None) -> Ref:
        """Make it happen. Give what comes back as the `cause` of whatever follows from it."""
        index = len(self.events)
        if index == limits.EVENTS_PER_COMMAND:
            raise LimitExceeded(
                f"one command may cause at most {index:,} events; take it in smaller steps"
            )
        event = replace(event, time_ms=self.clock.now, rule=rule.id, cause=cause)
        self.events.append(event)
        event.reduce(self.state)
        return self._number, index

    def happen(self, action: Callable[..., object], *arguments: Any) -> None:
        """Schedule `action(table, *arguments)` on the clock, at this instant.

        Actions run in the order given, once the present one returns, and each is followed by all
        that it schedules in turn before the next begins.
        """
        self.clock.happen(action, (self, *arguments))

    def spare(
        self,
        who: CharacterT,
        reason: str,
        keys: tuple[str, ...],
        rule: Rule = NOTHING_TO_DO,
        cause: Ref | None = None,
    ) -> None:
        """Record why something did not happen to these keys of someone's sheet."""
        self.emit(Spared(who.name, keys, reason), rule, cause)

    def require(self, actor: CharacterT, obstacle: str | None, *, force: bool) -> None:
        """Refuse an action if there is an obstacle (`is down`), unless the GM forces it."""
        if obstacle and not force:
            raise CannotAct(f"{actor.name} {obstacle}; add force=yes to allow it anyway")
        if obstacle:
            self.emit(Forced(actor.name, obstacle), FORCE)

    def identify(self, kind: str) -> str:
        """An identity to key this command's rolls on. `kind` is its verb, one target and type."""
        # Under a seal keys are published, and a gap in their count would betray a secret hit.
        kind = folded(f"secret {kind}" if self.in_secret and self.state.seal else kind)
        if self.format == 1 and (self.identities or self._kept):
            # In that format a command has one identity, whatever it is asked for.
            identity = next(iter(self.identities.values() or self._kept))
            kind = next(iter(self.identities), kind)
        else:
            state, kept = (
                self.state,
                self._kept and [each for each in self._kept if each[0] == kind],
            )
            identity = (
                kept[0] if kept else next_identity(kind, state.occurrences, state.spare_identities)
            )
        self.identities[kind] = identity
        return f"{identity[0]}#{identity[1]}"

    def roll(
        self,
        who: str,
        label: str,
        key: str,
        sides: int,
        *pools: int,
        by: str | None = None,
        meanings: tuple[str, ...] = (),
        results: tuple[int, int] | None = None,
    ) -> Dice:
        """Roll pools of dice, for a `Rolled` event to record.

        `key` says what the roll is for: the identity of the command that began the effect, then
        the effect's own count. It must not depend on the time, the log or the size of a pool.

        With `results`, the least and the most, the table may call the result out: see
        `Dice.called`. Without it, only the face of a lone die can be given in that way.
        """
        self._dice_rolled += sum(pools)
        if self._dice_rolled > limits.DICE_PER_COMMAND:
            raise LimitExceeded(
                f"one command may roll at most {limits.DICE_PER_COMMAND:,} dice; "
                "take it in smaller steps"
            )
        state = self.state
        # Most rolls come from the seed alone. A subclass of `TypedDice` is told of every one.
        asks = type(self._dice) is not TypedDice or self._dice.rolls or state.manual_dice
        if not (asks or state.seal):
            return Dice(
                key, sides, seeded_pools(state.seed, key, sides, pools), (False,) * len(pools)
            )
        called = results or ((1, sides) if pools == (1,) else None)
        secret = self.in_secret or self.state.secrets.keeps_roll(who, key)
        request = RollRequest(who, by, label, key, sides, pools, meanings, called, secret)
        given = self._dice.give(request)
        if given is None and self.state.manual_dice:
            raise RollNeeded(request)
        if isinstance(given, Result):
            shown = ((),) * len(pools) if results else ((given.value,),)
            return Dice(key, sides, shown, Called(given.value, pools))
        faces: tuple[tuple[int, ...], ...] = ()
        typed: tuple[bool, ...] = ()
        for pool, size in enumerate(pools):
            thrown = given[pool] if given and pool < len(given) else None
            typed += (thrown is not None,)
            seed = self.state.seed if self.state.seal is None else self._sealed_key(request, pool)
            faces += (thrown or seeded_faces(seed, key, pool, sides, size),)
        return Dice(key, sides, faces, typed)

    def _sealed_key(self, request: RollRequest, pool: int) -> bytes:
        """An opened seal must give no hidden dice, nor a later roll whose key names the hidden."""
        state, identity = self.state, request.key.partition("/")[0]
        assert state.seal is not None
        if is_unseen(state, "", [request.who]):
            self._unseen_identities.add(identity)
        unseen = (
            request.secret
            or identity in self._unseen_identities
            or is_unseen(state, request.rollers[pool] or "", request.meanings)
        )
        return sealed_key(state.seed, state.seal, unseen=unseen)

    def roll_total(
        self, who: str, label: str, key: str, dice: DiceExpression, *, by: str | None = None
    ) -> tuple[Dice, int]:
        """Roll dice such as `2d8+2`, and add them up. A called total includes the bonus."""
        results = dice.least, dice.most
        rolled = self.roll(who, label, key, dice.sides, dice.count, by=by, results=results)
        return rolled, rolled.called.result if rolled.called else sum(rolled.faces[0]) + dice.bonus

    def examine(self, count: int) -> None:
        """Count the characters that a rule looked through, which no event limit would bound."""
        self._examined += count
        if self._examined > limits.NEIGHBOURS_PER_COMMAND:
            raise LimitExceeded(
                f"one command may look through at most {limits.NEIGHBOURS_PER_COMMAND:,} "
                "neighbours; spread the crowd out, or take it in smaller steps"
            )

    def start(
        self, kind: TimerKind, who: CharacterT, delay_ms: int, cause: Ref | None, tag: object = ""
    ) -> None:
        """Set a timer, or set it again from the start."""
        key = kind.key(tag)
        self.emit(TimerSet(who.name, key, self.now_ms + delay_ms), kind.rule, cause)
        self.clock.set_timer(who.timers[key], who, key)

    def start_at(
        self, kind: TimerKind, who: CharacterT, moment: str, cause: Ref | None, tag: object = ""
    ) -> None:
        """Set a timer for the next `dawn`, `dusk` or `06:30`. It follows any change of clock."""
        key, due_ms = kind.key(tag), next_time(self.state, moment, self.now_ms)
        self.emit(TimerAimed(who.name, key, max(due_ms, self.now_ms), moment), kind.rule, cause)
        self.clock.set_timer(who.timers[key], who, key)

    def remind(
        self, text: str, due_ms: int, every_ms: int | None, aim: str | None, cause: Ref | None
    ) -> None:
        """Set a reminder for the GM, or move one."""
        due = time_of_day(self.state, due_ms)
        self.emit(ReminderSet(text, due_ms, due, every_ms, aim), REMINDER, cause)
        self.clock.set_timer(self.state.reminders[folded(text)].timer, None, folded(text))

    def cancel(self, kind: TimerKind, who: CharacterT, cause: Ref | None, tag: object = "") -> None:
        key = kind.key(tag)
        if key in who.timers:
            self.emit(TimerCancelled(who.name, key), kind.rule, cause)

    def alarm(self) -> None:
        """Something grave has happened, so `wait … stop=yes` ends with this instant."""
        self.alarmed = True

    def advance(self, until_ms: int, *, stop_on_alarm: bool = False) -> None:
        """Fire every timer due up to and including an instant, and stand at that instant."""
        if until_ms > limits.CLOCK_MS:
            raise LimitExceeded("the clock may not pass its limit of 10,000 years")
        self.clock.advance(until_ms, self, stop_on_alarm)

    def fire(self, who: Any, key: str, timer: Timer) -> None:
        """For the clock to call."""
        name, _, tag = key.partition(" ")
        kind = self.ruleset.timers[name]
        kind.action(self, who, tag, self.emit(TimerFired(who.name, key), kind.rule, timer.cause))

    def tell_reminder(self, reminder: Reminder) -> None:
        """For the clock to call."""
        due = self.emit(ReminderDue(reminder.text), REMINDER)
        self.alarm()
        if every_ms := reminder.every_ms:
            # Only one that comes round daily keeps to its time of day.
            aim = reminder.aim.rpartition(" ")[2] if reminder.aim and every_ms == DAY_MS else None
            self.remind(reminder.text, self.now_ms + every_ms, every_ms, aim, due)


AnyTable = Table[Any, Any]
