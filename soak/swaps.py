"""Copy, move, delete and replace a log in mid-play. No command is acknowledged and then lost."""

import shutil
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from afflict import Campaign, LogError, play_script
from afflict.audit.verify import verify
from soak.games import run_games

_HIT_POINTS = 100_000


class Swaps:
    """Two campaigns hold one path open. The model is the list of blows in the file at that path."""

    def __init__(self, folder: Path, seed: int, tally: Counter[str]) -> None:
        self._random, self._tally, self._folder = Random(seed), tally, folder
        self._path = folder / "log.afflict"
        self._blows: list[int] | None = []
        self._others: list[tuple[Path, list[int]]] = []
        for path in (self._path, folder / "stranger"):
            play_script(f"ruleset dice-pool\nadd A hp={_HIT_POINTS}", path).close()
        self._others.append((folder / "stranger", []))

    def play(self, steps: int) -> None:
        with Campaign.open(self._path) as first, Campaign.open(self._path) as second:
            for _ in range(steps):
                self._disturb()
                self._strike(self._random.choice([first, second]))
        for path, blows in self._others:
            assert _blows_in(path) == blows, "a copy is not what was acknowledged before it"
            assert verify(path).sound

    def _disturb(self) -> None:
        how = self._random.choice(
            ["nothing", "copy", "copy", "move", "delete", "cp over", "mv over"]
        )
        if how.endswith("over"):
            other, blows = self._random.choice(self._others)
            target = self._path if how == "cp over" else self._folder / "arriving"
            shutil.copyfile(other, target)
            target.replace(self._path)
            self._blows = blows.copy()
        elif self._blows is None:
            return
        elif how in ("copy", "move"):
            other = self._folder / f"copy-{len(self._others)}"
            shutil.copy(self._path, other) if how == "copy" else self._path.rename(other)
            self._others.append((other, self._blows.copy()))
        if how in ("move", "delete"):
            self._path.unlink(missing_ok=True)
            self._blows = None
        self._tally[how] += 1

    def _strike(self, campaign: Campaign) -> None:
        blow = self._random.randint(1, 9)
        if self._blows is None:
            with suppress(LogError):
                campaign.submit(f"damage A {blow}")
                raise AssertionError("a command was acknowledged with no file to hold it")
            assert not self._path.exists()
            self._tally["commands refused"] += 1
            return
        campaign.submit(f"damage A {blow}")
        self._blows.append(blow)
        assert _blows_in(self._path) == self._blows, "the file is not what was acknowledged"
        campaign.check(f"expect A hp={_HIT_POINTS - sum(self._blows)}")
        self._tally["commands acknowledged"] += 1


def _blows_in(path: Path) -> list[int]:
    with Campaign.open(path, read_only=True) as campaign:
        return [int(entry.command.split()[-1]) for entry in campaign.entries(3)]


def play(seed: int, tally: Counter[str], steps: int = 100) -> None:
    with TemporaryDirectory() as folder:
        Swaps(Path(folder), seed, tally).play(steps)


if __name__ == "__main__":
    run_games(play, __doc__, games=200)
