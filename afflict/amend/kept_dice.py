"""Dice for a command that is played again: each roll keeps what was thrown for it."""

from collections.abc import Callable
from hashlib import sha256
from itertools import zip_longest
from typing import NamedTuple

from afflict.amend.old_rolls import OldRoll, OldRolls, Orphans
from afflict.engine.dice import Result, RollRequest, TypedDice, TypedRoll, typed_part

_LETTERS = str.maketrans("0123456789", "ghjkmnpqrs")


class Clash(NamedTuple):
    """A roll that cannot keep its dice, or has none to keep."""

    mark: str
    """Tells it from the command's other rolls, however those change."""
    request: RollRequest
    typed: TypedRoll
    problem: str

    def first_dice(self, spare: Callable[[int], tuple[int, ...]]) -> TypedRoll:
        """The typed dice as far as they fit. `spare` gives a whole pool to make up the rest.

        A called result has no dice to keep, so it stands only if the new pools can give it.
        """
        typed, request = self.typed, self.request
        if isinstance(typed, Result) or not typed:
            return () if request.misfit(typed) else typed
        pools = [*typed, *[None] * len(request.pools)][: len(request.pools)]
        return tuple(
            None if faces is None else _made_up(faces, spare(pool), request.sides)
            for pool, faces in enumerate(pools)
        )

    def stand_in(self) -> TypedRoll:
        """Dice as near the typed ones as will fit, only to look for later conflicts with."""
        if isinstance(self.typed, Result) and self.request.results:
            least, most = self.request.results
            return Result(max(least, min(self.typed.value, most)))
        middling = (self.request.sides + 1) // 2
        return self.first_dice(lambda pool: (middling,) * self.request.pools[pool])


def _made_up(faces: tuple[int, ...], spare: tuple[int, ...], sides: int) -> tuple[int, ...]:
    pairs = zip_longest(faces[: len(spare)], spare, fillvalue=0)
    return tuple(face if 0 < face <= sides else other for face, other in pairs)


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
        """The keys of the old rolls that were asked for, whether or not there are any."""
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
        if self._manual and not isinstance(roll, Result):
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


def _thrown(roll: TypedRoll) -> dict[int, tuple[int, ...]] | Result:
    if isinstance(roll, Result):
        return roll
    return {pool: faces for pool, faces in enumerate(roll) if faces is not None}


def _mark(key: str) -> str:
    """Letters, so that it cannot be taken for a position."""
    return sha256(key.encode()).hexdigest()[:6].translate(_LETTERS)
