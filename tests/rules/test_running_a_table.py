"""Groups, own attacks, short forms, initiative, names, marks and the time of day."""

import pytest
from scenario import dice_pool, lur_asko

from afflict import Malformed, Refused, play_script
from afflict.audit.verify import verify

CAST = (
    'add John hp=30 defense=3 group=party attack.sword="slash 4" attack.frost="cold 3 skill=2"',
    'add Mira hp=22 defense=3 group=party attack.bow="pierce 3"',
    "add Imp hp=3 defense=2 count=2",
)


@pytest.fixture
def game():
    scenario = dice_pool(*CAST)
    yield scenario
    assert verify(scenario.campaign).sound


def order(game):
    return game.campaign.sheets()["order"]


def attacks(game):
    return [(each.by, each.who, each.effect, each.dice) for each in game.events("attacked")]


def test_an_own_attack_is_that_of_whoever_acts(game):
    game.when("combat John Mira", "hit Imp1 rolls =2")
    assert attacks(game) == [("John", "Imp1", "slash", 4)]
    assert attacks(game.when("hit Imp2 frost rolls =1")) == [("John", "Imp2", "freezing", 3)]
    assert attacks(game.when("hit John by=Mira rolls =0")) == [("Mira", "John", "pierce", 3)]
    assert attacks(game.when("next", "hit Imp1 rolls =1")) == [("Mira", "Imp1", "pierce", 3)]
    assert attacks(game.when("hit John slash 1 rolls =0")) == [(None, "John", "slash", 1)]
    with pytest.raises(Refused, match='Mira has no attack "sword"; try bow'):
        game.when("hit Imp1 sword")


def test_an_attack_is_checked_when_it_is_given(game):
    with pytest.raises(Malformed, match=r"attack\.bite: .*did you mean poison"):
        game.when('set John attack.bite="posion 3"')
    game.when('rule preset.hit.viper="pierce 1"', "set John attack.sword=none attack.bite=viper")
    assert attacks(game.when("hit Mira bite by=John rolls =0")) == [("John", "Mira", "pierce", 1)]


def test_a_weapon_is_not_an_own_attack():
    game = lur_asko("add Adder injury_factor=4 attack.bite=A40", "add Kesh injury_factor=10")
    game.when("give Adder knife kind=melee", "combat Adder Kesh", "hit Kesh by=Adder with=knife")
    game.then("Kesh points.A=0").when("hit Kesh halved").then("Kesh points.A=20")


def test_defense_is_for_one_hit_alone(game):
    game.when("hit John poison 2 defense=0 rolls 1,1 vs none").then("John hp=28 defense=3")
    game.when("wait 6s rolls 1,1 vs 2,2,2").then("John poison=none")


@pytest.mark.parametrize(
    ("short", "full"),
    [
        ("h imp1", "hit Imp1"),
        ("h mi f", "hit Mira frost"),
        ("h mi,jo sl 2 by=mi rolls =1", "hit Mira,John slash 2 by=Mira rolls =1"),
        ("h i2", "hit Imp2"),
        ("n", "next up"),
        ("n 2", "next 2"),
        ("hea pa 2", "heal party 2"),
        ("cu j p", "cure John poison"),
        ("or m=3 j=9", "order Mira=3 John=9"),
        ("mar m dazed until=end:j", "mark Mira dazed until=end:John"),
        ("no see # 4", "note see # 4"),
        ("sho jo", "show jo"),
    ],
)
def test_short_forms(game, short, full):
    state = game.when("combat John Mira").campaign.view().state()
    assert game.campaign.ruleset.language.spell_out(short, state, ["show"]) == full


def test_a_short_form_that_fits_several_lists_them(game):
    game.when("add Imp12 hp=1", "remove Imp1")
    spell_out, state = game.campaign.ruleset.language.spell_out, game.campaign.view().state()
    with pytest.raises(Malformed, match="Imp2, Imp12, Imp"):
        spell_out("remove i", state)
    with pytest.raises(Malformed, match=r"rule.*remove"):
        spell_out("r John", state)
    with pytest.raises(Refused, match="removed"):
        spell_out("remove imp1", state)


@pytest.mark.parametrize("line", ["h Imp1 slash 1", "heal Jo 1", "hit John sl 1"])
def test_a_script_takes_no_short_form(game, line):
    with pytest.raises(Refused):
        game.when(line)


def test_a_group_stands_for_its_members_as_they_were_added(game):
    game.when("set Imp1 group=party", "set John group=front,party", "combat party")
    assert order(game) == ["John", "Mira", "Imp1"] and game.entry.command == "combat party"
    game.when("damage party 2").then("John hp=28", "Imp1 hp=1", "Imp2 hp=3")
    game.refuses("rename party Band", "party is a group")
    game.refuses("set Imp2 group=mira", "a character's name")


def test_a_second_batch_numbers_on(game):
    game.when("remove Imp1", "add imp hp=5 count=2", "damage Imp 1")
    game.then("Imp2 hp=2", "Imp3 hp=4", "Imp4 hp=4")


def test_the_turn_never_passes_to_one_who_is_leaving(game):
    game.when("hit Imp2 poison 3 rolls =1", "combat Imp John", "remove Imp").then("turn=John")


def test_a_targets_dice_do_not_depend_on_who_else_is_named():
    def faces(*hits):
        campaign = play_script(["ruleset dice-pool", "seed 5", *CAST, *hits])
        events = campaign.history.entry(campaign.head).events
        return {each.who: each.dice.faces for each in events if each.tag == "contest"}

    both = faces("hit John,Mira slash 9")
    assert faces("hit John,Mira slash 9", "undo", "hit Mira,John slash 9") == both
    assert faces("hit Imp1,Mira slash 9")["Mira"] == both["Mira"]
    assert faces("hit Mira slash 9")["Mira"] == both["Mira"] != both["John"]


def test_initiative_runs_from_the_highest_and_ties_stand_as_written(game):
    game.when("add Wolf hp=1 count=4", "combat Imp=12 John=17 Mira=12")
    assert order(game) == ["John", "Imp1", "Imp2", "Mira"]
    game.when("join Wolf1=12", "join Wolf2=14", "join Wolf3 first").then("turn=John")
    assert order(game) == ["Wolf3", "John", "Wolf2", "Imp1", "Imp2", "Mira", "Wolf1"]
    game.refuses("order John=3 Mira", "Mira has no number")


def test_a_group_joins_in_its_own_order(game):
    assert order(game.when("combat party", "join Imp after=John")) == [
        "John",
        "Imp1",
        "Imp2",
        "Mira",
    ]


def test_a_new_order_rolls_each_stack_once_a_round(game):
    game.when("hit John poison 5 rolls =5", "combat Mira John", "order John=9 Imp1=4")
    game.when("next rolls =4").then("round=1 turn=John")
    game.when("next rolls =3").then("round=2 turn=John", "John hp=18")
    assert order(game.when("next")) == ["John", "Imp1", "Mira"]


def test_next_up_passes_by_whoever_falls_as_their_turn_starts(game):
    game.when("hit Imp2 poison 2 rolls =2", "damage Imp1 9", "combat John Imp Mira")
    game.when("next up rolls =1").then("turn=Mira", "Imp2 down=yes")
    game.when("damage party 99").refuses("next up", "down or dead")


def test_everything_goes_with_a_new_name(game):
    game.when("near John Mira", "seat Ann John", "combat John=9 Mira=2", "order Mira John")
    game.when("mark Mira shaken until=start:John", "hit John poison 4 rolls =2")
    game.when("rename John Ivan", "add John hp=1").then("turn=Ivan", "Ivan poison=2")
    game.when("hit Mira lightning 1 rolls =1; =0")
    assert game.events("arced")[0].who == "Ivan"
    game.when("next 3 rolls =0").then("round=2 turn=Ivan", "Mira marks=none")
    state = game.campaign.view().state()
    assert [each.name for each in state.group("party")] == ["Ivan", "Mira"]
    assert state.seats["ann"].characters == ["Ivan"]
    assert state.characters["John"].dice_name != state.characters["Ivan"].dice_name


def test_a_new_name_changes_no_die():
    def sheet(name, *lines):
        script = ["ruleset dice-pool", "seed 3", "add Al hp=900 defense=2", "hit Al poison 9"]
        script += [*lines, f"hit {name} poison 9", "wait 1m"]
        return play_script(script).sheets()["characters"][name]

    assert sheet("Bo", "rename Al Bo") == sheet("Al")


def test_the_benched_are_out_of_reach_and_suffer_on(game):
    game.when("near John Mira", "combat party", "hit Mira poison 4 rolls =2", "bench Mira")
    assert order(game) == ["John"]
    game.when("hit party lightning 4 rolls =2").refuses("join Mira", "benched")
    game.when("end", "wait 6s rolls =1").then("Mira hp=19 benched=yes", "John hp=28")
    game.when("unbench party").then("Mira benched=no")


@pytest.mark.parametrize(("until", "turns"), [("start:John", 2), ("end:John", 3), ("end:Mira", 2)])
def test_a_mark_lasts_until_the_next_turn_to_begin(game, until, turns):
    game.when("combat party", f"mark Imp1 shaken until={until}")
    game.when(*["next"] * (turns - 1)).then("Imp1 marks=shaken")
    game.when("next").then("Imp1 marks=none")


def test_a_delayed_turn_is_no_new_turn(game):
    game.when("combat party", "mark Imp1 shaken until=start:John", "delay John after=Mira", "next")
    game.then("turn=John", "Imp1 marks=shaken").when("next 2").then("Imp1 marks=none")


@pytest.mark.parametrize("leaving", [["end"], ["remove Mira", "end"], ["leave Mira", "end"]])
def test_a_mark_outlasts_a_leaver_by_a_round(game, leaving):
    game.when("combat party", "mark Imp1 shaken until=end:Mira", *leaving, "wait 5999ms")
    game.then("Imp1 marks=shaken").when("wait 1ms").then("Imp1 marks=none")


def test_marking_again_starts_afresh(game):
    game.when("mark party blessed for=1h", "wait 30m", "mark John Blessed", "mark John wet")
    game.when("wait 1h").then("John marks=blessed,wet", "Mira marks=none")
    game.when("unmark party blessed").then("John marks=wet")


def test_the_time_of_day(game):
    game.then("day=1 clock=00:00").when("clock day 12 8am").then("time=0 day=12 clock=08:00")
    game.when("wait until 08:00").then("time=1d")
    game.when("rule dusk=19:30", "wait until dusk").then("day=13 clock=19:30")
    game.when("wait until day 14 noon").then("day=14 clock=12:00")
    game.refuses("wait until day 14 dawn", "it is day 14 12:00")
    game.when("wait until midnight", "clock 23:00").then("day=15 clock=23:00")


def test_a_reminder_halts_a_wait_and_follows_the_clock(game):
    game.when('remind "change the watch" at=22:00 every=1d', "remind torch in=30h", "clock 20:00")
    game.when("wait 1w stop=yes").then("time=2h day=1 clock=22:00")
    game.when("wait 2d")
    assert [(each.text, each.time_ms // 3_600_000) for each in game.events("reminder_due")] == [
        ("change the watch", 26),
        ("torch", 30),
        ("change the watch", 50),
    ]
    game.when("unremind change the watch", "wait 1w stop=yes").then("time=218h")


def test_hits_ticks_spread_and_arcs_are_events_on_the_clock(game, monkeypatch):
    import simpy

    steps, step = [], simpy.Environment.step
    monkeypatch.setattr(simpy.Environment, "step", lambda env: steps.append(step(env)))
    game.when("near John Mira", "hit John lightning 4 rolls =2; =1; =1; =0")
    assert len(steps) == 1 + len(game.events("arced")) == 4


def test_lur_asko_counts_damage():
    game = lur_asko("add Kesh injury_factor=10", "hit Kesh damage=7", "hit Kesh A5 damage=4")
    game.when("hit Kesh A5").then("Kesh damage=11").when("set Kesh damage=-5").then("Kesh damage=6")


@pytest.fixture
def archer():
    scenario = lur_asko(
        "add Ann injury_factor=10 int=20 containers.A=5",
        "add Bo injury_factor=10",
        "give Ann arrow kind=arrow count=3",
    )
    yield scenario
    assert verify(scenario.campaign).sound


def test_arrows_are_coated_one_at_a_time(archer):
    archer.when("coat Ann arrow A4 rolls 1", "coat Ann arrow A2 rolls 1")
    archer.then("Ann ammunition.arrow=1 coating.arrow=none coating.arrow1=A4 coating.arrow2=A2")
    for points in (4, 6, 6):
        archer.when("hit Bo by=Ann with=arrow").then(f"Bo points.A={points}")
    archer.then("Ann items=none").refuses("hit Bo by=Ann with=arrow", "used up")


def test_a_coating_changes_hands_and_wears_off_on_time(archer):
    archer.when("coat Ann arrow A rolls 1", "wait 11h", "hand Ann arrow1 to=Bo", "wait 59m")
    archer.then("Bo coating.arrow1=A10", "Ann items=arrow")
    archer.when("wait 1m").then("Bo coating.arrow1=none")
