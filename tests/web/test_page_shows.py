"""The page shows only what is true, in real Chromium."""

from itertools import combinations

from playwright.sync_api import expect
from web.browsing import PHONE, card, enter, panel, press, reaches

from afflict import play_script

BOXES = "all => all.map((each) => each.getBoundingClientRect().toJSON())"


def overlap(a, b):
    edges = (("left", "right"), ("top", "bottom"))
    return all(a[start] < b[end] and b[start] < a[end] for start, end in edges)


def test_a_page_that_was_away_looks_stale_and_then_tells_the_past_anew(server, visit):
    page = visit(server.links["Players"])
    story = page.locator("#story")
    expect(story).to_contain_text("Archer")
    expect(story).not_to_contain_text("Assassin")
    page.context.set_offline(True)
    expect(page.locator(".banner.lost")).to_be_in_viewport()
    expect(page.locator("#table")).to_have_css("filter", "grayscale(1)")
    server.play("set Assassin hidden=no", "set Archer hidden=yes", "damage John 5")
    page.context.set_offline(False)
    expect(card(page, "John")).to_contain_text("hp 22/30")
    expect(page.locator(".banner")).to_have_count(0)
    expect(page.locator("#table")).to_have_css("filter", "none")
    expect(story).to_contain_text("Assassin attacks John")
    expect(story).not_to_contain_text("Archer")


def test_another_campaign_in_the_file_takes_the_old_ones_place(own_server, visit, tmp_path):
    fixed = {"AFFLICT_GM_TOKEN": "g" * 16}
    server = own_server("ruleset dice-pool\nadd Olga hp=5", env=fixed)
    gm, players = visit(server.links["GM"]), visit(server.links["Players"])
    expect(gm.locator("#story")).to_contain_text("Olga")
    play_script(["ruleset lur-asko", "add Kesh injury_factor=9"], tmp_path / "other").close()
    (tmp_path / "other").replace(server.path)
    expect(gm.locator("#story")).to_contain_text("Kesh")
    expect(gm.locator("body")).not_to_contain_text("Olga")
    expect(players.locator("body")).to_contain_text("Ask your GM for a new link")


def test_the_cards_and_why_follow_the_timeline(server, page):
    page.get_by_role("slider").fill("6")
    expect(card(page, "John")).to_contain_text("hp 30/30")
    expect(page.locator("#dock")).to_have_count(0)
    press(page, "Now")
    press(card(page, "John"), "John")
    press(page, "Why is hp 27?")
    expect(page.get_by_role("dialog")).to_contain_text("30 → 27")


def test_the_entry_at_the_timelines_handle_is_in_sight(server, visit):
    server.play(*["hit John,Archer pierce 1 poison 1"] * 4)
    page = visit(server.links["GM"], viewport={"width": 390, "height": 500})
    panel(page, "story").get_by_label("Timeline").fill("7")
    expect(page.locator("#story [aria-current]")).to_contain_text("by=Assassin")
    expect(page.locator("#story [aria-current]")).to_be_in_viewport()


def test_what_the_players_were_last_told_stays_after_a_private_note(server):
    server.play("say the bridge sways", "note it will hold")
    (line,) = server.player.get("/api/table").json()["latest"]["lines"]
    assert "the bridge sways" in line["text"]


def test_arcs_stay_on_the_map_and_a_far_one_leaves_the_melee_readable(server, visit):
    spots = {"Ana": "0,0", "Bram": "1,0", "Cato": "3,0", "Dara": "3,1", "Edda": "2,3"}
    server.play("remove John", "remove Archer", "set Assassin at=400,300")
    server.play(*(f"add {name} hp=30 defense=1 at={at}" for name, at in spots.items()))
    server.play("hit Ana electricity 6")
    board = panel(visit(server.links["GM"], **PHONE), "map")
    expect(board.locator(".jump.spark").first).to_be_attached()
    (frame,) = board.locator(".map").evaluate_all(BOXES)
    for box in board.locator(".jump path, .body").evaluate_all(BOXES):
        assert frame["left"] <= box["left"] and box["right"] <= frame["right"]
        assert frame["top"] <= box["top"] and box["bottom"] <= frame["bottom"]
    marks = board.locator(".body, .token text").evaluate_all(BOXES)
    assert len(marks) == 12
    assert not any(overlap(*pair) for pair in combinations(marks, 2))
    assert float(board.locator(".reach").first.get_attribute("r")) > 50
    expect(board).to_contain_text("Assassin, 498 m off")
    board.get_by_label("Edda").locator(".body").tap()
    expect(board.page.get_by_role("dialog", name="Edda")).to_contain_text("hp 30/30")


def test_spreading_fire_is_not_drawn_as_lightning(server, page):
    server.play("cure John poison", "give Archer hat flammable")
    server.play("hit John burning 3 rolls 6,6,6 vs 1,1,1", "wait 2 rounds")
    board = panel(page, "map")
    expect(board.locator(".jump.fire").first).to_be_attached()
    expect(board.locator(".jump.spark")).to_have_count(0)


def test_the_chart_stays_with_its_patient_and_all_that_is_due_can_be_opened(server, page):
    server.play("cure John poison", *(f"mark Archer m{n} for={n}h" for n in range(1, 8)))
    reaches(page, 15)
    tools = panel(page, "chart")
    expect(tools.get_by_label("Whose chart")).to_have_value("John")
    expect(tools.locator(".chart-box svg")).to_contain_text("hit points")
    press(card(page, "Archer"), "and 5 more")
    expect(page.get_by_role("dialog").locator("ul.due li")).to_have_count(7)


def test_on_a_phone_the_acting_card_and_the_odds_are_in_sight(server, visit):
    server.play("add Rat hp=1 count=14", "combat Rat John")
    page = visit(server.links["GM"], **PHONE)
    server.play("next 14")
    expect(card(page, "John")).to_have_attribute("aria-current", "step")
    expect(card(page, "John")).to_be_in_viewport(ratio=0.9)
    odds = panel(page, "odds")
    odds.get_by_label("Question").fill("poison 5 vs John")
    page.keyboard.press("Enter")
    expect(odds.locator(".lines")).to_contain_text("%")
    assert odds.evaluate("(node) => node.scrollWidth <= node.clientWidth")


def test_names_and_notes_stay_text(server, page):
    name = "<img src=x onerror=alert(1)>"
    server.play(f'add "{name}" hp=5 at=2,2', f"say <b>{name}</b>")
    expect(card(page, name)).to_be_visible()
    expect(page.locator("#story")).to_contain_text(f"<b>{name}</b>")
    expect(panel(page, "map")).to_contain_text("<img src=x")
    expect(page.locator("#table img, #panel img, #dock b")).to_have_count(0)


def test_a_great_cast_is_paged_and_searched(server, page):
    server.play("add Rat hp=1 count=200")
    expect(page.get_by_role("article")).to_have_count(48)
    page.get_by_label("Find a character").fill("rat19")
    expect(page.get_by_role("article")).to_have_count(11)


def test_the_box_answers_questions_and_completes(page):
    page.locator("#command").press_sequentially("why Jo")
    page.keyboard.press("Tab")
    expect(page.locator("#command")).to_have_value("why John ")
    enter(page, "why John hp")
    expect(page.get_by_role("dialog")).to_contain_text("30 → 27")
