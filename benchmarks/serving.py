"""A real `afflict serve` on loopback, and a client that adds as little time as it can."""

import json
import os
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from time import monotonic
from urllib.parse import urlsplit

from benchmarks import campaigns
from benchmarks.cases import GM, PLAYERS, SEAT
from benchmarks.measuring import AFFLICT

_TITLES = {"GM": GM, "Players": PLAYERS, f"Seat {campaigns.SEAT}": SEAT}
_PATIENCE_S = 60
_APP_FOLDERS = ("HOME", "XDG_CONFIG_HOME", "APPDATA")


class Server:
    def __init__(self, links: Mapping[str, str]) -> None:
        self.links = links
        """By audience."""
        self.address = urlsplit(links[GM]).netloc

    def headers(self, audience: str) -> dict[str, str]:
        token = self.links[audience].partition("?token=")[2]
        return {"authorization": f"Bearer {token}", "content-type": "application/json"}

    def connect(self) -> HTTPConnection:
        connection = HTTPConnection(self.address, timeout=_PATIENCE_S)
        connection.connect()
        return connection

    def ask(
        self, connection: HTTPConnection, audience: str, path: str, body: object = None
    ) -> HTTPResponse:
        method, sent = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        connection.request(method, path, sent, self.headers(audience))
        response = connection.getresponse()
        if response.status >= 300:
            raise SystemExit(f"{path} failed for {audience}: {response.read().decode()}")
        return response

    def fetch(self, audience: str, path: str, body: object = None) -> bytes:
        with closing(self.connect()) as connection:
            return self.ask(connection, audience, path, body).read()


def await_event(stream: HTTPResponse, name: str) -> bytes:
    """The data of the next server-sent event of this name."""
    deadline = monotonic() + _PATIENCE_S
    while (line := stream.readline()) and monotonic() < deadline:
        if line == f"event: {name}\n".encode():
            return stream.readline()
    raise SystemExit(f"A stream gave no `{name}` event.")


@contextmanager
def serving(log: Path) -> Iterator[Server]:
    """The log must have the generated campaigns' seat. Its links are kept beside it."""
    environment = os.environ | dict.fromkeys(_APP_FOLDERS, str(log.parent))
    command = [*AFFLICT, "serve", str(log), "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, env=environment
    ) as process:
        try:
            assert process.stdout
            links: dict[str, str] = {}
            while len(links) < len(_TITLES):
                title, _, link = next(process.stdout).partition(": ")
                if title in _TITLES:
                    links[_TITLES[title]] = link.strip()
            yield Server(links)
        finally:
            process.terminate()
