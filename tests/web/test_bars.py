import pytest

from afflict import play_script
from afflict.engine.ruleset import Gauge
from afflict.rulesets.dice_pool import sheet as dice_pool
from afflict.rulesets.lur_asko import sheet as lur_asko
from afflict.web.jobs.bars import bar

JOHN = "ruleset dice-pool\nadd John hp=30"
KESH = "ruleset lur-asko\nadd Kesh injury_factor=8\ndose Kesh A8/C45"


def only_character(script):
    with play_script(script.splitlines()) as campaign:
        view = campaign.view()
        (who,) = view.state().characters.values()
        return view.ruleset, who, view.state().settings


@pytest.mark.parametrize(
    ("fuller", "tones"),
    [
        (None, ["neutral"] * 3),
        ("better", ["bad", "worn", "sound"]),
        ("worse", ["mild", "worn", "bad"]),
    ],
)
def test_a_gauge_says_which_way_is_worse(fuller, tones):
    assert [bar(Gauge("x", "x", n, most=20, fuller=fuller)).tone for n in (1, 10, 37)] == tones


def test_a_number_out_of_nothing_has_no_bar():
    assert bar(Gauge("x", "x", 3)) is None


def test_hit_points_are_better_full():
    _, john, _ = only_character(JOHN)
    assert bar(dice_pool.gauges(john)[0]).tone == "sound"


def test_a_pool_stretches_past_the_degrees_that_have_effects():
    _, kesh, settings = only_character(KESH)
    a, _, c = map(bar, lur_asko.gauges(kesh, settings))
    assert (a.most, len(a.thresholds), a.tone) == (32, 4, "mild")
    assert (c.most, c.thresholds[4], c.tone) == (48, ("degree 5", 40), "bad")


def test_a_thousand_thresholds_leave_a_bar_to_see():
    thresholds = tuple((str(level), level) for level in range(1, 1001))
    assert 10 <= len(bar(Gauge("x", "x", 3, thresholds)).thresholds) <= 20


def test_the_built_in_rulesets_give_their_sheets_gauges():
    assert bar(gauge_of(JOHN, "hp")).tone == "sound"
    assert gauge_of(KESH, "points.C").thresholds[-1] == ("degree 10", 80)


def gauge_of(script, key):
    ruleset, who, settings = only_character(script)
    return next(each for each in ruleset.gauges(who, settings) if each.key == key)
