"""Asking for odds: names, house rules, refusals, and the command line."""

import csv
import json
from fractions import Fraction

import pytest
from click.testing import CliRunner

from afflict import LimitExceeded, Refused, play_script
from afflict.odds import odds
from afflict.terminal.cli import afflict

TABLE = """
ruleset dice-pool ties=attacker
add John hp=12 max_hp=30 defense=1 defense.poison=3
add "Old Troll" hp=9 defense=1
add Assassin hp=9 defense=2 hidden=yes
"""


def ask(*arguments, status=0):
    done = CliRunner().invoke(afflict, ["odds", *map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def test_a_view_gives_house_rules_and_names_and_is_left_alone():
    view = play_script(TABLE).view()
    answer = odds("pierce 2 poison 5 vs john die_sides=8", view=view)
    assert answer.house_rules == {"die_sides": "8", "ties": "attacker"}
    spelled_out = odds("pierce 2 vs 1 poison 5 vs 3 hp=12 ties=attacker die_sides=8")
    assert answer.figures == spelled_out.figures
    assert view.state().settings.die_sides == 6
    assert odds("pierce 1 vs 1", view=view).mean_damage_exact == "7/12"


def test_a_poisoner_by_name():
    script = "ruleset lur-asko coat_die=10\nadd Di injury_factor=5 int=4 coat_bonus=2"
    answer = odds("coat Di", view=play_script(script).view())
    assert answer.figures["coated_chance"].exact == "3/5"


def test_the_players_cannot_ask_about_the_hidden():
    view = play_script(TABLE).view(player=True)
    with pytest.raises(Refused) as refusal:
        odds("poison 5 vs Assasin", view=view)
    assert "Assassin" not in str(refusal.value)


@pytest.mark.parametrize(
    ("preset", "asked", "meant"),
    [
        ("pierce 4 poison 5 by=John force", "vs John", "pierce 4 poison 5 vs John"),
        ("freezing 4 skill=2", "vs 1-2", "freezing 4 vs 1-2 skill=2"),
        ("freezing 4 skill=2", "vs 3 skill=3", "freezing 4 vs 3 skill=3"),
        ("acid 3 on=mail skill=2", "vs 3", "acid 3 vs 3"),
    ],
)
def test_a_preset_stands_for_its_hit(preset, asked, meant):
    view = play_script(f'{TABLE}rule preset.hit.bite="{preset}"').view()
    answer, spelled_out = odds(f"Bite {asked}", view=view), odds(meant, view=view)
    assert (answer.figures, answer.rows) == (spelled_out.figures, spelled_out.rows)


@pytest.mark.parametrize("name", ["secretbite", "secretbit"])
def test_the_players_cannot_tell_that_a_preset_exists(name):
    def told(script):
        with pytest.raises(Refused) as refusal:
            odds(f"{name} vs 3", view=play_script(script).view(player=True))
        return str(refusal.value)

    assert told(f'{TABLE}rule preset.hit.secretbite="poison 5"') == told(TABLE)


@pytest.mark.parametrize(
    "question", ["poison 2 vs 0", "acid 1 vs 0 hp=5", "freezing 1 vs 0", "disease 4 vs 3", "coat 0"]
)
def test_it_says_when_something_never_ends(question):
    answer = odds(question)
    assert answer.never_ends
    assert any("never" in line.text for line in answer.lines())


@pytest.mark.parametrize("question", ["poison 9 vs 1", "disease 3 vs 3", "freezing 1 vs 0 skill=2"])
def test_and_only_then(question):
    assert not odds(question).never_ends


@pytest.mark.parametrize("question", ["pierce 1000 vs 500", "poison 1000 vs 3"])
def test_too_large_points_to_simulate(question):
    with pytest.raises(LimitExceeded, match="simulate"):
        odds(question)


@pytest.mark.parametrize(
    ("question", "says"),
    [
        ("", "ask a question"),
        ("posion 5 vs 3", "did you mean poison"),
        ("poison 5", "TYPE DICE vs DEFENSE"),
        ("poison 5 vs", "TYPE DICE vs DEFENSE"),
        ("poison 0 vs 3", "outside the range"),
        ("poison 5 vs -1", "outside the range"),
        ("poison 9-3 vs 1", "backwards"),
        ("poison five vs 3", "not a number"),
        ("poison vs 3", "hp=N"),
        ("poison 5 vs 3 hp=0", "outside the range"),
        ("poison 5 vs 3 hp=3 hp=4", "twice"),
        ("poison 5 vs 3 tie=attacker", "did you mean ties"),
        ("poison 5 vs 3 days=3", "is for disease"),
        ("poison 5 vs 3 hp=9 fell=50%", "leave them out"),
        ("poison vs 3 hp=9 fell=101%", "1% to 100%"),
        ("acid 3 poison 5 vs 3", "plain damage"),
        ("pierce 1-3 poison 5 vs 3", "single numbers"),
        ("pierce 1-1000 vs 1-3", "at most 2,000 rows"),
        ("coat", "coat TN"),
        ("coat 5 types=2", "proficient"),
    ],
)
def test_bad_questions(question, says):
    with pytest.raises(Refused, match=says):
        odds(question)


def test_json():
    answer = json.loads(ask("poison", 13, "vs", 3, "--hp", 30, "--json").stdout)
    assert 29.99 < answer["mean_damage"] < 30
    assert float(Fraction(answer["mean_damage_exact"])) == answer["mean_damage"]
    endless = json.loads(ask("poison 1 vs 0", "--json").stdout)
    assert (endless["mean_damage"], endless["never_ends"]) == (None, True)


def test_bars_and_tables():
    assert "1  41.67% █" in ask("pierce 1 vs 1").stdout
    grid = ask("poison 5-13 vs 2-3").stdout.splitlines()
    assert (grid[2].split(), grid[3].split()[::2]) == (
        ["attack", "vs", "2", "vs", "3"],
        ["5", "8.10"],
    )


def test_csv():
    rows = list(csv.DictReader(ask("pierce 1-2 vs 0-1", "--csv").stdout.splitlines()))
    assert [(row["attack"], row["defense"], float(row["mean_damage"])) for row in rows[:3]] == [
        ("1", "0", 1),
        ("2", "0", 2),
        ("1", "1", 15 / 36),
    ]
    assert (
        "damage,1,no,0.5833333333333334,7/12" in ask("pierce 1 v 1 ties=attacker", "--csv").stdout
    )


def test_house_rules_from_a_log(tmp_path):
    play_script(TABLE, tmp_path / "a.afflict").close()
    assert "7/12" in ask("pierce", 1, "vs", "Old Troll", "--log", tmp_path / "a.afflict").stdout
    assert "7/12" in ask("pierce 1 vs John", "--log", tmp_path / "a.afflict").stdout
    assert (
        "5/12"
        in ask("pierce 1 vs 1", "--log", tmp_path / "a.afflict", "--rule", "ties=defender").stdout
    )


@pytest.mark.parametrize("question", ["poison 5 vs 3", "poison 3-6 vs 0-2", "coat 8"])
def test_a_chart_is_drawn_and_never_overwritten(tmp_path, question):
    chart = tmp_path / "odds.svg"
    ask(question, "--chart", chart)
    drawn = chart.read_text()
    assert question in drawn
    assert "already exists" in ask("pierce 1 vs 1", "--chart", chart, status=2).stderr
    assert chart.read_text() == drawn
