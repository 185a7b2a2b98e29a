"""`run`, `do`, `demo` and `completion`."""

import json
import re

import pytest
from click.testing import CliRunner

from afflict.terminal.cli import afflict
from afflict.terminal.cli.commands.demo import EXAMPLES

FIGHT = "ruleset dice-pool\nadd John hp=300 defense=3\nhit John poison 9\nwait 1m\n"
BITE = "ruleset lur-asko\nadd Kesh injury_factor=10\ndose Kesh C40\nwait 1d\n"


def test_run_prints_only_json_and_its_log_shows_the_same(run):
    sheets = json.loads(run("run", "-", "--json", "--log", "a.afflict", stdin=BITE).stdout)
    assert (sheets["time"], sheets["characters"]["Kesh"]["points"]["C"]) == (86_400_000, 20)
    assert json.loads(run("show", "a.afflict", "--json").stdout) == sheets


def test_run_tells_the_same_story_with_a_log_as_without(run):
    logged = run("run", "-", "--log", "a.afflict", stdin=BITE).stdout.splitlines()
    assert logged[:-1] == run("run", "-", stdin=BITE).stdout.splitlines()
    assert "  [day 2 00:00] Kesh's Type C halves: 40 → 20." in logged


def test_run_never_overwrites(run, tmp_path):
    (tmp_path / "a.afflict").write_text("precious")
    run("run", "-", "--log", "a.afflict", stdin=BITE, status=2)
    assert (tmp_path / "a.afflict").read_text() == "precious"


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("expect Kesh points.C=40", 1, "and it is 20"),
        ("expect refused treat Kesh C", 1, "is allowed"),
        ('expect refused "blunt" revive Kesh', 1, "not dead"),
        ("expect refused treet Kesh C", 2, "did you mean treat"),
        ("treat Kseh C", 2, "did you mean Kesh"),
    ],
)
def test_a_failing_line_is_named_and_leaves_no_log(run, tmp_path, line, status, message):
    result = run("run", "-", "--json", "--log", "a.afflict", stdin=BITE + line, status=status)
    assert "line 5" in result.stderr and message in result.stderr
    assert (result.stdout, list(tmp_path.iterdir())) == ("", [])


def test_run_tells_a_random_seed_that_gives_the_same_fight_again(run):
    *story, advice = run("run", "-", stdin=FIGHT).stdout.splitlines()
    seed = re.search(r"seed \d+$", advice)[0]
    again = run("run", "-", stdin=FIGHT.replace("\n", f"\n{seed}\n", 1)).stdout.splitlines()
    assert [line for line in again if not line[0].isdigit()] == [
        line for line in story if not line[0].isdigit()
    ]


def test_the_seed_is_not_told_to_players_or_where_it_played_no_part(run):
    assert "seed" not in run("run", "-", "--player", stdin=FIGHT).stdout
    assert "seed" not in run("run", "-", stdin=BITE).stdout
    assert "second line" not in run("demo").stdout


def test_a_failure_tells_the_players_nothing_of_the_hidden(run):
    script = BITE + "add Assassin injury_factor=7 hidden=yes\nexpect Assassin injury_factor=1"
    result = run("run", "-", "--player", stdin=script, status=1)
    assert "line 6" in result.stderr and "Assassin" not in result.output
    assert (
        "did you mean kill" in run("run", "-", "--player", stdin=BITE + "kil Kesh", status=2).stderr
    )


@pytest.mark.parametrize(
    "arguments",
    [
        ["note hello"],
        ["ruleset chess"],
        ["ruleset lur-asko", "--branch", "other"],
        ["ruleset lur-asko", "--expect-head", "3"],
    ],
)
def test_only_a_good_beginning_makes_a_log(run, tmp_path, arguments):
    run("do", "a.afflict", *arguments, status=2)
    assert not list(tmp_path.iterdir())


def test_do_appends_one_entry_and_answers_a_repeat_alike(run):
    for line in FIGHT.splitlines()[:2]:
        run("do", "a.afflict", line)
    hit = ("do", "a.afflict", "hit John poison 9", "--id", "r1", "--author", "bot")
    first = run(*hit).stdout
    run("do", "a.afflict", "wait 1m")
    assert run(*hit).stdout == first
    record = json.loads(run(*hit, "--json").stdout)
    assert (record["entry"], record["author"]) == (3, "bot")
    assert record["receipt"] in first


def test_do_checks_and_refuses_without_appending(run):
    run("run", "-", "--log", "a.afflict", stdin=BITE)
    run("do", "a.afflict", "expect Kesh points.C=20")
    run("do", "a.afflict", "expect Kesh points.C=21", status=1)
    run("do", "a.afflict", "ruleset lur-asko", status=2)
    run("do", "a.afflict", "kill Kesh", "--expect-head", "3", status=2)
    assert len(run("log", "a.afflict", "--json").stdout.splitlines()) == 4


@pytest.mark.parametrize("example", EXAMPLES)
def test_a_demo_is_its_source_played(run, example):
    source = run("demo", example, "--source").stdout
    told = run("demo", example).stdout.partition("\nTo try running a fight")[0]
    assert told == run("run", "-", stdin=source).stdout


def test_the_demo_needs_no_arguments(run):
    assert "John takes 3 damage: hp 30 → 27." in run("demo").stdout


@pytest.mark.parametrize("shell", ["bash", "fish", "zsh"])
def test_each_shell_gets_a_completion_script(run, shell):
    assert f"_AFFLICT_COMPLETE={shell}_complete" in run("completion", shell).stdout


def test_the_shell_is_offered_subcommands_and_examples():
    def offered(*words):
        typed = {"COMP_WORDS": " ".join(words), "COMP_CWORD": str(len(words) - 1)}
        env = {"_AFFLICT_COMPLETE": "bash_complete", **typed}
        return CliRunner().invoke(afflict, env=env, prog_name="afflict").stdout.split()

    assert offered("afflict", "dem") == ["plain,demo"]
    assert offered("afflict", "demo", "light") == ["plain,lightning"]


def test_diagnostics_go_to_standard_error_and_only_on_request(cli):
    assert cli("do", "a.afflict", "ruleset lur-asko").stderr == ""
    assert "appended" in cli("do", "a.afflict", "note one", "-v").stderr
    done = cli("do", "a.afflict", "note two", "--json", "--verbose-json")
    last = json.loads(done.stderr.splitlines()[-1])
    assert (last["event"], last["branch"], last["entry"]) == ("appended", "main", 3)
    assert last["campaign"] and json.loads(done.stdout)["entry"] == 3
