"""An entry of format 1 reads its preset as it was read then."""

from scenario import lur_asko

from afflict.engine.dice import TypedDice
from afflict.engine.game import Game

HOUR_MS = 3_600_000


def test_what_now_looks_like_dice_is_days_and_hours():
    campaign = lur_asko(
        'rule preset.resist.tonic="50% for=1d4 hours"',
        'rule preset.add.whale="injury_factor=30 breath=1d2 hours"',
    ).campaign
    old = Game(campaign.ruleset, campaign.view().state())
    for number, line in enumerate(["add Moby whale", "resist Moby tonic"], campaign.head + 1):
        old.decide(old.parse(line).command, number, TypedDice(), format=1)

    moby = old.state.characters["Moby"]
    assert moby.breath == 26 * HOUR_MS
    assert [timer.due_ms for timer in moby.timers.values()] == [28 * HOUR_MS]
