"""A whole fight as it is typed at the table, and the command line's part in a campaign."""

import errno
import json
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import click
import pytest

from afflict.terminal import cli
from afflict.terminal.output import is_closed_pipe, wrapped

SKIRMISH = Path(__file__).with_name("skirmish")


@pytest.mark.parametrize("keys", ["skirmish-results.keys", "skirmish-faces.keys"])
def test_a_fight_in_short_forms_gives_the_sheets_of_the_full_script(run, keys):
    wanted = json.loads(run("run", SKIRMISH / "skirmish.encounter", "--json").stdout)
    run("run", SKIRMISH / "skirmish-cast.encounter", "--log", "c.afflict")
    assert run("play", "c.afflict", stdin=(SKIRMISH / keys).read_text()).stderr == ""
    played = json.loads(run("show", "c.afflict", "--json").stdout)
    for sheets in (wanted, played):
        for sheet in sheets["characters"].values():
            del sheet["attack"]
    assert played == wanted
    run("verify", "c.afflict")


def test_load_show_and_a_seat_on_the_command_line(run, tmp_path):
    run("do", "c.afflict", "ruleset dice-pool")
    run("load", "c.afflict", SKIRMISH / "skirmish-cast.encounter")
    run("do", "c.afflict", "seat Ann John")
    run("do", "c.afflict", "hit Imp1 rolls 6666 vs auto", "--seat", "Ann")
    for refused in (
        ("do", "c.afflict", "heal John 1"),
        ("do", "c.afflict", "next", "--author", "GM"),
        ("undo", "c.afflict"),
        ("branch", "c.afflict", "b"),
        ("amend", "c.afflict", 12, "--drop"),
        ("load", "c.afflict", SKIRMISH / "skirmish.encounter"),
        ("rules", "c.afflict", "--load", "house.toml"),
    ):
        run(*refused, "--seat", "Ann", status=2)
    entries = [json.loads(line) for line in run("log", "c.afflict", "--json").stdout.splitlines()]
    assert (len(entries), entries[-1]["author"]) == (13, "Ann")
    assert "heal" not in run("help", "c.afflict", "--seat", "Ann").stdout
    shown = json.loads(run("show", "c.afflict", "tor", "--json").stdout)
    assert list(shown["characters"]) == ["Tor"]


def test_a_closed_pipe_is_known_on_windows(monkeypatch):
    invalid = OSError(errno.EINVAL, "Invalid argument")
    monkeypatch.setattr(sys, "platform", "linux")
    assert not is_closed_pipe(invalid)
    monkeypatch.setattr(sys, "platform", "win32")
    assert is_closed_pipe(invalid)
    assert not is_closed_pipe(OSError(errno.EINVAL, "Invalid argument", "a?.afflict"))


def test_no_argument_is_taken_for_a_pattern_of_files(run, monkeypatch, tmp_path):
    """click expands `*` and `~` where `os.name` is `nt`, unless it is told not to."""
    run("do", "c.afflict", "ruleset dice-pool")
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**{**vars(os), "name": "nt"}))
    monkeypatch.setattr(cli.signal, "signal", lambda *given: None)
    monkeypatch.setattr(sys, "argv", ["afflict", "do", "c.afflict", "note x", "--author", "*"])
    with pytest.raises(SystemExit):
        cli.main()
    assert json.loads(run("log", "c.afflict", "--json").stdout.splitlines()[-1])["author"] == "*"


def test_a_long_answer_is_broken_between_words_and_a_heading_is_not():
    text = "Ogre loses a non-combat action."
    assert wrapped(text, 1, 20) == "  Ogre loses a\n    non-combat\n    action."
    assert wrapped(text, 0, 20) == text
