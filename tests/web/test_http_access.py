import pytest

QUESTIONS = {
    "/api/sheets": {},
    "/api/table": {},
    "/api/character": {"name": "John"},
    "/api/story": {"first": 1, "last": 7},
    "/api/verbs": {},
    "/api/rules": {},
    "/api/verify": {},
    "/api/entries": {},
    "/api/events": {"entry": 7},
    "/api/completions": {"line": "hit "},
    "/api/form": {"verb": "hit"},
    "/api/help": {},
    "/api/why": {"name": "John", "key": "hp"},
    "/api/chart": {"name": "John"},
    "/api/forecast": {},
    "/api/odds": {"question": "poison 3 vs John"},
    "/api/export": {"format": "jsonl"},
}
STREAMS = {"/api/stream", "/api/changes", "/api/live"}
SECRETS = ("assassin", "987654321")


def operations(server):
    paths = server.stranger.get("/schema/openapi.json").json()["paths"]
    found = [(method.upper(), path) for path, methods in paths.items() for method in methods]
    assert len(found) > len(QUESTIONS)
    return found


@pytest.mark.parametrize(
    "header", [None, "Bearer", "Bearer wrong", "Bearer é".encode(), "Basic eDp5"]
)
def test_no_route_answers_without_a_token(server, header):
    headers = {"authorization": header} if header else {}
    for method, path in operations(server):
        reply = server.stranger.request(method, path, headers=headers, json={"command": "note x"})
        assert (reply.status_code, reply.json()["error"]) == (401, "unauthorized"), path
    assert len(server.commands()) == 7


def test_a_token_in_the_address_reads_and_cannot_write(server):
    token = {"token": server.tokens["GM"]}
    assert server.stranger.get("/api/sheets", params=token).status_code == 200
    reply = server.stranger.post("/api/commands", params=token, json={"command": "note x"})
    assert reply.status_code == 401


def test_every_route_is_closed_to_the_players_or_keeps_their_view(server):
    for method, path in operations(server):
        if path in STREAMS:
            continue
        query = QUESTIONS.get(path, {"a": "main", "b": "main", "text": "x"})
        reply = server.player.request(method, path, params=query, json={"command": "note x"})
        assert reply.status_code == (200 if path in QUESTIONS else 403), path
        assert not any(secret in reply.text.lower() for secret in SECRETS), path
    assert all(secret in server.gm.get("/api/entries").text.lower() for secret in SECRETS)
    assert len(server.commands()) == 7


@pytest.mark.parametrize("format", ["script", "csv", "html"])
def test_the_players_exports_keep_their_view(server, format):
    text = server.player.get("/api/export", params={"format": format}).text.lower()
    assert "john" in text
    assert not any(secret in text for secret in SECRETS)


def test_the_players_cannot_borrow_a_seats_eyes(server):
    server.play("seat Ann John", "whisper Ann the floor creaks")
    assert "creaks" in server.gm.get("/api/entries?seat=ann").text
    assert server.player.get("/api/entries?seat=ann").status_code == 403
    assert server.gm.get("/api/entries?seat=nobody").status_code == 404


def test_the_players_cannot_reach_another_branch(server):
    for path in {*QUESTIONS, *STREAMS}:
        reply = server.player.get(path, params=QUESTIONS.get(path, {}) | {"branch": "main"})
        assert reply.status_code == 403, path


@pytest.mark.parametrize(
    "question",
    [
        "why?key=hp&name={}",
        "chart?name={}",
        "character?name={}",
        "forecast?name={}",
        "odds?question=poison 3 vs {}",
        "table?find={}",
        "completions?line=hit {}",
    ],
)
def test_a_hidden_name_is_answered_as_an_unknown_one(server, question):
    names = ("Assassin", "Assasin", "Nobody")
    assert len({server.player.get(f"/api/{question.format(name)}").text for name in names}) == 1


@pytest.mark.parametrize(
    ("headers", "error"),
    [
        ({"origin": "https://other.example"}, "foreign_origin"),
        ({"origin": "http://127.0.0.1:1"}, "foreign_origin"),
        ({"origin": "null"}, "foreign_origin"),
        ({"host": "other.example"}, "foreign_host"),
        ({"host": "localhost.other.example:80"}, "foreign_host"),
        ({"host": "other.example", "origin": "http://other.example"}, "foreign_host"),
    ],
)
def test_another_site_is_turned_away_even_with_the_token(server, headers, error):
    reply = server.gm.post("/api/commands", json={"command": "note x"}, headers=headers)
    assert (reply.status_code, reply.json()["error"]) == (403, error)
    assert len(server.commands()) == 7


def test_no_reply_invites_another_site(server):
    preflight = {"origin": "https://other.example", "access-control-request-method": "POST"}
    for reply in (
        server.stranger.options("/api/commands", headers=preflight),
        server.stranger.get("/"),
        server.stranger.get("/nothing"),
        server.gm.get("/api/sheets", headers={"origin": server.url}).raise_for_status(),
    ):
        assert not any(name.startswith("access-control") for name in reply.headers)
        assert "frame-ancestors 'none'" in reply.headers["content-security-policy"]
        assert reply.headers["referrer-policy"] == "no-referrer"


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_is_limited(server, chunked):
    body = b'{"command": "note x"' + b" " * 1_000_000 + b"}"
    reply = server.gm.post("/api/commands", content=iter([body]) if chunked else body)
    assert (reply.status_code, reply.json()["error"]) == (413, "too_large")
    assert len(server.commands()) == 7


def test_only_the_pages_own_files_are_served(server):
    script = server.stranger.get("/static/main.js")
    assert script.headers["content-type"].startswith("text/javascript")
    assert server.stranger.get("/static/%2e%2e/guard.py").status_code == 404
