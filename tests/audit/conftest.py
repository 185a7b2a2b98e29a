import shutil

import pytest
from click.testing import CliRunner

from afflict import play_script
from afflict.amend import amend
from afflict.branching import branch, switch
from afflict.terminal.cli import afflict

FIGHT = """\
ruleset dice-pool
seed 7
add John hp=900 defense=3
add Wolf hp=900 defense=2
add Assassin hp=9 defense=2 hidden=yes
combat John Wolf
hit John poison 8 by=Wolf
hit Wolf pierce 3 by=John rolls 6,5,2 vs 5,5
next 2
undo
redo
hit John poison 6 by=Assassin
note The bridge is out.
next 500
hit John poison 5 by=Wolf
next 2
"""


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    """17 entries on main (line 1), with a snapshot; `mended` (line 2); and `aside` (line 3)."""
    path = tmp_path_factory.mktemp("audit") / "original.afflict"
    with play_script(FIGHT, path, author="GM") as campaign:
        campaign.submit("heal John 1", request_id="turn-17", author="bot")
        amend(campaign, 7, "hit John poison 2", name="mended", insert=True, reason="A trap.")
        switch(campaign, "main")
        branch(campaign, "aside", 9)
        switch(campaign, "aside")
        campaign.submit("undo")
        campaign.submit("hit Wolf acid 4")
        switch(campaign, "main")
    return path


@pytest.fixture
def log(original, tmp_path):
    return shutil.copyfile(original, tmp_path / "c.afflict")


@pytest.fixture
def call(tmp_path, monkeypatch):
    """Run a subcommand in this process, in a scratch folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=None, status=0):
        done = CliRunner().invoke(afflict, [*map(str, arguments)], stdin, catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done

    return run
