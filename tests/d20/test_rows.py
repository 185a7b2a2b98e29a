"""Each affliction, with values worked out by hand from its rule."""

import pytest
from scenario import Scenario


def d20(*lines):
    return Scenario("ruleset d20", "add Ann hp=100", *lines)


def ones_and_a_six(count):
    return ",".join(["1"] * (count - 1) + ["6"])


@pytest.mark.parametrize(
    ("poison", "dc", "dice", "full", "half"),
    [
        ("purple-worm-poison", 21, 10, 15, 7),
        ("serpent-venom", 11, 3, 8, 4),
        ("wyvern-poison", 14, 7, 12, 6),
    ],
)
def test_a_poison_that_only_hurts(poison, dc, dice, full, half):
    game = d20("set Ann save.con=1")
    game.when(f"expose Ann {poison} rolls {dc - 2}; {ones_and_a_six(dice)}")
    game.then(f"Ann hp={100 - full} afflictions=none conditions=none")
    game.when(f"expose Ann {poison} rolls {dc - 1}; {ones_and_a_six(dice)}")
    game.then(f"Ann hp={100 - full - half} afflictions=none")


@pytest.mark.parametrize(
    ("poison", "dc", "dice", "conditions", "minutes"),
    [
        ("essence-of-ether", 15, "", "unconscious", 480),
        ("malice", 15, "", "blinded", 60),
        ("oil-of-taggit", 13, "", "unconscious", 1440),
        ("spiders-sting", 13, "", "", 60),
        ("torpor", 15, "; 1,2,3,5", "speed-halved", 660),
        ("truth-serum", 11, "", "truthful", 60),
    ],
)
def test_a_poison_that_lasts(poison, dc, dice, conditions, minutes):
    game = d20().ignores(f"expose Ann {poison} rolls {dc}")
    game.when(f"expose Ann {poison} rolls {dc - 1}{dice}", f"wait {minutes * 60 - 1}s")
    conditions = ",".join(filter(None, ["poisoned", conditions]))
    game.then(f"Ann hp=100 afflictions={poison} conditions={conditions}")
    game.when("wait 1s").then("Ann afflictions=none conditions=none")


def test_assassins_blood():
    game = d20("expose Ann assassins-blood rolls 10; 11").then("Ann hp=95 conditions=none")
    game.when("expose Ann assassins-blood rolls 9; 12", "wait 23h59m")
    game.then("Ann hp=83 conditions=poisoned").when("wait 1m").then("Ann conditions=none")


def test_burnt_othur_fumes():
    game = d20().ignores("expose Ann burnt-othur-fumes rolls 13")
    game.when("expose Ann burnt-othur-fumes rolls 12; 1,2,3", "wait 18s rolls 13; 12; 5; 13")
    game.then("Ann hp=89 afflictions=burnt-othur-fumes conditions=none")
    game.when("wait 1h rolls 20").then("Ann hp=89 afflictions=none")


def test_crawler_mucus_ends_at_one_success_or_after_a_minute():
    game = d20().ignores("expose Ann crawler-mucus rolls 13")
    game.when("expose Ann crawler-mucus rolls 12", "wait 6s rolls 12")
    game.then("Ann conditions=poisoned,paralyzed").when("wait 6s rolls 13")
    game.then("Ann conditions=none").when("expose Ann crawler-mucus rolls 1")
    game.when("wait 59s rolls " + "1; " * 9).then("Ann afflictions=crawler-mucus")
    game.when("wait 1s").then("Ann afflictions=none conditions=none")


@pytest.mark.parametrize(
    ("poison", "remedy", "left"),
    [
        ("essence-of-ether", "damage Ann 1", "poisoned"),
        ("essence-of-ether", "wake Ann", "poisoned"),
        ("essence-of-ether", "damage Ann 0", "poisoned,unconscious"),
        ("oil-of-taggit", "damage Ann 1", "poisoned"),
        ("oil-of-taggit", "wake Ann", "poisoned,unconscious"),
        ("spiders-sting", "damage Ann 1", "poisoned"),
        ("spiders-sting", "wake Ann", "poisoned"),
    ],
)
def test_what_wakes_a_sleeper(poison, remedy, left):
    game = d20(f"expose Ann {poison} rolls 1").then("Ann conditions=poisoned,unconscious")
    game.when(remedy).then(f"Ann conditions={left} afflictions={poison}")


def test_spiders_sting_fells_those_who_fail_by_five():
    d20("expose Ann spiders-sting rolls 9").then("Ann conditions=poisoned")
    d20("expose Ann spiders-sting rolls 8").then("Ann conditions=poisoned,unconscious")


def test_midnight_tears():
    game = d20("clock 23:00", "expose Ann midnight-tears", "wait 59m")
    game.then("Ann hp=100 afflictions=midnight-tears")
    game.when(f"wait 1m rolls 16; {ones_and_a_six(9)}").then("Ann hp=86 afflictions=none")
    game.when("expose Ann midnight-tears", "wait 23h59m", f"wait 1m rolls 17; {ones_and_a_six(9)}")
    game.then("Ann hp=79").when("expose Ann midnight-tears", "cure Ann midnight-tears", "wait 2d")
    game.then("Ann hp=79 afflictions=none")


def test_midnight_moves_with_the_clock():
    game = d20("clock 08:00", "expose Ann midnight-tears", "clock 23:00")
    game.when("wait 1h rolls =17; =30").then("Ann hp=85")


def test_pale_tincture():
    game = d20().ignores("expose Ann pale-tincture rolls 16")
    game.when("expose Ann pale-tincture rolls 15; 4", "wait 1d rolls 15; 3", "damage Ann 20")
    game.when("rest Ann").then("Ann hp=93 conditions=poisoned").ignores("heal Ann 5")
    game.when("wait 6d rolls " + "16; " * 6).then("Ann afflictions=pale-tincture")
    game.when("wait 1d rolls 16").then("Ann hp=93 afflictions=none conditions=none")
    game.when("heal Ann 50").then("Ann hp=100")


def test_sewer_plague():
    game = d20().ignores("expose Ann sewer-plague rolls 11")
    game.when("expose Ann sewer-plague rolls 10; 1", "damage Ann 9", "rest Ann")
    game.then("Ann hp=100 exhaustion=0 afflictions=sewer-plague")
    game.when("wait 16h").then("Ann exhaustion=1")
    game.when("damage Ann 9", "rest Ann rolls 12").then("Ann hp=91 exhaustion=2")
    game.when("wait 1d rolls 15").then("Ann exhaustion=1 afflictions=sewer-plague")
    game.when("wait 9d rolls 13").then("Ann exhaustion=0 afflictions=none")


def test_sewer_plague_kills_at_six_levels():
    game = d20("expose Ann sewer-plague rolls 1; 1", "wait 30d rolls 1; 1; 1; 1; 1")
    game.then("Ann exhaustion=6 dead=yes")


def feverish():
    game = d20().ignores("expose Ann cackle-fever rolls 10")
    return game.when("expose Ann cackle-fever rolls 9; 2", "damage Ann 1", "rest Ann days=1")


def test_cackle_fever_is_beaten_by_three_rests_and_gives_a_years_immunity():
    game = feverish().when("wait 1d", "rest Ann days=3 rolls 15; 14; 15")
    game.then("Ann exhaustion=1 afflictions=cackle-fever")
    game.when("rest Ann rolls 15").then("Ann exhaustion=0 afflictions=none")
    game.when("wait 364d").ignores("expose Ann cackle-fever")
    game.when("wait 1d", "expose Ann cackle-fever rolls 1; 1").then("Ann afflictions=cackle-fever")


def test_cackle_fevers_exhaustion_goes_with_a_cure():
    game = feverish().when("set Ann exhaustion=2", "wait 1d").then("Ann exhaustion=3")
    game.when("cure Ann cackle-fever").then("Ann exhaustion=2")


def test_damage_sets_off_cackle_fevers_fit():
    game = feverish().when("wait 1d", "damage Ann 1 psychic", "damage Ann 1 fire rolls 15")
    game.then("Ann hp=98 conditions=none").when("damage Ann 1 rolls 14; 7")
    game.then("Ann hp=90 conditions=incapacitated afflictions=cackle-fever")
    game.when("wait 12s rolls 14; 15").then("Ann conditions=none afflictions=cackle-fever")
    game.when("damage Ann 1 rolls 1; 1", "wait 1m rolls " + "1; " * 9).then("Ann conditions=none")
    game.when("damage Ann 1 rolls 1; 1", "cure Ann cackle-fever").then("Ann conditions=none")


def test_sight_rot():
    game = d20().ignores("expose Ann sight-rot rolls 15")
    game.when("expose Ann sight-rot rolls 14").then("Ann conditions=blinded")
    game.when("rest Ann days=400").then("Ann conditions=blinded")
    game.when("cure Ann sight-rot").then("Ann conditions=none afflictions=none")


def test_burning():
    game = d20("expose Ann burning").then("Ann hp=100")
    game.when("wait 12s rolls 4; 3").then("Ann hp=93 afflictions=burning")
    game.when("cure Ann burning", "wait 1h").then("Ann hp=93 afflictions=none")


def test_dehydration():
    game = d20("set Ann exhaustion=1", "expose Ann dehydration", "wait 47h")
    game.then("Ann exhaustion=2").when("wait 1h").then("Ann exhaustion=3")
    game.when("rest Ann", "rest Ann").then("Ann exhaustion=2")
    game.when("cure Ann dehydration").then("Ann exhaustion=2")
    game.when("rest Ann").then("Ann exhaustion=1")
