"""Running a table from the page, in real Chromium."""

from pathlib import Path

from playwright.sync_api import expect
from web.browsing import PHONE, Finger, button, card, enter, panel, press, reaches, settle

from afflict import Campaign

TABLE = Path(__file__).parents[1] / "console" / "skirmish"


def test_the_skirmish_takes_under_five_taps_a_turn_on_a_phone(own_server, visit):
    server = own_server((TABLE / "skirmish-cast.encounter").read_text())
    page = visit(server.links["GM"], **PHONE)
    finger = Finger(page)
    keys = (TABLE / "skirmish-results.keys").read_text().splitlines()
    for key in keys:
        if key == "n":
            finger.tap(button(page, "Next turn"))
        elif key.startswith("="):
            finger.tap(button(page, f"Result {key[1:]}"))
        else:
            finger.tap(page.locator("button.attack"))
            finger.tap(page.get_by_role("article", name=key[2:]))
    settle(page)
    for line in (TABLE / "skirmish.encounter").read_text().splitlines():
        if line.startswith("expect"):
            assert server.send(line).json() == {"holds": True}
    assert finger.taps / keys.count("n") < 5


def test_a_campaign_is_begun_played_and_backed_up_in_the_browser(own_server, visit, tmp_path):
    server = own_server(None)
    players, page = visit(server.links["Players"]), visit(server.links["GM"], **PHONE)
    expect(players.locator("body")).to_contain_text("has not begun")
    page.get_by_role("button", name="dice-pool").click()
    press(page, "Add a character")
    for name, again in (('Jo "Fingers" Dunn', "Add, and then another"), ("Bo", "Add")):
        page.get_by_label("name *").fill(name)
        page.get_by_label("hp *").fill("9")
        page.get_by_label("attack: name").first.fill("knife")
        page.get_by_label("attack: value").first.fill("slash 2")
        press(page.get_by_role("dialog"), again)
        expect(card(players, name)).to_be_visible()
    roster = {"name": "foes.csv", "mimeType": "text/csv", "buffer": b"name,hp\nWolf,4\n"}
    panel(page, "more").locator("[type=file]").set_input_files(roster)
    expect(card(players, "Wolf")).to_be_visible()
    press(page, "Close")
    with page.expect_download() as saving:
        page.get_by_role("button", name="Backup").press("Enter")
    assert saving.value.suggested_filename.startswith("campaign-backup-")
    with Campaign.open(saving.value.path()) as copy:
        assert copy.sheets()["characters"]["Bo"]["attack"] == {"knife": "slash 2"}
    page.get_by_role("tab", name="table").press("Enter")
    press(page, "Fight…")
    press(page, "everyone")
    for name, initiative in (('Jo "Fingers" Dunn', "3"), ("Bo", "17"), ("Wolf", "9")):
        page.get_by_label(f"{name}'s initiative").fill(initiative)
    press(page, "Begin")
    expect(players.locator(".name")).to_have_text(["Bo", "Wolf", 'Jo "Fingers" Dunn'])


def test_a_seated_player_is_asked_for_their_own_dice(server, page, visit):
    server.play("seat Ann John", "dice manual", 'set John attack.sword="slash 2"')
    server.play("cure John poison", "combat John Archer")
    ann = visit(server.seat_link("Ann"), **PHONE)
    ann.locator("button.attack").tap()
    card(ann, "Archer").tap()
    expect(page.locator("#pad")).to_contain_text("waiting for Ann")
    page.get_by_label("Archer: 2d6").fill("11")
    expect(ann.get_by_label("Archer: 2d6")).to_have_count(0)
    press(ann, "Face 6")
    press(ann, "Face 5")
    press(ann, "Send")
    expect(ann.locator("#pad")).to_contain_text("Waiting for dice from the GM")
    assert len(server.commands()) == 12
    expect(page.locator("#pad")).to_contain_text("6,5")
    press(page, "Send")
    expect(card(ann, "Archer")).to_contain_text("hp 8/10")
    press(ann, "End my turn")
    expect(button(ann, "End my turn")).to_have_count(0)

    enter(page, "hit John slash 1 by=Assassin")
    expect(ann.get_by_label("John: 3d6")).to_be_visible()
    expect(ann.locator("body")).not_to_contain_text("Assassin")
    press(page, "Result 1")
    expect(ann.locator("#pad")).to_have_count(0)
    expect(card(ann, "John")).to_contain_text("hp 26/30")


def test_the_gm_sees_what_is_secret_and_looks_through_a_seats_eyes(server, page):
    server.play("seat Ann John", "add Ogre hp=59 secret=yes", "whisper Ann the floor creaks")
    expect(card(page, "Ogre").locator(".tag.secret")).to_have_text("secret")
    expect(card(page, "Assassin").locator(".tag.secret")).to_have_text("hidden")
    press(panel(page, "more"), "See as Ann")
    expect(page.locator("#story")).to_contain_text("the floor creaks")
    expect(page.locator(".name")).to_have_text(["John", "Archer", "Ogre"])
    expect(page.locator("#table")).not_to_contain_text("59")
    press(page, "Back to the GM's view")
    expect(card(page, "Ogre")).to_contain_text("hp 59/59")


def test_the_players_check_the_record_and_have_no_controls(server, visit):
    server.play("seal")
    page = visit(server.links["Players"])
    expect(page.locator("#command, #dock button, .remedy")).to_have_count(0)
    press(panel(page, "more"), "Check the record")
    expect(page.get_by_role("dialog")).to_contain_text("Only the offline one is independent")
    expect(page.get_by_role("dialog").locator(".lines")).to_contain_text("GM's word")


def test_a_link_is_shown_as_a_code_and_replaced(own_server, visit):
    server = own_server("ruleset dice-pool\nadd Ann hp=9")
    players, page = visit(server.links["Players"]), visit(server.links["GM"])
    assert page.url == server.links["GM"]
    press(panel(page, "more"), "Links and QR codes")
    expect(page.get_by_alt_text("QR code")).to_be_visible()
    expect(page.get_by_role("dialog")).to_contain_text("--host 0.0.0.0")
    press(page, "Replace this link…")
    press(page, "Replace it")
    expect(players.locator("body")).to_contain_text("Ask your GM")
    link = page.get_by_role("link")
    expect(link).not_to_have_text(server.links["Players"])
    expect(card(visit(link.inner_text()), "Ann")).to_be_visible()


def test_every_remedy_has_a_button_and_time_is_skipped(own_server, visit):
    server = own_server(
        "ruleset lur-asko\nadd Kesh injury_factor=10 int=20 proficient=yes coins=999\n"
        "give Kesh dagger kind=melee\nbuy Kesh A\ncoat Kesh dagger A rolls 1\n"
        'resist Kesh 50% name=elixir\ndose Kesh C80\nmark Kesh prone\nremind "ferry" in=2d'
    )
    page = visit(server.links["GM"])
    remedies = ["clean Kesh dagger", "unresist Kesh elixir", "unmark Kesh prone"]
    for remedy in remedies:
        press(page, remedy)
        expect(button(page, remedy)).to_have_count(0)
    expect(page.get_by_role("region", name="Reminders")).to_contain_text("ferry")
    press(page, "Skip…")
    press(page, "1 week")
    expect(page.locator("#clock")).to_have_text("day 3 00:00")
    assert server.commands()[-4:-1] == remedies


def test_a_remedy_that_needs_more_goes_to_the_box(server, page):
    server.play("hit John burning 1 rolls 6 vs 1,1,1", "damage John 99")
    press(page, "extinguish John by=")
    page.keyboard.type("Archer\n")
    reaches(page, 10)
    assert server.commands()[-1] == "extinguish John by=Archer"


def test_a_d20_attack_takes_totals_and_the_fight_is_simulated(own_server, visit):
    server = own_server(
        'ruleset d20\ndice manual\nadd Ann hp=40 group=party attack.axe="damage 1d8"\n'
        'add Wyvern hp=30 group=foes attack.sting="wyvern-poison"\ncombat Wyvern Ann'
    )
    page = visit(server.links["GM"])
    page.locator("button.attack").click()
    card(page, "Ann").click()
    press(page, "Face 3")
    expect(page.get_by_label("7d6")).to_be_visible()
    page.get_by_label("Total").fill("25")
    press(page, "Send")
    expect(card(page, "Ann")).to_contain_text("hp 15/40")
    press(panel(page, "odds"), "Simulate")
    expect(page.get_by_role("region", name="Who would win?")).to_contain_text("foes")


def test_a_plug_in_gets_forms_and_a_pad(fever_installed, own_server, visit):
    server = own_server("ruleset fever\nadd Ann vigor=2\ndice manual")
    page = visit(server.links["GM"])
    press(card(page, "Ann"), "Ann")
    press(page.get_by_role("dialog", name="Ann"), "Expose")
    press(page.get_by_role("dialog", name="Expose"), "Expose")
    press(page, "Face 7")
    reaches(page, 4)
    assert server.commands()[-1] == "expose Ann rolls 7"


def test_the_form_takes_a_preset_and_names_with_spaces(server, page):
    server.play('add "Old Troll" hp=60 defense=1', 'rule preset.hit.viper="pierce 4 poison 13"')
    reaches(page, 9)
    press(page, "Do…")
    page.get_by_role("button", name="Hit Attack").press("Enter")
    dialog = page.get_by_role("dialog", name="Hit")
    press(dialog, "Old Troll")
    press(dialog, "John")
    dialog.get_by_label("preset").select_option("viper")
    press(dialog, "Hit")
    reaches(page, 10)
    assert server.commands()[-1] == 'hit "Old Troll",John viper'
    assert "viper" not in server.player.get("/api/form?verb=hit").text
