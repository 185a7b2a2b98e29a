"""A real server on loopback, in a process of its own."""

import itertools
import json
import os
import shutil
import subprocess
import sys
from tempfile import TemporaryFile
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest

from afflict import Campaign, branching

_branch_names = (f"test-{number}" for number in itertools.count())


def program(*names):
    """A test that needs a program skips without it, except in CI."""
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"there is no {names[0]}")


def token_of(link):
    return parse_qs(urlsplit(link).query)["token"][0]


class Server:
    """Its links are kept beside its log's folder, and not in the user's own."""

    def __init__(self, path, *options, env=(), **popen):
        self.path, self._options, self._popen = path, options, popen
        self.home = path.parent.with_name(f"{path.parent.name}-home")
        homes = dict.fromkeys(["HOME", "XDG_CONFIG_HOME", "APPDATA"], str(self.home))
        self._env = {**os.environ, **homes, **dict(env)}
        self._clients = []
        self.port = 0
        self.start()
        self.stranger = self.client(None)
        self.gm = self.client(self.tokens.get("GM"))
        self.player = self.client(self.tokens["Players"])

    def start(self):
        """Start it, on the port that it had before."""
        command = [sys.executable, "-m", "afflict", "serve", self.path, "--port", str(self.port)]
        self._errors = TemporaryFile("w+")  # noqa: SIM115
        self.process = subprocess.Popen(
            [*command, *self._options],
            stdout=subprocess.PIPE,
            stderr=self._errors,
            text=True,
            env=self._env,
            **self._popen,
        )
        self.read_links()

    def read_links(self):
        self.links = {}
        while "Players" not in self.links:
            title, _, link = self.process.stdout.readline().partition(":")
            assert link, self.stop()
            self.links[title] = link.strip()
        self.url = self.links["Players"].partition("/?")[0]
        self.port = urlsplit(self.url).port
        self.tokens = {title: token_of(link) for title, link in self.links.items()}

    def stop(self):
        """Stop it, and give what it wrote to standard error besides its usual advice."""
        self.process.terminate()
        self.process.communicate(timeout=60)
        with self._errors as errors:
            errors.seek(0)
            return "".join(line for line in errors if "Ctrl-C" not in line)

    def close(self):
        for client in self._clients:
            client.close()
        if not self._errors.closed:
            complaints = self.stop()
            assert not complaints, complaints

    def client(self, token):
        headers = {"authorization": f"Bearer {token}"} if token else {}
        client = httpx.Client(base_url=self.url, headers=headers, timeout=90, trust_env=False)
        self._clients.append(client)
        return client

    def seat_token(self, name):
        links = self.gm.get("/api/links").json()["links"]
        return next(each["token"] for each in links if each["title"] == f"Seat {name}")

    def seat_link(self, name):
        return f"{self.url}/?token={self.seat_token(name)}"

    def send(self, command, **more):
        return self.gm.post("/api/commands", json={"command": command, **more})

    def play(self, *commands):
        for command in commands:
            reply = self.send(command)
            assert reply.status_code == 200, reply.text
        return reply.json()

    def log(self):
        """The file, as another process has it."""
        return Campaign.open(self.path, author="console")

    def commands(self):
        with self.log() as campaign:
            return [entry.command for entry in campaign.entries()]

    def afresh(self):
        """Go on from the end of main, on a new branch and with no question open."""
        self.branch = next(_branch_names)
        with self.log() as campaign:
            branching.switch(campaign, "main")
            branching.branch(campaign, self.branch)
            branching.switch(campaign, self.branch)
        for question in first_event(self.gm, "rolls")["rolls"]:
            self.gm.post("/api/rolls", json={"id": question["id"], "action": "cancel"})
        return self


def events(reply):
    """The server-sent events of an open reply, each as its name, its data and its id."""
    fields = {}
    for line in reply.iter_lines():
        field, _, value = line.partition(": ")
        if field:
            fields[field] = value
        elif fields and not line:
            yield fields["event"], json.loads(fields["data"]), fields.get("id")
            fields = {}


def next_event(heard, wanted):
    return next(data for name, data, _ in heard if name == wanted)


def first_event(client, wanted, **params):
    with client.stream("GET", "/api/live", params=params) as reply:
        return next_event(events(reply), wanted)
