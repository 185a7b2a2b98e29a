"""An entry of over 50,000 events is read in pages. Plain `json` says what it holds."""

import csv
import io
import json
import shutil
import tracemalloc

import pytest
from forgery import EVENTS, every_record, forge, key, rehash, sql, stored

from afflict import Campaign, LogError, play_script
from afflict.audit.export import export
from afflict.audit.restore import BadExport, import_log
from afflict.audit.verify import verify
from afflict.why import why

DAYS = 11_000
WAIT = 7
CAST = """\
ruleset dice-pool
seed 1
add John hp=20000 defense=1
add Spy hp=900 defense=0 hidden=yes
hit John disease 3 rolls 6,6,6 vs 1
hit Spy disease 3 rolls 6,6,6 vs none
"""


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    path = tmp_path_factory.mktemp("long") / "long.afflict"
    with play_script(CAST, path) as campaign:
        entry = campaign.submit(f"wait {DAYS}d")
    assert len(entry.events) > 50_000
    return path, entry


@pytest.fixture
def log(played, tmp_path):
    return shutil.copyfile(played[0], tmp_path / "c.afflict")


def edit_bytes(log, old, new):
    ((body,),) = sql(log, "SELECT body FROM records WHERE id = ?", key(WAIT))
    assert old in body
    sql(log, "UPDATE records SET body = ? WHERE id = ?", body.replace(old, new, 1), key(WAIT))
    rehash(log)


def test_its_events_behave_as_the_tuple_that_was_played(played, log):
    written = played[1]
    with Campaign.open(log) as campaign:
        read = campaign.history.entry(WAIT)
    assert read == written
    assert read.events != written.events[:-1]
    for index in (0, 999, 1000, -1, slice(1000, 2000), slice(990, 1010), slice(-3, None, 2)):
        assert read.events[index] == written.events[index]
    with pytest.raises(IndexError):
        read.events[len(written.events)]


def test_it_folds_and_can_be_entered_halfway(log):
    sql(log, "DELETE FROM snapshots")
    with Campaign.open(log) as campaign:
        for at, days in ((None, DAYS), ("4321d", 4321)):
            assert campaign.view().sheets(at)["characters"]["John"]["max_hp"] == 20_000 - days


def test_every_output_holds_all_of_it(log, call):
    tags = [event[0] for event in stored(log, WAIT)[EVENTS]]
    listed = json.loads(call("log", log, "--json").stdout.splitlines()[-1])
    assert [event["type"] for event in listed["events"]] == tags
    rows = csv.DictReader(io.StringIO(call("export", log, "--format", "csv").stdout[1:]))
    assert [row["type"] for row in rows if row["entry"] == str(WAIT)] == tags
    call("export", log, "-o", "all.jsonl")
    call("import", "all.jsonl", "again.afflict")
    assert every_record("again.afflict") == every_record(log)


@pytest.mark.parametrize("since", [0, 1234])
def test_filters_pick_across_its_pages(log, call, since):
    filters = "--who", "John", "--effect", "disease", "--kind", "timer_set", "--since", f"{since}d"
    listed = json.loads(call("log", log, "--json", *filters).stdout.splitlines()[-1])
    days = [event["time_ms"] // 86_400_000 for event in listed["matching"]]
    assert sorted(set(days)) == list(range(since or 1, DAYS + 1))
    assert listed["matching"] == [
        event
        for event in listed["events"]
        if (event["type"], event.get("who")) == ("timer_set", "John")
        and event["time_ms"] >= since * 86_400_000
    ]


@pytest.mark.parametrize("change", [list.pop, lambda events: events[-9].update(rule="mine")])
def test_import_compares_its_events_to_the_last(log, change):
    text = io.StringIO()
    with Campaign.open(log) as campaign:
        export(campaign.view(), "jsonl", text)
    *before, wait, end = text.getvalue().splitlines()
    record = json.loads(wait)
    change(record["events"])
    with pytest.raises(BadExport, match='"events" was edited'):
        import_log([*before, json.dumps(record), end], log.with_name("again.afflict"))


def test_why_enters_it_only_for_want_of_a_later_change(log):
    with Campaign.open(log) as campaign:
        hurt = campaign.submit("damage John 5")
        hp, max_hp = (why(campaign.view(), "John", key) for key in ("hp", "max_hp"))
    steps = [(step.entry, step.role) for step in hp.steps]
    assert steps == [(3, "change"), (WAIT, "summary"), (hurt.number, "change")]
    assert (hp.value_then, hp.value) == (20_000 - DAYS, 20_000 - DAYS - 5)
    assert WAIT in {step.entry for step in max_hp.steps}


def test_the_players_see_all_but_the_hidden(log, call):
    in_sight = [event[0] for event in stored(log, WAIT)[EVENTS] if event[1] != "Spy"]
    shown = call("log", log, "--json", "--player").stdout
    assert [event["type"] for event in json.loads(shown.splitlines()[-1])["events"]] == in_sight
    assert "spy" not in shown.lower()


def test_a_forged_event_is_named(log):
    index, event = next(
        (index, event)
        for index, event in enumerate(stored(log, WAIT)[EVENTS])
        if index > 40_000 and event[0] == "timer_set"
    )
    forged = [*event[:3], event[3] + 1, *event[4:]]
    edit_bytes(log, *(json.dumps(each, separators=(",", ":")).encode() for each in (event, forged)))
    fault = verify(log).faults[0]
    assert (fault.entry, fault.problem) == (WAIT, "is not what its command gives")
    assert f"Event {index} " in fault.detail


@pytest.mark.parametrize(
    "change", [list.pop, lambda events: events.append(events[-1]), lambda events: None]
)
def test_fewer_events_more_events_or_other_bytes_are_caught(log, change):
    forge(log, WAIT, lambda record: change(record[EVENTS]))
    assert verify(log).faults[0].entry == WAIT


def test_an_unreadable_page_is_an_error_and_never_a_wrong_sheet(log):
    edit_bytes(log, b',\n["', b',\n["no_such_')
    sql(log, "DELETE FROM snapshots")
    assert verify(log).faults[0].problem == "is not an entry of this ruleset"
    with Campaign.open(log) as campaign, pytest.raises(LogError, match="entry 7 cannot be read"):
        campaign.sheets()


class Nowhere(io.StringIO):
    def write(self, text):
        return len(text)


@pytest.mark.parametrize(
    "job", [verify, lambda campaign: export(campaign.view(), "jsonl", Nowhere())]
)
def test_it_is_never_held_as_events_or_as_text(log, job):
    with Campaign.open(log) as campaign:
        tracemalloc.start()
        job(campaign)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < 2 * log.stat().st_size


def test_a_gap_before_it_is_named(log):
    sql(log, "DELETE FROM records WHERE id = ?", key(WAIT - 1))
    with Campaign.open(log) as campaign, pytest.raises(LogError, match="entry 6 is missing"):
        list(campaign.entries())
