"""Real servers on loopback. One serves many tests, each of which plays on a branch of its own."""

import itertools
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest
from plugin_packages import fever_installed, install_changed_fever, use_site  # noqa: F401

from afflict import Campaign, branching, play_script

FIGHT = """\
ruleset dice-pool
seed 987654321
add John hp=30 defense=3 at=0,0
add Archer hp=10 defense=2 at=1,0
add Assassin hp=12 defense=2 hidden=yes at=7,7
give John cloak flammable
hit John poison 5 by=Assassin rolls 5,3,6,1,1 vs 6,6,2
"""
_branch_names = (f"test-{number}" for number in itertools.count())


class Server:
    def __init__(self, process, path, links):
        self.process, self.path, self.links = process, path, links
        self.url = links["Players"].partition("/?")[0]
        self.tokens = {
            role: parse_qs(urlsplit(link).query)["token"][0] for role, link in links.items()
        }
        self.stranger = self._client(None)
        self.gm = self._client(self.tokens.get("GM"))
        self.player = self._client(self.tokens["Players"])

    def _client(self, token):
        headers = {"authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=self.url, headers=headers, timeout=90, trust_env=False)

    def send(self, command, **more):
        return self.gm.post("/api/commands", json={"command": command, **more})

    def play(self, *commands):
        return [self.send(command).raise_for_status().json() for command in commands][-1]

    def log(self):
        """The file, as another process has it."""
        return Campaign.open(self.path, author="console")

    def commands(self):
        with self.log() as campaign:
            return [entry.command for entry in campaign.entries()]

    def afresh(self):
        name = next(_branch_names)
        with self.log() as campaign:
            branching.switch(campaign, "main")
            branching.branch(campaign, name)
            branching.switch(campaign, name)
        self.branch = name
        return self


@contextmanager
def serving(folder, script, *options, **popen):
    path = folder / "campaign.afflict"
    play_script(script.splitlines(), path).close()
    command = [sys.executable, "-m", "afflict", "serve", path, "--port", "0", *options]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **popen
    ) as process:
        try:
            links = {}
            while "Players" not in links:
                role, _, link = process.stdout.readline().partition(":")
                assert link, process.stderr.read()
                links[role] = link.strip()
            server = Server(process, path, links)
            with server.stranger, server.gm, server.player:
                yield server
        finally:
            process.terminate()
        assert process.stderr.read() == "Ctrl-C stops the server.\n"


@pytest.fixture(scope="session")
def _fight(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("fight"), FIGHT) as server:
        yield server


@pytest.fixture
def server(_fight):
    """Seven entries of dice-pool. A hidden Assassin has poisoned John: hp 27, 3 dice."""
    return _fight.afresh()


@pytest.fixture
def own_server(tmp_path):
    with ExitStack() as stack:
        yield lambda script, *options, **popen: stack.enter_context(
            serving(tmp_path, script, *options, **popen)
        )
