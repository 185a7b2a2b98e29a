"""The table: all that a rule can see and do while one command is decided."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Generic

from msgspec.structs import replace

from afflict.engine.dice import RollRequest, TypedDice, seeded_faces
from afflict.engine.language import limits
from afflict.engine.language.refusals import LimitExceeded, Refused, RollNeeded
from afflict.engine.rule import Rule, Source, TimerKind
from afflict.events.entry import FORMAT
from afflict.events.event import Dice, Event
from afflict.events.shared import Forced, Spared, TimerCancelled, TimerFired, TimerSet
from afflict.events.state import CharacterT, Identity, Ref, SettingsT, State
from afflict.events.wording import folded

if TYPE_CHECKING:
    from afflict.engine.game import Game

FORCE = Rule("force", "The GM may allow an action that the rules would refuse.", Source.GM)
NOTHING_TO_DO = Rule(
    "nothing_to_do", "A remedy with nothing to act on changes nothing.", Source.RULING
)


def next_identity(kind: str, occurrences: dict[str, int], spares: tuple[Identity, ...]) -> Identity:
    for spare in reversed(spares):
        if spare[0] == kind:
            return spare
    return kind, occurrences.get(kind, 0) + 1


class Table(Generic[CharacterT, SettingsT]):
    """Rules read `state` and change it only through `emit`."""

    def __init__(
        self,
        game: "Game",
        number: int,
        dice: TypedDice,
        kept: Sequence[Identity] = (),
        format: int = FORMAT,
    ) -> None:
        self.ruleset = game.ruleset
        self.state: State[CharacterT, SettingsT] = game.state
        self.settings: SettingsT = game.state.settings
        self.now_ms = game.state.time_ms
        self.events = game.new_events()
        self.format = format
        self.identities: dict[str, Identity] = {}
        self._kept = kept
        self._game = game
        self._number = number
        self._dice = dice
        self._dice_rolled = self._examined = 0
        self._alarmed = False

    def __getitem__(self, name: str) -> CharacterT:
        return self.state.characters[name]

    def emit(self, event: Event, rule: Rule, cause: Ref | None = None) -> Ref:
        """Make it happen. Give what comes back as the `cause` of whatever follows from it."""
        index = len(self.events)
        if index == limits.EVENTS_PER_COMMAND:
            raise LimitExceeded(
                f"one command may cause at most {index:,} events; take it in smaller steps"
            )
        event = replace(event, time_ms=self.now_ms, rule=rule.id, cause=cause)
        self.events.append(event)
        event.reduce(self.state)
        return self._number, index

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
            raise Refused(f"{actor.name} {obstacle}; add force=yes to allow it anyway")
        if obstacle:
            self.emit(Forced(actor.name, obstacle), FORCE)

    def identify(self, kind: str) -> str:
        """This command's identity, to key its rolls on. `kind` is its verb, target and type."""
        kind = folded(kind)
        if self.format == 1 and (self.identities or self._kept):
            # In that format a command has one identity, whatever it is asked for.
            identity = next(iter(self.identities.values() or self._kept))
            kind = next(iter(self.identities), kind)
        else:
            state, kept = self.state, (each for each in self._kept if each[0] == kind)
            identity = next(kept, None) or next_identity(
                kind, state.occurrences, state.spare_identities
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
    ) -> Dice:
        """Roll pools of dice, for a `Rolled` event to record.

        `key` says what the roll is for: the identity of the command that began the effect, then
        the effect's own count. It must not depend on the time, the log or the size of a pool.
        """
        self._dice_rolled += sum(pools)
        if self._dice_rolled > limits.DICE_PER_COMMAND:
            raise LimitExceeded(
                f"one command may roll at most {limits.DICE_PER_COMMAND:,} dice; "
                "take it in smaller steps"
            )
        request = RollRequest(who, by, label, key, sides, pools, meanings)
        given = self._dice.give(request)
        if given is None and self.state.manual_dice:
            raise RollNeeded(request)
        faces: tuple[tuple[int, ...], ...] = ()
        typed: tuple[bool, ...] = ()
        for pool, size in enumerate(pools):
            thrown = given[pool] if given and pool < len(given) else None
            typed += (thrown is not None,)
            faces += (thrown or seeded_faces(self.state.seed, key, pool, sides, size),)
        return Dice(key, sides, faces, typed)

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
        if self._game.clock is not None:
            self._game.clock.schedule((who, key, who.timers[key]))

    def cancel(self, kind: TimerKind, who: CharacterT, cause: Ref | None, tag: object = "") -> None:
        key = kind.key(tag)
        if key in who.timers:
            self.emit(TimerCancelled(who.name, key), kind.rule, cause)

    def alarm(self) -> None:
        """Something grave has happened, so `wait … stop=yes` ends with this instant."""
        self._alarmed = True

    def advance(self, until_ms: int, *, stop_on_alarm: bool = False) -> None:
        """Fire every timer due up to and including an instant, and stand at that instant."""
        if until_ms > limits.CLOCK_MS:
            raise LimitExceeded("the clock may not pass its limit of 10,000 years")
        clock = self._game.clock or self._game.start_clock()
        while due := clock.next_due(until_ms):
            character, key, timer = due
            self.now_ms = timer.due_ms
            name, _, tag = key.partition(" ")
            kind = self.ruleset.timers[name]
            fired = self.emit(TimerFired(character.name, key), kind.rule, timer.cause)
            kind.action(self, character, tag, fired)
            if stop_on_alarm and self._alarmed:
                until_ms = self.now_ms
        self.now_ms = until_ms
