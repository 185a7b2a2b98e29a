"""Who is hidden, in which entries, and what the players are told instead."""

import re

import pytest

from afflict import AfflictError, Campaign, Refused, RollNeeded, play_script
from afflict.branching import branch, switch
from afflict.events import secrets
from afflict.reading.audience import PLAYERS

JOHN = "ruleset dice-pool\nseed 1\nadd John hp=30 defense=1 at=0,0\n"
SPY = JOHN + "add Spy hp=47 defense=1 hidden=yes at=1,0\n"
OUT_OF_VIEW = "that concerns nobody whom the players can see"


def story(view):
    return "\n".join(line.text for line in view.story(full=True))


def told(script):
    return story(play_script(script).view(player=True))


def commands(script, first):
    return [each.command for each in play_script(script).view(player=True).entries(first)]


def test_what_a_hidden_character_does_is_felt_and_not_seen():
    assert told(SPY + "hit John slash 2 by=Spy rolls 5,3 vs 4").splitlines()[-4:] == [
        "5. hit …",
        "Something unseen strikes John.",
        "Slash on John: unseen dice vs 4 → 2 successes.",
        "John takes 2 damage: hp 30 → 28.",
    ]


def test_free_text_is_the_gms_or_the_players_and_is_never_searched():
    script = JOHN + "add Wolf hp=9 hidden=yes\nadd Shadow hp=9 hidden=yes\n"
    script += 'note the wolves wait\ngive John "shadow cloak"\nsay a Wolf howls in the shadow'
    assert commands(script, 6) == [
        "(unseen)",
        'give John "shadow cloak"',
        "say a Wolf howls in the shadow",
    ]
    sheets = play_script(script).view(player=True).sheets()
    assert sheets["characters"]["John"]["items"] == ["shadow cloak"]


def test_a_whisper_reaches_one_seat():
    campaign = play_script(JOHN + "seat Ann John\nseat Bob none\nwhisper Ann the duke lies")
    assert "the duke lies" in story(campaign.view(seat="ann"))
    assert "duke" not in story(campaign.view(seat="Bob")) + story(campaign.view(player=True))
    with pytest.raises(Refused, match="no seat"):
        campaign.view(seat="Cy")


def test_a_seat_sees_its_own_hidden_character():
    campaign = play_script(SPY + "seat Ann Spy")
    assert campaign.view(seat="Ann").sheets()["characters"]["Spy"]["hp"] == 47
    assert "Spy" not in story(campaign.view().through(PLAYERS))


def test_a_command_names_only_those_in_sight():
    script = SPY + "add Bo hp=9 defense=1\ncombat John=9 Spy=8 Bo=1\n"
    script += "hit Spy,Bo slash 1 rolls 6 vs 5; 2 vs 3\nremove Spy"
    assert commands(script, 6) == [
        "combat John=9 Bo=1",
        "hit Bo slash 1 rolls 2 vs 3",
        "(unseen)",
    ]


@pytest.mark.parametrize(
    ("then", "seen"),
    [
        ("set Spy hidden=no", True),
        ("set Spy hidden=no\nremove Spy", True),
        ("rename Spy Friend\nset Friend hidden=no", True),
        ("set Spy hidden=no\nundo", False),
        ("set Spy hidden=no\nrename Spy Mole\nset Mole hidden=yes", False),
        ("remove Spy", False),
        ("remove Spy\nadd Spy hp=5", False),
        ("remove Spy\nadd spy hp=5\nremove spy", False),
        ("rename Spy Mole\nadd Spy hp=5", False),
        ("undo\nundo\nadd Spy hp=5", False),
        ("undo\nundo\nredo\nredo\nset Spy hidden=no", True),
    ],
)
def test_how_someone_stands_now_holds_for_their_past(then, seen):
    assert ("hp 47 → 38" in told(f"{SPY}damage Spy 9\n{then}")) == seen


@pytest.mark.parametrize("then", ["", "remove Wolf", "undo", "undo\nundo\nundo"])
def test_a_hidden_newcomer_leaves_an_earlier_namesake_in_the_story(then):
    wolves = "add Wolf hp=5\ndamage Wolf 2\nremove Wolf\nadd Wolf hp=77 hidden=yes\ndamage Wolf 1\n"
    text = told(JOHN + wolves + then)
    assert "Wolf takes 2 damage: hp 5 → 3." in text
    assert "77" not in text


def test_a_name_given_in_an_undone_entry_stays_hidden():
    assert "Mole" not in told(SPY + "rename Spy Mole\ndamage Mole 1\nundo\nundo")


def test_revealing_one_of_a_pack_keeps_the_rest_hidden():
    script = JOHN + "add Wolf count=5 hp=9 hidden=yes\nset Wolf1 hidden=no"
    assert list(play_script(script).view(player=True).sheets()["characters"]) == ["John", "Wolf1"]
    assert commands(script, 4)[0] == "add …"


def test_the_state_holds_only_recent_departures_and_the_old_stay_hidden():
    lives = "".join(
        f"add Rat hp={700 + n} hidden={'yes' if n % 3 else 'no'}\nremove Rat\n" for n in range(200)
    )
    campaign = play_script(JOHN + lives)
    assert len(campaign.view().state().secrets.departed) <= secrets.DEPARTURES_KEPT
    shown = re.findall(r"add Rat hp=(\d+)", story(campaign.view(player=True)))
    assert shown == [str(700 + n) for n in range(0, 200, 3)]


def test_another_branch_does_not_give_away_who_is_hidden():
    campaign = play_script(JOHN + "add Mole hp=9\nset Mole hidden=yes")
    branch(campaign, "mole-is-loyal", 4)
    old = campaign.view(player=True).on("mole-is-loyal")
    assert (list(old.sheets()["characters"]), old.branch_shown) == (["John"], "branch-2")
    switch(campaign, "mole-is-loyal")
    assert "Mole" in story(campaign.view(player=True))
    assert all("Mole" not in story(each) for each in campaign.view(player=True).alongside("main"))


def test_an_arc_does_not_count_hidden_neighbours():
    others = "add Bo hp=9 defense=1 at=0,1\n"
    hit = "hit John electricity 1 rolls 6 vs 1; {}1 vs 6"
    crowded = told(SPY + others + hit.format("2; "))
    assert crowded == told(JOHN + "note nobody\n" + others + hit.format(""))


def test_a_hidden_characters_weapon_is_not_named():
    text = told(
        "ruleset lur-asko\nadd John injury_factor=5\nadd Spy injury_factor=5 hidden=yes\n"
        "give Spy moonblade kind=melee\nhit John by=Spy with=moonblade damage=3"
    )
    assert "Someone hits John for 3 damage." in text
    assert "moonblade" not in text


def test_a_preset_is_not_named_where_it_is_used():
    text = told(
        'ruleset dice-pool\nrule preset.add.vampire="hp=40 defense=4" preset.hit.kiss="pierce 1"\n'
        "add Innkeeper vampire\nhit Innkeeper kiss\nhit Innkeeper slash 2\n"
        "rule preset.add.vampire=none"
    )
    assert "hit Innkeeper slash 2" in text
    assert not re.search("vampire|kiss", text)


def refusal(campaign, line):
    with pytest.raises(AfflictError) as caught:
        campaign.execute(line)
    shown = campaign.view(player=True).projection.error(caught.value, line)
    return type(shown), str(shown)


@pytest.mark.parametrize("line", ["heal {} x", "set {} hp=99", "expect {} hp=1", "join {}"])
def test_a_hidden_name_is_refused_as_an_unknown_one(line):
    campaign = play_script(SPY + "add Gone hp=1 hidden=yes\nremove Gone")
    names = ("Spy", "spy", "Spi", "Gone", "Nobody")
    assert {refusal(campaign, line.format(name)) for name in names} == {(Refused, OUT_OF_VIEW)}


def test_a_refusal_is_shown_when_it_follows_from_what_is_in_sight():
    campaign = play_script(SPY + "add Ogre hp=59 secret=yes\ndice manual")
    assert "max_hp=30" in refusal(campaign, "set John hp=99")[1]
    assert "slash on John" in refusal(campaign, "hit John slash 2")[1]
    for line in ("set Ogre hp=99", "hit Spy slash 2", "add Spy hp=1", "expect Ogre hp=1"):
        assert refusal(campaign, line)[1] == OUT_OF_VIEW


def test_a_needed_roll_tells_nothing_of_a_hidden_attacker():
    campaign = play_script(SPY + "dice manual")
    with pytest.raises(RollNeeded) as needed:
        campaign.submit("hit John slash 7 by=Spy")
    asked = campaign.view(player=True).projection.roll(needed.value.roll)
    assert (asked.by, asked.pools, asked.results, asked.key) == (None, (0, 1), None, "")
    campaign = play_script("ruleset d20\nadd Jo hp=9\nadd Spy hp=9 hidden=yes\ndice manual")
    assert refusal(campaign, "damage Jo 2d6 by=Spy")[1] == OUT_OF_VIEW


@pytest.mark.parametrize("player", [False, True])
def test_nothing_that_a_reader_is_given_reaches_the_writer(player):
    campaign = Campaign.create("ruleset dice-pool")
    added = campaign.submit("add John hp=30 defense=1 group=party")
    campaign.submit("combat John")
    before, view = campaign.sheets(), campaign.view(player=player)
    for state in (view.state(), view.state(3), *(state for _, state in view.walk(3))):
        state.characters["John"].hp = 1
        state.characters["John"].defense.clear()
        state.combat.order.clear()
        state.settings.ties = "attacker"
    view.sheets()["characters"]["John"]["actions"].clear()
    added.events[0].traits.clear()
    assert campaign.sheets() == before
    assert campaign.submit("hit John slash 1 rolls 3 vs 3").events[1].successes == 0
