import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from afflict import Campaign, LogError, RequestConflict, StaleHead
from afflict.events.store import connections
from soak.process import Process, preload
from soak.writers import race


def test_eight_writers_lose_and_double_nothing(tmp_path):
    assert race(tmp_path, writers=8, each=25).entries == 200


@pytest.mark.parametrize("same_request", [True, False])
def test_writers_race_to_begin_one_log(tmp_path, same_request):
    preload("do")
    begin = ["do", "c.afflict", "ruleset dice-pool", "--json", *["--id", "x"] * same_request]
    outcomes = [process.wait() for process in [Process(tmp_path, [begin]) for _ in range(6)]]
    winners = [json.loads(outcome.out)["hash"] for outcome in outcomes if outcome.status == 0]
    with Campaign.open(tmp_path / "c.afflict") as campaign:
        (entry,) = campaign.entries()
    assert winners == [entry.hash] * (6 if same_request else 1)
    assert [path.name for path in tmp_path.iterdir()] == ["c.afflict"]


def test_a_stale_head_and_a_reused_id_are_refused_across_connections(log):
    with Campaign.open(log) as console, Campaign.open(log) as bot:
        first = bot.submit("damage John 1", request_id="turn-1", expected_head=3)
        with pytest.raises(StaleHead, match="at entry 4"):
            console.submit("damage John 2", expected_head=3)
        with pytest.raises(RequestConflict, match="entry 4"):
            console.submit("damage John 2", request_id="turn-1")
        assert console.submit("damage John 1", request_id="turn-1", expected_head=3) == first
        assert console.head == bot.head == 4


def test_a_writer_gives_up_at_last_and_a_reader_never_waits(log, monkeypatch):
    monkeypatch.setattr(connections, "WAIT_FOR_WRITERS_S", 0.05)
    with Campaign.open(log) as holder, Campaign.open(log) as other:
        with holder.batch():
            holder.submit("damage John 1")
            assert other.head == 3
            with pytest.raises(LogError, match="held by another writer"):
                other.submit("damage John 2")
        assert other.submit("damage John 2").number == 5


def test_threads_may_read_a_campaign_while_another_writes(log):
    def read():
        for _ in range(60):
            numbers = [entry.number for entry in campaign.entries()]
            assert numbers == list(range(1, len(numbers) + 1))

    with Campaign.open(log) as campaign, ThreadPoolExecutor(2) as pool:
        readers = [pool.submit(read) for _ in range(2)]
        for _ in range(20):
            with campaign.batch():
                campaign.submit("note one")
                campaign.submit("note two")
        for each in readers:
            each.result()
        assert len(list(campaign.entries())) == 43
