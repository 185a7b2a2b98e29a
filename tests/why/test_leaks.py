"""Side doors to what the players may not see, and a door that must stay open."""

import pytest

from afflict import play_script
from afflict.branching import branch

SPY = "ruleset dice-pool\nadd John hp=30 defense=1\nadd Spy hp=47 defense=1 hidden=yes\n"


def told(script):
    return "\n".join(line.text for line in play_script(script).view(player=True).story())


@pytest.fixture
def log(tmp_path):
    with play_script(SPY, tmp_path / "c.afflict") as campaign:
        branch(campaign, "spy-lives")
    return tmp_path / "c.afflict"


def test_a_hidden_characters_weapon_is_not_named():
    story = told(
        "ruleset lur-asko\nadd John injury_factor=5\nadd Spy injury_factor=5 hidden=yes\n"
        "give Spy moonblade kind=melee\nhit John by=Spy with=moonblade"
    )
    assert "no poison" in story and "moonblade" not in story


def test_a_preset_is_not_named_where_it_is_used():
    story = told(
        'ruleset dice-pool\nrule preset.add.vampire="hp=40 defense=4" preset.hit.kiss="pierce 1"\n'
        "add Innkeeper vampire\nhit Innkeeper kiss\nhit Innkeeper slash 2\n"
        "rule preset.add.vampire=none"
    )
    assert "hit Innkeeper slash 2" in story
    assert "vampire" not in story and "kiss" not in story


def test_an_unknown_branch_lists_no_hidden_name(cli, log):
    said = cli("verify", log, "--player", "--branch", "x", status=2).stderr
    assert "main" in said and "spy" not in said


def test_a_check_says_the_same_of_a_right_and_a_wrong_guess(cli, log):
    right, wrong, nobody = (
        cli("do", log, f"expect {guess}", "--player", status=2).stderr
        for guess in ("Spy hp=47", "Spy hp=46", "Ghost hp=47")
    )
    assert right == wrong == nobody
    assert "holds" in cli("do", log, "expect John hp=30", "--player").stdout


def test_diagnostics_name_no_branch(cli, log):
    assert "spy-lives" in cli("log", log, "--branch", "spy-lives", "-v").stderr
    assert "spy" not in cli("log", log, "--branch", "spy-lives", "-v", "--player").stderr


def test_someone_who_is_revealed_and_then_removed_stays_in_the_story():
    fight = SPY + "set Spy hidden=no\ndamage Spy 9\nremove Spy\n"
    assert "Spy takes 9 damage" in told(fight)
    assert "Spy" not in told(fight + "add Spy hp=5 hidden=yes\nremove Spy")


def test_a_namesake_who_comes_and_goes_reveals_nobody():
    story = told(SPY + "damage Spy 9\nremove Spy\nadd Spy hp=5\ndamage Spy 2\nremove Spy")
    assert "Spy takes 2 damage" in story and "47" not in story


def test_an_undo_retells_nothing_hidden():
    assert "Spy" not in told(SPY + "hit John slash 3 by=Spy\nundo\nredo\ndamage Spy 1\nundo")


@pytest.mark.parametrize("undos", [1, 2])
def test_an_undone_hidden_namesake_is_not_revealed_by_an_earlier_one(undos):
    wolves = "ruleset dice-pool\nadd Wolf hp=5\nremove Wolf\nadd Wolf hp=77 hidden=yes\n"
    story = told(wolves + "undo\n" * undos)
    assert "add Wolf hp=5" in story and "77" not in story
