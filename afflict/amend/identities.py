"""The identities that key the dice of commands on an amended branch. `verify` reads them too."""

from collections import defaultdict
from functools import cached_property

from afflict.engine.dice import AUTO_REST, TypedDice
from afflict.engine.game import Game
from afflict.engine.history.fold import copy_state
from afflict.engine.history.reader import History
from afflict.engine.language.command import Command
from afflict.engine.ruleset import AnyRuleset
from afflict.engine.table import next_identity
from afflict.events.event import AnyState, Event
from afflict.events.shared import Redone
from afflict.events.state import Identity
from afflict.events.store.branches import Branch


class FreeIdentities:
    """Finds identities for new rolls, so that they take no dice from a later command."""

    def __init__(self, parent: History, branch: Branch) -> None:
        self._parent = parent
        self._branch = branch

    @cached_property
    def _later(self) -> dict[str, set[int]]:
        """For each kind, the occurrences that the commands to be played again have."""
        later: dict[str, set[int]] = defaultdict(set)
        for entry in self._parent.entries(self._branch.at + 1, self._branch.replayed_to):
            if entry.restores and isinstance(event := entry.events[0], Redone):
                entry = self._parent.entry(event.entry)
            for kind, occurrence in entry.identities:
                later[kind].add(occurrence)
        return later

    def fresh(self, kind: str, state: AnyState) -> Identity:
        """The one that a command entered now would get, unless a later command has it."""
        natural = next_identity(kind, state.occurrences, state.spare_identities)
        return self.unused(kind, state) if natural[1] in self._later[kind] else natural

    def unused(self, kind: str, state: AnyState) -> Identity:
        """One that neither a command in effect nor any that is played again has."""
        return kind, max([state.occurrences.get(kind, 0), *self._later[kind]]) + 1


def try_out(
    ruleset: AnyRuleset, state: AnyState, command: Command, number: int, format: int
) -> tuple[tuple[Event, ...], tuple[Identity, ...]]:
    """Decide a command on a copy of the state. Only that tells its identities and its rolls."""
    game = Game(ruleset, copy_state(ruleset, state))
    return game.decide(command, number, TypedDice(AUTO_REST), format=format)


def successors(old: list[Identity], new: list[Identity]) -> list[tuple[Identity, Identity]]:
    """Pair the identities that a command lost with those that it gained, the most alike first."""
    pairs, left = [], list(old)
    for identity in sorted(new, key=lambda each: -_likeness(each, _most_like(each, old))):
        if lost := _most_like(identity, left):
            left.remove(lost)
            pairs.append((lost, identity))
    return pairs


def _most_like(identity: Identity, others: list[Identity]) -> Identity | None:
    return max(others, key=lambda other: _likeness(identity, other), default=None)


def _likeness(identity: Identity, other: Identity | None) -> int:
    """How many of the verb, the target and the type they share."""
    return len(set(identity[0].split()).intersection(other[0].split())) if other else 0
