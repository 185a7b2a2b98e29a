import pytest

from afflict.actions import Asker, Refusal, writes
from afflict.actions.action import read_arguments
from afflict.actions.catalogue import ACTIONS, Manner

GM = Asker()


def test_short_forms_work_only_where_they_are_asked_for(fight):
    table = fight()
    assert table.handle(GM, "h og rolls =2").kind == "malformed"
    assert table.handle(GM, "h og rolls =2", short_forms=True).entry.command == "hit Ogre rolls =2"
    assert "hp 57/59" in table.handle(GM, "sh og", short_forms=True).text
    assert "branch, branches" in table.handle(GM, "bra x", short_forms=True).message


@pytest.mark.parametrize("line", ["next", "branch b", "amend 10 --drop", "switch other"])
def test_a_write_is_tied_to_its_request_its_branch_and_its_head(fight, line):
    table = fight()
    table.handle(GM, "branch other")
    head = table.campaign.head
    assert table.handle(GM, line, expected_head=head - 1).kind == "stale_head"
    assert table.handle(GM, line, expected_branch="other").kind == "stale_head"
    tied = {"request_id": "r", "expected_head": head, "expected_branch": "main"}
    first = table.handle(GM, line, **tied)
    tip = table.campaign.tip
    assert table.handle(GM, line, **tied).data() == first.data()
    assert table.campaign.tip == tip
    assert table.handle(GM, "note other", request_id="r").kind == "request_conflict"


def test_without_asking_a_missing_roll_is_a_refusal(fight):
    table = fight()
    refusal = table.handle(GM, "hit Ogre", ask=False)
    assert (refusal.kind, refusal.roll.pools, table.questions(GM)) == ("roll_needed", (4, 2), [])


def test_a_conflict_is_a_question(fight):
    table = fight("hit Ogre rolls 6666 vs 11")
    asked = table.handle(GM, "amend 11 set Ogre defense=1 --insert --as fair")
    assert [each.id for each in asked.conflicts] == ["11.1"]
    assert isinstance(table.answer(GM, asked.id, "1 vs"), Refusal)
    assert table.answer(GM, asked.id, "keep").value.branch == "fair"
    assert table.questions(GM) == []


@pytest.mark.parametrize("line", ["load x.csv", "export -o x.csv", "rule file=x.toml"])
def test_no_file_is_touched_without_a_folder(fight, line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "x.toml").write_text('ties = "attacker"')
    assert "file" in fight().handle(GM, line).message
    assert [each.name for each in tmp_path.iterdir()] == ["x.toml"]


def test_the_gm_looks_through_a_seats_eyes(fight):
    table = fight("whisper Ann psst")
    assert "psst" in table.handle(GM, "last --seat Ann").text
    assert "psst" not in table.handle(GM, "last --seat Bob").text


def test_every_example_of_an_action_is_well_formed():
    for verb, action in ACTIONS.items():
        for example in action.examples:
            assert action.of(read_arguments(example.removeprefix(verb), action, Manner))


def test_writes_are_known_beforehand(fight):
    ruleset = fight().campaign.ruleset
    lines = ["h og", "am 3 --drop", "load x", "why J hp", "expect round=1", "nonsense", ""]
    assert [line for line in lines if writes(line, ruleset)] == lines[:3]


@pytest.mark.parametrize("line", ["damage John 5", "undo", "branch b", "backup copy.afflict"])
def test_an_asker_who_is_a_player_may_only_read(fight, tmp_path, line):
    table, player = fight(folder=tmp_path), Asker.of(player=True)
    assert table.handle(player, line).kind == "forbidden"
    shown = table.handle(player, "show").text
    assert "John" in shown and "Shade" not in shown


def test_a_forecast_takes_a_group_without_its_hidden_members(fight):
    table = fight("mark Ogre,Shade,John prone")
    assert list(table.handle(GM, "forecast foes").value.characters) == ["Ogre", "Shade"]
    assert list(table.handle(Asker.of(player=True), "forecast foes").value.characters) == ["Ogre"]
