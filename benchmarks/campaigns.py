"""Lived-in campaigns, made up from a seed.

A party meets one band of foes after another. Their names come round again, a third of them begin
hidden, and the table keeps secrets, seals its dice, takes commands back and corrects rulings.
"""

import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from random import Random

from afflict import Campaign, Refused
from afflict.amend import amend
from afflict.branching import branch, switch
from afflict.events.daytime import time_of_day
from benchmarks.games import GAMES, Game

SIZES = (500, 5_000, 50_000)
PARTY = ("John", "Mira", "Tor", "Ila")
SEAT = "Ann"
"""She plays John."""
RETCON = "retcon"
"""The last branch of each campaign, on which its last blow was corrected."""
BRANCHES = 50
UNDO_SHARE = 0.027

_KINDS = "Bandit Bat Boar Cultist Ghoul Gnoll Goblin Harpy Imp Kobold Naga Ogre Orc Rat Shade Slime"
_FOE_NAMES = [f"{kind}{number}" for kind in _KINDS.split() for number in range(1, 33)]
_CLOSING_ENTRIES = 40


def _with_numbers(line: str, random: Random) -> str:
    return re.sub(r"\?", lambda _: str(random.randint(2, 7)), line)


def _opening(game: Game, seed: int) -> Iterator[str]:
    yield f"seed {seed}"
    for name in PARTY:
        yield f"add {name} {game.hero} group=party"
    yield from (f"seat {SEAT} John", "seat Ben Mira,Tor", "seal", "stir pumpkin")


def _fight(game: Game, random: Random) -> Iterator[str]:
    foes = random.sample(_FOE_NAMES, random.randint(1, 5))
    hidden = [name for name in foes if random.random() < 1 / 3]
    for name in foes:
        secret = " secret=yes" if random.random() < 0.15 else ""
        yield f"add {name} {game.foe}{secret}{' hidden=yes' if name in hidden else ''}"
    fighters = [*random.sample(PARTY, 3), *foes]
    yield f"combat {' '.join(random.sample(fighters, len(fighters)))}"
    for _ in range(random.randint(4, 14)):
        target = random.choice(fighters)
        yield (
            f"hit {target}" if random.random() < 0.3 else random.choice(game.attacks).format(target)
        )
        if hidden and random.random() < 0.3:
            yield f"set {hidden.pop()} hidden=no"
        yield "next"
    if random.random() < 0.1:
        yield f"rename {foes[0]} Chief"
        foes[0] = "Chief"
    yield "end"
    for name in foes:
        yield f"remove {name}"


def _between_fights(game: Game, random: Random) -> Iterator[str]:
    victim, keeps_secret = random.choice(PARTY), random.random() < 0.2
    if keeps_secret:
        yield f"{game.attacks[0].format(victim)} secret=yes"
    yield random.choice(("note they took the ford", "say Night falls.", f"whisper {SEAT} A trap!"))
    yield f"wait {random.randint(1, 72)}h"
    if keeps_secret:
        yield f"reveal {victim}"
    yield from (line.format("party") for line in game.aftercare)
    if random.random() < 0.05:
        yield from ("seal", f"stir word{random.randrange(1000)}")


def _closing(game: Game) -> Iterator[str]:
    """Every campaign ends in this scene, so that only their pasts differ."""
    yield "wait 30d"
    yield from (line.format(name) for line in game.aftercare for name in PARTY)
    for name, traits in (("Warlord", "secret=yes"), ("Guard", ""), ("Lurker", "hidden=yes")):
        yield f"add {name} {game.foe.replace('?', '9')} group=foes {traits}"
    yield "combat John Warlord Mira Guard Tor Lurker Ila"
    yield from ("next",) * 13


class _Table:
    """Plays lines as a GM would: some are refused, and some are taken back."""

    def __init__(self, campaign: Campaign, seed: int, undo_share: float) -> None:
        self._campaign, self._undo_share = campaign, undo_share
        self._slips = Random(f"slips {seed}")
        self._slip_due = 0.0

    def play(self, line: str) -> None:
        with suppress(Refused):
            self._campaign.submit(line)
            self._slip_due += self._slips.uniform(0, 2 * self._undo_share)
            if self._slip_due >= 1:
                self._slip_due -= 1
                self._campaign.submit("undo")
                self._campaign.submit("redo" if self._slips.random() < 0.1 else line)

    def branch_off(self, number: int) -> None:
        """Half are corrections, from which play goes on. The others are soon left."""
        campaign, name = self._campaign, f"b{number}"
        if number % 2:
            amend(campaign, campaign.head, "note a new ruling", insert=True, name=name)
            switch(campaign, name)
        else:
            current = campaign.branch
            branch(campaign, name)
            switch(campaign, name)
            campaign.submit("wait 3d")
            switch(campaign, current)


def write_campaign(
    path: Path,
    ruleset: str,
    seed: int,
    entries: int,
    *,
    undo_share: float = UNDO_SHARE,
    branches: int = BRANCHES,
) -> None:
    """A log whose current branch has about this many entries, and ends just after a blow."""
    game, random = GAMES[ruleset], Random(seed)
    with Campaign.draft(f"ruleset {ruleset}", path, author="GM") as campaign:
        for line in _opening(game, seed):
            campaign.submit(line)
        table, length, made = _Table(campaign, seed, undo_share), entries - _CLOSING_ENTRIES, 1
        while campaign.head < length:
            for line in (*_fight(game, random), *_between_fights(game, random)):
                table.play(_with_numbers(line, random))
            campaign.submit("note the evening ends")
            while made < branches * min(campaign.head / length, 1):
                table.branch_off(made)
                made += 1
        for line in _closing(game):
            with suppress(Refused):
                campaign.submit(line)
        blow = campaign.submit(game.blow).number
        campaign.submit("next")
        if branches:
            amend(campaign, blow, game.corrected_blow, name=RETCON)


class _Fresh:
    """Gives another number each time that it is filled in."""

    _numbers = count()

    def __format__(self, _: str) -> str:
        return str(next(self._numbers))


def blanks_for(log: Path) -> dict[str, object]:
    """What the works to be timed say of a log, by the names that they use in braces."""
    with Campaign.open(log, read_only=True) as campaign:
        head, earlier = campaign.head, campaign.head - 10
        state = campaign.view().state(earlier)
        return GAMES[campaign.ruleset.name]._asdict() | {
            "current": campaign.branch,
            "retcon": RETCON,
            "head": head,
            "blow": head - 1,
            "earlier": earlier,
            "earlier_time": f"{state.time_ms}ms",
            "time_of_day": time_of_day(state, state.time_ms - 3_600_000),
            "middle": head // 2,
            "fresh": _Fresh(),
        }


class Campaigns:
    """Generated logs, each made once and kept in a folder."""

    def __init__(self, folder: Path, scratch: Path, seed: int) -> None:
        self.seed = seed
        self.scratch = scratch
        self._folder = folder
        self._copies = (scratch / f"{number}.afflict" for number in count())

    def log(self, ruleset: str, entries: int, *, undos: bool = True, branches: bool = True) -> Path:
        """The kept file itself, which must not be written to."""
        lacks = ("" if undos else "-no-undos") + ("" if branches else "-no-branches")
        path = self._folder / f"{ruleset}-{self.seed}-{entries}{lacks}.afflict"
        if not path.exists():
            write_campaign(
                path,
                ruleset,
                self.seed,
                entries,
                undo_share=UNDO_SHARE if undos else 0,
                branches=BRANCHES if branches else 0,
            )
        return path

    def new_path(self) -> Path:
        return next(self._copies)

    def copy(self, log: Path) -> Path:
        return shutil.copyfile(log, self.new_path())
