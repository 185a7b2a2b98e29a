"""A character's history goes with them under a new name, and is never a namesake's."""

import pytest

from afflict import play_script
from afflict.amend import amend
from afflict.branching import branch, switch
from afflict.diff import diff
from afflict.listing import Listing
from afflict.why import why

NAMESAKES = """ruleset dice-pool
add Wolf hp=30 defense=1
damage Wolf 1
rename Wolf Fang
add Wolf hp=20 defense=1
damage Wolf 2
damage Fang 4
remove Wolf
add Wolf hp=10 defense=1
damage Wolf 3
"""


def listed(campaign, name, player=False, **options):
    listing = Listing(campaign.view(player=player), characters=[name], **options)
    return [each.entry.number for each in listing.entries()]


def test_the_log_follows_one_character():
    campaign = play_script(NAMESAKES)
    assert listed(campaign, "Fang") == [2, 3, 4, 7]
    assert listed(campaign, "Wolf") == [9, 10]
    assert listed(campaign, "Wolf", until=8) == [5, 6, 8]
    assert listed(campaign, "Wolf", until=3) == [2, 3]
    campaign.submit("remove Fang")
    assert listed(campaign, "Fang") == [2, 3, 4, 7, 11]


def test_a_hidden_newcomer_does_not_take_the_log_of_a_namesake():
    campaign = play_script(NAMESAKES.replace("hp=10", "hp=10 hidden=yes"))
    assert listed(campaign, "Wolf", player=True) == [5, 6, 8]


@pytest.mark.parametrize("player", [False, True])
def test_why_follows_one_character(player):
    view = play_script(NAMESAKES).view(player=player)
    for name, steps in (("Fang", [(2, 30), (3, 29), (7, 25)]), ("Wolf", [(9, 10), (10, 7)])):
        assert [(step.entry, step.value) for step in why(view, name, "hp").steps] == steps


def values(difference):
    return [(each.who, each.key, each.a, each.b) for each in difference.values]


def test_a_diff_knows_someone_who_is_renamed_on_one_branch():
    campaign = play_script("ruleset dice-pool\nadd Jon hp=30 defense=1\nhit Jon blunt 3")
    branch(campaign, "b")
    campaign.submit("damage Jon 1")
    switch(campaign, "b")
    for line in ("rename Jon John", "damage John 1"):
        campaign.submit(line)
    difference = diff(campaign, "main", "b")
    assert values(difference) == [("John", "name", "Jon", "John")]
    assert [(each.a, each.b.command) for each in difference.changes] == [(None, "rename Jon John")]


def test_a_diff_does_not_take_a_namesake_for_someone():
    campaign = play_script("ruleset dice-pool\nadd Wolf hp=9")
    branch(campaign, "b")
    for line in ("remove Wolf", "add Wolf hp=9"):
        campaign.submit(line)
    assert values(diff(campaign, "main", "b")) == [
        ("Wolf", "", "hp 9/9", "not in play"),
        ("Wolf", "", "not in play", "hp 9/9"),
    ]


def test_a_corrected_name_is_the_only_difference():
    campaign = play_script("ruleset dice-pool\nadd Jon hp=90 defense=1\nhit Jon poison 5\nwait 1m")
    difference = amend(campaign, 2, "add John hp=90 defense=1").difference
    assert [each.a.entry for each in difference.changes] == [2]
    assert values(difference) == [("John", "name", "Jon", "John")]


RENAMED = "ruleset dice-pool\nadd Jon hp=9\ndamage Jon 1\nrename Jon Jhon\ndamage Jhon 2"


@pytest.mark.parametrize("player", [False, True])
def test_someone_is_found_by_either_name_at_any_moment(player):
    campaign = play_script(RENAMED)
    view = campaign.view(player=player)
    for name in ("Jon", "Jhon"):
        assert (why(view, name, "hp", at=3).value, why(view, name, "hp").value) == (8, 6)
        assert listed(campaign, name, player) == [2, 3, 4, 5]


def test_a_rename_that_is_corrected_or_inserted_carries_through():
    campaign = play_script(RENAMED)
    amend(campaign, 4, "rename Jon John", name="corrected")
    amend(campaign, 3, "rename Jon Jo", insert=True, name="inserted")
    assert campaign.history.on("corrected").entry(5).command == "damage John 2"
    commands = [entry.command for entry in campaign.history.on("inserted").entries(4)]
    assert commands == ["damage Jo 1", "rename Jo Jhon", "damage Jhon 2"]
