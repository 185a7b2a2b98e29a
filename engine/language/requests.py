"""A roll that the rules call for, and what a table can give for it."""

from afflict.events import wording
from afflict.events.event import Frozen

_MOST_SIDES_RUN_TOGETHER = 9


class Result(Frozen):
    """`=3`: what the table called out in place of the faces."""

    value: int


Pools = tuple[tuple[int, ...] | None, ...]
"""The faces of each pool of a roll, with None for `auto`. Empty when the whole roll is `auto`."""

TypedRoll = Pools | Result


class RollRequest(Frozen, gc=False):
    """A roll that the rules call for."""

    who: str
    """Whom it concerns. It is empty for a roll that is nobody's, such as the length of a wait."""
    by: str | None
    label: str
    key: str
    sides: int
    pools: tuple[int, ...]
    meanings: tuple[str, ...] = ()
    """For a die that picks: what each face stands for."""
    results: tuple[int, int] | None = None
    """The least and the most that can be called out. Without it, the faces are needed."""
    secret: bool = False
    """Whether it belongs to a secret effect, so that no player may be asked for it."""

    def __str__(self) -> str:
        first, *others = self.pools
        size = wording.dice(first) if others and self.sides == 6 else f"{first}d{self.sides}"
        return f"{self.label}: {' vs '.join([size, *map(str, others)])}"

    @property
    def rollers(self) -> tuple[str | None, ...]:
        """Whose each pool is. None is the GM's, as for a poison's own dice or an arc's pick."""
        who = None if self.meanings else self.who or None
        if len(self.pools) == 1:
            return (self.by or who,)
        return self.by, *[who] * (len(self.pools) - 1)

    def separated(self, typed: TypedRoll) -> TypedRoll:
        """Faces that were run together, as in `652`, one by one."""
        if isinstance(typed, Result) or self.sides > _MOST_SIDES_RUN_TOGETHER:
            return typed
        return tuple(
            tuple(map(int, str(faces[0]))) if faces and len(faces) == 1 and faces[0] > 9 else faces
            for faces in typed
        )

    def misfit(self, typed: TypedRoll) -> str | None:
        """What is wrong with these dice for this roll, if anything."""
        typed = self.separated(typed)
        if isinstance(typed, Result):
            return self._impossible(typed.value)
        if typed and len(typed) != len(self.pools) and any(self.pools[len(typed) :] or [1]):
            return "write it as ATTACK vs DEFENSE" if self.pools[1:] else "it has no `vs`"
        for faces, size in zip(typed, self.pools, strict=False):
            if faces is not None and len(faces) != size:
                return f"{wording.dice(len(faces))} typed, and {size} needed"
            for face in faces or ():
                if not 1 <= face <= self.sides:
                    return f"a d{self.sides} has no face {face}"
        return None

    def _impossible(self, result: int) -> str | None:
        if self.results is None:
            return "this roll needs its faces, and takes no called result"
        least, most = self.results
        if least <= result <= most:
            return None
        return f"these dice cannot give {result}, only {least} to {most}"
