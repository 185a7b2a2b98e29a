"""Flip a bit in every byte of a log, and cut it off at every length.

Each reading is then right or a clear error, and `verify` objects unless every reading is right.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import click

from afflict import AfflictError, Campaign, LogError, branching
from afflict.audit.verify import verify

_PLAY = (
    "seed 3",
    "add John hp=30 defense=2",
    "add Spy hp=9 defense=1 hidden=yes",
    "hit John poison 6 by=Spy",
    "wait 12s",
    "undo",
    "wait 6s",
)
_REQUEST = "damage John 2"


def _make_log(path: Path) -> None:
    """A small log with every kind of row: an undo, a secret, a request, a snapshot, a branch."""
    with Campaign.create("ruleset dice-pool", path) as campaign:
        for line in _PLAY:
            campaign.submit(line)
        with campaign.batch():
            campaign.history.save_snapshot(5, campaign.history.state_at(5))
        branching.branch(campaign, "other", 5)
        branching.switch(campaign, "other")
        campaign.submit(_REQUEST, request_id="once")


_READINGS: dict[str, Callable[[Campaign], object]] = {
    "the sheets": lambda campaign: (campaign.branch, campaign.sheets()),
    "an earlier sheet": lambda campaign: campaign.view().sheets(4),
    "the entries": lambda campaign: list(campaign.entries()),
    "the players' story": lambda campaign: list(campaign.view(player=True).story()),
    "the other branch": lambda campaign: campaign.history.on("main").state_at(8),
    "the other head": lambda campaign: campaign.history.on("main").head,
    "a repeated request": lambda campaign: campaign.submit(_REQUEST, request_id="once"),
}


def _read(path: Path) -> dict[str, object]:
    """The readings that give an answer."""
    answers = {}
    with suppress(LogError), Campaign.open(path) as campaign:
        for name, reading in _READINGS.items():
            with suppress(LogError):
                answers[name] = reading(campaign)
    return answers


def _passes_verify(path: Path) -> bool:
    try:
        return verify(path).sound
    except AfflictError:
        return False


class Damage:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "log.afflict"
        _make_log(self._path)
        self.sound = self._path.read_bytes()
        self._right = _read(self._path)
        assert list(self._right) == list(_READINGS)

    def flips(self, offsets: Iterable[int], random: Random) -> Iterator[tuple[str, bytes]]:
        for offset in offsets:
            data, bit = bytearray(self.sound), random.randrange(8)
            data[offset] ^= 1 << bit
            yield f"bit {bit} of byte {offset} flipped", bytes(data)

    def cuts(self, lengths: Iterable[int]) -> Iterator[tuple[str, bytes]]:
        return ((f"cut off at {length} bytes", self.sound[:length]) for length in lengths)

    def judge(self, damaged: Iterable[tuple[str, bytes]]) -> Counter[str]:
        tally: Counter[str] = Counter()
        for how, data in damaged:
            try:
                tally[self._judge(data)] += 1
            except Exception as error:
                error.add_note(f"The log had {how}")
                raise
        return tally

    def _judge(self, data: bytes) -> str:
        self._path.write_bytes(data)
        passes, answers = _passes_verify(self._path), _read(self._path)
        for name, answer in answers.items():
            assert answer == self._right[name], f"{name}: a wrong answer"
        assert self._path.read_bytes() == data, "reading changed the file"
        if len(answers) < len(_READINGS):
            assert not passes, "verify passes a log that cannot be read"
            return "refused by a reading, and by verify"
        return "harmless" if passes else "read right, and found by verify"


@click.command(help=__doc__)
@click.option("--seed", default=0, show_default=True, help="Picks the bit in each byte.")
def main(seed: int) -> None:
    with TemporaryDirectory() as folder:
        damage = Damage(Path(folder))
        everywhere = range(len(damage.sound))
        print("Flips:", dict(damage.judge(damage.flips(everywhere, Random(seed)))))
        print("Cuts:", dict(damage.judge(damage.cuts(everywhere))))


if __name__ == "__main__":
    main()
