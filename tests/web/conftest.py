"""One server serves many tests, each of which plays on a branch of its own."""

from contextlib import ExitStack, closing

import pytest
from plugin_packages import fever_installed, install_changed_fever, use_site  # noqa: F401
from web.serving import Server, program

from afflict import play_script

FIGHT = """\
ruleset dice-pool
seed 987654321
add John hp=30 defense=3 at=0,0
add Archer hp=10 defense=2 at=1,0
add Assassin hp=12 defense=2 hidden=yes at=7,7
give John cloak flammable
hit John poison 5 by=Assassin rolls 5,3,6,1,1 vs 6,6,2
"""
PATIENCE_MS = 30_000
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
]


def _serve(folder, script, *options, **popen):
    path = folder / "campaign.afflict"
    if script:
        play_script(script.splitlines(), path).close()
    return closing(Server(path, *options, **popen))


@pytest.fixture(scope="session")
def _fight(tmp_path_factory):
    with _serve(tmp_path_factory.mktemp("fight"), FIGHT) as server:
        yield server


@pytest.fixture
def server(_fight):
    """Seven entries of dice-pool. A hidden Assassin has poisoned John: hp 27, 3 dice."""
    return _fight.afresh()


@pytest.fixture
def own_server(tmp_path):
    """Serve a script, or with None a file that does not exist yet."""
    with ExitStack() as stack:
        yield lambda script, *options, **popen: stack.enter_context(
            _serve(tmp_path, script, *options, **popen)
        )


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import expect, sync_playwright

    path = program("chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def visit(chromium):
    """Open a link in Chromium. A script error, or a request to anywhere else, fails the test."""
    contexts, faults = [], []

    def open_link(link, **device):
        contexts.append(chromium.new_context(**device))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        own = link.partition("?")[0]
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Content Security" in said.text and faults.append(said))
        page.on("request", lambda sent: own in sent.url or faults.append(sent.url))
        page.goto(link)
        page.wait_for_selector("#app, .welcome h1")
        return page

    yield open_link
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(server, visit):
    return visit(server.links["GM"], viewport={"width": 1366, "height": 768})
