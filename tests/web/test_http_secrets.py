"""Two games that differ only in what is hidden look the same from every route and stream."""

import json
import re

import pytest
from web.serving import events, first_event

GAME = """\
seat Ann John
seat Bob Archer
set John attack.sword="slash 2"
add {spy} hp={n} defense=2 hidden=yes at=1,{n} group={spy}s attack.{spy}="slash 1"
add Ogre hp={n} defense=2 secret=yes attack.{spy}="blunt {n}"
hit Archer disease {dice} secret=yes rolls =1
note {spy} waits
whisper Bob {spy} is near
remind "{spy} wakes" in={n}h
mark {spy} {spy}ish
dice manual
combat {spy}={n} John=12 Ogre={dice} Archer=1
hit John slash {dice} by={spy}"""
READINGS = [
    *("sheets", "table", "table?at=12", "table?find=a", "entries", "story?first=1&last=30"),
    *("character?name=Ogre", "character?name=Archer", "why?name=Ogre&key=hp", "forecast"),
    *("why?name=Archer&key=disease", "odds?question=poison 3 vs Ogre", "rules", "help", "verbs"),
    *("completions?line=hit ", "completions?line=show ", "form?verb=hit", "form?verb=unremind"),
    *("form?verb=unmark", "form?verb=whisper", "export?format=csv", "export?format=roster"),
    "export?format=script",
]
# Receipts, times of writing, and the ids of questions and branches differ between any two games.
ACCIDENTS = re.compile(
    r'[0-9a-f]{12,}(\.\d+)?|\d{4}-\d\d-\d\dT[\d:.+]+|"stamp": ?"\d+|"(branch|shared)": ?"[^"]*"'
    r"|branch[ -]\d+"
)


def all_that_is_sent(server, client):
    sent = {path: client.get(f"/api/{path}").text for path in READINGS}
    for name in ("rolls", "table", "story"):
        sent[name, "live"] = json.dumps(first_event(client, name))
    head = len(server.commands())
    with client.stream("GET", "/api/stream?after=0") as reply:
        for _, data, _ in events(reply):
            sent[data.get("entry"), "stream"] = json.dumps(data)
            if data.get("entry") == head:
                break
    return {where: ACCIDENTS.sub("", text) for where, text in sent.items()}


@pytest.mark.parametrize("seat", [None, "Ann"])
def test_nothing_hidden_changes_what_a_player_is_sent(server, seat):
    views = []
    for secrets in ({"spy": "Quill", "n": 77, "dice": 2}, {"spy": "Zed", "n": 31, "dice": 3}):
        *lines, waiting = GAME.format(**secrets).splitlines()
        server.afresh().play(*lines)
        assert server.gm.post("/api/play", json={"line": waiting}).json()["kind"] == "asking"
        assert secrets["spy"] in first_event(server.gm, "table")["order"]
        client = server.client(server.seat_token(seat)) if seat else server.player
        views.append(all_that_is_sent(server, client))
    assert "Ogre" in views[0]["sheets"]
    for where, text in views[0].items():
        assert text == views[1][where], where
