"""One script simulated for each value of a parameter, on the same seeds."""

from collections.abc import Callable, Iterator, Sequence

from afflict.campaign import begins_campaign
from afflict.engine.chances import Span, percent
from afflict.engine.language.limits import POINTS
from afflict.engine.language.refusals import LimitExceeded, Malformed, shortened
from afflict.engine.language.words import tidy
from afflict.events.event import Frozen
from afflict.odds.bars import number, table_lines
from afflict.reading.narration import Line
from afflict.simulate.results import Simulation
from afflict.simulate.statistics import Statistic

MOST_VALUES = 1_000


class Sweep(Frozen):
    parameter: str
    simulations: dict[str, Simulation]
    """By the parameter's value."""

    def columns(self) -> dict[tuple[str, str], dict[str, Statistic]]:
        """Each number that is not always the same, by character and key, and then by value."""
        columns: dict[tuple[str, str], dict[str, Statistic]] = {}
        for value, simulation in self.simulations.items():
            for name, key, statistic in simulation.headline():
                if statistic.mean is not None:
                    columns.setdefault((name, key), {})[value] = statistic
        return {
            about: column
            for about, column in columns.items()
            if len({end for each in column.values() for end in (each.min, each.max)}) > 1
        }

    def lines(self) -> Iterator[Line]:
        yield from self._for_each_value(Simulation.left_out)
        first = next(iter(self.simulations.values()))
        runs = f"{first.runs:,} runs for each {self.parameter}, from seed {first.first_seed}"
        yield Line(f"{runs}; means, with 95% margins.", "command", 0)
        tables: dict[str, list[list[str]]] = {}
        for (name, key), column in self.columns().items():
            cells = [key, *(_cell(column.get(value)) for value in self.simulations)]
            tables.setdefault(name, [[self.parameter, *self.simulations]]).append(cells)
        for name, table in tables.items():
            yield Line(name, "summary")
            yield from table_lines(list(zip(*table, strict=True)), 2)
        if not tables:
            yield Line("Every number ends the same in every run.", "quiet")
        yield from self._for_each_value(Simulation.remarks)
        yield from (Line(note, "quiet") for note in first.notes)

    def _for_each_value(self, tell: Callable[[Simulation], Iterator[Line]]) -> Iterator[Line]:
        for value, simulation in self.simulations.items():
            if lines := list(tell(simulation)):
                yield Line(f"With {self.parameter}={value}:", "summary")
                yield from (line._replace(depth=max(line.depth, 1) + 1) for line in lines)


def _cell(statistic: Statistic | None) -> str:
    if statistic is None or statistic.mean is None or statistic.ci95 is None:
        return ""
    margin = max(abs(end - statistic.mean) for end in statistic.ci95)
    show = percent if statistic.is_chance else number
    return f"{show(statistic.mean)} ±{show(margin)}"


def read_sweep(text: str) -> tuple[str, list[str]]:
    """`dice=3-20`, or `ties=defender,attacker`."""
    parameter, _, listing = text.replace(" ", "").partition("=")
    if not parameter or not all(listing.split(",")):
        raise Malformed(f'"{shortened(text)}" is not a sweep, such as dice=3-20 or dice=5,10,20')
    values: list[str] = []
    for word in listing.split(","):
        values += map(str, Span(-POINTS, POINTS).read(word)) if Span.fits(word) else [word]
        if len(values) > MOST_VALUES:
            raise LimitExceeded(f"a sweep may have at most {MOST_VALUES:,} values")
    return parameter, list(dict.fromkeys(values))


def with_value(lines: Sequence[str], parameter: str, value: str) -> list[str]:
    """The script with `{parameter}` filled in. Where it has none, the parameter is a setting."""
    blank = f"{{{parameter}}}"
    if any(blank in line for line in lines):
        return [line.replace(blank, value) for line in lines]
    for index, line in enumerate(lines):
        if begins_campaign(line):
            return [*lines[:index], f"{tidy(line)} {parameter}={value}", *lines[index + 1 :]]
    raise Malformed(f'write {blank} where the value goes, as in "rule {parameter}={blank}"')
