"""Whole fights, against fights whose outcome the rules fix, exact odds, and real play."""

import json
from fractions import Fraction

import pytest
from click.testing import CliRunner

from afflict import Refused, play_script
from afflict.simulate import Fight, fight_in_hand, script_of_run, simulate, sweep
from afflict.terminal.cli import afflict

# With no defense dice, every die is one damage.
CERTAIN = """ruleset dice-pool
add Ann hp=20 defense=0 group=party attack.axe="slash 3"
add Ogre hp=6 defense=0 group=foes attack.club="blunt 4"
add Imp hp=3 defense=0 group=foes attack.claw="slash 1"
"""
VIPER = """ruleset dice-pool
add Mira hp=25 defense=3 attack.sword="slash 5"
add Viper hp=9 defense=2 attack.bite="pierce 3 poison 6"
"""
VENOM = """ruleset lur-asko
add Adder injury_factor=10 breath=30s group=snakes attack.bite="A15"
add Asp injury_factor=10 breath=30s group=snakes attack.bite="A20"
add Wasp injury_factor=8 breath=30s group=wasps attack.sting="A25"
add Hornet injury_factor=8 breath=30s group=wasps attack.sting="A12"
"""
WYVERN = """ruleset d20
add Ann hp=30 save.con=2 group=party attack.dart="burnt-othur-fumes"
add Bo hp=20 group=party attack.dart="serpent-venom"
add Wyvern hp=40 save.con=3 attack.sting="wyvern-poison"
"""


@pytest.mark.parametrize(("policy", "hp"), [("first", 20 - 5 - 1), ("weakest", 20 - 4 - 4)])
def test_the_policy_picks_the_target(policy, hp):
    found = simulate(CERTAIN, 5, fight=Fight(policy))
    assert found.characters["Ann"]["hp"].mean == hp
    assert (found.fight.winners["party"].share, found.fight.rounds.mean) == (1, 3)
    assert [each.share for each in found.fight.falls.values()] == [0, 1, 1]


def test_at_random_each_standing_foe_is_as_likely():
    found = simulate(CERTAIN, 1000, fight=Fight(rounds=1)).fight
    assert found.falls["Imp"].share == pytest.approx(0.5, abs=0.06)
    assert (found.undecided.share, found.rounds.max, found.winners["party"].seed) == (1, 1, None)


def test_a_duel_agrees_with_its_exact_odds():
    script = 'ruleset dice-pool\nadd Foe hp=1 defense=1 attack.jab="pierce 1"\n'
    script += 'add Bo hp=1 defense=1 attack.jab="pierce 1"'
    found, hits = simulate(script, 3000, fight=Fight()).fight, Fraction(15, 36)
    decided = 1 - (1 - hits) ** 2
    assert found.winners["Foe"].share == pytest.approx(hits / decided, abs=0.035)
    assert found.rounds.mean == pytest.approx(1 / decided, abs=0.07)


def test_the_winner_may_fall_afterwards_to_what_lingers():
    script = 'ruleset dice-pool\nadd Asp hp=1 defense=0 attack.bite="poison 1"\n'
    script += 'add Al hp=9 defense=0 attack.axe="slash 1"'
    found = simulate(script, 3, fight=Fight()).fight
    assert (found.winners["Al"].share, found.falls["Al"].share) == (1, 0)
    assert [each.share for each in found.falls_afterwards.values()] == [0, 1]
    soon = simulate(script, 3, fight=Fight(afterwards="12s")).fight
    assert soon.falls_afterwards["Al"].share == 0


def test_in_lur_asko_the_paralyzed_have_fallen():
    # The third bite makes degree 3, which takes effect when the boar's turn ends.
    script = 'ruleset lur-asko\nadd Adder injury_factor=10 attack.bite="A10"\n'
    found = simulate(script + "add Boar injury_factor=10 group=herd", 2, fight=Fight()).fight
    assert (found.winners["Adder"].share, found.falls["Boar"].share) == (1, 1)
    assert found.rounds.mean == 3


def test_several_attacks_are_used_by_turns():
    script = "ruleset dice-pool\nadd Post hp=99 defense=0 group=wood\n"
    script += 'add Al hp=9 attack.axe="slash 5" attack.fist="blunt 1"'
    assert simulate(script, 1, fight=Fight(rounds=3)).characters["Post"]["hp"].mean == 99 - 11


@pytest.mark.parametrize("script", [VIPER, VENOM, WYVERN])
def test_a_replayed_run_is_real_play_with_the_same_end(script):
    found = simulate(script, 60, fight=Fight())
    won = [each for each in found.fight.winners.values() if each.runs]
    assert found.refused == 0
    assert won
    for each in won:
        alone = simulate(script, 1, seed=each.seed, fight=Fight())
        assert alone.fight.winners[each.value].share == 1
        real = play_script(script_of_run(script, each.seed, fight=Fight())).sheets()
        assert real["time"] == alone.time.mean
        for name, sheet in real["characters"].items():
            for key in sheet.keys() & {"hp", "dead"}:
                assert alone.characters[name][key].mean == sheet[key]


def test_workers_and_sweeps_apply():
    assert simulate(VIPER, 40, workers=2, fight=Fight()) == simulate(VIPER, 40, fight=Fight())
    swept = sweep(VIPER.replace("hp=9", "hp={hp}"), "hp=2,40", 100, fight=Fight())
    weak, strong = (each.fight.winners["Mira"].share for each in swept.simulations.values())
    assert weak == 1 > strong
    assert any("Mira wins" in line.text for line in swept.lines())


def test_the_fight_in_hand_goes_on_from_the_present_turn():
    campaign = play_script(
        CERTAIN + "add Mule hp=5 group=party\ndamage Ann 16\ncombat Ann Ogre\nnext"
    )
    found = fight_in_hand(campaign.view()).fight
    assert found.sides == {"party": ("Ann",), "foes": ("Ogre",)}
    assert (found.winners["foes"].share, found.rounds.max) == (1, 1)


@pytest.mark.parametrize(
    ("script", "fight", "says"),
    [
        ("ruleset dice-pool\nadd Al hp=1 group=a", Fight(), "two sides"),
        ("ruleset dice-pool\nadd Al hp=1 group=a\nadd Bo hp=1 group=b", Fight(), "attack"),
        (VIPER, Fight("weekest"), "weakest"),
        (VIPER, Fight(rounds=0), "rounds must be"),
        (VIPER, Fight(afterwards="soon"), "not a duration"),
    ],
)
def test_a_fight_that_cannot_be_played_is_refused(script, fight, says):
    with pytest.raises(Refused, match=says):
        simulate(script, 5, fight=fight)


def test_the_command_line_gives_json_csv_and_a_chart(tmp_path):
    def run(*options):
        arguments = ["simulate", "-", "--fight", "--runs", "20", *options]
        return CliRunner().invoke(afflict, arguments, input=CERTAIN, catch_exceptions=False).stdout

    assert json.loads(run("--json"))["fight"]["winners"]["party"]["share"] == 1
    assert "The fight,party wins,20,1.0" in run("--csv")
    assert "party wins: 100%" in run("--chart", str(tmp_path / "a.svg"))
    assert "Ogre" in (tmp_path / "a.svg").read_text()
