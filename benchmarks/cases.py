"""One piece of work timed in every ruleset, at every size and for every audience."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from benchmarks import campaigns
from benchmarks.campaigns import SIZES
from benchmarks.measuring import Row, cost_row

GM, PLAYERS, SEAT = EVERYONE = "GM", "players", "seat"
OPTIONS = {GM: (), PLAYERS: ("--player",), SEAT: ("--seat", campaigns.SEAT)}
GOAL = 1.5
LINEAR = 12
"""The most that ten times the entries may cost, for work that reads them all."""


class Case(NamedTuple):
    ruleset: str
    entries: int
    audience: str

    def __str__(self) -> str:
        return f"{self.ruleset}, {self.entries:,}, {self.audience}"


Figures = dict[Case, float]


def worst(figures: Figures, **base: Any) -> tuple[Case, Case] | None:
    """The case that compares worst with its like at another size or for another audience."""
    pairs = ((case, case._replace(**base)) for case in figures)
    comparable = [(case, other) for case, other in pairs if case != other and other in figures]
    return max(comparable, key=lambda pair: figures[pair[0]] / figures[pair[1]], default=None)


def audience_rows(work: str, seconds: Figures, at_most: float | None = GOAL) -> Iterator[Row]:
    if pair := worst(seconds, audience=GM):
        case, base = pair
        yield cost_row(f"{work} against the GM's ({case})", seconds[case], seconds[base], at_most)


def growth_rows(work: str, seconds: Figures, at_most: float | None = GOAL) -> Iterator[Row]:
    if pair := worst(seconds, entries=SIZES[0]):
        case, base = pair
        measure = f"{work} against {SIZES[0]} entries ({case})"
        yield cost_row(measure, seconds[case], seconds[base], at_most)
