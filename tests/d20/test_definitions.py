"""Afflictions that a GM writes: their stages, their mistakes, and how a log keeps them."""

import io
import tomllib
from pathlib import Path

import pytest
from scenario import Scenario

from afflict import Campaign, Refused, play_script
from afflict.audit.export import export
from afflict.audit.verify import verify
from afflict.house_rules import changed_settings, load_rules, read_rules, rules_as_toml
from afflict.rulesets import find_ruleset
from afflict.rulesets.d20 import state

ROOT = Path(__file__).parents[2]

STAGED = """
dc = 15
critical = 10
repeat.when = "stage end"
stage = [
  { lasts = "1 round", damage = "1 poison", conditions = ["one"] },
  { lasts = "1 round", damage = "10 poison", conditions = ["two"] },
  { lasts = "2 rounds", damage = "100 poison", conditions = ["three"] },
]
"""


@pytest.fixture
def rule_file(tmp_path):
    def write(body):
        path = tmp_path / "own.toml"
        path.write_text(f"[affliction.rot]\n{body}", encoding="utf-8")
        return path

    return write


@pytest.fixture
def game_with(rule_file):
    def begin(body, *lines):
        game = Scenario("ruleset d20", "add Ann hp=1000")
        load_rules(game.campaign, rule_file(body))
        return game.when(*lines)

    return begin


@pytest.mark.parametrize(
    ("first", "second", "hp", "conditions"),
    [
        (14, 14, 989, "two"),
        (6, 5, 899, "three"),
        (5, 6, 890, "three"),
        (5, 5, 890, "three"),
        (5, 15, 989, "one"),
        (14, 15, 999, "none"),
    ],
)
def test_a_save_moves_one_stage_and_a_critical_one_two(game_with, first, second, hp, conditions):
    game = game_with(STAGED, f"expose Ann rot rolls {first}", f"wait 6s rolls {second}")
    game.then(f"Ann hp={hp} conditions={conditions}")


def test_a_critical_success_goes_back_two_stages(game_with):
    game = game_with(STAGED, "set Ann save.con=5", "expose Ann rot rolls 1")
    game.when("wait 12s rolls 1; 1", "wait 11s").then("Ann conditions=three")
    game.when("wait 1s rolls =25").then("Ann hp=888 conditions=one")


def test_a_natural_one_or_twenty_moves_a_save_one_grade(game_with):
    game = game_with(f"naturals = true\n{STAGED}", "set Ann save.con=9", "expose Ann rot rolls 1")
    game.then("Ann conditions=two").when("set Ann save.con=-9", "wait 6s rolls 20")
    game.then("Ann conditions=one")


def test_a_second_dose_moves_it_on(game_with):
    game = game_with(STAGED, "expose Ann rot rolls 14", "wait 5s", "expose Ann rot rolls 14")
    game.when("wait 5s").then("Ann hp=989 conditions=two")


def test_a_stages_save_waits_for_someone_who_is_down(game_with):
    game = game_with(STAGED, "expose Ann rot rolls 14", "damage Ann 999", "wait 1h", "heal Ann 50")
    game.when("wait 5s", "wait 1s rolls 14").then("Ann hp=40 conditions=two")


def test_stages_with_no_save_follow_each_other(game_with):
    body = """onset = "1h"
        stage = [{lasts = "1d4 hours", conditions = "pale"}, {lasts = "1h", exhaustion = 2}]"""
    game = game_with(body, "expose Ann rot", "wait 3h59m rolls 3").then("Ann conditions=pale")
    game.when("wait 1m").then("Ann conditions=none exhaustion=2 afflictions=rot")
    game.when("wait 1h").then("Ann afflictions=none")


@pytest.mark.parametrize(
    ("when", "too_soon", "due"),
    [
        ("turn start", "wait 5s", "wait 1s"),
        ("turn end", "combat Ann", "next"),
        ("90m", "wait 89m", "wait 1m"),
        ("21:30", "wait 21h29m", "wait 1m"),
        ("dusk", "rule dusk=19:00", "wait 19h"),
        ("rest", "wait 9d", "rest Ann"),
        ("damage", "wait 9d", "damage Ann 1"),
    ],
)
def test_each_moment_of_a_repeated_save(game_with, when, too_soon, due):
    body = f'conditions = ["ill"]\nrepeat = {{when = "{when}", dc = 9, successes = 1}}'
    game = game_with(body, "expose Ann rot", too_soon).then("Ann afflictions=rot")
    game.when(f"{due} rolls 9").then("Ann afflictions=none")


def test_an_interval_of_dice_is_rolled_each_time(game_with):
    game = game_with('toll = {when = "1d4 hours", damage = "1 cold"}', "expose Ann rot rolls 2")
    game.when("wait 4h rolls 1; 4").then("Ann hp=998")


def test_damage_that_a_reaction_deals_sets_off_no_other(game_with):
    body = 'repeat = {when = "damage", dc = 9, failure.damage = "5 fire"}'
    game = game_with(f"{body}\n[affliction.twin]\n{body}", "expose Ann rot", "expose Ann twin")
    game.when("damage Ann 1 rolls 1; 1").then("Ann hp=989")


def test_a_delayed_second_dose_outlasts_the_first(game_with):
    game = game_with('delay = "1h"\nlasts = "30m"\nconditions = ["ill"]', "expose Ann rot")
    game.when("wait 1h", "expose Ann rot", "wait 59m").then("Ann conditions=none afflictions=rot")
    game.when("wait 1m").then("Ann conditions=ill")


def test_someone_keeps_the_definition_that_they_caught(game_with):
    game = game_with(STAGED, "expose Ann rot rolls 5", "rule affliction.rot=none")
    game.when("wait 6s rolls 14").then("Ann hp=890 conditions=three")
    with pytest.raises(Refused, match='no affliction "rot"'):
        game.when("expose Ann rot")
    game.when("cure Ann rot").then("Ann conditions=none")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("dcc = 3", 'no key "dcc"; did you mean dc'),
        ('dc = "hard"', 'dc: "hard" is not a whole number'),
        ("dc = true", 'dc: "yes" is not a whole number'),
        ("dc = 0", "dc: 0 is outside the range 1 to 100"),
        ("dc = [1]", "dc: give one plain value"),
        ('save = "luck"', "save: no ability .*str, dex"),
        ('damage = "2d6"', 'damage: .*"2d6 poison"'),
        ('damage = "2d6 posion"', "damage: .*did you mean poison"),
        ("lasts = 6", "lasts: .*add a unit"),
        ('lasts = ""', "lasts: this is empty; give DURATION"),
        ('kind = "poison."', "kind: .*did you mean poison"),
        ('conditions = ["posioned"]', "conditions: .*did you mean poisoned"),
        ('about = "\\u001b[2J"', "about: .*control character"),
        ('repeat = "dawn"', "repeat: this must be a table, with keys among when, dc"),
        ("repeat.dc = 3", "repeat.when is missing; give turn start"),
        ('repeat.when = "dawn"', "repeat.dc: this save has no DC"),
        ('dc = 9\nrepeat.when = "sunrise"', 'repeat.when: no moment "sunrise"; give turn start'),
        ('dc = 9\nrepeat.when = "stage end"', "stage: .*needs stages"),
        ('toll.when = "dawn"', "toll.damage: .*give damage or exhaustion"),
        ('stage = [{}, {damge = "1 fire"}]', 'stage.2: no key "damge"; did you mean damage'),
        ("stage.lasts = 1", "stage: this must be a list of tables"),
        ("dc = 9\nhalf = true", "half: there is no damage to halve"),
        ("fit" + ".fit" * 30 + ".dc = 1", "fit.* nested too deeply"),
        (f'about = "{"x" * 10_000}"', "a definition may have at most"),
    ],
)
def test_a_mistake_is_refused_with_its_file_and_key(rule_file, body, message):
    with pytest.raises(Refused, match=rf"own\.toml: affliction\.rot: {message}"):
        read_rules(rule_file(body), find_ruleset("d20"))


def test_a_definition_survives_the_trip_through_a_command(game_with):
    about = 'about = """It’s “bad”, #1 \\\\ = rolls\n  of all 👩\u200d⚕"""'
    about += '\nconditions = ["seeing double"]'
    game = game_with(f'{about}\n[preset.expose]\nworse = "rot dc=19"', "expose Ann worse rolls 18")
    game.then('Ann conditions="seeing double"')
    settings = game.campaign.view().state().settings
    assert state.defined(settings, "rot").about == "It's 'bad', #1 \\ = rolls of all 👩\u200d⚕"
    assert verify(game.campaign).sound


def test_the_built_in_file_is_a_rule_file_and_is_what_rules_prints():
    path = ROOT / "rulesets" / "d20" / "afflictions.toml"
    with Campaign.create("ruleset d20") as campaign:
        load_rules(campaign, path)
        ruleset, now = campaign.ruleset, campaign.view().state()
    assert changed_settings(ruleset, now) == {}
    printed = tomllib.loads(rules_as_toml(ruleset, now))["affliction"]
    assert printed == tomllib.loads(path.read_text("utf-8"))["affliction"]


def test_a_change_to_the_built_in_file_changes_no_old_log(tmp_path, monkeypatch):
    path = tmp_path / "old.afflict"
    play_script("ruleset d20\nadd Ann hp=9\nexpose Ann malice rolls 14", path).close()
    changed = {"malice": "{dc=2}", "new": "{dc=3}"}
    monkeypatch.setattr(state, "_built_in", lambda: changed)
    with Campaign.open(path) as old:
        old.submit("expose Ann truth-serum rolls 10")
        assert verify(old).sound
        export(old.view(), "script", script := io.StringIO())
    with play_script(script.getvalue()) as again:
        again.check("expect Ann conditions=poisoned,blinded,truthful")


def test_the_credit_stands_in_the_docs_and_the_package():
    credit = (
        "This work includes material from the System Reference Document 5.2 (“SRD 5.2”) by "
        "Wizards of the Coast LLC, available at https://www.dndbeyond.com/srd. The SRD 5.2 is "
        "licensed under the Creative Commons Attribution 4.0 International License, available at "
        "https://creativecommons.org/licenses/by/4.0/legalcode."
    )
    for file in ("docs/d20.md", "rulesets/d20/afflictions.toml", "rulesets/d20/__init__.py"):
        assert credit in " ".join((ROOT / file).read_text("utf-8").split())
