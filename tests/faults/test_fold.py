"""The fold, against a model that keeps every state and an undo stack of its own."""

import random

import pytest
from forgery import sql

from afflict import Campaign, RollNeeded, play_script
from afflict.audit.verify import verify
from afflict.branching import branch, switch
from afflict.engine.history import reader
from afflict.engine.history.fold import copy_state
from afflict.engine.history.reader import History


def played(seed, length=300):
    """A campaign, and after each entry Ann's hit points and the commands that stand."""
    chance, campaign = random.Random(seed), Campaign.create("ruleset dice-pool")
    campaign.submit("add Ann hp=100000")
    hp, standing, undone, model = {1: None, 2: 100_000}, [1, 2], [], {2: (100_000, [1, 2])}
    while campaign.head < length:
        move = chance.choices(["damage", "undo", "redo", "branch"], [20, 3, 2, 1])[0]
        if move == "branch":
            switch(campaign, branch(campaign, f"b{len(campaign.branches)}").name)
            continue
        for _ in range(chance.choice([1, 1, 1, 2, 25])):
            if move == "damage":
                amount = chance.randint(1, 9)
                number = campaign.submit(f"damage Ann {amount}").number
                hp[number] = hp[standing[-1]] - amount
                standing.append(number)
                undone.clear()
            elif move == "undo" and len(standing) > 2:
                campaign.submit("undo")
                undone.append(standing.pop())
            elif move == "redo" and undone:
                campaign.submit("redo")
                standing.append(undone.pop())
            model[campaign.head] = hp[standing[-1]], standing.copy()
    return campaign, model


@pytest.mark.parametrize("seed", range(4))
def test_every_way_to_a_state_agrees_with_the_model(seed):
    campaign, model = played(seed)
    history = campaign.history
    for first in (2, 150):
        walked = {entry.number: state.characters["Ann"].hp for entry, state in history.walk(first)}
        assert walked == {number: hp for number, (hp, _) in model.items() if number >= first}
    for number, (hp, standing) in model.items():
        assert history.state_at(number).characters["Ann"].hp == hp
        in_effect = history.in_effect(1, number)
        assert [each for each in range(1, number + 1) if each in in_effect] == standing
    assert [each.number for each in history.backwards(campaign.head)] == standing[::-1]


def test_a_replay_loads_no_state_after_its_first(monkeypatch):
    campaign, _ = played(1)
    history, loads, load = campaign.history, [], History.load
    monkeypatch.setattr(History, "load", lambda *given: loads.append(given[1]) or load(*given))
    assert sum(bool(entry.restores) for entry, _ in history.walk()) > 20
    assert loads == [0]


def test_a_copy_of_a_state_shares_nothing():
    campaign = Campaign.create("ruleset dice-pool")
    for line in ("add Ann hp=30 defense=0", "hit Ann poison 5 rolls 6,6,6,6,6 vs none"):
        campaign.submit(line)
    state = campaign.history.state_at(3)
    copy = copy_state(campaign.ruleset, state)
    assert copy == state
    copy.names.clear()
    copy.occurrences.clear()
    copy.characters["Ann"].timers.clear()
    assert state == campaign.history.state_at(3)


def test_a_command_that_stops_half_way_changes_nothing():
    campaign = Campaign.create("ruleset dice-pool")
    for line in ("add Ann hp=900 defense=0", "add Bob hp=900 defense=0", "dice manual"):
        campaign.submit(line)
    for turn in range(1, 41):
        with pytest.raises(RollNeeded):
            campaign.submit("hit Ann,Bob blunt 1 rolls 6 vs none")
        campaign.submit("damage Ann 1")
        assert campaign.sheets()["characters"]["Ann"]["hp"] == 900 - turn


@pytest.fixture
def folded(monkeypatch):
    """The numbers of the entries that were folded."""
    numbers, fold = [], reader.fold
    monkeypatch.setattr(
        reader, "fold", lambda entry, state: numbers.append(entry.number) or fold(entry, state)
    )
    return numbers


@pytest.mark.parametrize("snapshots", ["kept", "of an earlier release"])
def test_the_present_of_a_long_log_takes_little_folding(tmp_path, folded, snapshots):
    path, round_ = tmp_path / "c.afflict", ["damage Ann 1"] * 33 + ["undo"]
    play_script(["ruleset dice-pool", "add Ann hp=100000", *round_ * 150], path).close()
    if snapshots != "kept":
        sql(path, "UPDATE snapshots SET shape = '1/1'")
    with Campaign.open(path) as campaign:
        campaign.submit("damage Ann 1")
    folded.clear()
    with Campaign.open(path) as campaign:
        campaign.submit("undo")
        campaign.submit("undo")
        campaign.check(f"expect Ann hp={100_000 - 32 * 150 + 1}")
        assert (
            campaign.view().sheets(at=2 + 34 * 70)["characters"]["Ann"]["hp"] == 100_000 - 32 * 70
        )
    assert 0 < len(folded) < 1500
    assert verify(path).sound
