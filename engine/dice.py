"""Dice: drawn from the seed by what they are for, or typed in from the table."""

import re
from functools import cache, lru_cache
from hashlib import blake2b
from struct import unpack

from afflict.engine.language import limits
from afflict.engine.language.refusals import BadDice, LimitExceeded, Malformed, shortened
from afflict.engine.language.requests import Result, RollRequest, TypedRoll
from afflict.events import wording
from afflict.events.event import Dice

__all__ = [
    "ALGORITHM",
    "AUTO_REST",
    "Result",
    "RollRequest",
    "TypedDice",
    "TypedRoll",
    "parse_roll",
    "read_answer",
    "seeded_faces",
    "seeded_pools",
    "show_dice",
    "show_roll",
    "typed_part",
]

ALGORITHM = "keyed-blake2b-1"

AUTO_REST = "auto rest"


@cache
def _byte_tables(sides: int) -> tuple[bytes, bytes]:
    """Each byte's face, and the bytes to reject so that every face is equally likely."""
    return bytes(byte % sides + 1 for byte in range(256)), bytes(range(256 - 256 % sides, 256))


@lru_cache(maxsize=16)
def _keyed(seed: int | bytes) -> blake2b:
    return blake2b(key=seed.to_bytes(8) if isinstance(seed, int) else seed)


def seeded_pools(
    seed: int, key: str, sides: int, pools: tuple[int, ...]
) -> tuple[tuple[int, ...], ...]:
    """`seeded_faces` for each pool, which is quicker where one digest gives a pool's faces."""
    if sides >= 256:
        return tuple(seeded_faces(seed, key, pool, sides, size) for pool, size in enumerate(pools))
    seeded, (face_of, rejected), faces = _keyed(seed), _byte_tables(sides), []
    for pool, size in enumerate(pools):
        keyed = seeded.copy()
        keyed.update(f"{key}/{pool}/0".encode())
        drawn = tuple(keyed.digest().translate(face_of, rejected)[:size])
        faces.append(drawn if len(drawn) == size else seeded_faces(seed, key, pool, sides, size))
    return tuple(faces)


def seeded_faces(seed: int | bytes, key: str, pool: int, sides: int, count: int) -> tuple[int, ...]:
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


_FACES = re.compile(r"-?[0-9]{1,1000}(?:[, ]-?[0-9]{1,9})*+,?")
_RESULT = re.compile(r"= ?([+-]?[0-9]{1,9})")
_TWO_SIDES = re.compile(r"(\[[^\]]*\]|\([^)]*\)|[^\s\[(]+) ?(\[[^\]]*\]|\([^)]*\)|(?<= )\S+)")


def _parse_pool(text: str) -> tuple[int, ...] | None:
    if text[:1] + text[-1:] in ("[]", "()"):
        text = text[1:-1].strip() or "none"
    if text in ("auto", "none"):
        return None if text == "auto" else ()
    text = text.replace(", ", ",")
    if text.count(",") + text.count(" ") > limits.POOL_DICE:
        raise LimitExceeded(f"a pool may have at most {limits.POOL_DICE:,} dice")
    if not _FACES.fullmatch(text):
        raise Malformed(f'"{shortened(text)}" is not a pool of dice, such as 6,5,2 or auto or none')
    faces = text.replace(",", " ").split()
    # As a number, `052` would lose the face that makes it wrong.
    return tuple(map(int, faces[0] if len(faces) == 1 and faces[0][0] == "0" else faces))


@lru_cache(maxsize=256)
def parse_roll(text: str) -> TypedRoll:
    """One roll, as in `6,5,2 vs auto`, `[6, 5, 2] vs 55` or `=3`."""
    text = text.strip().lower()
    if text == "auto":
        return ()
    if text.startswith("="):
        if not (result := _RESULT.fullmatch(text)):
            raise Malformed(f'"{shortened(text)}" is not a called result, such as =3')
        return Result(int(result[1]))
    return tuple(_parse_pool(side.strip()) for side in text.replace("vs.", "vs").split("vs", 2))


def read_answer(request: RollRequest, text: str) -> TypedRoll:
    """What someone typed when asked for a roll, where `652 55` is both sides. Raises `Refused`."""
    text = " ".join(text.lower().split()).removeprefix("rolls ").replace(", ", ",")
    has_two_sides = len(request.pools) == 2 and (request.pools[1] or text.endswith("none"))
    if (
        has_two_sides
        and "vs" not in text
        and "=" not in text
        and (both := _TWO_SIDES.fullmatch(text))
    ):
        text = f"{both[1]} vs {both[2]}"
    roll = request.separated(parse_roll(text))
    if problem := request.misfit(roll):
        raise BadDice(f"{request}: {problem}")
    return roll


def show_roll(roll: TypedRoll) -> str:
    if isinstance(roll, Result):
        return f"={roll.value}"
    pools = ("auto" if faces is None else wording.listed(faces, ",") for faces in roll)
    return " vs ".join(pools) or "auto"


def show_dice(dice: Dice) -> str:
    """A recorded roll as it would be typed: every face, or else its called result."""
    return show_roll(Result(dice.called.result) if dice.called else dice.faces)


def typed_part(dice: Dice) -> TypedRoll:
    """A recorded roll as it was given: its typed pools, and `auto` for the others."""
    if dice.called:
        return Result(dice.called.result)
    pools = zip(dice.faces, dice.thrown, strict=False)
    return tuple(faces if typed else None for faces, typed in pools) if any(dice.thrown) else ()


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
        roll = self.rolls[self.used] = request.separated(self.rolls[self.used])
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
