import pytest

from afflict import Refused, play_script
from soak.limits import CASES, try_case

_IN_CI_THOUGH_HEAVY = ["1,000,002 events", "a line of short words", "a line of accents"]


@pytest.mark.parametrize(
    "name", [name for name, case in CASES.items() if not case.heavy] + _IN_CI_THOUGH_HEAVY
)
def test_each_limit_from_both_sides(tmp_path, name):
    assert try_case(tmp_path, name).status == (0 if CASES[name].refusal is None else 2)


@pytest.mark.parametrize("number", ["-1", "9" * 30, "9" * 5000, "1e400", "nan", "inf", "-inf", "½"])
@pytest.mark.parametrize(
    ("opening", "commands"),
    [
        (
            "ruleset dice-pool\nadd A hp=9 defense=1",
            "add B hp=N|add B hp=1 count=N|add B hp=1 defense=N|heal A N|damage A N|hit A poison N"
            "|hit A freezing 1 skill=N|wait Ns|rule round_length=Ns|rule reach=N|rule die_sides=N"
            "|hit A blunt 1 rolls N vs 1|move A 0,-N",
        ),
        (
            "ruleset lur-asko\nadd A injury_factor=9 coins=500",
            "add B injury_factor=N|dose A AN|treat A AN|resist A N%|resist A 5% for=Nh|buy A A N"
            "|hit A A1 damage=N|set A breath=Nm|rule half_life.A=Nd|rule cap=N",
        ),
    ],
    ids=["dice-pool", "lur-asko"],
)
def test_impossible_numbers_are_refused_wherever_a_number_goes(opening, commands, number):
    for command in commands.split("|"):
        campaign = play_script(opening)
        with pytest.raises(Refused):
            campaign.submit(command.replace("N", number))
        assert campaign.submit(command.replace("N", "2")).number == 3
