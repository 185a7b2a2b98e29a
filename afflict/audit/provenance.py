"""What an entry's dice may be keyed on, so that nobody can fish for better ones."""

from afflict.amend.identities import identity_for_amended, unused_identity
from afflict.audit.verdict import Flaw
from afflict.engine.dice import AUTO_REST, TypedDice
from afflict.engine.game import Game
from afflict.engine.history.reader import History
from afflict.engine.language import limits
from afflict.events.entry import Outline
from afflict.events.event import AnyState
from afflict.events.state import Identity
from afflict.events.wording import folded


class Provenance:
    """Takes a branch's own entries in order. Only `amend` carries an identity over.

    `parent` is None for `main`, and where the entries that were amended are damaged or lost.
    """

    def __init__(self, history: History, parent: History | None) -> None:
        self._ruleset = history.ruleset
        self._branch = branch = history.branch
        self._parent = parent
        self._amending = branch.amends is not None
        """Until the first command that `amend` cannot have written."""
        self._amended_source = {"insert": 0, "replace": branch.at + 1}.get(branch.amends or "")
        self._renamed: dict[int, Outline] = {}
        """By source, the commands that `amend` gave an identity of their own."""
        self._last_source = branch.at
        self._undone = self._amended_to_restore = False

    def identity_of(self, stored: Outline, state: AnyState) -> Identity | None:
        """The identity that it may carry over, or None where it must take the next in turn."""
        if stored.number == 1:
            self._check_seed(stored.seed)
        if not self._amending:
            if stored.source:
                raise Flaw("claims to be played again from another branch, and was not")
            return None
        if self._parent is None:
            return stored.identity
        if stored.restores:
            self._undone = True
            self._amended_to_restore |= stored.number == self._branch.at + 1
            return None
        if (stored.number, stored.source) == (self._branch.at + 1, self._amended_source):
            return self._of_amended(self._parent, stored)
        earlier = self._renamed.get(stored.source)
        if earlier and self._undone and self._same_command(earlier, stored):
            return earlier.identity if earlier.identity == stored.identity else None
        if not stored.source:
            self._amending = False
            return None
        return self._of_source(self._parent, stored, state)

    def _check_seed(self, seed: int | None) -> None:
        if seed is None or not 0 <= seed <= limits.SEED:
            raise Flaw("has no seed that afflict could have drawn")
        if self._parent and seed != self._parent.entry(1).seed:
            raise Flaw("has another seed than the branch that it amends")

    def _same_command(self, *entries: Outline) -> bool:
        # Folded, since a name that was added again may be spelled otherwise.
        words = {
            folded(self._ruleset.language.words_and_rolls(each.command)[0]) for each in entries
        }
        return len(words) == 1

    def _of_amended(self, parent: History, stored: Outline) -> Identity | None:
        self._renamed[stored.source] = stored
        trial = Game(self._ruleset, parent.state_at(self._branch.at))
        command = self._ruleset.language.parse(stored.command, trial.state).command
        _, found = trial.decide(command, stored.number, TypedDice(AUTO_REST), (), stored.format)
        due = identity_for_amended(parent, self._branch, found[0] if found else None)
        return due if due == stored.identity else None

    def _of_source(self, parent: History, stored: Outline, state: AnyState) -> Identity | None:
        in_order = stored.source > self._last_source or self._after_an_undo(parent)
        self._last_source = stored.source
        if not in_order or not 0 < stored.source <= self._branch.replayed_to:
            raise Flaw(f"claims to play entry {stored.source} again, out of its order")
        if stored.identity is None:
            return None
        source = parent.entry(stored.source)
        if source.identity is None or not self._same_command(source, stored):
            return None
        kind, occurrence = source.identity
        # An amend that lets an undone command stand leaves two with one identity.
        if (
            stored.identity != source.identity
            and occurrence <= state.occurrences.get(kind, 0)
            and (self._amended_to_restore or parent.entry(self._branch.at + 1).restores)
            and stored.identity == unused_identity(parent, self._branch, kind, state)
        ):
            self._renamed[stored.source] = stored
            return stored.identity
        return source.identity

    def _after_an_undo(self, parent: History) -> bool:
        """Without one, `amend` plays each command once, in its order."""
        last = self._branch.replayed_to
        return self._undone or next(parent.spans_in_effect(last)) != (1, last)
