"""The demo leads a newcomer to the page."""

import shlex
import sys

import pytest

from afflict import Campaign


@pytest.fixture
def served(monkeypatch):
    """The path and the sheets of each log that is handed to the server."""
    logs = []

    def serve(source, **options):
        with Campaign.open(source.path) as campaign:
            logs.append((campaign.path, campaign.sheets()))

    monkeypatch.setattr("afflict.web.server.serve", serve)
    return logs


def first_suggestion(output):
    return shlex.split(output.partition("in your browser:\n")[2].splitlines()[0])


def test_it_suggests_a_fight_which_is_served_and_then_thrown_away(run, served):
    program, *arguments = first_suggestion(run("demo").stdout)
    assert program == "afflict"
    run(*arguments)
    ((path, sheets),) = served
    assert sheets["turn"] == "John" and sheets["characters"]["John"]["attack"]
    assert not path.exists()


def test_with_a_log_it_suggests_that_game(run, served):
    _, *arguments = first_suggestion(run("demo", "week", "--log", "my road.afflict").stdout)
    run(*arguments)
    ((path, sheets),) = served
    assert path.name == "my road.afflict" and list(sheets["characters"]) == ["Kesh"]


def test_it_names_the_program_by_its_path_where_the_shell_would_not_find_it(run, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(sys, "argv", [".venv/bin/afflict", "demo"])
    assert first_suggestion(run("demo").stdout)[0] == ".venv/bin/afflict"
