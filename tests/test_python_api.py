"""The Python API, as a bot uses it."""

import pytest

from afflict import (
    BadDice,
    Campaign,
    ExpectationFailed,
    LimitExceeded,
    LogError,
    Malformed,
    Refused,
    RequestConflict,
    RollNeeded,
    StaleHead,
    play_script,
)
from afflict.branching import branch, switch
from afflict.engine.cast import Add
from afflict.engine.turns import Wait
from afflict.rulesets.dice_pool.attack import Hit
from afflict.rulesets.lur_asko.delivery import Dose


@pytest.fixture
def campaign():
    with play_script("ruleset dice-pool\ndice manual\nadd John hp=30 defense=3") as campaign:
        yield campaign


def hp(campaign):
    return campaign.sheets()["characters"]["John"]["hp"]


def test_a_typed_command_is_played_and_logged_as_its_line(campaign):
    campaign.submit(Add("Old Troll", {"hp": 5}))
    hit = Hit(("john",), "poison", 5, by="old troll")
    entry = campaign.submit(hit, rolls="5,3,6,1,1 vs 6,6,2", author="bot")
    assert entry.command == 'hit John poison 5 by="Old Troll" rolls 5,3,6,1,1 vs 6,6,2'
    assert (entry.number, entry.author, hp(campaign)) == (5, "bot", 27)


def test_events_are_immutable_and_name_their_rule_time_and_cause(campaign):
    campaign.submit(Wait(1500))
    entry = campaign.submit("hit John slash 1 rolls 6 vs 1,1,1")
    _, contest, damaged = entry.events
    assert (damaged.time_ms, damaged.rule) == (1500, "attack")
    assert damaged.cause == (entry.number, entry.events.index(contest))
    with pytest.raises(AttributeError):
        damaged.amount = 0


@pytest.mark.parametrize(
    ("command", "refusal"),
    [
        ("hit Jhon poison 1", Malformed),
        ("next", Refused),
        ("hit John poison 1 rolls 9 vs 1,1,1", BadDice),
        ("damage John 1 rolls 3", BadDice),
        ("hit John poison 1", RollNeeded),
        ("hit John poison 1001", LimitExceeded),
        (Hit(("John",), "poison", -1), LimitExceeded),
        (Hit(("John",), "poison", "many"), Malformed),
        (Dose(("John",), {"A": 1}), Malformed),
    ],
)
def test_each_refusal_has_its_type_and_changes_nothing(campaign, command, refusal):
    with pytest.raises(Refused) as raised:
        campaign.submit(command)
    assert type(raised.value) is refusal
    assert (campaign.head, hp(campaign)) == (3, 30)


def test_a_bot_can_ask_for_each_roll_in_turn(campaign):
    asked, rolls = [], []
    for answer in ("6 vs 1,1,1", "6,6 vs auto"):
        with pytest.raises(RollNeeded) as needed:
            campaign.submit("hit John pierce 1 poison 2", rolls="; ".join(rolls))
        asked.append((needed.value.roll.who, needed.value.roll.sides, needed.value.roll.pools))
        rolls.append(answer)
    entry = campaign.submit("hit John pierce 1 poison 2", rolls="; ".join(rolls))
    assert asked == [("John", 6, (1, 3)), ("John", 6, (2, 3))]
    typed = [event.dice.typed for event in entry.events if event.tag == "contest"]
    assert typed == [(True, True), (True, False)]


def test_stale_and_conflicting_requests_are_refused(campaign):
    campaign.submit("damage John 1", request_id="a", expected_head=3)
    with pytest.raises(StaleHead):
        campaign.submit("damage John 1", expected_head=3)
    with pytest.raises(RequestConflict):
        campaign.submit("damage John 2", request_id="a")
    assert hp(campaign) == 29


def test_checks_and_comments_make_no_entry(campaign):
    assert [campaign.execute(line) for line in ("", "# a remark", "expect John hp=30")] == [
        None
    ] * 3
    with pytest.raises(ExpectationFailed, match="hp=1, and it is 30"):
        campaign.execute("expect John hp=1")
    assert campaign.head == 3


def test_a_subscriber_hears_each_new_entry_until_it_stops(campaign):
    heard = []
    stop = campaign.subscribe(heard.append)
    entry = campaign.submit("damage John 1")
    with pytest.raises(Refused):
        campaign.submit("next")
    stop()
    campaign.submit("damage John 1")
    assert heard == [entry]


def test_a_subscriber_hears_of_another_writer(tmp_path):
    path, heard = tmp_path / "a.afflict", []
    with Campaign.create("ruleset lur-asko", path) as ours, Campaign.open(path) as theirs:
        ours.subscribe(heard.append)
        entry = theirs.submit("note hello")
        ours.refresh()
    assert heard == [entry]


def test_a_batch_is_announced_once_it_is_whole(campaign):
    heard = []
    campaign.subscribe(heard.append)
    with campaign.batch():
        entries = [campaign.submit("damage John 1") for _ in range(2)]
        assert (heard, hp(campaign)) == ([], 28)
    assert heard == entries


def test_a_batch_that_fails_leaves_nothing(campaign):
    heard = []
    campaign.subscribe(heard.append)
    with pytest.raises(Refused), campaign.batch():
        campaign.submit("damage John 1")
        campaign.submit("next")
    assert (heard, campaign.head, hp(campaign)) == ([], 3, 30)


def test_sheets_are_the_callers_own(campaign):
    sheet = campaign.sheets()["characters"]["John"]
    sheet["actions"]["combat"] = 0
    sheet["defense"].clear()
    campaign.check("expect John actions.combat=1 defense=3")


def test_a_repeated_line_is_read_again_when_the_cast_or_the_rules_change():
    campaign = Campaign.create("ruleset dice-pool")
    for line in ("add john hp=9", "damage John 1", "remove John", "wait 1 round"):
        campaign.submit(line)
    with pytest.raises(Refused, match="removed"):
        campaign.submit("damage John 1")
    campaign.submit("add JOHN hp=9")
    assert campaign.submit("damage John 1").command == "damage JOHN 1"
    campaign.submit("rule round_length=10s")
    assert campaign.submit("wait 1 round").events[-1].passed_ms == 10_000
    campaign.submit("undo")
    campaign.submit("undo")
    assert campaign.submit("wait 1 round").events[-1].passed_ms == 6_000


def test_a_listener_that_fails_spoils_neither_the_command_nor_the_others(campaign, capsys):
    heard = []
    campaign.subscribe(lambda entry: 1 / 0)
    campaign.subscribe(heard.append)
    assert [campaign.submit("note z")] == heard
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_a_subscriber_hears_all_that_was_played_since_a_switch(tmp_path):
    path, heard = tmp_path / "c.afflict", []
    with play_script("ruleset dice-pool\nnote a\nnote b\nnote c", path) as ours:
        ours.subscribe(heard.append)
        with Campaign.open(path) as theirs:
            branch(theirs, "other", 2)
            for name in ("main", "other", "main"):
                switch(theirs, name)
                theirs.submit(f"note on {name}")
        ours.refresh()
    assert sorted((entry.branch, entry.number) for entry in heard) == [
        ("main", 5),
        ("main", 6),
        ("other", 3),
    ]


def test_a_switch_that_is_rolled_back_announces_nothing(campaign):
    heard = []
    branch(campaign, "other", 1)
    campaign.subscribe(heard.append)
    with pytest.raises(Refused), campaign.batch():
        switch(campaign, "other")
        campaign.submit("nonsense")
    assert [campaign.submit("note z")] == heard


def test_a_request_id_may_be_a_number(campaign):
    assert campaign.submit("note z", request_id=12) == campaign.submit("note z", request_id="12")


def test_a_closed_campaign_says_so(campaign):
    campaign.close()
    with pytest.raises(LogError, match="closed"):
        campaign.submit("note z")
