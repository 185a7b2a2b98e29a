"""Lines as people type them: each is read as it was meant, or refused with the cause."""

import pytest
from scenario import dice_pool, lur_asko

from afflict import BadDice, Malformed, Refused, play_script
from afflict.audit.verify import verify
from afflict.engine.dice import Result, RollRequest, read_answer

ANN = "add Ann hp=10 max_hp=20 defense=2"
HOUR = 3_600_000


@pytest.mark.parametrize(
    ("typed", "hours"),
    [
        ("1d4 hours rolls 3", 3),
        ("2d6 days rolls 1,2", 72),
        ("d4 h rolls 2", 2),
        ("1d4+1 hours rolls 4", 5),
        ("1d4 + 1 hours rolls =2", 2),
        ("1D4 Hours rolls 1", 1),
        ("1d4h", 28),
        ("1d 4 hours", 28),
        ("2 days, 3 hours", 51),
        ("2 days and 3 hours", 51),
        ("1 week, 1 day, and 1 hour", 193),
        ("1 month", 720),
        ("600 rounds", 1),
    ],
)
def test_durations(typed, hours):
    game = dice_pool(f"wait {typed}")
    assert game.campaign.sheets()["time"] == hours * HOUR
    assert verify(game.campaign).sound


@pytest.mark.parametrize("typed", ["1d4", "2d6days", "2d6d", "1d4hours", "1d4 hours 30m", "3"])
def test_a_duration_that_could_mean_two_things_is_refused(typed):
    with pytest.raises(Malformed):
        dice_pool(f"wait {typed}")


def test_rounds_stay_rounds_in_the_log():
    game = lur_asko("add Kesh injury_factor=10 breath=3 rounds")
    assert game.entry.command == "add Kesh injury_factor=10 breath=3 rounds"
    assert game.when("wait 3 rounds").entry.command == "wait 3 rounds"
    game.then("Kesh breath=15s", "time=15s")


def test_a_line_that_sets_the_round_counts_in_it():
    game = dice_pool("rule disease_interval=2 rounds round_length=10s")
    assert game.campaign.view().state().settings.disease_interval == 20_000


def test_each_of_a_batch_rolls_its_own_amount():
    game = dice_pool("add Wolf hp=2d8+2 count=3 rolls 1,1; 8,8; =9")
    game.then("Wolf1 hp=4 max_hp=4", "Wolf2 hp=18", "Wolf3 hp=9")
    game.when("damage Wolf 1d4 rolls 1; 2; 3").then("Wolf1 hp=3", "Wolf2 hp=16", "Wolf3 hp=6")
    game.when("heal Wolf2 2d4-7 rolls 1,1").then("Wolf2 hp=16")


def test_a_pool_or_a_setting_is_never_taken_for_dice_to_roll():
    for line in ("hit Ann poison 5d6", "set Ann defense=3d6", "rule freeze_cost=1d4"):
        with pytest.raises(Malformed):
            dice_pool(ANN, line)


def test_a_sign_is_a_change_where_the_key_cannot_be_negative():
    game = dice_pool(ANN, "set Ann hp=+5").then("Ann hp=15")
    assert game.entry.command == "set Ann hp=+5"
    game.when("set Ann hp=-3 defense=+1").then("Ann hp=12 defense=3")
    game.when("set Ann hp=-1d4 rolls 2").then("Ann hp=10")
    game.refuses("set Ann hp=-11", "below 0").refuses("set Ann defense.acid=+1", "no defense.acid")


def test_a_sign_is_part_of_the_number_where_it_can_be():
    game = lur_asko("add Kesh injury_factor=10 coins=50 coat_bonus=3 breath=1m")
    game.when("set Kesh coins=-20 coat_bonus=-2 breath=+30s")
    game.then("Kesh coins=30 coat_bonus=-2 breath=90s")


def test_a_numbered_name_is_no_comment():
    game = dice_pool("add Goblin hp=7", "add Goblin2 hp=7", "add Orc #3 hp=5  # the big one")
    game.when("combat Goblin #2 Orc #3 Goblin").then("turn=Goblin2")
    game.when("remove Goblin #2").then("Goblin hp=7", "Orc #3 hp=5")
    with pytest.raises(Refused, match="Goblin #4"):
        game.when("remove Goblin #4")


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("note door #4 is trapped", "door #4 is trapped"),
        ("note rolls of cloth # and more", "rolls of cloth # and more"),
        ('note "see ruling #3"', "see ruling #3"),
        ('note "ruling #3 "', "ruling #3 "),
        ("say door #4  isn’t “locked”", "door #4  isn’t “locked”"),
        ('say "the sign says # 1"', "the sign says # 1"),
        ('whisper "ann lee" it is door #4', "it is door #4"),
    ],
)
def test_free_text_runs_to_the_end_of_the_line(line, text):
    game = dice_pool(ANN, 'seat "Ann Lee" Ann', line)
    assert game.entry.events[0].text == text
    assert game.when(game.entry.command).entry.events[0].text == text


@pytest.mark.parametrize("verb", ["say", "whisper Bo"])
def test_the_players_are_never_read_a_comment(verb):
    with pytest.raises(Malformed, match="players would read"):
        dice_pool(ANN, "seat Bo Ann", f"{verb} the door opens # it is a mimic")


@pytest.mark.parametrize(
    "dice", ["652 vs 55", "[6,5,2] vs [5,5]", "[6, 5, 2] vs [5, 5]", "(6 5 2) vs 5 5", "652vs55"]
)
def test_dice_as_people_paste_them(dice):
    game = dice_pool(ANN, f"hit Ann slash 3 rolls {dice}").then("Ann hp=8")
    assert game.entry.command == "hit Ann slash 3 rolls 6,5,2 vs 5,5"


def test_faces_of_large_dice_do_not_run_together():
    game = dice_pool(ANN, "rule die_sides=12")
    game.refuses("hit Ann slash 2 rolls 12 vs 1,1", "1 die typed, and 2 needed")
    dice_pool(ANN).refuses("hit Ann slash 2 rolls 052 vs 55", "3 dice typed")


def test_answers_to_a_prompt():
    contest = RollRequest("Ann", None, "slash", "k", 6, (3, 2), results=(1, 3))
    for answer in ("652 55", "6,5,2 5,5", "[6, 5, 2] [5, 5]", "6 5 2 vs 5 5", "rolls 652 vs 55"):
        assert read_answer(contest, answer) == ((6, 5, 2), (5, 5))
    assert read_answer(contest, "652 auto") == ((6, 5, 2), None)
    assert read_answer(contest, "= 3") == Result(3)
    for answer in ("=0", "=4", "652", "65 255"):
        with pytest.raises(BadDice):
            read_answer(contest, answer)


@pytest.mark.parametrize(
    "typed",
    [
        'Jo "Fingers" Dunn',
        "Jo “Fingers” Dunn",
        '"Jo "Fingers" Dunn"',
        '"Jo ""Fingers"" Dunn"',
        '"Jo “Fingers” Dunn"',
        r'"Jo \"Fingers\" Dunn"',
    ],
)
def test_a_nickname_in_a_name(typed):
    game = dice_pool(ANN, f"add {typed} hp=9 defense=1")
    game.when(f"hit Ann,{typed} slash 1 by={typed} rolls =0; =1").then(f"{typed} hp=8")
    sheets = game.campaign.sheets()
    assert list(sheets["characters"]) == ["Ann", 'Jo "Fingers" Dunn']
    assert play_script(each.command for each in game.campaign.entries()).sheets() == sheets


def test_poison_with_spaces_around_its_slash():
    game = lur_asko("add Kesh injury_factor=10", "dose Kesh A40 / B20")
    game.then("Kesh points.A=40 points.B=20")


@pytest.mark.parametrize(
    ("word", "meant"),
    [
        ("fire", "burning"),
        ("Lightning", "electricity"),
        ("frost", "freezing"),
        ("cold", "freezing"),
    ],
)
def test_everyday_words_for_types(word, meant):
    game = dice_pool(ANN, f"hit Ann {word} 2 skill=1 rolls =0")
    assert game.events("attacked")[0].effect == meant


def test_a_preset_may_have_such_a_word_for_its_name():
    game = dice_pool(ANN, 'rule preset.hit.fire="slash 4"', "hit Ann fire rolls =2")
    assert game.events("attacked")[0].effect == "slash"
