"""Exact odds against brute force, icepool and counts made by hand."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import icepool
import pytest

from afflict.odds import odds
from afflict.rulesets.dice_pool.contest import successes


def chances(question, key="damage"):
    return {each.value: each.fraction for each in odds(question).distributions[key].outcomes}


def exact(question, key):
    return odds(question).figures[key].fraction


def as_chances(die):
    return {value: Fraction(ways, die.denominator()) for value, ways in die.items() if ways}


@cache
def contest(attack, defense, beats=">"):
    if not defense:
        return icepool.Die([attack])
    return icepool.d6.pool(attack).sort_pair(beats, icepool.d6.pool(defense), extra="keep").size()


@cache
def chain(dice, defense, hp):
    """Damage and rolls, by icepool's own Markov chain."""

    def roll(taken, size, rolls):
        if not size or taken >= hp:
            return taken, 0, rolls
        return contest(size, defense).map(lambda score: (min(taken + score, hp), score, rolls + 1))

    return icepool.Die([(0, dice, 0)]).map(roll, star=True, repeat=hp + 1)


@pytest.mark.parametrize(
    ("question", "first", "counts"),
    [
        ("3 vs 3", 0, [17871, 12348, 10017, 6420]),
        ("5 vs 3", 2, [269541, 371850, 485280, 552945]),
        ("1 vs 1", 0, [21, 15]),
        ("1 vs 3", 0, [1071, 225]),
    ],
)
def test_known_counts(question, first, counts):
    wanted = {value: Fraction(count, sum(counts)) for value, count in enumerate(counts, first)}
    assert chances(f"pierce {question}") == wanted


def test_known_means():
    assert chances("slash 2 vs 2")[0] == Fraction(581, 1296)
    assert round(odds("poison 5 vs 3").mean_damage, 2) == 8.10
    assert round(odds("acid 13 vs 3").mean_damage, 2) == 109.10


@pytest.mark.parametrize("ties", ["defender", "attacker"])
@pytest.mark.parametrize("sides", [2, 3])
def test_every_small_contest_is_what_the_rule_counts(ties, sides):
    for attack, defense in product(range(1, 5), range(5)):
        throws = list(product(range(sides), repeat=attack + defense))
        counts = Counter(successes(t[:attack], t[attack:], ties == "attacker") for t in throws)
        found = chances(f"force {attack} vs {defense} ties={ties} die_sides={sides}")
        assert found == {score: Fraction(ways, len(throws)) for score, ways in counts.items()}


@pytest.mark.parametrize(("attack", "defense"), [(13, 8), (4, 9), (7, 7), (25, 2)])
def test_contests_equal_icepool(attack, defense):
    assert chances(f"pierce {attack} vs {defense}") == as_chances(contest(attack, defense))


@pytest.mark.parametrize(("dice", "defense", "hp"), [(13, 3, 30), (3, 4, 9), (5, 1, 1), (2, 0, 7)])
def test_chains_equal_icepool(dice, defense, hp):
    answer, theirs = odds(f"poison {dice} vs {defense}", hp=hp), chain(dice, defense, hp)
    damage, rolls = theirs.marginals[0], theirs.marginals[2]
    assert chances(answer.question) == as_chances(damage)
    assert Fraction(answer.mean_damage_exact) == damage.mean()
    assert answer.figures["down_chance"].fraction == damage.probability(hp)
    assert answer.figures["mean_rounds"].fraction == rolls.mean() - 1
    for each in answer.distributions["rounds"].outcomes:
        wanted = rolls.probability(">=" if each.or_more else "==", each.value + 1)
        assert each.chance == pytest.approx(float(wanted))


def test_an_unlimited_chain_equals_icepools_time_to_absorption():
    rolls = icepool.mean_time_to_absorb(lambda size: contest(size, 3) if size else 0, 6)
    assert exact("poison 6 vs 3", "mean_rounds") == rolls - 1
    # One die against one goes on with a chance of 15/36, for one damage each time.
    assert exact("poison 1 vs 1", "mean_damage") == Fraction(15, 21)


def test_a_tables_rows_are_the_single_answers():
    rows = odds("poison 2-6 vs 0-4 ties=attacker", hp=12).rows
    assert len(rows) == 25
    for row in rows:
        single = odds("poison {attack} vs {defense} ties=attacker".format(**row.given), hp=12)
        assert row.figures == single.figures


def test_venom_needs_a_wound():
    def venom(bite):
        return bite + chain(5, 3, 12 - bite).marginals[0] if bite else 0

    wanted = contest(3, 4).map(venom)
    assert chances("pierce 3 vs 4 poison 5 vs 3 hp=12") == as_chances(wanted)
    wounded = 1 - contest(2, 3).probability(0)
    whole = contest(2, 3).mean() + wounded * exact("poison 5 vs 3", "mean_damage")
    assert exact("pierce 2 poison 5 vs 3", "mean_damage") == whole


def test_a_freeze_is_not_rolled_as_it_runs_out():
    def roll(size, rounds):
        return contest(size, 3).map(lambda score: (score, rounds + 1)) if size else (0, rounds)

    wanted = contest(4, 3).map(lambda size: (size, 0)).map(roll, star=True, repeat=3).marginals[1]
    assert chances("freezing 4 vs 3 skill=3", "rounds") == as_chances(wanted)
    assert exact("freezing 4 vs 3", "mean_damage") == contest(4, 3).mean()
    assert exact("freezing 4 vs 3", "mean_rounds") == exact("poison 4 vs 3", "mean_rounds")


def test_an_infection_keeps_its_dice():
    def day(size, lost):
        if not size or lost >= 7:
            return size, lost
        return contest(size, 2).map(lambda score: (size, min(lost + 2, 7)) if score else (0, lost))

    wanted = contest(3, 2).map(lambda size: (size, 0)).map(day, star=True, repeat=5).marginals[1]
    question = "disease 3 vs 2 days=10 hp=7 disease_loss=2 disease_interval=2d"
    assert chances(question, "max_hp_loss") == as_chances(wanted)
    assert exact(question, "down_chance") == wanted.probability(7)
    assert exact(question, "unbeatable_chance") == contest(3, 2).probability(3)


@pytest.mark.parametrize("hp", [1, 3, 4])
def test_those_whom_the_hit_fells_keep_the_infection(hp):
    def day(size):
        return contest(size, 3).map(lambda score: size * bool(score)) if 0 < size < hp else size

    question, hit = f"disease 4 vs 3 days=2 hp={hp}", contest(4, 3)
    assert exact(question, "unbeatable_chance") == hit.probability(4)
    assert exact(question, "infected_chance") == hit.map(day, repeat=2).probability(">", 0)
    assert odds(question).never_ends


def test_an_infection_that_always_fells_is_always_kept():
    answer = odds("disease 5 vs 1 hp=4")
    assert answer.figures["infected_chance"].fraction == 1
    assert answer.figures["unbeatable_chance"].fraction == 1
    assert answer.figures["mean_max_hp_loss"].fraction == 0
    assert answer.never_ends
    assert odds("freezing 5 vs 0 hp=4").never_ends


def test_coating():
    # TN 8 on a d20: 1 to 8 coat, 1 to 3 keep the container, and 18 to 20 miss by 10.
    figures = {key: figure.fraction for key, figure in odds("coat 8").figures.items()}
    assert figures == {
        "coated_chance": Fraction(8, 20),
        "kept_chance": Fraction(3, 20),
        "mishap_chance": Fraction(3, 20),
        "mean_cost": Fraction(50 * 17, 20),
        "mean_attempts": Fraction(20, 8),
        "mean_total_cost": Fraction(50 * 17, 8),
    }
    assert exact("coat 8 kind=arrow", "coated_chance") == Fraction(8, 12)
    assert exact("coat 10 modifier=-2 proficient=yes", "mishap_chance") == 0
    assert exact("coat 8 proficient=yes types=2 price=10", "mean_cost") == 17


@pytest.mark.parametrize("fell", [1, 50, 90, 100])
def test_the_fewest_dice_that_fell(fell):
    down = (chain(dice, 2, 8).marginals[0].probability(8) for dice in range(1, 11))
    least = next(dice for dice, chance in enumerate(down, 1) if chance >= Fraction(fell, 100))
    assert exact(f"poison vs 2 hp=8 fell={fell}%", "dice_needed") == least


def test_no_venom_is_enough_where_the_bite_mostly_fails():
    assert odds("pierce 1 poison ? vs 3 hp=5").figures["dice_needed"].value is None


def test_vast_hit_points_fall_back_on_floating_point():
    answer = odds("poison 13 vs 3", hp=1_000_000)
    assert answer.mean_damage_exact is None
    assert answer.mean_damage == pytest.approx(odds("poison 13 vs 3").mean_damage)
    assert "floating point" in answer.notes[0]


def test_a_fraction_may_be_longer_than_python_would_print():
    answer = odds("poison 100 vs 50")
    assert len(answer.mean_damage_exact) > 2 * 4300
    assert float(answer.figures["mean_damage"].fraction) == answer.mean_damage
    outcomes = answer.distributions["damage"].outcomes
    assert sum(o.value * o.chance for o in outcomes) == pytest.approx(answer.mean_damage, abs=0.01)
