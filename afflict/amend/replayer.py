"""Playing one command onto an amended branch: its identity, its dice, and its conflicts."""

from bisect import bisect_left
from itertools import chain, takewhile
from typing import NamedTuple

from afflict.amend.conflicts import DROP, INSERTED, Conflict, Settlements
from afflict.amend.identities import identity_for_amended, unused_identity
from afflict.amend.kept_dice import (
    Clash,
    KeptDice,
    OldRoll,
    OldRolls,
    Orphans,
    key_prefix,
    rolls_of,
)
from afflict.engine.dice import AUTO_REST, TypedDice, TypedRoll, parse_roll, show_roll
from afflict.engine.game import Game
from afflict.engine.history.reader import History
from afflict.engine.history.writer import BranchWriter
from afflict.engine.language.parser import Parsed
from afflict.engine.language.refusals import Refused, shortened
from afflict.engine.setup import Redo, Undo
from afflict.events.entry import Entry
from afflict.events.event import Rolled
from afflict.events.state import Identity


class _Step(NamedTuple):
    """A command that is about to be played, and what it brings along."""

    parsed: Parsed
    origin: int
    author: str
    identity: Identity | None
    own: dict[str, OldRoll]
    clause: str
    new_dice: str = ""
    seed: int | None = None
    orphans: Orphans | None = None


class _Dropped(Exception):
    """Stops a command at the clash that it is left out for."""


class Replayer:
    """Each method that plays gives the new entry, or None where the command is left out.

    It goes on past an open conflict, with stand-in dice or without the command, to find the rest.
    A command is known by its origin: its entry's number on the parent, or 0 if it is inserted.
    """

    def __init__(self, parent: History, history: History, settlements: Settlements) -> None:
        self.writer = BranchWriter(history)
        self.conflicts: list[Conflict] = []
        self.remarks: list[str] = []
        self._parent = parent
        self._ruleset = history.ruleset
        self._branch = branch = history.branch
        self._settlements = settlements
        first = branch.at + 1
        spans = takewhile(lambda span: span[1] >= first, parent.spans_in_effect(branch.replayed_to))
        self._standing = sorted((max(low, first), high) for low, high in spans)
        standing = chain.from_iterable(parent.entries(*span) for span in self._standing)
        self._rolls = OldRolls(parent, standing)
        self._needed: set[str] = set()

    def unneeded(self) -> list[OldRoll]:
        """The typed rolls that nothing calls for any more."""
        return [roll for key, roll in self._rolls.typed.items() if key not in self._needed]

    def play_amended(self, line: str, replaced: Entry | None) -> Entry | None:
        """The new command. If the rules refuse it, so is the whole amend."""
        parsed, clause, orphans = self.writer.parse(line), "", None
        identity, trial = self._try_out(parsed)
        own = {roll.event.dice.key: roll for roll in rolls_of(replaced)} if replaced else {}
        if replaced and replaced.command.partition(" ")[0] == parsed.command.verb:
            clause = self._ruleset.language.words_and_rolls(replaced.command)[1]
            if replaced.identity and clause:
                prefix = key_prefix(replaced.identity)
                orphans = Orphans(own, {prefix + end: who for end, who in trial.items()})
        if replaced and replaced.identity and identity:
            self._rolls.pass_on(replaced.identity, identity)
        origin, seed = (replaced.number, replaced.seed) if replaced else (0, None)
        author = self._branch.author
        return self._append(
            _Step(parsed, origin, author, identity, own, clause, parsed.rolls, seed, orphans)
        )

    def _try_out(self, parsed: Parsed) -> tuple[Identity | None, dict[str, str]]:
        """Only deciding a command tells its identity, and who rolls for what."""
        if isinstance(parsed.command, Undo | Redo):
            return None, {}
        game = Game(self._ruleset, self._parent.state_at(self._branch.at))
        events, found = game.decide(parsed.command, self._branch.at + 1, TypedDice(AUTO_REST))
        natural = found[0] if found else None
        prefix = key_prefix(natural) if natural else ""
        rolls = (event for event in events if isinstance(event, Rolled))
        trial = {roll.dice.key.removeprefix(prefix): roll.who for roll in rolls}
        return identity_for_amended(self._parent, self._branch, natural), trial

    def play_later(self, old: Entry, *, identity_taken: bool) -> Entry | None:
        """One of the parent's later commands."""
        identity = old.identity
        if identity and identity_taken:
            identity = unused_identity(self._parent, self._branch, identity[0], self.writer.state)
        if identity and old.identity:
            self._rolls.pass_on(old.identity, identity)
        own = {roll.event.dice.key: roll for roll in rolls_of(old)}
        return self._play(old, old.number, own, identity)

    def enter_again(self, undone: Entry, origin: int) -> Entry | None:
        """One of the new branch's own commands, which `redo` can no longer put back."""
        own = {self._rolls.old_key(roll.event.dice.key): roll for roll in rolls_of(undone)}
        return self._play(undone, origin, own, undone.identity)

    def _play(
        self, old: Entry, origin: int, own: dict[str, OldRoll], identity: Identity | None
    ) -> Entry | None:
        try:
            parsed = self.writer.parse(old.command)
            return self._append(_Step(parsed, origin, old.author, identity, own, parsed.rolls))
        except Refused as refusal:
            id_, words = (
                str(origin or INSERTED),
                self._ruleset.language.words_and_rolls(old.command)[0],
            )
            answer = self._settlements.answer(id_, refused=True)
            problem = f"now refused: {refusal}"
            self._leave_out(Conflict(id_, origin, words, "refused", problem, settlement=answer))
            return None

    def _append(self, step: _Step) -> Entry | None:
        parsed, origin, author, identity, own, clause, new_dice, seed, orphans = step
        found: list[Conflict] = []

        def settle(clash: Clash) -> TypedRoll:
            conflict, roll = self._settled(origin, parsed.text, clash)
            found.append(conflict)
            if conflict.settlement == DROP or not (conflict.settlement or self._matters(origin)):
                raise _Dropped
            return roll

        manual = self.writer.state.manual_dice
        dice = KeptDice(own, clause, new_dice, self._rolls, settle, manual=manual, orphans=orphans)
        try:
            entry = self.writer.append(
                parsed,
                author,
                dice=dice,
                kept=[identity] if identity else [],
                source=origin,
                seed=seed,
            )
        except _Dropped:
            self._leave_out(found[-1])
            return None
        self.conflicts += found
        if dice.kept and self._matters(origin):
            self._needed.update(key for key in dice.kept if key in self._rolls.typed)
        return entry

    def _settled(self, origin: int, words: str, clash: Clash) -> tuple[Conflict, TypedRoll]:
        """A clash as a conflict, and the dice to go on with."""
        request, typed = clash.request, show_roll(clash.typed) if clash.typed else ""
        id_ = f"{origin or INSERTED}.{clash.mark}"
        answer = self._settlements.answer(id_)
        roll = () if answer in ("", DROP) else parse_roll(answer)
        problem = f"a new roll is needed, {request}"
        if misfit := request.misfit(roll):
            problem, answer = f"{shortened(answer)} does not fit {request} ({misfit})", ""
        elif typed:
            problem = f"{shortened(typed)} no longer fits {request} ({clash.problem})"
        conflict = Conflict(
            id_, origin, words, "dice" if typed else "missing", problem, request, typed, answer
        )
        return conflict, roll if answer else clash.stand_in()

    def _matters(self, origin: int) -> bool:
        """A later command does not, if it was undone for good."""
        if origin <= self._branch.at + (self._branch.amends != "insert"):
            return True
        index = bisect_left(self._standing, origin, key=lambda span: span[1])
        return index < len(self._standing) and self._standing[index][0] <= origin

    def _leave_out(self, conflict: Conflict) -> None:
        if conflict.settlement or self._matters(conflict.entry):
            self.conflicts.append(conflict)
        else:
            self.remarks.append(
                f"Entry {conflict.entry} was undone and no longer plays, so it is left out."
            )
