"""What an entry's dice may be keyed on, so that nobody can fish for better ones."""

from afflict.audit.verdict import Flaw
from afflict.engine.dice import AUTO_REST, TypedDice
from afflict.engine.game import Game
from afflict.engine.history import History
from afflict.engine.identities import identity_for_amended
from afflict.engine.rewrite import words_and_rolls
from afflict.events.entry import Entry
from afflict.events.event import AnyState
from afflict.events.state import Identity
from afflict.events.wording import folded


class Provenance:
    """Takes a branch's own entries in order. Only `amend` carries an identity over."""

    def __init__(self, history: History) -> None:
        self._ruleset = history.ruleset
        self._branch = branch = history.branch
        self._parent = history.on(branch.parent) if branch.parent else history
        self._amending = branch.amends is not None
        """Until the first command that `amend` cannot have written."""
        self._amended: Entry | None = None
        self._last_source = branch.at
        self._undone = False

    def identity_of(self, stored: Entry, state: AnyState) -> Identity | None:
        """The identity that it may carry over, or None where it must take the next in turn."""
        if stored.number == 1:
            self._check_seed(stored)
        if not self._amending:
            if stored.source:
                raise Flaw("claims to be played again from another branch, and was not")
            return None
        if stored.restores:
            self._undone = True
            return None
        branch = self._branch
        if branch.amends != "drop" and stored.source == (branch.amends == "replace") * (
            branch.at + 1
        ):
            return self._of_amended(stored, state)
        if not stored.source:
            self._amending = False
            return None
        return self._of_source(stored)

    def _check_seed(self, stored: Entry) -> None:
        seed = stored.seed
        if seed is None or not 0 <= seed < 2**64:
            raise Flaw("has no seed that afflict could have drawn")
        if self._branch.parent and seed != self._parent.entry(1).seed:
            raise Flaw("has another seed than the branch that it amends")

    def _words(self, entry: Entry) -> str:
        return words_and_rolls(self._ruleset, entry.command)[0]

    def _of_amended(self, stored: Entry, state: AnyState) -> Identity | None:
        if stored.number == self._branch.at + 1:
            ruleset, self._amended = self._ruleset, stored
            trial = Game(ruleset, ruleset.unpack_state(ruleset.pack_state(state)))
            command = ruleset.language.parse(stored.command, state).command
            _, natural = trial.decide(command, stored.number, TypedDice(AUTO_REST))
            due = identity_for_amended(self._parent, self._branch, natural)
            return due if due == stored.identity else None
        # It is entered again when an undo has to reach past it.
        again = self._amended
        if again and self._after_an_undo() and self._words(stored) == self._words(again):
            return again.identity if again.identity == stored.identity else None
        self._amending = False
        return None

    def _of_source(self, stored: Entry) -> Identity | None:
        in_order = stored.source > self._last_source or self._after_an_undo()
        self._last_source = stored.source
        if not in_order or not 0 < stored.source <= self._branch.replayed_to:
            raise Flaw(f"claims to play entry {stored.source} again, out of its order")
        if stored.identity is None:
            return None
        source = self._parent.entry(stored.source)
        # A name that was added again may be spelled otherwise.
        same = folded(self._words(source)) == folded(self._words(stored))
        return source.identity if same else None

    def _after_an_undo(self) -> bool:
        """Without one, `amend` plays each command once, in its order."""
        last = self._branch.replayed_to
        return self._undone or next(self._parent.spans_in_effect(last)) != (1, last)
