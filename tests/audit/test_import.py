import io
import json
import random
from hashlib import sha256
from pathlib import Path

import pytest
from forgery import COMMAND, EVENTS, every_record, forge, sql

from afflict import Campaign, play_script
from afflict.amend import amend
from afflict.audit.export import export
from afflict.audit.restore import BadExport, import_log
from afflict.audit.verify import verify
from afflict.branching import switch


def lines_of(campaign):
    out = io.StringIO()
    export(campaign.view(), "jsonl", out)
    return out.getvalue().splitlines()


@pytest.fixture(scope="module")
def lines():
    campaign = play_script(
        "ruleset dice-pool\nadd Zoë hp=30 defense=2\nhit Zoë poison 4\nundo\nnote 毒 🐍"
    )
    campaign.submit("hit Zoë acid 2", request_id="r1")
    amend(campaign, 3, "hit Zoë poison 5", name="more")
    switch(campaign, "main")
    return lines_of(campaign)


@pytest.fixture
def refused(tmp_path):
    def attempt(lines):
        with pytest.raises(BadExport) as caught:
            import_log(lines, tmp_path / "new.afflict")
        assert not list(tmp_path.glob("*new.afflict*")) + list(tmp_path.glob(".*"))
        return caught.value

    return attempt


def test_import_restores_the_same_rows_and_snapshots(log, call, tmp_path):
    call("export", log, "-o", "all.jsonl")
    call("import", "all.jsonl", "new.afflict")
    new = tmp_path / "new.afflict"
    assert every_record(new) == every_record(log)
    for table in ("heads", "snapshots"):
        assert sql(new, f"SELECT * FROM {table}") == sql(log, f"SELECT * FROM {table}")
    with Campaign.open(new) as campaign:
        assert campaign.submit("heal John 1", request_id="turn-17").number == 17
        assert campaign.submit("undo").number == 18
    assert verify(new).sound
    assert "already exists" in call("import", "all.jsonl", "new.afflict", status=2).stderr


@pytest.mark.parametrize(
    "save",
    [
        lambda lines: "\r\n".join(lines).encode("utf-8-sig"),
        lambda lines: ("\n \n" + "  \n\n".join(lines) + "\n\n").encode(),
        lambda lines: "\n".join(json.dumps(json.loads(x), sort_keys=True) for x in lines).encode(),
    ],
)
def test_what_an_editor_does_is_harmless(lines, save, call, tmp_path):
    call("import", "-", "new.afflict", stdin=save(lines))
    with Campaign.open(tmp_path / "new.afflict") as campaign:
        assert lines_of(campaign) == lines


def test_what_is_not_an_export_is_named(lines, log, call):
    for data, cause in [
        (b"", "no export"),
        ("\n".join(lines).encode("utf-16"), "UTF-16"),
        (b"ruleset dice-pool\n", "line 1"),
        (b"[" * 100_000, "line 1"),
        (log.read_bytes(), "line 1"),
        (call("log", log, "--json").stdout.encode(), "header"),
        (call("export", log, "--player").stdout.encode(), "players' export"),
        ("\n".join(lines).replace('"format":2', '"format":9').encode(), "format 9"),
    ]:
        assert cause in call("import", "-", "new.afflict", stdin=data, status=2).stderr


def test_only_an_entry_may_be_a_very_long_line(log, call, monkeypatch):
    backup = call("export", log).stdout
    monkeypatch.setattr("afflict.engine.language.limits.LINE_BYTES", 1000)
    call("import", "-", "new.afflict", stdin=backup)
    assert "longer than" in call("import", "-", "x.afflict", stdin="{" * 1001, status=2).stderr
    monkeypatch.setattr("afflict.audit.lines._LONGEST_ENTRY_LETTERS", 5000)
    assert "longer than" in call("import", "-", "x.afflict", stdin=backup, status=2).stderr


def test_any_line_dropped_doubled_or_moved_and_any_cut_is_refused(lines, refused):
    for at, line in enumerate(lines):
        refused(lines[:at])
        refused([*lines[:at], line[: len(line) // 2]])
        refused(lines[:at] + lines[at + 1 :])
        refused(lines[: at + 1] + lines[at:])
        if at:
            refused([*lines[: at - 1], line, lines[at - 1], *lines[at + 1 :]])


def test_an_edit_to_the_readable_part_alone_is_refused_with_its_line(lines, refused):
    at = next(at for at, line in enumerate(lines) if '"hp":30' in line)
    error = refused([*lines[:at], lines[at].replace('"hp":30', '"hp":31'), *lines[at + 1 :]])
    assert error.where == f"export, line {at + 1}"
    assert '"events" was edited' in str(error)


def edits(value):
    """Copies of a JSON value, each changed in one place."""
    yield from (
        each for each in (None, True, 0, 1.0, -1, "", "x", [], {}) if repr(each) != repr(value)
    )
    if isinstance(value, dict):
        yield value | {"extra": 1}
        for key in value:
            yield {name: each for name, each in value.items() if name != key}
            yield from (value | {key: each} for each in edits(value[key]))
    elif isinstance(value, list):
        for at, item in enumerate(value):
            yield from ([*value[:at], each, *value[at + 1 :]] for each in edits(item))


def test_fuzzed_values_are_refused(lines, refused):
    chance = random.Random(1)
    for at, line in enumerate(lines):
        changed = list(edits(json.loads(line)))
        for record in chance.sample(changed, min(len(changed), 25)):
            refused([*lines[:at], json.dumps(record), *lines[at + 1 :]])


def test_fuzzed_letters_are_refused(lines, refused):
    chance, text = random.Random(2), "\n".join(lines)
    for _ in range(300):
        at = chance.randrange(len(text))
        letter = chance.choice([each for each in '09az"\\,:[]{}\0\udc80é' if each != text[at]])
        refused((text[:at] + letter + text[at + 1 :]).split("\n"))


def test_fuzzed_stored_bytes_with_a_good_hash_are_refused(lines, refused):
    chance = random.Random(3)
    previous, last = json.loads(lines[-3])["hash"], json.loads(lines[-2])
    for stored in chance.sample(list(edits(json.loads(last["stored"]))), 100):
        body = json.dumps(stored, separators=(",", ":"), ensure_ascii=False)
        digest = sha256(bytes.fromhex(previous) + body.encode()).hexdigest()
        line = last | {"stored": body, "hash": digest, "receipt": digest[:12]}
        refused([*lines[:-2], json.dumps(line), lines[-1]])


def test_an_export_of_a_forged_log_is_refused(log, refused):
    forge(log, 13, lambda record: record.__setitem__(COMMAND, "note The bridge is fine."))
    with Campaign.open(log) as campaign:
        assert "entry 13 of main is not what its command gives" in str(refused(lines_of(campaign)))


def test_a_log_whose_plug_in_is_missing_exports_and_imports(log, call, tmp_path):
    def rename_ruleset(record):
        record[EVENTS][0][1], record[EVENTS][0][5] = "fever", "afflict-fever"

    forge(log, 1, rename_ruleset)
    assert 'install the package "afflict-fever"' in call("verify", log, status=3).stdout
    assert "hit John poison 8 by=Wolf" in call("export", log, "--format", "script").stdout
    assert ",contest," in call("export", log, "--format", "csv").stdout
    call("import", "-", "new.afflict", stdin=call("export", log).stdout)
    assert every_record(tmp_path / "new.afflict") == every_record(log)
    log.write_bytes(log.read_bytes().replace(b"The bridge", b"The fridge"))
    assert "entry 13" in call("verify", log, status=1).stdout


def test_an_export_that_javascript_has_saved_again_imports(tmp_path):
    def as_a_double(digits):
        return int(float(digits))

    lines = lines_of(play_script(f"ruleset dice-pool\nseed {2**64 - 3}\nadd Zoë hp=1d6"))
    rounded = [json.dumps(json.loads(line, parse_int=as_a_double)) for line in lines]
    assert f'"seed": {2**64}' in rounded[-3]
    import_log(rounded, tmp_path / "new.afflict")
    with Campaign.open(tmp_path / "new.afflict") as campaign:
        assert lines_of(campaign) == lines


def test_an_export_of_format_1_imports_with_its_receipts(tmp_path):
    lines = (Path(__file__).parent / "format-1.jsonl").read_text(encoding="utf-8").splitlines()
    last = json.loads(lines[-2])
    verdict = import_log(lines, tmp_path / "new.afflict")
    assert verdict.complete
    assert verify(tmp_path / "new.afflict", head=last["receipt"]).receipt.entry == last["entry"]
