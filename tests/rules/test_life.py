"""lur-asko: breath, death, revival and carcasses."""

import pytest
from scenario import lur_asko


def diver(traits, *lines):
    return lur_asko(f"add Diver injury_factor=10 {traits}", "add Foe injury_factor=10", *lines)


def test_staying_breathless_too_long_is_a_final_death():
    game = diver("breath=90s", "dose Diver A100", "wait 89s").then("Diver dead=no")
    game.when("wait 1s").then("Diver dead=yes revivable=no").refuses("revive Diver", "air")


def test_more_poison_does_not_restart_the_breath():
    game = diver("breath=50s", "dose Diver A40", "wait 40s", "dose Diver A40", "wait 10s")
    game.then("Diver dead=yes")


def test_breath_that_returns_is_counted_afresh():
    game = diver("breath=50s", "dose Diver A40", "wait 40s", "treat Diver A1", "dose Diver A1")
    game.when("wait 49s").then("Diver dead=no").when("wait 1s").then("Diver dead=yes")


@pytest.mark.parametrize(("breath", "points", "dead"), [("1m", 40, "no"), ("2m", 80, "yes")])
def test_a_halving_and_the_last_breath_fall_in_the_order_that_they_were_set(breath, points, dead):
    diver(f"breath={breath}", f"dose Diver A{points}", "wait 1h").then(f"Diver dead={dead}")


@pytest.mark.parametrize(("breath", "dead"), [("5s", "yes"), ("5001ms", "no")])
def test_in_combat_breath_is_counted_from_one_end_of_turn_to_another(breath, dead):
    game = diver(f"breath={breath}", "combat Foe Diver", "dose Diver A40", "next 2")
    game.when("treat Diver A", "next 9").then(f"Diver dead={dead}")


def test_without_breath_nobody_dies_and_the_skip_says_for_how_long():
    game = diver("", "dose Diver A100", "wait 90s")
    assert "could not breathe for 1m30s" in " ".join(game.told())
    assert "could not breathe for 2m" in " ".join(game.when("wait 1d").told())
    game.then("Diver dead=no")


def test_a_breath_set_later_counts_from_when_breathing_stopped():
    game = diver("", "dose Diver A100", "wait 30s", "set Diver breath=40s", "wait 10s")
    game.then("Diver dead=yes")
    diver("", "dose Diver A100", "wait 30s", "set Diver breath=20s").then("Diver dead=yes")
    diver("breath=9s", "dose Diver A100", "set Diver breath=none", "wait 1h").then("Diver dead=no")


@pytest.mark.parametrize(
    ("points", "cause", "revivable"),
    [(40, "cause=air", "no"), (39, "cause=air", "yes"), (40, "", "yes")],
)
def test_only_death_for_lack_of_air_while_breathless_is_final(points, cause, revivable):
    diver("", f"dose Diver A{points}", f"kill Diver {cause}").then(f"Diver revivable={revivable}")


def test_death_fixes_everything_and_revival_restarts_the_clocks():
    game = diver("", "dose Diver A20", "wait 59s", "kill Diver", "wait 1d")
    game.ignores("dose Diver A20").ignores("hit Diver B9").ignores("treat Diver A")
    game.then("Diver points.A=20 degree.A=2 statuses=stunned").refuses("kill Diver", "already dead")
    game.when("revive Diver", "wait 59s").then("Diver points.A=20").when("wait 1s")
    game.then("Diver points.A=10 dead=no").refuses("revive Diver", "not dead")


def test_revival_restarts_the_breath():
    game = diver("breath=30s", "dose Diver A100", "wait 29s", "kill Diver", "wait 1h")
    game.when("revive Diver", "wait 29s").then("Diver dead=no").when("wait 1s")
    game.then("Diver dead=yes revivable=no")


def test_a_waiting_degree_is_fixed_by_death_and_follows_after_revival():
    game = diver("", "combat Diver Foe", "dose Diver A20", "kill Diver", "next", "end")
    game.then("Diver degree.A=0").when("revive Diver").then("Diver degree.A=2")


def test_a_new_injury_factor_waits_for_revival():
    game = diver("", "dose Diver B90", "kill Diver", "set Diver injury_factor=2")
    game.then("Diver points.B=90 degree.B=9").when("revive Diver").then("Diver points.B=20")


@pytest.mark.parametrize(("line", "why"), [("kill Diver", "dead"), ("dose Diver A30", "paralyzed")])
def test_the_dead_and_the_paralyzed_act_only_if_the_gm_forces_it(line, why):
    game = diver("int=20 containers.A=1", "give Diver knife kind=melee", line)
    game.refuses("hit Foe A5 by=Diver", why).refuses("coat Diver knife A rolls 1", why)
    game.when("hit Foe A5 by=Diver force=yes", "coat Diver knife A force=yes rolls 1")
    game.then("Foe points.A=5", "Diver coating.knife=A10")


@pytest.mark.parametrize(
    ("before", "poison", "after"),
    [
        ("yes", "A100/B29/C9", "yes"),
        ("yes", "B30", "difficult"),
        ("yes", "C10", "difficult"),
        ("yes", "B30/C10", "difficult"),
        ("difficult", "C10", "no"),
        ("no", "C10", "no"),
        ("none", "C10", "none"),
    ],
)
def test_poison_taints_a_carcass_one_step_and_revival_takes_it_back(before, poison, after):
    game = diver(f"edible={before}", f"dose Diver {poison}").then(f"Diver edible={before}")
    game.when("kill Diver").then(f"Diver edible={after}")
    game.when("revive Diver").then(f"Diver edible={before}")


@pytest.mark.parametrize(("first", "second"), [("A", "B"), ("B", "A")])
def test_the_count_of_breath_runs_on_when_one_type_takes_over_from_another(first, second):
    game = diver("breath=10s", "rule statuses.B.4=breathless", f"dose Diver {first}40")
    game.when("combat Foe Diver", f"treat Diver {first}", f"dose Diver {second}40", "next 3")
    game.then(f"Diver degree.{first}=0 degree.{second}=4 dead=no")
    game.when("next").then("time=10s", "Diver dead=yes revivable=no")


def test_taint_goes_by_the_live_degree():
    game = diver("edible=yes", "combat Foe Diver", "dose Diver C10", "kill Diver")
    assert game.then("Diver degree.C=0 edible=difficult").source("tainted") == "BOOK"
    game = diver("edible=yes", "dose Diver C10", "combat Foe Diver", "treat Diver C", "kill Diver")
    game.then("Diver degree.C=1 edible=yes")


def test_one_step_for_two_poisons_is_a_ruling_and_the_degrees_are_settings():
    game = diver("edible=yes", "rule spoils_at.A=1", "dose Diver A10/C10", "kill Diver")
    assert game.source("tainted") == "RULING"
