"""Forecasts against what then really happens."""

import json
from contextlib import suppress
from math import sqrt
from random import Random

import msgspec
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from afflict import Refused, play_script
from afflict.forecast import forecast
from afflict.odds import odds
from afflict.rulesets.lur_asko import LurAsko
from afflict.simulate import simulate
from afflict.terminal.cli import afflict

BESET = """
ruleset dice-pool
add John hp=24 defense=3 at=0,0
add Tor hp=14 defense=2 at=1,0
give Tor cloak flammable
give John mail
combat Tor John
hit John poison 4 rolls 6,6,6,6 vs 1,1,1
hit John acid 3 rolls 6,6,6 vs 1,1,1
hit John disease 2 rolls 6,6 vs 1,1,1
hit Tor burning 1 rolls 6 vs 1,1
hit Tor freezing 2 skill=3 rolls 6,6 vs 1,1
next 2 rolls 6,6 vs 1,1
hit John poison 3 rolls 6,6,6 vs 1,1,1
"""
DIVER = "ruleset lur-asko\nadd Kesh injury_factor=10 breath=90s\ndose Kesh A95/C12\n"


def prospect(script, name, **options):
    return forecast(play_script(script).view(), name, **options).characters[name]


def close_to(statistic, value):
    return abs(statistic.mean - value) <= 4 * statistic.sd / sqrt(statistic.runs) + 1e-9


@pytest.mark.parametrize(
    ("over", "then"), [("9s", "next 3"), ("12s", "next 4"), ("3d", "next 40\nend\nwait 2d23h58m")]
)
def test_stacks_fire_and_disease_together_agree_with_play(over, then):
    view = play_script(BESET).view()
    figures = forecast(view, "John", over=over).characters["John"].figures
    john = simulate(then, 1200, view=view, workers=1).characters["John"]
    assert 0.01 < figures["down_chance"] < 0.99
    assert close_to(john["down"], figures["down_chance"])
    assert close_to(john["max_hp"], 24 - figures["mean_max_hp_loss"])
    assert close_to(john["hp"], view.state().characters["John"].hp - figures["mean_damage"])


def test_one_stack_is_the_exact_odds_of_a_hit():
    script = "ruleset dice-pool\nadd Jo hp=25 defense=3\nhit Jo acid 5 rolls 6,6,6,6,6 vs 1,1,1"
    figures, exact = prospect(script, "Jo").figures, odds("acid 5 vs 3 hp=20").figures
    assert figures["down_chance"] == pytest.approx(exact["down_chance"].value)
    assert figures["mean_damage"] == pytest.approx(exact["mean_damage"].value)
    assert figures["mean_rounds"] == pytest.approx(exact["mean_rounds"].value + 1)


def test_two_stacks_by_hand():
    hit = "hit Jo poison 1 rolls 6 vs 1\n"
    figures = prospect(f"ruleset dice-pool\nadd Jo hp=4 defense=1\n{hit * 2}", "Jo").figures
    on, off = 15 / 36, 21 / 36
    assert figures["down_chance"] == pytest.approx(1 - off**2 * (1 + 2 * on))


def test_a_freeze_by_hand():
    script = "ruleset dice-pool\nadd Jo hp=9 defense=1\nhit Jo freezing 1 skill=3 rolls 6 vs 1"
    frozen = prospect(script, "Jo").figures["mean_rounds_frozen"]
    assert frozen == pytest.approx(1 + 15 / 36 + (15 / 36) ** 2)


def test_fire_needs_no_dice():
    tor = prospect(BESET, "Tor")
    assert (tor.figures["mean_damage"], tor.figures["down_chance"]) == (1, 0)
    assert (tor.timeline[0].after_ms, tor.timeline[0].what) == (
        6000,
        "Tor's cloak is destroyed by fire.",
    )


def test_an_unbeatable_infection():
    script = "ruleset dice-pool\nadd Jo hp=9 defense=1\nhit Jo disease 2 rolls 6,6 vs 1"
    assert prospect(script, "Jo", over="3d").figures["mean_max_hp_loss"] == 3
    assert prospect(script, "Jo", over="8d").figures["down_chance"] == 0
    assert prospect(script, "Jo").figures["down_chance"] == 1
    assert "never be beaten" in prospect(script, "Jo").notes[0]


def test_the_down_roll_nothing():
    john = prospect(BESET + "damage John 99", "John")
    assert (john.figures["mean_damage"], john.figures["mean_max_hp_loss"]) == (0, 0)
    assert "until they get up" in john.summary[0]


@pytest.mark.parametrize(
    ("line", "says"), [("set Jo defense=none", "no defense"), ("set Jo defense=900", "simulate")]
)
def test_it_says_what_it_cannot_work_out(line, says):
    script = f"ruleset dice-pool\nadd Jo hp=9000 defense=0\nhit Jo poison 900\n{line}"
    jo = prospect(script, "Jo")
    assert jo.figures["mean_damage"] is None
    assert says in jo.notes[-1]


def test_it_is_the_same_for_any_seed_and_changes_nothing():
    forecasts = []
    for seed in (1, 2):
        campaign = play_script(BESET.replace("dice-pool", f"dice-pool\nseed {seed}"))
        before = msgspec.json.encode(campaign.view().state())
        forecasts.append(forecast(campaign.view()))
        assert msgspec.json.encode(campaign.view().state()) == before
    assert forecasts[0] == forecasts[1]


@pytest.mark.parametrize("turns", ["", "next"])
def test_the_players_learn_nothing_of_the_hidden(turns):
    def told(imps_gear):
        script = f"""
            ruleset dice-pool
            add Jo hp=20 defense=2 at=0,0
            add Imp hp=9 defense=0 at=1,0 hidden=yes
            give Imp tail {imps_gear}
            combat Imp Jo
            hit Jo poison 3 rolls 6,6,6 vs 1,1
            hit Imp burning 1
            {turns}"""
        campaign = play_script(script)
        return [msgspec.json.encode(forecast(campaign.view(player=p))) for p in (True, False)]

    (players, gm), (players_without_fire, gm_without_fire) = told("flammable"), told("")
    assert players == players_without_fire
    assert b"Imp" not in players
    assert json.loads(gm)["characters"]["Jo"] != json.loads(gm_without_fire)["characters"]["Jo"]


def test_breath_and_the_least_treatment_that_saves():
    kesh = prospect(DIVER, "Kesh")
    assert kesh.figures["dies_after_ms"] == 90_000
    # 79 halves to 39 at one minute, which is below degree 4.
    assert next(r.command for r in kesh.remedies if "lives" in r.result) == "treat Kesh A16"
    for remedy in kesh.remedies:
        sheet = play_script(f"{DIVER}{remedy.command}\nwait 9d").sheets()["characters"]["Kesh"]
        assert sheet["dead"] == (remedy.figures["dies_after_ms"] is not None)


@given(
    points=st.integers(1, 120),
    breath=st.sampled_from(["none", "61s", "3m"]),
    order=st.sampled_from(["", "Kesh", "Kesh Ox Eel", "Ox Eel Kesh"]),
    turns=st.tuples(st.integers(1, 4), st.integers(1, 40)),
)
def test_a_lur_asko_timeline_is_what_then_happens(points, breath, order, turns):
    campaign = play_script(f"ruleset lur-asko\nadd Kesh injury_factor=10 breath={breath}")
    lines = ["add Ox injury_factor=1", "add Eel injury_factor=1", f"dose Kesh A{points}/B25"]
    if order:
        lines[2:] = [f"combat {order}", f"next {turns[0]}", lines[2], f"next {turns[1]}"]
    for line in lines:
        campaign.submit(line)
    coming, head = forecast(campaign.view(), "Kesh"), campaign.head
    for line in [f"next {120 * len(order.split())}", "end"] * bool(order) + ["wait 1d"]:
        campaign.submit(line)
    events = [event for entry in campaign.entries(head + 1) for event in entry.events]
    timeline = coming.characters["Kesh"].timeline
    happened = [
        (event.time_ms - coming.time, event.tell())
        for event in events
        if event.tag in ("degree_changed", "died")
    ]
    assert happened == [
        (each.after_ms, each.what)
        for each in timeline
        if "degree" in each.what or "dies" in each.what
    ]
    cleared = [e.time_ms - coming.time for e in events if e.tag == "halved" and not e.after]
    assert cleared == [each.after_ms for each in timeline if "clears" in each.what]


@pytest.mark.parametrize(
    ("breath", "order", "changes"),
    [
        (61, "M1 K", "join M2 after=M1\njoin M3 after=M1\njoin M4 after=M1"),
        (30, "M1 K M2", "leave M2"),
    ],
)
def test_the_present_turn_ends_now_wherever_its_place_has_moved(breath, order, changes):
    script = f"""
        ruleset lur-asko
        add K injury_factor=10 breath={breath}s
        add M injury_factor=10 count=4
        combat {order}
        next
        dose K A50
        {changes}"""
    assert prospect(script, "K").figures["dies_after_ms"] == breath * 1000
    assert play_script(f"{script}\nnext 70").sheets()["characters"]["K"]["dead"]


def shuffled_fight(seed, opening, harm):
    """A fight among P1 to P4 whose order and round length keep changing."""
    random, campaign = Random(seed), play_script(f"{opening}\ncombat P1 P2 P3")
    for _ in range(random.randint(4, 16)):
        who, other = random.sample(["P1", "P2", "P3", "P4"], 2)
        lines = [f"join {who} after={other}", f"delay {who} after={other}", f"leave {who}"]
        lines += [f"rule round_length={random.choice([1, 2, 5, 12])}s", "next", "next"]
        lines += [harm.format(who=who, points=random.randint(30, 90))] * 2
        with suppress(Refused):
            campaign.submit(random.choice(lines))
    return campaign


def played_on(campaign, over_ms):
    """The events of that much more play, each with how long it took to come."""
    start_ms, events = campaign.view().state().time_ms, []
    while (state := campaign.view().state()).time_ms <= start_ms + over_ms:
        events += campaign.submit("next 8" if state.combat else "wait 1m").events
    return [(e.time_ms - start_ms, e) for e in events if e.time_ms <= start_ms + over_ms]


def test_lur_asko_is_what_then_happens_however_the_order_has_changed():
    opening = "ruleset lur-asko half_life.A=11s\nadd P count=4 injury_factor=10 breath=13s"
    for seed in range(120):
        campaign = shuffled_fight(seed, opening, "dose {who} A{points}")
        coming, events = forecast(campaign.view(), over="30s"), played_on(campaign, 30_000)
        for name, each in coming.characters.items():
            told = [(m.after_ms, m.what) for m in each.timeline]
            assert [(ms, what) for ms, what in told if "degree" in what or "dies" in what] == [
                (ms, event.tell())
                for ms, event in events
                if event.tag in ("degree_changed", "died") and event.who == name
            ], seed


def test_stacks_roll_as_often_as_in_play_however_the_order_has_changed():
    # With no defense dice, every die of every roll does damage.
    opening = "ruleset dice-pool\nadd P count=4 hp=9999 defense=0"
    spans = (1, 1000, 2500, 5000, 6000, 13_000)
    for seed in range(120):
        campaign = shuffled_fight(seed, opening, "hit {who} poison 1")
        forecasts = {ms: forecast(campaign.view(), over=f"{ms}ms") for ms in spans}
        hurts = [(ms, e) for ms, e in played_on(campaign, spans[-1]) if e.tag == "damaged"]
        for over_ms, coming in forecasts.items():
            for name, each in coming.characters.items():
                taken = sum(e.amount for ms, e in hurts if e.who == name and ms <= over_ms)
                assert each.figures["mean_damage"] == taken, (seed, over_ms, name)


@pytest.mark.parametrize(
    ("traits", "effect", "dice", "over", "chance"),
    [
        ("hp=30 defense=3", "poison", 2, "1s", "0%"),
        ("hp=30 defense=3", "poison", 2, "78s", "0%"),  # Thirteen rolls do at most 26 of the 28.
        ("hp=30 defense=3", "poison", 2, "84s", "<0.01%"),
        ("hp=30 defense=3", "disease", 1, "29d", "0%"),
        ("hp=30 defense=3", "disease", 1, "30d", "<0.01%"),
        ("hp=100 defense=10", "acid", 40, "1h", "100%"),  # The unopposed do 30 + 20 + 10.
        ("hp=101 defense=10", "acid", 40, "1h", ">99.99%"),
    ],
)
def test_only_what_is_certain_is_called_so(traits, effect, dice, over, chance):
    rolls = f"{','.join('6' * dice)} vs {','.join('1' * int(traits.rpartition('=')[2]))}"
    script = f"ruleset dice-pool\nadd Jo {traits}\nhit Jo {effect} {dice} rolls {rolls}"
    assert (
        chance in prospect(script, "Jo", over=over).summary[0].rstrip(".").replace(",", "").split()
    )


def test_no_rounds_are_counted_in_which_nothing_is_due():
    script = "ruleset dice-pool\nadd Jo hp=30 defense=3\nhit Jo poison 2 rolls 6,6 vs 1,1,1"
    assert prospect(script, "Jo", over="1s").summary[1] == "No roll for damage is due in that time."
    spans = ("1s", "6s", "11s")
    assert [prospect(script, "Jo", over=over).figures["mean_rounds"] for over in spans] == [0, 1, 1]


def test_a_ruleset_without_a_forecaster_has_its_timers_listed(monkeypatch):
    monkeypatch.setattr(LurAsko, "forecasts", None)
    timeline = prospect(DIVER, "Kesh", over="1h").timeline
    assert [each.after_ms for each in timeline] == [60_000, 90_000]


def test_the_command_line(tmp_path):
    log = tmp_path / "a.afflict"
    play_script(DIVER + "treat Kesh A", log).close()

    def run(*arguments):
        return CliRunner().invoke(afflict, ["forecast", str(log), *arguments]).stdout

    assert "Type C in 4d" in run("kesh")
    assert "Breath runs out in 1m30s" in run("--at", "3")
    assert "Nothing is coming for Kesh" in run("--at", "2")
    assert "After 1d: C6" in run("--over", "1 day")
    assert json.loads(run("--json"))["characters"]["Kesh"]["figures"]["dies_after_ms"] is None


@pytest.mark.parametrize("options", [{"name": "Kash"}, {"over": "soon"}, {"at": 99}])
def test_bad_input_is_refused(options):
    with pytest.raises(Refused):
        forecast(play_script(DIVER).view(), **options)
