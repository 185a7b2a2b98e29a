"""The page, in real Chromium."""

import os
import shutil
from itertools import combinations

import pytest
from playwright.sync_api import expect, sync_playwright

from afflict import branching

PATIENCE_MS = 60_000
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser):
    """Open a link. A script error, or a request to anywhere else, fails the test."""
    contexts, faults = [], []

    def open_link(server, role="GM", link=None, **device):
        contexts.append(browser.new_context(**device))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Content Security" in said.text and faults.append(said))
        page.on("request", lambda sent: server.url in sent.url or faults.append(sent.url))
        page.goto(link or server.links[role])
        if not link:
            expect(page.locator(".card").first).to_be_visible()
        return page

    yield open_link
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(server, visit):
    return visit(server)


def card(page, name):
    return page.get_by_role("article", name=name, exact=True)


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def panel(page, name):
    page.get_by_role("tab", name=name).click()
    return page.get_by_role("tabpanel")


def enter(page, line):
    page.fill("#command", line)
    page.keyboard.press("Enter")


def overlap(a, b):
    sides = (("x", "width"), ("y", "height"))
    return all(min(a[at] + a[size], b[at] + b[size]) > max(a[at], b[at]) for at, size in sides)


def reaches(page, entry):
    expect(page.locator("#position")).to_have_text(f"entry {entry} of {entry}")


def test_the_token_leaves_the_address_and_survives_a_reload(server, page, visit):
    assert page.url == f"{server.url}/"
    page.reload()
    for text in ("hp 27/30", "poison 3", "cloak"):
        expect(card(page, "John")).to_contain_text(text)
    expect(visit(server, link=server.url).get_by_text("This page needs its token")).to_be_visible()


def test_a_fight_by_keyboard_alone(server, page):
    keys = page.keyboard
    keys.type("/comb")
    for typed, completed in (
        ("", "combat "),
        ("Jo", "combat John "),
        ("Ar", "combat John Archer "),
    ):
        keys.type(typed)
        keys.press("Tab")
        expect(page.get_by_label("Command", exact=True)).to_have_value(completed)
    keys.press("Enter")
    reaches(page, 8)
    keys.press("Escape")
    keys.press("n")
    expect(card(page, "Archer")).to_contain_text("their turn")
    keys.press("u")
    expect(card(page, "John")).to_contain_text("their turn")
    expect(page.locator(".undone code")).to_have_text("next")
    keys.press("/")
    keys.press("ArrowUp")
    expect(page.locator("#command")).to_have_value("combat John Archer")
    assert server.commands()[7:] == ["combat John Archer", "next", "undo"]


def test_a_refused_command_says_why_and_stays_in_the_box(page):
    enter(page, "heal Jhon 3")
    expect(page.locator("#notice")).to_contain_text("did you mean John?")
    expect(page.locator("#command")).to_have_value("heal Jhon 3")
    enter(page, "help heal")
    expect(page.get_by_role("dialog")).to_contain_text("heal NAME N")


def test_a_hit_with_typed_dice_then_a_cure_and_a_skip(server, page):
    server.play("dice manual")
    reaches(page, 8)
    press(page, "Hit Archer")
    expect(page.get_by_label("effect")).to_be_focused()
    for word in ("pierce", "2", "acid", "3"):
        page.keyboard.type(word)
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.get_by_label("Attack: 2d6").fill("67")
    page.get_by_label("Defense: 2d6").fill("1 1")
    page.keyboard.press("Enter")
    expect(page.get_by_text("a d6 has no face 7")).to_be_visible()
    page.get_by_label("Attack: 2d6").fill("66")
    page.keyboard.press("Enter")
    page.get_by_label("Attack: 3d6").fill("2,2,2")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Defense: 2d6")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    press(page, "cure John poison")
    expect(card(page, "John").locator(".badge")).to_have_count(0)
    server.play("wash Archer")
    press(page, "Skip…")
    press(page, "1h")
    expect(page.locator("#clock")).to_have_text("1h")
    hit = "hit Archer pierce 2 acid 3 rolls 6,6 vs 1,1; 2,2,2 vs auto"
    assert server.commands()[8:] == [hit, "cure John poison", "wash Archer", "wait 1h"]


def test_the_sheets_and_why_follow_the_timeline(page):
    press(page, "hp 27/30")
    expect(page.get_by_role("dialog")).to_contain_text("30 → 27")
    page.keyboard.press("Escape")
    page.get_by_label("Timeline").fill("6")
    press(page, "hp 30/30")
    expect(page.get_by_role("dialog")).to_contain_text("enters play")
    expect(page.get_by_role("dialog")).not_to_contain_text("30 → 27")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    press(page, "Now")
    expect(card(page, "John")).to_contain_text("hp 27/30")


def test_an_amend_is_previewed_settled_and_set_beside_the_original(server, page):
    page.locator("[data-entry='7']").hover()
    press(page, "Amend at entry 7")
    page.get_by_label("Name of the new branch").fill("two-dice")
    page.get_by_label("Amended command").fill("hit John poison 2")
    press(page, "Preview")
    page.get_by_label("Dice for conflict").fill("6,1 vs 2,2,2")
    press(page, "Use these")
    expect(page.get_by_role("row", name="John hp 27 29")).to_be_visible()
    assert "two-dice" not in server.gm.get("/api/branches").text
    press(page, "Keep, and play there")
    expect(card(page, "John")).to_contain_text("hp 29/30")
    press(panel(page, "Branches"), "Compare main")
    expect(page.get_by_role("row", name="John hp 29 27")).to_be_visible()
    page.keyboard.press("Escape")
    press(page, "Switch to main")
    expect(card(page, "John")).to_contain_text("hp 27/30")


def test_the_chart_the_map_the_forecast_the_odds_and_an_export(server, page):
    expect(page.get_by_role("img", name="John: hit points from 30 to 27")).to_be_visible()
    server.play(
        "hit John burning 1 rolls 6 vs 1,1,1",
        "hit Archer electricity 1 rolls 6 vs 1,1; 1 vs 6,6,6",
    )
    ground = panel(page, "Map")
    expect(ground.locator(".jump")).to_have_count(1)
    expect(ground.locator(".burning text")).to_have_text("John")
    john, archer, _ = ground.locator(".reach").all()
    apart = float(archer.get_attribute("cx")) - float(john.get_attribute("cx"))
    assert apart == pytest.approx(float(john.get_attribute("r")))  # They stand 1 m apart.
    expect(panel(page, "Forecast")).to_contain_text("going down")
    panel(page, "Odds").get_by_label("Question").fill("slash 1 vs 1")
    page.keyboard.press("Enter")
    expect(page.get_by_role("tabpanel")).to_contain_text("5/12")  # 15 of the 36 pairs.
    with page.expect_download() as saving:
        press(panel(page, "Export"), "script")
    assert "hit John burning 1" in saving.value.path().read_text()


def test_the_players_page_is_read_only_and_follows_the_console(server, visit):
    page = visit(server, "Players")
    with server.log() as console:
        console.submit("hit John slash 1 by=Assassin rolls 6 vs 1,1,1")
        expect(card(page, "John")).to_contain_text("hp 26/30")
        expect(page.locator("[data-entry='8']")).to_contain_text("27 → 26")
        assert "Assassin" not in page.content()
        for control in ("#command", "#undo", ".remedy"):
            expect(page.locator(control).first).to_be_hidden()
        branching.switch(console, "main")
        expect(card(page, "John")).to_contain_text("hp 27/30")


def test_names_and_notes_stay_text(server, page):
    name = "<img src=x onerror=alert(1)>"
    server.play(f'add "{name}" hp=5 defense=1 at=3,3', f"note {name}")
    press(page, name)
    expect(page.get_by_role("img", name=f"{name}: hit points")).to_be_visible()
    expect(panel(page, "Map")).to_contain_text(name)
    expect(page.locator("#story")).to_contain_text(f"note {name}")
    expect(page.locator("main img")).to_have_count(0)


def test_a_great_cast_is_paged_and_searched(server, page):
    server.play("add Rat hp=1 defense=1 count=9990")
    expect(page.locator("#found")).to_have_text("1–48 of 9,993")
    page.get_by_label("Find a character").fill("rat9990")
    expect(page.locator(".card h2")).to_have_text(["Rat9990"])


def test_a_branch_is_made_from_an_entry(server, page):
    page.locator("[data-entry='6']").hover()
    press(page, "Branch at entry 6")
    page.keyboard.type("unpoisoned\n")
    expect(page.locator("#setting")).to_have_text("dice-pool · unpoisoned")
    expect(card(page, "John")).to_contain_text("hp 30/30")
    assert len(server.commands()) == 6


def test_a_plug_in_gets_a_form_for_its_own_command(fever_installed, own_server, visit):
    server = own_server("ruleset fever\nadd Ann vigor=2")
    page = visit(server)
    press(page, "Expose Ann")
    press(page.get_by_role("dialog"), "Expose")
    reaches(page, 3)
    assert server.commands()[-1] == "expose Ann"


def test_a_plug_in_with_no_attack_gets_a_form_for_each_command(
    install_changed_fever, own_server, visit
):
    install_changed_fever(('attack = "expose"', ""), ("20, 1)", "20, 1, 1, 1)"))
    server = own_server("ruleset fever\nadd Ann vigor=2\ndice manual")
    page = visit(server)
    expect(page.get_by_role("tab")).to_have_text(["Chart", "Forecast", "Branches", "Export"])
    press(page, "Act Ann")
    verbs = page.get_by_role("dialog").get_by_label("command")
    expect(verbs).to_contain_text("cure: End someone's fever")
    verbs.select_option(index=1)
    press(page, "Expose")
    expect(page.get_by_label("Pool 3: 1d20")).to_be_visible()
    page.keyboard.type("7\n8\n9\n")
    reaches(page, 4)
    assert server.commands()[-1] == "expose Ann rolls 7 vs 8 vs 9"


def test_the_form_takes_a_preset_and_names_with_spaces(server, page):
    server.play('add "Old Troll" hp=60 defense=1', 'rule preset.hit.viper="pierce 4 poison 13"')
    reaches(page, 9)
    press(page, "Hit…")
    page.get_by_label("targets").fill("old troll, John")
    expect(page.locator(".preview")).to_have_text('hit "old troll",John')
    page.get_by_label("preset").select_option("viper")
    page.get_by_role("dialog").get_by_label("by").fill("Old Troll")
    page.keyboard.press("Enter")
    reaches(page, 10)
    assert server.commands()[-1] == 'hit "Old Troll",John viper by="Old Troll"'
    assert "viper" not in server.player.get("/api/form?verb=hit").text


def test_a_fire_on_someone_who_is_down_asks_who_puts_it_out(server, page):
    server.play("hit John burning 1 rolls 6 vs 1,1,1", "damage John 99")
    press(page, "extinguish John by=")
    page.get_by_role("option", name="Archer").click()
    page.keyboard.press("Enter")
    reaches(page, 10)
    assert server.commands()[-1] == "extinguish John by=Archer"


def test_typed_dice_outlast_another_writer(server, page):
    server.play("dice manual")
    reaches(page, 8)
    enter(page, "hit Archer pierce 1 acid 2")
    expect(page.get_by_label("Attack: 1d6")).to_be_focused()
    page.keyboard.type("6\n11\n")
    expect(page.get_by_label("Attack: 2d6")).to_be_focused()
    server.play("note from a bot")
    page.keyboard.type("22\n33\n")
    expect(page.get_by_text("Your dice are kept")).to_be_visible()
    assert server.commands()[-1] == "note from a bot"
    press(page, "Use these")
    reaches(page, 10)
    assert server.commands()[-1] == "hit Archer pierce 1 acid 2 rolls 6 vs 1,1; 2,2 vs 3,3"


def test_the_keyboard_skips_ahead_and_keeps_its_place(page):
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("tab", name="Chart")).to_be_focused()
    john = card(page, "John").get_by_role("button", name="John", exact=True)
    for key, place in (("t", page.locator("#scrub")), ("c", john)):
        page.keyboard.press(key)
        expect(place).to_be_focused()
    page.get_by_label("cure John poison").press("Enter")
    reaches(page, 8)
    expect(john).to_be_focused()


def test_the_command_box_answers_questions_or_says_where_to_look(server, page):
    enter(page, "why john hp")
    expect(page.get_by_role("dialog")).to_contain_text("30 → 27")
    page.keyboard.press("Escape")
    for line, place, text in (
        ("odds slash 1 vs 1 --hp 3", "#panel", "5/12"),
        ("odds coat 12", "#panel", "a question for lur-asko"),
        ("forecast John --over 1m", "#panel", "going down"),
        ("branches", "#panel", "main"),
        ("show", "#notice", "The cards show"),
        ("rules", "#notice", "help rule"),
        ("why John", "#notice", "why NAME KEY"),
    ):
        enter(page, line)
        expect(page.locator(place)).to_contain_text(text)
    assert len(server.commands()) == 7


def test_a_crowd_can_be_read_on_a_laptop(server, visit):
    server.play(
        "set Assassin at=0.5,0.5",
        'add "Old Troll" hp=60 at=1.6,0.8',
        "add Wolf count=2 hp=10 at=3,3",
        "combat Assassin John",
    )
    page = visit(server, **LAPTOP)
    assert card(page, "Assassin").locator("h2").bounding_box()["height"] < 30
    room = page.get_by_role("tabpanel")
    expect(room.locator(".chart")).to_be_in_viewport(ratio=1)
    assert room.get_by_text("game time").bounding_box()["height"] > 12
    marks = panel(page, "Map").locator(".token circle, .token text")
    expect(marks).to_have_count(12)
    expect(room).to_have_attribute("aria-busy", "false")
    boxes = marks.evaluate_all("all => all.map((each) => each.getBoundingClientRect().toJSON())")
    assert not any(overlap(*pair) for pair in combinations(boxes, 2))
    assert float(room.locator(".reach").first.get_attribute("r")) > 75


def test_lur_asko_on_a_phone_in_the_dark(own_server, visit):
    script = 'ruleset lur-asko\nadd "Willow Ash" injury_factor=8\ncombat "Willow Ash"'
    server = own_server(script)
    page = visit(server, color_scheme="dark", **PHONE)
    page.get_by_label("Hit Willow Ash").tap()
    page.get_by_label("venom").fill("A18")
    page.get_by_label("halved").tap()
    page.get_by_role("dialog").get_by_role("button", name="Hit").tap()
    expect(card(page, "Willow Ash")).to_contain_text("A9 (degree 0, 1 by points)")
    expect(page.get_by_role("tabpanel")).to_contain_text("degree 1")
    expect(page.get_by_role("tab", name="Map")).to_have_count(0)
    expect(page.get_by_role("button", name="Next turn")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(panel(page, "Odds")).to_contain_text("coat 12")
    expect(page.get_by_role("tabpanel")).not_to_contain_text("poison")
    page.get_by_label('treat "Willow Ash" A').tap()
    expect(card(page, "Willow Ash")).to_contain_text("no poison")

    def lightness():
        return int(
            page.evaluate("getComputedStyle(document.body).backgroundColor")[4:].split(",")[0]
        )

    assert lightness() < 60
    page.get_by_label("Switch between light and dark").tap()
    assert lightness() > 200
    server.process.terminate()
    expect(page.locator("#link")).to_have_text("offline")
