import json
import random
from hashlib import sha256

import msgspec
import pytest
from forgery import (
    BRANCH,
    COMMAND,
    EVENTS,
    IDENTITY,
    NUMBER,
    RESTORES,
    SEED,
    SOURCE,
    WALL_MS,
    forge,
    key,
    overwrite,
    rehash,
    sql,
    stored,
)

from afflict import Campaign, Malformed, Refused, play_script
from afflict.amend import amend
from afflict.audit.verify import verify
from afflict.branching import branch, switch
from afflict.engine.dice import TypedDice
from afflict.engine.history.reader import History
from afflict.engine.history.writer import BranchWriter
from afflict.rulesets import find_ruleset


def first_fault(log, **options):
    verdict = verify(log, **options)
    assert not verdict.sound
    return verdict.faults[0]


def where(fault):
    return fault.branch, fault.entry


def hash_of(log, number, line=1):
    return sql(log, "SELECT hash FROM records WHERE id = ?", key(number, line))[0][0].hex()


def setting(field, value):
    return lambda record: record.__setitem__(field, value)


def event(record, tag):
    return next(each for each in record[EVENTS] if each[0] == tag)


def test_a_log_as_it_was_written_is_sound_and_is_left_as_it_is(log):
    before = log.read_bytes()
    verdict = verify(log)
    assert (verdict.sound, verdict.depth, verdict.caveats) == (True, "rules", ())
    assert [(head.branch, head.entry) for head in verdict.heads] == [
        ("main", 17),
        ("mended", 18),
        ("aside", 11),
    ]
    assert verdict.entries == 17 + 12 + 2  # A shared past counts once.
    assert verdict.snapshots == sql(log, "SELECT count(*) FROM snapshots")[0][0] > 0
    assert log.read_bytes() == before


def test_an_open_campaign_can_be_verified_and_played_on():
    campaign = play_script("ruleset dice-pool\nadd John hp=9 defense=1\nhit John poison 3")
    assert verify(campaign).entries == 3
    with campaign.batch():
        campaign.submit("wait 1m")
        assert verify(campaign).sound
    assert campaign.submit("undo").number == 5


@pytest.mark.parametrize(
    ("line", "name", "number"), [(1, "main", 8), (2, "mended", 9), (3, "aside", 11)]
)
def test_an_edit_is_named_on_whichever_branch(log, line, name, number):
    record = stored(log, number, line)
    record[COMMAND] += " "
    overwrite(log, number, record, line)
    fault = first_fault(log)
    assert (*where(fault), fault.problem) == (name, number, "does not match its hash")


def test_a_forged_result_with_recomputed_hashes(log):
    def fewer_successes(record):
        event(record, "contest")[6] = 0

    forge(log, 8, fewer_successes)
    fault = first_fault(log)
    assert where(fault) == ("main", 8)
    assert "successes 0 in the log, and 2 by the rules" in fault.detail


def test_a_forged_seeded_die_that_changes_no_result(log):
    def swap_two_dice(record):
        attack = event(record, "contest")[2][2][0]
        attack[:] = sorted(attack)

    forge(log, 7, swap_two_dice)
    fault = first_fault(log)
    assert (*where(fault), fault.problem) == ("main", 7, "holds dice that the seed does not give")


@pytest.mark.parametrize(
    ("number", "change"),
    [
        (7, setting(NUMBER, 8)),
        (7, setting(BRANCH, "aside")),
        (7, setting(COMMAND, "hit John poison 7 by=Wolf")),
        (7, setting(COMMAND, "hit Nobody poison 8")),
        (7, setting(WALL_MS, 10**30)),
        (7, setting(IDENTITY, ["hit john poison", 2])),
        (7, setting(EVENTS, "none")),
        (7, lambda record: record[EVENTS].pop()),
        (7, lambda record: record[EVENTS].append(["noted", "x", 0, "note", None])),
        (7, lambda record: record.extend([0, 3])),
        (7, lambda record: record.extend([0, 0, None, 5])),
        (10, setting(RESTORES, 7)),
        (10, setting(RESTORES, 12)),
        (11, setting(COMMAND, "undo")),
        (1, setting(SEED, -1)),
    ],
)
def test_every_part_of_an_entry_is_checked(log, number, change):
    forge(log, number, change)
    assert where(first_fault(log)) == ("main", number)


def test_the_earliest_bad_entry_comes_first_whatever_kind_it_is(log):
    forge(log, 8, lambda record: record[EVENTS].pop())
    overwrite(log, 15, [])
    assert [where(fault) for fault in verify(log).faults] == [("main", 8), ("main", 15)]


@pytest.mark.parametrize(
    ("statement", "place"),
    [
        (f"DELETE FROM records WHERE id = {key(9)}", ("main", 9)),
        (f"DELETE FROM records WHERE id > {key(15)} AND id < {key(0, 2)}", ("main", 16)),
        (f"DELETE FROM records WHERE id > {key(0, 3)}", ("aside", 10)),
        (f"UPDATE records SET hash = zeroblob(32) WHERE id = {key(1)}", ("main", 1)),
        (f"UPDATE records SET mark = NULL WHERE id = {key(10)}", ("main", 10)),
        (f"UPDATE records SET mark = 1 WHERE id = {key(6)}", ("main", 6)),
        ("UPDATE records SET request = NULL", ("main", 17)),
        ("UPDATE heads SET number = 16 WHERE line = 1", ("main", 17)),
        ("UPDATE heads SET number = 1000000000000 WHERE line = 1", ("main", 18)),
        ("DELETE FROM heads WHERE line = 3", ("aside", 10)),
        ("INSERT INTO heads VALUES (9, 1)", (None, None)),
        (f"INSERT INTO records VALUES ({key(1, 9)}, x'00', x'00', NULL, NULL)", (None, None)),
        (f"INSERT INTO records VALUES ({key(2, 3)}, x'00', x'00', NULL, NULL)", (None, None)),
        (f"INSERT INTO snapshots VALUES ({key(99)}, '', x'00', x'00')", (None, None)),
        ("UPDATE records SET body = replace(body, 'A trap', 'A trip') WHERE id < 9", (None, None)),
        ("DELETE FROM records WHERE id < 9", (None, None)),
        ("DROP TABLE snapshots", (None, None)),
    ],
)
def test_damage_around_the_entries(log, call, statement, place):
    sql(log, statement)
    assert where(first_fault(log)) == place
    call("verify", log, status=1)


def test_a_branch_must_start_from_the_hash_that_it_names(log):
    numbers = sql(log, "SELECT id FROM records WHERE id < 99 AND instr(body, '\"line\":3')")
    record = stored(log, numbers[0][0], 0) | {"at_hash": hash_of(log, 8)}
    overwrite(log, numbers[0][0], record, 0)
    previous = bytes(32)
    for id_, body in sql(log, "SELECT id, body FROM records WHERE id < 99"):
        previous = sha256(previous + body).digest()
        sql(log, "UPDATE records SET hash = ? WHERE id = ?", previous, id_)
    assert where(first_fault(log)) == ("aside", 10)


def test_a_switch_to_no_branch(log):
    last = sql(log, "SELECT number FROM heads WHERE line = 0")[0][0]
    forge(log, last, setting("name", "nowhere"), 0)
    assert f"record {last} of the list of branches" in first_fault(log).problem


def test_a_forged_snapshot_with_a_recomputed_checksum(log):
    id_, packed = sql(log, "SELECT id, state FROM snapshots")[0]
    state = msgspec.msgpack.decode(packed)
    state["characters"]["Wolf"]["hp"] = 1
    sql(log, "UPDATE snapshots SET state = ? WHERE id = ?", msgspec.msgpack.encode(state), id_)
    assert first_fault(log).problem == "has a damaged snapshot"
    rehash(log)
    with Campaign.open(log, read_only=True) as campaign:
        assert campaign.sheets()["characters"]["Wolf"]["hp"] == 1
    fault = first_fault(log)
    assert (fault.entry, fault.problem) == (14, "has a snapshot that is not the state after it")


def append_as_forger(log, name, line, **how):
    """An entry that is right in every other way, since the writer itself decides it."""
    with Campaign.open(log, branch=name) as campaign, campaign.batch():
        writer = BranchWriter(campaign.history)
        return writer.append(writer.parse(line), "GM", dice=TypedDice(), **how).number


@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("main", {"kept": [("hit john poison", 77)]}),
        ("main", {"kept": [("hit john poison", 1)], "source": 7}),
        ("mended", {"kept": [("hit john poison", 77)]}),
        ("mended", {"kept": [("hit john poison", 77)], "source": 7}),
        ("mended", {"kept": [("hit john poison", 2)], "source": 12}),
        ("mended", {"kept": [("hit john poison", 1)], "source": 99}),
    ],
)
def test_fishing_for_dice_with_a_forged_identity(log, name, how):
    number = append_as_forger(log, name, "hit John poison 8 by=Wolf", **how)
    assert where(first_fault(log)) == (name, number)


def test_an_inserted_command_cannot_choose_its_identity(log):
    sql(log, "DELETE FROM records WHERE id >> 32 = 2")
    sql(log, "DELETE FROM snapshots WHERE id >> 32 = 2")
    sql(log, "DELETE FROM heads WHERE line = 2")
    append_as_forger(log, "mended", "hit John poison 2", kept=[("hit john poison", 77)])
    assert "identity" in first_fault(log).problem


def test_amending_the_first_entry_cannot_change_the_seed(tmp_path):
    log = tmp_path / "c.afflict"
    with play_script("ruleset dice-pool\nadd John hp=9", log) as campaign:
        amend(campaign, 1, "ruleset dice-pool ties=attacker", name="ties")
    assert verify(log).sound
    assert stored(log, 1, 2)[SOURCE] == 1
    forge(log, 1, setting(SEED, 5), 2)
    assert where(first_fault(log)) == ("ties", 1)


@pytest.mark.parametrize("seed", range(25))
def test_honest_play_with_undos_branches_and_amends_is_sound(seed):
    chance = random.Random(seed)
    lines = ["hit A poison 4", "hit A poison 4", "hit B acid 3", "wait 6s", "undo", "undo", "redo"]
    campaign = play_script(f"ruleset dice-pool\nseed {seed}\nadd A hp=999 defense=1")
    campaign.submit("add B hp=999 defense=1")
    for step in range(50):
        entry = chance.randint(min(4, campaign.head), campaign.head)
        line, roll = chance.choice(lines), chance.random()
        try:
            if roll < 0.15:
                how = chance.choice([{}, {"insert": True}, {"drop": True}])
                amend(campaign, entry, None if "drop" in how else line, name=f"b{step}", **how)
            elif roll < 0.2:
                branch(campaign, f"b{step}", entry)
            else:
                campaign.submit(line)
            if roll < 0.2:
                switch(campaign, f"b{step}")
        except Refused:
            continue
    assert verify(campaign).faults == ()


def test_undos_and_branches_fold_nothing_again_even_with_no_snapshots(tmp_path, monkeypatch):
    log = tmp_path / "c.afflict"
    script = "ruleset dice-pool\nadd A hp=9999 defense=1\n" + "hit A acid 2\nwait 6s\nundo\n" * 60
    with play_script(script, log) as campaign:
        for at in range(5, 180, 20):
            branch(campaign, f"b{at}", at)
            switch(campaign, f"b{at}")
            campaign.submit("undo")
            switch(campaign, "main")
    sql(log, "DELETE FROM snapshots")
    loaded, load = [], History.load
    monkeypatch.setattr(History, "load", lambda self, n: loaded.append(n) or load(self, n))
    assert verify(log).sound
    assert loaded == [0]


def test_a_chain_of_undos_is_not_followed_back_to_its_start(tmp_path, monkeypatch):
    script = "ruleset dice-pool\nadd A hp=9 defense=1\n" + "set A hp=8\nundo\n" * 200
    play_script(script, tmp_path / "c.afflict").close()
    runs, fold_run = [], History._fold_run
    monkeypatch.setattr(History, "_fold_run", lambda *a, **k: runs.append(1) or fold_run(*a, **k))
    with Campaign.open(tmp_path / "c.afflict") as campaign:
        assert campaign.history.state_at(402).characters["A"].hp == 9
    assert 0 < len(runs) < 30


def test_a_receipt_or_a_hash_of_any_entry(log, call):
    for number, line, name in [(17, 1, "main"), (3, 1, "main"), (11, 3, "aside")]:
        full = hash_of(log, number, line)
        for head in (full, full[:12], f" {full[:12].upper()} "):
            verdict = verify(log, head=head)
            assert verdict.sound
            assert where(verdict.receipt) == (name, number)
    assert verify(log, head=hash_of(log, 3), branch="aside").sound
    assert not verify(log, head=hash_of(log, 17), branch="aside").sound
    call("verify", log, "--head", "0" * 64, status=1)
    call("verify", log, "--branch", "nowhere", status=2)
    for head in ("", "abc", "not a receipt"):
        with pytest.raises(Malformed):
            verify(log, head=head)


def test_only_a_receipt_shows_a_tidy_cut_or_a_rewrite(log):
    receipt = hash_of(log, 11, 3)[:12]
    sql(log, "DELETE FROM records WHERE id = ?", key(11, 3))
    sql(log, "UPDATE heads SET number = 10 WHERE line = 3")
    assert verify(log).sound
    assert "cut off or rewritten" in first_fault(log, head=receipt).problem


def test_another_version_of_the_ruleset_is_not_tampering(log, call, monkeypatch):
    sheets = call("show", log, "--json").stdout
    monkeypatch.setattr(type(find_ruleset("dice-pool")), "version", 99)
    assert [len(verify(log).caveats), verify(log).depth] == [1, "events"]
    monkeypatch.setattr("afflict.rulesets.dice_pool.contest.pair_off", lambda *dice: (0, 0))
    told = call("verify", log, status=3).stdout
    assert "another version of dice-pool" in told
    assert "decides entry 7 of main differently" in told
    assert call("show", log, "--json").stdout == sheets

    def load_a_die(record):
        event(record, "contest")[2][2][0][:] = [6] * 5

    forge(log, 15, load_a_die)
    assert where(first_fault(log)) == ("main", 15)


def test_exit_statuses(log, call, tmp_path):
    assert json.loads(call("verify", log, "--json").stdout)["sound"] is True
    whole = log.read_bytes()
    for size in (len(whole) // 2, len(whole) - 4096, len(whole) - 1):
        log.write_bytes(whole[:size])
        assert json.loads(call("verify", log, "--json", status=1).stdout)["faults"]
    call("verify", "missing.afflict", status=2)
    log.write_text("ruleset dice-pool\n" * 20)
    call("verify", log, status=2)
    log.write_bytes(whole)
    sql(log, "PRAGMA user_version = 99")
    assert "newer" in call("verify", log, status=2).stderr


def test_a_damaged_index_is_found(log):
    ((page,),) = sql(log, "SELECT rootpage FROM sqlite_master WHERE name = 'requests'")
    data = bytearray(log.read_bytes())
    data[data.index(b"turn-17", (page - 1) * 4096)] ^= 1
    log.write_bytes(data)
    assert "SQLite finds the file damaged" in first_fault(log).problem


def test_the_players_learn_nothing_from_a_fault(log, call):
    with Campaign.open(log) as campaign:
        branch(campaign, "Assassin-wins", 9)
    assert "Assassin" not in call("verify", log, "--player", "--json").stdout

    def blame_the_wolf(record):
        event(record, "attacked")[2] = "Wolf"

    forge(log, 12, blame_the_wolf)
    assert "Assassin" in call("verify", log, status=1).stdout
    told = call("verify", log, "--player", "--json", status=1).stdout
    assert "Assassin" not in told
    assert json.loads(told)["faults"][0]["entry"] == 12


def test_a_forged_version_of_the_ruleset_is_only_checked_in_part(log, call):
    forge(log, 1, lambda record: record[EVENTS][0].__setitem__(2, 99))
    assert "Checked in part" in call("verify", log, status=3).stdout


def test_a_forged_called_result_is_named(tmp_path):
    log = tmp_path / "c.afflict"
    play_script("ruleset dice-pool\nadd A hp=9 defense=1\nhit A slash 3 rolls =2", log).close()
    forge(log, 3, setting(COMMAND, "hit A slash 3 rolls =3"))
    assert first_fault(log).detail == "The log has =2, and the command gives =3."


def test_an_entry_cannot_go_back_to_an_older_format(log):
    number = append_as_forger(log, "main", "hit John poison 8 by=Wolf", format=1)
    assert (first_fault(log).entry, "older format" in first_fault(log).problem) == (number, True)


def test_an_entry_must_follow_the_receipt_before_it(log):
    forge(log, 17, setting(13, "A" * 22 + "=="))
    assert first_fault(log).problem == "does not follow the receipt of the entry before it"
