"""The page, in real Firefox."""

import pytest
from web.firefox import ENTER, running
from web.serving import program


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with running(program("firefox-esr", "firefox"), tmp_path_factory.mktemp("profile")) as browser:
        yield browser
        assert browser.faults == []


def test_a_turn_by_taps_at_a_phones_size(server, firefox):
    server.play('set John attack.sword="slash 2"', "cure John poison")
    server.play("dice manual", "combat John Archer")
    firefox.open(server.links["GM"], 390, 720)
    firefox.click("button.attack")
    firefox.click("[aria-label=Archer] .name")
    for face in (6, 6, 1, 1):
        firefox.click(f"[aria-label='Face {face}']")
    firefox.click("#pad .primary")
    firefox.shows("[aria-label=Archer]", "hp 8/10")
    firefox.click("#tabs button")
    firefox.click("#dock .primary", times=2)
    firefox.shows(".acting", "Archer")
    assert server.commands()[11:] == ["hit Archer sword by=John rolls 6,6 vs 1,1", "next up"]


def test_typing_the_tools_and_another_writer_on_a_laptop(server, firefox):
    firefox.open(server.links["GM"], 1366, 768)
    firefox.shows("[aria-label=John]", "hp 27/30")
    firefox.type(f"damage John 2{ENTER}")
    firefox.shows("[aria-label=John]", "hp 25/30")
    with server.log() as console:
        console.submit("heal John 1")
    firefox.shows("#story", "heal John 1")
    firefox.click("#tabs :nth-child(2)")
    firefox.shows(".map", "Assassin")
    firefox.click("#tabs :nth-child(3)")
    firefox.wait_for("!!document.querySelector('.chart-box svg')")
    firefox.click("[aria-label=John] .name")
    firefox.shows("dialog[open]", "max hp")
