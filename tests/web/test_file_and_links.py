"""A server whose file is copied, moved or replaced, and links that outlive a server."""

import shutil

from web.serving import events, next_event

from afflict import Campaign, play_script

TABLE = "ruleset dice-pool\nadd Ann hp=9\nseat Pia Ann"


def test_links_survive_a_restart_and_a_move_and_are_in_no_file_of_the_campaigns(own_server):
    server = own_server(TABLE)
    tokens = [*server.tokens.values(), server.seat_token("Pia")]
    assert server.process.stdout.readline() == f"Seat Pia: {server.seat_link('Pia')}\n"
    assert server.stop() == ""
    server.path = server.path.rename(server.path.with_name("moved.afflict"))
    server.start()
    assert [*server.tokens.values(), server.seat_token("Pia")] == tokens
    paths = ["backup", *(f"export?format={each}" for each in ("jsonl", "script", "csv"))]
    files = [server.path.read_bytes(), *(server.gm.get(f"/api/{each}").content for each in paths)]
    assert not any(token.encode() in file for token in tokens for file in files)

    with server.player.stream("GET", "/api/live") as reply:
        heard = events(reply)
        next_event(heard, "table")
        new = server.gm.post("/api/links", json={"holder": "players"}).json()["token"]
        assert next_event(heard, "problem")["error"] == "unauthorized"
    assert server.player.get("/api/table").status_code == 401
    assert server.client(new).get("/api/table").json()["player"]


def test_a_command_lands_in_the_file_at_the_path_or_is_refused(own_server, tmp_path):
    server = own_server(TABLE)
    server.play("damage Ann 1")
    older = shutil.copy(server.path, tmp_path / "older")
    with server.gm.stream("GET", "/api/stream") as reply:
        heard = events(reply)
        server.play("damage Ann 2")
        assert next_event(heard, "entry")["entry"] == 5
        older.replace(server.path)
        assert next_event(heard, "branch")["shared"] == 0
    assert server.gm.get("/api/sheets").json()["characters"]["Ann"]["hp"] == 8
    server.play("damage Ann 3")
    assert server.commands()[3:] == ["damage Ann 1", "damage Ann 3"]

    away = server.path.rename(tmp_path / "away")
    for refused in (server.send("damage Ann 4"), server.gm.get("/api/table")):
        assert (refused.status_code, refused.json()["error"]) == (503, "log_error")
        assert "campaign.afflict" in refused.json()["message"]
    assert server.send("ruleset dice-pool").status_code == 503
    away.rename(server.path)
    assert server.play("damage Ann 5")["entry"] == 6

    play_script(["ruleset lur-asko"], tmp_path / "other").close()
    (tmp_path / "other").replace(server.path)
    refused = server.send("note for the old campaign")
    assert refused.status_code == 401
    assert "another campaign" in refused.json()["message"]
    assert server.player.get("/api/table").status_code == 401
    server.read_links()
    assert server.client(server.tokens["GM"]).get("/api/table").json()["ruleset"] == "lur-asko"
    assert server.commands() == ["ruleset lur-asko"]


def test_a_new_campaign_keeps_the_links_that_it_was_begun_with(own_server):
    server = own_server(None)
    tokens = server.tokens
    assert server.send("add Ann hp=9").status_code == 422
    assert server.send("ruleset chess").status_code == 400
    assert not server.path.exists()
    for _ in range(2):
        assert server.send("ruleset d20", request_id="first").json()["entry"] == 1
    assert server.stop() == ""
    server.start()
    assert server.tokens == tokens
    with Campaign.open(server.path) as campaign:
        assert (campaign.ruleset.name, campaign.head) == ("d20", 1)


def test_diagnostics_tell_requests_and_entries_without_a_token_or_the_seed(own_server):
    server = own_server("ruleset dice-pool\nseed 987654321", "--verbose-json")
    server.play("add Ann hp=9")
    server.stranger.get("/api/entries", params={"token": server.tokens["GM"]}).raise_for_status()
    told = server.stop()
    assert '"path": "/api/entries"' in told and '"appended"' in told
    assert not any(secret in told for secret in ("987654321", *server.tokens.values()))
