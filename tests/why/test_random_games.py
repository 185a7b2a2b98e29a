"""Random games with undo, house rules and hidden characters, against oracles that scan it all."""

import re
from contextlib import suppress
from random import Random

import msgspec
import pytest

from afflict import Campaign, Refused
from afflict.engine.sheets import flattened
from afflict.reading.view import entry_record
from afflict.why import why
from soak.commands import Commands

GAMES = [(ruleset, seed) for ruleset in ("dice-pool", "lur-asko") for seed in range(2)]


def game(ruleset, seed):
    commands = Commands(ruleset, Random(seed))
    campaign = Campaign.create(f"ruleset {ruleset}")
    campaign.submit(f"seed {seed}")
    trait = "hp=60 defense=1 at=0,0" if ruleset == "dice-pool" else "injury_factor=3 int=9"
    campaign.submit(f"add Zyx {trait} hidden=yes")
    for _ in range(150):
        line = commands.line(campaign.view().state())
        if not re.match("set Zyx|add Zyx", line):
            with suppress(Refused):
                campaign.submit(line)
    return campaign


@pytest.mark.parametrize(("ruleset", "seed"), GAMES)
@pytest.mark.parametrize("player", [False, True])
def test_every_key_is_explained_and_no_secret_is_told(ruleset, seed, player):
    with game(ruleset, seed) as campaign:
        view = campaign.view(player=player)
        shown = [view.sheets(), *map(entry_record, view.entries()), *view.story(full=True)]
        for name, sheet in list(view.sheets()["characters"].items())[:3]:
            if player and sheet["secret"]:
                continue
            for key, value in flattened(sheet).items():
                explanation = why(view, name, key)
                changes = [step.value for step in explanation.steps if step.role == "change"]
                assert changes[-1] == value, (name, key)
                shown += explanation.lines()
        assert (b"zyx" in msgspec.json.encode(shown).lower()) != player
