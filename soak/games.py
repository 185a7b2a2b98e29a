"""The command line of a trial that plays one game for each seed."""

from collections import Counter
from collections.abc import Callable

import click

from afflict.terminal.output import progress


def run_games(play: Callable[[int, Counter[str]], None], about: str | None, games: int) -> None:
    @click.command(help=about)
    @click.option("--seed", default=0, help="The first game's seed. The rest count up from it.")
    @click.option("--games", default=games, show_default=True)
    def command(seed: int, games: int) -> None:
        tally: Counter[str] = Counter()
        with progress("Playing", games) as advance:
            for each in range(seed, seed + games):
                play(each, tally)
                advance(1)
        for what, number in sorted(tally.items()):
            print(f"{number:10,} {what}")

    command()
