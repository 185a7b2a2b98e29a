"""What stands in the way of an amend, and how the GM settles it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from afflict.engine.dice import RollRequest, parse_roll
from afflict.engine.language.refusals import Malformed, Refused, shortened
from afflict.events.event import Frozen
from afflict.events.wording import counted

AUTO, DROP, ALL, INSERTED = "auto", "drop", "all", "new"

_ID = re.compile(rf"{ALL}|(?:[0-9]+|{INSERTED})(?:\.[0-9a-z]+)?")
_MOST_NAMED = 50


class Conflict(Frozen):
    """Typed dice that no longer fit, a new roll under manual dice, or a command now refused."""

    id: str
    """`12` for the command of entry 12, and `12.1` for its first roll. It outlasts settling."""
    entry: int
    """Its number on the amended branch, or 0 for the inserted command."""
    command: str
    kind: Literal["dice", "missing", "refused"]
    problem: str
    roll: RollRequest | None = None
    """The roll that the rules now call for."""
    typed: str = ""
    settlement: str = ""

    @property
    def place(self) -> str:
        where = f"entry {self.entry}" if self.entry else "the new entry"
        return f"[{self.id}] {where} ({shortened(self.command)})"

    def __str__(self) -> str:
        return f"{self.place}: {self.problem}"


class Unsettled(Refused):
    """An amend has conflicts, so it wrote nothing.

    Each is found as if those before it were settled with dice like the old ones, or else by
    dropping the command. So settling one may raise or remove later ones.
    """

    def __init__(self, conflicts: Sequence[Conflict]) -> None:
        super().__init__(conflicts)
        self.conflicts = tuple(conflicts)

    def named(self) -> Iterator[str]:
        yield from map(str, self.conflicts[:_MOST_NAMED])
        if unnamed := len(self.conflicts[_MOST_NAMED:]):
            yield f"and {unnamed:,} more"

    @property
    def headline(self) -> str:
        return f"{counted(len(self.conflicts), 'conflict')} to settle, so nothing was written"

    def __str__(self) -> str:
        return f"{self.headline}: {'; '.join(self.named())}"


class Settlements:
    """The GM's answers, by conflict. An entry's number or `all` answers several at once."""

    def __init__(self, answers: Mapping[str, str]) -> None:
        self._answers = {str(id_).strip().lower(): answer for id_, answer in answers.items()}
        self._used: set[str] = set()
        for id_, answer in self._answers.items():
            self._answers[id_] = check_answer(id_, answer)

    def answer(self, id_: str, *, refused: bool = False) -> str:
        """`auto`, `drop` or dice, or nothing if the conflict is open."""
        for scope in (id_, id_.partition(".")[0], ALL):
            answer = self._answers.get(scope)
            if answer == DROP or (answer and not refused):
                self._used.add(scope)
                return answer
        return ""

    def unused(self) -> list[str]:
        return [id_ for id_ in self._answers if id_ not in self._used and id_ != ALL]


def check_answer(id_: str, answer: str) -> str:
    """An answer in its plain spelling. Raises `Malformed` if it could settle nothing."""
    answer = " ".join(answer.lower().split()).removeprefix("rolls ")
    if not _ID.fullmatch(id_):
        raise Malformed(f'"{shortened(id_)}" names no conflict; write 12, 12.1 or {ALL}')
    if answer not in (AUTO, DROP):
        if "." not in id_:
            raise Malformed(
                f"{id_} takes {AUTO} or {DROP}; dice settle a single roll, such as 12.1"
            )
        parse_roll(answer)
    return answer
