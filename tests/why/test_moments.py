import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afflict import Campaign, Refused, play_script
from afflict.listing import Listing
from afflict.reading.moments import state_at

ROAD = "ruleset lur-asko\nadd Kesh injury_factor=10\ndose Kesh C80\nwait 1w\n"
FIGHT = """
    ruleset dice-pool
    add Tor hp=5000 defense=0
    add Ila hp=9 defense=0
    combat Tor Ila
    hit Tor poison 1
"""
"""With no defense, one die of poison does 1 damage at once and 1 in every later round."""


@pytest.mark.parametrize(
    ("at", "points", "time_ms"),
    [
        (2, 0, 0),
        ("3", 80, 0),
        ("0s", 80, 0),
        ("23h59m59s", 80, 86_399_000),
        ("1d", 40, 86_400_000),
        ("3 days", 10, 259_200_000),
        ("1w", 0, 604_800_000),
    ],
)
def test_a_game_time_includes_its_own_instant(play, at, points, time_ms):
    sheets = play(ROAD).view().sheets(at)
    assert (sheets["characters"]["Kesh"]["points"]["C"], sheets["time"]) == (points, time_ms)


@given(st.lists(st.integers(0, 40) | st.sampled_from(["undo", "redo"]), max_size=25), st.data())
def test_any_time_on_any_history_follows_the_half_life(moves, data):
    with Campaign.create("ruleset lur-asko") as campaign:
        campaign.submit("add Kesh injury_factor=1000")
        campaign.submit("dose Kesh A9999")
        standing, undone = [], []
        for move in moves:
            if isinstance(move, int):
                campaign.submit(f"wait {move * 5}s")
                standing, undone = [*standing, move * 5], []
            elif source := (standing if move == "undo" else undone):
                campaign.submit(move)
                (undone if move == "undo" else standing).append(source.pop())
        seconds = data.draw(st.integers(0, sum(standing)))
        state = state_at(campaign.view(), f"{seconds}s")
        assert state.time_ms == seconds * 1000
        assert state.characters["Kesh"].points["A"] == 9999 >> seconds // 60


@pytest.mark.parametrize("turns", ["next 200\n", "next\n" * 200, "next\nnext\nundo\nnext 3\n" * 50])
@pytest.mark.parametrize("round_", [1, 2, 4, 70, 101])
def test_a_round_is_shown_as_its_first_turn_starts(play, turns, round_):
    state = state_at(play(FIGHT + turns).view(), f"round:{round_}")
    assert (state.combat.round, state.combat.turn) == (round_, "Tor")
    assert state.time_ms == (round_ - 1) * 6000
    assert state.characters["Tor"].hp == (5000 - round_ if round_ > 1 else 5000)


def test_a_round_belongs_to_the_latest_combat_that_reached_it(play):
    view = play(FIGHT + "next 8\nend\ncombat Ila Tor\nnext 2\nnext 40\nundo").view()
    assert state_at(view, "round:2").combat.turn == "Ila"
    assert state_at(view, "Round 4").combat.turn == "Tor"
    with pytest.raises(Refused, match="longest combat reached round 5"):
        state_at(view, "round:6")


def test_finding_a_moment_reads_little_of_a_long_log(play, entries_read):
    view = play(FIGHT + "next\n" * 8000).view()
    entries_read.clear()
    assert state_at(view, "1m").combat.round == 11
    assert sum(entries_read) < 500
    assert state_at(view, "round:4").time_ms == 18_000
    assert sum(entries_read) < 5000


@pytest.mark.parametrize(
    ("at", "message"),
    [
        ("0", "no entry 0"),
        ("5", "entries 1 to 4"),
        ("8d", "still to come"),
        ("round:1", "no combat"),
        ("soon", "such as 12, 3d or round:4"),
        ("", "such as 12, 3d or round:4"),
        ("9" * 5000, "such as 12, 3d or round:4"),
    ],
    ids=lambda value: value[:12],
)
def test_a_moment_that_never_was_is_refused(play, run, at, message):
    play(ROAD, "c.afflict")
    assert message in run("show", "c.afflict", "--at", at, status=2).stderr


def test_replay_ends_on_the_sheets_that_show_gives(play, run):
    play(ROAD, "c.afflict")
    assert run("replay", "c.afflict", "--json").stdout == run("show", "c.afflict", "--json").stdout
    part = run("replay", "c.afflict", "--to", "2d", "--json").stdout
    assert part == run("show", "c.afflict", "--at", "2d", "--json").stdout


def test_replay_tells_a_range(play, run):
    play(ROAD, "c.afflict")
    text = run("replay", "c.afflict", "--from", "2d", "--to", "3d").stdout
    halvings = [line.split(": ")[-1] for line in text.splitlines() if "halves:" in line]
    assert halvings == ["40 → 20.", "20 → 10."]
    assert "comes after" in run("replay", "c.afflict", "--from", 3, "--to", 2, status=2).stderr


def test_replay_steps_until_told_to_stop(play, run):
    play(ROAD, "c.afflict")
    text = run("replay", "c.afflict", "--step", stdin="\ns\n\nq\n").stdout
    assert "3. dose" in text
    assert "4. wait" not in text
    assert text.count("At day 1 00:00:") == 2
    assert "4. wait" in run("replay", "c.afflict", "--step", stdin="").stdout


LOG = """
    ruleset dice-pool
    add Tor hp=50 defense=0
    add Ila hp=50 defense=0
    hit Tor poison 1 by=Ila
    hit Ila acid 2
    damage Tor 3
    undo
    wait 12s
    note dawn
"""


@pytest.mark.parametrize(
    ("options", "numbers"),
    [
        ("", [1, 2, 3, 4, 5, 6, 7, 8, 9]),
        ("--character ila", [3, 4, 5, 8]),
        ("--effect poison", [4, 8]),
        ("--effect acid --character Tor", []),
        ("--kind damaged --character Tor", [4, 6, 8]),
        ("--kind noted --kind added", [2, 3, 9]),
        ("--from 5 --to 6", [5, 6]),
        ("--from 7s", [8, 9]),
        ("--to 0s --kind damaged", [4, 5, 6]),
        ("--from 1d", []),
        ("--to 1d --kind noted", [9]),
    ],
)
def test_log_filters(play, run, options, numbers):
    play(LOG, "c.afflict")
    lines = run("log", "c.afflict", "--json", *options.split()).stdout.splitlines()
    records = list(map(json.loads, lines))
    assert [record["entry"] for record in records] == numbers
    assert all(record["undone"] == (record["entry"] == 6) for record in records)


def test_log_tells_the_events_that_it_picked(play, run):
    play(LOG, "c.afflict")
    text = run("log", "c.afflict", "--effect", "acid", "--kind", "damaged", "--from", "7s").stdout
    assert [line.strip() for line in text.splitlines()[1:]] == [
        "[day 1 00:00:12] Ila takes 2 damage: hp 46 → 44."
    ]
    assert "(undone) damage Tor 3" in run("log", "c.afflict").stdout
    assert "did you mean damaged?" in run("log", "c.afflict", "--kind", "damage", status=2).stderr


def test_a_mistyped_effect_is_refused_and_not_reported_as_absent(play, run):
    play("ruleset dice-pool", "c.afflict")
    refusal = run("log", "c.afflict", "--effect", "poisn", status=2).output
    assert 'no effect "poisn"; try pierce, slash' in refusal


CALENDAR = """
    ruleset lur-asko
    add Kesh injury_factor=10
    clock day 3 08:00
    dose Kesh C80
    wait 2d
    clock day 20 12:00
    wait 1d
"""


@pytest.mark.parametrize(
    ("at", "points"),
    [
        ("day 3 08:00", 80),
        ("day 4 07:59", 80),
        ("day 4 8am", 40),
        ("day 5", 40),
        ("day 10 noon", 20),
        ("day 21 dawn", 20),
        ("Day 21 12:00", 10),
        ("noon", 10),
        ("13:00", 20),
    ],
)
def test_a_day_and_time_goes_by_the_clock_as_it_was_set_then(play, at, points):
    assert play(CALENDAR).view().sheets(at)["characters"]["Kesh"]["points"]["C"] == points


def test_a_range_of_days(play, run):
    play(CALENDAR, "c.afflict")
    told = run("log", "c.afflict", "--kind", "halved", "--from", "day 4 08:00", "--to", "day 5")
    assert (told.stdout.count("halves"), "80 → 40" in told.stdout) == (1, True)
    assert "still to come" in run("show", "c.afflict", "--at", "day 22", status=2).stderr


def test_log_gives_the_round_of_an_event_in_combat(play, run):
    script = "ruleset dice-pool\nadd Ila hp=9 defense=1\ncombat Ila\nnext\ndamage Ila 2\nend\n"
    play(script, "c.afflict")
    assert "[round 2] Ila takes 2" in run("log", "c.afflict", "--kind", "damaged").stdout


def test_a_listed_entry_keeps_its_times_while_later_ones_are_read():
    script = "ruleset dice-pool\nadd Ila hp=9 defense=1\ndamage Ila 1\nclock day 9 08:00\n"
    view = play_script(script + "combat Ila\ndamage Ila 1\nnext 3\ndamage Ila 1").view()
    listed = list(Listing(view, kinds=["damaged"]).entries())
    stamps = [list(each.lines())[1].text.partition(" Ila")[0] for each in listed]
    assert stamps == ["[day 1 00:00]", "[round 1]", "[round 4]"]
