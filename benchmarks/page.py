"""The web page in Chromium: its first paint with cards, and scrubbing the timeline."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from benchmarks.listeners import serving
from benchmarks.measuring import Row, time_text

ROUNDS = 9
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

_NOTE_FIRST_CARD = """
window.firstCardMs = new Promise((done) => {
  new MutationObserver((_, observer) => {
    if (!document.querySelector("#cards > *")) return;
    observer.disconnect();
    requestAnimationFrame(() => done(performance.now()));
  }).observe(document, { childList: true, subtree: true });
});
"""

_SCRUB = """(share) => new Promise((done) => {
  const slider = document.querySelector("#scrub"), start = performance.now();
  new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => done(performance.now() - start));
  }).observe(document.querySelector("#clock"), { childList: true, subtree: true });
  slider.value = Math.ceil(slider.max * share);
  slider.dispatchEvent(new Event("input", { bubbles: true }));
})"""


def _times(browser: Browser, log: Path) -> tuple[float, float]:
    paints, scrubs, random = [], [], Random(0)
    with serving(log) as (url, tokens):
        for _ in range(ROUNDS):
            with browser.new_context() as context:
                page = context.new_page()
                page.add_init_script(_NOTE_FIRST_CARD)
                page.goto(f"{url}?token={tokens[0]}")
                paints.append(page.evaluate("window.firstCardMs"))
                page.wait_for_timeout(300)
                scrubs.append(page.evaluate(_SCRUB, random.uniform(0.3, 0.8)))
    return median(paints) / 1000, median(scrubs) / 1000


def measure(small: Path, large: Path) -> Iterator[Row]:
    chromium = shutil.which("chromium")
    if not chromium:
        yield Row("the page", "not measured: there is no chromium on PATH")
        return
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=_QUIET)
        times = zip(_times(browser, large), _times(browser, small), strict=True)
        for what, (slow, quick) in zip(("first paint", "scrubbing"), times, strict=True):
            yield Row(
                f"{what}, large against small", time_text(slow), time_text(quick), slow / quick
            )
