import re
import sqlite3
from contextlib import closing
from hashlib import sha256
from random import Random

import pytest
from forgery import key, sql

from soak.damage import Damage
from soak.process import afflict, preload

PAGE = 4096
READERS = ["show", "log", "replay", "why John hp", "export --format jsonl", "forecast", "do undo"]


def test_flipped_bits_never_give_a_wrong_answer(tmp_path):
    damage, random = Damage(tmp_path), Random(1)
    # A page's header is at its start, and its rows and index entries fill it from the end.
    starts = range(0, len(damage.sound), PAGE)
    edges = [start + offset for start in starts for offset in (*range(12), *range(PAGE - 20, PAGE))]
    used = [offset for offset, byte in enumerate(damage.sound) if byte]
    tally = damage.judge(damage.flips([*range(108), *edges, *random.sample(used, 200)], random))
    assert tally["refused by a reading, and by verify"] > 100


def test_every_bit_of_a_row_number_is_checked(tmp_path):
    damage = Damage(tmp_path)
    # Some builds of SQLite leave old copies of rows in free space, where a flip is harmless.
    (compact := tmp_path / "compact.afflict").write_bytes(damage.sound)
    run_sql(compact, "PRAGMA secure_delete = ON; VACUUM")
    damage.sound = compact.read_bytes()
    rows = re.finditer(rb'\x90\x80\x80\x80(.).{6,8}\[\d,"main"', damage.sound, re.DOTALL)
    last_bytes = [row.start(1) for row in rows]
    assert len(last_bytes) == 8
    assert not damage.judge(damage.flips(last_bytes * 16, Random(2)))["harmless"]


def test_a_cut_off_log_is_never_taken_for_a_whole_one(tmp_path):
    damage = Damage(tmp_path)
    size = len(damage.sound)
    tally = damage.judge(damage.cuts([*range(0, size, 1024), 1, 99, size - 1]))
    assert list(tally) == ["refused by a reading, and by verify"]


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def foreign_database(path):
    path.unlink()
    run_sql(path, "CREATE TABLE recipes (name)")


def nested_too_deep(path, line, template):
    """Replace a line's first record, under a hash that fits."""
    body = template % (b"[" * 50_000 + b"]" * 50_000)
    digest = sha256(bytes(32) + body).digest()
    sql(path, "UPDATE records SET body = ?, hash = ? WHERE id = ?", body, digest, key(1, line))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(b""), "is empty"),
        (lambda path: path.write_text("ruleset dice-pool\n" * 50), "not an afflict log"),
        (foreign_database, "a database, but not an afflict log"),
        (lambda path: run_sql(path, "PRAGMA user_version = 99"), "a newer afflict"),
        (lambda path: path.write_bytes(path.read_bytes()[:-PAGE]), "cut off"),
        (lambda path: path.write_bytes(path.read_bytes()[:-9]), "cut off"),
        (lambda path: run_sql(path, "DELETE FROM records WHERE id = 4294967299"), "cut off"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"=30", b"=31")), "entry 3"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"ATE", b"\xffTE")), "damaged"),
        (lambda path: nested_too_deep(path, 0, b'{"at":%b}'), "an unreadable branch"),
        (lambda path: nested_too_deep(path, 1, b'[1,"","","",0,%b]'), "not begin a campaign"),
    ],
)
def test_each_command_names_the_cause_and_leaves_the_file_alone(log, spoil, cause):
    preload(*(words.split()[0] for words in READERS))
    spoil(log)
    before = log.read_bytes()
    for verb, *rest in map(str.split, READERS):
        outcome = afflict(log.parent, verb, log.name, *rest)
        assert outcome.status == 2 and cause in outcome.err, (verb, outcome.err)
    assert afflict(log.parent, "verify", log.name).status in (1, 2)
    assert log.read_bytes() == before
    assert list(log.parent.iterdir()) == [log]


def test_reading_a_sound_log_leaves_its_bytes_and_its_date(log):
    before = log.read_bytes(), log.stat().st_mtime_ns
    for verb, *rest in map(str.split, [*READERS[:-1], "verify"]):
        assert afflict(log.parent, verb, log.name, *rest).status == 0
    assert (log.read_bytes(), log.stat().st_mtime_ns) == before
    assert list(log.parent.iterdir()) == [log]


@pytest.mark.parametrize(
    "words",
    [
        "run s --log mine",
        "import e.jsonl mine",
        "recover c.afflict mine",
        "backup c.afflict mine",
        "export c.afflict --format csv -o mine",
    ],
)
def test_no_command_overwrites_a_file(log, words):
    folder = log.parent
    (folder / "s").write_text("ruleset dice-pool")
    (folder / "e.jsonl").write_text(afflict(folder, "export", log.name, "--format", "jsonl").out)
    (folder / "mine").write_text("years of notes")
    outcome = afflict(folder, *words.split())
    assert outcome.status == 2 and "already exists" in outcome.err
    assert (folder / "mine").read_text() == "years of notes"
