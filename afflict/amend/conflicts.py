"""What stands in the way of an amend, and how the GM settles it."""

import re
import shlex
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Literal

from afflict.engine.dice import RollRequest, parse_roll
from afflict.engine.language.refusals import Malformed, Refused, shortened
from afflict.events.event import Frozen
from afflict.events.wording import counted

AUTO, KEEP, FORCE, DROP = "auto", "keep", "force", "drop"
DICE, COMMAND = "dice", "command"
"""The two kinds of answer that are not a single word."""
ALL, INSERTED = "all", "new"

_ID = re.compile(rf"{ALL}|(?:[0-9]+|{INSERTED})(?:\.[0-9a-z]+)?")
_BETWEEN_SIDES = re.compile(r"(?<=[\])eo]) | (?=[\[(an])")
"""Sides may be given without `vs`, as in `[6, 4] [5, 5, 1]` or `64 auto`."""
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
    choices: tuple[str, ...] = ()
    """The words that would settle it. So would another command, and for a roll, dice."""
    began: int = 0
    """For the roll of a lingering effect: the entry that began it, which tells stacks apart."""
    kept: str = ""
    """The dice that `keep` came to."""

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

    def __init__(self, conflicts: Sequence[Conflict], settled: Sequence[Conflict] = ()) -> None:
        super().__init__(conflicts, settled)
        self.conflicts = tuple(conflicts)
        self.settled = tuple(settled)

    def named(self) -> Iterator[str]:
        yield from map(str, self.conflicts[:_MOST_NAMED])
        if unnamed := len(self.conflicts[_MOST_NAMED:]):
            yield f"and {unnamed:,} more"

    def advice(self) -> Iterator[str]:
        """The options to add on the command line."""
        yield "How a conflict is settled may raise or remove later ones."
        if roll := next((each for each in self.conflicts if each.kind != "refused"), None):
            pools = roll.roll.pools if roll.roll else (1,)
            blanks = " vs ".join(",".join("?" * size) or "none" for size in pools)
            yield f"To keep the first dice thrown, add: --settle {ALL}={KEEP}"
            yield f"To take seeded dice, add: --settle {ALL}={AUTO}"
            yield _one_by_one(roll, shortened(blanks))
        if refusal := next((each for each in self.conflicts if each.kind == "refused"), None):
            yield f"To drop every command that has a conflict, add: --settle {ALL}={DROP}"
            yield _one_by_one(refusal, "ANOTHER COMMAND")

    @property
    def headline(self) -> str:
        return f"{counted(len(self.conflicts), 'conflict')} to settle, so nothing was written"

    def __str__(self) -> str:
        return f"{self.headline}: {'; '.join(self.named())}"


def _one_by_one(conflict: Conflict, blank: str) -> str:
    answers = (blank, *conflict.choices)
    *others, last = (f"--settle {shlex.quote(f'{conflict.id}={each}')}" for each in answers)
    return f"Or one by one: {', '.join(others)} or {last}"


class Settlements:
    """The GM's answers, by conflict. An entry's number or `all` answers several at once."""

    def __init__(self, answers: Mapping[str, str], verbs: Container[str]) -> None:
        by_id = {str(id_).strip().lower(): answer for id_, answer in answers.items()}
        self._answers = {id_: check_answer(id_, answer, verbs) for id_, answer in by_id.items()}
        self._used: set[str] = set()

    def __str__(self) -> str:
        return repr(sorted(self._answers.items()))

    def answer(self, id_: str, kinds: Container[str]) -> str:
        """The nearest answer of one of these kinds, or nothing if the conflict is open."""
        for scope in (id_, id_.partition(".")[0], ALL):
            if (answer := self._answers.get(scope)) and kind_of(answer) in kinds:
                self._used.add(scope)
                return answer
        return ""

    def unused(self) -> list[str]:
        return [id_ for id_ in self._answers if id_ not in self._used and id_ != ALL]


def kind_of(answer: str) -> str:
    """One of the four words, or else `DICE` or `COMMAND`."""
    if answer in (AUTO, KEEP, FORCE, DROP):
        return answer
    verb = answer.partition(" ")[0].lower()
    return COMMAND if verb.isalpha() and verb not in (AUTO, "none", "rolls") else DICE


def check_answer(id_: str, answer: str, verbs: Container[str] = ()) -> str:
    """An answer in its plain spelling. Raises `Malformed` if it could settle nothing.

    Another command is an answer only if it begins with one of the ruleset's `verbs`.
    """
    if not _ID.fullmatch(id_):
        raise Malformed(f'"{shortened(id_)}" names no conflict; write 12, 12.1 or {ALL}')
    plain = " ".join(answer.lower().split()).removeprefix("rolls ")
    kind = kind_of(plain)
    if kind == DICE and "." in id_:
        parse_roll(plain if "vs" in plain else _BETWEEN_SIDES.sub(" vs ", plain, count=1))
    elif kind == DICE:
        raise Malformed(f"{id_} cannot take dice; they settle a single roll, such as 12.1")
    elif kind == COMMAND and id_ == ALL:
        raise Malformed(f"{ALL} takes {KEEP}, {AUTO}, {FORCE} or {DROP}")
    elif kind == COMMAND and plain.partition(" ")[0] not in verbs:
        raise Malformed(
            f'"{shortened(answer)}" settles nothing; give dice, {KEEP}, {AUTO}, {FORCE}, {DROP} '
            "or another command"
        )
    return answer.strip() if kind == COMMAND else plain
