"""Checking that each visible result follows from its dice, and the sheets from the results.

The players' events are folded into a state of their own, and each command is decided again on it.
Something hidden can honestly make the two differ, so a difference is judged before it is blamed.
"""

from collections.abc import Callable, Sequence
from typing import Any

from afflict.audit.discrepancy import wrong_event
from afflict.audit.export.jsonl import Record, same
from afflict.audit.export.players import SEED_CHOSEN
from afflict.audit.export.schema import event_reader
from afflict.audit.players_check.lockstep import (
    Diverged,
    Lockstep,
    ShownDice,
    as_shown,
    differences,
)
from afflict.audit.players_check.record import Line
from afflict.audit.players_check.trust import Matter, Trust
from afflict.audit.verdict import Flaw
from afflict.engine.game import Game
from afflict.engine.history.fold import DoesNotFollow, fold
from afflict.engine.history.returns import Returns
from afflict.engine.language.command import Command
from afflict.engine.language.refusals import Refused
from afflict.engine.rule import Source
from afflict.engine.ruleset import AnyRuleset
from afflict.engine.secrets import UNSEEN_CAUSE, UNSEEN_NUMBERS
from afflict.engine.sheets import sheet_of
from afflict.engine.table import Table
from afflict.events import combat
from afflict.events.entry import EntryOf, note_identities
from afflict.events.event import About, Event, Rolled, character_fields, names_in
from afflict.events.seals import Sealed
from afflict.events.shared import Redone, TimerFired, Undone, Waited
from afflict.reading.projection import UNSEEN
from afflict.reading.stand_ins import STAND_INS

_TAKEN_AS_SHOWN = (Sealed, Undone, Redone)
"""The check of the seals covers the first, and the GM's word the others."""
_VEILED_RULES = frozenset({UNSEEN_CAUSE.id, UNSEEN_NUMBERS.id})
MISFITS = (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError)
"""Rules count on a whole state, and may fail in any way on one that lacks the hidden."""
_CONCEALING_WORDS = frozenset({"hidden=yes", "secret=yes", "secret"})


class _Step(Command):
    """A part of a command, for where the whole cannot be decided without what is hidden."""

    action: Callable[[Table[Any, Any]], object]

    def decide(self, table: Table[Any, Any]) -> None:
        self.action(table)


class ResultCheck:
    """Takes the entries in order. `returns` knows which entries an undo or a redo restores."""

    def __init__(self, ruleset: AnyRuleset, returns: Returns, trust: Trust) -> None:
        self.unexplained: list[int] = []
        """The entries that differ from the rules in a way that only a secret could explain."""
        self._ruleset, self._returns, self._trust = ruleset, returns, trust
        self._game = Game(ruleset, ruleset.new_state())
        self._read_event = event_reader(ruleset)
        self._overrides = {id for id, rule in ruleset.rules.items() if rule.source is Source.GM}
        self._anything_hidden = False
        self._partly_known: set[int] = set()
        """The serials of those who suffer something whose cause or terms the players lack."""
        self._number = 0

    def in_sight(self, name: str) -> bool:
        who = self._game.state.characters.get(name)
        return who is not None and not who.secret

    def check(self, line: Line) -> None:
        self._number = line.entry
        events = [self._read_event(event) for event in line.events]
        self._note_what_is_trusted(line, events)
        if line.restores:
            self._restore(line.restores)
        if (
            self._anything_hidden
            and self._game.state.combat
            and events
            and not _keeps_time(events[0])
        ):
            # A hidden fighter's turn may have moved the clock unseen.
            self._game.state.time_ms = events[0].time_ms
        lockstep = Lockstep(events, self._ruleset.secrecy)
        decidable = line.command != UNSEEN and not line.command.endswith("…")
        if decidable and not (events and isinstance(events[0], _TAKEN_AS_SHOWN)):
            self._decide(lockstep, line.command)
        if lockstep.upcoming:
            self._take_the_rest(lockstep)
            self._drop_missed_timers()
        self._finish(line, lockstep)

    def _note_what_is_trusted(self, line: Line, events: Sequence[Event]) -> None:
        if line.command != SEED_CHOSEN and not line.nonce:
            self._anything_hidden = True
        if not _CONCEALING_WORDS.isdisjoint(line.command.split(" ")):
            self._anything_hidden = True
        rules = {event.rule for event in events} - _VEILED_RULES
        if not line.restores and not rules.isdisjoint(self._overrides):
            self._trust.note(Matter.OVERRIDE, line.entry)

    def _restore(self, number: int) -> None:
        state = self._returns.take((0, number))
        if state is None:
            raise Flaw("goes back to an entry that is not before it")
        self._game = Game(self._ruleset, state)

    def _decide(self, lockstep: Lockstep, command: str | _Step) -> None:
        """Decide a whole command, which must give all of its events, or one step of it."""
        game = self._game
        lockstep.clear()
        game.new_events = lambda: lockstep
        try:
            if isinstance(command, _Step):
                game.decide(command, self._number, ShownDice("", lockstep))
                return
            parsed = game.parse(command)
            dice = ShownDice(parsed.rolls, lockstep)
            _, identities = game.decide(parsed.command, self._number, dice)
            note_identities(identities, game.state)
            if lockstep.upcoming:
                raise Diverged(None, lockstep.upcoming)
        except Diverged as difference:
            self._judge(difference.due, difference.shown, lockstep)
        except (Refused, *MISFITS) as refusal:
            if not self._anything_hidden:
                raise Flaw("holds a command that the rules refuse", f"{refusal}.") from refusal
            if any(map(self._may_depend_on_the_hidden, lockstep.shown)):
                self._trust.note(Matter.HIDDEN_CAUSE, self._number)
            else:
                self._leave_unexplained()

    def _judge(self, due: Event | None, shown: Event | None, lockstep: Lockstep) -> None:
        events = [event for event in (due, shown) if event]
        if not self._anything_hidden or self._contradict(due, shown, lockstep):
            raise wrong_event(lockstep.place, shown, due and as_shown(due, shown))
        if (
            lockstep.looked_around
            or any(map(self._may_depend_on_the_hidden, events))
            or (due and shown and due.time_ms != shown.time_ms)
            or any(map(self._is_veiled, lockstep.shown))
        ):
            self._trust.note(Matter.HIDDEN_CAUSE, self._number)
        else:
            self._leave_unexplained()

    def _contradict(self, due: Event | None, shown: Event | None, lockstep: Lockstep) -> bool:
        """Whether nothing hidden could make the one event out of the other."""
        if due is None or self._is_veiled(due) or (shown and self._is_veiled(shown)):
            return False
        if shown and type(shown) is type(due):
            fields = differences(due, shown)
            if not {"who", "time_ms", "dice"}.isdisjoint(fields):
                return False
            numbers = any(type(getattr(due, field)) is int for field in fields)
            return numbers and (due.noticed or isinstance(due, Rolled))
        # What a roll does to someone in sight is always shown.
        return due.noticed and bool(lockstep) and isinstance(lockstep[-1], Rolled)

    def _is_veiled(self, event: Event) -> bool:
        if isinstance(event, STAND_INS) or event.rule in _VEILED_RULES:
            return True
        fields = character_fields(type(event))
        return not all(self.in_sight(name) for each in fields for name in names_in(event, each))

    def _may_depend_on_the_hidden(self, event: Event) -> bool:
        partly_known = self._serial_of(event) in self._partly_known
        return partly_known or _keeps_time(event) or self._is_veiled(event)

    def _serial_of(self, event: Event) -> int | None:
        who = self._game.state.characters.get(event.who) if isinstance(event, About) else None
        return who.serial if who else None

    def _leave_unexplained(self) -> None:
        if self._number not in self.unexplained[-1:]:
            self.unexplained.append(self._number)

    def _take_the_rest(self, lockstep: Lockstep) -> None:
        """Fold what the command did not give, and decide each timer and turn in it by itself."""
        while event := lockstep.upcoming:
            lockstep.place += 1
            if not (self._anything_hidden or isinstance(event, _TAKEN_AS_SHOWN)):
                raise wrong_event(lockstep.place - 1, event, None)
            self._check_start(event)
            partial = event.rule == UNSEEN_CAUSE.id or event.gm_fields
            if partial and (serial := self._serial_of(event)):
                self._partly_known.add(serial)
            if self._fold(event) and (step := self._step_after(event)):
                self._decide(lockstep, step)
            elif not (_keeps_time(event) or isinstance(event, _TAKEN_AS_SHOWN)):
                self._trust.note(Matter.HIDDEN_CAUSE, self._number)

    def _drop_missed_timers(self) -> None:
        """A timer that was passed over is a tick left out, unless a secret effect stopped it."""
        state = self._game.state
        for who in [state.characters[name] for name in state.timed]:
            for key in [key for key, timer in who.timers.items() if timer.due_ms < state.time_ms]:
                state.stop_timer(who.name, key)
                rule = self._ruleset.timers[key.partition(" ")[0]].rule.id
                known = self.in_sight(who.name) and who.serial not in self._partly_known
                if known and rule not in self._ruleset.secrecy.gm_rules:
                    self._leave_unexplained()

    def _check_start(self, event: Event) -> None:
        """Whatever its cause, a change that the victim notices starts from the sheet as it is."""
        shift, state = event.shift(), self._game.state
        if shift and event.noticed and isinstance(event, About) and self.in_sight(event.who):
            key, before, _ = shift
            value = sheet_of(self._ruleset, state.characters[event.who], state).get(key)
            if type(value) is type(before) is int and value != before:
                detail = f"It takes {event.who}'s {key} to be {before}, and it was {value}."
                raise Flaw("does not follow from the sheets", detail)

    def _fold(self, event: Event) -> bool:
        state = self._game.state
        self._game = Game(self._ruleset, state)  # The old clock has not seen this event.
        try:
            fold(EntryOf(self._number, "", "", "", 0, (event,)), state)
        except DoesNotFollow:
            if not (_keeps_time(event) or self._is_veiled(event)):
                self._leave_unexplained()
            return False
        if isinstance(event, Rolled):
            kind, _, count = event.dice.key.partition("/")[0].rpartition("#")
            if count.isdecimal():
                note_identities(((kind, int(count)),), state)
        return True

    def _step_after(self, event: Event) -> _Step | None:
        if not isinstance(event, About) or self._is_veiled(event):
            return None
        ruleset, cause = self._ruleset, (self._number, 0)
        who = self._game.state.characters[event.who]
        if isinstance(event, combat.TurnStarted):
            return _Step(lambda table: ruleset.turn_started(table, who, cause))
        if isinstance(event, combat.TurnEnded):
            return _Step(lambda table: ruleset.turn_ended(table, who, cause))
        if isinstance(event, TimerFired):
            name, _, tag = event.timer.partition(" ")
            return _Step(lambda table: ruleset.timers[name].action(table, who, tag, cause))
        return None

    def _finish(self, line: Line, lockstep: Lockstep) -> None:
        state = self._game.state
        fold(EntryOf(line.entry, "", "", "", 0, (), restores=line.restores), state)
        self._returns.keep((0, line.entry), state)
        if lockstep.keyed_otherwise:
            self._trust.note(Matter.OUT_OF_TURN, line.entry)

    def wrong_sheets(self, sheets: dict[str, Record]) -> list[str]:
        """Those whose last sheet is not what the results add up to, whatever is hidden."""
        state = self._game.state
        wrong = [name for name in sheets if name not in state.characters]
        for name in filter(self.in_sight, state.characters):
            due, shown = (
                sheet_of(self._ruleset, state.characters[name], state),
                sheets.get(name, {}),
            )
            keys = [key for key in due if not same(due[key], shown.get(key))]
            # A secret effect may leave a list otherwise, but every change of a number is noticed.
            if any(type(due[key]) is int or not self._anything_hidden for key in keys):
                wrong.append(name)
            elif keys:
                self._leave_unexplained()
        return wrong


def _keeps_time(event: Event) -> bool:
    """A hidden fighter shifts every turn, and a hidden fall can stop a wait."""
    return isinstance(event, Waited | TimerFired) or type(event).__module__ == combat.__name__
