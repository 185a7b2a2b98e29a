"""lur-asko: buying poison, and coating weapons with it."""

import pytest
from scenario import lur_asko


def poisoner(*lines, traits=""):
    return lur_asko(
        "add Pip injury_factor=10 int=10 coins=100",
        "add Troll injury_factor=10",
        "give Pip dagger kind=melee",
        "buy Pip A",
        "buy Pip B",
        *[f"set Pip {traits}"] * bool(traits),
        *lines,
    )


def coated(*lines):
    return poisoner("coat Pip dagger A rolls 1", *lines)


def test_a_container_costs_fifty_coins():
    game = lur_asko("add Pip injury_factor=1 coins=149").refuses("buy Pip C 3", "150 coins")
    game.when("buy Pip C 2").then("Pip coins=49 containers.C=2")
    game.when("rule price=7", "buy Pip C 7").then("Pip coins=0 containers.C=9")


@pytest.mark.parametrize(
    ("roll", "coating", "containers", "points"),
    [
        (5, "A4", 1, 0),
        (6, "A4", 0, 0),
        (10, "A4", 0, 0),
        (11, "none", 0, 0),
        (19, "none", 0, 0),
        (20, "none", 0, 10),
    ],
)
def test_the_margin_decides(roll, coating, containers, points):
    game = poisoner(f"coat Pip dagger A4 rolls {roll}")
    game.then(f"Pip coating.dagger={coating} containers.A={containers} points.A={points}")


def test_the_proficient_have_no_mishap_and_others_resist_theirs():
    poisoner("coat Pip dagger A rolls 20", traits="proficient=yes").then("Pip points.A=0")
    poisoner("coat Pip dagger B rolls 20", traits="species=dryad").then("Pip points.B=5")


def test_the_target_number_adds_the_bonus_and_the_modifier():
    game = poisoner("coat Pip dagger A modifier=-1 rolls 14", traits="coat_bonus=4")
    game.then("Pip coating.dagger=none").when("coat Pip dagger B modifier=-1 rolls 13")
    assert game.then("Pip coating.dagger=B10").source("coating_rolled") == "RULING"


@pytest.mark.parametrize(
    ("kind", "sides"), [("melee", 20), ("thrown", 20), ("arrow", 12), ("bolt", 12)]
)
def test_the_die_goes_by_the_kind_of_weapon(kind, sides):
    game = poisoner(f"give Pip it kind={kind}", "coat Pip it A rolls auto")
    assert game.events("coating_rolled")[0].dice.sides == sides


@pytest.mark.parametrize(
    ("line", "command", "reason"),
    [
        ("give Pip it kind=melee competent=no", "coat Pip it A", "not competent"),
        ("give Pip it kind=thrown blunt", "coat Pip it A", "blunt"),
        ("give Pip it kind=ranged", "coat Pip it A", "ranged"),
        ("coat Pip dagger A rolls 1", "coat Pip dagger B", "already coated"),
        ("set Pip proficient=no", "coat Pip dagger A11", "coat_amount of 10"),
        ("set Pip proficient=yes", "coat Pip dagger A6/B5", "coat_amount of 10"),
        ("set Pip proficient=no", "coat Pip dagger A5/B5", "proficient"),
        ("set Pip proficient=yes", "coat Pip dagger A5/C5", "no container of Type C"),
        ("set Pip int=none", "coat Pip dagger A", "int="),
        ("drop Pip dagger", "coat Pip dagger A", "dropped"),
    ],
)
def test_what_is_refused_with_nothing_used(line, command, reason):
    poisoner(line).refuses(f"{command} rolls 1", reason)


def test_mixed_types_share_the_amount_and_take_a_container_each():
    game = poisoner("coat Pip dagger A9/B6 rolls 10", traits="proficient=yes coat_amount=15")
    game.then("Pip coating.dagger=A9/B6 containers.A=0 containers.B=0")
    assert game.source("coated") == "RULING"


def test_a_bare_type_means_the_whole_amount():
    poisoner("coat Pip dagger A rolls 1", traits="coat_amount=15").then("Pip coating.dagger=A15")


def test_hindrance_and_the_action_are_noted_and_change_no_roll():
    game = poisoner("dose Pip A10", "combat Pip Troll", "coat Pip dagger A rolls 10")
    assert "hindered; a slowing major action" in game.then("Pip coating.dagger=A10").told()[0]
    assert "minor action" in game.when("clean Pip dagger").told()[0]


def test_a_coating_stays_after_no_damage_and_is_spent_whole_by_any():
    game = coated("hit Troll by=Pip with=dagger damage=0").then("Pip coating.dagger=A10")
    game.when("hit Troll by=Pip with=dagger halved", "hit Troll by=Pip with=dagger")
    game.then("Pip coating.dagger=none", "Troll points.A=5")


@pytest.mark.parametrize("line", ["set Troll organic=no", "kill Troll"])
def test_a_coating_is_spent_even_on_the_immune(line):
    game = coated(line, "hit Troll by=Pip with=dagger")
    game.then("Pip coating.dagger=none", "Troll points.A=0")


def test_a_coating_goes_to_the_first_target():
    game = coated("add Orc injury_factor=10", "hit Orc,Troll by=Pip with=dagger")
    game.then("Orc points.A=10", "Troll points.A=0")


def test_venom_and_a_coating_are_rounded_separately():
    game = poisoner("coat Pip dagger A5 rolls 1", "hit Troll A5 by=Pip with=dagger halved")
    game.then("Troll points.A=4")


def test_a_coating_is_not_a_species_own_venom():
    game = coated("set Pip species=naga", "set Troll species=naga venomous=yes")
    game.when("hit Troll B10 by=Pip with=dagger").then("Troll points.A=10 points.B=5")


def test_a_weapon_needs_its_wielder_named():
    coated().refuses("hit Troll with=dagger", "by=NAME")


def test_a_coating_wears_off_after_twelve_hours_even_on_the_dead():
    game = coated("kill Pip", "wait 11h59m59s").then("Pip coating.dagger=A10")
    game.when("wait 1s").then("Pip coating.dagger=none")


def test_cleaning_recovers_nothing_and_a_new_coating_has_its_own_clock():
    game = poisoner("coat Pip dagger A rolls 10", "wait 6h", "clean Pip dagger")
    game.then("Pip coating.dagger=none containers.A=0").ignores("clean Pip dagger")
    game.when("coat Pip dagger B rolls 1", "wait 11h").then("Pip coating.dagger=B10")


def test_a_dropped_weapon_takes_its_coating_with_it():
    game = coated("drop Pip dagger", "give Pip dagger kind=melee").then("Pip coating.dagger=none")
    assert not game.when("wait 1d").events("coating_gone")


def test_the_numbers_of_coating_are_settings():
    rule = "rule coat_die=100 coat_amount=3 keep_margin=0 mishap_margin=1 mishap_points=7"
    game = poisoner(rule, "rule coating_lasts=1s", "coat Pip dagger A rolls 10")
    game.then("Pip coating.dagger=A3 containers.A=1").when("wait 1s", "coat Pip dagger B rolls 11")
    game.then("Pip points.B=7")
    assert game.events("coating_rolled")[0].dice.sides == 100
