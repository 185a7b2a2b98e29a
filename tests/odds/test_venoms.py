"""The odds of a venom, against real play of every way that the attacks can fall, and icepool."""

from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest

from afflict import Refused, play_script
from afflict.odds import odds
from afflict.simulate import simulate

MINUTE = 60_000


def fractions(answer):
    return {key: figure.fraction for key, figure in answer.figures.items()}


def test_one_dose_by_the_rules():
    # A40 halves each minute: 40, 20, 10, 5, 2, 1.
    found = fractions(odds("A40 vs 10"))
    assert found.pop("A_peak_degree") == 4
    assert found.pop("A_lasts_ms") == 6 * MINUTE
    assert [found[f"A_degree_{n}_ms"] for n in (4, 3, 2, 1)] == [MINUTE, 0, MINUTE, MINUTE]


def test_armor_and_resistances_round_down_one_at_a_time():
    assert odds("A15 vs 1 halved=yes resist=200% cap=20").figures["A_peak_degree"].value == 14
    assert odds("A95 vs 10 species=dryad").figures["A_peak_degree"].value == 4


def played(script, types):
    """The peak degrees, the time at each degree and the death, read from the logged events."""
    peaks, times, since, dead = Counter(), Counter(), {}, False
    for entry in play_script(script).view().entries():
        for event in entry.events:
            dead = dead or event.tag == "died"
            for type_ in types:
                if event.tag == "died" or (event.tag == "degree_changed" and event.poison == type_):
                    degree, start_ms = since.get(type_, (0, 0))
                    times[type_, degree] += event.time_ms - start_ms
                    since[type_] = (0 if dead else event.after, event.time_ms)
                    peaks[type_] = max(peaks[type_], since[type_][0])
    return peaks, times, dead


@pytest.mark.parametrize(
    ("venom", "every", "breath", "rules"),
    [
        ("A25/B12", "30s", "90s", ""),
        ("A45", "1m", "2m", ""),
        ("A95", "2m", "2m", ""),
        ("A30/B15", "45s", "1m", "statuses.B.3=breathless half_life.B=1m cap=5"),
    ],
)
def test_it_agrees_with_real_play_of_every_series_of_hits(venom, every, breath, rules):
    types, expected = [part[0] for part in venom.split("/")], Counter()
    for wounds in product((0, 1), repeat=4):
        chance = Fraction(3, 5) ** sum(wounds) * Fraction(2, 5) ** wounds.count(0)
        hits = "".join(f"hit Kesh {venom} damage={each}\nwait {every}\n" for each in wounds)
        cast = f"ruleset lur-asko {rules}\nadd Kesh injury_factor=10 breath={breath}\n"
        peaks, times, dead = played(f"{cast}{hits}wait 30d", types)
        expected["death_chance"] += chance * dead
        for type_ in types:
            expected[f"{type_}_peak_degree"] += chance * peaks[type_]
        for (type_, degree), time_ms in times.items():
            expected[f"{type_}_degree_{degree}_ms"] += chance * time_ms
    question = f"{venom} vs 10 hits=4 chance=60% every={every} breath={breath} {rules}"
    found = {key: value for key, value in fractions(odds(question)).items() if "lasts" not in key}
    assert found == {key: expected[key] for key in found}
    assert {key for key, value in expected.items() if value and "_0_" not in key} <= found.keys()
    assert 0 < found["death_chance"] < 1


def test_the_peak_agrees_with_icepool():
    def attack(points, age, peak, wounds):
        if wounds:
            points, age = min(points + 15, 100), 0
        peak = max(peak, points // 10)
        return (points // 2, 0, peak) if age == 2 else (points, age + 1, peak)

    states = icepool.Die([(0, 0, 0)])
    for _ in range(8):
        states = icepool.map(
            lambda state, wounds: attack(*state, wounds), states, icepool.coin(2, 5)
        )
    peak = states.marginals[2]
    found = odds("A15 vs 10 hits=8 chance=40% every=20s").distributions["A_peak_degree"]
    assert {each.value: each.fraction for each in found.outcomes} == {
        value: peak.probability(value) for value in peak
    }


def test_it_agrees_with_simulate():
    # The coating succeeds on 8 of 20 faces, and only then does the hit carry poison.
    script = """ruleset lur-asko
        add Di injury_factor=5 int=8 coins=50 proficient=yes
        add Rat injury_factor=2 breath=30s
        give Di dagger kind=melee
        buy Di A
        coat Di dagger A
        hit Rat by=Di with=dagger
        wait 1h"""
    dead = simulate(script, 1500).characters["Rat"]["dead"].mean
    exact = odds("A10 vs 2 chance=40% breath=30s").figures["death_chance"].value
    assert dead == pytest.approx(exact, abs=0.05)


def test_a_name_brings_its_traits_and_a_range_gives_a_table():
    view = play_script("ruleset lur-asko\nadd Willow injury_factor=4 species=dryad").view()
    assert odds("A40 vs Willow", view=view).figures["A_peak_degree"].value == 5
    table = odds("B40 vs 10-20")
    assert [row.figures["B_peak_degree"].value for row in table.rows] == [
        40 // n for n in range(10, 21)
    ]
    assert any("30m" in line.text for line in table.lines())


@pytest.mark.parametrize(
    ("question", "says"),
    [
        ("A40", "VENOM vs INJURY_FACTOR"),
        ("D40 vs 10", "type of poison"),
        ("A40 vs 10 chance=150%", "0% to 100%"),
        ("A40 vs 10 kind=arrow", "not for this question"),
        ("coat 12 hits=2", "not for this question"),
    ],
)
def test_bad_questions(question, says):
    with pytest.raises(Refused, match=says):
        odds(question)
