"""The page and the streams, through a real nginx with its default buffering."""

import socket
import subprocess
import time

import httpx
import pytest
from playwright.sync_api import expect
from web.browsing import card, enter
from web.serving import events, next_event, program

CONFIG = """
daemon off;
master_process off;
pid {folder}/nginx.pid;
events {{}}
http {{
  access_log off;
  client_body_temp_path {folder}; proxy_temp_path {folder}; fastcgi_temp_path {folder};
  uwsgi_temp_path {folder}; scgi_temp_path {folder};
  server {{
    listen 127.0.0.1:{port};
    location /table/ {{
      proxy_pass {server}/;
      proxy_set_header Host $http_host;
    }}
  }}
}}
"""


@pytest.fixture
def proxy(server, tmp_path):
    nginx = program("nginx", "/usr/sbin/nginx")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    config = tmp_path / "nginx.conf"
    config.write_text(CONFIG.format(folder=tmp_path, port=port, server=server.url))
    with subprocess.Popen([nginx, "-e", tmp_path / "error.log", "-c", config]) as process:
        try:
            while not (tmp_path / "nginx.pid").exists():
                assert process.poll() is None, (tmp_path / "error.log").read_text()
                time.sleep(0.02)
            yield f"http://127.0.0.1:{port}/table/"
        finally:
            process.terminate()


@pytest.mark.parametrize(("path", "event"), [("stream", "entry"), ("changes", "change")])
def test_a_stream_is_not_held_back(server, proxy, path, event):
    address, token = f"{proxy}api/{path}", {"token": server.tokens["Players"], "after": 6}
    with httpx.stream("GET", address, params=token, timeout=30, trust_env=False) as reply:
        assert 7 in next_event(events(reply), event).values()


def test_the_page_plays_and_follows_under_a_path(server, proxy, visit):
    gm = visit(f"{proxy}?token={server.tokens['GM']}")
    players = visit(f"{proxy}?token={server.tokens['Players']}")
    enter(gm, "damage John 7")
    expect(card(players, "John")).to_contain_text("hp 20/30")
