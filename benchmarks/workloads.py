"""Campaigns as a table plays them: fights, cures and days of travel, made up from a seed."""

from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

from afflict import Campaign, Refused, play_script

CAST = ("John", "Mira", "Tor", "Ila", "Kesh", "Willow", "Ogre", "Viper")


def _dice_pool(random: Random) -> Iterator[str]:
    for place, name in enumerate(CAST):
        yield f"add {name} hp=60 defense={random.randint(2, 4)} at={place * 0.8:.1f},0"
    while True:
        fighters = random.sample(CAST, random.randint(3, 6))
        yield f"give {fighters[0]} cloak flammable"
        yield f"combat {' '.join(fighters)}"
        for _ in range(random.randint(8, 30)):
            attacker, target = random.sample(fighters, 2)
            dice = random.randint(2, 7)
            attack = random.choice(
                (
                    *(f"{effect} {dice}" for effect in ("slash", "poison", "acid", "burning")),
                    *(f"electricity {dice}", f"freezing {dice} skill=3", f"disease {dice}"),
                    f"pierce 4 poison {dice}",
                )
            )
            yield f"hit {target} {attack} by={attacker}"
            yield "next"
        yield "end"
        yield f"wait {random.randint(1, 72)}h"
        for name in fighters:
            yield f"cure {name} disease"
            yield f"set {name} hp=60 max_hp=60"


def _lur_asko(random: Random) -> Iterator[str]:
    for name in CAST:
        species = random.choice(("human", "dryad", "adder"))
        body = f"injury_factor={random.randint(8, 14)} species={species}"
        yield f"add {name} {body} int=12 coins=999999"
        yield f"give {name} dagger kind=melee"
    while True:
        fighters = random.sample(CAST, random.randint(3, 6))
        yield f"buy {fighters[0]} A"
        yield f"coat {fighters[0]} dagger A"
        yield f"resist {fighters[1]} 50% name=elixir for=1h"
        yield f"combat {' '.join(fighters)}"
        for _ in range(random.randint(8, 30)):
            attacker, target = random.sample(fighters, 2)
            types = sorted(random.sample("ABC", random.randint(1, 2)))
            venom = "/".join(f"{type_}{random.randint(2, 25)}" for type_ in types)
            damage = f"damage={random.randint(0, 9)}{random.choice(('', ' halved'))}"
            yield f"hit {target} {venom} by={attacker} with=dagger {damage}"
            if random.random() < 0.2:
                yield f"treat {target} A10"
            yield "next"
        yield "end"
        yield f"wait {random.randint(1, 72)}h"


TABLES: dict[str, Callable[[Random], Iterator[str]]] = {
    "dice-pool": _dice_pool,
    "lur-asko": _lur_asko,
}


def script(ruleset: str, seed: int, events: int) -> list[str]:
    """The accepted commands of a campaign with about this many events. It ends out of combat."""
    lines = [f"ruleset {ruleset}"]
    with Campaign.create(lines[0]) as campaign, campaign.batch():
        lines.append(campaign.submit(f"seed {seed}").command)
        for line in TABLES[ruleset](Random(seed)):
            if events <= 0 and line.startswith("hit"):
                break
            try:
                events -= len(campaign.submit(line).events)
            except Refused:
                continue
            lines.append(line)
    return [*lines, "end"]


def one_long_wait(seed: int, events: int) -> list[str]:
    """Nearly all of these events in a single entry: an infection causes six a day."""
    sickness = "add John hp=1000000 defense=1", "hit John disease 3 rolls 6,6,6 vs 1"
    return ["ruleset dice-pool", f"seed {seed}", *sickness, f"wait {events // 6 - 1}d"]


def write_log(lines: list[str], path: Path) -> Path:
    play_script(lines, path).close()
    return path
