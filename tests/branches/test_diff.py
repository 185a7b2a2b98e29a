from afflict import play_script
from afflict.amend import amend
from afflict.branching import branch, switch
from afflict.diff import diff

FIGHT = """ruleset dice-pool
seed 3
add John hp=900 defense=1
add Archer hp=900 defense=2
combat John Archer
hit John poison 20
"""
ROUNDS = "next\nnext\nhit Archer blunt 3\n"


def outline(difference):
    return [(each.a and each.a.entry, each.b and each.b.entry) for each in difference.changes]


def text(difference):
    return "\n".join(line.text for line in difference.lines())


def on(campaign, name, lines):
    switch(campaign, name)
    for line in lines:
        campaign.submit(line)


def test_a_shifted_entry_is_no_difference():
    campaign = play_script(FIGHT + ROUNDS * 5 + "undo\nredo\n")
    amend(campaign, 7, "note a pause", insert=True, name="b")
    difference = diff(campaign, "main", "b")
    assert (difference.shared, outline(difference), difference.values) == (6, [(None, 7)], ())
    assert outline(diff(campaign, "b", "main")) == [(7, None)]


def test_branches_played_apart_are_aligned_by_content():
    campaign = play_script(FIGHT)
    branch(campaign, "b")
    lines = (ROUNDS * 100).splitlines()
    on(campaign, "main", [*lines[:200], "note ours", *lines[200:]])
    on(campaign, "b", ["note theirs", *lines])
    assert outline(diff(campaign, "main", "b")) == [(None, 7), (207, None)]


def test_a_stretch_longer_than_the_window_is_passed_over():
    campaign = play_script(FIGHT)
    branch(campaign, "b")
    on(campaign, "main", [*(f"note {count}" for count in range(300)), "next", "next"])
    on(campaign, "b", ["next", "next"])
    assert outline(diff(campaign, "main", "b")) == [(number, None) for number in range(7, 307)]


def test_events_that_only_move_to_another_entry_are_no_difference():
    campaign = play_script(FIGHT + "next\n" * 8)
    difference = amend(campaign, 7, "next", insert=True).difference
    inserted, last = difference.changes
    assert (inserted.b.events, last.a.events, last.b.events[-1]) == ((), (), "Archer's turn.")


def test_what_a_later_clock_alone_moves_is_no_difference():
    script = "ruleset lur-asko\nadd Ila injury_factor=10\ndose Ila C40\nwait 3d\n"
    assert outline(amend(play_script(script), 3, "wait 1h", insert=True).difference) == [(None, 3)]


def test_the_same_event_at_another_time_is_a_difference():
    script = "ruleset lur-asko\nadd Ila injury_factor=10\ndose Ila C4\nwait 30h\n"
    done = amend(play_script(script), 3, "rule half_life.C=20h", insert=True)
    wait = done.difference.changes[-1]
    assert any(told.startswith("[day 2 00:00]") for told in wait.a.events)
    assert any(told.startswith("[day 1 20:00]") for told in wait.b.events)


def test_only_the_events_that_differ_are_listed_and_the_sheets_follow():
    campaign = play_script(FIGHT + "hit Archer,John blunt 1 rolls 6 vs 1,1; 1 vs 6\n")
    done = amend(campaign, 7, "hit Archer,John blunt 1 rolls 6 vs 6,1", name="held")
    (change,) = done.difference.changes
    assert all("John" not in told for told in change.a.events + change.b.events)
    assert [(v.who, v.key, v.a, v.b) for v in done.difference.values] == [
        ("Archer", "hp", "899", "900")
    ]
    assert [who for who, _ in done.difference.same] == ["John"]


def test_a_branch_does_not_differ_from_itself():
    difference = diff(play_script(FIGHT), "main", "MAIN")
    assert (difference.shared, difference.changes) == (6, ())
    assert "No event differs" in text(difference)


def test_a_limit_cuts_the_list_and_says_so():
    campaign = play_script(FIGHT + ROUNDS * 3)
    branch(campaign, "b", 6)
    cut, whole = diff(campaign, "main", "b", limit=4), diff(campaign, "main", "b", limit=None)
    assert (len(cut.changes), cut.more, len(whole.changes), whole.more) == (4, True, 9, False)


def test_the_players_see_nobody_who_is_hidden_on_either_branch():
    campaign = play_script(FIGHT + "add Shade hp=77 defense=1 hidden=yes\nhit Shade blunt 9\n")
    amend(campaign, 7, "add Shade hp=78 defense=1", name="seen")
    amend(campaign, 2, "seed 424242", name="reseeded")
    for a, b in (("main", "seen"), ("seen", "main"), ("main", "reseeded")):
        assert "Shade" in repr(diff(campaign, a, b))
        shown = repr(diff(campaign, a, b, player=True))
        assert not any(secret in shown for secret in ("Shade", "hp=7", "424242"))


def test_events_of_a_wait_are_told_by_the_day_and_time():
    script = "ruleset lur-asko\nclock day 10 08:00\nadd Kesh injury_factor=10\ndose Kesh C40\n"
    campaign = play_script(script + "wait 1d\nclock day 50 12:00")
    amend(campaign, 4, "dose Kesh C60", name="b")
    for player in (False, True):
        told = text(diff(campaign, "main", "b", player=player))
        assert "+ [day 11 08:00] Kesh's Type C halves: 60 → 30." in told
