"""A simulation or a sweep as CSV, or as the panels of a chart."""

import csv
from itertools import chain
from typing import TextIO

from afflict.odds.chart import Panel, Series
from afflict.simulate.results import Simulation
from afflict.simulate.sweeps import Sweep
from afflict.spreadsheets import spreadsheet_cell

MOST_PANELS = 12
_COLUMNS = ("runs", "mean", "sd", "min", "p5", "median", "p95", "max")


def write_csv(found: Simulation | Sweep, out: TextIO) -> None:
    """A line for each figure of the fight, and for each number on each sheet."""
    write = csv.writer(out, lineterminator="\n").writerow
    swept = [spreadsheet_cell(found.parameter)] if isinstance(found, Sweep) else []
    write([*swept, "character", "key", *_COLUMNS, "ci95_low", "ci95_high", "refused"])
    simulations = found.simulations if isinstance(found, Sweep) else {"": found}
    for value, simulation in simulations.items():
        fight = simulation.fight.statistics() if simulation.fight else ()
        for name, key, statistic in chain(fight, simulation.statistics()):
            if statistic.ci95:
                labels = map(spreadsheet_cell, [value, name, key] if swept else [name, key])
                figures = (getattr(statistic, column) for column in _COLUMNS)
                write([*labels, *figures, *statistic.ci95, simulation.refused])


def panels(found: Simulation | Sweep) -> list[Panel]:
    drawn = []
    if isinstance(found, Sweep):
        numeric = all(value.removeprefix("-").isdecimal() for value in found.simulations)
        for (name, key), column in found.columns().items():
            xs = [int(value) if numeric else value for value in column]
            means = [each.mean for each in column.values()]
            series = Series("", xs, means, [each.ci95 for each in column.values() if each.ci95])
            chances = any(each.is_chance for each in column.values())
            drawn.append(Panel(found.parameter, f"{name}: {key}", [series], chances))
    else:
        if fight := found.fight:
            for label, parts in (("wins", fight.winners), ("falls", fight.falls)):
                series = Series("", list(parts), [each.share for each in parts.values()])
                drawn.append(Panel(label, "runs", [series], chances=True, bars=True))
        for name, key, statistic in found.headline():
            if len(shares := statistic.values) > 1:
                xs = ["no", "yes"] if statistic.is_chance else [each.value for each in shares]
                series = Series("", xs, [each.share for each in shares])
                drawn.append(Panel(f"{name}: {key}", "runs", [series], chances=True, bars=True))
    return drawn[:MOST_PANELS]
