"""Laws of `amend` and `undo`, on random fights."""

from contextlib import suppress
from random import Random

import pytest

from afflict import Campaign, Refused, RollNeeded, play_script
from afflict.amend import Unsettled, amend
from afflict.audit.verify import verify
from afflict.branching import branch, switch
from afflict.diff import diff
from afflict.events.event import Rolled
from afflict.odds import odds

SEEDS = range(25)
NAMES = ("Ann", "Bo", "Cy")
CAST = 7
"""The entries that set the scene."""


def a_command(random, *, restoring):
    who = random.choice(NAMES)
    effect = random.choice(["poison", "poison", "acid", "electricity", "blunt", "disease"])
    return random.choice(
        [
            *[f"hit {who} {effect} {random.randint(2, 4)}"] * 4,
            *["next", "next", "next", "next 2"],
            *[f"heal {who} 2", f"cure {who} poison"],
            *["undo", "undo", "undo", "redo", "redo"] * restoring,
        ]
    )


def submit(campaign, line, random, *, auto):
    """Play a command, throwing the dice that it asks for, and typing `auto` for a share."""
    rolls = []
    while True:
        try:
            return campaign.submit(line, rolls="; ".join(rolls))
        except RollNeeded as needed:
            sides = range(1, needed.roll.sides + 1)
            pools = (",".join(map(str, random.choices(sides, k=n))) for n in needed.roll.pools)
            pools = ["auto" if random.random() < auto else pool for pool in pools]
            rolls.append("auto rest" if random.random() < auto / 2 else " vs ".join(pools))


def a_fight(seed, mode="manual", *, auto=0.3, restoring=True):
    random = Random(seed)
    cast = (f"add {name} hp=500 defense=2 at={place},0" for place, name in enumerate(NAMES))
    start = ["ruleset dice-pool", f"seed {seed}", f"dice {mode}", *cast, "combat Ann Bo Cy"]
    campaign = play_script(start)
    while campaign.head < 30:
        line = a_command(random, restoring=restoring)
        if line != "undo" or campaign.view().state().entry > CAST:
            with suppress(Refused):
                submit(campaign, line, random, auto=auto)
    return campaign, random


def entries(campaign, name):
    return list(campaign.history.on(name).entries())


def standing(campaign, name):
    """The commands in effect, by a plain stack."""
    done, undone = [], []
    for entry in entries(campaign, name):
        if entry.command == "undo":
            undone.append(done.pop())
        elif entry.command == "redo":
            done.append(undone.pop())
        else:
            done.append(entry)
    return done


def dice(played):
    return [event.dice for entry in played for event in entry.events if isinstance(event, Rolled)]


def an_amend(campaign, random, name, **options):
    """Any change that the rules accept, with conflicts settled by seeded dice or a drop."""
    while True:
        action = random.choice(["insert", "drop", "replace"])
        line = None if action == "drop" else a_command(random, restoring=True)
        how = {"insert": action == "insert", "drop": action == "drop", "name": name, **options}
        number, settle = random.randint(CAST + 1, campaign.head), {"all": "auto"}
        with suppress(Refused):
            try:
                return amend(campaign, number, line, settle=settle, **how)
            except Unsettled as unsettled:
                settle |= {conflict.id: "drop" for conflict in unsettled.conflicts}
                return amend(campaign, number, line, settle=settle, **how)


@pytest.mark.parametrize("mode", ["manual", "auto"])
@pytest.mark.parametrize("seed", SEEDS)
def test_an_amend_that_changes_nothing_reproduces_the_branch(seed, mode):
    campaign, random = a_fight(seed, mode)
    an_amend(campaign, random, "amended")
    for parent in ("main", "amended"):
        switch(campaign, parent)
        old = random.choice(entries(campaign, parent))
        line = random.choice([old.command, old.command.partition(" rolls ")[0]])
        done = amend(campaign, old.number, line)
        again, first = (
            [(e.command, e.events, e.identity, e.restores) for e in entries(campaign, name)]
            for name in (done.branch, parent)
        )
        assert again == first
        assert (done.unneeded, done.remarks, done.difference.changes) == ((), (), ())


@pytest.mark.parametrize("seed", SEEDS)
def test_an_amend_equals_playing_the_edited_script_afresh(seed):
    campaign, random = a_fight(seed, auto=0, restoring=False)
    old, number, settle = entries(campaign, "main"), random.randint(CAST + 1, 30), {}
    line = a_command(random, restoring=False)
    while "edited" not in campaign.branches:
        try:
            amend(campaign, number, line, insert=True, name="edited", settle=settle)
        except Unsettled as unsettled:
            roll = unsettled.conflicts[0].roll
            pools = (
                ",".join(str(random.randint(1, roll.sides)) for _ in range(n)) for n in roll.pools
            )
            settle[unsettled.conflicts[0].id] = " vs ".join(pools)
    new = entries(campaign, "edited")
    words = [entry.command.partition(" rolls ")[0] for entry in old]
    words.insert(number - 1, line)
    assert [entry.command.partition(" rolls ")[0] for entry in new] == words
    assert all(all(roll.typed) for roll in dice(new))
    switch(campaign, "edited")
    assert play_script(entry.command for entry in new).sheets() == campaign.sheets()


@pytest.mark.parametrize("mode", ["manual", "auto"])
@pytest.mark.parametrize("seed", SEEDS)
def test_an_unrelated_insert_changes_no_other_roll(seed, mode):
    campaign, random = a_fight(seed, mode)
    number = random.randint(CAST + 1, campaign.head)
    line = "add Far hp=9 defense=1 at=90,90"
    done = amend(campaign, number, line, insert=True, name="far")
    assert dice(standing(campaign, "far")) == dice(standing(campaign, "main"))
    assert [(value.who, value.a) for value in done.difference.values] == [("Far", "not in play")]
    assert not done.unneeded


@pytest.mark.parametrize("seed", SEEDS)
def test_no_two_commands_that_stand_share_their_dice(seed):
    campaign, random = a_fight(seed, "auto")
    for generation in range(4):
        switch(campaign, an_amend(campaign, random, f"g{generation}").branch)
        for _ in range(4):
            with suppress(Refused):
                campaign.submit(a_command(random, restoring=True))
        keys = [roll.key for roll in dice(standing(campaign, campaign.branch))]
        assert len(keys) == len(set(keys))


@pytest.mark.parametrize("seed", SEEDS)
def test_undoing_and_entering_again_gives_the_same_dice_on_an_amended_branch(seed):
    campaign, random = a_fight(seed, "auto")
    for name in ("once", "twice"):
        switch(campaign, an_amend(campaign, random, name).branch)
    before, played = campaign.sheets(), standing(campaign, "twice")[CAST:]
    for _ in played:
        campaign.submit("undo")
    assert dice([campaign.submit(entry.command) for entry in played]) == dice(played)
    assert campaign.sheets() == before


@pytest.mark.parametrize("seed", SEEDS)
def test_undo_and_redo_restore_everything(seed):
    campaign, _ = a_fight(seed, "auto", restoring=False)
    sheets = [campaign.view().sheets(number) for number in range(CAST, 31)]
    for verb, expected in (("undo", sheets[-2::-1]), ("redo", sheets[1:])):
        assert [campaign.submit(verb) and campaign.sheets() for _ in expected] == expected
    assert len(entries(campaign, "main")) == 30 + 2 * (30 - CAST)


@pytest.mark.parametrize("seed", SEEDS)
def test_dropping_or_inserting_a_command_leaves_the_others_standing(seed):
    campaign, random = a_fight(seed, "auto")
    before = [entry.number for entry in standing(campaign, "main")][CAST:]
    commands = [e.number for e in entries(campaign, "main")[CAST:] if not e.restores]
    dropped = random.choice(commands)
    amend(campaign, dropped, None, drop=True, name="less", settle={"all": "auto"})
    amend(campaign, random.randint(CAST + 1, 30), "heal Bo 1", insert=True, name="more")
    less, more = (
        [
            entry.source or (entry.command != "heal Bo 1" and entry.number)
            for entry in standing(campaign, name)
        ][CAST:]
        for name in ("less", "more")
    )
    assert less == [number for number in before if number != dropped]
    assert [number for number in more if number] == before
    assert len(more) == len(before) + 1


@pytest.mark.parametrize("mode", ["manual", "auto"])
@pytest.mark.parametrize("seed", SEEDS)
def test_verify_accepts_every_amend(seed, mode):
    campaign, random = a_fight(seed, mode)
    for generation in range(3):
        switch(campaign, an_amend(campaign, random, f"g{generation}").branch)
    verdict = verify(campaign)
    assert verdict.sound, verdict.faults


def test_nothing_leaks_between_runs(tmp_path):
    script = [entry.command for entry in entries(a_fight(1, "auto")[0], "main")]
    with play_script(script, tmp_path / "c.afflict") as campaign:
        first = [entry.events for entry in campaign.entries()]
        branch(campaign, "side", 12)
        with Campaign.open(tmp_path / "c.afflict", branch="side") as side:
            side.submit("hit Ann poison 9")
        diff(campaign, "main", "side")
        odds("poison 5 vs 3", view=campaign.view())
        assert [entry.events for entry in campaign.entries()] == first
    assert [entry.events for entry in play_script(script).entries()] == first
