"""Dice for a command that is played again: each roll keeps what was thrown for it."""

from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import zip_longest
from typing import NamedTuple

from afflict.engine.dice import RollRequest, TypedDice, TypedRoll, typed_part
from afflict.engine.game import Game
from afflict.engine.history.reader import History
from afflict.engine.language.refusals import Refused
from afflict.events.entry import Entry
from afflict.events.event import Rolled
from afflict.events.state import Identity

_LETTERS = str.maketrans("0123456789", "ghjkmnpqrs")
_NO_ROLL = "/"
"""No key begins with this."""


class OldRoll(NamedTuple):
    entry: int
    position: int
    """Which of its entry's rolls it was, from 1."""
    event: Rolled


def key_prefix(identity: Identity) -> str:
    return "{}#{}/".format(*identity)


def rolls_of(entry: Entry) -> Iterator[OldRoll]:
    rolled = (event for event in entry.events if isinstance(event, Rolled))
    return (OldRoll(entry.number, place, event) for place, event in enumerate(rolled, 1))


class OldRolls:
    """The rolls that stood on the amended branch, by what they were for."""

    def __init__(self, history: History, standing: Iterable[Entry]) -> None:
        self.typed: dict[str, OldRoll] = {}
        self.seeded: set[str] = set()
        self._history = history
        self._renamed: dict[str, str] = {}
        self._requests: tuple[int, dict[str, RollRequest]] = (0, {})
        for entry in standing:
            for roll in rolls_of(entry):
                dice = roll.event.dice
                if any(dice.thrown):
                    self.typed[dice.key] = roll
                else:
                    self.seeded.add(dice.key)

    def pass_on(self, old: Identity, new: Identity) -> None:
        """Give the rolls of a command to whichever now stands for it, under any identity."""
        was, now = key_prefix(old), key_prefix(new)
        if was == now:
            self._renamed.pop(was, None)
        else:
            self._renamed |= {now: was, was: _NO_ROLL}

    def old_key(self, key: str) -> str:
        for now, was in self._renamed.items():
            if key.startswith(now):
                return was + key.removeprefix(now)
        return key

    def misfit(self, old: OldRoll, roll: TypedRoll, request: RollRequest) -> str | None:
        """Why dice that were typed for a roll do not serve for it now."""
        if (sides := old.event.dice.sides) != request.sides:
            return f"it was a d{sides}"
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
                dice = _Overheard(parsed.rolls, requests)
                Game(history.ruleset, state).decide(
                    parsed.command, old.entry, dice, entry.identities, entry.format
                )
            self._requests = old.entry, requests
        return self._requests[1].get(old.event.dice.key)


class _Overheard(TypedDice):
    def __init__(self, text: str, requests: dict[str, RollRequest]) -> None:
        super().__init__(text)
        self._requests = requests

    def give(self, request: RollRequest) -> TypedRoll | None:
        self._requests[request.key] = request
        return super().give(request)


class Clash(NamedTuple):
    """A roll that cannot keep its dice, or has none to keep."""

    mark: str
    """Tells it from the command's other rolls, however those change."""
    request: RollRequest
    typed: TypedRoll
    problem: str

    def stand_in(self) -> TypedRoll:
        """Dice as near the typed ones as will fit, only to look for later conflicts with."""
        sides = self.request.sides
        middling = (sides + 1) // 2
        return tuple(
            None
            if faces is None
            else (*(min(face, sides) for face in faces), *[middling] * size)[:size]
            for faces, size in zip_longest(
                self.typed[: len(self.request.pools)], self.request.pools
            )
        )


def _last_word(key: str) -> str:
    return key.rpartition("/")[2]


def _follows_from(key: str, keys: Container[str]) -> bool:
    """Whether it carries on from one of these rolls, as an arc does from a hit."""
    while key := key.rpartition("/")[0]:
        if key in keys:
            return True
    return False


class Orphans:
    """The rolls of a command whose target or type is corrected, for those that take their place.

    `trial` gives who rolls for each key that the corrected command is known to ask for.
    """

    def __init__(self, own: dict[str, OldRoll], trial: dict[str, str]) -> None:
        self._own = own
        self._rolling = set(trial.values())
        self._asked: set[str] = set()
        self._spent: set[str] = set()
        self._left = [
            roll.event
            for key, roll in own.items()
            if key not in trial and not _follows_from(key, own)
        ]

    def key_for(self, request: RollRequest, key: str, *, spent: bool) -> str:
        """The old roll to take dice from. No dice serve twice."""
        self._asked.add(request.key)
        if key not in self._own and not _follows_from(request.key, self._asked):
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


class KeptDice(TypedDice):
    """Hands out `new` dice, then kept ones, and notes what was used for the entry's `rolls`.

    `own` are the rolls of the entry that is played again, and `clause` is how they were written.
    `settle` gives the dice for a clash.
    """

    def __init__(
        self,
        own: dict[str, OldRoll],
        clause: str,
        new: str,
        others: OldRolls,
        settle: Callable[[Clash], TypedRoll],
        *,
        manual: bool,
        orphans: Orphans | None,
    ) -> None:
        super().__init__()
        self.kept: list[str] = []
        """The keys of the old rolls that were used, replaced or settled."""
        self._own = own
        self._written = TypedDice(clause)
        self._new = TypedDice(new)
        self._others = others
        self._settle = settle
        self._manual = manual
        self._orphans = orphans
        self._worth_writing = 0

    def give(self, request: RollRequest) -> TypedRoll:
        key, place = self._others.old_key(request.key), len(self.rolls)
        roll = self._new.give(request)
        if self._orphans:
            key = self._orphans.key_for(request, key, spent=roll is None)
        if roll is None or key in self._own:
            self.kept.append(key)
        if roll is None:
            roll = self._keep(key, request)
            # Where the old clause says the same, its spelling stays.
            for written in self._written.rolls[place : place + 1]:
                if _thrown(written) == _thrown(roll) and not request.misfit(written):
                    roll, self._worth_writing = written, place + 1
        if roll or place < len(self._new.rolls):
            self._worth_writing = place + 1
        self.rolls.append(roll)
        return roll

    def _keep(self, key: str, request: RollRequest) -> TypedRoll:
        own = self._own.get(key)
        old = own or self._others.typed.get(key)
        if old is None:
            if not self._manual or self._written.auto_rest or key in self._others.seeded:
                return ()
            return self._settle(Clash(_mark(key), request, (), ""))
        dice = old.event.dice
        roll = typed_part(dice)
        if not roll:
            return ()
        if self._manual:
            # A pool of no dice may have gone unwritten, which is no leave to seed it now.
            roll = tuple(
                pool if was or not size else ()
                for pool, was, size in zip(roll, dice.faces, request.pools, strict=False)
            )
        if problem := self._others.misfit(old, roll, request):
            mark = str(own.position) if own else _mark(key)
            return self._settle(Clash(mark, request, roll, problem))
        return roll

    def finish(self) -> None:
        self._new.finish()
        must_say_auto = self._manual and len(self.rolls) > self._worth_writing
        kept_rest = self._written.auto_rest and (must_say_auto or not self._new.rolls)
        self.auto_rest = self._new.auto_rest or kept_rest
        if self.auto_rest or not must_say_auto:
            del self.rolls[self._worth_writing :]


def _thrown(roll: TypedRoll) -> dict[int, tuple[int, ...]]:
    return {pool: faces for pool, faces in enumerate(roll) if faces is not None}


def _mark(key: str) -> str:
    """Letters, so that it cannot be taken for a position."""
    return sha256(key.encode()).hexdigest()[:6].translate(_LETTERS)
