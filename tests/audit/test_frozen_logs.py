"""Logs that earlier releases wrote. If one of these fails, so would somebody's campaign."""

import json
import shutil

import pytest
from forgery import every_record, sql

from afflict import Campaign
from afflict.audit.verify import verify
from afflict.replays.frozen.freeze import FOLDER, current_log, play, stored_shapes
from afflict.rulesets import find_ruleset

LOGS = sorted(FOLDER.glob("*.afflict"))
RULESETS = ["d20", "dice-pool", "lur-asko"]


@pytest.fixture(params=LOGS, ids=lambda path: path.stem)
def frozen(request, tmp_path):
    expected = json.loads(request.param.with_suffix(".json").read_text(encoding="utf-8"))
    return shutil.copyfile(request.param, tmp_path / "old.afflict"), expected


def still_there(sheets, expected):
    """Sheets cut down to the keys that were frozen, since a release may add keys."""
    return {name: {key: sheet[key] for key in expected[name]} for name, sheet in sheets.items()}


def test_every_branch_replays_to_its_sheets(frozen):
    log, expected = frozen
    for snapshots in ("kept", "deleted"):
        for name, then in expected["branches"].items():
            with Campaign.open(log, branch=name, read_only=True) as campaign:
                sheets = campaign.sheets()
                assert list(campaign.view().story(full=True))
            assert sheets["time"] == then["time"]
            cast = still_there(sheets["characters"], then["characters"])
            assert json.loads(json.dumps(cast)) == then["characters"], (name, snapshots)
        sql(log, "DELETE FROM snapshots")


def test_it_verifies_or_else_the_version_was_raised(frozen):
    log, expected = frozen
    verdict = verify(log)
    assert verdict.faults == (), "raise the ruleset's version, or STATE_VERSION for a snapshot"
    assert verdict.complete
    assert verdict.snapshots
    heads = {head.branch: head.hash for head in verdict.heads}
    assert heads == {name: then["hash"] for name, then in expected["branches"].items()}


def test_it_can_be_played_on_exported_and_imported(frozen, call, tmp_path):
    log, _ = frozen
    call("do", log, "wait 1d")
    call("import", "-", "new.afflict", stdin=call("export", log).stdout)
    assert every_record(tmp_path / "new.afflict") == every_record(log)


def test_no_stored_shape_has_changed(frozen):
    log, expected = frozen
    with Campaign.open(log, read_only=True) as campaign:
        shapes = stored_shapes(campaign.ruleset)
    for tag, shape in expected["shapes"].items():
        assert still_reads(shape, shapes[tag], tag), "see docs/log-format.md"


def still_reads(old, new, tag):
    """An entry or a journal record may gain fields, and a roll may hold a called result."""
    called = "\"typed: Union[VarTuple[Bool], ['result: Int', 'pools: VarTuple[Int]']]\""
    old, new = (
        [each.replace("\\", "").replace(called, "'typed: VarTuple[Bool]'") for each in shape]
        for shape in (old, new)
    )
    if not tag.startswith("("):
        return old == new
    stored = [each for each in old if each != "hash: Str"]
    return stored == new[: len(stored)]


@pytest.mark.parametrize("name", RULESETS)
def test_the_frozen_logs_hold_every_event_type_and_the_current_version(name):
    ruleset, kinds = find_ruleset(name), set()
    assert current_log(ruleset) in LOGS
    for log in LOGS:
        with Campaign.open(log, read_only=True) as campaign:
            kinds |= {type(event) for entry in campaign.entries() for event in entry.events}
    assert set(ruleset.event_types.values()) - kinds == set()


@pytest.mark.parametrize("name", RULESETS)
def test_a_new_log_can_still_be_frozen(name, tmp_path):
    play(name, tmp_path / "new.afflict")
    assert len(verify(tmp_path / "new.afflict").heads) == 3
