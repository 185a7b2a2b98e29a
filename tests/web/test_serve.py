import os
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest
from click.testing import CliRunner

from afflict import Campaign
from afflict.audit.verify import verify
from afflict.terminal.cli import afflict

TABLE = "ruleset lur-asko\nadd Kesh injury_factor=10"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_stops_cleanly_with_a_listener_and_leaves_one_file(own_server, tmp_path, stop):
    server = own_server(TABLE, start_new_session=True)
    assert server.url.startswith("http://127.0.0.1:")
    server.play("dose Kesh A5")
    with server.player.stream("GET", "/api/stream?after=0") as stream:
        lines = stream.iter_lines()
        assert any("dose Kesh A5" in line for line in lines)
        os.killpg(server.process.pid, stop)  # As a terminal or a service manager does.
        assert not any(line.startswith("data") for line in lines)
    assert server.process.wait(30) == 0
    assert list(tmp_path.iterdir()) == [server.path]
    with server.log() as campaign:
        assert campaign.head == 3
        assert verify(campaign).sound


def test_it_stops_though_a_command_cannot_finish(own_server):
    server = own_server(TABLE)
    server.play("note warm")
    with ThreadPoolExecutor() as pool, server.log() as console, console.batch():
        waiting = pool.submit(server.send, "note never")
        server.player.get("/api/why?name=Kesh&key=dead").raise_for_status()
        server.process.terminate()
        assert waiting.result().json()["error"] == "interrupted"
        assert server.process.wait(30) == 0
    assert server.commands()[-1] == "note warm"


def test_a_players_server_has_no_gm_and_takes_its_token_and_names(own_server):
    tokens = {"AFFLICT_GM_TOKEN": "g" * 16, "AFFLICT_PLAYER_TOKEN": "p" * 16}
    options = ("--player", "--branch", "main", "--allow-host", "Table.example")
    server = own_server(TABLE, *options, env=os.environ | tokens)
    assert server.tokens == {"Players": "p" * 16}
    assert server.stranger.get("/api/table", params={"token": "g" * 16}).status_code == 401
    assert server.player.get("/api/table", headers={"host": "table.example"}).json()["player"]


@pytest.fixture
def refused(tmp_path):
    path = tmp_path / "campaign.afflict"
    Campaign.create("ruleset lur-asko", path).close()

    def run(*options, file=path, **environment):
        with patch("asyncio.Runner", side_effect=AssertionError("it began to serve")):
            done = CliRunner().invoke(afflict, ["serve", str(file), *options], env=environment)
        assert (done.exit_code, done.stdout) == (2, "")
        return done.stderr

    return run


def test_what_it_cannot_serve_is_refused_with_the_cause(refused, tmp_path):
    assert "does not exist" in refused("--player", file=tmp_path / "missing.afflict")
    assert "nowhere" in refused(file=tmp_path / "nowhere" / "new.afflict")
    assert "Zed" in refused("--seat", "Zed")
    assert "nowhere" in refused("--branch", "nowhere")
    assert "16 to 200" in refused(AFFLICT_GM_TOKEN="short")
    assert "must differ" in refused(AFFLICT_GM_TOKEN="x" * 16, AFFLICT_PLAYER_TOKEN="x" * 16)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in refused("--port", str(taken.getsockname()[1]))


def test_without_the_extra_it_says_what_to_install(refused, monkeypatch):
    monkeypatch.setitem(sys.modules, "litestar", None)
    assert 'pip install "afflict[web]"' in refused()
