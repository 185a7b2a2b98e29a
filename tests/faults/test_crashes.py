import errno
import itertools
import os
import shutil
import sys
from contextlib import suppress

import pytest

from afflict import Campaign, LogError
from afflict.audit.verify import verify
from soak.crashes import JOBS, Crashes
from soak.process import Process, afflict, capped, cut_short

LONG_SCRIPT = "ruleset dice-pool\nadd John hp=30\n" + f"note {'la' * 4000}\n" * 400


def hp(campaign):
    return campaign.sheets()["characters"]["John"]["hp"]


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize(("how", "times"), [("SIGKILL", 9), ("SIGTERM", 2)])
def test_a_killed_writer_loses_nothing_and_leaves_nothing_half_done(tmp_path, job, how, times):
    crashes = Crashes(tmp_path, seed=1, how=how)
    crashes.kill(job, times)
    assert sum(count for what, count in crashes.tally.items() if "kills" in what) == times


def crash_in_mid_commit(log):
    cut_short(log, "UPDATE records SET body = zeroblob(99999)")


def test_an_unfinished_commit_is_taken_back_by_the_next_reader(log):
    before = log.read_bytes()
    with Campaign.open(log, read_only=True) as campaign:
        crash_in_mid_commit(log)
        assert hp(campaign) == 30
    assert (log.read_bytes(), names_in(log.parent)) == (before, ["c.afflict"])


def test_a_deleted_logs_journal_is_not_played_into_a_new_log(log):
    crash_in_mid_commit(log)
    journal = log.with_name("c.afflict-journal").read_bytes()
    log.unlink()
    with Campaign.create("ruleset lur-asko", log) as campaign:
        assert (campaign.head, campaign.ruleset.name) == (1, "lur-asko")
        assert verify(campaign).sound
    (kept,) = log.parent.glob("*.orphan-*")
    assert kept.read_bytes() == journal


def test_a_file_system_without_hard_links(tmp_path, monkeypatch):
    def no_links(*paths):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "link", no_links)
    Campaign.create("ruleset dice-pool", tmp_path / "c.afflict").close()
    assert names_in(tmp_path) == ["c.afflict"]
    with (
        pytest.raises(LogError, match="never overwrites"),
        Campaign.draft("ruleset dice-pool", tmp_path / "late.afflict"),
    ):
        (tmp_path / "late.afflict").write_text("mine")
    assert (tmp_path / "late.afflict").read_text() == "mine"


def test_only_long_abandoned_drafts_are_swept_away(tmp_path):
    old, fresh = (tmp_path / f".{digit * 16}.afflict-draft" for digit in "01")
    old.touch()
    fresh.touch()
    os.utime(old, (0, 0))
    Campaign.create("ruleset dice-pool", tmp_path / "c.afflict").close()
    assert names_in(tmp_path) == [fresh.name, "c.afflict"]


@pytest.mark.parametrize("room", [0, 20_000, 1_000_000])
def test_a_full_disk_leaves_no_half_made_log(tmp_path, room):
    (tmp_path / "s").write_text(LONG_SCRIPT)
    full = capped("RLIMIT_FSIZE", room)
    outcome = afflict(tmp_path, "run", "s", "--log", "c.afflict", prepare=full)
    assert outcome.status == 2 and (not room or "disk is full" in outcome.err)
    assert names_in(tmp_path) == ["s"]


def test_a_full_disk_keeps_what_was_acknowledged(log):
    commands = [["do", log.name, "note " + "la" * 4000, "--json"]] * 100
    outcome = Process(log.parent, commands, capped("RLIMIT_FSIZE", 200_000)).wait()
    assert outcome.status == 2
    with Campaign.open(log) as campaign:
        assert campaign.head - 3 in range(outcome.out.count("\n"), outcome.out.count("\n") + 2)
        assert verify(campaign).sound


def test_a_log_can_be_read_on_a_full_disk(log):
    outcome = afflict(log.parent, "show", log.name, prepare=capped("RLIMIT_FSIZE", 1000))
    assert outcome.status == 0 and "hp 30/30" in outcome.out


def test_a_crashed_log_is_read_whole_where_no_side_file_can_be_made(log, monkeypatch):
    crash_in_mid_commit(log)
    before = {path: path.read_bytes() for path in log.parent.iterdir()}
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
    with Campaign.open(log, read_only=True) as campaign:
        assert hp(campaign) == 30
    assert {path: path.read_bytes() for path in log.parent.iterdir()} == before


@pytest.fixture
def fill_disk():
    """Until the test ends or it is called with None, no file may grow past a size."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    yield lambda size: resource.setrlimit(resource.RLIMIT_FSIZE, (size or before[0], before[1]))
    resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_memory_does_not_run_ahead_of_a_full_disk(log, fill_disk):
    with Campaign.open(log) as campaign:
        heard = []
        campaign.subscribe(heard.append)
        fill_disk(1000)
        with pytest.raises(LogError, match="disk is full"):
            campaign.submit("damage John 5")
        fill_disk(None)
        assert (hp(campaign), campaign.head, heard) == (30, 3, [])
        assert campaign.submit("damage John 1").number == 4
        assert hp(campaign) == 29


def test_a_batch_that_met_a_full_disk_cannot_go_on_without_its_first_half(log, fill_disk):
    with Campaign.open(log) as campaign, suppress(LogError), campaign.batch():
        fill_disk(1000)
        with pytest.raises(LogError, match="disk is full"):
            for _ in range(1000):
                campaign.submit("note " + "la" * 4000)
        fill_disk(None)
        campaign.submit("damage John 1")
        campaign.sheets()
    with Campaign.open(log) as campaign:
        assert campaign.head == 3 and verify(campaign).sound


def interrupted_at(step, action):
    """Raise what Ctrl-C raises, as the `step`th function call inside `action` starts or ends."""
    steps = itertools.count()

    def watch(frame, event, argument):
        ours = "afflict" in frame.f_globals["__name__"]
        if event in ("call", "c_return") and ours and next(steps) == step:
            raise KeyboardInterrupt

    try:
        sys.setprofile(watch)
        action()
    except KeyboardInterrupt:
        return True
    finally:
        sys.setprofile(None)
    return False


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("command", ["damage John 5", "undo"])
def test_ctrl_c_at_any_instant_leaves_a_usable_campaign(log, command):
    for step in itertools.count():
        path = shutil.copy(log, log.with_name("step.afflict"))
        with Campaign.open(path) as campaign:
            campaign.submit("damage John 1")
            if not interrupted_at(step, lambda: campaign.submit(command)):
                break
            with Campaign.open(path) as fresh:
                assert (campaign.head, hp(campaign)) == (fresh.head, hp(fresh)), step
                entry = campaign.submit("damage John 1")
                assert list(fresh.entries(entry.number)) == [entry], step
                assert hp(campaign) == hp(fresh)
    assert step > 50
