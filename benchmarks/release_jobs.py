"""The released version's own benchmark rows, written against the API that both versions document.

Run as a script, it times one job for each name on standard input, with whichever afflict Python
finds. So it imports nothing from this folder.
"""

import shutil
import sqlite3
import sys
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path
from time import perf_counter

import afflict
from afflict import Campaign, play_script
from afflict.amend import amend
from afflict.branching import branch, switch, tree
from afflict.charts import chart_svg
from afflict.completion import complete
from afflict.diff import diff
from afflict.forecast import forecast
from afflict.odds import odds
from afflict.why import why

Jobs = dict[str, Callable[[], object]]


def _storage(script: Path, folder: Path) -> Jobs:
    lines, paths = script.read_text().splitlines(), (folder / f"{n}.afflict" for n in count())
    play_script(lines, log := folder / f"{script.stem}.afflict").close()
    bare = shutil.copyfile(log, folder / f"{script.stem}-bare.afflict")
    with closing(sqlite3.connect(bare)) as connection, connection:
        connection.execute("DELETE FROM snapshots")

    def open_and_fold() -> None:
        with Campaign.open(bare, read_only=True) as campaign:
            campaign.sheets()

    def play() -> None:
        play_script(lines, path := next(paths)).close()
        path.unlink()

    return {f"{script.stem}: open and fold": open_and_fold, f"{script.stem}: whole loop": play}


def _features(log: Path) -> Jobs:
    campaign, names = Campaign.open(log), (f"b{number}" for number in count())
    recent, fixed = campaign.submit("hit John poison 9").number, "hit John poison 8"
    amend(campaign, recent, fixed, name="other")
    view, half_time = campaign.view, f"{campaign.view().state().time_ms // 2}ms"

    def play(line: str) -> None:
        campaign.tell(campaign.submit(line))

    return {
        "sheets": campaign.sheets,
        "sheets at an entry": lambda: view().sheets(recent // 2),
        "sheets at a time": lambda: view().sheets(half_time),
        "sheets at a round": lambda: view().sheets("round:2"),
        "why": lambda: why(view(), "John", "hp"),
        "forecast": lambda: forecast(view()),
        "odds": lambda: odds("poison 13 vs 3"),
        "diff": lambda: diff(campaign, "main", "other"),
        "tree of branches": lambda: tree(campaign),
        "completion": lambda: complete(view(), "hit J"),
        "chart of the whole log": lambda: chart_svg(view(), "John"),
        "amend": lambda: amend(campaign, recent, fixed, name=next(names)),
        "branch": lambda: branch(campaign, next(names), recent // 2),
        "a hit": partial(play, "hit Mira poison 4"),
        "undo": partial(play, "undo"),
        "a day's wait": partial(play, "wait 1d"),
    }


def _crowd() -> None:
    lines = ["ruleset dice-pool", "seed 1"]
    for number in range(500):
        lines += [
            f"add Guard{number} hp=500 defense=2 at={number % 100 * 3},{number // 100 * 3}",
            f"give Guard{number} cloak flammable",
            f"hit Guard{number} burning 4 poison 4",
        ]
    play_script([*lines, "wait 12s"]).close()


def _branches() -> None:
    with play_script("ruleset dice-pool\nseed 1\nadd John hp=9999 defense=3") as campaign:
        for number in range(200):
            branch(campaign, f"b{number}", 1 + number % 3)
        list(tree(campaign).lines())


def _nested_amends() -> None:
    with play_script("ruleset dice-pool\nseed 1\nadd John hp=9999 defense=3") as campaign:
        for number in range(50):
            entry = campaign.submit("hit John slash 3")
            amend(campaign, entry.number, "hit John slash 4", name=f"b{number}")
            switch(campaign, f"b{number}")


def _long_wait() -> None:
    play_script("ruleset lur-asko\nadd Kesh injury_factor=10\ndose Kesh C100\nwait 100y").close()


def main(folder: Path, *scripts: Path) -> None:
    """Prints where afflict is and the jobs' names, and then answers each name with seconds."""
    jobs: Jobs = {}
    for script in scripts:
        jobs |= _storage(script, folder)
    jobs |= _features(shutil.copyfile(folder / "dice-pool.afflict", folder / "features.afflict"))
    jobs["500 burning guards"] = _crowd
    jobs["200 branches"] = _branches
    jobs["50 nested amends"] = _nested_amends
    jobs["a dose and `wait 100y`"] = _long_wait
    print(afflict.__file__, *jobs, sep="\t", flush=True)
    for name in sys.stdin:
        start = perf_counter()
        jobs[name.strip()]()
        print(perf_counter() - start, flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
