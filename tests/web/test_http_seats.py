"""Seats over HTTP, and what is pushed to open pages."""

import pytest
from web.serving import events, first_event, next_event


@pytest.fixture
def ann(server):
    server.play("seat Ann John", 'set John attack.sword="slash 2"', "combat John Archer")
    return server.client(server.seat_token("Ann"))


def say(client, line, **more):
    return client.post("/api/play", json={"line": line, **more})


def test_a_seat_plays_its_own_turn_under_its_own_name_and_nothing_else(server, ann):
    assert say(ann, "hit Archer sword").json()["kind"] == "played"
    assert ann.post("/api/commands", json={"command": "say hello"}).json()["author"] == "Ann"
    for reply in (
        say(ann, "damage Archer 9"),
        say(ann, "undo"),
        say(ann, "diff main"),
        say(ann, "seal"),
        ann.post("/api/commands", json={"command": "say hi", "author": "GM"}),
        ann.post("/api/commands", json={"command": "say hi", "branch": "main"}),
        ann.post("/api/switch", json={"name": "main"}),
        ann.get("/api/links"),
        ann.get("/api/backup"),
    ):
        assert reply.status_code == 403, reply.request.content
    assert len(server.commands()) == 12


def test_a_seat_cannot_tell_a_hidden_name_from_an_unknown_one(ann):
    for line in ("hit {} sword", "why {} hp", "odds poison 3 vs {}", "show {}"):
        hidden, unknown = (say(ann, line.format(name)) for name in ("Assassin", "Stranger"))
        assert hidden.status_code == unknown.status_code >= 400
        assert hidden.text.replace("Assassin", "Stranger") == unknown.text


def test_help_lists_only_what_the_link_may_do(server, ann):
    def verbs(client):
        return {line["text"].split()[0] for line in client.get("/api/help").json()}

    assert {"add", "undo", "amend"} <= verbs(server.gm)
    assert {"hit", "say", "stir"} <= verbs(ann) and not {"add", "undo", "amend"} & verbs(ann)
    assert "why" in verbs(server.player) and not {"hit", "say"} & verbs(server.player)


def test_a_seats_link_dies_with_its_seat(server, ann):
    server.play("unseat Ann")
    for reply in (ann.get("/api/table"), ann.get("/api/help"), say(ann, "say still here")):
        assert reply.status_code == 401


def test_a_seat_is_rate_limited(server):
    server.play("seat Flood John")
    seat = server.client(server.seat_token("Flood"))
    for line, usual in (("next", 403), ("why John luck", 400)):
        assert say(seat, line).status_code == usual
        assert any(say(seat, line).status_code == 429 for _ in range(1000))
    server.play("note the GM is not")


def test_a_question_is_pushed_to_those_whom_it_concerns_and_answered_once(server, ann):
    server.play("dice manual")
    assert say(server.gm, "hit John slash 1 by=Assassin").json()["kind"] == "asking"
    (hers,), (gms,) = (first_event(each, "rolls")["rolls"] for each in (ann, server.gm))
    assert first_event(server.player, "rolls")["rolls"] == []
    assert "Assassin" not in str(hers)
    assert "Ann" in gms["waiting_for"]
    ann.post("/api/rolls", json={"id": hers["id"], "pools": ["111"]}).raise_for_status()
    assert len(server.commands()) == 11
    for _ in range(2):
        answer = server.gm.post("/api/rolls", json={"id": gms["id"], "pools": ["6"]})
        assert answer.json()["kind"] == "played"
    assert server.commands()[11:] == ["hit John slash 1 by=Assassin rolls 6 vs 1,1,1"]


def test_the_gm_gives_the_defense_while_a_seat_still_throws_the_attack(server, ann):
    server.play("dice manual")
    say(ann, "hit Archer sword").raise_for_status()
    for client, pools in ((server.gm, ["", "21"]), (ann, ["6 5"])):
        assert len(server.commands()) == 11
        (question,) = first_event(client, "rolls")["rolls"]
        client.post("/api/rolls", json={"id": question["id"], "pools": pools}).raise_for_status()
    assert server.commands()[11:] == ["hit Archer sword rolls 6,5 vs 2,1"]


def test_each_audience_is_pushed_its_own_table(server, ann):
    with ann.stream("GET", "/api/live") as hers, server.player.stream("GET", "/api/live") as all_:
        streams = [events(hers), events(all_)]
        assert [next_event(each, "table")["may_act"] for each in streams] == [True, False]
        server.play("whisper Ann the floor creaks")
        told = [str(next_event(each, "table")) for each in streams]
    assert ["creaks" in each for each in told] == [True, False]
    assert not any("Assassin" in each or server.branch in each for each in told)


def test_a_stamp_tells_two_tables_with_the_same_head_apart(server):
    server.play("note one")
    stamp = server.gm.get("/api/table").json()["stamp"]
    server.afresh().play("note two")
    assert say(server.gm, "undo", expected_head=8, stamp=stamp).status_code == 409
    assert server.commands()[-1] == "note two"
