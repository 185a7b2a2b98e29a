"""`why` accounts for the whole value: its steps lead from a stated start to where it stands."""

from contextlib import suppress
from itertools import pairwise
from random import Random

import pytest

from afflict import Refused, play_script
from afflict.engine.sheets import flattened
from afflict.why import search, why

GAMES = {
    "dice-pool": (
        "add {} hp=200 defense=2",
        ["hit {} poison 5", "hit {} disease 3", "hit {} freezing 4 skill=2", "heal {} 1d6"],
        ["hp", "max_hp", "poison", "actions.combat"],
    ),
    "lur-asko": (
        "add {} injury_factor=9",
        ["dose {} A11", "hit {} B7/C9 damage=2", "treat {} A3", "set {} injury_factor=+1"],
        ["points.A", "degree.C", "statuses", "damage"],
    ),
    "d20": (
        "add {} hp=400 save.con=2",
        ["expose {} wyvern-poison", "expose {} pale-tincture", "expose {} torpor", "heal {} 9"],
        ["hp", "conditions", "afflictions"],
    ),
}
SHARED = [
    *("mark {} blessed for=1m", "unmark {} blessed", "combat Ann Bo", "next", "next 2", "end"),
    *("wait 18s", "wait 1d", "undo", "undo", "redo", "note nothing"),
]


def a_game(ruleset, seed):
    random, (add, own, _) = Random(seed), GAMES[ruleset]
    campaign = play_script([f"ruleset {ruleset}", f"seed {seed}", *map(add.format, ("Ann", "Bo"))])
    while campaign.head < 120:
        line = random.choice(random.choice([own, SHARED])).format(random.choice(["Ann", "Bo"]))
        if line != "undo" or campaign.view().state().entry > 4:
            with suppress(Refused):
                campaign.submit(line)
    return campaign


def values_after(view, key):
    """Ann's value after each entry in effect, by a plain stack."""
    done, undone = [], []
    for entry in view.entries(3):
        if entry.command == "undo":
            undone.append(done.pop())
        else:
            done.append(undone.pop() if entry.command == "redo" else entry.number)
    return {n: flattened(view.sheets(n)["characters"]["Ann"])[key] for n in done}


@pytest.mark.parametrize("reach", [400, 6], ids=["near", "far"])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("ruleset", GAMES)
def test_the_steps_lead_from_entering_play_to_the_value(ruleset, seed, reach, monkeypatch):
    monkeypatch.setattr(search, "RECENT_ENTRIES", reach)
    monkeypatch.setattr(search, "ENTRIES_AT_ONCE", reach // 2)
    campaign = a_game(ruleset, seed)
    for key in (*GAMES[ruleset][2], "marks"):
        truth = values_after(campaign.view(), key)
        for player in (False, True):
            explanation = why(campaign.view(player=player), "Ann", key)
            steps = [step for step in explanation.steps if step.role in ("change", "summary")]
            assert (steps[0].entry, steps[0].command[:7]) == (3, "add Ann")
            assert all(later.before == step.value for step, later in pairwise(steps))
            assert steps[-1].value == explanation.value == truth[max(truth)]
            told = {step.entry: step.value for step in steps if step.role == "change"}
            assert all(truth[number] == value for number, value in told.items() if number > 3)
            moved = {n for (_, was), (n, now) in pairwise(truth.items()) if was != now}
            assert {n for n in moved if n >= explanation.looked_back_to} <= told.keys()
            assert moved <= told.keys() or not explanation.complete
            assert {step.entry for step in explanation.steps if step.command} <= truth.keys()
            assert not any(" Bo" in step.command and "combat" not in step.command for step in steps)


def told(campaign, name, key):
    return "\n".join(line.text for line in why(campaign.view(), name, key).lines())


def entries(campaign, name, key):
    return sorted({step.entry for step in why(campaign.view(), name, key).steps if step.command})


JOHN = "ruleset dice-pool\nadd John hp=90 defense=1 at=0,0\nadd Far hp=90 defense=1 at=90,0\n"
HIT = "hit John blunt 1 rolls 6 vs 1\n"


def test_changes_that_are_left_out_are_summed_up():
    text = told(play_script(JOHN + HIT * 20), "John", "hp")
    assert "left out here: they take it from 90 to 82." in text
    assert text.count("takes 1 damage") == 12


def test_hits_far_apart_are_all_found():
    campaign = play_script(JOHN + (HIT + "note nothing\n" * 700) * 3)
    assert entries(campaign, "John", "hp") == [2, 4, 705, 1406]


def test_a_value_that_never_changed_is_not_sought_through_the_whole_log(entries_read):
    campaign = play_script(JOHN + "damage John 1\nheal John 1\n" * 3000)
    entries_read.clear()
    assert "It is 90 both before and after entries 3 to 5603" in told(campaign, "John", "max_hp")
    assert sum(entries_read) < 1500


def test_what_could_not_have_touched_it_is_not_listed():
    far_off = """give Far cloak flammable
hit Far burning 1 rolls 6 vs 1
hit Far electricity 2 rolls 6,6 vs 1
hit John disease 1 rolls 6 vs 1
wait 1d rolls 1 vs 6
"""
    assert entries(play_script(JOHN + far_off), "John", "hp") == [2, 7]


def test_a_status_is_traced_to_the_poison_that_brought_it():
    campaign = play_script(
        "ruleset lur-asko\nadd Kesh injury_factor=10\ndose Kesh C15\ndose Kesh A20\ndose Kesh A20"
    )
    assert entries(campaign, "Kesh", "statuses")[-2:] == [4, 5]


def test_a_called_result_is_marked():
    text = told(play_script(JOHN + "hit John blunt 4 rolls =3"), "John", "hp")
    assert "Dice: =3 (typed as a result, with no faces given)." in text


def test_dice_in_an_amount_are_told():
    campaign = play_script(JOHN + "damage John 2d4 rolls 3,1\nadd Wolf hp=2d8 rolls 5,6")
    assert "Dice: 3,1 (typed)." in told(campaign, "John", "hp")
    assert "Dice: 5,6 (typed)." in told(campaign, "Wolf", "hp")


def test_steps_are_dated_by_the_round_or_by_the_day():
    campaign = play_script(f"{JOHN}clock day 3 08:00\n{HIT}combat John Far\nnext 2\n{HIT}")
    steps = why(campaign.view(), "John", "hp").steps
    whens = [step.when for step in steps if step.role == "change"]
    assert whens == ["day 1 00:00", "day 3 08:00", "round 2"]


def test_what_is_left_out_is_said_before_any_value_from_within_it():
    script = "ruleset dice-pool\nseed 4\nadd Jo hp=900 defense=1\n"
    found = why(play_script(script + "hit Jo poison 4\nwait 1m\n" * 60).view(), "Jo", "hp")
    summary = next(step for step in found.steps if step.role == "summary")
    assert found.steps[found.steps.index(summary) - 1].role == "cause"
    text = "\n".join(line.text for line in found.lines())
    assert text.index("take it from 900") < text.index("Jo takes")
