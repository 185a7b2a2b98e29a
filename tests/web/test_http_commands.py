import csv
import io
from concurrent.futures import ThreadPoolExecutor

import pytest


def test_a_reply_has_the_events_and_both_texts(server):
    reply = server.send("hit Archer slash 2 by=Assassin rolls 6,6 vs 1,1", author="bot").json()
    assert (reply["entry"], reply["author"]) == (8, "bot")
    assert reply["events"][0]["type"] == "attacked"
    assert "Assassin attacks Archer" in reply["text"]
    assert "10 → 8" in reply["player_text"]
    assert "Assassin" not in reply["player_text"]
    assert server.gm.get("/api/sheets").json()["characters"]["Archer"]["hp"] == 8
    assert server.gm.get("/api/sheets?at=7").json()["characters"]["Archer"]["hp"] == 10


def test_a_request_id_is_applied_once_however_many_send_it(server):
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: server.send("damage John 1", request_id="r1"), range(8)))
    assert len({reply.text for reply in replies}) == 1
    assert server.commands()[7:] == ["damage John 1"]
    other = server.send("damage John 2", request_id="r1")
    assert (other.status_code, other.json()["error"]) == (409, "request_conflict")


def test_the_needed_roll_is_given_and_can_be_answered(server):
    server.play("dice manual")
    asked = server.send("hit Archer slash 3")
    assert (asked.status_code, asked.json()["error"]) == (422, "roll_needed")
    roll = asked.json()["roll"]
    assert (roll["who"], roll["sides"], roll["pools"]) == ("Archer", 6, [3, 2])
    played = server.send("hit Archer slash 3", rolls="6,5,1 vs 2,2", expected_head=8).json()
    assert played["command"] == "hit Archer slash 3 rolls 6,5,1 vs 2,2"


@pytest.mark.parametrize(
    ("body", "status", "error", "words"),
    [
        ({"command": "hit Jhon slash 2"}, 400, "malformed", "did you mean John"),
        ({"command": ""}, 400, "malformed", "no command"),
        ({"command": "note a\nnote b"}, 400, "malformed", "one command at a time"),
        ({"command": "end"}, 422, "refused", "combat"),
        ({"command": "hit John slash 1 rolls 7 vs 1,1,1"}, 422, "bad_dice", "no face 7"),
        ({"command": "hit John slash 99999"}, 422, "limit_exceeded", "1,000"),
        ({"command": "expect John hp=1"}, 422, "expectation_failed", "27"),
        ({"command": "note late", "expected_head": 6}, 409, "stale_head", "entry 7"),
        ({"command": "note astray", "expected_branch": "main"}, 409, "stale_head", "branch"),
        ({"command": "h John slash 2"}, 400, "malformed", "command"),
        ({"command": "show"}, 400, "malformed", "no command of the game"),
        ({"command": "note lost", "branch": "nowhere"}, 404, "not_found", "nowhere"),
        ({"command": "note typo", "expected_haed": 6}, 400, "malformed", "expected_haed"),
        ({"command": 5}, 400, "malformed", "str"),
        ({}, 400, "malformed", "command"),
        ([], 400, "malformed", "object"),
    ],
)
def test_a_refusal_is_typed_and_logs_nothing(server, body, status, error, words):
    reply = server.gm.post("/api/commands", json=body)
    assert (reply.status_code, reply.json()["error"]) == (status, error)
    assert words in reply.json()["message"]
    assert len(server.commands()) == 7


@pytest.mark.parametrize(
    "body", [b"", b"{", b"null", b"\xff", b'{"command": "\xff"}', b'{"command": "note \\ud800"}']
)
def test_a_body_that_is_no_command_is_malformed(server, body):
    reply = server.gm.post("/api/commands", content=body)
    assert (reply.status_code, reply.json()["error"]) == (400, "malformed")


def test_a_check_makes_no_entry(server):
    assert server.send("expect John hp=27").json() == {"holds": True}
    assert len(server.commands()) == 7


def test_a_long_entry_is_paged_whole(server):
    reply = server.play("add Rat hp=1 defense=1 count=4000", "combat John Archer", "next 9000")
    events = reply["events"]
    assert len(events) == 10_000 < reply["event_count"]
    while page := server.gm.get("/api/events", params={"entry": 10, "skip": len(events)}).json():
        events += page
    with server.log() as campaign:
        assert [each["type"] for each in events] == [
            e.tag for e in campaign.history.entry(10).events
        ]


def test_an_amend_is_previewed_settled_and_compared(server):
    correction = {"entry": 7, "command": "hit John poison 2", "name": "lighter"}
    conflicts = server.gm.post("/api/amend", json=correction)
    assert (conflicts.status_code, conflicts.json()["error"]) == (409, "unsettled")
    (conflict,) = conflicts.json()["conflicts"]
    correction["settle"] = {conflict["id"]: "6,1 vs 2,2,2"}
    server.gm.post("/api/amend", json=correction | {"dry_run": True}).raise_for_status()
    assert "lighter" not in server.gm.get("/api/branches").text
    server.gm.post("/api/amend", json=correction).raise_for_status()
    difference = server.gm.get("/api/diff", params={"a": "main", "b": "lighter"}).json()["result"]
    assert {"who": "John", "key": "hp", "a": "27", "b": "29"} in difference["values"]
    assert server.gm.get("/api/sheets?branch=lighter").json()["characters"]["John"]["hp"] == 29


def test_an_export_is_a_file_to_save(server):
    reply = server.gm.get("/api/export?format=csv")
    rows = csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig")))
    assert {row["entry"] for row in rows} == set("1234567")


def test_the_names_of_exports_tell_them_apart(server):
    def name(client, **query):
        header = client.get("/api/export", params=query).headers["content-disposition"]
        return header.removeprefix('attachment; filename="').removesuffix('"')

    assert name(server.gm, format="csv", branch="main") == "campaign.csv"
    assert name(server.gm, format="roster", branch="main") == "campaign-roster.csv"
    assert name(server.gm, format="jsonl", player=True) == "campaign-players.jsonl"
    assert name(server.player, format="script") == "campaign-players.encounter"
    both = name(server.gm, format="html", against="main")
    assert both == f"campaign-{server.branch}-against-main.html"


def test_a_seed_is_also_given_as_text_which_javascript_does_not_round(server):
    correction = {"entry": 2, "command": f"seed {2**64 - 1}", "name": f"{server.branch}-seed"}
    server.gm.post("/api/amend", json=correction).raise_for_status()
    (event,) = server.gm.get(
        "/api/events", params={"entry": 2, "branch": correction["name"]}
    ).json()
    assert event["seed_text"] == "18446744073709551615"


@pytest.mark.parametrize(
    "path",
    [
        "table?at=99",
        "table?at=soon",
        "table?page=-1",
        "entries?first=0",
        "entries?last=99999999999999999999999",
        "events?entry=99",
        "why?name=John",
        "why?name=John&key=luck",
        "why?name=%00&key=hp",
        "chart?name=John&last=99",
        "forecast?over=never",
        "odds?question=",
        "form?verb=dance",
        "export?format=pdf",
        "diff?a=main&b=nowhere",
        "stream?branch=main",
        "nothing",
    ],
)
def test_a_bad_question_gets_a_typed_refusal(server, path):
    reply = server.gm.get(f"/api/{path}")
    assert 400 <= reply.status_code < 500
    assert reply.json()["error"] and reply.json()["message"]


def test_the_openapi_document_describes_commands(server):
    document = server.stranger.get("/schema/openapi.json").json()
    operation = document["paths"]["/api/commands"]["post"]
    body = operation["requestBody"]["content"]["application/json"]["schema"]["$ref"]
    order = document["components"]["schemas"][body.rpartition("/")[2]]
    assert order["required"] == ["command"]
    assert {"author", "request_id", "expected_head"} <= order["properties"].keys()
    assert {"200", "401", "409", "422"} <= operation["responses"].keys()
    assert operation["security"] == [{"token": []}]
