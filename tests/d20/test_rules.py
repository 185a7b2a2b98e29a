"""The general rules of d20, and each ruling."""

import pytest
from scenario import Scenario


def d20(traits="", *lines):
    return Scenario("ruleset d20", f"add Ann hp=40 {traits}", "add Bo hp=40", *lines)


def test_each_level_of_exhaustion_takes_two_from_a_save():
    game = d20("save.con=3 exhaustion=2").ignores("expose Ann malice rolls 16")
    game.when("expose Ann malice rolls 15").then("Ann afflictions=malice")


@pytest.mark.parametrize(
    ("traits", "options", "caught"),
    [
        ("", "advantage rolls 4,15", "none"),
        ("", "disadvantage rolls 14,15", "malice"),
        ("", "advantage disadvantage rolls 15", "none"),
        ("advantage=poison", "rolls 15,4", "none"),
        ("advantage=poison", "disadvantage rolls 14", "malice"),
        ("advantage=contagion", "rolls 14", "malice"),
        ("", "dc=8 rolls 8", "none"),
        ("", "save=no", "malice"),
        ("save.con=5", "rolls =14", "malice"),
        ("save.con=-3", "rolls =15", "none"),
        ("save.con=-3", "rolls =-2", "malice"),
        ("save.con=5", "advantage rolls =25", "none"),
    ],
)
def test_the_ways_to_save(traits, options, caught):
    d20(traits, f"expose Ann malice {options}").then(f"Ann afflictions={caught}")


def test_a_total_that_the_die_cannot_give_is_refused():
    d20("save.con=2").refuses("expose Ann malice rolls =23", "22")


@pytest.mark.parametrize("ability", ["str", "dex"])
def test_the_unconscious_fail_some_saves_with_no_roll(ability):
    game = d20("", "expose Ann malice save=no", f"ongoing Ann 1d4 acid save={ability} dc=5")
    game.when("wait 6s rolls 1; 4", "cure Ann malice", "expose Ann crawler-mucus save=no")
    game.when("wait 6s rolls 1; 1").then("Ann hp=38 afflictions=ongoing-acid,crawler-mucus")


@pytest.mark.parametrize(
    ("traits", "hp"),
    [("", 33), ("resist=poison", 37), ("vulnerable=poison", 26), ("resist=fire", 33),
     ("resist=poison vulnerable=poison", 34)],
)  # fmt: skip
def test_damage_is_halved_and_halved_and_then_doubled(traits, hp):
    d20(traits, "expose Ann serpent-venom rolls 20; 5,5,5").then(f"Ann hp={hp}")


def test_immunities():
    game = d20("immune=poison,poisoned,blinded").ignores("damage Ann 9 poison")
    for line in ("wyvern-poison", "torpor", "crawler-mucus", "sight-rot"):
        game.ignores(f"expose Ann {line} rolls 1")
    d20("immune=paralyzed", "expose Ann crawler-mucus rolls 1").then("Ann conditions=poisoned")
    d20("immune=poisoned", "expose Ann assassins-blood rolls 1; 7").then(
        "Ann hp=33 conditions=none"
    )


def test_each_target_rolls_all_of_its_own_dice():
    game = d20("", "expose Bo,Ann assassins-blood rolls 1; 12; 20; 7")
    game.then("Bo hp=28", "Ann hp=37").when("damage Ann,Bo 1d6+1 rolls 1; 6")
    game.then("Ann hp=35", "Bo hp=21").when("heal Ann,Bo 1d4 rolls 1; 4")
    game.then("Ann hp=36", "Bo hp=25")


def test_ongoing_damage_comes_at_the_start_of_a_turn_and_its_save_at_the_end():
    game = d20("save.dex=2", "combat Bo Ann", "ongoing Ann 2d6 acid save=dex dc=12 name=slime")
    game.when("next rolls 1,2", "next rolls 9", "next rolls 3,4").then(
        "Ann hp=30 afflictions=slime"
    )
    game.when("next rolls 10", "next 4").then("Ann hp=30 afflictions=none")


def test_the_end_of_the_present_turn_is_the_next_to_come():
    game = d20("", "combat Ann Bo", "expose Ann crawler-mucus rolls 1", "next rolls 20")
    game.then("Ann afflictions=none")


def test_ongoing_damage_runs_out_and_is_cured():
    game = d20("", "combat Bo Ann", "ongoing Ann 5 fire for=3 rounds", "next 20").then("Ann hp=25")
    game.when("ongoing Ann 5 fire", "cure Ann fire", "next 2").then("Ann hp=25 afflictions=none")


def test_a_delayed_turn_starts_only_once():
    game = d20("", "expose Ann burning", "combat Ann Bo rolls 2", "delay Ann after=Bo", "next")
    game.then("turn=Ann", "Ann hp=38").when("next 2 rolls 1").then("Ann hp=37")


def test_outside_the_order_a_turn_is_a_round_after_leaving_it():
    game = d20("", "combat Bo Ann", "expose Ann burning", "next rolls 1", "end", "wait 5s")
    game.then("Ann hp=39").when("wait 1s rolls 2").then("Ann hp=37")


def test_a_second_exposure_restarts_the_duration():
    game = d20("", "expose Ann assassins-blood rolls 1; 2", "wait 20h")
    game.when("expose Ann assassins-blood rolls 1; 3", "wait 23h")
    game.then("Ann hp=35 afflictions=assassins-blood").when("wait 1h").then("Ann conditions=none")


def test_a_second_exposure_restarts_the_count_of_saves_only_on_a_failure():
    game = d20("", "expose Ann burnt-othur-fumes rolls 1; 1,1,1", "wait 12s rolls 20; 20")
    game.when("expose Ann burnt-othur-fumes rolls 1; 1,1,1", "wait 12s rolls 20; 20")
    game.ignores("expose Ann burnt-othur-fumes rolls 20").then("Ann hp=34")
    game.when("wait 1m rolls 20").then("Ann afflictions=none")


def test_a_second_exposure_leaves_an_onset_as_it_is():
    game = d20("", "expose Ann sewer-plague rolls 1; 1", "wait 23h")
    game.when("expose Ann sewer-plague rolls 1", "wait 1h", "expose Ann sewer-plague rolls 1")
    game.then("Ann exhaustion=1")


def test_the_exposures_dc_holds_for_its_repeated_saves():
    game = d20("", "expose Ann crawler-mucus dc=18 rolls 17", "wait 6s rolls 17")
    game.then("Ann afflictions=crawler-mucus")


def test_saves_and_damage_wait_for_someone_who_is_down_and_durations_run_on():
    game = d20("", "expose Ann burning", "expose Ann crawler-mucus rolls 1", "damage Ann 99")
    game.when("wait 1h").then("Ann hp=0 down=yes afflictions=burning conditions=none")
    game.when("heal Ann 9", "wait 6s rolls 4").then("Ann hp=5 down=no")


def test_a_rest_restores_hit_points_and_one_level_to_those_who_are_up():
    game = d20("exhaustion=3", "damage Ann 39", "damage Bo 40", "rest Ann,Bo")
    game.then("time=8h", "Ann hp=40 exhaustion=2", "Bo hp=0")
    game.when("rest Ann days=2").then("time=56h", "Ann exhaustion=0")
    game.when("combat Ann").refuses("rest Ann", "combat")


def test_a_rest_reports_damage_that_fell_during_it():
    game = d20("", "ongoing Ann 3 cold for=13s", "rest Ann,Bo").then("Ann hp=40")
    (report,) = [line for line in game.told() if "interrupt" in line]
    assert "Ann" in report
    assert not any("interrupt" in line for line in game.when("rest Ann").told())


def test_death_and_revival():
    game = d20("", "expose Ann burning", "set Ann exhaustion=6", "wait 1h").then("Ann dead=yes")
    game.ignores("heal Ann 5").ignores("expose Ann malice").when("rest Ann").then("Ann hp=0")
    game.when("revive Ann").then("Ann dead=no down=no hp=1 exhaustion=5 afflictions=burning")
    game.when("kill Bo").then("Bo dead=yes hp=0").ignores("kill Bo")


def test_own_attacks():
    attacks = 'attack.sting="serpent-venom dc=15" attack.claw="damage 2d6 slashing"'
    game = d20(attacks, "combat Ann Bo", "hit Bo rolls 14; 1,1,1").then("Bo hp=37")
    game.when("expose Bo sting rolls 15; 2,2,2", "next", "hit Bo claw by=Ann rolls 3,4")
    game.then("Bo hp=27").when("expose Ann crawler-mucus save=no")
    game.refuses("hit Bo claw by=Ann", "paralyzed")
    game.when("hit Bo claw by=Ann force=yes rolls 1,1").then("Bo hp=25")


def test_groups_and_a_new_name_take_everything_with_them():
    game = d20("", "add Rat hp=9 count=2", "expose Rat burning", "rename Rat1 King")
    game.when("wait 6s rolls 1; 2").then("King hp=8", "Rat2 hp=7")
    game.when("cure Rat burning", "wait 1m", "kill Rat", "revive Rat").then("King hp=1")
