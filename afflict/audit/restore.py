"""`import`: a `jsonl` export back into a log, with the same hashes."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import msgspec
from msgspec.structs import replace

from afflict.audit.export import jsonl
from afflict.audit.lines import BadExport
from afflict.audit.storage import journal_problem, reader_of_bytes
from afflict.audit.verdict import Verdict
from afflict.audit.verify.examination import Examination
from afflict.campaign import FilePath
from afflict.engine.language.refusals import shortened
from afflict.engine.ruleset import AnyRuleset
from afflict.events.chain import GENESIS, link
from afflict.events.codec import UNREADABLE, named, read_beginning
from afflict.events.entry import FORMAT
from afflict.events.errors import AfflictError, DamagedLog
from afflict.events.event import Event
from afflict.events.store.bodies import read_entry
from afflict.events.store.branches import Branch, Branches, decode_journal_record
from afflict.events.store.log import Log
from afflict.progress import Progress, silent
from afflict.rulesets import ruleset_for

_fields = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_items = msgspec.json.Decoder(list[msgspec.Raw]).decode


def _unreadable(error: Exception) -> BadExport:
    return BadExport(f"this is not an entry that afflict can read ({error})")


def _decode(text: str) -> jsonl.Record:
    """Events stay as text until they are compared, since one line may hold a million."""
    fields = _fields(text).items()
    return {key: raw if key == "events" else msgspec.json.decode(raw) for key, raw in fields}


def _same_events(events: Sequence[Event], written: msgspec.Raw) -> bool:
    try:
        return all(
            jsonl.same(named(event), msgspec.json.decode(raw))
            for event, raw in zip(events, _items(written), strict=True)
        )
    except (*UNREADABLE, ValueError):
        return False


def import_log(
    lines: Iterable[str], path: FilePath, *, name: str = "export", progress: Progress | None = None
) -> Verdict:
    """Make a new log from an export's lines, and verify it. If either fails, no file is left."""
    progress = progress or silent
    with Log.draft(Path(path)) as log:
        reader = _Reader(log)
        try:
            with progress("Reading the export", None):
                reader.read(lines)
        except AfflictError as error:
            error.where = f"{name}, line {reader.line_number}" if reader.line_number else name
            raise
        verdict = Examination(log, progress, lay_snapshots=True).run()
        if not verdict.sound:
            fault = verdict.faults[0]
            raise BadExport(f"{name} was edited: {fault}. {fault.detail}".rstrip(". "))
    return verdict


class _Reader:
    """Appends each line's stored bytes, and refuses a line that export would not have written."""

    def __init__(self, log: Log) -> None:
        self.line_number = 0
        self._log = log
        self._format = FORMAT
        self._record: jsonl.Record = {}
        self._records: Iterator[jsonl.Record] = iter(())

    def read(self, lines: Iterable[str]) -> None:
        self._records = self._decoded(lines)
        self._advance()
        header = self._check_header()
        self._advance()
        branches = self._read_journal()
        ruleset = self._ruleset(header)
        entries = sum(self._read_entries(branch, ruleset) for branch in branches)
        if self._record.get("record") != "end":
            raise BadExport("this line is out of order, or a line before it is missing")
        if not jsonl.same(self._record, jsonl.end(len(branches.journal), entries)):
            raise BadExport(
                "the counts do not match, so the export was edited or lines are missing"
            )
        if next(self._records, None) is not None:
            raise BadExport("the export goes on after its end")

    def _decoded(self, lines: Iterable[str]) -> Iterator[jsonl.Record]:
        for self.line_number, line in enumerate(lines, 1):
            if text := line.removeprefix("\ufeff").strip():
                try:
                    yield _decode(text)
                except UnicodeEncodeError as error:
                    raise BadExport("this is not UTF-8 text; save the file as UTF-8") from error
                except UNREADABLE as error:
                    raise BadExport(
                        f"this is not a whole line of `afflict export --format jsonl` ({error})"
                    ) from error

    def _advance(self) -> None:
        record = next(self._records, None)
        if record is None:
            raise BadExport("the export is cut off" if self._record else "there is no export here")
        self._record = record

    def _check_header(self) -> jsonl.Record:
        header = self._record
        if header.get("record") != "header":
            raise BadExport("an export from `afflict export --format jsonl` begins with its header")
        version = header.get("format")
        if type(version) is not int or not 0 < version <= FORMAT:
            raise BadExport(
                f"this export has format {shortened(str(version))}, "
                f"and this afflict reads formats up to {FORMAT}"
            )
        self._format = version
        if header.get("player"):
            raise BadExport("a players' export is only for reading; import the GM's")
        return header

    def _stored(self, previous: bytes) -> tuple[bytes, bytes]:
        """This line's stored bytes and hash, if they carry the chain on."""
        stored = self._record.get("stored")
        body = stored.encode() if isinstance(stored, str) else b""
        digest = link(previous, body)
        if digest.hex() != self._record.get("hash"):
            raise BadExport(
                "this line does not match its hash: it was edited or moved, "
                "or one before it is missing"
            )
        return body, digest

    def _expect(self, record: jsonl.Record, found: jsonl.Record, what: str) -> None:
        if not jsonl.same(record, found):
            field = next(
                key
                for key in chain(record, found)
                if (key in record) != (key in found) or not jsonl.same(record[key], found[key])
            )
            raise BadExport(f'"{shortened(field)}" was edited: it is not what {what}')

    def _read_journal(self) -> Branches:
        branches, previous = Branches(self._log), GENESIS
        while self._record.get("record") in ("branch", "switch"):
            body, digest = self._stored(previous)
            try:
                record = decode_journal_record(body)
            except UNREADABLE as error:
                raise BadExport(f"this is not a record of a branch ({error})") from error
            line = jsonl.journal_line(record, body, digest)
            self._expect(line, self._record, "the stored bytes say")
            branches.append(record, body)
            previous = digest
            self._advance()
        if problem := journal_problem(branches):
            raise BadExport(problem)
        return branches

    def _ruleset(self, header: jsonl.Record) -> AnyRuleset:
        """What the events were written out with: the ruleset, or the stand-in for it."""
        try:
            began = read_beginning(self._stored(GENESIS)[0])
        except DamagedLog as error:
            raise BadExport(str(error)) from error
        typed = bool(header.get("named_events"))
        due = jsonl.header(began, typed=typed, format=self._format)
        self._expect(due, header, "the header of this log says")
        ruleset = ruleset_for(began) if typed else reader_of_bytes(began)
        if typed and ruleset.missing:
            raise BadExport(f"its events cannot be checked: {ruleset.missing}")
        return ruleset

    def _read_entries(self, branch: Branch, ruleset: AnyRuleset) -> int:
        number = branch.at
        try:
            previous = bytes.fromhex(branch.at_hash) if number else GENESIS
        except ValueError as error:
            raise BadExport(f"branch {shortened(branch.name)} starts from no hash") from error
        while (self._record.get("record"), self._record.get("branch")) == ("entry", branch.name):
            body, digest = self._stored(previous)
            number += 1
            try:
                entry = read_entry(body, ruleset.entry_decoder.decode, _unreadable)
                line = jsonl.entry_outline(replace(entry, hash=digest.hex()), self._format)
            except (OverflowError, OSError, ValueError) as error:
                raise _unreadable(error) from error
            del self._record["stored"]
            # The outline has no events, so they are compared apart, and only the verdict is kept.
            same = _same_events(entry.events, self._record.pop("events", msgspec.Raw()))
            self._record["events"] = line["events"] if same else None
            self._expect(line, self._record, "the stored bytes say")
            if entry.number != number:
                raise BadExport(f"this is entry {entry.number}, where entry {number} should be")
            previous = self._log.append_entry(branch.line, previous, entry, body)
            self._advance()
        return number - branch.at
