"""Dice: drawn from the seed by what they are for, or typed in from the table."""

import re
from functools import cache, lru_cache
from hashlib import blake2b
from struct import unpack

from afflict.engine.language import limits
from afflict.engine.language.refusals import BadDice, LimitExceeded, Malformed, shortened
from afflict.events import wording
from afflict.events.event import Dice, Frozen

ALGORITHM = "keyed-blake2b-1"

TypedRoll = tuple[tuple[int, ...] | None, ...]
"""The faces of each pool of a roll, with None for `auto`. Empty when the whole roll is `auto`."""

AUTO_REST = "auto rest"


class RollRequest(Frozen, gc=False):
    """A roll that the rules call for."""

    who: str
    by: str | None
    label: str
    key: str
    sides: int
    pools: tuple[int, ...]
    meanings: tuple[str, ...] = ()
    """For a die that picks: what each face stands for."""

    def __str__(self) -> str:
        first, *others = self.pools
        size = wording.dice(first) if others and self.sides == 6 else f"{first}d{self.sides}"
        return f"{self.label}: {' vs '.join([size, *map(str, others)])}"

    def misfit(self, typed: TypedRoll) -> str | None:
        """What is wrong with these dice for this roll, if anything."""
        if typed and len(typed) != len(self.pools) and any(self.pools[len(typed) :] or [1]):
            return "write it as ATTACK vs DEFENSE" if self.pools[1:] else "it has no `vs`"
        for faces, size in zip(typed, self.pools, strict=False):
            if faces is not None and len(faces) != size:
                return f"{wording.dice(len(faces))} typed, and {size} needed"
            for face in faces or ():
                if not 1 <= face <= self.sides:
                    return f"a d{self.sides} has no face {face}"
        return None


@cache
def _byte_tables(sides: int) -> tuple[bytes, bytes]:
    """Each byte's face, and the bytes to reject so that every face is equally likely."""
    return bytes(byte % sides + 1 for byte in range(256)), bytes(range(256 - 256 % sides, 256))


@lru_cache(maxsize=16)
def _keyed(seed: int) -> blake2b:
    return blake2b(key=seed.to_bytes(8))


def seeded_faces(seed: int, key: str, pool: int, sides: int, count: int) -> tuple[int, ...]:
    """The first `count` faces of a pool. A larger pool begins with the same ones."""
    faces: tuple[int, ...] = ()
    block = 0
    while count:
        keyed = _keyed(seed).copy()
        keyed.update(f"{key}/{pool}/{block}".encode())
        if sides < 256:
            face_of, rejected = _byte_tables(sides)
            drawn = tuple(keyed.digest().translate(face_of, rejected)[:count])
        else:
            fair, words = 2**32 - 2**32 % sides, unpack(">16I", keyed.digest())
            drawn = tuple(word % sides + 1 for word in words if word < fair)[:count]
        faces += drawn
        count -= len(drawn)
        block += 1
    return faces


_FACES = re.compile(r"-?[0-9]{1,9}(?:[, ]-?[0-9]{1,9})*+,?")


def _parse_pool(text: str) -> tuple[int, ...] | None:
    if text in ("auto", "none"):
        return None if text == "auto" else ()
    if text.count(",") + text.count(" ") > limits.POOL_DICE:
        raise LimitExceeded(f"a pool may have at most {limits.POOL_DICE:,} dice")
    if not _FACES.fullmatch(text):
        raise Malformed(f'"{shortened(text)}" is not a pool of dice, such as 6,5,2 or auto or none')
    return tuple(map(int, text.replace(",", " ").split()))


def parse_roll(text: str) -> TypedRoll:
    """One roll, as in `6,5,2 vs auto`."""
    text = text.strip().lower()
    if text == "auto":
        return ()
    return tuple(_parse_pool(side.strip()) for side in text.replace("vs.", "vs").split("vs", 2))


def show_roll(roll: TypedRoll) -> str:
    pools = ("auto" if faces is None else wording.listed(faces, ",") for faces in roll)
    return " vs ".join(pools) or "auto"


def typed_part(dice: Dice) -> TypedRoll:
    """A recorded roll as it was given: its typed pools, and `auto` for the others."""
    pools = tuple(faces if typed else None for faces, typed in zip(dice.faces, dice.thrown))  # noqa: B905
    return pools if any(dice.thrown) else ()


class TypedDice:
    """The dice given with one command, handed out in the order that the rules call for them."""

    def __init__(self, text: str = "") -> None:
        self.rolls: list[TypedRoll] = []
        self.auto_rest = False
        self.used = 0
        if text:
            if text.count(";") > limits.EVENTS_PER_COMMAND:
                raise LimitExceeded("more rolls are given than one command can make")
            rolls = text.removesuffix(";").split(";")
            self.auto_rest = rolls[-1].strip().lower() == AUTO_REST
            self.rolls = [parse_roll(roll) for roll in rolls[: len(rolls) - self.auto_rest]]

    def give(self, request: RollRequest) -> TypedRoll | None:
        """The dice for the next roll, or None if none were given."""
        if self.used == len(self.rolls):
            return () if self.auto_rest else None
        roll = self.rolls[self.used]
        self.used += 1
        if problem := request.misfit(roll):
            raise BadDice(f"roll {self.used} ({request}): {problem}")
        return roll

    def finish(self) -> None:
        if self.used < len(self.rolls):
            raise BadDice(
                f"roll {self.used + 1} ({shortened(show_roll(self.rolls[self.used]))}) is left "
                f"over: the command called for {wording.counted(self.used, 'roll')}"
            )

    def clause(self) -> str:
        """The `rolls …` that ends the command as it is logged."""
        if not self.rolls and not self.auto_rest:
            return ""
        return " rolls " + "; ".join([*map(show_roll, self.rolls), *[AUTO_REST] * self.auto_rest])
