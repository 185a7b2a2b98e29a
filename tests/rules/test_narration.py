"""What the GM reads aloud."""

from scenario import dice_pool, lur_asko

from afflict import play_script


def test_a_hit_pairs_off_the_dice_and_says_what_comes_next():
    game = dice_pool("add John hp=30 defense=3", "add Archer hp=9", "combat Archer John")
    assert game.when("hit John poison 5 by=Archer rolls 5,3,6,1,1 vs 6,6,2").told() == [
        "Archer attacks John with 5 dice of poison.",
        "Poison on John: 6 vs 6 held, 5 vs 6 held, 3 vs 2 hits, 1,1 unopposed → 3 successes.",
        "John takes 3 damage: hp 30 → 27.",
        "The poison lingers on John, with 3 dice.",
        "Next for John: poison (3 dice) rolls on their turn next round.",
    ]
    assert "this round" in game.when("next 2", "heal John 1").told()[-1]


def test_a_bite_shows_its_arithmetic_and_the_degree_to_come():
    game = lur_asko("add Willow injury_factor=5 species=dryad", "combat Willow")
    told = game.when("hit Willow A40 halved").told()
    assert "Willow: A40 → armor (50%) 20 → dryad (50%) 10." in told
    assert "stunned (degree 2 of Type A) at the end of their turn unless treated" in told[-1]
    assert game.when("next").told()[0] == "Willow's turn ends."


def test_empty_turns_go_untold_and_bring_no_outlook():
    game = lur_asko("add X injury_factor=9 count=2", "dose X1,X2 C5", "combat X1 X2")
    assert game.when("next").told() == ["X2's turn."]
    assert game.when("next 21").told() == ["Round 12: X1's turn."]


def test_an_eventful_turn_is_announced_before_its_events():
    game = dice_pool(
        "add X hp=9 defense=1 count=3", "combat X1 X2 X3", "hit X2 acid 1 rolls 6 vs 1"
    )
    told = game.when("next 6 rolls 1 vs 1").told()
    assert (told[0], told[-1], len(told)) == ("Round 2: X2's turn.", "Round 3: X1's turn.", 4)


def test_alike_events_share_a_sentence():
    game = dice_pool("rule freeze_cost=2", "add Wolf hp=9 defense=0 actions.non_combat=2 count=3")
    assert game.told() == ["Wolf1, Wolf2 and Wolf3 enter play."]
    game.when("give Wolf1 hat flammable", "give Wolf1 {who} flammable")
    told = game.when("hit Wolf1 burning 1 freezing 1 skill=1 rolls 1; 1").told()
    assert "Wolf1's hat and {who} catch fire." in told
    assert "Wolf1 loses a non-combat action (2 times)." in told


def test_a_short_wait_is_told_by_the_clock_and_ends_with_each_character():
    game = lur_asko("add X injury_factor=50 count=3", "dose X1 A8", "dose X2 C8", "wait 2m")
    assert game.told() == [
        "[day 1 00:01] X1's Type A halves: 8 → 4.",
        "[day 1 00:02] X1's Type A halves: 4 → 2.",
        "2m passes; it is now day 1 00:02.",
        "X1: Type A 8 → 2.",
        "Next for X1: Type A halves in 1m.",
        "Next for X2: Type C halves in 23h58m.",
    ]


def test_a_long_wait_is_a_summary_unless_all_is_asked_for():
    game = dice_pool("add A hp=100 defense=0", "hit A poison 1 rolls 1", "wait 1h rolls auto rest")
    assert game.told()[2:4] == ["A: hp 99 → 0, down.", "[day 1 00:09:54] A is down."]
    assert len(game.told()) == 5
    assert sum("takes 1 damage" in line for line in game.told(full=True)) == 99


def test_a_name_keeps_its_spelling_and_a_hidden_one_starts_with_a_capital():
    game = dice_pool("add d'Arc hp=9 defense=0", "add Spy hp=9 hidden=yes", "combat d'Arc Spy")
    assert game.when("damage d'Arc 1").told()[0].startswith("d'Arc takes")
    game.when("hit d'Arc slash 1 by=Spy rolls 1")
    lines = game.campaign.view(player=True).report(game.entry)[1:]
    assert lines and not any(line.text.startswith("someone") for line in lines)


def test_hundreds_of_things_to_come_are_counted_and_not_listed():
    game = dice_pool("add A hp=999 defense=0", "add B hp=1", *["hit A poison 1 rolls 1"] * 201)
    assert game.told()[-1] == "Next for A: 201 effects by the clock."
    assert game.when("combat B A").told()[-1] == "Next for A: 201 stacks wait to be rolled."


def test_an_undo_and_a_redo_say_what_they_did():
    campaign = play_script("ruleset dice-pool\nadd John hp=30\nadd Tor hp=9\ndamage John 4")
    for verb, hp in (("undo", 30), ("redo", 26)):
        told = campaign.tell(campaign.submit(verb)).splitlines()[2:]
        assert told == ["  That was: damage John 4", f"  John: hp {hp}/30."]


def test_a_setting_that_stays_as_it_was_is_not_announced():
    campaign = play_script("ruleset dice-pool")
    told = campaign.tell(campaign.submit("rule ties=defender die_sides=8")).splitlines()[1:]
    assert told == ["  House rule: die_sides 6 → 8."]


def test_only_bad_news_is_grave():
    campaign = play_script(
        "ruleset dice-pool\nadd John hp=3 defense=0\n"
        "hit John poison 1\ncure John poison\ndamage John 2"
    )
    grave = [line.text for line in campaign.view().story() if line.style == "grave"]
    assert grave == ["John is down."]
