"""The example plug-in, installed as its own package, gets every feature with no work of its own."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from plugin_packages import FEVER

from afflict import Campaign, Refused
from afflict.completion import complete

MARSH = """\
ruleset fever
seed 1
add Ann vigor=2
add Spy hidden=yes
expose Spy rolls 2
expose Ann rolls 7
wait 2d rolls 15; 4; 11
"""
LOG = "marsh.afflict"


@pytest.fixture(autouse=True)
def marsh(fever_installed, run):
    run("run", "-", "--log", LOG, stdin=MARSH)


def stage(run, *options):
    return json.loads(run("show", LOG, "--json", *options))["characters"]["Ann"]["stage"]


def test_it_is_a_separate_package_of_about_100_lines(fever_installed):
    assert Path(sys.modules["afflict_fever"].__file__).parent == fever_installed
    assert len((FEVER / "afflict_fever.py").read_text().splitlines()) <= 115


def test_the_language(run):
    assert [stage(run, "--at", at) for at in ("6", "1d", "2d")] == [1, 2, 1]
    assert "did you mean Ann" in run("do", LOG, "cure Anne", status=2)
    for line in ("cure ANN", "expect Ann stage=0", "undo", "dice manual"):
        run("do", LOG, line)
    assert "Ann's saving throw: 1d20" in run("do", LOG, "wait 1d", status=2)


def test_help_and_completion(run):
    assert "fever" in run("help")
    assert "Have someone save" in run("help", "fever", "expose")
    assert "What a d20 plus vigor must reach" in run("help", "fever", "rule")
    with Campaign.open(LOG) as campaign:
        for line, word in (("expo", "expose"), ("cure A", "Ann"), ("set Ann v", "vigor=")):
            assert [each.text for each in complete(campaign.view(), line)] == [word]


def test_house_rules_and_presets(run):
    Path("house.toml").write_text('difficulty = 20\n[preset.add]\nox = "vigor=19"')
    run("rules", LOG, "--load", "house.toml")
    assert "* difficulty=20" in run("rules", LOG)
    run("do", LOG, "add Bo ox")
    assert "saves" in run("do", LOG, "expose Bo rolls 1")
    assert "Ann is feverish" in run("do", LOG, "wait 1d rolls 17")


def test_why(run):
    told = run("why", LOG, "Ann", "stage")
    assert "Ann rolls 4 and fails" in told and "a d20 plus vigor" in told


def test_branches_amend_and_verify(run):
    run("branch", LOG, "early", "--at", "6")
    run("do", LOG, "cure Ann", "--branch", "early")
    run("amend", LOG, "3", "add Ann vigor=0", "--as", "frail", "--branch", "main")
    assert [stage(run, "--branch", name) for name in ("main", "early", "frail")] == [1, 0, 3]
    assert "delirious" in run("diff", LOG, "main", "frail")
    verdict = json.loads(run("verify", LOG, "--json"))
    assert verdict["sound"] and not verdict["caveats"]


def test_simulate_and_forecast(run):
    Path("once.encounter").write_text("ruleset fever\nseed 1\nadd Ann vigor=2\nexpose Ann")
    result = json.loads(run("simulate", "once.encounter", "--runs", "2000", "--json"))
    # Faces 1 to 9 fail. The margin is four standard errors.
    assert result["characters"]["Ann"]["stage"]["mean"] == pytest.approx(9 / 20, abs=0.045)
    assert "a saving throw" in run("forecast", LOG, "Ann")


def test_the_players_view(run):
    for command in (["replay"], ["log", "--json"], ["show"], ["export", "--format", "html"]):
        assert "Spy" in run(*command, LOG)
        shown = run(*command, LOG, "--player")
        assert "Ann" in shown and "spy" not in shown.lower()


def test_the_web_page():
    gm, players = "g" * 32, "p" * 32
    tokens = {"AFFLICT_GM_TOKEN": gm, "AFFLICT_PLAYER_TOKEN": players}
    serve = [sys.executable, "-m", "afflict", "serve", LOG, "--port", "0"]
    with subprocess.Popen(serve, env=os.environ | tokens, stdout=subprocess.PIPE, text=True) as app:
        try:
            links = (re.search(r"http://[\d.]+:\d+", line) for line in app.stdout)
            address = next(filter(None, links))[0]
            with httpx.Client(base_url=f"{address}/api", trust_env=False, timeout=60) as api:
                as_gm, as_player = ({"authorization": f"Bearer {each}"} for each in (gm, players))
                cards = api.get("/table", headers=as_gm).text
                assert "shivering" in cards and "cure Ann" in cards and "Spy" in cards
                odds = api.get("/odds", headers=as_gm, params={"question": "poison 3 vs 3"})
                assert "fever has no exact odds" in odds.json()["message"]
                Path("house.toml").write_text("difficulty = 1")
                reply = api.post(
                    "/commands", headers=as_gm, json={"command": "rule file=house.toml"}
                )
                assert reply.is_client_error and "no file is read" in reply.text
                assert api.post("/commands", headers=as_gm, json={"command": "cure Ann"}).is_success
                cards = api.get("/table", headers=as_player).text
                assert "Ann" in cards and "shivering" not in cards and "Spy" not in cards
        finally:
            app.terminate()


def test_its_commands_stay_out_of_other_rulesets():
    with pytest.raises(Refused, match='no command "expose"'):
        Campaign.create("ruleset dice-pool").submit("expose Ann")


INSTALL = 'install the package "afflict-fever"'


def test_without_the_plugin_a_log_still_lists_exports_and_is_checked(run, cli, monkeypatch):
    with_plugin = run("export", LOG, "--format", "jsonl")
    monkeypatch.delenv("PYTHONPATH")
    listed = cli("log", LOG)
    assert "expose Ann rolls 7" in listed.stdout and INSTALL in listed.stderr
    last = json.loads(cli("log", LOG, "--json").stdout.splitlines()[-1])
    assert [event["type"] for event in last["events"][:3]] == ["timer_fired", "saved", "staged"]
    assert cli("export", LOG, "--format", "script").stdout.endswith("wait 2d rolls 15; 4; 11\n")
    assert "saved" in cli("export", LOG, "--format", "csv").stdout
    cli("export", LOG, "--format", "jsonl", "-o", "out.jsonl")
    cli("import", "out.jsonl", "copy.afflict")
    assert run("export", "copy.afflict", "--format", "jsonl") == with_plugin
    checked = cli("verify", LOG, status=3).stdout
    assert "The chain holds" in checked and INSTALL in checked
    serve = ["serve", LOG, "--port", "0"]
    for command in (["show", LOG], ["do", LOG, "wait 1d"], ["log", LOG, "--player"], serve):
        refused = cli(*command, status=2)
        assert INSTALL in refused.stderr and not refused.stdout


def test_without_the_plugin_an_edit_is_still_found(cli, monkeypatch):
    monkeypatch.delenv("PYTHONPATH")
    stored = Path(LOG).read_bytes()
    assert b"expose Ann rolls 7" in stored
    Path(LOG).write_bytes(stored.replace(b"expose Ann rolls 7", b"expose Ann rolls 9"))
    assert "6" in cli("verify", LOG, status=1).stdout
