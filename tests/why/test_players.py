import json
import re

import pytest

from afflict.reading.players.mentions import Mentions
from afflict.why import why

AMBUSH = """
    ruleset dice-pool die_sides=1000
    seed 918273645
    rule preset.add.lurker="hp=7771 defense=1"
    add John hp=30 defense=1 at=0,0
    add Bo hp=30 defense=1 at=5,0
    add {name} hp=7772 defense=1 hidden=yes at=1,0
    add Ghoul count=2 hp=7773 defense=1 hidden=yes
    add Latecomer hp=7774 defense=1
    add Mistake hp=7775 hidden=yes
    undo
    give {name} nightcloak flammable
    give John "{bare}'s dagger"
    near John Ghoul1 {name}
    combat John {name} Bo Latecomer
    hit John poison 2 by={name} rolls 771,772 vs 1
    hit {name},Bo acid 1 by=John rolls 773 vs 1; 5 vs 1
    hit {name} burning 1 rolls 774 vs 1
    hit Latecomer slash 1 rolls 775 vs 776
    note beware the {upper}, the ghouls and "{lower}"
    join Ghoul1 after=John
    delay Bo after=Ghoul1
    set Latecomer hidden=yes
    remove Ghoul2
    next 5 rolls 2,2 vs 1
    next 3 rolls 3 vs 1; 777 vs 778
"""

READINGS = [
    "show F",
    "show F --json",
    "show F --at 13 --json",
    "show F --at round:2",
    "show F --at 1s --json",
    "log F",
    "log F --json",
    "log F --json --effect acid",
    "log F --character John",
    "log F --kind fire_spread --kind attacked",
    "replay F --full",
    "replay F --from 1s --to 7s",
    "why F John hp --all",
    "why F John hp --all --json",
    "why F John items",
    "why F Bo hp --all --json",
    "forecast F",
    "forecast F --json",
    "branches F",
    "branches F --json",
    "diff F main other",
    "diff F main other --json",
    "log F --json --branch other",
    "export F --format jsonl",
    "export F --format script",
    "export F --format csv",
    "export F --format html --against other",
    "verify F",
    "rules F",
]

_NOISE = re.compile(r"\b[0-9a-f]{12,64}\b|\d{4}-\d\d-\d\dT[\d:.+]+|\d{13}|<svg.*?</svg>", re.DOTALL)


def ambush(play, run, bare, file):
    script = AMBUSH.format(name=f'"{bare}"', bare=bare, upper=bare.upper(), lower=bare.lower())
    play(script, file).close()
    run("amend", file, 15, f'hit John poison 2 by="{bare}" rolls 779,772 vs 1', "--as", "other",
        "--reason", f"{bare} rolled better", "--author", f"{bare}'s player")  # fmt: skip
    run("do", file, "add Elsewhere hp=7776 hidden=yes", "--branch", "other")
    run("do", file, "note Elsewhere is not here", "--author", bare)
    run("branch", file, f"no-{bare.lower().replace(' ', '_')}", "--at", 5)


def read(run, reading, file, *more):
    output = run(*reading.replace("F", file).split(), *more).output
    return _NOISE.sub("", output.replace(file, "F"))


def test_no_output_holds_a_secret(play, run):
    ambush(play, run, "Assassin", "c.afflict")
    secret = re.compile(
        r"assassin|ghoul|latecomer|mistake|elsewhere|nightcloak|lurker|918273645|\b777\d\b"
        r"|(?<![\d.])77[1-9]\b",
        re.IGNORECASE,
    )
    for reading in READINGS:
        assert not secret.findall(read(run, reading, "c.afflict", "--player")), reading
    assert len(set(secret.findall(read(run, "log F --json", "c.afflict").lower()))) > 15


def test_the_players_output_does_not_depend_on_the_hidden_name(play, run):
    ambush(play, run, "Assassin", "a.afflict")
    ambush(play, run, "Old Zoë", "b.afflict")
    for reading in READINGS[:15]:
        first, second = (
            read(run, reading, file, "--player") for file in ("a.afflict", "b.afflict")
        )
        assert first == second, reading


def test_players_still_see_what_happens_to_them(play, run):
    ambush(play, run, "Assassin", "c.afflict")
    ours, theirs = (
        json.loads(read(run, "show F --json", "c.afflict", *p)) for p in ([], ["--player"])
    )
    assert theirs["order"] == ["John", "Bo"]
    assert theirs["characters"]["Bo"] == ours["characters"]["Bo"]
    text = read(run, "why F John hp", "c.afflict", "--player")
    assert "Something unseen strikes John." in text
    assert "hp 30 → 28" in text


@pytest.mark.parametrize(
    "reading",
    ["why F {} hp", "log F --character {}", "forecast F {}", "do F heal_{}", "do F set_{}_hp=1x"],
)
def test_a_hidden_name_is_refused_as_an_unknown_one(play, run, reading):
    play("ruleset dice-pool\nadd John hp=9\nadd Assassin hp=9 hidden=yes", "F").close()
    errors = set()
    for name in ("Assassin", "assassin", "Asassin", "Nobody"):
        words = [word.replace("_", " ") for word in reading.format(name).split()]
        errors.add(run(*words, "--player", status=2).output)
    assert len(errors) == 1
    assert "ssassin" not in errors.pop()


@pytest.mark.parametrize("line", ["expect Assassin hp=1", "hit Assassin slash 1", "next"])
def test_an_error_tells_nothing_of_a_hidden_sheet(play, run, line):
    script = "ruleset dice-pool\nadd Assassin hp=77 defense=0 hidden=yes\nhit Assassin poison 1"
    play(f"{script}\ndice manual\ncombat Assassin rolls auto", "F").close()
    assert "nobody whom the players can see" in run("do", "F", line, "--player", status=2).output


def test_a_failing_script_names_nobody_hidden(run):
    script = "ruleset dice-pool\nadd Assassin hp=77 hidden=yes\nexpect Assassin hp=1\n"
    output = run("run", "-", "--player", stdin=script, status=None).output
    assert output
    assert not re.search("Assassin|77", output)


def test_a_missing_branch_names_nobody_hidden(play, run):
    play("ruleset dice-pool\nadd Assassin hp=77 hidden=yes", "F").close()
    run("branch", "F", "no-assassin", "--at", 1)
    assert "assassin" not in run("show", "F", "--branch", "x", "--player", status=2).output


@pytest.mark.parametrize(
    ("script", "name"),
    [
        (
            "ruleset lur-asko\nadd Kesh injury_factor=5\n{}\ndose Kesh A20\nwait 1m\ntreat Kesh A",
            "A",
        ),
        ("ruleset lur-asko\nadd Kesh injury_factor=5 species=wolf\n{}\ndose Kesh B20", "Wolf"),
        (
            "ruleset dice-pool\nseed 1\nadd Kesh hp=9 defense=1\n{}\nhit Kesh poison 4\nwait 6s",
            "poison",
        ),
    ],
)
def test_a_name_that_is_also_a_word_of_the_game_mangles_nothing(play, script, name):
    trait = "hp=1" if "dice-pool" in script else "injury_factor=1"
    campaign = play(script.format(f"add {name} {trait} hidden=yes"))
    ours, theirs = campaign.view(), campaign.view(player=True)
    assert theirs.sheets()["characters"] == {"Kesh": ours.sheets()["characters"]["Kesh"]}
    first = script.split("\n").index("{}") + 2
    assert list(theirs.story(first)) == list(ours.story(first))
    assert not next(theirs.entries(first - 1)).events


def test_a_name_that_is_also_a_word_of_the_game_is_still_kept(play):
    campaign = play("""
        ruleset lur-asko
        add Kesh injury_factor=5
        add Bo injury_factor=5
        add A injury_factor=5 hidden=yes
        combat Kesh A
        join Bo after=A
        hit Kesh B5 by=A
    """)
    text = "\n".join(line.text for line in campaign.view(player=True).story(4))
    assert not re.search(r"\bA\b", text)


def test_someone_revealed_is_seen_and_a_namesake_reveals_nobody(play):
    campaign = play(
        "ruleset dice-pool\nadd Wolf hp=77 hidden=yes\ndamage Wolf 1\nset Wolf hidden=no"
    )
    assert why(campaign.view(player=True), "Wolf", "hp").value == 76
    for line in ("undo", "remove Wolf", "add wolf hp=5"):
        campaign.submit(line)
    view = campaign.view(player=True)
    assert not re.search("7[67]", "".join(line.text for line in view.story()))
    assert view.sheets(3)["characters"] == {}
    assert view.sheets()["characters"]["wolf"]["hp"] == 5


def test_an_add_that_was_taken_back_stays_secret(play):
    view = play("ruleset dice-pool\nadd Wolf hp=77 hidden=yes\nundo\nadd Wolf hp=5").view(
        player=True
    )
    assert [entry.command for entry in view.entries(2)] == ["(unseen)", "undo", "add Wolf hp=5"]


def test_an_old_branch_does_not_show_who_is_hidden_on_the_current_one(play, run):
    play("ruleset dice-pool\nadd Mole hp=9\nset Mole hidden=yes", "F").close()
    run("branch", "F", "old", "--at", 2)
    assert "Mole" not in run("show", "F", "--branch", "old", "--player").output


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("the ASSASSIN's knife", "the someone's knife"),
        ("two assassins", "two someone"),
        ("no_assassin-2 noAssassin", "no_someone-2 nosomeone"),
        ("assassination", "assassination"),
        ("old  troll, OldTroll, old-troll", "someone, someone, someone"),
        ("D’arcy and Darcy", "someone and someone"),
        ("Zoe\u0308 or zoe", "someone or someone"),
        ("刺客来了", "someone来了"),
        ("Wolf1, Wolf10 and Grey Wolf1", "someone, Wolf10 and Grey Wolf1"),
        ("in a bit", "in a bit"),
    ],
)
def test_mentions(text, masked):
    secret = ["Assassin", "Old Troll", "D'Arcy", "Zoë", "刺客", "Wolf1", "Ina"]
    assert Mentions(secret, ["Wolf10", "Grey Wolf1"]).mask(text) == masked


def test_an_entry_costs_no_more_with_thousands_hidden(play, monkeypatch):
    from afflict.reading.players.secrets import Secrets

    script = "ruleset dice-pool\nadd John hp=999\nadd Rat count=3000 hp=1 hidden=yes\n"
    view, asked, hides = play(script + "damage John 1\n" * 100).view(player=True), [], Secrets.hides
    monkeypatch.setattr(Secrets, "hides", lambda *given: asked.append(1) or hides(*given))
    assert "hp 900 → 899" in list(view.story(4))[-1].text
    assert len(asked) < 2000


def test_a_wait_tells_what_is_due_without_visiting_bystanders(play, monkeypatch):
    from afflict.reading.players.secrets import Secrets

    script = (
        "ruleset lur-asko\nadd Rat count=3000 injury_factor=9\n"
        "add Spy injury_factor=9 hidden=yes\nadd John injury_factor=9\n"
        "dose Spy C8\ndose John C8\n"
    )
    view, asked, hides = play(script + "wait 1h\n" * 9).view(player=True), [], Secrets.hides
    monkeypatch.setattr(Secrets, "hides", lambda *given: asked.append(1) or hides(*given))
    due = [line.text for line in view.story(7) if line.style == "due"]
    assert [text.partition(":")[0] for text in due] == ["Next for John"] * 9
    assert due[-1].endswith(" in 15h.")
    assert len(asked) < 2000


def test_revealing_one_of_a_pack_keeps_the_rest_hidden(play):
    campaign = play("""
        ruleset dice-pool
        add Wolf count=5 hp=9 defense=1 hidden=yes
        set Wolf1 hidden=no
    """)
    view = campaign.view(player=True)
    assert list(view.sheets()["characters"]) == ["Wolf1"]
    assert next(view.entries(2)).command == "add …"


def test_an_error_names_no_preset(play, run):
    play('ruleset dice-pool\nrule preset.hit.doom="poison 13"\nadd John hp=9', "c.afflict")
    assert "doom" in run("do", "c.afflict", "hit John dom", status=2).output
    assert "doom" not in run("do", "c.afflict", "hit John dom", "--player", status=2).output
