"""Faults that users of other trackers report, restated in these rules."""

import pytest
from scenario import dice_pool, lur_asko

from afflict import Campaign, play_script
from afflict.events.wording import DAY_MS
from afflict.odds import odds

HOLDS = "rolls 6 vs 1"


def party(*lines):
    return dice_pool(*(f"add {name} hp=20 defense=1" for name in ("John", "Mage", "Wolf")), *lines)


def test_reordering_fires_no_turn_effect_again():
    game = party(f"hit John poison 1 {HOLDS}", f"combat John Mage {HOLDS}")
    game.when("delay John after=Mage", "join Wolf after=Mage", "next 2")
    game.then("round=1 turn=John", "John hp=18")


def test_an_effect_outside_the_order_lapses():
    game = party("combat Mage John", f"hit Wolf freezing 1 skill=2 by=Mage {HOLDS}", "remove Mage")
    game.when(f"next {HOLDS}").then("Wolf freezing=1").when("next").then("Wolf freezing=none")


def test_lingering_damage_does_not_land_with_the_hit():
    game = party("combat Mage John", f"hit John poison 1 {HOLDS}", "next 2").then("John hp=19")
    game.when(f"next {HOLDS}").then("round=2", "John hp=18")


def test_a_skip_drops_no_step():
    game = lur_asko("add Kesh injury_factor=10", "dose Kesh C40", "wait 3d")
    steps = [(event.time_ms / DAY_MS, event.after) for event in game.events("halved")]
    assert steps == [(1, 20), (2, 10), (3, 5)]


def test_effects_run_on_after_combat():
    game = party("combat John", "hit John acid 2 rolls 6,6 vs 1", "end")
    game.when("wait 18s rolls 6,6 vs 1; 6,6 vs 1; 6,6 vs 1").then("John hp=12")


def test_multipliers_are_not_merged():
    game = lur_asko("add Kesh injury_factor=10", "resist Kesh 200%", "hit Kesh A15 halved")
    game.then("Kesh points.A=14")


def test_stepping_back_ticks_no_timer():
    game = party("give John cloak flammable", "combat John", f"hit John burning 1 {HOLDS}")
    game.when("next", "undo", "next").then("John hp=18")
    game.when("next").then("John destroyed=cloak")
    game.when("undo").then("John destroyed=none burning=yes hp=18")


def test_a_request_that_arrives_twice_is_applied_once():
    game = party()
    first, second = (game.campaign.submit("damage John 3", request_id="r1") for _ in range(2))
    assert first == second
    assert game.then("John hp=17").campaign.head == first.number


@pytest.mark.parametrize(
    ("third", "reason"), [("7 vs 1", "no face 7"), ("6,6 vs 1", "2 dice typed")]
)
def test_follow_up_dice_are_checked(third, reason):
    hit = f"hit John electricity 1 rolls 6 vs 1; 6 vs 1; 6 vs 1; {third}; 1 vs 1"
    party("near John Mage").refuses(hit, f"roll 4 .*{reason}")


def test_no_state_leaks_between_runs(tmp_path):
    script = "ruleset dice-pool\nseed 3\nadd A hp=50 defense=2\nhit A poison 6\nwait 1m"

    def events(campaign):
        with campaign:
            return [entry.events for entry in campaign.entries()]

    first = events(play_script(script, tmp_path / "a.afflict"))
    house = dice_pool("rule ties=attacker lost_actions=passive", "add A hp=1 actions.combat=5")
    odds("poison 6 vs 2", view=house.campaign.view())
    assert events(play_script(script)) == first == events(Campaign.open(tmp_path / "a.afflict"))
