"""Every route of a real server, on lived-in campaigns."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import product
from typing import NamedTuple
from urllib.parse import quote

from benchmarks.campaigns import SIZES, Campaigns, blanks_for
from benchmarks.cases import (
    EVERYONE,
    GM,
    GOAL,
    LINEAR,
    SEAT,
    Case,
    Figures,
    audience_rows,
    growth_rows,
)
from benchmarks.games import GAMES
from benchmarks.measuring import Row, interleaved, timed
from benchmarks.serving import Server, await_event, serving


class Request(NamedTuple):
    path: str
    body: dict[str, str] | None = None
    audiences: tuple[str, ...] = EVERYONE
    first_event: str = ""
    """For a stream, the event to wait for."""
    before: "tuple[Request, ...]" = ()
    after: "tuple[Request, ...]" = ()
    """The GM's untimed requests, which leave the table as they found it."""
    whole_log: bool = False
    """Such work is timed at the largest size only as a subcommand, which calls the same code."""
    rounds: int = 9


def _command(line: str) -> Request:
    return Request("commands", {"command": line})


_UNDO = _command("undo")
_BLOW = {"entry": "{blow}", "command": "{corrected_blow}"}

# Those that write come last, so that the others find the last blow still recent.
REQUESTS = {
    "live (opening the page)": Request("live", first_event="story"),
    "stream": Request("stream?after={blow}", first_event="entry"),
    "changes": Request("changes", first_event="change"),
    "sheets": Request("sheets"),
    "table": Request("table"),
    "table, at a recent entry": Request("table?at={earlier}"),
    "character": Request("character?name=John"),
    "entries": Request("entries?first={earlier}"),
    "story": Request("story?first={earlier}&last={head}"),
    "events": Request("events?entry={blow}"),
    "completions": Request("completions?line=show J"),
    "verbs": Request("verbs"),
    "form": Request("form?verb=say", audiences=(GM, SEAT)),
    "help": Request("help"),
    "rules": Request("rules"),
    "why": Request("why?name=John&key={key}"),
    "forecast": Request("forecast"),
    "odds": Request("odds?question={odds}"),
    "chart, of recent entries": Request("chart?name=John&first={earlier}", rounds=3),
    "simulation": Request("simulation", audiences=(GM,), rounds=1),
    "export, of the roster": Request("export?format=roster"),
    "export, of the log": Request("export?format=jsonl", whole_log=True, rounds=1),
    "verify": Request("verify", whole_log=True, rounds=1),
    "chart": Request("chart?name=John", whole_log=True, rounds=1),
    "backup": Request("backup", audiences=(GM,), whole_log=True, rounds=3),
    "qr": Request("qr?text=link", audiences=(GM,)),
    "branches": Request("branches", audiences=(GM,)),
    "diff": Request("diff?a={current}&b={retcon}", audiences=(GM,)),
    "links": Request("links", audiences=(GM,)),
    "amend": Request("amend", _BLOW, (GM,)),
    "branches, making one": Request("branches", {"name": "new{fresh}"}, (GM,)),
    "switch": Request(
        "switch", {"name": "{retcon}"}, (GM,), after=(Request("switch", {"name": "{current}"}),)
    ),
    "commands": Request("commands", {"command": "hit Guard"}, (GM, SEAT), after=(_UNDO,)),
    "commands, an undo": Request("commands", _UNDO.body, (GM,), before=(_command("hit Guard"),)),
    "play": Request("play", {"line": "h Guard"}, (GM, SEAT), after=(_UNDO,)),
    "rolls": Request(
        "rolls",
        {"id": "{question}", "action": "auto"},
        (GM,),
        before=(
            _command("dice manual"),
            Request("play", {"line": "mark Guard slow for=1d4 hours"}),
        ),
        after=(_UNDO, _UNDO),
    ),
    "load": Request("load", {"name": "a.encounter", "content": "bmV4dAo="}, (GM,), after=(_UNDO,)),
}


def _open_question(server: Server) -> str:
    with closing(server.connect()) as connection:
        asked = await_event(server.ask(connection, GM, "/api/live"), "rolls")
    return str(json.loads(asked.removeprefix(b"data: "))["rolls"][0]["id"])


def _trial(request: Request, server: Server, blanks: dict[str, object], audience: str) -> float:
    for each in request.before:
        _trial(each, server, blanks, GM)
    if request.path == "rolls":
        blanks = blanks | {"question": _open_question(server)}
    path = quote(f"/api/{request.path.format_map(blanks)}", safe="/?&=")
    body = {key: text.format_map(blanks) for key, text in (request.body or {}).items()}
    sent = {key: int(text) if key == "entry" else text for key, text in body.items()}

    def send() -> None:
        response = server.ask(connection, audience, path, sent or None)
        if request.first_event:
            await_event(response, request.first_event)
        else:
            response.read()

    with closing(server.connect()) as connection:
        seconds = timed(send)
    for each in request.after:
        _trial(each, server, blanks, GM)
    return seconds


def _timings(logs: Campaigns, ruleset: str) -> Iterator[tuple[str, Figures]]:
    with ExitStack() as stack:
        copies = {size: logs.copy(logs.log(ruleset, size)) for size in SIZES}
        tables = {
            size: (stack.enter_context(serving(log)), blanks_for(log))
            for size, log in copies.items()
        }
        for name, request in REQUESTS.items():
            sizes = SIZES[:2] if request.whole_log else SIZES
            cases = [Case(ruleset, *each) for each in product(sizes, request.audiences)]
            trials = (
                partial(_trial, request, *tables[case.entries], case.audience) for case in cases
            )
            yield name, dict(zip(cases, interleaved(*trials, rounds=request.rounds), strict=True))


def measure(logs: Campaigns) -> Iterator[Row]:
    figures: dict[str, Figures] = defaultdict(dict)
    for ruleset in GAMES:
        for name, seconds in _timings(logs, ruleset):
            figures[name] |= seconds
    for name, seconds in figures.items():
        yield from growth_rows(
            f"/api/{name}", seconds, LINEAR if REQUESTS[name].whole_log else GOAL
        )
        yield from audience_rows(f"/api/{name}", seconds)
