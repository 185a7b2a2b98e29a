import io
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser
from itertools import pairwise
from xml.etree import ElementTree

import pytest

from afflict.amend import amend
from afflict.charts import MOST_POINTS, Curve, TimeAxis, chart_svg, draw, follow_gauges
from afflict.engine.ruleset import Gauge
from afflict.report import write_report

DAY_MS = 86_400_000
ROAD = "ruleset lur-asko\nadd Kesh injury_factor=10\ndose Kesh C40\nwait 9d\nundo\nwait 2d"


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).findall(".//{*}text")]


def test_a_curve_follows_the_entries_in_effect(play):
    found, end_ms = follow_gauges(play(ROAD).view(), {"Kesh"})
    assert found["Kesh"]["points.C"].points == [(0, 0), (0, 40), (DAY_MS, 20), (2 * DAY_MS, 10)]
    assert end_ms == 2 * DAY_MS


def test_a_chart_shows_thresholds_and_only_the_gauges_in_use(play):
    svg = chart_svg(play(ROAD).view(), "kesh")
    assert {"Type C", "degree 1", "degree 4", "day 2"} <= set(texts(svg))
    assert "Type A" not in texts(svg)
    assert "currentColor" in svg
    assert "<style" not in svg


def test_a_fight_keeps_its_room_beside_a_week():
    fight, week = list(range(0, 30_001, 6000)), [day * DAY_MS for day in range(1, 8)]
    assert TimeAxis(fight).even
    assert TimeAxis(week).even
    places = TimeAxis(fight + week).places
    assert all(earlier < later for earlier, later in pairwise(places.values()))
    assert places[30_000] > 0.2


def test_points_are_bounded_and_keep_the_extremes(play):
    script = "ruleset dice-pool\nadd Tor hp=50\ndamage Tor 49\nheal Tor 30\n"
    found, _ = follow_gauges(play(script + "damage Tor 1\nheal Tor 1\n" * 2000).view(), {"Tor"})
    values = [value for _, value in found["Tor"]["hp"].points]
    assert len(values) <= MOST_POINTS
    assert (values[0], min(values), values[-1]) == (50, 1, 31)


def test_thinning_is_even():
    curve = Curve(Gauge("x", "x", 0), 0)
    for time_ms in range(1, 50_001):
        curve.follow(Gauge("x", "x", time_ms % 7), time_ms)
    times = [time_ms for time_ms, _ in curve.points]
    assert times == sorted(times)
    assert len(times) <= MOST_POINTS
    assert 0.3 < sum(time_ms < 25_000 for time_ms in times) / len(times) < 0.7


def test_labels_are_text_and_threads_draw_alike():
    label = r"$\frac{$ <b>&"
    curves = {"x": Curve(Gauge("x", label, 3), 0)}
    with ThreadPoolExecutor(3) as pool:
        (svg,) = set(pool.map(lambda _: draw('"><script>', curves, 1000), range(3)))
    assert label in texts(svg)
    assert "<script" not in svg


class Page(HTMLParser):
    def __init__(self, view, **options):
        super().__init__()
        self.tags, self.links, self.text, out = [], [], "", io.StringIO()
        write_report(view, out, **options)
        self.feed(out.getvalue())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.links += [value for key, value in attrs if key in ("src", "href") and value[0] != "#"]

    def handle_data(self, data):
        self.text += data


def test_a_report_stands_alone_and_keeps_text_as_text(play):
    name = "<img src=x>"
    page = Page(play(ROAD.replace("Kesh", f'"{name}"') + "\nnote <script>1</script>").view())
    assert not {"img", "script", "link"} & set(page.tags)
    assert not page.links
    assert page.tags.count("svg") == 1
    assert f"{name}'s Type C halves: 40 → 20." in page.text
    assert page.text.count("undone · ") == 1


def test_a_dispute_sets_both_branches_side_by_side(play):
    campaign = play(ROAD)
    amend(campaign, 3, "dose Kesh C80", name="fixed", reason="two flasks")
    page = Page(campaign.view(), against="fixed")
    assert page.tags.count("svg") == 2
    for text in ("two flasks", "Replaces entry 3 of main", "dose Kesh C80", "points.C1020"):
        assert text in page.text


def inches(svg):
    return [float(size) / 72 for size in ElementTree.fromstring(svg).get("viewBox").split()[2:]]


def test_pools_stand_in_a_row_where_the_room_is_low_and_never_shrink(play):
    view = play("ruleset lur-asko\nadd Kesh injury_factor=10\ndose Kesh A20/C40\nwait 2d").view()
    assert inches(chart_svg(view, "Kesh", width_in=8, height_in=2)) == pytest.approx([8, 2])
    assert inches(chart_svg(view, "Kesh", width_in=4, height_in=2))[1] > 2.5


def test_crowded_thresholds_are_thinned_and_keep_the_highest():
    thresholds = tuple((f"degree {level}", level) for level in range(1, 1001))
    svg = draw("Kesh", {"x": Curve(Gauge("x", "x", 1000, thresholds), 0)}, 1000)
    labels = [text for text in texts(svg) if text.startswith("degree")]
    assert "degree 1000" in labels
    assert len(labels) < 12
    assert svg.count("stroke-dasharray") < 50
