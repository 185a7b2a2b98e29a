"""Characters whose numbers are secret, and effects that their victims do not know of."""

import re

import msgspec
import pytest

from afflict import play_script
from afflict.reading.view import entry_record

JOHN = "ruleset dice-pool die_sides=1000\nseed 1\nadd John hp=30 defense=1\n"
KESH = "ruleset lur-asko\nadd Kesh injury_factor=10\n"
INFECTED = JOHN + "hit John disease 3 secret=yes rolls 9,9,9 vs 1\n"


def lines(view, first=1):
    return [line.text for line in view.story(first, full=True)]


def everything(view, first=2):
    """Without the first entry, which lists the settings."""
    records = [entry_record(each)["events"] for each in view.entries(first)]
    shown = [lines(view, first), view.show(), records]
    return msgspec.json.encode(shown).decode()


def sheet(script, name, **audience):
    return play_script(script).view(**audience).sheets()["characters"][name]


def test_the_players_see_an_ogre_and_none_of_its_numbers():
    script = (
        JOHN + 'add Ogre hp=59 defense=1 secret=yes attack.club="blunt 1"\ncombat Ogre=779 John=3\n'
    )
    script += "hit John club rolls 771 vs 2\nhit Ogre poison 2 by=John rolls 900,4 vs 772\n"
    view = play_script(script).view(player=True)
    assert not re.search(r"\b(5[79]|77\d|club)\b", everything(view))
    assert "Poison on Ogre: 900,4 vs unseen dice." in lines(view)
    sheets = view.sheets()
    assert (sheets["turn"], sheets["order"]) == ("Ogre", ["Ogre", "John"])
    ogre = sheets["characters"]["Ogre"]
    assert (ogre["looks"], ogre["conditions"], "hp" in ogre) == ("hurt", ["poison"], False)
    assert "hp 59 → 57" in everything(play_script(script + "set Ogre secret=no").view(player=True))


@pytest.mark.parametrize(
    ("damage", "looks"),
    [(0, "looks unhurt"), (4, "looks hurt"), (5, "looks badly hurt"), (10, "down")],
)
def test_how_hurt_someone_looks(damage, looks):
    campaign = play_script(f"ruleset dice-pool\nadd Ogre hp=10 secret=yes\ndamage Ogre {damage}")
    assert campaign.view(player=True).show()[1].text == f"Ogre: {looks}."


def test_the_players_see_the_lost_hit_points_and_no_disease():
    view = play_script(INFECTED + "wait 2d").view(player=True)
    assert not re.search("disease|infection", everything(view))
    assert "John: max hp 30 → 28." in lines(view)
    john = view.sheets()["characters"]["John"]
    assert (john["hp"], john["max_hp"], john["disease"], view.sheets()["timers"]) == (
        27,
        28,
        [],
        {},
    )


@pytest.mark.parametrize("at", [4, "1d", "36h"])
def test_an_effect_is_secret_at_every_earlier_moment(at):
    sheets = play_script(INFECTED + "wait 2d").view(player=True).sheets(at)
    assert (sheets["characters"]["John"]["disease"], sheets["timers"]) == ([], {})


def test_a_reveal_shows_the_past_too_and_can_be_undone():
    script = INFECTED + "wait 1d\nreveal John\n"
    assert "The disease lingers on John, with 3 dice." in lines(
        play_script(script).view(player=True)
    )
    assert sheet(script, "John", player=True)["disease"] == [3]
    assert "disease" not in everything(play_script(script + "undo").view(player=True))
    again = script + "hit John poison 1 secret=yes rolls 9 vs 1"
    john = sheet(again, "John", player=True)
    assert (john["disease"], john["poison"]) == ([3], [])


@pytest.mark.parametrize(
    "then",
    [
        "undo",
        "cure John disease",
        "remove John",
        "rename John Jo\nwait 1d",
        "combat John\nnext\nend",
    ],
)
def test_an_effect_stays_secret_whatever_becomes_of_it(then):
    assert "disease" not in everything(play_script(INFECTED + then).view(player=True))


def test_an_open_stack_is_seen_beside_a_secret_one():
    script = (
        JOHN + "hit John poison 3 secret=yes rolls 9,9,9 vs 1\nhit John poison 2 rolls 9,9 vs 1\n"
    )
    script += "combat John rolls 771,772,773 vs 1; 5,6 vs 1"
    view = play_script(script).view(player=True)
    assert view.sheets()["characters"]["John"]["poison"] == [2]
    assert next(view.entries(6)).command == "combat John rolls 5,6 vs 1"
    assert sheet(script, "John")["poison"] == [3, 2]


def test_the_gm_sees_what_is_secret():
    campaign = play_script(INFECTED + "add Ogre hp=9 secret=yes\nadd Spy hp=9 hidden=yes")
    assert [line.text.partition(". Next")[0] for line in campaign.view().show()[1:]] == [
        "John: hp 27/30, disease 3 (secret), unaware",
        "Ogre: hp 9/9, secret numbers.",
        "Spy: hp 9/9, hidden.",
    ]


def test_a_secret_dose_shows_its_statuses_and_no_points():
    script = KESH + "dose Kesh A20 secret=yes\n"
    view = play_script(script).view(player=True)
    assert lines(view, 3) == ["3. (unseen)", "Kesh is stunned."]
    kesh = view.sheets()["characters"]["Kesh"]
    assert (kesh["points"]["A"], kesh["degree"]["A"], kesh["statuses"]) == (0, 0, ["stunned"])
    assert sheet(script + "wait 1h\ndose Kesh A4", "Kesh", player=True)["points"]["A"] == 4


def test_a_known_pool_goes_on_as_if_the_secret_dose_were_not_in_it():
    script = (
        KESH + "dose Kesh C8\nwait 12h\n{}\ndose Kesh A2\nwait 13h\ndose Kesh C1\ntreat Kesh C2"
    )
    mixed, plain = (
        play_script(script.format(line)).view(player=True)
        for line in ("dose Kesh C1 secret=yes", "note nothing")
    )
    assert everything(mixed) == everything(plain)
    assert mixed.sheets() == plain.sheets()
    assert mixed.sheets()["characters"]["Kesh"]["points"]["C"] == 8 // 2 + 1 - 2
    assert sheet(script.format("dose Kesh C1 secret=yes"), "Kesh")["points"]["C"] == 8 + 1 + 1 - 2


def test_keeping_a_hit_secret_changes_no_dice():
    script = JOHN + "hit John poison 9{}\nwait 18s"
    hp = [sheet(script.format(option), "John")["hp"] for option in ("", " secret=yes")]
    assert hp[0] == hp[1] < 30
