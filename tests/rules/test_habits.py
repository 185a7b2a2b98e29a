"""What a GM types without looking it up, and the times that they read aloud."""

import re

import pytest
from scenario import Scenario, dice_pool, lur_asko

from afflict import Asker, Dispatcher, ExpectationFailed, Malformed
from afflict.engine.dice import TypedDice
from afflict.engine.game import Game

FIGHTERS = {
    "dice-pool": ("hp=30 defense=0", "hit {} disease 4 rolls auto"),
    "lur-asko": ("injury_factor=10", "hit {} A40/B20/C20"),
    "d20": ("hp=30", "expose {} malice save=no"),
}


@pytest.fixture
def game():
    return dice_pool("add John hp=9 defense=1 group=party", "add Mira hp=9 defense=1 group=party")


def spelled(game, line):
    view = game.campaign.view()
    return view.ruleset.language.spell_out(line, view.state())


def test_a_number_that_nobody_has_is_no_typo_for_the_bare_name():
    game = dice_pool("add Goblin hp=5")
    game.refuses("remove Goblin #2", '"Goblin #2" or "Goblin2"')
    game.when("add Goblin2 hp=5", "remove Goblin #2").refuses("remove Goblin #2", "removed")


@pytest.mark.parametrize("ruleset", FIGHTERS)
def test_the_benched_can_neither_be_hit_nor_hit(ruleset):
    traits, attack = FIGHTERS[ruleset]
    game = Scenario(f"ruleset {ruleset}", f"add Ann {traits}", f"add Mule {traits}", "bench Mule")
    game.refuses(attack.format("Mule"), "Mule is benched")
    game.refuses(attack.format("Ann by=Mule"), "Mule is benched")
    game.when("unbench Mule", attack.format("Mule"))


def test_a_new_name_cannot_hide_a_group(game):
    game.refuses("rename John party", "name of a group")
    game.when("add Imp hp=1 count=1", "rename Imp1 Imp").then("Imp hp=1")


def test_a_check_on_a_group_holds_for_each_of_it(game):
    game.then("party hp=9").when("damage Mira 1")
    with pytest.raises(ExpectationFailed, match="Mira hp=9, and it is 8"):
        game.then("party hp=9")


def test_a_group_loses_what_only_some_of_it_have(game):
    game.when("mark John blasted", "mark Mira blessed", "give Mira rope")
    game.when("unmark party blessed", "drop party rope").then(
        "Mira marks=none", "John marks=blasted"
    )
    game.refuses("unmark party prone", "no mark").refuses("drop party rope", "no item")
    game = lur_asko("add Imp injury_factor=4 count=2", "resist Imp2 0% name=elixir")
    game.when("unresist Imp elixir", "dose Imp A8").then("Imp points.A=8")


@pytest.mark.parametrize(
    ("short", "whole"),
    [
        ("unmark j bl", "unmark John blessed"),
        ("n up", "next up"),
        ("mark m bl", "mark Mira bl"),
        ("mark m shaken until=e:j", "mark Mira shaken until=end:John"),
        ("drop m ro", "drop Mira rope"),
        ("give j ro", "give John ro"),
        ("unremind the t", 'unremind "the torch dies"'),
    ],
)
def test_what_is_there_may_be_cut_short_and_what_is_new_is_not(game, short, whole):
    game.when("mark John blessed", "give Mira rope", 'remind "the torch dies" in=1h')
    assert spelled(game, short) == whole


def test_an_attack_may_be_cut_to_the_letter_of_a_poison():
    game = lur_asko('add Viper injury_factor=4 attack.bite="A40"', "add Tor injury_factor=9")
    assert spelled(game.when("combat Viper Tor"), "h t b") == "hit Tor bite"


def test_a_weapon_is_that_of_whoevers_turn_it_is_only_as_a_short_form():
    game = lur_asko("add Kesh injury_factor=9", "add Tor injury_factor=9", "combat Kesh Tor")
    game.when("give Kesh dagger kind=melee").refuses("hit Tor with=dagger", "whose")
    assert spelled(game, "h t with=d") == "hit Tor by=Kesh with=dagger"
    assert spelled(game, "h t A4") == "hit Tor A4"


def test_a_value_ends_at_its_closing_quote(game):
    game.when('add Spy hp=6 attack.knife="slash 3" hidden').then("Spy hidden=yes")
    game.when("set Spy attack.knife=none secret").then("Spy secret=yes attack.knife=none")


def test_a_bare_hit_says_who_has_no_attack(game):
    with pytest.raises(Malformed, match="John has no own attack"):
        game.when("combat party", "hit Mira")


def test_an_old_preset_keeps_a_name_that_has_since_become_a_word(game):
    line = 'rule preset.hit.secret="blunt 2"'
    with pytest.raises(Malformed, match="already reads"):
        game.when(line)
    old = Game(game.campaign.ruleset, game.campaign.view().state())
    old.decide(old.parse(line).command, 5, TypedDice(), format=1)
    hit = old.parse("hit John secret").command
    assert (hit.effect, hit.dice, hit.secret) == ("blunt", 2, False)


@pytest.mark.parametrize("ruleset", FIGHTERS)
def test_a_forecast_gives_no_fraction_of_a_second(ruleset):
    traits, attack = FIGHTERS[ruleset]
    game = Scenario(f"ruleset {ruleset}", f"add Imp {traits} count=8", "combat Imp")
    game.when(attack.format("Imp1"), "mark Imp2 blessed for=3 rounds", "remind tide in=2h", "next")
    in_combat = Dispatcher(game.campaign).handle(Asker(), "forecast").text
    after = Dispatcher(game.when("end").campaign).handle(Asker(), "forecast").text

    assert "[in 2h, day 1 02:00] tide" in in_combat
    assert re.findall(r"\d\.\d+s", in_combat + after) == []


def test_a_sheet_is_shown_as_it_would_be_typed_and_says_nothing_twice(game):
    game.when("set John defense.acid=3 at=-1,2.5", *["hit John cold 3 skill=2 rolls =2"] * 2)
    shown = [line.text for line in game.campaign.view().show("John")]

    assert {"defense: 1, acid 3", "at: -1,2.5,0"} <= set(shown)
    assert len(shown) == len(set(shown))
    assert "Next: freezing (2 dice) runs out in 12s (×2)." in shown
