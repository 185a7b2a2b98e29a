"""A log that the first release wrote, in which a hit on several targets had one identity."""

import shutil
from pathlib import Path

import pytest

from afflict import Campaign
from afflict.amend import amend
from afflict.audit.verify import verify
from afflict.branching import switch
from afflict.events.event import Rolled


@pytest.fixture
def campaign(tmp_path):
    copy = shutil.copy(Path(__file__).with_name("format-1.afflict"), tmp_path)
    with Campaign.open(copy) as campaign:
        yield campaign
        verdict = verify(campaign)
        assert (verdict.faults, verdict.complete) == ((), True)


def rolls(campaign, name):
    events = (event for entry in campaign.history.on(name).entries() for event in entry.events)
    return [event.dice for event in events if isinstance(event, Rolled)]


@pytest.mark.parametrize("parent", ["main", "inserted", "revived"])
@pytest.mark.parametrize("number", [1, 5, 7, 8, 12])
def test_an_amend_that_changes_nothing_gives_the_same_events(campaign, parent, number):
    switch(campaign, parent)
    campaign.submit("hit Ann,Jon poison 4")
    amend(campaign, number, campaign.history.entry(number).command, name="x")
    old, new = (
        [(each.events, each.format) for each in campaign.history.on(name).entries()]
        for name in (parent, "x")
    )
    assert new == old


@pytest.mark.parametrize(
    ("number", "line", "how"),
    [
        (4, "add John hp=200 defense=1 at=1,0", {}),
        (5, "add Warg hp=60 defense=2 count=2", {}),
        (7, "mark Ann blessed", {"insert": True}),
        (7, "damage Wolf1 60", {"insert": True, "settle": {"all": "force"}}),
    ],
)
def test_a_correction_keeps_the_old_dice(campaign, number, line, how):
    amend(campaign, number, line, name="x", **how)
    assert rolls(campaign, "x")[:4] == rolls(campaign, "main")[:4]


def test_a_new_hit_among_old_ones_has_its_own_dice(campaign):
    amend(campaign, 7, "hit Ann,Jon poison 7", insert=True, name="x")
    new = rolls(campaign, "x")
    assert new[2:6] == rolls(campaign, "main")[:4]
    assert {each.key for each in new[:2]}.isdisjoint(each.key for each in new[2:])
