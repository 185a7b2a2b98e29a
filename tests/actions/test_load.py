"""Loading scripts and rosters, and writing a roster back."""

import io

import pytest

from afflict import play_script
from afflict.actions import Asker, Dispatcher, Reply
from afflict.actions.files import Load
from afflict.roster import write_roster

PARTY = 'name,hp,defense,hidden,attack.sword\nZoë,30,3,no,slash 4\n"Old Tom, Jr.",12,2,yes,\n'


def loaded(name, content, script="ruleset dice-pool", **conditions):
    table = Dispatcher(play_script(script))
    content = content if isinstance(content, bytes) else content.encode()
    return table, table.handle(Asker(), Load(name, content), **conditions)


@pytest.mark.parametrize(
    "text",
    [
        PARTY,
        "\ufeff" + PARTY.replace("\n", "\r\n"),
        "sep=;\nName ;HP;Defense;Hidden;attack.sword;Notes\nZoë;30,0;3,00;FALSE;slash 4;a thief\n"
        "Old Tom, Jr.;12;2;TRUE\n",
        "Our party\n\nhp\tname\tdefense\thidden\tattack.sword\t\n30\tZoë\t3\t\tslash 4\n\t\t\n"
        "12.0\tOld Tom, Jr.\t2\tYes",
    ],
)
def test_a_roster_is_read_as_spreadsheets_save_it(text):
    table, _ = loaded("party.CSV", text)
    sheets = table.campaign.sheets()["characters"]
    assert {name: (each["hp"], each["hidden"]) for name, each in sheets.items()} == {
        "Zoë": (30, False),
        "Old Tom, Jr.": (12, True),
    }
    assert sheets["Zoë"]["attack"] == {"sword": "slash 4"}


@pytest.mark.parametrize(
    ("name", "content", "told"),
    [
        ("a.csv", PARTY + "Bo,many,2\n", "line 4"),
        ("a.csv", PARTY + "Total,42,5\n", "line 4: this looks like a row of totals"),
        ("a.csv", PARTY + ",5,2\n", "line 4: this row has no name"),
        ("a.csv", PARTY + "Bo,5 hidden=yes,2\n", "line 4"),
        ("a.csv", PARTY + "Bo,5,2,no,,7\n", "no heading"),
        ("a.csv", PARTY + '"Bo,5,2\n', "line 4"),
        ("a.csv", PARTY.replace("defense", "defens"), "did you mean defense"),
        ("a.csv", PARTY.replace("name", "who"), "column called name"),
        ("a.csv", PARTY.encode("utf-16"), "UTF-8"),
        ("a.xlsx", b"PK", "CSV"),
        ("a.encounter", "add Bo hp=5\nheal Nobody 1", "a.encounter, line 2"),
        ("a.encounter", "add Bo hp=5\nexpect Bo hp=6", "line 2"),
        ("a.encounter", "add Bo hp=5\nh bo blunt 1", "line 2"),
        ("a.encounter", "add Bo hp=5\nrule file=house.toml", "no file is read"),
        ("a.encounter", "ruleset lur-asko\nadd Bo", "lur-asko"),
        ("a.encounter", "# nothing", "nothing to load"),
    ],
)
def test_a_fault_is_named_and_nothing_is_loaded(name, content, told):
    table, refusal = loaded(name, content)
    assert told in refusal.message
    assert (table.campaign.head, table.campaign.sheets()["characters"]) == (1, {})


def test_a_rule_file_loads_from_its_bytes():
    table, _ = loaded("house.toml", 'ties = "attacker"')
    assert [entry.command for entry in table.campaign.entries(2)] == ["rule ties=attacker"]


def test_a_script_that_stands_alone_loads_once():
    script = "ruleset dice-pool ties=attacker\nseed 4\nadd Bo hp=5\nexpect Bo hp=5\ndamage Bo 1"
    table, first = loaded("a.encounter", script, "ruleset dice-pool\nnote x", request_id="r")
    again = table.handle(Asker(), Load("a.encounter", script.encode()), request_id="r")
    assert isinstance(again, Reply) and again == first
    commands = [entry.command for entry in table.campaign.entries(3)]
    assert commands == ["rule ties=attacker", "seed 4", "add Bo hp=5", "damage Bo 1"]


@pytest.mark.parametrize(
    "script",
    [
        'ruleset dice-pool\nadd "Jo ""Fingers"" Dunn" hp=9 max_hp=12 defense=2 '
        "defense.acid=4 at=-1,2\n"
        'add "=SUM(1)" hp=3 group=a,b attack.bite="pierce 2 poison 3" hidden=yes\n'
        "add Wolf hp=4 count=2 secret=yes\nadd Fallen hp=2\ndamage Fallen 2",
        "ruleset lur-asko\nadd Kesh injury_factor=10 coins=7 breath=2m organic=no\n"
        "add Bo injury_factor=3",
        "ruleset d20\nadd Ann hp=20 save.con=-1 resist=poison,fire\nadd Bo hp=3",
    ],
)
def test_a_written_roster_loads_as_the_same_characters(script):
    campaign, out = play_script(script), io.StringIO(newline="")
    write_roster(campaign.view(), out)
    table, reply = loaded("back.csv", out.getvalue(), script.partition("\n")[0])
    assert isinstance(reply, Reply), reply
    assert table.campaign.sheets()["characters"] == campaign.sheets()["characters"]
    assert "\n=" not in out.getvalue()


def test_the_players_roster_holds_nothing_hidden():
    script = "ruleset dice-pool\nadd Jo hp=3\nadd Ogre hp=59 secret=yes\nadd Spy hp=8 hidden=yes"
    out = io.StringIO()
    write_roster(play_script(script).view(player=True), out)
    assert "Ogre" in out.getvalue() and not any(each in out.getvalue() for each in ("59", "Spy"))
