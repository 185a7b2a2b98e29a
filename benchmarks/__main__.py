"""Measure everything, and print the tables of docs/performance.md."""

import platform
import secrets
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks import cores, interfaces, listeners, odds, page, scale, storage, workloads
from benchmarks.measuring import Row, time_text

SMALL_EVENTS, MEDIUM_EVENTS, LARGE_EVENTS = 100, 100_000, 1_000_000
PARTS = ("storage", "scale", "odds", "interfaces", "web")


def _print_table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> None:
    for cells in chain([header, ("---",) * len(header)], rows):
        click.echo(f"| {' | '.join(cells)} |")


def _print_rows(against: str, *parts: Iterable[Row]) -> None:
    def cells(row: Row) -> tuple[str, ...]:
        ratio = "" if row.ratio is None else f"{row.ratio:.3g}×"
        return row.measure, row.ours, row.against, ratio, row.target + " **missed**" * (not row.met)

    _print_table(("measure", "afflict", against, "ratio", "target"), map(cells, chain(*parts)))


def _listening() -> Iterator[Row]:
    found = listeners.measure()
    for writer, prefix in (("over HTTP", ""), ("by another process", "outside_")):
        median, worst = (time_text(found[f"{prefix}{figure}_s"]) for figure in ("median", "p95"))
        measure = f"an entry written {writer} reaches all {listeners.LISTENERS} listeners"
        yield Row(measure, f"{median}; 95th percentile {worst}")
    for job in ("skip", "export"):
        slowest, whole = found[f"slowest_read_during_{job}_s"], found[f"{job}_s"]
        yield Row(f"slowest read during a long {job}, of {time_text(whole)}", time_text(slowest))


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--seed", type=int, help="Generate these encounters again. [default: fresh ones]")
def main(parts: tuple[str, ...], seed: int | None) -> None:
    """Measure afflict beside its peers. With no PARTS, all of them. Keep the machine idle."""
    chosen = secrets.randbelow(10**6) if seed is None else seed
    click.echo(
        f"Seed {chosen}; Python {platform.python_version()}; SQLite {sqlite3.sqlite_version}; "
        f"{platform.system()} on {platform.machine()}."
    )
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)

        @cache
        def log(events: int) -> Path:
            lines = workloads.script("dice-pool", chosen, events)
            return workloads.write_log(lines, folder / f"{events}.afflict")

        def logs() -> tuple[Path, Path]:
            return log(SMALL_EVENTS), log(LARGE_EVENTS)

        one_wait = workloads.one_long_wait(chosen, LARGE_EVENTS)
        tables: dict[str, Callable[[], None]] = {
            "storage": lambda: _print_rows("peer", storage.measure(chosen, folder, MEDIUM_EVENTS)),
            "scale": lambda: _print_rows(
                "against",
                scale.long_logs(*logs()),
                scale.start_up(log(SMALL_EVENTS)),
                scale.long_wait(),
                scale.growth(chosen),
                scale.bystanders(),
                scale.streaming(log(LARGE_EVENTS), "the large log"),
                scale.streaming(workloads.write_log(one_wait, folder / "wait.afflict"), "one wait"),
            ),
            "odds": lambda: _print_rows("against", odds.measure(), cores.measure()),
            "interfaces": lambda: _print_table(interfaces.COLUMNS, interfaces.measure(*logs())),
            "web": lambda: _print_rows("against", page.measure(*logs()), _listening()),
        }
        for part in parts or PARTS:
            click.echo(f"\n## {part.capitalize()}\n")
            tables[part]()


if __name__ == "__main__":
    main()
