import pytest

from afflict import BadDice, Campaign, Malformed, Refused, play_script
from afflict.amend import Unsettled, amend
from afflict.branching import switch, tree

BOLT = "hit John poison 5 by=Archer rolls 5,3,6,1,1 vs 6,6,2"  # 3 damage
FAIR = "hit John poison 5 by=Archer rolls 5,3,6,1,1 vs 6,6,4"  # 2 damage
JOHN = f"""ruleset dice-pool
dice manual
add John hp=30 defense=3
add Archer hp=10 defense=2
combat John Archer
next
{BOLT}
next rolls 6,4,2 vs 5,5,1
next
next rolls 6,6 vs 1,1,1
"""
SEEDED = "ruleset dice-pool\nseed 5\nadd John hp=300 defense=1\nadd Tor hp=300 defense=1\n"
ARC = """ruleset dice-pool
dice manual
add Caster hp=10 defense=2 at=0,0
add Ogre hp=30 defense=2 at=1,0
add Squire hp=12 defense=2 at=2,0
add Wolf hp=12 defense=2 at=9,0
hit Ogre electricity 3 rolls 6,1,1 vs 5,5; 1; 1,1 vs 6,6
"""


def entries(campaign, name):
    return list(campaign.history.on(name).entries())


def commands(campaign, name):
    return [entry.command for entry in entries(campaign, name)]


def sheet(amendment, who):
    return amendment.difference.sheets[1]["characters"][who]


def faces(entry):
    return [event.dice.faces for event in entry.events if event.tag == "contest"]


def conflicts(*arguments, **options):
    with pytest.raises(Unsettled) as caught:
        amend(*arguments, **options)
    return {conflict.id: conflict for conflict in caught.value.conflicts}


def test_dice_that_no_longer_fit_are_a_conflict_and_nothing_is_written():
    campaign = play_script(JOHN)
    conflict = conflicts(campaign, 7, FAIR, name="fair")["8.1"]
    assert (conflict.kind, conflict.entry, conflict.typed) == ("dice", 8, "6,4,2 vs 5,5,1")
    assert conflict.roll.pools == (2, 3)
    assert [node.name for node in tree(campaign).branches] == ["main"]


def test_conflicts_that_follow_from_an_open_one_are_named_whatever_the_seed():
    assert list(conflicts(play_script(JOHN), 7, FAIR)) == ["8.1", "10.1"]


def test_new_dice_settle_it_and_later_rolls_keep_theirs():
    campaign = play_script(JOHN)
    done = amend(campaign, 7, FAIR, name="fair", settle={"8.1": "6,6 vs 5,5,1"}, reason="a 4")
    assert commands(campaign, "fair")[6:] == [
        FAIR,
        "next rolls 6,6 vs 5,5,1",
        "next",
        "next rolls 6,6 vs 1,1,1",
    ]
    assert sheet(done, "John")["hp"] == 30 - 2 - 2 - 2
    assert campaign.branch == "main"
    assert campaign.sheets()["characters"]["John"]["hp"] == 30 - 3 - 2 - 2
    assert tree(campaign).branches[1].reason == "a 4"


def test_rolls_that_are_no_longer_made_are_listed():
    done = amend(play_script(JOHN), 7, FAIR, settle={"8.1": "1,1 vs 5,5,1"})
    assert [(roll.entry, roll.dice) for roll in done.unneeded] == [(10, "6,6 vs 1,1,1")]
    assert sheet(done, "John")["hp"] == 28


def test_a_settlement_that_does_not_fit_leaves_the_conflict_open():
    found = conflicts(play_script(JOHN), 7, FAIR, settle={"8.1": "7,1 vs 5,5,1"})
    assert "no face 7" in found["8.1"].problem


def test_seeded_dice_settle_it_under_manual_dice():
    campaign = play_script(JOHN)
    amend(campaign, 7, FAIR, name="fair", settle={"all": "auto"})
    (roll,) = (
        event.dice for event in entries(campaign, "fair")[7].events if event.tag == "contest"
    )
    assert roll.typed == (False, False)
    assert "auto" in commands(campaign, "fair")[7]


def test_dropping_a_command_does_not_drop_the_next_one_that_its_roll_moves_to():
    found = conflicts(play_script(JOHN), 7, FAIR, settle={"8.1": "drop"})
    assert next(iter(found.values())).entry == 9


def test_every_conflict_is_named_in_one_go():
    campaign = play_script(JOHN + "heal Archer 1\nhit Archer blunt 1 rolls 1 vs 6,6\n")
    found = conflicts(campaign, 4, "add Archer hp=10 defense=1")
    assert list(found) == ["12.1"]
    found = conflicts(campaign, 11, "remove Archer", insert=True)
    assert {id_: each.kind for id_, each in found.items()} == {"11": "refused", "12": "refused"}
    assert conflicts(campaign, 11, "remove Archer", insert=True, settle={"all": "auto"}) == found
    done = amend(campaign, 11, "remove Archer", insert=True, settle={"11": "drop", "12": "drop"})
    assert done.head == 11


def test_typed_dice_follow_their_roll_into_another_entry():
    campaign = play_script(JOHN)
    done = amend(campaign, 8, "next", insert=True, name="early")
    assert commands(campaign, "early")[7:] == [
        "next rolls 6,4,2 vs 5,5,1",
        "next",
        "next rolls 6,6 vs 1,1,1",
        "next",
    ]
    assert not done.unneeded


def test_a_new_roll_under_manual_dice_is_asked_for():
    (conflict,) = conflicts(play_script(JOHN), 10, "hit Archer blunt 2", insert=True).values()
    assert (conflict.kind, conflict.entry, conflict.roll.pools) == ("missing", 0, (2, 2))


def test_a_replacement_without_dice_keeps_the_old_ones():
    campaign = play_script(JOHN)
    amend(campaign, 7, "hit John poison 5", name="nobody")
    assert commands(campaign, "nobody")[6] == BOLT.replace(" by=Archer", "")


def test_a_replacement_may_give_only_its_first_roll():
    campaign = play_script(SEEDED + "hit John,Tor blunt 1 rolls 6 vs 1; 5 vs 2\n")
    amend(campaign, 5, "hit John,Tor blunt 1 rolls 1 vs 1", name="first")
    amend(campaign, 5, "hit Tor blunt 1", name="second")
    assert commands(campaign, "first")[4] == "hit John,Tor blunt 1 rolls 1 vs 1; 5 vs 2"
    assert commands(campaign, "second")[4] == "hit Tor blunt 1 rolls 5 vs 2"


@pytest.mark.parametrize(
    ("line", "refusal"),
    [
        ("hit John poison 5 rolls 6 vs 6,6,6", BadDice),
        (f"{FAIR}; 1 vs 1", BadDice),
        ("hit Jhon poison 5", Malformed),
        ("wait 1h", Refused),
    ],
)
def test_a_bad_replacement_is_refused_and_no_conflict(line, refusal):
    with pytest.raises(refusal) as caught:
        amend(play_script(JOHN), 7, line)
    assert not isinstance(caught.value, Unsettled)


def test_a_pick_that_now_means_someone_else_is_a_conflict():
    campaign = play_script(ARC)
    amend(campaign, 7, "move Wolf 20,0", insert=True)
    assert "was a d2" in conflicts(campaign, 7, "move Wolf 1,1", insert=True)["7.2"].problem
    campaign = play_script(ARC.replace("hit Ogre", "move Wolf 1,1\nmove Caster 0,9\nhit Ogre"))
    found = conflicts(campaign, 8, "move Squire 0,9")
    assert "thrown for the arc from Ogre (1 Squire, 2 Wolf)" in found["9.2"].problem


def test_another_die_size_is_a_conflict():
    assert "d6" in conflicts(play_script(JOHN), 3, "rule die_sides=8", insert=True)["7.1"].problem


def test_a_defense_that_was_empty_is_not_seeded_under_manual_dice():
    script = "ruleset dice-pool\ndice manual\nadd Rat hp=9 defense=0\nhit Rat blunt 1 rolls 4\n"
    assert list(conflicts(play_script(script), 3, "add Rat hp=9 defense=1")) == ["4.1"]


def test_a_house_rule_in_the_past_changes_what_ties_did():
    campaign = play_script(SEEDED + "hit John blunt 1 rolls 4 vs 4\n")
    assert sheet(amend(campaign, 5, "rule ties=attacker", insert=True), "John")["hp"] == 299
    assert sheet(amend(campaign, 1, "ruleset dice-pool ties=attacker"), "John")["hp"] == 299


def test_the_first_entry_keeps_its_seed_and_its_ruleset():
    campaign = play_script("ruleset dice-pool\nadd John hp=99 defense=9\nhit John blunt 20\n")
    amend(campaign, 1, "ruleset dice-pool ties=attacker", name="ties")
    assert faces(entries(campaign, "ties")[2]) == faces(entries(campaign, "main")[2])
    with pytest.raises(Refused, match="uses dice-pool"):
        amend(campaign, 1, "ruleset lur-asko")
    with pytest.raises(Refused, match="only be replaced"):
        amend(campaign, 1, None, drop=True)


def test_an_inserted_hit_takes_no_dice_from_the_later_ones():
    hit = "hit John blunt 12"
    campaign = play_script(SEEDED + f"{hit}\n{hit}\n")
    amend(campaign, 5, hit, insert=True, name="more")
    inserted, *kept = map(faces, entries(campaign, "more")[4:])
    assert kept == [faces(entry) for entry in entries(campaign, "main")[4:]]
    assert inserted not in kept
    switch(campaign, "more")
    assert faces(campaign.submit(hit)) not in [inserted, *kept]


def test_a_larger_pool_keeps_its_first_seeded_dice():
    campaign = play_script(SEEDED + "hit John blunt 12\n")
    amend(campaign, 5, "hit John blunt 14", name="more")
    ((attack, _),), ((old, _),) = (faces(entries(campaign, each)[4]) for each in ("more", "main"))
    assert attack[:12] == old


def test_another_target_rolls_as_if_it_had_been_entered_then():
    campaign = play_script(SEEDED + "hit John blunt 12\n")
    amend(campaign, 5, "hit Tor blunt 12", name="tor")
    afresh = play_script(SEEDED + "hit Tor blunt 12\n")
    assert faces(entries(campaign, "tor")[4]) == faces(entries(afresh, "main")[4])


@pytest.mark.parametrize(
    ("later", "entry", "line", "options", "lost"),
    [
        ("1 2 undo 4", 7, "8", {"insert": True}, 1 + 8 + 4),
        ("1 2 undo undo 4", 6, "8", {"insert": True}, 8 + 4),
        ("1 2 undo undo redo redo", 6, "8", {"insert": True}, 1 + 8 + 2),
        ("1 undo redo", 7, "8", {"insert": True}, 8 + 1),
        ("1 2 undo 4", 6, None, {"drop": True}, 1 + 4),
        ("1 2 undo redo 4", 6, None, {"drop": True}, 1 + 4),
        ("1 2 undo undo", 7, None, {"drop": True}, 2),
        ("1 2 undo redo", 7, None, {"drop": True}, 1 + 2),
        ("1 2 undo redo undo", 8, None, {"drop": True}, 1),
        ("1 2 undo 4", 6, "8", {}, 1 + 4),
        ("1 2 undo", 7, "undo", {"insert": True}, 1),
    ],
)
def test_an_undo_takes_back_the_same_command(later, entry, line, options, lost):
    def spelled(word):
        return f"damage John {word}" if word and word.isdigit() else word

    campaign = play_script(SEEDED + "\n".join(map(spelled, later.split())))
    assert sheet(amend(campaign, entry, spelled(line), **options), "John")["hp"] == 300 - lost


def test_an_undone_roll_lends_no_dice_and_raises_no_conflict():
    campaign = play_script(JOHN + "undo\nnext rolls 1,1 vs 2,2,2\n")
    amend(campaign, 9, "next", insert=True, name="early", settle={"all": "auto"})
    assert commands(campaign, "early")[9] == "next rolls 1,1 vs 2,2,2"
    settle = {"8.1": "6,1 vs 5,5,1"}
    assert list(conflicts(campaign, 7, FAIR, settle=settle)) == ["12.1"]
    done = amend(campaign, 7, FAIR, settle=settle | {"12.1": "6 vs 1,1,1"})
    assert sheet(done, "John")["hp"] == 30 - 2 - 1 - 1
    assert "Entry 10" in done.remarks[0]


def test_a_command_that_was_entered_again_gets_its_own_dice_when_the_undo_is_dropped():
    hit = "hit John blunt 12"
    campaign = play_script(SEEDED + f"{hit}\nundo\n{hit} rolls auto vs 3\n")
    amend(campaign, 6, None, drop=True, name="both")
    ((first, _),), ((second, defense),) = map(faces, entries(campaign, "both")[4:])
    assert first != second
    assert defense == (3,)


def test_a_coating_roll_keeps_its_die_under_a_new_modifier():
    campaign = play_script(
        "ruleset lur-asko\ndice manual\nadd Ila injury_factor=10 int=10 coins=1000\n"
        "give Ila dagger kind=melee\nbuy Ila A\ncoat Ila dagger A modifier=-9 rolls 4\n"
    )
    assert campaign.sheets()["characters"]["Ila"]["coating"]["dagger"] is None
    done = amend(campaign, 6, "coat Ila dagger A5", name="steady")
    assert commands(campaign, "steady")[5] == "coat Ila dagger A5 rolls 4"
    assert sheet(done, "Ila")["coating"]["dagger"] == "A5"


def test_later_entries_keep_their_authors():
    campaign = play_script(JOHN, author="Ann")
    amend(campaign, 7, BOLT, name="same", author="Bo")
    assert [entry.author for entry in entries(campaign, "same")[5:8]] == ["Ann", "Bo", "Ann"]


def test_a_dry_run_and_an_unsettled_amend_leave_the_bytes(tmp_path):
    path = tmp_path / "c.afflict"
    play_script(JOHN, path).close()
    before = path.read_bytes()
    with Campaign.open(path) as campaign:
        conflicts(campaign, 7, FAIR, name="fair")
        preview = amend(campaign, 7, FAIR, name="fair", settle={"all": "auto"}, dry_run=True)
    assert path.read_bytes() == before
    with Campaign.open(path) as campaign:
        done = amend(campaign, 7, FAIR, name="fair", settle={"all": "auto"})
    assert done.difference == preview.difference


def test_inside_a_batch_a_failed_amend_takes_back_only_itself():
    campaign = play_script(JOHN)
    with campaign.batch():
        campaign.submit("note before")
        conflicts(campaign, 7, FAIR, name="fair")
        amend(campaign, 7, BOLT, name="preview", dry_run=True)
        campaign.submit("note after")
    assert [node.name for node in tree(campaign).branches] == ["main"]
    assert commands(campaign, "main")[-2:] == ["note before", "note after"]


def test_the_players_learn_no_hidden_name_or_dice_from_a_conflict():
    campaign = play_script(JOHN.replace("hp=10", "hp=10 hidden=yes"))
    with pytest.raises(Unsettled) as caught:
        amend(campaign, 3, "add John hp=30 defense=2", player=True)
    told = repr(caught.value.conflicts)
    assert "7.1" in told
    assert "Archer" not in told
    assert "5,3,6" not in told


@pytest.mark.parametrize("settle", [{"eight": "auto"}, {"8": "6,6 vs 1,1,1"}, {"8.1": "six"}])
def test_a_settlement_that_means_nothing_is_refused(settle):
    with pytest.raises(Malformed):
        amend(play_script(JOHN), 7, FAIR, settle=settle)


@pytest.mark.parametrize(
    ("old", "new", "thrown"),
    [
        ("hit John slash 1 rolls 6 vs 1", "hit John blunt 1", [[(6,), (1,)]]),
        ("hit John slash 1 rolls 6 vs 1", "hit Tor slash 1", [[(6,), (1,)]]),
        (
            "hit John,Tor slash 1 rolls 6 vs 1; 5 vs 2",
            "hit Tor,John slash 1",
            [[(5,), (2,)], [(6,), (1,)]],
        ),
        (
            "hit John,Tor slash 1 rolls 6 vs 1; 5 vs 2",
            "hit Tor,John blunt 1",
            [[(5,), (2,)], [(6,), (1,)]],
        ),
        (
            "hit John pierce 1 poison 2 rolls 6 vs 1; 2,2 vs 4",
            "hit John pierce 1 acid 2",
            [[(6,), (1,)], [(2, 2), (4,)]],
        ),
        (
            "hit John pierce 1 poison 2 rolls 6 vs 1; 2,2 vs 4",
            "hit Tor pierce 1 poison 2",
            [[(6,), (1,)], [(2, 2), (4,)]],
        ),
    ],
)
def test_typed_dice_outlast_a_corrected_target_or_type(old, new, thrown):
    campaign = play_script(SEEDED + old)
    assert amend(campaign, 5, new, name="fixed").unneeded == ()
    assert list(map(list, faces(entries(campaign, "fixed")[-1]))) == thrown


def test_typed_dice_that_do_not_fit_a_corrected_type_are_a_conflict():
    campaign = play_script(SEEDED + "hit John slash 1 rolls 6 vs 1")
    assert conflicts(campaign, 5, "hit John blunt 2")["5.1"].typed == "6 vs 1"


def test_a_change_to_an_undone_command_is_marked_so():
    campaign = play_script(SEEDED + "damage John 1\ndamage John 2\nundo")
    told = [line.text for line in amend(campaign, 6, "damage John 9").lines()]
    assert {"- 6. (undone) damage John 2", "+ 6. (undone) damage John 9"} <= set(told)
    assert "+ 5. damage John 3" in [
        line.text for line in amend(campaign, 5, "damage John 3").lines()
    ]
