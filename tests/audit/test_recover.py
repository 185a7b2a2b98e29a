import json
import random
import shutil
import sqlite3
from contextlib import closing, suppress

import pytest
from forgery import EVENTS, every_record, forge, key, overwrite, sql

from afflict import Campaign, DamagedLog, LogError, play_script
from afflict.audit.recover import recover
from afflict.audit.verify import verify
from afflict.branching import branch, switch
from soak.process import cut_short

PAGE = 4096


@pytest.fixture
def new(tmp_path):
    return tmp_path / "new.afflict"


def ends(recovery):
    return {each.branch: (each.kept, each.had) for each in recovery.branches}


def entries(path):
    return [row for row in every_record(path) if row[0] > key(0)]


def wipe_root(log, name):
    ((page,),) = sql(log, "SELECT rootpage FROM sqlite_master WHERE name = ?", name)
    data = bytearray(log.read_bytes())
    data[(page - 1) * PAGE : page * PAGE] = b"\xff" * PAGE
    log.write_bytes(data)


def test_a_sound_log_is_copied_whole_and_left_as_it_is(log, new, call):
    before = log.read_bytes()
    assert json.loads(call("recover", log, new, "--json").stdout)["complete"]
    assert (every_record(new), log.read_bytes()) == (every_record(log), before)
    assert sql(new, "SELECT id FROM snapshots")
    assert "already exists" in call("recover", log, new, status=2).stderr


@pytest.mark.parametrize("name", ["records", "marks", "requests", "heads", "snapshots"])
def test_losing_the_top_of_any_table_or_index_loses_no_entry(original, log, new, name):
    wipe_root(log, name)
    assert not verify(log).sound
    assert recover(log, new).complete
    assert every_record(new) == every_record(original)


def test_losing_the_header_and_the_schema_loses_no_entry(original, log, new):
    log.write_bytes(bytes(PAGE) + log.read_bytes()[PAGE:])
    assert recover(log, new).complete
    assert every_record(new) == every_record(original)


def test_an_entry_whose_hash_is_damaged_is_proved_by_the_next(original, log, new):
    sql(log, "UPDATE records SET hash = zeroblob(32) WHERE id = ?", key(8))
    recovery = recover(log, new)
    assert (recovery.complete, recovery.branches[0].mended) == (True, (8,))
    assert every_record(new) == every_record(original)


def test_a_flipped_bit_is_not_guessed_at(log, new):
    log.write_bytes(log.read_bytes().replace(b'[8,"main","hit Wolf', b'[8,"main","hit wolf'))
    assert ends(recover(log, new))["main"] == (7, 17)


def test_a_branch_outlives_a_parent_that_it_took_nothing_from(tmp_path, new):
    log = tmp_path / "old.afflict"
    with play_script("ruleset dice-pool\nadd John hp=30\ndamage John 1\ndamage John 2", log) as old:
        switch(old, branch(old, "parent", 4).name)
        switch(old, branch(old, "child", 2).name)
        old.submit("damage John 7")
    overwrite(log, 3, ["gone"])
    assert ends(recover(log, new)) == {"main": (2, 4), "parent": (None, 4), "child": (3, 3)}


def test_a_cut_costs_a_long_game_with_many_branches_only_its_newest_entries(tmp_path):
    log = tmp_path / "long.afflict"
    with play_script(["ruleset dice-pool", "add A hp=9000", *["damage A 1"] * 598], log) as game:
        for number in range(40):
            name = branch(game, f"b{number}", 600 - number).name
            with Campaign.open(log, branch=name) as aside:
                aside.submit("damage A 2")
            if number % 5 == 4:
                cut = tmp_path / f"{number}.cut"
                cut.write_bytes(log.read_bytes()[:-PAGE])
                kept, _ = ends(recover(cut, tmp_path / f"{number}.afflict"))["main"]
                assert kept > 600 - PAGE // 100


def test_a_lost_entry_takes_what_rests_on_it_and_nothing_else(log, new, call):
    overwrite(log, 8, ["gone"])
    recovery = recover(log, new)
    assert ends(recovery) == {"main": (7, 17), "mended": (18, 18), "aside": (None, 11)}
    assert not recovery.complete
    assert recovery.branches[0].legible[:2] == ((9, "next 2"), (10, "undo"))
    with Campaign.open(new) as campaign:
        campaign.submit("hit Wolf poison 3")
    assert verify(new).sound
    assert "mended amended were lost" in verify(new).caveats[0]
    assert "lost entries 8 to 17" in call("recover", log, "gm.afflict").stdout
    assert "Assassin" not in call("recover", log, "players.afflict", "--player").stdout


def test_a_new_branch_stays_apart_from_those_that_were_recovered(tmp_path, new):
    log = tmp_path / "old.afflict"
    with play_script("ruleset dice-pool\nadd John hp=30\ndamage John 1\ndamage John 2", log) as old:
        branch(old, "lost", 4)
        branch(old, "kept", 2)
        switch(old, "kept")
        old.submit("damage John 7")
    overwrite(log, 3, ["gone"])
    assert ends(recover(log, new))["lost"][0] is None
    with Campaign.open(new) as campaign:
        branch(campaign, "fresh", 2)
        switch(campaign, "fresh")
        campaign.check("expect John hp=30")
    assert verify(new).sound


def test_a_forged_entry_is_not_copied(log, new):
    forge(log, 12, lambda record: record[EVENTS].pop())
    assert ends(recover(log, new))["main"] == (11, 17)
    assert verify(new).sound


def test_branches_survive_the_loss_of_the_list_of_branches(log, new):
    ((journal,),) = sql(log, "SELECT number FROM heads WHERE line = 0")
    sql(log, "UPDATE records SET body = zeroblob(length(body)) WHERE id < ?", key(0))
    recovery = recover(log, new)
    assert ends(recovery) == {"main": (17, 17), "mended": (18, 18), "aside": (11, 11)}
    assert (recovery.complete, recovery.journal_lost) == (False, journal)
    assert verify(new).sound


def test_a_cut_off_file_keeps_every_entry_that_is_still_in_it(tmp_path):
    log = tmp_path / "long.afflict"
    notes = [f"note {number} {'x' * 200}" for number in range(2, 301)]
    play_script(["ruleset dice-pool", *notes], log).close()
    whole, rows = log.read_bytes(), entries(log)
    for pages in (12, 20, 33.5):
        cut, new = tmp_path / f"{pages}.cut", tmp_path / f"{pages}.afflict"
        cut.write_bytes(left := whole[: int(pages * PAGE)])
        still_there = next(at for at, row in enumerate(rows) if row[1] + row[2] not in left)
        assert ends(recover(cut, new)) == {"main": (still_there, 300)}
        assert entries(new) == rows[:still_there]


def test_entries_that_format_1_left_in_its_side_file_are_found(log, new, tmp_path):
    crashed = tmp_path / "crashed.afflict"
    ((body, digest),) = sql(log, "SELECT body, hash FROM records WHERE id = ?", key(17))
    sql(log, "DELETE FROM records WHERE id = ?", key(17))
    with closing(sqlite3.connect(log, isolation_level=None)) as old:
        old.execute("VACUUM")  # Some builds of SQLite leave a deleted row's bytes in the file.
        old.execute("PRAGMA journal_mode = WAL")
        old.execute("INSERT INTO records VALUES (?, ?, ?, NULL, NULL)", (key(17), body, digest))
        for ending in ("", "-wal"):
            shutil.copyfile(f"{log}{ending}", f"{crashed}{ending}")
    assert body not in crashed.read_bytes()
    assert recover(crashed, new).complete


def test_a_commit_that_a_crash_cut_short_is_left_out(original, log, new):
    cut_short(log, "UPDATE records SET body = zeroblob(length(body) + 999)")
    assert recover(log, new).complete
    assert every_record(new) == every_record(original)


def test_what_is_no_log_gives_nothing(log, new, call):
    for data in (b"", b"ruleset dice-pool\n" * 999, random.Random(1).randbytes(40_000)):
        log.write_bytes(data)
        with pytest.raises(DamagedLog, match="nothing can be recovered"):
            recover(log, new)
    call("recover", "missing.afflict", new, status=2)
    assert "is not a file" in call("recover", log.parent, new, status=2).stderr
    assert not new.exists()


@pytest.mark.parametrize("seed", range(40))
def test_after_random_damage_verify_is_right_and_recover_copies_only_the_truth(
    original, log, new, seed
):
    chance, data = random.Random(seed), bytearray(log.read_bytes())
    for _ in range(chance.choice([1, 3])):
        # The start of a page holds its structure, and the rest is mostly entries.
        at = chance.randrange(0, len(data), PAGE) + chance.randrange(chance.choice([24, PAGE]))
        data[at] ^= 1 << chance.randrange(8)
    log.write_bytes(data)
    with suppress(LogError):
        assert not verify(log).sound or every_record(log) == every_record(original)
    recovery = recover(log, new)
    assert verify(new).sound
    assert set(entries(new)) <= set(entries(original))
    assert recovery.complete == (every_record(new) == every_record(original))
