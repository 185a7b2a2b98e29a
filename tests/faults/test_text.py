"""What users write is shown as text in every output, and never acted on."""

import csv
import io
import json
import os
import re
import sqlite3
from contextlib import closing, suppress
from html.parser import HTMLParser

import pytest

from afflict import Campaign
from afflict.amend import amend
from soak.process import Process, afflict

NAMES = [
    "<script>alert(1)</script><img src=x onerror=alert(1)>",
    "\x1b]0;title\x07\x1b[2J\x9b31m\u202e",
    "[bold red]Al[/nothing] :smile:",
    "Bo'); DROP TABLE records;--",
    "=cmd|' /C calc'!A0",
    "{0.__class__} {{7*7}} %s $\\frac{$",
]
ACTIVE = re.compile("[\x07\x9b\u202e]|\x1b(?!\\[[0-9;]*m|\\[\\?25[hl]|\\[[12][AK])")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("text")
    with Campaign.create("ruleset dice-pool", folder / "c") as campaign:
        for name in NAMES:
            for line in ('add "N" hp=30 defense=0', 'give "N" "N"', 'hit "N" acid 2', "note N"):
                campaign.submit(line.replace("N", name), author=name, request_id=line + name)
        campaign.submit("wait 30s")
        amend(campaign, 4, drop=True, name=NAMES[0], reason=" ".join(NAMES), author=NAMES[1])
    return folder


COMMANDS = [
    ["show"],
    ["log"],
    ["replay"],
    ["forecast"],
    ["branches"],
    ["diff", "main", NAMES[0]],
    ["why", NAMES[1], "hp"],
    ["why", NAMES[2], "destroyed"],
    ["why", "nobody \x1b[2J [/red]", "hp"],
    ["export", "--format", "script"],
    ["export", "--format", "csv"],
    ["export", "--format", "jsonl"],
]


def on_a_terminal(folder, arguments):
    screen, terminal = pytest.importorskip("pty").openpty()

    def attach():
        os.environ["COLUMNS"] = "300"
        os.dup2(terminal, 1)
        os.dup2(terminal, 2)

    process, shown = Process(folder, [arguments], attach), b""
    os.close(terminal)
    with suppress(OSError):  # That is how a terminal says that its program has ended.
        while chunk := os.read(screen, 65536):
            shown += chunk
    os.close(screen)
    return process.wait().status, shown.decode()


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: ascii(" ".join(command)))
def test_no_escape_reaches_a_pipe_or_a_terminal(folder, command):
    arguments = [command[0], "c", *command[1:]]
    piped = afflict(folder, *arguments)
    status, shown = on_a_terminal(folder, arguments)
    assert piped.status == status == (2 if "nobody" in str(command) else 0), piped.err
    assert shown and not ACTIVE.search(shown)
    assert not ACTIVE.search(piped.out + piped.err) and "\x1b" not in piped.out + piped.err
    if command[0] in ("show", "log", "replay", "forecast"):
        assert NAMES[2] in shown and NAMES[5] in shown


def test_json_gives_back_each_name_exactly(folder):
    text = afflict(folder, "show", "c", "--json").out
    assert list(json.loads(text)["characters"]) == NAMES and not ACTIVE.search(text)


def test_no_cell_is_a_formula(folder):
    rows = csv.reader(io.StringIO(afflict(folder, "export", "c", "--format", "csv").out))
    cells = [cell for row in rows for cell in row]
    assert f"'{NAMES[4]}" in cells
    assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))] == []


def test_the_report_holds_no_element_that_a_user_wrote(folder):
    texts, elements, page = [], [], HTMLParser()
    page.handle_data = texts.append
    page.handle_starttag = lambda tag, attributes: elements.append((tag, dict(attributes)))
    page.feed(afflict(folder, "export", "c", "--format", "html").out)
    assert any(NAMES[0] in text for text in texts) and any(NAMES[5] in text for text in texts)
    assert "alert(1)" not in texts
    assert [each for each in elements if "onerror" in each[1]] == []


def test_sql_in_a_name_is_only_stored(folder):
    with closing(sqlite3.connect(folder / "c")) as connection:
        stored = connection.execute("SELECT request FROM records WHERE request LIKE 'note%DROP%'")
        assert stored.fetchall() == [(f"note N{NAMES[3]}",)]


def test_a_name_may_begin_with_an_equals_sign_unquoted():
    campaign = Campaign.create("ruleset dice-pool")
    assert campaign.submit("add =SUM(A1) hp=3").command == 'add "=SUM(A1)" hp=3'
