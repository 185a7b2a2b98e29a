"""The answer to a question of odds, as data, as lines and as CSV."""

import csv
from collections.abc import Iterator
from typing import Self, TextIO

from afflict.engine.chances import Case, Distribution, Figure, percent, rough_duration
from afflict.events.event import Frozen
from afflict.events.wording import duration
from afflict.odds.bars import Bar, bar_lines, number, table_lines
from afflict.reading.narration import Line

_LONGEST_FRACTION = 32


def shown(figure: Figure) -> str:
    if figure.value is None:
        return "∞"
    if figure.is_time:
        return rough_duration(figure.value)
    if not figure.is_chance:
        whole = figure.exact is not None and "/" not in figure.exact
        return number(figure.value).removesuffix(".00") if whole else number(figure.value)
    # A float can round a chance to 0 or 1 where its fraction does not.
    certain = figure.exact in ("0", "1")
    return percent(figure.value if certain else min(max(figure.value, 1e-9), 1 - 1e-9))


class Answer(Frozen):
    question: str
    ruleset: str
    house_rules: dict[str, str]
    mean_damage: float | None
    """Over the whole effect. None for a table, a coating, or damage without end."""
    mean_damage_exact: str | None
    never_ends: bool
    given: dict[str, int]
    figures: dict[str, Figure]
    distributions: dict[str, Distribution]
    rows: tuple[Case, ...]
    """For a question with ranges: a case for each choice. The three fields above are empty."""
    notes: tuple[str, ...]

    @classmethod
    def of(
        cls, question: str, ruleset: str, rules: dict[str, str], cases: list[Case], notes: list[str]
    ) -> Self:
        only, rows = (cases[0], ()) if len(cases) == 1 else (Case({}, {}), tuple(cases))
        damage = only.figures.get("mean_damage")
        shared = [note for case in cases for note in case.notes if case.never_ends or not rows]
        shared += [note for note in cases[0].notes if all(note in case.notes for case in cases)]
        return cls(
            question,
            ruleset,
            rules,
            damage.value if damage else None,
            damage.exact if damage else None,
            any(case.never_ends for case in cases),
            only.given,
            only.figures,
            only.distributions,
            rows,
            tuple(dict.fromkeys([*shared, *notes])),
        )

    def lines(self) -> Iterator[Line]:
        yield Line(self.question, "command", 0)
        if self.house_rules:
            rules = " ".join(f"{key}={value}" for key, value in self.house_rules.items())
            yield Line(f"House rules: {rules}", "quiet")
        yield from self._table() if self.rows else self._figures()
        for distribution in self.distributions.values():
            yield Line(f"{distribution.label.capitalize()}:", "summary")
            bars = [Bar(each.value, each.chance, each.or_more) for each in distribution.outcomes]
            yield from bar_lines(bars, 2, show=duration if distribution.is_time else str)
        for note in self.notes:
            yield Line(note, "grave" if "never" in note else "quiet")

    def _figures(self) -> Iterator[Line]:
        width = max(len(figure.label) for figure in self.figures.values())
        for figure in self.figures.values():
            exact = figure.exact or ""
            short = "/" in exact and len(exact) <= _LONGEST_FRACTION
            beside = f"  = {exact}" if short and not figure.is_time else ""
            yield Line(f"{figure.label:<{width}} {shown(figure):>8}{beside}", "summary")

    def _table(self) -> Iterator[Line]:
        """With two ranges, a grid for each figure. With one, a column for each."""
        first, varied = self.rows[0], self.varied()
        if len(varied) == 1:
            heading = [
                *varied,
                *(key.removesuffix("_ms").replace("_", " ") for key in first.figures),
            ]
            rows = (
                [str(row.given[varied[0]]), *map(shown, row.figures.values())] for row in self.rows
            )
            yield from table_lines([heading, *rows], 1)
            return
        down, across = varied
        columns = dict.fromkeys(row.given[across] for row in self.rows)
        for key, figure in first.figures.items():
            grid: dict[int, list[str]] = {}
            for row in self.rows:
                grid.setdefault(row.given[down], []).append(shown(row.figures[key]))
            yield Line(f"{figure.label.capitalize()}:", "summary")
            heading = [down, *(f"vs {value}" for value in columns)]
            yield from table_lines([heading, *([str(n), *cells] for n, cells in grid.items())], 2)

    def varied(self) -> list[str]:
        """Which of the given numbers a table runs through."""
        first = self.rows[0]
        return [key for key in first.given if len({row.given[key] for row in self.rows}) > 1]

    def write_csv(self, out: TextIO) -> None:
        """A line for each row of a table, or else for each figure and each outcome."""
        write = csv.writer(out, lineterminator="\n").writerow
        if self.rows:
            write([*self.rows[0].given, *self.rows[0].figures])
            for row in self.rows:
                write([*row.given.values(), *(figure.value for figure in row.figures.values())])
            return
        write(["measure", "outcome", "or_more", "value", "exact"])
        for key, figure in self.figures.items():
            write([key, None, None, figure.value, figure.exact])
        for key, distribution in self.distributions.items():
            for each in distribution.outcomes:
                write([key, each.value, "yes" if each.or_more else "no", each.chance, each.exact])
