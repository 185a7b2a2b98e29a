"""The odds of d20 afflictions: against the rules by hand, icepool, and simulated real play."""

import json
from fractions import Fraction
from math import sqrt

import icepool
import pytest
from click.testing import CliRunner
from icepool import d

from afflict import LimitExceeded, Refused, play_script
from afflict.forecast import forecast
from afflict.odds import odds
from afflict.simulate import simulate
from afflict.terminal.cli import afflict

HOUR, DAY = 3_600_000, 86_400_000
RUNS = 1200

MADE_UP = {
    "staged": "{dc=14, critical=10, naturals=true, lasts='5 rounds', repeat={when='stage end'}, "
    "stage=[{damage='1d4 poison', lasts='1 round'}, {damage='1d6+1 poison', lasts='1d2 rounds'}, "
    "{damage='2d4-3 poison', exhaustion=2, lasts='1 round'}]}",
    "endless-stages": "{dc=12, repeat={when='1h'}, "
    "stage=[{}, {damage='1d4 poison'}, {damage='1d6 poison', exhaustion=1}]}",
    "acid": "{save='dex', dc=15, toll={when='turn start', damage='1d4 acid'}, "
    "repeat={when='turn end', successes=2}}",
    "numbing": "{save='dex', dc=15, lasts='3 rounds', bad_failure={by=5, conditions=['paralyzed']},"
    " repeat={when='turn end', successes=1, failure={damage='1d4 cold'}}}",
    "night-sweats": "{dc=13, onset='1d3 days', exhaustion=2, "
    "repeat={when='rest', successes=2, failure={damage='3d8 necrotic', exhaustion=2}}}",
    "ague": "{dc=12, onset='2d6 hours', lasts='3d', toll={when='dusk', damage='1d6 cold'}, "
    "repeat={when='1d2 days', successes=1}}",
}


def rules(name):
    return f'affliction.{name}="{MADE_UP[name]}"' if name in MADE_UP else ""


def chances(answer, key):
    return {each.value: each.fraction for each in answer.distributions[key].outcomes}


def as_chances(die):
    return {value: die.probability(value) for value in die if die.quantity(value)}


def figure(answer, key):
    return answer.figures[key].fraction


def test_half_damage_with_advantage_and_resistance_agrees_with_icepool():
    save = d(20).highest(2) + 3 >= 14
    damage = (save.if_else((7 @ d(6)) // 2, 7 @ d(6)) // 2).clip(max_outcome=12)
    answer = odds("wyvern-poison vs +3 advantage resist=poison hp=12")
    assert chances(answer, "damage") == as_chances(damage)
    assert figure(answer, "mean_damage") == damage.mean()
    assert figure(answer, "down_chance") == damage.probability(12)
    assert figure(answer, "catch_chance") == save.probability(False) == Fraction(1, 4)


def test_repeated_saves_agree_with_icepool():
    saved = d(20) + 1 >= 13

    def turn(successes, taken):
        if successes == 3 or taken == 20:
            return successes, taken
        hurt = d(6).map(lambda roll: (successes, min(taken + roll, 20)))
        return saved.if_else((successes + 1, taken), hurt)

    caught = (3 @ d(6)).map(lambda roll: (0, roll))
    damage = saved.if_else(0, caught.map(turn, star=True, repeat="inf").marginals[1])
    assert chances(odds("burnt-othur-fumes vs 1 hp=20"), "damage") == as_chances(damage)


def test_with_no_limit_of_hit_points_the_means_are_the_negative_binomials():
    answer, fails = odds("pale-tincture vs 0"), Fraction(15, 20)
    assert figure(answer, "mean_duration_ms") == 7 / (1 - fails) * DAY
    assert figure(answer, "mean_damage") == fails * Fraction(7, 2) * (1 + 7 * fails / (1 - fails))
    assert chances(answer, "duration_ms")[7 * DAY] == (1 - fails) ** 7
    for key in ("damage", "duration_ms"):
        assert sum(chances(answer, key).values()) == 1
        assert answer.distributions[key].outcomes[-1].or_more


def test_death_by_exhaustion_agrees_with_icepool():
    def dawn(level):
        return (
            level
            if level in (0, 6)
            else (d(20) + 2 - 2 * level >= 11).if_else(level - 1, level + 1)
        )

    end = icepool.Die([1]).map(dawn, repeat="inf")
    assert figure(odds("sewer-plague vs 2"), "death_chance") == Fraction(8, 20) * end.probability(6)


def test_durations():
    torpor = odds("torpor vs 0")
    assert chances(torpor, "duration_ms") == as_chances((4 @ d(6)) * HOUR)
    mucus, fails = odds("crawler-mucus vs 0"), Fraction(12, 20)
    assert figure(mucus, "mean_duration_ms") == 6000 * sum(fails**n for n in range(10))
    fever = odds("cackle-fever vs 0")  # With 1 exhaustion, DC 13 takes a 15.
    assert figure(fever, "mean_duration_ms") == (Fraction(5, 2) - 1 + 3 / Fraction(6, 20)) * DAY
    assert figure(odds("dehydration vs 0 exhaustion=2"), "mean_duration_ms") == 4 * DAY


def test_what_never_ends():
    assert odds("sight-rot vs 0").never_ends
    fire = odds("burning vs 0", ruleset="d20")
    assert (fire.never_ends, fire.mean_damage) == (True, None)
    assert figure(odds("burning vs 0 hp=9", ruleset="d20"), "down_chance") == 1
    assert figure(odds("sight-rot vs 0 days=3"), "lasting_chance") == Fraction(14, 20)
    assert not odds("sight-rot vs 20").never_ends


def assert_agrees(sheet, hp, damage, down, dead):
    for statistic, chance in ((sheet["down"], down), (sheet["dead"], dead)):
        if chance is not None:
            assert abs(statistic.mean - chance) <= 4 * sqrt(chance * (1 - chance) / RUNS) + 1e-9
    if damage is not None:
        assert abs(hp - sheet["hp"].mean - damage) <= 4 * sheet["hp"].sd / sqrt(RUNS) + 1e-9


@pytest.mark.parametrize(
    ("name", "traits", "then"),
    [
        ("burnt-othur-fumes", "vulnerable=poison", "wait 1h"),
        ("pale-tincture", "advantage=poison", "wait 200d"),
        ("midnight-tears", "resist=poison", "wait 2d"),
        ("sewer-plague", "exhaustion=1", "wait 200d"),
        ("staged", "exhaustion=2", "wait 1h"),
        ("endless-stages", "", "wait 30d"),
        ("acid", "", "wait 1h"),
        ("numbing", "", "wait 1h"),
        ("night-sweats", "", "rest Ann days=20"),
        ("ague", "", "wait 9d"),
    ],
)
def test_it_agrees_with_simulated_play(name, traits, then):
    cast = f"ruleset d20 {rules(name)}\nadd Ann hp=18 save.con=1 save.dex=1 {traits}\n"
    sheet = simulate(f"{cast}expose Ann {name}\n{then}", RUNS, workers=1).characters["Ann"]
    figures = odds(f"{name} vs Ann", view=play_script(cast).view()).figures
    damage, down, dead = (
        figures[key].value if key in figures else None
        for key in ("mean_damage", "down_chance", "death_chance")
    )
    if dead is None:
        assert_agrees(sheet, 18, damage, down, 0)
    else:
        # The dead are at 0 hit points too, and a few go down and die at once.
        assert_agrees(sheet, 18, None, None, dead)
        assert max(down or 0, dead) - 0.05 < sheet["down"].mean < (down or 0) + dead + 0.05


@pytest.mark.parametrize(
    ("exposures", "then", "over"),
    [
        ("expose Ann acid save=no\nexpose Ann pale-tincture save=no", "wait 3d", "3d"),
        ("expose Ann ague save=no\nclock 17:00\nexpose Ann midnight-tears", "wait 9d", None),
        ("combat Bo Ann\nexpose Ann acid save=no", "next 4", "2 rounds"),
        ("combat Bo Ann\nongoing Ann 2d4 fire save=dex dc=15\nnext", "next 40", None),
    ],
)
def test_a_forecast_agrees_with_simulated_play(exposures, then, over):
    opening = f"ruleset d20 {rules('acid')} {rules('ague')}\nseed 3\nadd Ann hp=34\nadd Bo hp=5\n"
    view = play_script(opening + exposures).view()
    figures = forecast(view, "Ann", over=over).characters["Ann"].figures
    sheet = simulate(then, RUNS, view=view, workers=1).characters["Ann"]
    hp = view.sheets()["characters"]["Ann"]["hp"]
    assert figures["mean_damage"] > 1
    assert_agrees(sheet, hp, figures["mean_damage"], figures["down_chance"], 0)


def test_a_forecast_of_a_plague():
    view = play_script("ruleset d20\nadd Ann hp=9\nexpose Ann sewer-plague rolls 1; 2").view()
    ann = forecast(view).characters["Ann"]
    assert ann.figures["death_chance"] == pytest.approx(
        odds("sewer-plague vs 0 save=no").figures["death_chance"].value
    )
    assert [(each.when, each.what) for each in ann.timeline] == [
        ("in 2d, day 3 00:00", "sewer-plague shows")
    ]


def test_a_table_and_a_rule_file_on_the_command_line(tmp_path):
    file = tmp_path / "nettle.toml"
    file.write_text('[affliction.nettle]\ndc = 11\ndamage = "1d4 poison"\n')
    arguments = [
        "odds",
        "nettle",
        "vs",
        "-2..0",
        "--ruleset",
        "d20",
        "--rules",
        str(file),
        "--json",
    ]
    rows = json.loads(CliRunner().invoke(afflict, arguments).stdout)["rows"]
    assert [row["figures"]["mean_damage"]["exact"] for row in rows] == ["3/2", "11/8", "5/4"]


@pytest.mark.parametrize(
    ("question", "says"),
    [
        ("wyvern-poisn vs 2", "did you mean wyvern-poison"),
        ("torpor", "AFFLICTION vs SAVE_BONUS"),
        ("torpor vs 2 luckily", "AFFLICTION vs SAVE_BONUS"),
        ("torpor vs 2 resist=poson", "did you mean poison"),
    ],
)
def test_bad_questions(question, says):
    with pytest.raises(Refused, match=says):
        odds(question)


def test_a_heavy_question_is_refused():
    with pytest.raises(LimitExceeded, match="simulate"):
        odds("burnt-othur-fumes vs 0 hp=1000000")
