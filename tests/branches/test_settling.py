"""The ways to settle a conflict, and what an amend carries through."""

import pytest

from afflict import Malformed, Refused, play_script
from afflict.amend import Unsettled, amend
from afflict.audit.verify import verify
from afflict.branching import switch
from afflict.events.event import Rolled

DUEL = """ruleset dice-pool
seed 3
add John hp=30 defense=3
add Archer hp=10 defense=2
combat John Archer
next
hit John poison 5 by=Archer rolls 5,3,6,1,1 vs 6,6,2
next rolls 6,4,2 vs 5,5,1
"""
WEAKER = "hit John poison 5 by=Archer rolls 5,3,6,1,1 vs 6,6,4"
STRONGER = "hit John poison 5 by=Archer rolls 6,6,6,6,6 vs 1,1,1"


def commands(campaign, name):
    return [entry.command for entry in campaign.history.on(name).entries()]


def rolls(campaign, name):
    events = (event for entry in campaign.history.on(name).entries() for event in entry.events)
    return [event.dice for event in events if isinstance(event, Rolled)]


def sheet(amendment, who):
    return amendment.difference.sheets[1]["characters"][who]


def conflicts(*arguments, **options):
    with pytest.raises(Unsettled) as caught:
        amend(*arguments, **options)
    return {conflict.id: conflict for conflict in caught.value.conflicts}


def test_keep_takes_the_first_dice_of_a_pool_that_shrank():
    campaign = play_script(DUEL)
    amend(campaign, 7, WEAKER, name="fair", settle={"all": "keep"})
    assert commands(campaign, "fair")[-1] == "next rolls 6,4 vs 5,5,1"


def test_keep_makes_up_a_pool_that_grew_from_the_seed():
    campaign = play_script(DUEL)
    amend(campaign, 7, STRONGER, name="kept", settle={"all": "keep"})
    amend(campaign, 7, STRONGER, name="seeded", settle={"all": "auto"})
    kept, seeded = (rolls(campaign, name)[-1].faces for name in ("kept", "seeded"))
    assert kept == ((6, 4, 2, *seeded[0][3:]), (5, 5, 1))
    assert len(kept[0]) == 5


@pytest.mark.parametrize("answer", ["64 vs 551", "64 551", "[6, 4] [5, 5, 1]", "rolls 6,4 vs 551"])
def test_dice_settle_it_as_they_are_typed_at_a_prompt(answer):
    campaign = play_script(DUEL)
    amend(campaign, 7, WEAKER, name="fair", settle={"8.1": answer})
    assert commands(campaign, "fair")[-1] == "next rolls 6,4 vs 5,5,1"


def test_two_stacks_are_told_apart_by_the_entries_that_began_them():
    second = "hit John poison 3 rolls 6,6,6 vs 1,1,1\nnext rolls 1,1,1 vs 6,6,6; "
    campaign = play_script(DUEL.replace("next rolls ", second))
    found = conflicts(campaign, 9, "set John defense=2", insert=True)
    assert [each.began for each in found.values()] == [7, 8]
    assert "John's poison" in found["9.2"].problem
    assert "entry 8 (hit John poison 3)" in found["9.2"].problem


def test_force_lets_a_fallen_attacker_strike_with_the_same_dice():
    campaign = play_script(DUEL)
    assert conflicts(campaign, 7, "damage Archer 10", insert=True)["7"].choices == ("force", "drop")
    done = amend(campaign, 7, "damage Archer 10", insert=True, name="x", settle={"7": "force"})
    assert "force=yes" in commands(campaign, "x")[7]
    assert rolls(campaign, "x") == rolls(campaign, "main")
    assert sheet(done, "John")["hp"] == 25
    assert verify(campaign).sound


def test_force_leaves_open_what_cannot_be_forced():
    found = conflicts(play_script(DUEL), 7, "remove Archer", insert=True, settle={"all": "force"})
    assert found["7"].choices == ("drop",)


@pytest.mark.parametrize("line", ["hit John poison 5", "hit John poison 5 by=John"])
def test_another_command_takes_the_place_and_the_dice_of_a_refused_one(line):
    campaign = play_script(DUEL)
    amend(campaign, 7, "damage Archer 10", insert=True, name="x", settle={"7": line}, author="Ann")
    assert commands(campaign, "x")[7] == f"{line} rolls 5,3,6,1,1 vs 6,6,2"
    assert campaign.history.on("x").entry(8).author == "Ann"
    assert rolls(campaign, "x") == rolls(campaign, "main")
    assert verify(campaign).sound


def test_another_command_settles_dice_too_and_keeps_its_spelling():
    campaign = play_script(DUEL)
    amend(campaign, 7, WEAKER, name="x", settle={"8.1": "note The Archer FLEES"})
    assert commands(campaign, "x")[-1] == "note The Archer FLEES"


@pytest.mark.parametrize("line", ["hit Jhon poison 5", "undo"])
def test_a_replacement_that_is_refused_leaves_the_conflict_open(line):
    found = conflicts(play_script(DUEL), 7, "damage Archer 10", insert=True, settle={"7": line})
    assert "does not settle it" in found["7"].problem


@pytest.mark.parametrize("settle", [{"all": "heal John 1"}, {"7": "hti John poison 5"}])
def test_a_command_that_could_settle_nothing_is_refused(settle):
    with pytest.raises(Malformed):
        amend(play_script(DUEL), 7, WEAKER, settle=settle)


CALLED = DUEL.replace("5,3,6,1,1 vs 6,6,2", "=3").replace("6,4,2 vs 5,5,1", "=2")


def test_a_called_result_stands_until_its_pools_change():
    campaign = play_script(CALLED)
    amend(campaign, 3, "add John hp=40 defense=3", name="same")
    assert commands(campaign, "same")[-2:] == commands(campaign, "main")[-2:]
    (conflict,) = conflicts(campaign, 7, "hit John poison 5 rolls =4").values()
    assert (conflict.id, conflict.typed, conflict.roll.pools) == ("8.1", "=2", (4, 3))
    assert list(conflicts(campaign, 3, "add John hp=30 defense=2")) == ["7.1", "8.1"]


@pytest.mark.parametrize(("answer", "hp"), [("=1", 25), ("keep", 24), ("6661 111", 22)])
def test_a_called_result_is_settled_as_dice_are(answer, hp):
    done = amend(play_script(CALLED), 7, "hit John poison 5 rolls =4", settle={"8.1": answer})
    assert sheet(done, "John")["hp"] == hp


def test_dice_in_an_amount_are_kept_or_are_a_conflict():
    campaign = play_script(DUEL + "end\ncure John poison\nheal John 1d4 rolls 3\nwait 2d6 hours")
    done = amend(campaign, 11, "heal John 1d4+1", name="more")
    assert sheet(done, "John")["hp"] == 25 + 3 + 1
    assert rolls(campaign, "more") == rolls(campaign, "main")
    assert conflicts(campaign, 11, "heal John 2d4")["11.1"].typed == "3"


def seeded_game(name):
    return f"""ruleset dice-pool
seed 5
add {name} hp=2d8+90 defense=2 at=0,0
add Tor hp=99 defense=1 at=1,0
give {name} cloak
combat {name}=12 Tor=9
hit {name},Tor poison 6
mark Tor blessed until=end:{name}
hit Tor electricity 5 by={name}
next 4
note Jon was here
rename {name} Sir
next 2
"""


@pytest.mark.parametrize("name", ["John", '"Old John"'])
def test_a_corrected_name_carries_through_with_the_same_dice(name):
    campaign = play_script(seeded_game("Jon"))
    done = amend(campaign, 3, f"add {name} hp=2d8+90 defense=2 at=0,0", name="x")
    assert commands(campaign, "x")[3:] == commands(play_script(seeded_game(name)), "main")[3:]
    assert rolls(campaign, "x") == rolls(campaign, "main")
    assert done.difference.sheets[0] == done.difference.sheets[1]
    assert verify(campaign).sound


def test_a_corrected_name_leaves_a_later_namesake_alone():
    adding = "add Jon hp=9 defense=1\n"
    campaign = play_script(
        f"ruleset dice-pool\n{adding}damage Jon 1\nremove Jon\n{adding}heal Jon 1"
    )
    amend(campaign, 2, "add John hp=9 defense=1", name="x")
    assert commands(campaign, "x")[2:] == [
        "damage John 1",
        "remove John",
        adding[:-1],
        "heal Jon 1",
    ]


def test_a_corrected_batch_carries_its_group_and_its_next_batch():
    batch = "add Wlof hp=50 defense=1 count=2\n"
    campaign = play_script(
        f"ruleset dice-pool\n{batch}hit Wlof blunt 5\n{batch}hit Wlof1,Wlof4 acid 5\nheal Wlof 1"
    )
    done = amend(campaign, 2, "add Wolf hp=50 defense=1 count=2", name="x")
    assert list(done.difference.sheets[1]["characters"]) == ["Wolf1", "Wolf2", "Wolf3", "Wolf4"]
    assert commands(campaign, "x")[-2:] == ["hit Wolf1,Wolf4 acid 5", "heal Wolf 1"]
    assert rolls(campaign, "x") == rolls(campaign, "main")
    assert verify(campaign).sound


PARTY = "ruleset dice-pool\nseed 2\n" + "".join(
    f"add {name} hp=99 defense=2 group={group}\n"
    for name, group in (("Ann", "party"), ("Bo", "party"), ("Cy", "other"))
)


def test_a_target_keeps_its_dice_whoever_else_is_named():
    campaign = play_script(PARTY + "hit Ann,Bo poison 9\nwait 12s")
    amend(campaign, 6, "hit Cy,Bo,Ann poison 9", name="x")
    assert set(rolls(campaign, "main")) < set(rolls(campaign, "x"))
    assert verify(campaign).sound


def test_a_new_member_of_a_group_takes_no_dice_from_a_later_hit():
    campaign = play_script(PARTY + "hit party blunt 9\nhit Cy blunt 9")
    amend(campaign, 5, "add Cy hp=99 defense=2 group=party", name="x")
    after = rolls(campaign, "x")
    assert after[:2] + after[3:] == rolls(campaign, "main")
    assert len({dice.key for dice in after}) == 4
    assert verify(campaign).sound


@pytest.mark.parametrize("attack", ["acid 2", "pierce 2"])
def test_typed_dice_follow_an_own_attack_that_is_corrected(attack):
    script = 'set Cy attack.bite="blunt 2"\ndice manual\nhit Ann by=Cy rolls 6,6 vs 1,1'
    campaign = play_script(PARTY + script)
    done = amend(campaign, 6, f'set Cy attack.bite="{attack}"', name="x")
    assert commands(campaign, "x")[-1] == commands(campaign, "main")[-1]
    assert (sheet(done, "Ann")["hp"], done.unneeded) == (97, ())
    assert verify(campaign).sound


SEALED = PARTY + "seal\nstir pumpkin\nhit Ann blunt 9\nseal"


@pytest.mark.parametrize(
    ("entry", "line", "how"),
    [
        (7, None, {"drop": True}),
        (9, None, {"drop": True}),
        (7, "stir turnip", {}),
        (9, "note no seal", {}),
        (8, "stir turnip", {"insert": True}),
        (8, "undo", {"insert": True}),
        (5, "seal", {"insert": True}),
        (2, "seed 3", {}),
        (6, None, {"drop": True, "settle": {"all": "drop"}}),
    ],
)
def test_no_seal_or_stirred_word_can_be_amended(entry, line, how):
    campaign = play_script(SEALED)
    with pytest.raises(Refused, match=r"seal|taken back"):
        amend(campaign, entry, line, **how)
    assert len(campaign.branches) == 1


def test_an_amend_across_a_seal_keeps_its_dice():
    campaign = play_script(SEALED)
    amend(campaign, 3, "add Ann hp=50 defense=2", name="x")
    assert rolls(campaign, "x") == rolls(campaign, "main")
    switch(campaign, "x")
    assert verify(campaign).sound
