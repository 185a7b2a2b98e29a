"""A GM edits the players' export by hand, in a game that withholds something."""

import pytest
from player_exports import first, forged_by_hand, lines_of, saved

from afflict import play_script
from afflict.audit.players_check import check_view
from afflict.audit.verify import verify

GAME = """\
ruleset dice-pool
note This explains nothing.
add John hp=90 defense=2
seal
hit John poison 3 rolls 6,6,6 vs 1,1
wait 6s rolls 6,6,1 vs 2,2
hit John slash 4
say Hello.
undo
seal
"""


@pytest.fixture
def lines(tmp_path):
    play_script(GAME, tmp_path / "game.afflict").close()
    return lines_of(tmp_path / "game.afflict")


def changing(tag, **fields):
    return lambda line: first(line["events"], tag).update(fields)


def dropping(tag):
    return lambda line: line["events"].remove(first(line["events"], tag))


def rolling(**fields):
    return lambda line: first(line["events"], "contest")["dice"].update(fields)


@pytest.mark.parametrize(
    ("number", "change"),
    [
        (3, changing("added", traits={"hp": 90, "max_hp": 90, "defense.default": 1})),
        (5, changing("stack_added", dice=9)),
        (5, changing("timer_set", due_ms=1)),
        (5, dropping("stack_added")),
        (6, changing("stack_kept", after=1)),
        (6, changing("waited", passed_ms=7000)),
        (6, dropping("contest")),
        (7, rolling(key="")),
        (7, lambda line: line.update(unseen_pools=[[1, 0]])),
        (8, changing("said", text="Goodbye.")),
        (9, dropping("undone")),
    ],
)
def test_a_note_does_not_excuse_a_forged_result(tmp_path, lines, number, change):
    verdict = verify(saved(tmp_path / "x.jsonl", forged_by_hand(lines, number, change)))
    assert [fault.entry for fault in verdict.faults] == [number]


@pytest.mark.parametrize(("key", "value"), [("poison", []), ("down", True), ("actions", {})])
def test_a_note_does_not_excuse_a_forged_sheet(tmp_path, lines, key, value):
    lines[-1]["sheets"]["John"][key] = value
    assert "sheet of John" in verify(saved(tmp_path / "x.jsonl", lines)).faults[0].problem


def test_a_kept_export_pins_which_dice_were_seeded(tmp_path, lines):
    kept = saved(tmp_path / "kept.jsonl", lines)
    forged = forged_by_hand(lines, 7, rolling(typed=[True, True]))
    assert verify(saved(tmp_path / "x.jsonl", forged), kept=kept).faults[0].entry == 7


@pytest.mark.parametrize(
    "script",
    [
        "ruleset d20\nadd Jo hp=30\nexpose Jo pale-tincture secret=yes rolls 1; 3\nheal Jo 5\n"
        "damage Jo 4\nheal Jo 9",
        "ruleset d20\nadd Jo hp=30\nexpose Jo sewer-plague secret=yes rolls 1\n"
        "expose Jo sewer-plague rolls 1",
        "ruleset d20\nadd Jo hp=9\nadd A hp=9 hidden=yes\nadd B hp=9 hidden=yes\ncombat A B\n"
        "next\nend\nwait 1m\nrest Jo",
        "ruleset lur-asko\nadd A injury_factor=10\nadd B injury_factor=10\ndose A C30\n"
        "dose B C30\ndose A C9 secret=yes\nwait 2d",
    ],
)
def test_honest_secrets_are_not_accused(script):
    verdict = check_view(play_script(script).view(player=True))
    assert (verdict.faults, verdict.caveats) == ((), ())
