"""d20 with the features that every ruleset has."""

import io
from pathlib import Path

import pytest

from afflict import Refused, play_script
from afflict.amend import amend
from afflict.audit.export import export
from afflict.audit.verify import verify
from afflict.why import why

CAST = """ruleset d20
    seed 3
    add Ann hp=400 group=party
    add Bo hp=300 group=party
    add Wyv hp=917 attack.sting="wyvern-poison dc=83" attack.claw="damage 2d6+4 slashing"
"""


def game(*lines):
    return play_script(CAST + "\n".join(lines))


def shown(campaign, **audience):
    view, exported = campaign.view(**audience or {"player": True}), io.StringIO()
    export(view, "script", exported)
    told = [line.text for line in (*view.story(full=True), *view.show())]
    events = [event for entry in view.entries() for event in entry.events]
    return "\n".join([*told, str(view.sheets()), str(events), exported.getvalue()])


def sheet(campaign, name, **audience):
    return campaign.view(**audience).sheets()["characters"][name]


@pytest.mark.parametrize("name", ["plague", "poisons"])
def test_the_example_encounters_pass(name):
    script = Path(__file__).with_name(f"{name}.encounter").read_text(encoding="utf-8")
    with play_script(script) as campaign:
        assert verify(campaign).sound


@pytest.mark.parametrize(
    "affliction",
    ["cackle-fever", "pale-tincture", "midnight-tears", "crawler-mucus", "sewer-plague", "torpor"],
)
def test_a_secret_affliction_is_never_named_until_it_is_revealed(affliction):
    campaign = game(
        "seat Pat Ann",
        f"expose Ann {affliction} save=no secret=yes",
        *("combat Ann Bo", "next 3", "end", "damage Ann 400", "heal Ann 400"),
        *("wait 5d", "damage Ann 1", "rest Ann days=2"),
    )
    assert affliction not in shown(campaign) + shown(campaign, seat="Pat")
    for key in ("hp", "conditions", "exhaustion"):
        assert sheet(campaign, "Ann", player=True)[key] == sheet(campaign, "Ann")[key]
    campaign.submit("reveal Ann")
    assert affliction in shown(campaign)


def test_a_secret_wound_makes_no_secret_of_a_known_affliction():
    campaign = game(
        *("expose Ann cackle-fever save=no", "wait 4d", "expose Ann oil-of-taggit save=no"),
        "expose Ann serpent-venom save=no secret=yes",
    )
    known = sheet(campaign, "Ann", player=True)["afflictions"]
    assert known == ["cackle-fever", "oil-of-taggit"]


@pytest.mark.parametrize("affliction", ["sewer-plague", "malice", "midnight-tears"])
def test_a_secret_second_exposure_makes_no_secret_of_the_first(affliction):
    campaign = game(f"expose Ann {affliction} save=no")
    before = sheet(campaign, "Ann", player=True)
    campaign.submit(f"expose Ann {affliction} save=no secret=yes")
    assert sheet(campaign, "Ann", player=True) == before


def test_a_secret_creature_shows_its_conditions_and_none_of_its_numbers():
    campaign = play_script(
        CAST.replace("hp=917", "hp=917 secret=yes save.con=-61")
        + "expose Wyv malice\ndamage Wyv 143\nhit Ann sting by=Wyv rolls 1; =7"
    )
    text = shown(campaign)
    assert "blinded" in text
    for number in ("917", "774", "=-61", "− 61", "dc=83", "DC 83"):
        assert [line for line in text.splitlines() if number in line] == []


def test_the_players_are_not_shown_a_gms_own_affliction():
    assert "bogrot" not in shown(game('rule affliction.bogrot="{dc=12}"'))


def test_every_condition_has_a_remedy_that_ends_it():
    afflictions = ("essence-of-ether", "sight-rot", "midnight-tears", "cackle-fever")
    lines = [f"expose Ann {name} save=no" for name in afflictions]
    lines = [lines.pop(), "wait 4d", "damage Ann 1 rolls 1; 1", *lines]
    lines += ["set Bo exhaustion=1", "damage Wyv 917", "add Rat hp=1", "kill Rat"]

    def cards(campaign, name):
        state = campaign.view().state()
        return campaign.ruleset.conditions(state.characters[name], state.settings)[1:]

    for name in ("Ann", "Bo", "Wyv", "Rat"):
        for condition in cards(game(*lines), name):
            (campaign := game(*lines)).submit(condition.remedy)
            assert condition.text not in [each.text for each in cards(campaign, name)]


def test_short_forms():
    campaign = game("combat Wyv Ann", "ongoing Bo 1 acid name=slime")
    language, state = campaign.ruleset.language, campaign.view().state()
    for short, full in (
        ("h a cl", "hit Ann claw"),
        ("expo par torp", "expose party torpor"),
        ("dam b 1d4 fi", "damage Bo 1d4 fire"),
        ("cu b sl", "cure Bo slime"),
    ):
        assert language.spell_out(short, state) == full


def test_a_typo_in_a_cure_is_refused_and_a_cure_of_what_has_passed_is_not():
    campaign = game("ongoing Bo 1 acid name=slime for=1s", "wait 1s", "cure party slime")
    with pytest.raises(Refused, match="did you mean torpor"):
        campaign.submit("cure Ann torpr")


def test_the_benched_are_out_of_reach_and_go_on_suffering():
    campaign = game("ongoing Ann 1 acid", "bench Ann", "wait 12s", "expect Ann hp=398")
    with pytest.raises(Refused, match="benched"):
        campaign.submit("expose Ann malice")


def test_dice_follow_neither_a_name_nor_the_order_of_the_targets():
    plain = game("expose Ann,Bo purple-worm-poison", "ongoing Ann 9d6 acid", "wait 1m")
    other = game(
        *("rename Ann Zed", "expose Bo purple-worm-poison", "expose Zed purple-worm-poison"),
        *("ongoing Zed 9d6 acid", "wait 1m", "rename Zed Ann"),
    )
    assert other.sheets() == plain.sheets()


def test_why_goes_back_to_the_exposure():
    campaign = game("expose Ann burnt-othur-fumes rolls 1; =3", "wait 6s rolls 1; 5")
    text = "\n".join(line.text for line in why(campaign.view(), "Ann", "hp").lines())
    assert "exposed to burnt-othur-fumes" in text and "397 → 392" in text


def test_amending_a_save_bonus_decides_the_later_saves_again():
    campaign = game("expose Ann serpent-venom rolls 9; 2,3,4", "expect Ann hp=391")
    amend(campaign, 3, "add Ann hp=400 save.con=2", name="tough")
    assert campaign.view().on("tough").sheets()["characters"]["Ann"]["hp"] == 396
