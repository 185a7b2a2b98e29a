"""Every feature through Python, the command line and HTTP, on a small and a large campaign."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

import httpx

from afflict import Campaign
from afflict.amend import amend
from afflict.branching import branch, switch, tree
from afflict.charts import chart_svg
from afflict.completion import complete
from afflict.diff import diff
from afflict.forecast import forecast
from afflict.odds import odds
from afflict.why import why
from benchmarks.listeners import serving
from benchmarks.measuring import AFFLICT, interleaved, run_process, scratch_copy, time_text, timed

ROUNDS = 5
COLUMNS = ("feature", "Python", "command line", "HTTP")


class Feature(NamedTuple):
    python: Callable[[], object]
    command_line: Callable[[], list[object]] | None
    http: Callable[[], httpx.Response]


def _features(log: Path, campaign: Campaign, client: httpx.Client) -> dict[str, Feature]:
    names = (f"b{number}" for number in count())
    recent = campaign.submit("hit John poison 9").number
    middle, fixed = recent // 2, "hit John poison 8"
    amend(campaign, recent, fixed, name="other")
    switch(campaign, "main")
    view = campaign.view

    def get(route: str, **query: str | int) -> Callable[[], httpx.Response]:
        return partial(client.get, f"api/{route}", params=query)

    def post(route: str, **body: object) -> httpx.Response:
        return client.post(f"api/{route}", json=body)

    def plays(line: str) -> Feature:
        return Feature(
            lambda: campaign.tell(campaign.submit(line)),
            lambda: ["do", log, line],
            lambda: post("commands", command=line),
        )

    def shows(at: int | str) -> Feature:
        return Feature(
            lambda: view().sheets(at), lambda: ["show", log, "--at", at], get("sheets", at=at)
        )

    # Those that write come last, so that the others find the hit still recent.
    return {
        "sheets": Feature(campaign.sheets, lambda: ["show", log], get("sheets")),
        "sheets at an entry": shows(middle),
        "sheets at a time": shows(f"{view().state().time_ms // 2}ms"),
        "sheets at a round": shows("round:2"),
        "why": Feature(
            lambda: why(view(), "John", "hp"),
            lambda: ["why", log, "John", "hp"],
            get("why", name="John", key="hp"),
        ),
        "forecast": Feature(lambda: forecast(view()), lambda: ["forecast", log], get("forecast")),
        "odds": Feature(
            lambda: odds("poison 13 vs 3"),
            lambda: ["odds", "poison", 13, "vs", 3],
            get("odds", question="poison 13 vs 3"),
        ),
        "diff": Feature(
            lambda: diff(campaign, "main", "other"),
            lambda: ["diff", log, "main", "other"],
            get("diff", a="main", b="other"),
        ),
        "tree of branches": Feature(
            lambda: tree(campaign), lambda: ["branches", log], get("branches")
        ),
        "completion": Feature(
            lambda: complete(view(), "hit J"), None, get("completions", line="hit J")
        ),
        "chart of the whole log": Feature(
            lambda: chart_svg(view(), "John"), None, get("chart", name="John")
        ),
        "amend": Feature(
            lambda: amend(campaign, recent, fixed, name=next(names)),
            lambda: ["amend", log, recent, fixed, "--as", next(names)],
            lambda: post("amend", entry=recent, command=fixed, name=next(names)),
        ),
        "branch": Feature(
            lambda: branch(campaign, next(names), middle),
            lambda: ["branch", log, next(names), "--at", middle],
            lambda: post("branches", name=next(names), at=middle),
        ),
        "a hit": plays("hit Mira poison 4"),
        "undo": plays("undo"),
        "a day's wait": plays("wait 1d"),
    }


def _times(log: Path) -> dict[str, list[float | None]]:
    times: dict[str, list[float | None]] = {}
    with (
        serving(log) as (url, tokens),
        Campaign.open(log) as campaign,
        httpx.Client(base_url=url, trust_env=False, timeout=600) as client,
    ):
        client.headers["authorization"] = f"Bearer {tokens[0]}"
        for name, feature in _features(log, campaign, client).items():
            times[name] = _medians(feature)
    return times


def _medians(feature: Feature) -> list[float | None]:
    arguments = feature.command_line
    python, process, http = interleaved(
        partial(timed, feature.python),
        lambda: run_process(AFFLICT, *arguments()).seconds if arguments else 0,
        partial(timed, lambda: feature.http().raise_for_status()),
        rounds=ROUNDS,
    )
    return [python, process or None, http]


def measure(small: Path, large: Path) -> Iterator[tuple[str, ...]]:
    """Each cell holds the time on the small campaign, then on the large one."""
    on_small, on_large = _times(scratch_copy(small)), _times(scratch_copy(large))
    for name, times in on_small.items():
        pairs = zip(times, on_large[name], strict=True)
        yield name, *(f"{time_text(a)} / {time_text(b)}" if a and b else "" for a, b in pairs)
