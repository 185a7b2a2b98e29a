"""The short answer to a turn, and how things stand."""

import re

from afflict import play_script

FIGHT = """
    ruleset dice-pool
    add Imp hp=2 defense=0
    add Ogre hp=40 defense=1 attack.spit="poison 3"
    add John hp=30 defense=1 group=party
    add Mule hp=9
    bench Mule
    clock day 3 08:00
    damage Imp 2
    combat Ogre=15 Imp=12 John=7
"""


def play(*more):
    return play_script([*map(str.strip, FIGHT.splitlines()), *more])


def brief(campaign, line):
    entry = campaign.submit(line)
    return [line.text for line in campaign.view().brief(entry)[1:]]


def test_a_turn_is_answered_with_what_changed_and_who_is_next():
    campaign = play()
    assert brief(campaign, "hit John spit rolls 6,5,1 vs 6") == [
        "John takes 2 damage: hp 30 → 28. The poison lingers on John, with 2 dice.",
        "Next up: John (hp 28/30, poison 2).",
    ]
    assert brief(campaign, "next up") == [
        "Round 1, John's turn: hp 28/30, poison 2.",
        "Next for John: poison (2 dice) rolls on their turn next round.",
    ]
    assert brief(campaign, "hit Ogre slash 1 rolls 2 vs 3")[0] == "Slash on Ogre: no successes."


def test_the_order_marks_who_acts_and_who_has_fallen():
    view = play("next up").view()
    assert view.order() == "Ogre †Imp ▸John"
    assert view.status().text == "day 3 08:00, round 1, John's turn"


def test_combat_is_told_in_rounds_and_never_in_seconds():
    campaign = play("give John mail", "next", "hit John acid 2 rolls 6,6 vs 1", "next")
    view = campaign.view()
    text = "\n".join(line.text for line in [*view.story(), *view.show(), *view.show("john")])
    assert "acid destroys the mail in 5 rounds" in text
    assert not re.search(r"\ds\b", text)


def test_the_overview_puts_the_party_first_and_the_benched_apart():
    view = play("end", "mark John blessed for=1h", 'remind "rent" at=dawn').view()
    assert [line.text for line in view.show()] == [
        "At day 3 08:00:",
        "John: hp 30/30, blessed. Next: the mark blessed ends in 1h.",
        "Imp: hp 0/2, down.",
        "Ogre: hp 40/40.",
        "Reminder in 22h (day 4 06:00): rent",
        "Benched: Mule.",
    ]


def test_a_long_skip_still_tells_a_reminder():
    campaign = play("end", "set John defense=0", "hit John poison 1 rolls 1", 'remind "rent" in=1m')
    told = brief(campaign, "wait 2h")
    assert told[:2] == ["[day 3 08:01] Reminder: rent", "2h passes; it is now day 3 10:00."]


def test_the_sheets_give_the_time_of_day_the_groups_and_the_initiative():
    sheets = play("mark Ogre prone").sheets()
    assert (sheets["day"], sheets["clock"], sheets["groups"]) == (3, "08:00", {"party": ["John"]})
    assert sheets["initiative"] == {"Ogre": 15, "Imp": 12, "John": 7}
    assert sheets["characters"]["Ogre"]["marks"] == ["prone"]
