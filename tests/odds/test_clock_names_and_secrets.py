"""Forecasts, charts, odds and simulations with the clock, marks, new names and secrets."""

import re

import matplotlib
import msgspec
import pytest

from afflict import Refused, play_script
from afflict.charts import chart_svg, follow_gauges
from afflict.forecast import forecast
from afflict.odds import odds
from afflict.odds.chart import answer_panels, save_chart
from afflict.simulate import fight_in_hand, simulate

CAMP = """ruleset lur-asko
clock day 3 08:00
add Mule injury_factor=20
add Kesh injury_factor=10 group=party
dose Kesh,Mule C20
"""


def texts(found):
    return [line.text for line in found.lines()]


def labels(svg):
    return re.findall(r">([^<>]+)</text>", svg)


def test_a_forecast_tells_the_time_of_day_marks_and_the_gms_reminders():
    more = "mark Kesh blessed for=90m\nmark Kesh cursed\nbench Mule\n"
    more += 'remind "feed it" at=18:00 every=1d'
    campaign = play_script(CAMP + more)
    told = texts(forecast(campaign.view()))
    assert told[:2] == ["From day 3 08:00, if nobody acts:", "Kesh"]
    assert "[in 1h30m, day 3 09:30] The mark blessed ends." in told
    assert sum("blessed" in text for text in told) == sum("cursed" in text for text in told) == 1
    assert "Mule (benched)" in told
    assert told[-1] == "[in 10h, day 3 18:00] feed it (every 1d)"
    assert not forecast(campaign.view(), over="9h").reminders
    assert b"feed" not in msgspec.json.encode(forecast(campaign.view(player=True)))


def test_in_combat_a_forecast_counts_in_rounds_and_turns():
    script = CAMP + "set Kesh breath=90s\ncombat Mule Kesh\ndose Kesh A95\n"
    view = play_script(script + "mark Mule shaken until=start:Mule").view()
    found = forecast(view).characters
    assert found["Mule"].timeline[0].when == "round 2, Mule's turn"
    whens = [each.when for each in found["Kesh"].timeline]
    assert (whens[0], whens[-1]) == ("round 1, Kesh's turn", "round 19, Kesh's turn")
    assert "Breath runs out in 19 rounds, unless treated." in found["Kesh"].summary


def test_a_renamed_character_is_followed():
    view = play_script(CAMP + "wait 1d\nrename Kesh Sable\nwait 1d").view()
    assert list(forecast(view, "Kesh").characters) == ["Sable"]
    assert list(forecast(view, "sable", at=5).characters) == ["Kesh"]
    curve = follow_gauges(view, {"Sable"})[0]["Sable"]["points.C"]
    assert [value for _, value in curve.points] == [0, 20, 10, 5]
    assert chart_svg(view, "Kesh") == chart_svg(view, "Sable")


def test_a_chart_is_of_one_bearer_of_a_name():
    wolves = "add Wolf hp=9\ndamage Wolf 4\nremove Wolf\nadd Wolf hp=7\ndamage Wolf 1\n"
    for ending in ("", "remove Wolf"):
        view = play_script(f"ruleset dice-pool\n{wolves}{ending}").view()
        curve = follow_gauges(view, {"Wolf"})[0]["Wolf"]["hp"]
        assert [value for _, value in curve.points] == [7, 6]


def test_a_chart_tells_the_time_of_day_and_the_rounds():
    days = labels(chart_svg(play_script(CAMP + "wait 2d").view(), "Kesh"))
    assert {"day 3", "day 5", "08:00"} <= set(days)
    fight = "ruleset dice-pool\nadd Al hp=9\ncombat Al\n" + "next\ndamage Al 1\n" * 3 + "end"
    assert {"round 2", "round 4"} <= set(labels(chart_svg(play_script(fight).view(), "Al")))


def test_a_users_matplotlibrc_changes_no_chart(tmp_path):
    def drawn(name):
        save_chart(tmp_path / name, "odds", answer_panels(odds("pierce 3 vs 3")))
        return chart_svg(play_script(CAMP).view(), "Kesh"), (tmp_path / name).read_bytes()

    plain = drawn("plain.png")
    style = {"axes.grid": True, "font.size": 30, "text.usetex": True, "savefig.bbox": "tight"}
    with matplotlib.rc_context(style):
        assert drawn("styled.png") == plain


@pytest.mark.parametrize(
    ("cast", "shown", "secret", "question"),
    [
        (
            "ruleset dice-pool\nadd Jo hp=30 defense=2\nadd Ogre hp={n} defense={n} secret=yes",
            "hit Jo poison 3 rolls 6,6,6 vs 1,1",
            "hit Jo disease {dice} secret=yes rolls =1",
            "poison 5 vs",
        ),
        (
            "ruleset lur-asko\nadd Jo injury_factor=10\nadd Ogre injury_factor={n} secret=yes",
            "dose Jo,Ogre B5",
            "dose Jo C{n} secret=yes",
            "A40 vs",
        ),
        (
            "ruleset d20\nadd Jo hp=30\nadd Ogre hp={n} save.con={n} secret=yes",
            "expose Jo burnt-othur-fumes rolls 1; 1,1,1",
            "expose Jo sewer-plague secret=yes rolls 1; {dice}",
            "torpor vs",
        ),
    ],
)
def test_secrets_make_no_difference_to_the_players(cast, shown, secret, question):
    def answers(n, dice):
        script = f"{cast}\n{secret}\n{shown}".format(n=n, dice=dice)
        campaign = play_script(script)
        view = campaign.view(player=True)
        assert any("secret" in text for text in texts(forecast(campaign.view(), "Jo")))
        for ask in (
            forecast,
            chart_svg,
            lambda view, name: simulate(f"remove {name}", 1, view=view),
        ):
            with pytest.raises(Refused, match="GM's secret"):
                ask(view, "Ogre")
        with pytest.raises(Refused, match="GM's secret"):
            odds(f"{question} Ogre", view=view)
        with pytest.raises(Refused, match="GM's secret"):
            fight_in_hand(view)
        simulated = simulate("wait 5d", 20, view=view)
        assert list(simulated.characters) == ["Jo"]
        return forecast(view), chart_svg(view, "Jo"), odds(f"{question} Jo", view=view), simulated

    assert answers(17, 2) == answers(29, 3)
