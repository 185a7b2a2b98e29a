"""Measure afflict beside its peers and its goals, and print the tables."""

import os
import platform
import sqlite3
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

import click

from benchmarks.campaigns import Campaigns
from benchmarks.measuring import Row

PARTS = ("storage", "subcommands", "routes", "whole-log", "page", "release", "odds")
"""Each is a module, whose `measure` gives its rows."""


def _print_table(rows: Iterable[Row]) -> None:
    click.echo("| measure | afflict | against | ratio | goal |\n|---|---|---|---|---|")
    for row in rows:
        goal = row.goal if row.met else f"{row.goal} **missed**"
        click.echo(f"| {row.measure} | {row.ours} | {row.against} | {row.ratio:.3g}× | {goal} |")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--seed", default=1, show_default=True, help="Make up the campaigns from this.")
@click.option(
    "--keep",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Keep the generated logs here, and use those here already. Empty it if afflict changes.",
)
def main(parts: tuple[str, ...], seed: int, keep: Path | None) -> None:
    """Measure afflict. With no PARTS, all of them. Keep the machine idle."""
    click.echo(
        f"Seed {seed}; Python {platform.python_version()}; SQLite {sqlite3.sqlite_version}; "
        f"{platform.system()} on {platform.machine()}."
    )
    for unusual in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED"):
        os.environ.pop(unusual, None)
    with TemporaryDirectory() as temporary:
        folder = (keep or Path(temporary)).absolute()
        folder.mkdir(parents=True, exist_ok=True)
        for part in parts or PARTS:
            module, start = import_module(f"benchmarks.{part.replace('-', '_')}"), monotonic()
            click.echo(f"\n## {part}\n")
            with TemporaryDirectory() as scratch:
                _print_table(module.measure(Campaigns(folder, Path(scratch), seed)))
            click.echo(f"\nThis part took {monotonic() - start:.0f} s.")


if __name__ == "__main__":
    main()
