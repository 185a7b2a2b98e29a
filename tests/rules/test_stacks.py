"""dice-pool: poison, acid, freezing and disease."""

import pytest
from scenario import dice_pool

HOLDS, BEATEN = "6 vs 1", "1 vs 1"


def tor(*lines):
    return dice_pool("add Tor hp=20 defense=1", "add Foe hp=20 defense=1", *lines)


def wound(effect, options=""):
    return f"hit Tor {effect} 1 {options} rolls {HOLDS}"


@pytest.mark.parametrize("effect", ["poison", "acid"])
def test_a_stack_keeps_the_dice_that_succeed_until_none_do(effect):
    game = tor(f"hit Tor {effect} 3 rolls 6,6,6 vs 1").then(f"Tor hp=17 {effect}=3")
    game.when("wait 6s rolls 2,2,2 vs 6").then(f"Tor hp=15 {effect}=2")
    game.when(f"wait 1h rolls 2,2 vs 6; {BEATEN}").then(f"Tor hp=14 {effect}=none")


@pytest.mark.parametrize(
    ("effect", "source"), [("poison", "BOOK"), ("acid", "RULING"), ("freezing", "RULING")]
)
def test_each_wound_leaves_its_own_stack(effect, source):
    game = tor(f"hit Tor {effect} 2 skill=9 rolls 6,6 vs 1", wound(effect, "skill=9"))
    assert game.then(f"Tor {effect}=2,1").source("stack_added") == source
    game.when(f"hit Tor {effect} 1 skill=9 rolls {BEATEN}").then(f"Tor {effect}=2,1")


def test_stacks_of_all_effects_roll_oldest_first_at_the_start_of_the_turn():
    game = tor("combat Foe Tor", wound("acid"), wound("freezing", "skill=9"), wound("poison"))
    game.when("next 2", f"next rolls {BEATEN}; {HOLDS}; {HOLDS}")
    game.then("Tor acid=none freezing=1 poison=1 hp=16")


def test_stacks_from_before_the_combat_roll_at_the_first_turn():
    game = tor(wound("poison"), f"wait 6s rolls {HOLDS}", f"combat Tor Foe rolls {HOLDS}")
    game.when("next", "end", "combat Foe Tor", f"next rolls {HOLDS}").then("Tor hp=16")


def test_leaving_starts_the_clock_afresh():
    game = tor("combat Tor Foe", wound("poison"), "next", "leave Tor", "next")
    game.then("time=6s", "Tor hp=19").when(f"next rolls {HOLDS}")
    assert game.events("contest")[0].time_ms == 9000


def test_at_the_end_clocks_are_set_from_the_top_of_the_order():
    game = tor("combat Foe Tor", wound("poison"), f"hit Foe acid 1 rolls {HOLDS}", wound("acid"))
    game.when("end", f"wait 6s rolls {BEATEN}; {BEATEN}; {BEATEN}")
    rolls = [(event.who, event.effect) for event in game.events("contest")]
    assert rolls == [("Foe", "acid"), ("Tor", "poison"), ("Tor", "acid")]


def test_stacks_wait_while_their_victim_is_down():
    game = tor(wound("poison"), wound("disease"), "wait 5s", "damage Tor 99", "wait 3d")
    game.then("Tor poison=1 disease=1").when("heal Tor 5", "wait 5999ms")
    game.when(f"wait 1ms rolls {BEATEN}", "wait 23h59m53s", f"wait 1s rolls {BEATEN}")
    game.then("Tor poison=none disease=none")


def test_a_stack_that_fells_keeps_its_successes_and_the_next_is_not_rolled():
    game = tor("hit Tor poison 3 rolls 6,6,6 vs 1", wound("poison"), "set Tor hp=1")
    game.when("combat Tor Foe rolls 1,1,1 vs 1", "next 4").then("Tor down=yes poison=2,1")
    game.when("heal Tor 9", f"next 2 rolls 1,1 vs 1; {BEATEN}").then("Tor hp=8 poison=1")


def test_a_cure_ends_all_stacks_or_the_one_counted_from_the_oldest():
    game = tor(wound("acid"), wound("poison"), "hit Tor poison 2 rolls 6,6 vs 1", wound("poison"))
    game.when("cure Tor poison stack=2").then("Tor poison=1,1").ignores("cure Tor poison stack=3")
    game.when("cure Tor poison", f"wait 1h rolls {BEATEN}").then("Tor poison=none")


@pytest.mark.parametrize(
    "remedy",
    ["cure Tor poison", "cure Tor disease stack=1", "wash Tor", "warm Tor", "extinguish Tor"],
)
def test_a_remedy_with_nothing_to_act_on_changes_nothing(remedy):
    tor().ignores(remedy)


def splashed(options=""):
    gear = ("give Tor mail", "give Tor boots", "give Tor flask acidproof")
    return tor(*gear, wound("acid", options), f"wait 6s rolls {BEATEN}")


def test_acid_destroys_items_after_five_rounds_even_if_beaten():
    game = splashed().when("wait 23999ms").then("Tor destroyed=none")
    game.when("wait 1ms").then("Tor destroyed=boots,mail items=flask")


def test_acid_can_be_aimed():
    splashed("on=boots,flask").when("wait 1m").then("Tor destroyed=boots")
    splashed("on=none").when("wait 1m").then("Tor destroyed=none")
    tor().refuses(wound("acid", "on=hat"), "hat").refuses(wound("poison", "on=none"), "no acid")


def test_a_second_splash_restarts_no_count_and_starts_those_of_new_items():
    game = splashed("on=mail").when(wound("acid"), f"wait 24s rolls {BEATEN}")
    game.then("Tor destroyed=mail").when("wait 6s").then("Tor destroyed=mail,boots")


def test_washing_ends_the_stacks_and_saves_the_items():
    splashed().when("wash Tor", "wait 1m").then("Tor destroyed=none")
    splashed().when(wound("acid"), "wash Tor", "wait 1m").then("Tor acid=none destroyed=none")


def test_acid_eats_on_while_its_victim_is_down():
    splashed().when("damage Tor 99", "wait 24s").then("Tor destroyed=mail,boots")


def test_a_dropped_item_takes_its_acid_with_it():
    game = splashed().when("drop Tor mail").refuses("drop Tor mail", "dropped")
    game.when("give Tor mail", "wait 1m").then("Tor destroyed=boots")
    game.refuses("drop Tor boots", "destroyed by acid").refuses("give Tor MAIL", "already has")


def test_the_time_that_acid_takes_is_a_setting():
    game = tor("rule acid_rounds=1 round_length=10s", "give Tor mail", wound("acid"))
    game.when(f"wait 10s rolls {BEATEN}").then("Tor destroyed=mail")


FREEZE = wound("freezing", "skill=3")


def actions_left(game):
    return list(game.campaign.sheets()["characters"]["Tor"]["actions"].values())


def test_each_freeze_takes_an_action_and_all_together_one_initiative_die():
    game = tor()
    for left in ([0, 1, 1, 1], [0, 0, 1, 1], [0, 0, 0, 1], [0, 0, 0, 0], [0, 0, 0, 0]):
        assert actions_left(game.when(FREEZE).then("Tor initiative_penalty=1")) == left
    assert actions_left(game.when("warm Tor").then("Tor initiative_penalty=0")) == [1, 1, 1, 1]


def test_extra_actions_of_a_kind_are_all_lost_before_the_next_kind():
    game = tor("set Tor actions.combat=2", FREEZE, FREEZE)
    assert actions_left(game) == [0, 1, 1, 1]
    assert actions_left(game.when(FREEZE)) == [0, 0, 1, 1]
    game.refuses("hit Foe slash 1 by=Tor rolls auto", "no combat action")


def test_what_a_freeze_costs_is_a_setting():
    game = tor("rule lost_actions=passive,combat freeze_cost=2 initiative_penalty=3", FREEZE)
    assert actions_left(game.then("Tor initiative_penalty=3")) == [1, 0, 1, 0]


def test_a_freeze_does_damage_once_and_is_not_rolled_as_it_runs_out():
    game = tor(FREEZE, f"wait 17999ms rolls {HOLDS}; {HOLDS}").then("Tor hp=19 freezing=1")
    game.when("wait 1ms").then("Tor hp=19 freezing=none actions.non_combat=1")


def test_a_freeze_that_runs_out_as_a_turn_starts_is_not_rolled():
    tor("combat Tor Foe", wound("freezing", "skill=1"), "next 2").then("Tor freezing=none")


def test_a_freeze_can_be_beaten_and_runs_out_on_the_down():
    tor(FREEZE, f"wait 1m rolls {BEATEN}").then("Tor freezing=none")
    tor(FREEZE, "damage Tor 99", "wait 18s").then("Tor freezing=none")


def test_freezing_needs_a_skill():
    tor().refuses(wound("freezing"), "skill=")


def test_an_infection_keeps_its_dice_and_takes_one_maximum_hit_point_a_day():
    game = tor("set Tor defense=2", "hit Tor disease 2 rolls 6,6 vs 1,1", "heal Tor 9")
    game.when("wait 1d rolls 6,1 vs 2,2").then("Tor disease=2 max_hp=19 hp=19")
    game.when("damage Tor 5", "wait 1d rolls 6,6 vs 1,1").then("Tor max_hp=18 hp=14")
    game.when("wait 9d rolls 1,1 vs 1,1", "heal Tor 9").then("Tor disease=none hp=18")


def test_an_infection_rolls_by_the_clock_through_a_combat():
    game = tor(wound("disease"), "wait 23h59m50s", "combat Tor Foe", "next 3")
    game.when(f"next rolls {HOLDS}", "end", "wait 23h59m57s", f"wait 1s rolls {HOLDS}")
    game.then("Tor max_hp=18")


def test_disease_fells_when_no_maximum_is_left():
    game = tor(wound("disease"), "set Tor max_hp=1", f"wait 1w rolls {HOLDS}")
    game.then("Tor max_hp=0 hp=0 down=yes").ignores("heal Tor 5")


def test_an_infection_that_cannot_be_beaten_is_reported_at_once_and_after_each_skip():
    assert not tor(wound("disease")).events("unbeatable")
    game = tor("hit Tor disease 2 rolls 6,6 vs 1")
    assert "never be beaten" in " ".join(game.told())
    for skip in ("wait 1s", "wait 15d rolls auto rest"):
        assert "never be beaten" in " ".join(game.when(skip).told())
    assert not game.when("cure Tor disease", "wait 1d").events("unbeatable")


@pytest.mark.parametrize("key", ["defense", "defense.poison", "defense.disease"])
def test_a_change_of_defense_makes_an_infection_unbeatable_or_beatable(key):
    game = tor(wound("disease"))
    assert not game.when("wait 1s").events("unbeatable")
    assert game.when(f"set Tor {key}=0").events("unbeatable")
    assert game.when("wait 1s").events("unbeatable")
    assert not game.when(f"set Tor {key}=1", "wait 1s").events("unbeatable")
    assert game.when(f"set Tor {key}=0", "wait 1s").events("unbeatable")


def test_the_pace_and_toll_of_disease_are_settings():
    game = tor("rule disease_interval=1h disease_loss=3", wound("disease"))
    game.when(f"wait 1h rolls {HOLDS}").then("Tor max_hp=17")
