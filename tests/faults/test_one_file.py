"""A log is one file, which people treat as a document."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest
from forgery import every_record, key, sql

from afflict import Campaign, DamagedLog, LogError, RequestConflict, StaleHead, play_script
from afflict.audit.backup import backup
from afflict.audit.verify import verify
from afflict.branching import branch, switch
from afflict.events.store import connections, file
from soak import swaps

RELEASED = Path(__file__).parents[2] / "replays" / "frozen" / "dice-pool-1.afflict"


def hp(campaign):
    return campaign.sheets()["characters"]["John"]["hp"]


def names_beside(log):
    return sorted(path.name for path in log.parent.iterdir())


@pytest.mark.parametrize("seed", range(3))
def test_no_copy_move_or_replacement_loses_an_acknowledged_command(seed):
    tally = Counter()
    swaps.play(seed, tally, steps=60)
    assert tally["commands acknowledged"] and tally["commands refused"]


def test_a_missing_file_is_named_and_play_goes_on_when_it_is_back(log):
    with Campaign.open(log) as campaign:
        away = log.rename(log.with_name("away"))
        for use in (lambda: campaign.submit("damage John 1"), campaign.sheets):
            with pytest.raises(LogError, match="moved or deleted"):
                use()
        away.rename(log)
        assert (campaign.submit("damage John 2").number, campaign.generation) == (4, 0)
    assert names_beside(log) == [log.name]


def test_a_twin_with_the_same_size_date_and_count_of_commits_is_not_mistaken(log):
    twin = shutil.copy(log, log.with_name("twin"))
    with Campaign.open(log) as campaign, Campaign.open(twin) as other:
        campaign.submit("damage John 1")
        other.submit("damage John 7")
        assert hp(campaign) == 29
        before = log.stat()
        shutil.copyfile(twin, log)
        os.utime(log, ns=(before.st_atime_ns, before.st_mtime_ns))
        campaign.submit("damage John 1")
        assert hp(campaign) == 22
    assert verify(log).sound


def test_nothing_from_one_campaign_outlives_its_file(log):
    other = log.with_name("other")
    play_script("ruleset lur-asko\nadd Kesh injury_factor=9", other).close()
    with Campaign.open(log) as campaign:
        heard, old_id, old_view = [], campaign.id, campaign.view()
        campaign.subscribe(heard.append)
        other.replace(log)
        assert (campaign.generation, campaign.ruleset.name) == (1, "lur-asko")
        assert campaign.id != old_id
        entry = campaign.submit("dose Kesh A5")
        assert heard == [entry]
        with pytest.raises(LogError, match="replaced"):
            list(old_view.entries())


@pytest.mark.parametrize("swap", [shutil.copyfile, os.replace])
def test_a_batch_is_refused_if_its_file_is_replaced_before_it_ends(log, swap):
    other = log.with_name("other")
    play_script(["ruleset dice-pool", "add John hp=5", *["note long ago"] * 50], other).close()
    wanted = other.read_bytes()
    with Campaign.open(log) as campaign:
        with pytest.raises(LogError, match="replaced"), campaign.batch():
            campaign.submit("damage John 1")
            assert campaign.history.head == 4
            swap(other, log)
        assert (log.read_bytes(), hp(campaign)) == (wanted, 5)


def test_a_bot_that_copies_its_own_log_still_keeps_other_writers_out(log):
    rival = (
        "import sys, afflict; from afflict.events.store import connections;"
        "connections.WAIT_FOR_WRITERS_S = 0.1;"
        "afflict.Campaign.open(sys.argv[1]).submit('damage John 9')"
    )
    with Campaign.open(log) as bot:
        with bot.batch():
            bot.submit("damage John 1")
            assert bot.history.head == 4
            copy = shutil.copy(log, log.with_name("copy"))
            done = subprocess.run([sys.executable, "-c", rival, log], capture_output=True)
        assert b"held by another writer" in done.stderr
        assert hp(bot) == 29
    assert (verify(copy).entries, verify(log).entries) == (3, 4)


def test_slow_readers_hold_up_no_command(log, monkeypatch):
    monkeypatch.setattr(connections, "WAIT_FOR_WRITERS_S", 0)
    with Campaign.open(log) as writer, Campaign.open(log, read_only=True) as reader:
        story = reader.view().story()
        next(story)
        with reader.history.log.frozen() as frozen:
            writer.submit("damage John 1")
            assert frozen.head(1) == 3
        assert list(story)


@pytest.fixture(params=["alone", "with its side file"])
def released(request, tmp_path):
    """A format-1 log. In the second case, its last entry on main is only in the `-wal` file."""
    path = tmp_path / "old" / "c.afflict"
    path.parent.mkdir()
    source = shutil.copyfile(RELEASED, tmp_path / "source")
    rows = every_record(source)
    last = max(row for row in rows if row[0] < key(0, 2))
    if request.param == "alone":
        return shutil.copyfile(source, path), rows
    sql(source, "DELETE FROM records WHERE id = ?", last[0])
    with closing(sqlite3.connect(source, isolation_level=None)) as old:
        old.execute("INSERT INTO records VALUES (?, ?, ?, ?, ?)", last)
        for ending in ("", "-wal"):
            shutil.copyfile(f"{source}{ending}", f"{path}{ending}")
    return path, rows


def test_a_released_log_is_read_whole_and_left_as_it_is(released, tmp_path):
    path, rows = released
    path.chmod(0o444)
    before = {each: each.read_bytes() for each in path.parent.iterdir()}
    assert verify(path).sound
    backup(path, tmp_path / "copy")
    assert every_record(tmp_path / "copy") == rows
    assert {each: each.read_bytes() for each in path.parent.iterdir()} == before


def test_a_released_log_becomes_one_file_of_format_2_when_it_is_first_written(released):
    path, rows = released
    with Campaign.open(path, read_only=True) as reader, Campaign.open(path) as campaign:
        with pytest.raises(StaleHead):
            campaign.submit("note refused", expected_head=1)
        assert sql(path, "PRAGMA user_version") == [(1,)]
        entry = campaign.submit("note onwards")
        assert names_beside(path) == [path.name]
        assert sql(path, "PRAGMA user_version") == [(2,)]
        assert (reader.head, reader.generation) == (entry.number, 0)
    assert set(rows) < set(every_record(path))
    assert verify(path).sound


def test_a_log_that_an_earlier_release_has_open_is_not_written(tmp_path, monkeypatch):
    monkeypatch.setattr(file, "_WAIT_FOR_OLD_RELEASE_S", 0)
    path = shutil.copyfile(RELEASED, tmp_path / "c.afflict")
    with closing(sqlite3.connect(path)) as old, Campaign.open(path) as campaign:
        old.execute("SELECT * FROM heads").fetchall()
        with pytest.raises(LogError, match="earlier release"):
            campaign.submit("note too soon")


@pytest.mark.parametrize(
    ("path", "address"),
    [
        (PureWindowsPath(r"\\nas\games\my c.afflict"), "file:////nas/games/my%20c.afflict"),
        (PureWindowsPath(r"C:\games\c.afflict"), "file:///C:/games/c.afflict"),
        (PurePosixPath("/games/what?#.afflict"), "file:///games/what%3F%23.afflict"),
    ],
)
def test_no_path_becomes_an_address_with_a_host(path, address):
    assert connections.address(path, "ro") == f"{address}?mode=ro"


def test_backup_copies_every_branch_and_no_damage(log, cli):
    copy = log.with_name("copy.afflict")
    with Campaign.open(log) as campaign:
        switch(campaign, branch(campaign, "aside").name)
        last = campaign.submit("damage John 1")
        made = json.loads(cli("backup", str(log), str(copy), "--json").stdout)
        with Campaign.open(copy) as copied:
            assert copied.id == campaign.id
    assert (made["entries"], made["receipt"]) == (4, last.receipt)
    assert every_record(copy) == every_record(log)
    with pytest.raises(LogError, match="already exists"):
        backup(log, copy)
    log.write_bytes(log.read_bytes().replace(b"hp=30", b"hp=90"))
    with pytest.raises(DamagedLog):
        backup(log, log.with_name("damaged"))


def test_a_write_for_a_branch_that_was_left_is_refused(log):
    with Campaign.open(log) as page, Campaign.open(log) as console:
        switch(console, branch(console, "aside").name)
        with pytest.raises(StaleHead, match="main"):
            page.submit("damage John 1", expected_head=3, expected_branch="main")
        assert page.submit("damage John 1", expected_branch="aside", request_id=7).number == 4
        with pytest.raises(RequestConflict):
            page.submit("damage John 2", request_id=7)


def test_a_batch_inside_another_is_taken_back_alone(log):
    with Campaign.open(log) as campaign:
        with campaign.batch():
            campaign.submit("damage John 1")
            with pytest.raises(ZeroDivisionError), campaign.batch():
                campaign.submit("damage John 2")
                switch(campaign, branch(campaign, "aside").name)
                raise ZeroDivisionError
            campaign.submit("damage John 4")
        assert (hp(campaign), campaign.branch, len(campaign.branches)) == (25, "main", 1)
    assert verify(log).sound


def test_a_rehearsal_tells_what_would_happen_and_writes_nothing(log):
    with Campaign.open(log) as campaign:
        rehearsed = campaign.rehearse("hit John blunt 5")
        assert (campaign.head, hp(campaign)) == (3, 30)
        assert campaign.submit("hit John blunt 5").events == rehearsed.events
