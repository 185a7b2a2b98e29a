"""The identity that keys the dice of a command which `amend` puts in the past."""

from collections.abc import Iterator

from afflict.engine.history.reader import History
from afflict.events.event import AnyState
from afflict.events.shared import Redone
from afflict.events.state import Identity
from afflict.events.store.branches import Branch


def identity_for_amended(
    parent: History, branch: Branch, natural: Identity | None
) -> Identity | None:
    """The identity of the command that a branch inserts, or puts in another's place.

    `natural` is the one that it would have had if it had been entered at the time. It keeps the
    identity of a command with the same verb, target and type, and takes none from a later one.
    """
    if natural is None:
        return None
    kind = natural[0]
    if branch.amends == "replace":
        replaced = parent.entry(branch.at + 1).identity
        if replaced and replaced[0] == kind:
            return replaced
    if natural not in _later_identities(parent, branch):
        return natural
    return unused_identity(parent, branch, kind, parent.state_at(branch.at))


def unused_identity(parent: History, branch: Branch, kind: str, state: AnyState) -> Identity:
    """One that neither a command in effect nor any that is played again has."""
    later = (each[1] for each in _later_identities(parent, branch) if each[0] == kind)
    return kind, max(state.occurrences.get(kind, 0), max(later, default=0)) + 1


def _later_identities(history: History, branch: Branch) -> Iterator[Identity]:
    for entry in history.entries(branch.at + 1, branch.replayed_to):
        if entry.restores and isinstance(event := entry.events[0], Redone):
            entry = history.entry(event.entry)
        if entry.identity:
            yield entry.identity
