"""The routes that deal with the present and the recent past, on lived-in campaigns."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import product
from typing import NamedTuple
from urllib.parse import quote

from benchmarks.campaigns import SIZES, Campaigns, blanks_for
from benchmarks.cases import EVERYONE, GM, SEAT, Case, Figures, audience_rows, growth_rows
from benchmarks.games import GAMES
from benchmarks.measuring import Row, interleaved, timed
from benchmarks.serving import Server, await_event, serving

ROUNDS = 7


class Request(NamedTuple):
    path: str
    body: dict[str, str] | None = None
    audiences: tuple[str, ...] = EVERYONE
    first_event: str = ""
    """For a stream, the event to wait for."""
    before: "Request | None" = None
    after: "tuple[Request, ...]" = ()
    """The GM's untimed requests, which leave the table as they found it."""


def _command(line: str) -> Request:
    return Request("commands", {"command": line})


_UNDO = _command("undo")
_BLOW = {"entry": "{blow}", "command": "{corrected_blow}"}

# Those that write come last, so that the others find the last blow still recent.
REQUESTS = {
    "live (opening the page)": Request("live", first_event="story"),
    "stream": Request("stream?after={blow}", first_event="entry"),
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
    "branches": Request("branches", audiences=(GM,)),
    "diff": Request("diff?a={current}&b={retcon}", audiences=(GM,)),
    "links": Request("links", audiences=(GM,)),
    "amend": Request("amend", _BLOW, (GM,)),
    "branches, making one": Request("branches", {"name": "new{fresh}"}, (GM,)),
    "switch": Request(
        "switch", {"name": "{retcon}"}, (GM,), after=(Request("switch", {"name": "{current}"}),)
    ),
    "commands": Request("commands", {"command": "hit Guard"}, (GM, SEAT), after=(_UNDO,)),
    "commands, an undo": Request("commands", _UNDO.body, (GM,), before=_command("hit Guard")),
    "play": Request("play", {"line": "h Guard"}, (GM, SEAT), after=(_UNDO,)),
    "load": Request("load", {"name": "a.encounter", "content": "bmV4dAo="}, (GM,), after=(_UNDO,)),
}


def _trial(request: Request, server: Server, blanks: dict[str, object], audience: str) -> float:
    path = quote(f"/api/{request.path.format_map(blanks)}", safe="/?&=")
    filled = {key: text.format_map(blanks) for key, text in (request.body or {}).items()}
    body = {key: int(text) if text.isdigit() else text for key, text in filled.items()} or None

    def send() -> None:
        response = server.ask(connection, audience, path, body)
        if request.first_event:
            await_event(response, request.first_event)
        else:
            response.read()

    if request.before:
        _trial(request.before, server, blanks, GM)
    with closing(server.connect()) as connection:
        seconds = timed(send)
    for each in request.after:
        _trial(each, server, blanks, GM)
    return seconds


def measure(logs: Campaigns) -> Iterator[Row]:
    figures: dict[str, Figures] = defaultdict(dict)
    for ruleset in GAMES:
        with ExitStack() as stack:
            copies = {size: logs.copy(logs.log(ruleset, size)) for size in SIZES}
            tables = {
                size: (stack.enter_context(serving(log)), blanks_for(log))
                for size, log in copies.items()
            }
            for name, request in REQUESTS.items():
                cases = [Case(ruleset, *each) for each in product(SIZES, request.audiences)]
                trials = (
                    partial(_trial, request, *tables[case.entries], case.audience) for case in cases
                )
                figures[name].update(zip(cases, interleaved(*trials, rounds=ROUNDS), strict=True))
    for name, seconds in figures.items():
        yield from growth_rows(f"/api/{name}", seconds)
        yield from audience_rows(f"/api/{name}", seconds)
