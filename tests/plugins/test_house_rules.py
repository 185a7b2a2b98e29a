import json
import tomllib
from pathlib import Path

import pytest

from afflict import Campaign, Refused, play_script
from afflict.house_rules import load_rules, rules_in_force
from afflict.rulesets import find_ruleset

HOUSE = """\
# Our table
ruleset = "lur-asko"
cap = 12
own_venom = "25%"

[half_life]
C = "12 hours"

[species]
"cave troll" = "75%"

[statuses.B]
1 = ["itchy"]
2 = ["itchy", "seeing double"]

[preset.hit]
adder = "A40/B20"

[preset.add.boar]
injury_factor = 8
species = "wild boar"
organic = true
"""
CHANGED = {
    "cap": "12",
    "own_venom": "25%",
    "half_life.C": "12h",
    "species.cave troll": "75%",
    "statuses.B.1": "itchy",
    "statuses.B.2": 'itchy,"seeing double"',
}


@pytest.fixture(autouse=True)
def house(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("house.toml").write_text(HOUSE)


def changed(campaign):
    return {s.key: s.value for s in rules_in_force(campaign.view()).settings if s.changed}


def loaded(content, first_line="ruleset lur-asko"):
    Path("other.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    campaign = play_script(first_line)
    load_rules(campaign, "other.toml")
    return campaign


def test_a_file_changes_the_game():
    campaign = loaded(HOUSE)
    assert changed(campaign) == CHANGED
    for line in ("add Pig boar", "hit Pig adder", "dose Pig C200"):
        campaign.submit(line)
    campaign.check('expect Pig species="wild boar" points.C=96 degree.B=2')
    assert "seeing double" in campaign.sheets()["characters"]["Pig"]["statuses"]
    campaign.submit("wait 12h")
    campaign.check("expect Pig points.C=48")


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + HOUSE.encode(),
        HOUSE.replace("\n", "\r\n"),
        HOUSE.replace("cap = 12", 'Cap = "12"').replace("[half_life]\nC", "[Half_Life]\nc"),
        HOUSE.replace('["itchy", "seeing double"]', '"Itchy, seeing double"'),
        HOUSE.replace("[statuses.B]\n1", '[statuses]\n"B.1"').replace("\n2 =", "\nB.2 ="),
        HOUSE.replace('"25%"', '"25 %"').replace("12 hours", " 12\u00a0hours "),
    ],
)
def test_files_as_people_save_them(content):
    assert changed(loaded(content)) == CHANGED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("capp = 3", 'no setting "capp"; did you mean cap'),
        ('cap = ""', "cap: a value is empty"),
        ("cap =\u00a03", r"in 'cap =\\xa03'.*plain spaces"),
        ("cap = 0", "cap: 0 is outside the range"),
        ("cap = true", 'cap: "yes" is not a whole number'),
        ("cap = 1.5", "cap: .* is not a whole number"),
        ("cap = [[1]]", "cap: a list holds only plain values"),
        ("cap = 3\nCAP = 4", "cap is given twice"),
        ('cap = "3 price=1"', "cap: .* is not a whole number"),
        ('cap = "3\\nwait 1d"', "cap: .*line break"),
        ("own_venom = 50", "own_venom: .* is not a percentage"),
        ("[half_life]\nA = 60", r"half_life\.A: .* is not a duration"),
        ('[half_life]\nD = "1m"', r'half_life\.D: no type of poison "D"'),
        ('[half_life]\nA = "1m"\ncap = 3', r"half_life\.cap"),
        ("round_length = 10s", "not TOML: .*line 1"),
        ("round_length = “10s”", "straight quotes"),
        ('ruleset = "dice-pool"\ncap = 3', "for dice-pool, not lur-asko"),
        ('file = "house.toml"', "cannot load another"),
        ('[preset.hit]\nadder = "Z40"', r"preset\.hit\.adder: no type of poison"),
        ("[preset.hit]\nadder = 4", r"preset\.hit\.adder: a preset is"),
        ("# nothing", "no setting in it"),
        ("cap = " + "[" * 5000, "not TOML"),
        ("a." * 500 + "b = 1", "nested too deeply"),
        ("#" * 1_000_001, "at most 1 MB"),
        (HOUSE.encode("utf-16"), "save the file as UTF-8"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_wrong_file_is_refused_by_name(content, message):
    with pytest.raises(Refused, match=rf"^other\.toml: .*{message}"):
        loaded(content)


def test_rounds_are_the_files_own_or_else_the_campaigns():
    halving = '[half_life]\nA = "3 rounds"\n'
    assert changed(loaded(f'round_length = "7s"\n{halving}'))["half_life.A"] == "21s"
    assert changed(loaded(halving, "ruleset lur-asko round_length=9s"))["half_life.A"] == "27s"


@pytest.mark.parametrize("name", ["dice-pool", "lur-asko"])
def test_every_setting_is_open_to_rule(name):
    ruleset = find_ruleset(name)
    settings = rules_in_force(play_script(f"ruleset {name}").view()).settings
    fields = {setting.key.partition(".")[0] for setting in settings}
    assert fields == set(ruleset.settings_type.__struct_fields__) - {"preset"}
    campaign = play_script([f"ruleset {name}", *(f"rule {s.key}={s.value}" for s in settings)])
    assert changed(campaign) == {}


def test_the_log_replays_without_the_file(run):
    run("do", "c.afflict", "ruleset lur-asko")
    assert "cap 10 → 12" in run("rules", "c.afflict", "--load", "house.toml")
    Path("house.toml").unlink()
    run("do", "c.afflict", "add Pig boar")
    run("verify", "c.afflict")
    assert changed(play_script(run("export", "c.afflict", "--format", "script"))) == CHANGED


@pytest.mark.parametrize(
    "opening", ["ruleset lur-asko\nRule File = our.toml # ours", 'ruleset lur-asko file="our.toml"']
)
def test_a_script_loads_the_file_beside_it(run, opening):
    Path("game").mkdir()
    Path("house.toml").rename("game/our.toml")
    Path("game/a.encounter").write_text(f"# First\n{opening}\nadd Pig boar\nnote file=none.toml")
    run("run", "game/a.encounter", "--log", "c.afflict")
    run("simulate", "game/a.encounter", "--runs", "2")
    with Campaign.open("c.afflict") as campaign:
        assert changed(campaign) == CHANGED
    Path("game/our.toml").unlink()
    assert "our.toml: No such file" in run("run", "game/a.encounter", status=2)


def test_a_command_never_reads_a_file(run):
    campaign = play_script("ruleset lur-asko")
    for attempt in (
        lambda: campaign.execute("rule file=house.toml"),
        lambda: campaign.execute("expect refused rule file=house.toml"),
        lambda: Campaign.create("ruleset lur-asko file=house.toml"),
        lambda: play_script("ruleset lur-asko\nrule file=house.toml"),
    ):
        with pytest.raises(Refused, match="no file is read"):
            attempt()
    run("do", "c.afflict", "ruleset lur-asko")
    assert "no file is read" in run("do", "c.afflict", "rule file=house.toml", status=2)


def test_rules_marks_what_differs(run):
    assert "*" not in run("rules", "dice-pool")
    run("do", "c.afflict", "ruleset dice-pool ties=attacker")
    run("do", "c.afflict", "rule reach=1.5 ties=defender")
    now, then = run("rules", "c.afflict"), run("rules", "c.afflict", "--at", "1")
    assert "* reach=1.5" in now and "* ties" not in now and "Rulings" in now
    assert "* ties=attacker" in then and "the book has defender" in then
    settings = json.loads(run("rules", "c.afflict", "--json"))["settings"]
    assert [(s["key"], s["value"], s["book"]) for s in settings if s["changed"]] == [
        ("reach", "1.5", "1")
    ]


def test_the_toml_that_rules_writes_loads_again(run):
    written = run("rules", "lur-asko", "--load", "house.toml", "--toml")
    assert tomllib.loads(written)["statuses"]["B.2"] == ["itchy", "seeing double"]
    assert rules_in_force(loaded(written).view()) == rules_in_force(loaded(HOUSE).view())
    run("do", "c.afflict", "ruleset dice-pool reach=2.25 lost_actions=none fire_ignites")
    again = loaded(run("rules", "c.afflict", "--toml"), "ruleset dice-pool")
    assert changed(again) == {"reach": "2.25", "lost_actions": "none", "fire_ignites": "yes"}


def test_players_see_house_rules_and_no_presets(run):
    run("do", "c.afflict", 'ruleset lur-asko preset.add.ghoul="injury_factor=77"')
    run("rules", "c.afflict", "--load", "house.toml")
    assert "wild boar" in run("rules", "c.afflict")
    assert "* cap=12" in run("rules", "c.afflict", "--player")
    for command in (["rules"], ["rules", "--toml"], ["log", "--json"], ["replay"]):
        shown = run(*command, "c.afflict", "--player")
        assert "wild boar" not in shown and "injury_factor=77" not in shown


def test_rules_names_what_it_cannot_find(run):
    assert "did you mean lur-asko" in run("rules", "lurasko", status=2)
    assert "nothing.afflict" in run("rules", "nothing.afflict", status=2)
