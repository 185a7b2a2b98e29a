import json
import random
import shutil
from contextlib import suppress

import pytest
from forgery import EVENTS, every_record, forge, key, overwrite, sql

from afflict import Campaign, DamagedLog, LogError, play_script
from afflict.audit.recover import recover
from afflict.audit.verify import verify
from afflict.branching import branch, switch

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
    assert sql(new, "SELECT * FROM snapshots") == sql(log, "SELECT * FROM snapshots")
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


def test_a_flipped_bit_in_an_entry_or_its_hash_is_mended(original, log, new):
    data = bytearray(log.read_bytes())
    ((digest,),) = sql(log, "SELECT hash FROM records WHERE id = ?", key(17))
    data[data.index(digest)] ^= 4
    log.write_bytes(data.replace(b'[8,"main","hit Wolf', b'[8,"main","hit wolf'))
    recovery = recover(log, new)
    assert (recovery.complete, recovery.branches[0].mended) == (True, (8, 17))
    assert every_record(new) == every_record(original)


@pytest.mark.parametrize(("line", "number"), [(1, 7), (1, 10), (1, 14), (1, 17), (2, 7), (2, 8)])
def test_mangled_events_are_decided_again(original, log, new, line, number):
    ((body,),) = sql(log, "SELECT body FROM records WHERE id = ?", key(number, line))
    at = body.index(b'[["') + 2
    mangled = body[:at] + b'\xff]],"' + body[at + 9 :]
    sql(log, "UPDATE records SET body = ? WHERE id = ?", mangled, key(number, line))
    assert recover(log, new).branches[line - 1].mended == (number,)
    assert every_record(new) == every_record(original)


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


def test_entries_that_a_crash_left_in_the_side_file_are_found(log, new, tmp_path):
    crashed = tmp_path / "crashed.afflict"
    with Campaign.open(log) as campaign:
        campaign.submit("next 100")
        last = campaign.submit("note last words")
        for ending in ("", "-wal"):
            shutil.copyfile(f"{log}{ending}", f"{crashed}{ending}")
    assert b"last words" not in crashed.read_bytes()
    assert recover(crashed, new).complete
    assert verify(new, head=last.hash).sound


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
