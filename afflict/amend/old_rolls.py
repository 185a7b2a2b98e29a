"""The rolls of the branch that is amended, and which new roll each of them now serves."""

from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from afflict.engine.dice import RollRequest, TypedDice, TypedRoll
from afflict.engine.game import Game
from afflict.engine.history.entries import InEffect
from afflict.engine.history.reader import History
from afflict.engine.language.refusals import Refused
from afflict.events.entry import Entry
from afflict.events.event import Rolled
from afflict.events.state import Identity
from afflict.events.wording import dice

_NO_ROLL = "/"
"""No key begins with this."""


class OldRoll(NamedTuple):
    entry: int
    position: int
    """Which of its entry's rolls it was, from 1."""
    event: Rolled


def root_key(identity: Identity) -> str:
    """What the keys of a command's rolls begin with."""
    return "{}#{}".format(*identity)


def beginnings(key: str) -> Iterator[str]:
    """The key, and then each shorter one that it carries on from."""
    while key:
        yield key
        key = key.rpartition("/")[0]


def swap_root(key: str, roots: dict[str, str]) -> str:
    """The key of the same roll under another identity, where `roots` gives one."""
    root = next((each for each in beginnings(key) if each in roots), None)
    return roots[root] + key.removeprefix(root) if root else key


def rolls_of(entry: Entry) -> Iterator[OldRoll]:
    rolled = (event for event in entry.events if isinstance(event, Rolled))
    return (OldRoll(entry.number, place, event) for place, event in enumerate(rolled, 1))


class OldRolls:
    """The rolls that stood on the amended branch, by what they were for."""

    def __init__(self, history: History, standing: InEffect, last: int) -> None:
        self.typed: dict[str, OldRoll] = {}
        self.seeded: set[str] = set()
        self._history = history
        self._old_roots: dict[str, str] = {}
        self._requests: tuple[int, dict[str, RollRequest]] = (0, {})
        self._origins: dict[str, tuple[int, str]] = {}
        self._unread = history.backwards(last)
        for entry in chain.from_iterable(history.entries(*span) for span in standing.spans):
            for roll in rolls_of(entry):
                key = roll.event.dice.key
                if any(roll.event.dice.thrown):
                    self.typed[key] = roll
                else:
                    self.seeded.add(key)

    def pass_on(self, old: Identity, new: Identity) -> None:
        """Give the rolls of a command to whichever now stands for it, under any identity."""
        was, now = root_key(old), root_key(new)
        if was == now:
            self._old_roots.pop(was, None)
        else:
            self._old_roots |= {now: was, was: _NO_ROLL}

    def old_key(self, key: str) -> str:
        return swap_root(key, self._old_roots) if self._old_roots else key

    def origin(self, key: str) -> tuple[int, str] | None:
        """The entry that began the effect which a roll is for, and its command."""
        roots = list(beginnings(self.old_key(key)))
        while self._origins.keys().isdisjoint(roots):
            if not (entry := next(self._unread, None)):
                return None
            words = self._history.ruleset.language.words_and_rolls(entry.command)[0]
            self._origins |= dict.fromkeys(map(root_key, entry.identities), (entry.number, words))
        return next(self._origins[root] for root in roots if root in self._origins)

    def misfit(self, old: OldRoll, roll: TypedRoll, request: RollRequest) -> str | None:
        """Why dice that were typed for a roll do not serve for it now."""
        if (sides := old.event.dice.sides) != request.sides:
            return f"it was a d{sides}"
        if (called := old.event.dice.called) and called.pools != request.pools:
            return f"it was called for {' vs '.join(map(dice, called.pools))}"
        if (
            request.meanings
            and (asked := self._request(old))
            and asked.meanings != request.meanings
        ):
            return f"it was thrown for {asked.label}"
        return request.misfit(roll)

    def _request(self, old: OldRoll) -> RollRequest | None:
        """A roll as the rules asked for it, which only deciding its command again can tell."""
        history = self._history
        if self._requests[0] != old.entry:
            entry, state = history.entry(old.entry), history.state_at(old.entry - 1)
            requests: dict[str, RollRequest] = {}
            with suppress(Refused):  # Another version of the rules may decide otherwise.
                parsed = history.ruleset.language.parse(entry.command, state)
                given = _RecordingDice(parsed.rolls, requests)
                Game(history.ruleset, state).decide(
                    parsed.command, old.entry, given, entry.identities, entry.format
                )
            self._requests = old.entry, requests
        return self._requests[1].get(old.event.dice.key)


class _RecordingDice(TypedDice):
    def __init__(self, text: str, requests: dict[str, RollRequest]) -> None:
        super().__init__(text)
        self._requests = requests

    def give(self, request: RollRequest) -> TypedRoll | None:
        self._requests[request.key] = request
        return super().give(request)


def _last_word(key: str) -> str:
    return key.rpartition("/")[2]


def _follows_from(key: str, keys: Container[str]) -> bool:
    """Whether it carries on from one of these rolls, as an arc does from a hit."""
    return any(each in keys for each in beginnings(key.rpartition("/")[0]))


class Orphans:
    """The rolls of a command whose target or type is corrected, for those that take their place.

    `trial` gives who rolls for each key that the corrected command is known to ask for. Only
    rolls under its own `identities`, old or new, take part: those of other effects keep their dice.
    """

    def __init__(
        self, own: dict[str, OldRoll], trial: dict[str, str], identities: Iterable[Identity]
    ) -> None:
        self._own = own
        self._roots = set(map(root_key, identities))
        self._rolling = set(trial.values())
        self._asked: set[str] = set()
        self._spent: set[str] = set()
        self._left = [
            roll.event
            for key, roll in own.items()
            if key not in trial and self._begins_a_chain(key, own)
        ]

    def _begins_a_chain(self, key: str, others: Container[str]) -> bool:
        return not self._roots.isdisjoint(beginnings(key)) and not _follows_from(key, others)

    def key_for(self, request: RollRequest, key: str, *, spent: bool) -> str:
        """The old roll to take dice from. No dice serve twice."""
        self._asked.add(request.key)
        if key not in self._own and self._begins_a_chain(request.key, self._asked):
            key = self._nearest(request) or key
        if key in self._spent:
            return _NO_ROLL + key
        if spent:
            self._spent.add(key)
        return key

    def _nearest(self, request: RollRequest) -> str | None:
        """By character, then by type, then in order. Whoever still rolls keeps their own."""
        who, word = request.who, _last_word(request.key)
        free = [roll for roll in self._left if roll.who == who or roll.who not in self._rolling]
        if not free:
            return None
        roll = max(free, key=lambda roll: (roll.who == who, _last_word(roll.dice.key) == word))
        self._left.remove(roll)
        return roll.dice.key if any(roll.dice.thrown) else None
