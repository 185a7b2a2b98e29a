import pytest

from afflict import Campaign, LogError, Refused, play_script
from afflict.branching import branch, switch, tree

SCRIPT = "ruleset dice-pool\nadd John hp=30 defense=3\ndamage John 1\ndamage John 2\n"


def hp(campaign):
    return campaign.sheets()["characters"]["John"]["hp"]


def test_a_branch_shares_the_past_and_has_its_own_future():
    campaign = play_script(SCRIPT)
    made = branch(campaign, "b", 3)
    assert (campaign.branch, made.receipt) == ("main", campaign.history.entry(3).receipt)
    switch(campaign, "B")
    assert (campaign.branch, hp(campaign)) == ("b", 29)
    assert campaign.submit("damage John 10").number == 4
    switch(campaign, "main")
    assert hp(campaign) == 27


def test_branching_copies_nothing():
    campaign = play_script(SCRIPT)
    count = "SELECT count(*) FROM records"
    ((before,),) = campaign.history.log.query(count)
    branch(campaign, "b")
    assert campaign.history.log.query(count) == [(before + 1,)]


def test_undo_reaches_into_the_shared_past_and_leaves_the_parent():
    campaign = play_script(SCRIPT)
    branch(campaign, "b")
    switch(campaign, "b")
    campaign.submit("undo")
    assert hp(campaign) == 29
    switch(campaign, "main")
    assert hp(campaign) == 27


def test_a_switch_is_recorded_and_other_writers_follow_it(tmp_path):
    with play_script(SCRIPT, tmp_path / "c") as first, Campaign.open(tmp_path / "c") as second:
        branch(first, "b", 2)
        switch(first, "b", author="Ann")
        switch(first, "b", author="Bo")
        assert second.submit("damage John 5").branch == "b"
        assert [(each.name, each.author) for each in tree(second).switches] == [("b", "Ann")]


def test_the_tree_lists_each_branch_under_its_parent():
    campaign = play_script(SCRIPT)
    branch(campaign, "a", 2)
    branch(campaign, "b")
    switch(campaign, "a")
    branch(campaign, "a1")
    nodes = [(n.name, n.depth, n.head, n.current) for n in tree(campaign).branches]
    assert nodes == [
        ("main", 0, 4, False),
        ("a", 1, 2, True),
        ("a1", 2, 2, False),
        ("b", 1, 4, False),
    ]


def test_branches_nest_deeper_than_python_recurses():
    campaign = play_script(SCRIPT)
    for depth in range(1100):
        switch(campaign, branch(campaign, f"b{depth}").name)
    assert tree(campaign).branches[-1].depth == 1100
    assert max(len(line.text) for line in tree(campaign).lines()) < 150
    assert hp(campaign) == 27


@pytest.mark.parametrize(
    ("name", "at"), [("MAIN", 2), ("", 2), ("a\x1b", 2), ("x" * 201, 2), ("b", 0), ("b", 5)]
)
def test_a_bad_name_or_entry_is_refused(name, at):
    campaign = play_script(SCRIPT)
    with pytest.raises(Refused):
        branch(campaign, name, at)
    assert len(tree(campaign).branches) == 1


def test_an_unknown_branch_is_refused_with_those_that_exist():
    with pytest.raises(LogError, match="there is main"):
        switch(play_script(SCRIPT), "mian")


def test_the_players_tree_names_nobody_hidden():
    campaign = play_script(SCRIPT + "add Shade hp=1 hidden=yes\n")
    switch(campaign, branch(campaign, "no-Shade", reason="what if Shade missed").name)
    assert "Shade" not in repr(tree(campaign, player=True))
