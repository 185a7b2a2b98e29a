"""Playing one command onto an amended branch: its dice, its conflicts and their settlements."""

from collections.abc import Callable, Container
from typing import Unpack

from msgspec.structs import replace

from afflict.amend.conflicts import (
    AUTO,
    COMMAND,
    DICE,
    DROP,
    FORCE,
    INSERTED,
    KEEP,
    Conflict,
    Settlements,
    kind_of,
)
from afflict.amend.kept_dice import Clash, KeptDice
from afflict.amend.names import CorrectedNames
from afflict.amend.old_rolls import OldRoll, OldRolls, beginnings, root_key
from afflict.amend.roll_conflicts import roll_conflict, settle_roll
from afflict.amend.steps import Step, Steps
from afflict.engine.dice import RollRequest, TypedRoll
from afflict.engine.history.reader import History
from afflict.engine.history.writer import BranchWriter, Decision
from afflict.engine.language.parser import Parsed
from afflict.engine.language.refusals import Refused, shortened
from afflict.engine.setup import Redo, Undo
from afflict.events.entry import FORMAT, Entry
from afflict.events.shared import Began
from afflict.events.state import Identity
from afflict.house_rules import keep_definitions

_FORCED = "force=yes"


class _Interrupted(Exception):
    """Stops a command at the clash for which it is left out or replaced."""


class _RollsChanged(Exception):
    """A command turns out to roll for other things than it did, so it must start again."""

    def __init__(self, identities: tuple[Identity, ...] = ()) -> None:
        self.identities = identities


class _CheckedWriter(BranchWriter):
    check: Callable[[Entry], _RollsChanged | None] | None = None
    """Looks at each command once it is decided, and before it is stored."""

    def next_entry(self, parsed: Parsed, author: str, **options: Unpack[Decision]) -> Entry:
        entry = super().next_entry(parsed, author, **options)
        if self.check and not entry.restores and (changed := self.check(entry)):
            self.forget()
            raise changed
        return entry


class Replayer:
    """Each method that plays gives the new entry, or None where the command is left out.

    It goes on past an open conflict, with stand-in dice or without the command, to find the rest.
    """

    def __init__(self, parent: History, history: History, settlements: Settlements) -> None:
        self.writer = _CheckedWriter(history)
        self.conflicts: list[Conflict] = []
        self.remarks: list[str] = []
        self._parent = parent
        self._language = history.ruleset.language
        self._branch = branch = history.branch
        self._settlements = settlements
        self._standing = parent.in_effect(branch.at + 1, branch.replayed_to)
        self._rolls = OldRolls(parent, self._standing, branch.replayed_to)
        self._steps = Steps(parent, self.writer, self._rolls)
        self._names = CorrectedNames(self._language)
        self._needed: set[str] = set()

    def unneeded(self) -> list[OldRoll]:
        """The typed rolls that nothing calls for any more."""
        return [roll for key, roll in self._rolls.typed.items() if key not in self._needed]

    def play_amended(self, line: str, replaced: Entry | None) -> Entry | None:
        """The new command. If the rules refuse it, so is the whole amend."""
        step = self._steps.later(replaced) if replaced else Step(line, 0, self._branch.author)
        if replaced and replaced.number == 1 and isinstance(began := replaced.events[0], Began):
            keep_definitions(self._parent.ruleset, began, self.writer.state)
        old_line = replaced.command if replaced else ""
        has_dice = bool(self._rolls.seeded or self._rolls.typed)
        line = self._names.correct(old_line, line, self.writer.state, keep_dice=has_dice)
        return self._append(self._rewritten(step, line))

    def drop_amended(self, dropped: Entry) -> None:
        self._names.take_out(dropped.command, self.writer.state)

    def play_later(self, old: Entry, taken: Container[Identity]) -> Entry | None:
        line = self._names.respell(old.command, self.writer.state)
        return self._play(self._steps.later(old, taken)._replace(line=line))

    def enter_again(self, undone: Entry, origin: int) -> Entry | None:
        return self._play(self._steps.again(undone, origin))

    def _rewritten(self, step: Step, line: str) -> Step:
        """The step with the GM's line. One with the same verb is decided as the old one was."""
        same_verb = step.old and _verb(step.old.command) == _verb(self.writer.parse(line).text)
        format = step.format if same_verb else FORMAT
        return step._replace(line=line, author=self._branch.author, format=format, is_new=True)

    def _play(self, step: Step) -> Entry | None:
        try:
            return self._append(step)
        except Refused as refusal:
            words, rolls = self._language.words_and_rolls(step.line)
            choices = (FORCE, DROP) if _FORCED in str(refusal) else (DROP,)
            id_, problem = str(step.origin or INSERTED), f"now refused: {refusal}"
        answer = self._settlements.answer(id_, (*choices, COMMAND))
        conflict = Conflict(id_, step.origin, words, "refused", problem, None, "", answer, choices)
        if answer == FORCE:
            line = f"{words} {_FORCED} rolls {rolls}" if rolls else f"{words} {_FORCED}"
            return self._play_instead(conflict, lambda: step._replace(line=line))
        return self._leave_out(step, conflict)

    def _leave_out(self, step: Step, conflict: Conflict) -> Entry | None:
        """Go on without a command, or with the one that the conflict is settled with."""
        if kind_of(conflict.settlement) == COMMAND:
            return self._play_instead(conflict, lambda: self._rewritten(step, conflict.settlement))
        if conflict.settlement or self._matters(conflict.entry):
            self.conflicts.append(conflict)
        else:
            self.remarks.append(
                f"Entry {conflict.entry} was undone and no longer plays, so it is left out."
            )
        return None

    def _play_instead(self, conflict: Conflict, step: Callable[[], Step]) -> Entry | None:
        place = len(self.conflicts)
        self.conflicts.append(conflict)
        try:
            return self._append(step(), replaceable=conflict.settlement == FORCE)
        except Refused as refusal:
            problem = f"{shortened(conflict.settlement)} does not settle it: {refusal}"
            self.conflicts[place] = replace(conflict, problem=problem, settlement="")
            return None

    def _append(self, step: Step, *, replaceable: bool = True) -> Entry | None:
        parsed = self.writer.parse(step.line)
        if isinstance(parsed.command, Undo | Redo):
            if not replaceable:
                raise Refused("to leave a command out, settle it with drop")
        elif step.is_new or (step.format == 1 and step.kept and not self._same_words(step, parsed)):
            step = self._steps.tried_out(step, parsed)
        while True:
            try:
                return self._attempt(step, parsed, replaceable=replaceable)
            except _RollsChanged as changed:
                step = self._steps.tried_out(step, parsed, changed.identities)

    def _same_words(self, step: Step, parsed: Parsed) -> bool:
        return bool(step.old and self._language.words_and_rolls(step.old.command)[0] == parsed.text)

    def _attempt(self, step: Step, parsed: Parsed, *, replaceable: bool) -> Entry | None:
        old, origin, found = step.old, step.origin, list[Conflict]()
        kinds = (KEEP, AUTO, DROP, DICE, COMMAND) if replaceable else (KEEP, AUTO, DROP, DICE)

        def settle(clash: Clash) -> TypedRoll:
            if step.kept and step.trial is None and not clash.typed:
                raise _RollsChanged
            id_, began = f"{origin or INSERTED}.{clash.mark}", self._origin_of(step, clash.request)
            answer = self._settlements.answer(id_, kinds)
            conflict = roll_conflict(id_, origin, parsed.text, clash, began)
            conflict, roll = settle_roll(conflict, clash, answer, self.writer.state)
            found.append(conflict)
            if kind_of(conflict.settlement) in (DROP, COMMAND):
                raise _Interrupted
            if not conflict.settlement and not self._matters(origin):
                raise _Interrupted
            return roll

        def check(entry: Entry) -> _RollsChanged | None:
            if not set(entry.identities) <= set(step.kept):
                return _RollsChanged(entry.identities)
            has_new_rolls = not step.own.keys() >= set(dice.kept)
            return _RollsChanged() if step.kept and step.trial is None and has_new_rolls else None

        same_verb = old and _verb(old.command) == _verb(parsed.text)
        dice = KeptDice(
            step.own,
            self._language.words_and_rolls(old.command)[1] if old and same_verb else "",
            parsed.rolls if step.is_new else "",
            self._rolls,
            settle,
            manual=self.writer.state.manual_dice,
            orphans=step.orphans() if same_verb else None,
        )
        self.writer.check = check
        try:
            entry = self.writer.append(
                parsed,
                step.author,
                dice=dice,
                kept=step.kept,
                format=step.format,
                source=origin,
                seed=old.seed if old else None,
            )
        except _Interrupted:
            return self._leave_out(step, found[-1])
        self.conflicts += found
        if old:
            self._names.follow(old, entry)
        if dice.kept and self._matters(origin):
            self._needed.update(key for key in dice.kept if key in self._rolls.typed)
        return entry

    def _origin_of(self, step: Step, request: RollRequest) -> tuple[int, str]:
        """The earlier entry that a roll goes back to, unless it is the step's own or is new."""
        roots = set(beginnings(request.key))
        if roots.isdisjoint(map(root_key, (*step.kept, *self._steps.gained))):
            return self._rolls.origin(request.key) or (0, "")
        return 0, ""

    def _matters(self, origin: int) -> bool:
        """A later command does not, if it was undone for good."""
        amended = self._branch.at + (self._branch.amends != "insert")
        return origin <= amended or origin in self._standing


def _verb(line: str) -> str:
    return line.partition(" ")[0]
