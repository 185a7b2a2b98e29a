"""The page writes only what was meant, in real Chromium."""

import pytest
from playwright.sync_api import expect
from web.browsing import PHONE, button, card, enter, panel, press, reaches, settle

from afflict import branching


def pool(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


@pytest.fixture
def rolling(server, page):
    """A hit that asks for two rolls: 3 dice against 2, and then the poison's 2 against 2."""
    server.play("dice manual")
    reaches(page, 8)
    enter(page, "hit Archer pierce 3 poison 2 by=John")
    expect(pool(page, "John: 3d6")).to_be_visible()
    return page


@pytest.mark.parametrize("choice", ["Auto", "Auto for the rest"])
def test_auto_keeps_the_dice_that_were_typed(server, rolling, choice):
    pool(rolling, "John: 3d6").fill("666")
    press(rolling, choice)
    if choice == "Auto":
        expect(rolling.locator("#pad")).to_contain_text("so far 6,6,6")
        press(rolling, "Auto")
    reaches(rolling, 9)
    assert "rolls 6,6,6 vs auto" in server.commands()[-1]


def test_a_roll_can_be_taken_back_and_corrected_by_keyboard(server, rolling):
    rolling.keyboard.type("654 11\n")
    expect(rolling.locator("#pad")).to_contain_text("so far 6,5,4 vs 1,1")
    press(rolling, "Back one roll")
    expect(pool(rolling, "John: 3d6")).to_have_value("6 5 4")
    pool(rolling, "Archer: 2d6").fill("7 1")
    press(rolling, "Send")
    expect(rolling.locator("#pad").get_by_role("alert")).to_contain_text("no face 7")
    pool(rolling, "Archer: 2d6").fill("21")
    press(rolling, "Send")
    expect(pool(rolling, "John: 2d6")).to_be_visible()
    press(rolling, "Result 0")
    reaches(rolling, 9)
    assert server.commands()[-1].endswith("rolls 6,5,4 vs 2,1; =0")


def test_a_double_tap_does_not_answer_the_next_roll(server, rolling):
    pool(rolling, "John: 3d6").fill("666")
    button(rolling, "Auto").dblclick(delay=60)
    expect(pool(rolling, "John: 2d6")).to_be_visible()
    settle(rolling)
    assert len(server.commands()) == 8


def test_the_prompts_of_two_stacks_differ(server, page):
    server.play("hit John poison 5 rolls 5,3,6,1,1 vs 6,6,2", "dice manual")
    reaches(page, 9)
    enter(page, "wait 1 round")
    prompt = page.locator("#pad").get_by_role("status")
    first = prompt.inner_text()
    press(page, "Result 0")
    expect(page.locator("#pad")).to_contain_text("so far")
    assert prompt.inner_text() != first


def test_a_double_tap_passes_one_turn(server, visit):
    server.play("add Rat hp=1", "combat Archer John Rat")
    page = visit(server.links["GM"], **PHONE)
    box = button(page, "Next turn").bounding_box()
    for _ in range(2):
        page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
    expect(card(page, "John")).to_have_attribute("aria-current", "step")
    settle(page)
    assert server.commands()[9:] == ["next up"]


def test_a_roll_does_not_follow_a_switch_of_branch(server, rolling):
    pool(rolling, "John: 3d6").fill("111")
    pool(rolling, "Archer: 2d6").fill("66")
    with server.log() as console:
        branching.switch(console, "main")
    reaches(rolling, 7)
    press(rolling, "Send")
    expect(rolling.locator("#pad").get_by_role("alert")).to_contain_text("another branch")
    expect(pool(rolling, "John: 3d6")).to_have_value("111")
    assert len(server.commands()) == 7
    assert server.gm.get("/api/table", params={"branch": server.branch}).json()["head"] == 8


def lose_first_reply(page, path):
    """The server gets each request, and the page does not get the first reply."""
    sent = []

    def relay(route):
        if route.request.method != "POST":
            return route.continue_()
        sent.append(route.request.post_data_json)
        reply = route.fetch()
        return route.abort() if len(sent) == 1 else route.fulfill(response=reply)

    page.route(f"**/api/{path}", relay)
    return sent


def test_a_hit_whose_reply_is_lost_is_played_once(server, page):
    sent = lose_first_reply(page, "play")
    enter(page, "damage John 1")
    expect(page.locator(".banner.late")).to_be_visible()
    expect(page.locator(".banner")).to_have_count(0)
    assert server.commands()[7:] == ["damage John 1"]
    assert sent[0] == sent[1]
    assert (sent[0]["expected_head"], sent[0]["expected_branch"]) == (7, server.branch)


def test_a_branch_whose_reply_is_lost_is_made_once(server, page):
    lose_first_reply(page, "branches")
    page.locator("#story .heading", has_text="give John").press("Enter")
    press(page, "Branch from here")
    page.get_by_label("Name").fill(f"{server.branch}-twig")
    page.keyboard.press("Enter")
    reaches(page, 6)
    expect(page.locator("#reader")).to_contain_text("twig")
    names = [each["name"] for each in server.gm.get("/api/branches").json()["branches"]]
    assert sum(name.startswith(f"{server.branch}-") for name in names) == 1


def test_a_tap_on_a_table_that_has_changed_unseen_is_refused(server, page):
    page.route("**/api/play", lambda route: server.play("note first") and route.continue_())
    press(page, "Undo")
    expect(page.get_by_role("alert")).to_contain_text("nothing was played")
    assert server.commands()[7:] == ["note first"]


def test_typing_goes_to_the_box_and_no_letter_plays_anything(server, page):
    page.keyboard.type("note run under")
    expect(page.locator("#command")).to_have_value("note run under")
    assert len(server.commands()) == 7
    page.keyboard.type("\ndam Jo 2\nhit Jhon slash 2\n")
    expect(page.get_by_role("alert")).to_contain_text("did you mean John")
    expect(page.locator("#command")).to_have_value("hit Jhon slash 2")
    assert server.commands()[7:] == ["note run under", "damage John 2"]


def test_typed_dice_outlast_a_restart_and_a_reload(own_server, visit):
    server = own_server("ruleset dice-pool\ndice manual\nadd Ann hp=9 defense=1\nadd Bo hp=9")
    page = visit(server.links["GM"])
    enter(page, "hit Ann pierce 2 poison 3 by=Bo")
    expect(pool(page, "Bo: 2d6")).to_be_visible()
    page.keyboard.type("66 1\n")
    pool(page, "Bo: 3d6").fill("111")
    page.reload()
    expect(pool(page, "Bo: 3d6")).to_have_value("111")
    assert server.stop() == ""
    expect(page.locator("#link")).to_have_text("not live")
    pool(page, "Ann: 1d6").fill("6")
    with page.expect_response("**/api/resume"):
        server.start()
    expect(page.locator("#link")).to_have_text("live")
    expect(pool(page, "Bo: 3d6")).to_have_value("111")
    press(page, "Send")
    reaches(page, 5)
    assert server.commands()[-1].endswith("rolls 6,6 vs 1; 1,1,1 vs 6")


def amend(page, command, to):
    page.locator("#story .heading", has_text=command).press("Enter")
    press(page, "Amend")
    page.get_by_label("Amended command").fill(to)
    press(page, "Preview")
    return page.get_by_role("dialog")


def test_conflicts_keep_their_boxes_and_a_settlement_can_be_changed(server, page):
    server.play("hit John slash 2 rolls 6,6 vs 1,1,1")
    reaches(page, 8)
    dialog = amend(page, "add John", "add John hp=30 defense=2 at=0,0")
    first, second = dialog.get_by_label("Settlement of 7.1"), dialog.get_by_label("of 8.1")
    first.fill("11111 vs 66")
    second.fill("64 vs 551")
    first.press("Enter")
    expect(dialog.locator(".conflict.settled")).to_have_count(1)
    expect(second).to_have_value("64 vs 551")
    second.fill("64 vs 55")
    first.fill("=5")
    first.press("Enter")
    press(dialog, "Keep, and play there")
    expect(card(page, "John")).to_contain_text("hp 24/30")
    assert server.commands()[-1] == "hit John slash 2 rolls 6,4 vs 5,5"


def test_a_preview_cannot_be_kept_once_another_writer_has_played_or_switched(server, page):
    dialog = amend(page, "give John", "give John hat")
    expect(button(dialog, "Keep as a branch")).to_be_enabled()
    server.play("damage John 1")
    expect(dialog).to_contain_text("Preview it again")
    expect(button(dialog, "Keep as a branch")).to_be_disabled()
    server.afresh()
    expect(dialog).to_contain_text("Choose the entry again")
    expect(button(dialog, "Preview")).to_have_count(0)


def test_a_token_is_dragged_to_move_it(server, page):
    server.play("set Assassin at=0,3")
    reaches(page, 8)
    board = panel(page, "map")
    john, archer = (board.get_by_label(name).locator(".body") for name in ("John", "Archer"))
    start, metre = john.bounding_box(), archer.bounding_box()["x"] - john.bounding_box()["x"]
    page.mouse.move(start["x"] + 12, start["y"] + 12)
    page.mouse.down()
    page.mouse.move(start["x"] + 12 - metre, start["y"] + 12 - 2 * metre, steps=3)
    with page.expect_response("**/api/play"):
        page.mouse.up()
    assert server.commands()[-1] == "move John -1,2"


def test_a_seats_command_and_everyones_dice_outlast_a_restart(own_server, visit):
    server = own_server(
        'ruleset dice-pool\ndice manual\nadd Ann hp=9 attack.dart="pierce 2 poison 3"\n'
        "add Rat hp=9 defense=1\nseat Pia Ann\ncombat Ann Rat"
    )
    page, pia = visit(server.links["GM"]), visit(server.seat_link("Pia"))
    enter(pia, "hit Rat")
    pool(page, "Rat: 1d6").wait_for()
    press(page, "Result 1")
    pool(pia, "Ann: 3d6").fill("431")
    press(pia, "Send")
    expect(page.locator(".pool.closed")).to_contain_text("4,3,1")
    assert server.stop() == ""
    with page.expect_response("**/api/resume"):
        server.start()
    expect(pia.locator("#link")).to_have_text("live")
    expect(pia.locator("#pad")).to_contain_text("Waiting for dice from the GM")
    pool(page, "Rat: 1d6").fill("6")
    press(page, "Send")
    reaches(page, 7)
    with server.log() as campaign:
        *_, last = campaign.entries()
    assert (last.author, last.command.partition(" rolls ")[2]) == ("Pia", "=1; 4,3,1 vs 6")


def test_enter_again_on_preview_keeps_nothing(server, page):
    dialog = amend(page, "give John", "give John hat")
    expect(button(dialog, "Keep, and play there")).to_be_enabled()
    expect(button(dialog, "Preview")).to_be_focused()
