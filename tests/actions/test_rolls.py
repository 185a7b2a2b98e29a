"""Rolls that wait for dice from several people."""

import pickle

import pytest

from afflict.actions import Asker, Dispatcher, Question, Reply

GM, ANN, BOB = Asker(), Asker.of(seat="Ann"), Asker.of(seat="Bob")


def answer(table, asker, text):
    (question,) = table.questions(asker)
    return table.answer(asker, question.id, text)


def last(table):
    return table.campaign.history.entry(table.campaign.head)


def test_nothing_is_written_until_every_seat_has_rolled(fight):
    table = fight()
    head = table.campaign.head
    asked = table.handle(GM, "hit John,Mira blunt 2 by=Ogre")
    assert asked.waiting_for == ("GM", "Ann")
    assert table.questions(BOB) == []
    assert answer(table, ANN, "111").prompt == "Waiting for dice from the GM."
    assert answer(table, GM, "65").waiting_for == ("GM", "Bob")
    assert table.questions(ANN) == []
    assert answer(table, GM, "44").waiting_for == ("Bob",)
    assert table.campaign.head == head
    assert isinstance(answer(table, BOB, "5 1"), Reply)
    assert last(table).command == "hit John,Mira blunt 2 by=Ogre rolls 6,5 vs 1,1,1; 4,4 vs 5,1"


@pytest.mark.parametrize(
    ("typed", "logged"),
    [("65 111", "6,5 vs 1,1,1"), ("[6, 5] vs [1, 1, 1]", "6,5 vs 1,1,1"), ("=2", "=2")],
)
def test_the_gm_answers_in_a_players_place(fight, typed, logged):
    table = fight()
    table.handle(GM, "hit John blunt 2")
    answer(table, GM, typed)
    assert last(table).command == f"hit John blunt 2 rolls {logged}"


@pytest.mark.parametrize("typed", ["vs 55", "… vs 5, 5"])
def test_the_defense_may_come_in_before_the_attack(fight, typed):
    table = fight()
    table.handle(ANN, "hit Ogre")
    assert answer(table, ANN, typed).kind == "forbidden"
    assert answer(table, GM, typed).waiting_for == ("Ann",)
    answer(table, ANN, "6521")
    assert last(table).command == "hit Ogre sword rolls 6,5,2,1 vs 5,5"


def test_a_pool_that_is_in_is_never_replaced(fight):
    table = fight()
    table.handle(GM, "hit John blunt 2")
    answer(table, ANN, "321")
    assert [answer(table, GM, text).kind for text in ("=2", "65 111")] == ["bad_dice"] * 2
    answer(table, GM, "auto rest")
    assert last(table).command.startswith("hit John blunt 2 rolls auto vs 3,2,1")


@pytest.mark.parametrize("typed", ["65 vs 111", "=0", "back", "cancel", "111; 6 vs 1"])
def test_a_seat_answers_only_for_its_own_pool(fight, typed):
    table = fight()
    before = table.handle(GM, "hit John blunt 2")
    assert answer(table, ANN, typed).kind == "forbidden"
    assert table.answer(BOB, before.id, "65").kind == "stale_head"
    assert table.questions(GM) == [before]


def test_a_seats_auto_rest_leaves_the_others_to_be_asked(fight):
    table = fight()
    table.handle(ANN, "hit Mira,Ogre sword")
    assert answer(table, ANN, "auto rest").waiting_for == ("Bob",)
    assert answer(table, BOB, "11").waiting_for == ("GM",)
    answer(table, GM, "22")
    assert last(table).command == "hit Mira,Ogre sword rolls auto vs 1,1; auto vs 2,2"


def test_an_answer_that_is_sent_twice_does_not_reach_the_next_roll(fight):
    table = fight()
    first = table.handle(GM, "hit Ogre,Shade blunt 1")
    second = table.answer(GM, first.id, "auto")
    assert table.answer(GM, first.id, "auto") == second
    assert table.answer(GM, first.id, "=1").kind == "stale_head"
    done = table.answer(GM, second.id, "=1")
    assert table.answer(GM, second.id, "=1") == done
    assert done.entry.number == table.campaign.head


def test_back_takes_back_a_side_and_then_a_roll(fight):
    table = fight()
    table.handle(GM, "hit Ogre,Shade blunt 2 rolls 65 vs 11")
    answer(table, GM, "43")
    assert answer(table, GM, "back").draft == "4,3"
    again = answer(table, GM, "back")
    assert (again.draft, again.roll.who) == ("6,5 vs 1,1", "Ogre")
    assert "first roll" in answer(table, GM, "back").message
    answer(table, GM, "=0; =1")
    assert last(table).command == "hit Ogre,Shade blunt 2 rolls =0; =1"


def test_dice_are_never_dropped_in_silence(fight):
    table = fight()
    table.handle(GM, "hit Ogre,Shade blunt 2 rolls 65 vs 11")
    assert "6,5 vs 1,1" in answer(table, GM, "cancel").message
    table.handle(GM, "hit Ogre,Shade blunt 2 rolls 65 vs 11")
    table.campaign.submit("set Ogre defense=3")
    again = answer(table, GM, "=1")
    assert "6,5 vs 1,1" in again.text and again.roll.who == "Ogre"
    answer(table, GM, "=0")
    assert last(table).command == "hit Ogre,Shade blunt 2 rolls =0; =1"


def test_a_roll_follows_neither_a_switch_nor_a_new_turn(fight):
    table = fight()
    table.handle(GM, "branch other")
    table.handle(GM, "hit Ogre")
    table.handle(GM, "switch other")
    assert answer(table, GM, "=3").kind == "stale_head"
    table.handle(GM, "switch main")
    table.campaign.submit("next")
    refusal = answer(table, GM, "=3")
    assert (refusal.kind, "=3" in refusal.message) == ("cancelled", True)
    assert (last(table).command, table.questions(GM)) == ("next", [])


def test_a_seat_is_not_held_up_once_its_turn_has_passed(fight):
    table = fight()
    table.handle(ANN, "hit Ogre")
    answer(table, ANN, "6543")
    assert "6,5,4,3" in table.handle(GM, "next 3").text
    assert table.questions(ANN) == []
    assert isinstance(table.handle(ANN, "next"), Reply)


@pytest.mark.parametrize("line", ["hit John poison 2 secret=yes", "hit Shade blunt 2 by=John"])
def test_a_secret_roll_is_asked_of_the_gm_alone(fight, line):
    table = fight()
    assert table.handle(GM, line).waiting_for == ("GM",)
    assert table.questions(ANN) == []


def test_a_seat_learns_nothing_of_a_hidden_attacker(fight):
    def seen(dice):
        table = fight()
        table.handle(GM, f"hit John blunt {dice} by=Shade")
        (question,) = table.questions(ANN)
        return question.prompt, question.roll, question.command, answer(table, ANN, "1").message

    assert seen(2) == seen(5)
    assert "Shade" not in str(seen(2))


def test_open_questions_cross_to_another_process(fight):
    table = fight()
    asked = table.handle(ANN, "h og", short_forms=True, request_id="1")
    elsewhere = Dispatcher(table.campaign, memory=pickle.loads(pickle.dumps(table.memory)))
    assert isinstance(asked, Question)
    assert elsewhere.handle(ANN, "h og", short_forms=True, request_id="1") == asked
    assert elsewhere.handle(ANN, "hit Mira", request_id="1").kind == "request_conflict"
    answer(elsewhere, ANN, "6666")
    answer(elsewhere, GM, "11")
    assert table.campaign.sheets()["characters"]["Ogre"]["hp"] == 55
