"""Why a command was turned down. A refused command logs nothing and changes nothing."""

from collections.abc import Iterable
from itertools import islice

from afflict.engine.language.requests import RollRequest
from afflict.events.errors import AfflictError
from afflict.events.wording import folded


class Refused(AfflictError):
    """The rules do not allow the command."""


class Malformed(Refused):
    """The line is not a command of the language: a typo, most often."""


class BadDice(Refused):
    """The typed dice do not fit the rolls that the rules call for."""


class CannotAct(Refused):
    """The one who was to act is down, dead or held. `force=yes` would allow it."""


class RollNeeded(Refused):
    """Dice are manual, and the next roll was not given."""

    def __init__(self, roll: RollRequest) -> None:
        super().__init__(roll)
        self.roll = roll

    def __str__(self) -> str:
        return f"a roll is needed: {self.roll}; give it after `rolls`, or type auto for it"


class LimitExceeded(Refused):
    """The command goes past one of the stated limits."""


class StaleHead(Refused):
    """The campaign has moved on from the entry that the caller expected."""


class RequestConflict(Refused):
    """The request id was already used for another command."""


class ExpectationFailed(AfflictError):
    """An `expect` line does not hold."""


def closest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is probably a typo for."""
    from difflib import get_close_matches

    by_folded = {folded(choice): choice for choice in choices}
    word = folded(word[:200])
    # Each comparison costs the square of the length, so fewer long names are tried.
    tried = islice(by_folded, 4_000_000 // (len(word) ** 2 + 1))
    # One wrong letter of two is half the word.
    matches = get_close_matches(word, tried, n=1, cutoff=0.5 if len(word) == 2 else 0.6)
    return by_folded[matches[0]] if matches else None


def shortened(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:60]}…"


def only_beginning(what: str, word: str, choices: Iterable[str]) -> str | None:
    """The one choice that `word` is or begins, if any. Raises `Malformed` if there are several."""
    start, found = folded(word), {}
    for choice in choices:
        if (key := folded(choice)) == start:
            return choice
        # `Wolf1` is a whole name, and no short form of `Wolf12`.
        if key.startswith(start) and not (start[-1:] + key[len(start)]).isdigit():
            found[key] = choice
    if len(found) > 1:
        some = ", ".join(islice(found.values(), 40)) + (", …" if len(found) > 40 else "")
        raise Malformed(f'"{shortened(word)}" could be more than one {what}: {some}')
    return next(iter(found.values()), None)


def unknown(what: str, word: str, choices: Iterable[str], *, fixed: bool = True) -> Refused:
    """The refusal for a word that is not among the choices, with what would work.

    Where the choices are not `fixed` by the language, as with names, only a near miss is a typo.
    """
    choices = list(choices)
    problem = f'no {what} "{shortened(word)}"'
    if guess := closest(word, choices):
        return Malformed(f"{problem}; did you mean {guess}?")
    if choices:
        problem += f"; try {', '.join(choices[:40])}{', …' if choices[40:] else ''}"
    return Malformed(problem) if fixed else Refused(problem)
