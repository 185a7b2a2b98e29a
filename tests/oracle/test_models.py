"""Each ruleset agrees with a naive model of it, in random games that use the whole language.

For a longer search, set `ORACLE_GAMES`. A failure prints the game as a script.
"""

import os

import pytest

from oracle.duel import RULESETS, random_game

GAMES = int(os.environ.get("ORACLE_GAMES", "15"))


@pytest.mark.parametrize("ruleset", RULESETS)
@pytest.mark.parametrize("seed", range(GAMES))
def test_the_model_agrees_after_every_command(ruleset, seed):
    script, disagreements = random_game(ruleset, seed, length=150)
    assert not disagreements, "\n".join(script)
