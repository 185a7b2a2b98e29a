import json
import shlex

import pytest
from click.testing import CliRunner

from afflict import play_script
from afflict.terminal.cli import afflict

FAIR = "hit John poison 5 rolls 5,3,6,1,1 vs 6,6,4"
SCRIPT = """ruleset dice-pool
dice manual
add John hp=30 defense=3
hit John poison 5 rolls 5,3,6,1,1 vs 6,6,2
wait 6s rolls 6,4,2 vs 5,5,1
"""


@pytest.fixture
def run(tmp_path):
    path = tmp_path / "c.afflict"
    play_script(SCRIPT, path).close()

    def run(verb, *arguments, status=0, answers=None):
        words = [verb, str(path), *map(str, arguments)]
        result = CliRunner().invoke(afflict, words, input=answers, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def at_a_terminal(monkeypatch):
    monkeypatch.setattr("afflict.terminal.cli.dispatching.someone_answers", lambda: True)


def hp(run, *arguments):
    return json.loads(run("show", "--json", *arguments).stdout)["characters"]["John"]["hp"]


def test_the_options_that_a_conflict_suggests_settle_it(run):
    told = run("amend", 4, FAIR, "--as", "fair", status=2).stderr
    assert "entry 5" in told
    advice, *_ = (line for line in told.splitlines() if ", add: " in line)
    done = run("amend", 4, FAIR, "--as", "fair", *shlex.split(advice.partition("add: ")[2]))
    assert "afflict switch" in done.stdout


def test_conflicts_as_json(run):
    (conflict,) = json.loads(run("amend", 4, FAIR, "--json", status=2).stdout)["conflicts"]
    assert (conflict["id"], conflict["roll"]["pools"]) == ("5.1", [2, 3])


def test_a_terminal_is_asked_until_the_dice_fit(run, at_a_terminal):
    run("amend", 4, FAIR, "--as", "fair", answers="7 7 7\n6 vs 1,1,1\n6,1 vs 5,5,1\n")
    assert hp(run, "--branch", "fair") == 30 - 2 - 1


def test_giving_up_writes_nothing(run, at_a_terminal):
    run("amend", 4, FAIR, "--as", "fair", answers="\n", status=2)
    assert "fair" not in run("branches").stdout


def test_a_dispute_from_amend_to_switch(run):
    run("amend", 4, FAIR, "--as", "fair", "--settle", "5.1=6,1 vs 5,5,1", "--reason", "it was a 4")
    assert hp(run) == 25
    shown = run("diff", "main", "fair").stdout
    assert ["John", "hp", "25", "27"] in [line.split() for line in shown.splitlines()]
    assert run("diff", "fair").stdout == shown
    run("switch", "fair")
    assert (hp(run), run("diff").stdout) == (27, shown)
    assert "it was a 4" in run("branches").stdout


def test_branch_undo_and_redo(run):
    run("branch", "early", "--at", 4)
    run("undo", "--branch", "early")
    assert (hp(run, "--branch", "early"), hp(run)) == (30, 25)
    run("redo", "--branch", "early")
    assert hp(run, "--branch", "early") == 27
    assert "nothing to redo" in run("redo", status=2).stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ("amend", 4),
        ("amend", 4, "next", "--drop"),
        ("amend", 4, "--drop", "--insert"),
        ("amend", 0, "--drop"),
        ("amend", 10**30, "--drop"),
        ("amend", 4, "--drop", "--as", "main"),
        ("amend", 4, "--drop", "--settle", "5.1"),
        ("amend", 4, ""),
        ("branch", "b", "--at", -1),
        ("switch", "nowhere"),
        ("diff",),
        ("diff", "main", "nowhere"),
    ],
)
def test_bad_input_is_refused_and_leaves_no_branch(run, arguments):
    assert run(*arguments, status=2).stderr.startswith("afflict: ")
    assert len(json.loads(run("branches", "--json").stdout)["branches"]) == 1
