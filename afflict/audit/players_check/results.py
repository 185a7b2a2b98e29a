"""Checking that each visible result follows from its dice, and the sheets from the results.

The players' events are folded into a state of their own, and each command is decided again on it.
Something hidden can honestly make the two differ, so a difference is judged before it is blamed.
"""

from collections.abc import Callable, Sequence
from typing import Any

from afflict.audit.discrepancy import wrong_event
from afflict.audit.export.jsonl import Record, same
from afflict.audit.export.schema import event_reader
from afflict.audit.players_check.lockstep import Diverged, Lockstep, ShownDice, as_shown
from afflict.audit.players_check.record import Line
from afflict.audit.players_check.sight import (
    VEILED_RULES,
    Sight,
    keeps_time,
    number_lost_or_gained,
    start_of,
)
from afflict.audit.players_check.trust import Matter, Trust
from afflict.audit.verdict import Flaw
from afflict.engine.game import Game
from afflict.engine.history.fold import DoesNotFollow, fold
from afflict.engine.history.returns import Returns
from afflict.engine.language.command import Command
from afflict.engine.language.refusals import Refused
from afflict.engine.rule import Source
from afflict.engine.ruleset import AnyRuleset
from afflict.engine.sheets import sheet_of
from afflict.engine.table import Table
from afflict.events import combat
from afflict.events.entry import EntryOf, note_identities
from afflict.events.event import About, Event, Rolled
from afflict.events.seals import Sealed
from afflict.events.shared import Redone, TimerFired, Undone
from afflict.events.store.branches import MAIN
from afflict.reading.projection import UNSEEN

_TAKEN_AS_SHOWN = (Sealed, Undone, Redone)
"""The check of the seals covers the first, and the GM's word the others."""
MISFITS = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    NotImplementedError,
    TypeError,
    ValueError,
)
"""Rules count on a whole state, and may fail in any way on one that lacks the hidden."""


class _Step(Command):
    """A part of a command, for where the whole cannot be decided without what is hidden."""

    action: Callable[[Table[Any, Any]], object]

    def decide(self, table: Table[Any, Any]) -> None:
        self.action(table)


def _withholds_a_die(line: Line, events: Sequence[Event]) -> bool:
    keyless = (isinstance(event, Rolled) and not event.dice.key for event in events)
    return bool(line.unseen_pools) or any(keyless)


class ResultCheck:
    """Takes the entries in order. `returns` knows which entries an undo or a redo restores."""

    def __init__(self, ruleset: AnyRuleset, returns: Returns, trust: Trust) -> None:
        self.unexplained: list[int] = []
        """The entries that differ from the rules in a way that only a secret could explain."""
        self._ruleset, self._returns, self._trust = ruleset, returns, trust
        self._game = Game(ruleset, ruleset.new_state())
        self._read_event = event_reader(ruleset)
        rules = ruleset.rules.values()
        self._overrides = {rule.id for rule in rules if rule.source is Source.GM} - VEILED_RULES
        self.sight = Sight(lambda: self._game.state, ruleset.secrecy)
        self._number = 0

    def check(self, line: Line) -> None:
        self._number = line.entry
        events = [self._read_event(event) for event in line.events]
        if bool(line.restores) != any(isinstance(event, Undone | Redone) for event in events[:1]):
            raise Flaw("is not a whole undo or redo")
        if line.restores:
            self._restore(line.restores)
        elif any(event.rule in self._overrides for event in events):
            self._trust.note(Matter.OVERRIDE, line.entry)
        self.sight.take_line(line, events)
        if self.sight.anything_hidden and (start := start_of(events)) is not None:
            self._catch_up(start)
        lockstep = Lockstep(events, self._ruleset.secrecy)
        decidable = line.command != UNSEEN and not line.command.endswith("…")
        if decidable and not (events and isinstance(events[0], _TAKEN_AS_SHOWN)):
            self._decide(lockstep, line.command)
        if lockstep.upcoming:
            self._take_the_rest(lockstep)
            self._drop_missed_timers()
        self._finish(line, lockstep)

    def _restore(self, number: int) -> None:
        state = self._returns.take((0, number))
        if state is None:
            raise Flaw("goes back to an entry that is not before it")
        self._game = Game(self._ruleset, state)

    def _catch_up(self, time_ms: int) -> None:
        """A hidden fighter's turn may have moved the clock unseen."""
        state = self._game.state
        if time_ms != state.time_ms and (state.combat or time_ms > state.time_ms):
            state.time_ms = time_ms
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
            if not self.sight.anything_hidden:
                raise Flaw("holds a command that the rules refuse", f"{refusal}.") from refusal
            self._excuse(explained=any(map(self.sight.may_depend_on_the_hidden, lockstep.shown)))

    def _judge(self, due: Event | None, shown: Event | None, lockstep: Lockstep) -> None:
        explained = self.sight.explains(due, shown, lockstep)
        conceivable = explained or self.sight.is_conceivable(due, shown)
        if self.sight.rules_out(due, shown, lockstep) or not conceivable:
            raise wrong_event(lockstep.place, shown, due and as_shown(due, shown))
        self._excuse(explained=explained)

    def _excuse(self, *, explained: bool) -> None:
        if explained:
            self._trust.note(Matter.HIDDEN_CAUSE, self._number)
        else:
            self._leave_unexplained()

    def _leave_unexplained(self) -> None:
        if self._number not in self.unexplained[-1:]:
            self.unexplained.append(self._number)

    def _take_the_rest(self, lockstep: Lockstep) -> None:
        """Fold what the command did not give, and decide each timer and turn in it by itself."""
        while event := lockstep.upcoming:
            lockstep.place += 1
            if not (self.sight.anything_hidden or isinstance(event, _TAKEN_AS_SHOWN)):
                raise wrong_event(lockstep.place - 1, event, None)
            self._check_start(event)
            self.sight.take_undecided(event)
            if self._fold(event) and (step := self._step_after(event)):
                self._decide(lockstep, step)
            elif not (keeps_time(event) or isinstance(event, _TAKEN_AS_SHOWN)):
                self._trust.note(Matter.HIDDEN_CAUSE, self._number)

    def _drop_missed_timers(self) -> None:
        """A timer that was passed over is a tick left out, unless a secret effect stopped it."""
        state = self._game.state
        for who in [state.characters[name] for name in state.timed]:
            for key in [key for key, timer in who.timers.items() if timer.due_ms < state.time_ms]:
                state.stop_timer(who.name, key)
                rule = self._ruleset.timers[key.partition(" ")[0]].rule.id
                if self.sight.knows_fully(who.name) and rule not in self._ruleset.secrecy.gm_rules:
                    self._leave_unexplained()

    def _check_start(self, event: Event) -> None:
        """Whatever its cause, a change that the victim notices starts from the sheet as it is."""
        start, state = number_lost_or_gained(event), self._game.state
        if start and isinstance(event, About) and self.sight.sees(event.who):
            key, before = start
            value = sheet_of(self._ruleset, state.characters[event.who], state).get(key)
            if type(value) is int and value != before:
                detail = f"It takes {event.who}'s {key} to be {before}, and it was {value}."
                raise Flaw("does not follow from the sheets", detail)

    def _fold(self, event: Event) -> bool:
        state = self._game.state
        self._game = Game(self._ruleset, state)  # The old clock has not seen this event.
        try:
            fold(EntryOf(self._number, "", "", "", 0, (event,)), state)
        except DoesNotFollow:
            if keeps_time(event):
                self.sight.take_misfit(event)
            elif not self.sight.is_veiled(event):
                self._leave_unexplained()
            return False
        if isinstance(event, Rolled):
            kind, _, count = event.dice.key.partition("/")[0].rpartition("#")
            if count.isdecimal():
                note_identities(((kind, int(count)),), state)
        return True

    def _step_after(self, event: Event) -> _Step | None:
        if not isinstance(event, About) or not self.sight.sees(event.who):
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
        owes_keys = state.seal and self._ruleset.secrecy.names_declared and not self.sight.has_signs
        if owes_keys and _withholds_a_die(line, lockstep.shown):
            raise Flaw("calls a roll hidden, though nobody and nothing concealed has a part in it")
        if lockstep.keyed_otherwise:
            if line.branch == MAIN and not self.sight.anything_hidden:
                raise Flaw("keys its dice on an identity that is not its own")
            self._trust.note(Matter.OUT_OF_TURN, line.entry)

    def wrong_sheets(self, sheets: dict[str, Record]) -> list[str]:
        """Those whose last sheet is not what the results add up to, whatever is hidden."""
        state = self._game.state
        wrong = [name for name in sheets if name not in state.characters]
        for name in filter(self.sight.sees, state.characters):
            due = sheet_of(self._ruleset, state.characters[name], state)
            shown = sheets.get(name, {})
            felt = () if self.sight.knows_fully(name) else self._ruleset.secrecy.felt_keys
            keys = [key for key in due if key not in felt and not same(due[key], shown.get(key))]
            # A secret effect may leave a list otherwise, but every change of a number is noticed.
            if any(type(due[key]) is int or self.sight.knows_fully(name) for key in keys):
                wrong.append(name)
            elif keys:
                self._leave_unexplained()
        return wrong
