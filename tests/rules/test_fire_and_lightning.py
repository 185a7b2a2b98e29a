"""dice-pool: the effects that reach neighbours."""

import pytest
from scenario import dice_pool

from afflict.engine.language import limits

BURN = "hit Tor burning 1 rolls 1"


def pair(*lines):
    return dice_pool("add Tor hp=20 defense=0 at=0,0", "add Ila hp=20 defense=0 at=1,0", *lines)


def alight(*lines):
    return pair("give Tor cloak flammable magical", "give Tor sword", *lines, BURN)


def test_a_fire_hurts_its_bearer_then_the_neighbours_and_eats_the_item_in_two_ticks():
    game = alight().when("wait 5999ms").then("Tor hp=19 burning=yes").when("wait 1ms")
    assert [event.who for event in game.events("damaged")] == ["Tor", "Ila"]
    assert [(event.source, event.who) for event in game.events("fire_spread")] == [("Tor", "Ila")]
    game.then("Tor hp=18 destroyed=none").when("wait 1h")
    game.then("Tor hp=17 burning=no destroyed=cloak", "Ila hp=18")


def test_with_nothing_flammable_nothing_more_happens():
    pair("give Tor sword", BURN, "wait 1m").then("Tor hp=19 burning=no", "Ila hp=20")


def test_a_hit_with_no_damage_lights_nothing():
    game = pair("give Tor cloak flammable", "set Tor defense=1", "hit Tor burning 1 rolls 1 vs 1")
    game.then("Tor burning=no")


def test_there_is_one_fire_however_many_items_burn():
    alight("give Tor hat flammable").when("wait 1m").then("Tor hp=17 destroyed=hat,cloak")


def test_a_second_hit_keeps_the_clock_and_each_item_counts_its_own_ticks():
    game = alight().when("wait 9s", "give Tor hat flammable", BURN, "wait 3s")
    game.then("Tor destroyed=cloak burning=yes hp=16")
    game.when("wait 6s").then("Tor destroyed=cloak,hat burning=no hp=15")


def test_an_item_given_to_someone_burning_does_not_catch():
    alight().when("give Tor hat flammable", "wait 1m").then("Tor destroyed=cloak")


def test_an_item_that_was_put_out_counts_afresh():
    game = alight().when("wait 7s", "extinguish Tor", "wait 1m").then("Tor hp=18 burning=no")
    game.when(BURN, "wait 6s").then("Tor destroyed=none").when("wait 6s")
    game.then("Tor destroyed=cloak")


def test_putting_out_a_fire_needs_a_non_combat_action():
    game = alight().when("hit Tor freezing 1 skill=5 rolls 1", "damage Ila 99")
    game.refuses("extinguish Tor", "no non-combat").refuses("extinguish Tor by=Ila", "Ila is down")
    game.when("extinguish Tor by=Ila force=yes").then("Tor burning=no")


def test_a_fire_goes_out_with_its_last_item():
    alight().when("drop Tor cloak", "wait 1m").then("Tor hp=19 burning=no destroyed=none")


def test_acid_that_was_set_first_takes_the_item_before_the_fire_ticks():
    game = pair("give Tor cloak flammable", "set Tor defense.acid=1", "hit Tor acid 1 rolls 6 vs 1")
    game.when("wait 24s rolls 1 vs 1", BURN, "wait 1m")
    assert game.then("Tor hp=18 burning=no").events("destroyed")[0].effect == "acid"


def test_the_down_burn_on_and_are_passed_by():
    alight("damage Tor 99").when("wait 1m").then("Tor destroyed=cloak", "Ila hp=18")
    assert not alight("damage Ila 99").when("wait 1m").events("fire_spread")


def test_spread_ignites_only_under_the_house_rule():
    alight("give Ila robe flammable").when("wait 1m").then("Ila hp=18 destroyed=none")
    game = alight("give Ila robe flammable", "rule fire_ignites=yes").when("wait 6s")
    game.then("Ila burning=yes hp=19").when("wait 1m").then("Ila hp=16 destroyed=robe", "Tor hp=15")


def test_a_fires_numbers_are_settings():
    game = alight("rule burn_rounds=3 fire_damage=2 reach=2", "move Ila 2,0").when("wait 1m")
    game.then("Tor hp=13", "Ila hp=14")


@pytest.mark.parametrize(
    ("lines", "reached"),
    [
        (["move Ila 0.6,0.8"], True),
        (["move Ila -1,0"], True),
        (["move Ila 0,0,1"], True),
        (["move Ila 1.001,0"], False),
        (["move Ila 0.6,0.8,0.001"], False),
        (["move Ila none"], False),
        (["move Ila none", "move Tor none"], False),
        (["move Ila 9,9", "near Tor Ila"], True),
        (["move Ila 9,9", "near Tor Ila", "apart Tor"], False),
        (["near Tor Ila", "move Ila 9,9"], False),
        (["near Tor Ila", "set Ila at=9,9"], False),
        (["apart Ila"], True),
        (["move Ila 9,9", "add Bo hp=9", "near Tor Bo", "near Bo Ila"], False),
        (["move Ila 9,9", "add Bo hp=9", "near Tor Bo Ila", "apart Bo"], True),
    ],
)
def test_who_is_within_reach(lines, reached):
    alight(*lines).when("wait 6s").then(f"Ila hp={20 - reached}")


def test_an_arc_carries_the_successes_back_and_forth_until_somebody_saves():
    game = pair("set Tor defense=1", "set Ila defense=1")
    game.when("hit Tor electricity 3 by=Ila rolls 6,6,6 vs 1; 1,1,1 vs 6; 1,1 vs 6; 1 vs 6")
    game.then("Tor hp=16", "Ila hp=18")


def test_an_arc_with_nobody_in_reach_ends():
    pair("move Ila 5,5", "hit Tor electricity 2 rolls 1,1").then("Tor hp=18", "Ila hp=20")


def test_a_die_picks_among_several_in_the_order_that_they_were_added():
    game = pair("add Bo hp=9 defense=1 at=0,0.1", "add Al hp=9 defense=1", "near Al Tor")
    game.when("hit Tor electricity 1 rolls 1; 3; 1 vs 6")
    (pick,) = game.events("arc_picked")
    assert (pick.dice.sides, pick.picked) == (3, "Al")


def test_two_defenseless_neighbours_arc_until_one_falls():
    game = pair("set Tor hp=3", "hit Tor electricity 2 rolls auto rest")
    game.then("Tor hp=0", "Ila hp=16")


def test_an_arc_goes_on_from_someone_already_down():
    pair("damage Tor 99", "hit Tor electricity 2 rolls 1,1; 1,1").then("Ila hp=18")


def test_an_arc_to_someone_with_no_defense_refuses_the_whole_hit():
    pair("set Ila defense=none").refuses("hit Tor electricity 1 rolls 1", "Ila has no defense")


@pytest.mark.parametrize("line", ["hit Tor electricity 1 rolls auto rest", "wait 1m"])
def test_too_large_a_crowd_is_refused_even_if_it_is_down(monkeypatch, line):
    monkeypatch.setattr(limits, "NEIGHBOURS_PER_COMMAND", 100)
    alight("add X hp=0 at=0,0 count=50").refuses(line, "at most 100 neighbours")
