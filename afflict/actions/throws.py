"""The dice that people have given for a command, and how they reach the rules."""

from collections.abc import Callable

from msgspec import Struct

from afflict.actions.outcomes import Forbidden, Misfit
from afflict.engine.dice import RollRequest, TypedDice, TypedRoll, show_roll
from afflict.engine.language.refusals import RollNeeded
from afflict.engine.language.requests import Result

Faces = tuple[int, ...] | None
"""A pool's faces, or None for `auto`."""

NOT_YOURS = "a seat may give only its own characters' dice, as in 6,5,2 vs auto"


class Throw(Struct):
    """One roll, and what has been given for it."""

    request: RollRequest
    pools: dict[int, Faces] = {}
    called: Result | None = None
    """The result, where it was called out in place of the faces."""

    @classmethod
    def of(cls, request: RollRequest, roll: TypedRoll) -> "Throw":
        """A whole roll. The sides that it leaves out come from the seed."""
        if isinstance(roll, Result):
            return cls(request, called=roll)
        count = len(request.pools)
        return cls(request, dict(enumerate((*roll, *[None] * count)[:count])))

    def missing(self) -> list[int]:
        """The pools that are still to be given. A pool of no dice never is."""
        pools = () if self.called is not None else enumerate(self.request.pools)
        return [pool for pool, size in pools if size and pool not in self.pools]

    def typed(self) -> list[int]:
        """The pools that were thrown at the table."""
        if self.called is not None:
            return [pool for pool, size in enumerate(self.request.pools) if size]
        return [pool for pool, faces in self.pools.items() if faces is not None]

    def roll(self) -> TypedRoll:
        if self.called is not None:
            return self.called
        if not self.typed():
            return ()
        sizes = enumerate(self.request.pools)
        return tuple(self.pools.get(pool, None if size else ()) for pool, size in sizes)

    def shown(self, pool: int) -> str:
        return show_roll((self.pools[pool],)) if pool in self.pools else ""

    def __str__(self) -> str:
        if not self.missing():
            return show_roll(self.roll())
        return " vs ".join(self.shown(pool) or "…" for pool in range(len(self.request.pools)))


SeatsOf = Callable[[RollRequest], tuple[str | None, ...]]
"""For each pool of a roll: the seat that is asked for it, or None where the GM is."""


class GivenDice(TypedDice):
    """Earlier answers, each for the roll that it was given for, and then the dice on the line."""

    def __init__(self, text: str, seats_of: SeatsOf, *, manual: bool) -> None:
        super().__init__()
        self.throws: list[Throw] = []
        """The rolls that were called for. After `RollNeeded`, the last one is unfinished."""
        self.unused: list[Throw] = []
        """The earlier answers that no roll has taken yet."""
        self.to_seed: set[str | None] = set()
        """The seats that said `auto rest`. None among them is the GM, who says it for all."""
        self._line = TypedDice(text)
        self._seats_of = seats_of
        self._manual = manual

    def give(self, request: RollRequest) -> TypedRoll | None:
        if earlier := next((each for each in self.unused if each.request == request), None):
            self.unused.remove(earlier)
            throw = Throw(request, dict(earlier.pools), earlier.called)
        elif self._line.used < len(self._line.rolls):
            throw = self._from_the_line(request)
        else:
            self._note_auto_rest()
            if None in self.to_seed:
                self.auto_rest = True
            if self.auto_rest or not self._manual:
                return () if self.auto_rest else None
            throw = Throw(request)
        self._leave_to_seed(throw)
        self.throws.append(throw)
        if throw.missing():
            raise RollNeeded(request)
        self.rolls.append(throw.roll())
        return self.rolls[-1]

    def _from_the_line(self, request: RollRequest) -> Throw:
        return Throw.of(request, self._line.give(request) or ())

    def _note_auto_rest(self) -> None:
        if self._line.auto_rest:
            self.to_seed.add(None)

    def _leave_to_seed(self, throw: Throw) -> None:
        for pool in throw.missing() if self.to_seed else ():
            if self.to_seed & {None, self._seats_of(throw.request)[pool]}:
                throw.pools[pool] = None

    def finish(self) -> None:
        self._line.finish()
        self.auto_rest = self.auto_rest or self._line.auto_rest or None in self.to_seed
        while self.auto_rest and self.rolls[-1:] == [()]:
            self.rolls.pop()


class SeatDice(GivenDice):
    """The dice on a seat's own line.

    A seat must not learn a seeded die from a refusal. So it gives no dice after a roll that draws
    on the seed, and once one has, the command goes on to its end.
    """

    def __init__(
        self, text: str, seats_of: SeatsOf, *, manual: bool, seat: str, alone: bool
    ) -> None:
        """Where the seat is `alone`, nobody else can be asked, so `auto` covers their dice too."""
        super().__init__(text, seats_of, manual=manual)
        self.seat, self.alone = seat, alone

    def _from_the_line(self, request: RollRequest) -> Throw:
        line, seats = self._line, self._seats_of(request)
        roll = request.separated(line.rolls[line.used])
        line.used += 1
        throw = Throw.of(request, roll)
        typed = throw.typed()
        if any(pool >= len(seats) or seats[pool] != self.seat for pool in typed):
            raise Forbidden(NOT_YOURS)
        if problem := request.misfit(roll):
            raise Misfit(f"roll {line.used}: {problem}")
        seeded = [pool for pool, size in enumerate(request.pools) if size and pool not in typed]
        if seeded:
            self._let_the_seed_in()
        if self._manual and not self.alone:
            throw.pools = {at: each for at, each in throw.pools.items() if seats[at] == self.seat}
        return throw

    def _let_the_seed_in(self) -> None:
        line = self._line
        later = line.rolls[line.used :]
        if any(map(_has_dice, later)):
            raise Forbidden("a seat's dice cannot follow a roll that is left to `auto`")
        line.auto_rest = line.auto_rest or bool(later)
        line.used = len(line.rolls)
        if self.alone and self._manual:
            self.to_seed.add(None)

    def _note_auto_rest(self) -> None:
        if self._line.auto_rest:
            self.to_seed.add(None if self.alone else self.seat)

    def finish(self) -> None:
        if any(map(_has_dice, self._line.rolls[self._line.used :])):
            raise Forbidden(NOT_YOURS)  # To call them left over would tell that none is hidden.


def _has_dice(roll: TypedRoll) -> bool:
    return isinstance(roll, Result) or any(faces is not None for faces in roll)
