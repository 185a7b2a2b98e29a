"""What holds of any play, on scripts that keep every kind of timer running at once.

The kit in `afflict.testing` checks the same of random scripts.
"""

import json
from collections import Counter
from importlib.resources import files
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afflict import Campaign, Refused, play_script
from afflict.engine.dice import seeded_faces
from afflict.reading.view import entry_record
from afflict.testing import properties

STORM = """ruleset dice-pool fire_ignites=yes
seed 11
add Orc hp=60 defense=2 at=0,0 count=3
add Mule hp=9 defense=1 at=0.5,0
give Orc1 cloak flammable
give Orc2 robe flammable
give Orc2 mail
combat Orc1 Orc2 Orc3
hit Orc1,Mule burning 4 freezing 5 skill=3
next
hit Orc2 acid 5 disease 4
delay Orc2 after=Orc3
hit Orc3,Mule pierce 3 poison 5
next 2
leave Orc1
hit Orc1 electricity 4
rule round_length=4s
next 2
end
heal Mule 9
wait 31s
wait 3d"""
SWAMP = """ruleset lur-asko
seed 12
add Elf injury_factor=8 int=19 coins=500 breath=100s edible=yes count=3
give Elf1 spear kind=thrown
buy Elf1 B 3
coat Elf1 spear B
resist Elf2 50% for=90s
combat Elf1 Elf2
hit Elf2,Elf3 A80/B40/C30
next 3
kill Elf3
next 30
end
revive Elf3
wait 61s
wait 2w"""

scripts = pytest.mark.parametrize("script", [STORM, SWAMP], ids=["dice-pool", "lur-asko"])
EXAMPLES = [each for each in files("afflict.replays").iterdir() if each.name.endswith(".encounter")]


def played(script):
    with play_script(script) as campaign:
        return list(campaign.entries()), campaign.sheets()


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_each_example_holds_and_its_log_gives_the_same_sheets(example, tmp_path):
    script = example.read_text(encoding="utf-8")
    assert script.startswith("# ") and "\nexpect " in script
    with play_script(script, tmp_path / "a.afflict") as reopened:
        assert reopened.sheets() == played(script)[1]


@scripts
@pytest.mark.parametrize(
    "holds",
    [
        properties.replay_equals_live,
        properties.refusals_change_nothing,
        properties.undo_takes_everything_back,
    ],
)
def test_the_engines_properties(script, holds):
    holds(script.splitlines())


@scripts
def test_reopening_after_every_entry_changes_nothing(script, tmp_path):
    (first, *others), sheets = played(script)
    Campaign.create(first.command, tmp_path / "a.afflict").close()
    for entry in others:
        with Campaign.open(tmp_path / "a.afflict") as campaign:
            assert campaign.submit(entry.command).events == entry.events
    with Campaign.open(tmp_path / "a.afflict") as campaign:
        assert campaign.sheets() == sheets


@scripts
@given(
    st.lists(st.sampled_from([0, 1, 999, 4000, 6000, 60_000, 1_800_000, 86_400_000]), max_size=9)
)
def test_splitting_a_wait_changes_nothing(script, parts_ms):
    def outcome(waits_ms):
        opening = script[: script.index("\nwait")]
        entries, sheets = played("\n".join([opening, *(f"wait {ms}ms" for ms in waits_ms)]))
        events = (event for entry in entries for event in entry.events)
        kept = ("contest", "halved", "damaged", "died", "destroyed")
        return [(e.time_ms, e.tell()) for e in events if e.tag in kept], sheets

    assert outcome(parts_ms) == outcome([sum(parts_ms)])


@scripts
def test_another_process_gives_identical_events(script, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "12345")
    cli("run", "-", "--json", "--log", "a.afflict", stdin=script)
    with Campaign.open(tmp_path / "a.afflict") as theirs:
        events = [json.dumps(entry_record(entry)["events"]) for entry in theirs.entries()]
    assert events == [json.dumps(entry_record(entry)["events"]) for entry in played(script)[0]]


def test_another_seed_gives_other_dice():
    assert played(STORM)[1] != played(STORM.replace("seed 11", "seed 12"))[1]


@pytest.mark.parametrize("seed", range(10))
def test_no_stack_rolls_twice_in_a_round_or_in_the_round_of_its_wound(seed):
    random, names = Random(seed), ["X1", "X2", "X3", "X4"]
    campaign = play_script("ruleset dice-pool\nadd X hp=9999 defense=0 count=4\ncombat X1 X2")
    lines = ["next", "next", "hit {} poison 1", "join {}", "join {} after={}", "delay {} after={}"]
    for _ in range(150):
        leaving = ["leave {}"] * (len(campaign.sheets()["order"]) > 1)
        try:
            campaign.submit(random.choice(lines + leaving).format(*random.sample(names, 2)))
        except Refused:
            continue
    events = (event for entry in campaign.entries() for event in entry.events)
    rolls = Counter(
        (event.who, event.stack, event.time_ms // 6000)
        for event in events
        if event.tag in ("stack_added", "stack_kept")
    )
    assert len(rolls) > 50 and set(rolls.values()) == {1}


# The bounds are the chi-squared distribution's 99.9th percentiles, for one fewer than the sides.
@pytest.mark.parametrize(
    ("sides", "bound"), [(2, 10.8), (6, 20.5), (20, 43.8), (101, 149.4), (301, 381.4)]
)
def test_seeded_dice_are_uniform(sides, bound):
    faces = Counter(f for key in range(3000) for f in seeded_faces(7, str(key), 0, sides, 20))
    expected = 60_000 / sides
    assert set(faces) == set(range(1, sides + 1))
    assert sum((count - expected) ** 2 / expected for count in faces.values()) < bound


@given(st.integers(0, 2**64 - 1), st.integers(1, 200), st.integers(1, 200))
def test_a_grown_pool_keeps_its_first_dice(seed, dice, more):
    def pools(size):
        script = f"ruleset dice-pool\nseed {seed}\nadd A hp=1 defense={size}\nhit A slash {size}"
        return next(e.dice.faces for e in played(script)[0][-1].events if e.tag == "contest")

    assert tuple(pool[:dice] for pool in pools(dice + more)) == pools(dice)
