"""Random games, in which the interpreter must call for the same rolls as the naive rules."""

import runpy
from pathlib import Path
from random import Random

import pytest

from afflict import Campaign

naive_d20 = runpy.run_path(Path(__file__).with_name("naive_d20.py"))
Naive, Someone, DC, HOUR = (naive_d20[name] for name in ("Naive", "Someone", "DC", "HOUR"))

TYPES = ("poison", "fire", "psychic")
WAITS = (3, 6, 30, 60, 3600, 8 * 3600, 86400, 3 * 86400)


def addition(game, random, name):
    def some(*words):
        return [word for word in words if random.random() < 0.2]

    hp, con = random.choice((15, 60, 200)), random.randint(-2, 8)
    lists = {
        "resist": some(*TYPES),
        "vulnerable": some(*TYPES),
        "immune": some("poison", "fire", "poisoned"),
        "advantage": some("poison", "contagion"),
    }
    game.cast[name] = Someone(name, hp, con, **lists)
    traits = " ".join(f"{key}={','.join(words) or 'none'}" for key, words in lists.items())
    return f"add {name} hp={hp} save.con={con} {traits}"


def exposure(game, random, several):
    name = random.choice([*DC, "cackle-fever", "sewer-plague"])
    options, words = {}, []
    if DC[name]:
        for word, option in (
            ("dc=18", {"dc": 18}),
            ("advantage", {"up": True}),
            ("disadvantage", {"down": True}),
            ("save=no", {"save": False}),
        ):
            if random.random() < 0.15:
                options |= option
                words.append(word)
    for who in several:
        game.expose(who, name, **options)
    return " ".join([name, *words])


def move(game, random):
    """Play one random command in the naive game, and give its line."""
    several = random.sample([*game.cast.values()], random.randint(1, 2))
    who, names = several[0], ",".join(each.name for each in several)
    weights = {"expose": 7, "time": 7, "damage": 2, "heal": 3, "cure": 2, "combat": 1, "rest": 2}
    weights |= {"wake": 0.5, "kill": 0.1, "revive": 1}
    (verb,) = random.choices([*weights], [*weights.values()])
    amount = random.randint(1, 9)
    if verb == "expose":
        return f"expose {names} {exposure(game, random, several)}"
    if verb == "damage":
        type_ = random.choice(TYPES)
        for each in several:
            game.damage(each, amount, type_)
        return f"damage {names} {amount} {type_}"
    if verb == "heal":
        for each in several:
            game.heal(each, amount * 9)
        return f"heal {names} {amount * 9}"
    if verb == "cure":
        name = random.choice(sorted(who.sheet()["afflictions"]) or ["malice"])
        game.end(who, name)
        return f"cure {who.name} {name}"
    if verb in ("wake", "kill", "revive"):
        getattr(game, verb)(who)
        return f"{verb} {who.name}"
    if game.order:
        game.end_combat() if verb == "combat" or amount == 1 else game.next()
        return "next" if game.order else "end"
    if verb == "combat":
        game.combat(several)
        return f"combat {names}"
    if verb == "rest":
        days = random.choice((0, 0, 1, 3))
        for length in [24 * HOUR] * days or [8 * HOUR]:
            game.rest(several, length)
        return f"rest {names} days={days}" if days else f"rest {names}"
    seconds = random.choice(WAITS)
    game.wait(seconds * 1000)
    return f"wait {seconds}s"


def play(seed, length=150):
    random = Random(seed)
    game, script = Naive(random), []
    with Campaign.create("ruleset d20") as campaign:
        campaign.submit("dice manual")
        for number in range(length):
            game.thrown = []
            line = addition(game, random, "ABC"[number]) if number < 3 else move(game, random)
            script.append(f"{line} rolls {'; '.join(game.thrown)}" if game.thrown else line)
            try:
                campaign.submit(script[-1])
                for name, sheet in campaign.sheets()["characters"].items():
                    expected = game.cast[name].sheet()
                    assert {key: type(expected[key])(sheet[key]) for key in expected} == expected
            except Exception as failure:
                failure.add_note("\n".join(script))
                raise


@pytest.mark.parametrize("seed", range(40))
def test_the_interpreter_agrees_with_the_naive_rules(seed):
    play(seed)
