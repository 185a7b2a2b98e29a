"""Time, the turn order and the cast, which both rulesets share."""

import pytest
from scenario import dice_pool, lur_asko

POISON_A = "hit A poison 1 rolls 6 vs 1"
HOLDS = "rolls 6 vs 1"


def four():
    return dice_pool(*(f"add {name} hp=20 defense=1" for name in "ABCD"))


def test_combat_starts_round_one_now_on_the_first_turn():
    four().when("wait 10s", "combat B A").then("time=10s round=1 turn=B")


def test_turns_are_spread_over_the_round_and_rounded_down():
    game = lur_asko("add X injury_factor=1 count=3", "combat X1 X2 X3")
    game.when("next").then("time=1666ms turn=X2")
    game.when("next").then("time=3333ms turn=X3")
    game.when("next").then("time=5s round=2 turn=X1")


def test_a_turn_whose_time_has_passed_starts_now():
    game = four().when("combat A B", "next", "join C", "join D").then("time=3s turn=B")
    game.when("next").then("time=3s turn=C")
    game.when("next").then("time=4500ms turn=D")
    game.when("next").then("time=6s round=2")
    game = four().when("combat A B", "next", "add E hp=1", "join C", "join D", "join E")
    game.when("next").then("time=3s turn=C")


def test_next_ends_the_turn_then_fires_timers_then_starts_the_next():
    game = lur_asko("add A injury_factor=10", "add B injury_factor=10", "dose B A10", "wait 55s")
    game.when("combat A", "dose A A10", "next")
    order = [e.tag for e in game.entry.events if e.tag in ("halved", "turn_started", "turn_ended")]
    assert order == ["turn_ended", "halved", "turn_started"]


@pytest.mark.parametrize("setter", range(3))
def test_every_victim_gets_twelve_turns_under_a_twelve_round_timer(setter):
    game = lur_asko("add X injury_factor=10 count=3", "combat X1 X2 X3", *["next"] * setter)
    game.when("dose X1,X2,X3 A8", "next 35").then("X1 points.A=8", "X3 points.A=8")
    game.when("next").then(f"round=13 turn=X{setter + 1}", "X1 points.A=4", "X3 points.A=4")


def test_timers_due_together_fire_in_the_order_that_they_were_set():
    game = four().when("hit C,A,B poison 1 rolls 6 vs 1; 6 vs 1; 6 vs 1")
    game.when("wait 6s rolls 1 vs 1; 6 vs 1; 1 vs 1")
    assert [event.who for event in game.events("contest")] == ["C", "A", "B"]


def test_a_wait_includes_its_last_instant():
    game = four().when(POISON_A, "wait 5999ms").then("A hp=19")
    game.when(f"wait 1ms {HOLDS}").then("A hp=18")


def test_end_leaves_the_clock_where_it_stands():
    four().when("combat A B C", "next", "end").then("time=2s round=none turn=none")


def test_commands_for_the_wrong_phase_say_what_would_work():
    game = four().refuses("next", "combat").refuses("end", "no combat").refuses("join A", "combat")
    game.when("combat A B").refuses("wait 1m", "`next`.*`end`").refuses("combat C", "`join`")
    game.refuses("join A", "`delay`").refuses("leave C", "`join`")
    game.refuses("delay A after=C", "not in the turn order").refuses("delay A after=A", "after")


def test_join_goes_last_or_after_the_one_named():
    game = four().when("combat A B", "next", "join C", "join D after=A").then("turn=B")
    assert game.campaign.sheets()["order"] == ["A", "D", "B", "C"]
    game.when("next").then("turn=C time=4500ms")


@pytest.mark.parametrize(
    ("turns", "command", "then"),
    [
        (0, "delay A after=C", "round=1 turn=B time=0s"),
        (1, "delay B after=D", "round=1 turn=C time=1500ms"),
        (2, "delay C after=A", "round=1 turn=D time=4500ms"),
        (3, "delay D after=A", "round=2 turn=A time=6s"),
        (1, "delay A after=D", "round=1 turn=B time=1500ms"),
        (0, "leave A", "round=1 turn=B time=0s"),
        (1, "leave B", "round=1 turn=C time=2s"),
        (3, "leave D", "round=2 turn=A time=6s"),
        (2, "leave A", "round=1 turn=C time=3s"),
        (1, "remove B", "round=1 turn=C time=2s"),
    ],
)
def test_whose_turn_it_is_after_the_order_changes(turns, command, then):
    four().when("combat A B C D", *["next"] * turns, command).then(then)


def test_leaving_on_ones_turn_fires_timers_as_next_does():
    game = four().when("combat B C", POISON_A, "next", f"leave C {HOLDS}")
    game.then("A hp=18", "round=2 turn=B")


def test_combat_ends_when_the_last_one_leaves():
    four().when("combat A", POISON_A, "leave A", f"wait 6s {HOLDS}").then("A hp=18")


def test_a_delayed_turn_has_not_ended():
    game = lur_asko("add X injury_factor=10 count=2", "combat X1 X2", "dose X1 A20")
    game.when("delay X1 after=X2", "next").then("turn=X1", "X1 degree.A=0")
    game.when("next").then("X1 degree.A=2")


def test_a_timed_roll_counts_for_the_round_that_contains_it():
    game = four().when("combat B C", POISON_A, f"next 2 {HOLDS}", "join A", "next 2")
    game.then("round=2 turn=A", "A hp=18")
    game.when(f"next 3 {HOLDS}").then("round=3 turn=A", "A hp=17")


def test_leaving_and_joining_again_gives_no_second_roll():
    game = four().when(POISON_A, f"combat A B {HOLDS}", "leave A", "join A", "next")
    game.then("round=1 turn=A", "A hp=18")


def test_a_longer_round_gives_no_second_roll():
    game = four().when(POISON_A, f"combat A B C {HOLDS}", "leave A", "rule round_length=1m")
    game.when("next").then("round=1 time=30s", "A hp=18")


def test_a_shorter_round_never_turns_the_clock_back():
    game = four().when("combat A B", "next", "rule round_length=1s", "next")
    game.then("round=2 time=3s").when("next").then("time=3500ms")


def test_the_down_and_the_dead_keep_their_place_and_can_be_given_one():
    four().when("damage A 20", "combat B A", "damage C 20", "join C", "next 2").then("turn=C")
    lur_asko("add X injury_factor=1 count=2", "kill X2", "combat X1 X2", "next").then("turn=X2")


def test_an_effect_outlasts_its_source():
    game = four().when("hit A poison 1 by=B rolls 6 vs 1", "remove B", f"wait 6s {HOLDS}")
    game.then("A hp=18")


def test_removal_takes_a_characters_timers_with_them():
    game = four().when(POISON_A, "remove A").refuses("heal A 1", "removed")
    game.when("add A hp=5 defense=1", "wait 1m").then("A hp=5 poison=none")


def test_count_numbers_the_names():
    game = dice_pool("add Wolf hp=5 count=3")
    assert list(game.campaign.sheets()["characters"]) == ["Wolf1", "Wolf2", "Wolf3"]
    game.refuses("add WOLF2 hp=1", "Wolf2 is already in play").refuses("add Bat", "needs hp")


@pytest.mark.parametrize(
    ("lines", "stops_at", "left"),
    [
        (["add A hp=2 defense=1", POISON_A], "6s", "1d23h59m54s"),
        (["add A hp=9 defense=1", "hit A disease 1 rolls 6 vs 1"], "1d", "1d"),
    ],
)
def test_a_wait_can_stop_at_something_grave(lines, stops_at, left):
    game = dice_pool(*lines).when(f"wait 2d stop=yes {HOLDS}").then(f"time={stops_at}")
    assert any(f"{left} left" in line for line in game.told())


def test_a_wait_stops_at_a_death_once_that_instant_is_complete():
    game = lur_asko("add A injury_factor=1 breath=30m", "add B injury_factor=9")
    game.when("rule half_life.A=1d", "dose A A9", "dose B B8", "wait 1h stop=yes")
    game.then("time=30m", "A dead=yes", "B points.B=4")


def test_a_wait_with_nothing_grave_runs_to_its_end():
    lur_asko("add A injury_factor=10", "dose A C40", "wait 9d stop=yes").then("time=9d")


def test_a_century_costs_no_more_than_what_happens_in_it():
    game = lur_asko("add A injury_factor=10", "dose A C1", "wait 1d", "wait 100y")
    assert [event.tag for event in game.entry.events] == ["waited"]
