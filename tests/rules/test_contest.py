"""dice-pool: the contest, the hit, and hit points."""

from collections import Counter
from itertools import product

import pytest
from scenario import dice_pool

from afflict.rulesets.dice_pool.contest import successes


@pytest.mark.parametrize(
    ("attack", "defense", "damage"),
    [
        ("5,3,6,1,1", "6,6,2", 3),
        ("2,6", "6,2", 0),
        ("6", "1", 1),
        ("6,4,2", "5,3,1", 3),
        ("4", "1,1,5", 0),
        ("6,6", "5,5,5,5", 2),
        ("1,1", "none", 2),
    ],
)
def test_pools_are_paired_by_rank(attack, defense, damage):
    guard = 0 if defense == "none" else len(defense.split(","))
    game = dice_pool(f"add A hp=10 defense={guard}")
    game.when(f"hit A slash {len(attack.split(','))} rolls {attack} vs {defense}")
    game.then(f"A hp={10 - damage}")


def test_every_throw_of_three_against_three():
    pools = list(product(range(1, 7), repeat=3))
    counts = Counter(successes(attack, defense, False) for attack in pools for defense in pools)
    assert counts == {0: 17871, 1: 12348, 2: 10017, 3: 6420}


def test_a_tie_goes_to_the_defender_by_a_ruling_that_a_table_can_change():
    game = dice_pool("add A hp=10 defense=1", "hit A slash 1 rolls 3 vs 4")
    assert game.source("contest") == "BOOK"
    assert game.when("hit A slash 1 rolls 4 vs 4").then("A hp=10").source("contest") == "RULING"
    game.when("rule ties=attacker", "hit A slash 1 rolls 4 vs 4").then("A hp=9")


def test_the_die_is_a_setting():
    game = dice_pool("add A hp=10 defense=1").refuses("hit A slash 1 rolls 8 vs 7", "no face")
    game.when("rule die_sides=8", "hit A slash 1 rolls 8 vs 7").then("A hp=9")


@pytest.mark.parametrize(
    ("traits", "effect", "dice"),
    [
        ("defense=1 defense.poison=2 defense.disease=3", "poison", 2),
        ("defense=1 defense.disease=3", "poison", 3),
        ("defense=1 defense.poison=2", "disease", 2),
        ("defense=1 defense.poison=2", "acid", 1),
        ("defense=2 defense.poison=0", "poison", 0),
        ("defense=2 defense.poison=0", "disease", 0),
    ],
)
def test_which_defense_is_rolled(traits, effect, dice):
    game = dice_pool(f"add A hp=10 {traits}", f"hit A {effect} 1 rolls auto")
    assert len(game.events("contest")[0].dice.faces[1]) == dice


def test_a_missing_defense_refuses_before_any_roll():
    game = dice_pool("add A hp=10 defense.pierce=1")
    game.refuses("hit A acid 1", "defense.acid").refuses(
        "hit A pierce 1 poison 1", "defense.poison"
    )


@pytest.mark.parametrize("effect", ["pierce", "slash", "blunt", "force"])
def test_plain_attacks_do_damage_and_nothing_more(effect):
    game = dice_pool("add A hp=10 defense=0", f"hit A {effect} 1 {effect} 2 rolls 1; 1,1")
    game.when("wait 1w").then("A hp=7")


def test_venom_is_rolled_only_after_a_wound():
    game = dice_pool("add A hp=10 defense=1", "hit A pierce 1 poison 2 rolls 1 vs 1")
    game.then("A hp=10 poison=none")
    game.when("hit A pierce 1 poison 2 rolls 2 vs 1; 6,6 vs 1").then("A hp=7 poison=2")


def test_venom_is_rolled_even_if_the_bite_fells_and_counts_every_success():
    game = dice_pool("add A hp=1 defense=0", "hit A pierce 1 poison 3 rolls 1; 1,1,1")
    game.then("A hp=0 down=yes poison=3")


def test_targets_are_rolled_one_by_one_in_the_order_named():
    game = dice_pool("add A hp=9 defense=1", "add B hp=9 defense=1")
    game.when("hit B, A pierce 1 poison 1 rolls 6 vs 1; 6 vs 1; 1 vs 1")
    game.then("B hp=7 poison=1", "A hp=9")


def test_someone_down_attacks_only_if_the_gm_forces_it():
    game = dice_pool("add A hp=9 defense=0", "add B hp=1", "damage B 5").then("B hp=0 down=yes")
    game.refuses("hit A slash 1 by=B rolls 1", "down.*force=yes")
    game.when("hit A slash 1 by=B force=yes rolls 1").then("A hp=8")
    assert game.source("forced") == "GM"


def test_actions_spent_are_not_counted():
    game = dice_pool("add A hp=9 defense=0", "add B hp=1", "combat B A")
    game.when(*["hit A slash 1 by=B rolls 1"] * 2).then("A hp=7", "B actions.combat=1")
    game.when("set B actions.combat=0").refuses("hit A slash 1 by=B rolls 1", "no combat action")


def test_a_defender_with_no_defensive_action_still_rolls():
    game = dice_pool("add A hp=9 defense=1 actions.defensive=0", "hit A slash 1 rolls 1 vs 6")
    assert game.then("A hp=9").source("contest") == "RULING"
    assert "no defensive action" in game.told()[1]


def test_healing_stops_at_the_maximum():
    game = dice_pool("add A hp=4 max_hp=9", "heal A 100").then("A hp=9")
    game.ignores("heal A 1")


def test_set_fells_and_raises_and_holds_to_the_maximum():
    game = dice_pool("add A hp=9", "set A hp=0").then("A down=yes")
    game.when("set A hp=8").then("A down=no").refuses("set A hp=10", "max_hp")
    game.when("set A max_hp=5").then("A hp=5").when("set A hp=20 max_hp=20").then("A hp=20")


def test_the_sheet_as_json():
    game = dice_pool("add A hp=9 defense=0", "hit A poison 2 rolls 1,1", "wait 1s")
    sheets = game.campaign.sheets()
    assert sheets["time"] == 1000
    wanted = {
        **{"hp": 7, "max_hp": 9, "down": False, "burning": False, "initiative_penalty": 0},
        **{"poison": [2], "acid": [], "freezing": [], "disease": [], "destroyed": []},
        "actions": {"non_combat": 1, "combat": 1, "defensive": 1, "passive": 1},
    }
    assert {key: sheets["characters"]["A"][key] for key in wanted} == wanted
