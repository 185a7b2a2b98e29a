"""A tap on the page, until ten open pages show it, against a bare request to the same server.

It is timed once on bare sockets, which is the server's share, and once in Chromium.
"""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing
from time import sleep

import click
from playwright.sync_api import sync_playwright

from benchmarks.campaigns import SIZES, Campaigns
from benchmarks.cases import GM, PLAYERS, SEAT
from benchmarks.measuring import Row, cost_row, interleaved, timed
from benchmarks.serving import Server, await_event, serving

AUDIENCES = (GM, *(SEAT,) * 4, *(PLAYERS,) * 5)
ROUNDS = 21
GOAL = 3
_PAUSE_S = 0.2
"""The story follows each tap a little later, and must not be charged to the next trial."""
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

_WATCH_THE_CARDS = """() => {
  window.shown = new Promise((done, fail) => {
    setTimeout(() => fail(new Error("the cards did not change")), 20000);
    new MutationObserver((_, observer) => {
      observer.disconnect();
      done(performance.timeOrigin + performance.now());
    }).observe(document.querySelector("#cards"), { attributes: true, subtree: true });
  });
}"""
# It waits a moment, so that the harness is idle by the time of the tap.
_TAP = """async () => {
  await new Promise((wake) => setTimeout(wake, 20));
  const start = performance.timeOrigin + performance.now();
  document.querySelector("#dock button.primary").click();
  await new Promise((wake) => setTimeout(wake, 150));
  return start;
}"""
_BARE_REQUEST = """async () => {
  const start = performance.now();
  await (await fetch(location.pathname, { cache: "no-store" })).text();
  return performance.now() - start;
}"""


def _on_sockets(server: Server) -> list[float]:
    with ExitStack() as stack:
        own, *others = (stack.enter_context(closing(server.connect())) for _ in (GM, *AUDIENCES))
        pairs = zip(others, AUDIENCES, strict=True)
        streams = [server.ask(connection, audience, "/api/live") for connection, audience in pairs]
        for stream in streams:
            await_event(stream, "story")

        def tap() -> None:
            server.ask(own, GM, "/api/play", {"line": "next up"}).read()
            for stream in streams:
                await_event(stream, "table")

        def after_a_pause(seconds: float) -> float:
            sleep(_PAUSE_S)
            return seconds

        return interleaved(
            lambda: after_a_pause(timed(tap)),
            lambda: after_a_pause(timed(lambda: server.ask(own, GM, "/").read())),
            rounds=ROUNDS,
        )


def _in_chromium(server: Server, program: str) -> list[float]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET)
        pages = [browser.new_context().new_page() for _ in AUDIENCES]
        for page, audience in zip(pages, AUDIENCES, strict=True):
            page.goto(server.links[audience])
            page.wait_for_selector("#cards > *")

        def tap() -> float:
            for page in pages:
                page.evaluate(_WATCH_THE_CARDS)
            start_ms: float = pages[0].evaluate(_TAP)
            last_ms: float = max(page.evaluate("window.shown") for page in pages)
            sleep(_PAUSE_S)
            return (last_ms - start_ms) / 1000

        return interleaved(tap, lambda: pages[0].evaluate(_BARE_REQUEST) / 1000, rounds=ROUNDS)


def measure(logs: Campaigns) -> Iterator[Row]:
    with serving(logs.copy(logs.log("dice-pool", SIZES[-1]))) as server:
        tap, bare = _on_sockets(server)
        yield cost_row("a tap reaches ten sockets", tap, bare, GOAL)
        if program := shutil.which("chromium"):
            tap, bare = _in_chromium(server, program)
            yield cost_row("a tap changes ten pages in Chromium", tap, bare, GOAL)
        else:
            click.echo("The page itself was not timed: there is no chromium on PATH.", err=True)
