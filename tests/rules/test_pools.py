"""lur-asko: delivery, half-lives and degrees."""

import pytest
from scenario import lur_asko


def kesh(*lines, traits=""):
    foe = "add Foe injury_factor=10 species=adder"
    return lur_asko(f"add Kesh injury_factor=10 {traits}", foe, *lines)


@pytest.mark.parametrize(
    ("traits", "command", "a", "b"),
    [
        ("", "hit Kesh A40/B20", 40, 20),
        ("", "hit Kesh b20/a40 damage=1", 40, 20),
        ("", "hit Kesh A40/B20 damage=0", 0, 0),
        ("", "hit Kesh A41/B1 halved", 20, 0),
        ("", "dose Kesh A41", 41, 0),
        ("", "dose Kesh A101/B999", 100, 100),
        ("organic=no", "dose Kesh A40", 0, 0),
        ("species=dryad", "hit Kesh A39 halved", 9, 0),
        ("species=Anthrosaur", "dose Kesh A39/B150", 19, 75),
        ("species=adder venomous=yes", "hit Kesh A40 by=Foe", 20, 0),
        ("species=adder venomous=yes", "hit Kesh A40", 40, 0),
        ("species=adder venomous=yes", "dose Kesh A40", 40, 0),
        ("species=adder", "hit Kesh A40 by=Foe", 40, 0),
        ("species=cobra venomous=yes", "hit Kesh A40 by=Foe", 40, 0),
        ("venomous=yes", "hit Kesh A40 by=Kesh", 40, 0),
        ("species=dryad venomous=yes", "hit Kesh A40 by=Kesh", 10, 0),
    ],
)
def test_points_delivered(traits, command, a, b):
    kesh(command, traits=traits).then(f"Kesh points.A={a} points.B={b} points.C=0")


def test_the_books_dryad_with_an_elixir_takes_a_quarter():
    game = kesh("resist Kesh 50%", "dose Kesh A40", traits="species=dryad")
    assert game.then("Kesh points.A=10").source("delivered") == "BOOK"


def test_the_lowest_percentage_applies_first_by_a_ruling():
    game = kesh("resist Kesh 200%", "resist Kesh 50%", "dose Kesh A15")
    assert game.then("Kesh points.A=14").source("delivered") == "RULING"


def test_armor_comes_before_even_a_lower_percentage():
    kesh("resist Kesh 40%", "hit Kesh A5 halved").then("Kesh points.A=0")


def test_a_resistance_can_be_for_one_type_and_for_a_time():
    game = kesh("resist Kesh 0% type=B for=1m", "wait 59s", "dose Kesh B10/C10")
    game.then("Kesh points.B=0 points.C=10").when("wait 1s", "dose Kesh B10")
    game.then("Kesh points.B=10")


def test_resistances_of_one_name_stack_and_end_oldest_first():
    game = kesh(
        "resist Kesh 50% name=elixir for=1m", "resist Kesh 25% name=Elixir", "dose Kesh C80"
    )
    game.then("Kesh points.C=10").when("unresist Kesh ELIXIR", "wait 1m", "dose Kesh B80")
    game.then("Kesh points.B=20").when("unresist Kesh elixir")
    game.refuses("unresist Kesh elixir", "elixir")


def test_the_numbers_of_delivery_are_settings():
    rule = "rule armor=75% species.adder=200% own_venom=10% cap=2"
    game = kesh(rule, "hit Kesh A40/B400 by=Foe halved", traits="species=adder venomous=yes")
    game.then("Kesh points.A=6 points.B=20")


@pytest.mark.parametrize(("type_", "half_life_s"), [("A", 60), ("B", 1800), ("C", 86400)])
def test_a_pool_halves_rounded_down_until_it_is_empty(type_, half_life_s):
    game = kesh(f"dose Kesh {type_}7", "wait 1y")
    halvings = [
        (event.time_ms / 1000 / half_life_s, event.after) for event in game.events("halved")
    ]
    assert halvings == [(1, 3), (2, 1), (3, 0)]


def test_a_dose_restarts_only_its_own_clock():
    game = kesh("dose Kesh A8/B8", "wait 59s", "dose Kesh A1", "wait 59s").then("Kesh points.A=9")
    game.when("wait 1s").then("Kesh points.A=4").when("wait 28m1s").then("Kesh points.B=4")


def test_a_dose_at_the_cap_restarts_the_clock_by_a_ruling():
    game = kesh("dose Kesh A100", "wait 59s", "dose Kesh A1")
    assert game.source("poisoned") == "RULING"
    game.when("wait 59s").then("Kesh points.A=100")


@pytest.mark.parametrize(
    ("line", "left"),
    [("hit Kesh A1 halved", 20), ("hit Kesh A9 damage=0", 20), ("treat Kesh A10", 15)],
)
def test_what_delivers_nothing_leaves_the_clock_alone(line, left):
    kesh("dose Kesh A40", "wait 59s", line, "wait 1s").then(f"Kesh points.A={left}")


def test_treatment_removes_some_or_all():
    game = kesh("dose Kesh A40/B40/C40", "treat Kesh A99", "treat Kesh B/C5")
    game.then("Kesh points.A=0 points.B=0 points.C=35 statuses=none").ignores("treat Kesh A")
    assert not game.when("wait 1h").events("halved")


def test_a_changed_half_life_holds_from_the_next_restart():
    game = kesh("dose Kesh C40", "rule half_life.C=12h", "wait 23h").then("Kesh points.C=40")
    game.when("wait 13h").then("Kesh points.C=10")


@pytest.mark.parametrize(
    ("points", "degree", "statuses"),
    [
        (9, 0, "none"),
        (10, 1, "hindered"),
        (29, 2, "stunned"),
        (30, 3, "stunned,paralyzed"),
        (40, 4, "stunned,paralyzed,breathless"),
        (100, 10, "stunned,paralyzed,breathless"),
    ],
)
def test_the_statuses_of_type_a(points, degree, statuses):
    kesh(f"dose Kesh A{points}").then(f"Kesh degree.A={degree} statuses={statuses}")


def test_types_b_and_c_have_no_effects_until_a_table_gives_them():
    game = kesh("dose Kesh A10/B25").then("Kesh degree.B=2 statuses=hindered")
    assert "effects are not given" in " ".join(game.told())
    game.when("rule statuses.B.1=weakened statuses.B.3=dying")
    game.then("Kesh statuses=hindered,weakened")
    game.when("dose Kesh B5").then("Kesh statuses=hindered,dying")


def test_in_the_order_a_degree_follows_at_the_end_of_ones_own_turn_both_ways():
    game = kesh("combat Foe Kesh", "dose Kesh A30", "next").then("Kesh degree.A=0 live_degree.A=3")
    assert game.when("next").then("Kesh degree.A=3").source("degree_changed") == "BOOK"
    game.when("treat Kesh A", "next").then("Kesh degree.A=3 statuses=stunned,paralyzed")
    game.when("next").then("Kesh degree.A=0 statuses=none")


def test_treatment_in_time_spares_the_effects():
    game = kesh("combat Foe Kesh", "dose Kesh A40", "next", "treat Kesh A35", "next")
    assert not game.events("degree_changed")


@pytest.mark.parametrize("way_out", ["end", "leave Kesh"])
def test_a_degree_catches_up_on_the_way_out_of_combat_by_a_ruling(way_out):
    game = kesh("combat Foe Kesh", "dose Kesh A20", way_out).then("Kesh statuses=stunned")
    assert game.source("degree_changed") == "RULING"


def test_outside_the_order_a_degree_follows_at_once():
    game = kesh("combat Foe", "dose Kesh A10").then("Kesh degree.A=1")
    game.when("join Kesh", "dose Kesh A10").then("Kesh degree.A=1")


def test_a_new_injury_factor_or_cap_applies_the_cap_again():
    game = kesh("dose Kesh A80", "wait 30s", "set Kesh injury_factor=5")
    game.then("Kesh points.A=50 degree.A=10").when("set Kesh injury_factor=20")
    game.then("Kesh points.A=50 degree.A=2").when("rule cap=1").then("Kesh points.A=20")
    game.when("wait 30s").then("Kesh points.A=10")


def test_points_set_by_the_gm_are_capped_and_wear_off():
    game = kesh("set Kesh points.A=500").then("Kesh points.A=100 degree.A=10")
    game.when("wait 1m").then("Kesh points.A=50")


def test_the_sheet_as_json():
    sheet = kesh("dose Kesh A20/C5", traits="edible=yes").campaign.sheets()["characters"]["Kesh"]
    wanted = {
        "points": {"A": 20, "B": 0, "C": 5},
        "degree": {"A": 2, "B": 0, "C": 0},
        "containers": {"A": 0, "B": 0, "C": 0},
        **{"statuses": ["stunned"], "dead": False, "revivable": True, "edible": "yes"},
        **{"coins": 0, "coating": {}},
    }
    assert {key: sheet[key] for key in wanted} == wanted
