"""A write to the branches is made once, and only on the state that the GM was looking at."""

from functools import partial

import pytest

from afflict import Campaign, RequestConflict, StaleHead, play_script
from afflict.amend import amend
from afflict.branching import branch, switch, tree

SCRIPT = """ruleset dice-pool
add John hp=30 defense=1
hit John blunt 2 rolls 6,6 vs 1
"""


def names(campaign):
    return [node.name for node in tree(campaign).branches]


@pytest.mark.parametrize("move", ["play", "switch"])
def test_a_preview_is_kept_only_if_nothing_moved(move):
    campaign = play_script(SCRIPT)
    branch(campaign, "other")
    correct = partial(amend, campaign, 2, "add John hp=20 defense=1")
    preview = correct(dry_run=True)
    seen = {"expected_branch": preview.parent, "expected_head": preview.parent_head}
    assert correct(**seen).difference == preview.difference
    if move == "play":
        campaign.submit("heal John 1")
    else:
        switch(campaign, "other")
    for write in (correct, partial(branch, campaign, "late"), partial(switch, campaign, "amend-2")):
        with pytest.raises(StaleHead):
            write(**seen)
    assert names(campaign) == ["main", "other", "amend-2"]


def test_an_amend_that_is_sent_again_gives_the_first_answer(tmp_path):
    arguments = 2, "add John hp=30 defense=2"
    options = {"settle": {"all": "keep"}, "request_id": "r", "expected_head": 3}
    with play_script(SCRIPT, tmp_path / "c.afflict") as campaign:
        first = amend(campaign, *arguments, **options)
        campaign.submit("heal John 1")
        switch(campaign, first.branch)
        campaign.submit("damage John 9")
    with Campaign.open(tmp_path / "c.afflict") as campaign:
        assert amend(campaign, *arguments, **options) == first
        assert names(campaign) == ["main", "amend-2"]
        with pytest.raises(RequestConflict):
            amend(campaign, 3, drop=True, request_id="r")


def test_a_branch_or_a_switch_that_is_sent_again_changes_nothing():
    campaign = play_script(SCRIPT)
    assert branch(campaign, "b", request_id=1) == branch(campaign, "b", request_id=1)
    switch(campaign, "main", request_id=2)
    switch(campaign, "b", request_id=3)
    switch(campaign, "main", request_id=2)
    assert (campaign.branch, names(campaign)) == ("b", ["main", "b"])
    with pytest.raises(RequestConflict):
        campaign.submit("heal John 1", request_id=3)
