"""Amending a setting or a trait gives the sheets of playing the script that way from the start."""

from contextlib import suppress
from random import Random

import pytest

from afflict import Refused, play_script
from afflict.amend import Unsettled, amend

# Each opening line has blanks, with the value that is played and the one that it is amended to.
OPENINGS = {
    "dice-pool": [
        ("ruleset dice-pool round_length={}", "6s", "10s"),
        ("seed {}", "1", "1"),
        ("rule dawn={}", "06:00", "04:30"),
        ("rule ties={}", "defender", "attacker"),
        ('rule preset.hit.bite="{}"', "pierce 3", "pierce 6"),
        ("clock day 2 {}", "08:00", "21:15"),
        ('add Ann hp={} max_hp=900 defense=2 group=party attack.axe="slash 3"', "500", "470"),
        ('add Bo hp=500 max_hp=900 defense=2 group=party attack.dart="{}"', "poison 4", "acid 5"),
        ('add Cy hp=500 max_hp=900 defense=1 group={} attack.fist="blunt 2"', "foes", "party"),
        ("add Imp hp=400 defense=1 attack.nip=bite count={}", "2", "3"),
    ],
    "lur-asko": [
        ("ruleset lur-asko round_length={}", "6s", "20s"),
        ("seed {}", "1", "1"),
        ("rule dawn={}", "06:00", "04:30"),
        ('rule half_life.A="{}"', "10 rounds", "3 rounds"),
        ("clock day 2 {}", "08:00", "21:15"),
        ("add Ann injury_factor=90 group=party coins={}", "500", "470"),
        ('add Bo injury_factor=90 group=party coins=900 attack.fang="{}"', "A5", "A3/B4"),
        ("add Cy injury_factor=90 coins=900 group={}", "foes", "party"),
        ("add Imp injury_factor=90 count={}", "2", "3"),
    ],
}
SHARED = [
    *("wait 3 rounds", "wait 1d4 rounds", "wait until dawn", "wait until 22:00", "wait 1h"),
    *("combat party Imp", "combat Ann=3 Bo=9 Imp=5", "next", "next 3", "next up", "end", "undo"),
    *("mark party blessed for=4 rounds", "mark Imp slow until=end:Ann", "unmark Ann blessed"),
    *('remind "watch" in=20 rounds', 'remind "prayers" at=dawn every=1d', "bench Imp1"),
]
OWN = {
    "dice-pool": [
        *("hit Ann by=Bo", "hit Imp by=Ann", "hit Bo nip by=Imp1", "hit party force 4"),
        *("set party hp=-7", "set Ann hp=+5", "heal party 1d4", "hit Imp freezing 4 skill=3"),
    ],
    "lur-asko": [
        *("hit Ann by=Bo", "dose party A9/C4", "dose Imp B7", "treat party A2"),
        *("set party coins=-20", "set Ann coins=+5", "resist party 50% for=5 rounds"),
    ],
}


def a_script(ruleset, seed):
    random = Random(seed)
    campaign = play_script([line.format(old) for line, old, _ in OPENINGS[ruleset]])
    lines = []
    while len(lines) < 25:
        line = random.choice(random.choice([SHARED, OWN[ruleset]]))
        if line != "undo" or campaign.view().state().entry > len(OPENINGS[ruleset]):
            with suppress(Refused):
                campaign.submit(line)
                lines.append(line)
    return campaign, lines


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("ruleset", OPENINGS)
def test_an_amended_opening_gives_the_sheets_of_the_script(ruleset, seed):
    campaign, lines = a_script(ruleset, seed)
    opening, compared = [line.format(old) for line, old, _ in OPENINGS[ruleset]], 0
    for place, (line, _, value) in enumerate(OPENINGS[ruleset]):
        edited = [*opening[:place], line.format(value), *opening[place + 1 :]]
        try:
            done = amend(campaign, place + 1, edited[place], dry_run=True)
        except Unsettled:
            with pytest.raises(Refused):
                play_script(edited + lines)
        else:
            assert done.difference.sheets[1] == play_script(edited + lines).sheets(), edited[place]
            compared += 1
    assert compared > len(opening) // 2
