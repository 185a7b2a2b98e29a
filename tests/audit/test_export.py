import csv
import io
import json
import shutil
import subprocess
from importlib.resources import files
from xml.etree import ElementTree

import jsonschema
import pytest
from forgery import every_record

from afflict import Campaign, play_script
from afflict.audit.export import FORMATS, export
from afflict.audit.export.schema import export_schema
from afflict.branching import branch, switch

REPLAYS = files("afflict.replays")
SCRIPTS = sorted(
    (each for folder in (REPLAYS, REPLAYS / "frozen") for each in folder.glob("*.encounter")),
    key=str,
)
HOSTILE = ["=1+1", "+SUM(A1)", "-2+3", "@A1", "<script>x</script>", "\x1b[2J\x9b31m", "a\u202eb"]


def exported(campaign, format, *, player=False):
    out = io.StringIO(newline="")
    export(campaign.view(player=player), format, out)
    return out.getvalue()


def rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def test_jsonl_holds_every_stored_record_of_every_branch(log, call):
    lines = [
        json.loads(line) for line in call("export", log, "--branch", "aside").stdout.splitlines()
    ]
    assert [lines[0]["record"], lines[-1]["record"]] == ["header", "end"]
    assert [(line["stored"].encode(), line["hash"]) for line in lines[1:-1]] == [
        (body, digest.hex()) for _, body, digest, *_ in every_record(log)
    ]
    hit = next(line for line in lines if line.get("entry") == 8)
    assert hit["command"] == "hit Wolf pierce 3 by=John rolls 6,5,2 vs 5,5"
    assert hit["events"][1]["dice"]["faces"] == [[6, 5, 2], [5, 5]]


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_script_plays_to_the_same_sheets_with_no_die_from_the_seed(script):
    first = play_script(script.read_text(encoding="utf-8"))
    again = play_script(exported(first, "script"))
    assert again.sheets() == first.sheets()
    assert again.head == first.head
    assert {row["thrown"] for row in rows(exported(again, "csv"))} <= {
        "",
        "called",
        "typed",
        "typed vs typed",
    }


@pytest.mark.parametrize("name", ["main", "mended", "aside"])
def test_the_script_of_a_branch_does_not_need_its_seed(log, name):
    with Campaign.open(log, branch=name) as campaign:
        script = exported(campaign, "script").replace("seed 7", "seed 8")
        assert play_script(script).sheets() == campaign.sheets()


def test_a_note_that_speaks_of_rolls_is_kept():
    campaign = play_script('ruleset dice-pool\nnote he rolls 6,6\nnote "see #3"')
    assert exported(campaign, "script") == "ruleset dice-pool\nnote he rolls 6,6\nnote see #3\n"


def test_csv_has_a_row_for_each_event(log):
    with Campaign.open(log) as campaign:
        table = rows(exported(campaign, "csv"))
        events = [(str(each.number), e.tag) for each in campaign.entries() for e in each.events]
    assert [(row["entry"], row["type"]) for row in table] == events
    contest = next(row for row in table if (row["entry"], row["type"]) == ("8", "contest"))
    assert (contest["who"], contest["dice"]) == ("Wolf", "6,5,2 vs 5,5")
    assert (contest["cause_entry"], contest["cause_event"]) == ("8", "0")
    assert json.loads(contest["facts"])["successes"] == 2


def test_a_command_with_many_typed_rolls_is_not_repeated_on_each_row():
    script = "ruleset dice-pool\nadd A hp=999 defense=0\nhit A poison 1\nwait 10m rolls "
    table = rows(exported(play_script(script + "6 vs none; " * 100), "csv"))
    lengths = [len(row["command"]) for row in table if row["entry"] == "4"]
    assert lengths[0] > 1000
    assert set(lengths[1:]) == {200}


@pytest.mark.parametrize("text", HOSTILE)
def test_text_stays_text(text):
    campaign = Campaign.create("ruleset dice-pool", author=f" {text}")
    campaign.submit(f'add "{text}" hp=5 defense=1')
    campaign.submit(f'hit "{text}" poison 3')
    campaign.submit(f"note {text}")
    for format in FORMATS:
        assert not {"\x1b", "\x9b", "\u202e"} & set(exported(campaign, format)), format
    assert "<script>x" not in exported(campaign, "html")
    cells = [cell for row in rows(exported(campaign, "csv")) for cell in row.values()]
    assert not [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))]
    note = json.loads(exported(campaign, "jsonl").splitlines()[-2])
    assert note["events"][0]["text"] == text


@pytest.mark.parametrize("format", FORMATS)
def test_the_players_get_no_seed_no_hidden_name_and_no_hidden_dice(format):
    campaign = play_script(
        "ruleset dice-pool\nseed 987654321\nadd John hp=30 defense=1\n"
        "add Assassin hp=77713 defense=1 hidden=yes\n"
        "hit John pierce 6 by=Assassin rolls 6,5,4,3,2,1 vs 1\nhit John pierce 6 by=Assassin"
    )
    drawn_seed = str(campaign.history.entry(1).seed)
    text = exported(campaign, format, player=True)
    assert "John" in text
    for secret in ("assassin", "77713", "987654321", drawn_seed, "6,5,4,3,2,1", '"stored"'):
        assert secret not in text.lower()


def test_output_never_overwrites_and_is_never_half_written(log, call, tmp_path):
    call("export", log, "-o", "events.csv")
    written = (tmp_path / "events.csv").read_bytes()
    assert written.startswith(b"\xef\xbb\xbfentry,branch,")
    assert "already exists" in call("export", log, "-o", "events.csv", status=2).stderr
    call("export", log, "-o", log, status=2)
    assert (tmp_path / "events.csv").read_bytes() == written
    log.write_bytes(log.read_bytes().replace(b"The bridge", b"The fridge"))
    assert "entry 13" in call("export", log, "-o", "half.jsonl", status=2).stderr
    assert sorted(each.name for each in tmp_path.iterdir()) == ["c.afflict", "events.csv"]


def test_a_report_can_be_set_against_another_branch(log, call):
    alone = call("export", log, "--format", "html", "--branch", "aside").stdout
    both = call("export", log, "--format", "html", "--branch", "aside", "--against", "mended")
    assert "hit John poison 2" not in alone
    assert "hit John poison 2" in both.stdout
    call("export", log, "--format", "csv", "--against", "mended", status=2)


@pytest.mark.parametrize("name", ["dice-pool", "lur-asko"])
def test_exports_keep_to_the_schema(name, call):
    schema = json.loads(call("schema", name).stdout)
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    campaign = play_script((REPLAYS / "frozen" / f"{name}.encounter").read_text(encoding="utf-8"))
    branch(campaign, "other")
    switch(campaign, "other")
    campaign.submit("note done", request_id="last")
    assert export_schema(campaign.ruleset) == schema
    for player in (True, False):
        lines = [
            json.loads(line) for line in exported(campaign, "jsonl", player=player).splitlines()
        ]
        for line in lines:
            events = {event["type"]: event for event in line.get("events", ())}
            validator.validate(line | {"events": [*events.values()]} if events else line)
    note = lines[-2]
    for wrong in ({"text": 5}, {"more": 1}, {"type": "notes"}, {"cause": [1]}):
        assert not validator.is_valid(note | {"events": [note["events"][0] | wrong]})


UNDONE = """\
ruleset dice-pool
add Zoë hp=30 defense=1
damage Zoë 4
damage Zoë 9
undo
damage Zoë 2
undo
redo
note =1+1
"""


def damage_in(table):
    return sum(json.loads(row["facts"])["amount"] for row in table if row["type"] == "damaged")


def test_a_sum_over_the_csv_leaves_out_what_was_undone():
    assert damage_in(rows(exported(play_script(UNDONE), "csv"))) == 4 + 2


def test_the_csv_has_single_line_ends_where_windows_translates_them():
    out = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="\r\n")
    export(play_script(UNDONE).view(), "csv", out)
    out.flush()
    written = out.buffer.getvalue()
    assert written.count(b"\r") == written.count(b"\r\n") > 5


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_opens_the_csv_as_it_is_meant(tmp_path):
    campaign = play_script(UNDONE, author="=2+2")
    (tmp_path / "events.csv").write_bytes(exported(campaign, "csv").encode())
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    utf_8 = "--infilter=CSV:44,34,76"  # With no window, it does not look at the mark by itself.
    convert = ["soffice", profile, "--headless", utf_8, "--convert-to", "fods", "events.csv"]
    subprocess.run(convert, cwd=tmp_path, check=True, capture_output=True, timeout=120)
    sheet = (tmp_path / "events.fods").read_text(encoding="utf-8")
    assert "table:formula" not in sheet
    cells = [cell.text for cell in ElementTree.fromstring(sheet).findall(".//{*}table-cell/{*}p")]
    assert cells[:2] == ["entry", "branch"]
    assert "Zoë takes 4 damage: hp 30 → 26." in cells
    assert cells.count("damaged") == 2


@pytest.mark.parametrize("player", [False, True])
def test_jsonl_is_ascii_and_loses_no_letter(player):
    campaign = play_script("ruleset dice-pool\nadd Zoë🐺 hp=3", author="Åsa")
    text = exported(campaign, "jsonl", player=player)
    assert text.isascii()
    added = json.loads(text.splitlines()[-2])
    assert (added["author"], added["events"][0]["who"]) == ("Åsa", "Zoë🐺")


def test_a_reader_of_doubles_gets_each_seed_whole():
    campaign = play_script(f"ruleset dice-pool\nseed {2**64 - 1}")
    lines = [json.loads(line, parse_int=float) for line in exported(campaign, "jsonl").splitlines()]
    seeds = [int(line["seed_text"]) for line in lines if line["record"] == "entry"]
    assert seeds == [campaign.history.entry(1).seed, 2**64 - 1]


TABLE = """\
ruleset dice-pool
add "Jo ""Fingers"" Dunn" hp=2d8+20 defense=3 group=party attack.knife="pierce 3"
add Wolf count=2 hp=2d8+20 defense=1
add Imp hp=9 defense=1 hidden=yes
seat Ann party
seal
stir "two words"
clock day 3 08:00
hit Wolf poison 4 rolls =3; auto
rename Wolf1 "Old Grey"
mark "Old Grey" prone for=2 rounds
say he rolls 6,6 "loaded" dice
whisper Ann Look behind you.
remind "feed the mule" in=1h
set Wolf2 hp=-3
wait 1d4 hours
combat party "Old Grey"
hit Wolf2 knife by="Jo ""Fingers"" Dunn"
seal
"""


def test_a_script_carries_quoted_names_renames_and_every_shared_command():
    first = play_script(TABLE)
    script = exported(first, "script")
    assert "hit Wolf poison 4 rolls =3; " in script
    assert list(first.sheets()["characters"])[:2] == ['Jo "Fingers" Dunn', "Old Grey"]
    assert play_script(script).sheets() == first.sheets()


@pytest.mark.parametrize("format", FORMATS)
def test_a_seat_gets_its_own_whispers_and_no_others(format):
    campaign = play_script(TABLE + "seat Bob Wolf2")
    for seat in ("Ann", "Bob"):
        out = io.StringIO()
        export(campaign.view(seat=seat), format, out)
        text = out.getvalue()
        assert "Old Grey" in text and "Imp" not in text and "feed the mule" not in text
        assert ("Look behind you" in text) == (seat == "Ann" and format != "roster")


def test_a_called_result_is_shown_as_called():
    campaign = play_script(TABLE)
    row = next(row for row in rows(exported(campaign, "csv")) if row["type"] == "contest")
    assert (row["dice"], row["thrown"]) == ("'=3", "called")
    assert '"typed":{"result":3,"pools":[4,1]}' in exported(campaign, "jsonl")


def test_the_report_gives_the_time_of_day():
    assert "day 3 08:00" in exported(play_script(TABLE), "html")


def test_a_roster_loads_into_another_campaign(call):
    play_script('ruleset dice-pool\nadd "Zoë, the Bold" hp=7 defense=3', "a.afflict").close()
    call("export", "a.afflict", "--format", "roster", "-o", "party.csv")
    call("do", "b.afflict", "ruleset dice-pool")
    call("load", "b.afflict", "party.csv")
    sheets = json.loads(call("show", "b.afflict", "--json").stdout)["characters"]
    assert sheets["Zoë, the Bold"]["hp"] == 7


def test_what_the_players_cannot_see_is_a_comment_in_their_script():
    script = "ruleset dice-pool\nadd Jo hp=9 defense=0\nhit Jo disease 3 secret=yes\nnote Soon."
    lines = exported(play_script(script), "script", player=True).splitlines()
    assert lines[2:] == ["# (unseen)"] * 2
